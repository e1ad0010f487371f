//! The plots of next places, and how each model looks.

use super::{Axis, Colour, Plot, Series, Shape, palette};
use crate::analysis::next_place::{Epoch, ErrorSummary, Model, Scores, Training};
use crate::basemap::Tone;

pub fn colour(model: Model, tone: Tone) -> Colour {
    let hue = match model {
        Model::Stay => return palette::grey(tone),
        Model::AttentionRnn => 0,
        Model::Markov => 1,
        Model::RnnSi => 2,
        Model::Auto | Model::Precedents => 3,
        Model::Rnn => 4,
        Model::StRnn => 5,
        Model::StfRnn => 6,
    };
    palette::hue(hue, tone)
}

pub fn loss_plot(epochs: &[Epoch], tone: Tone) -> Plot {
    let line = |name: &str, colour, shape, read: fn(&Epoch) -> f64| Series {
        name: name.into(),
        colour,
        shape,
        points: (1..).zip(epochs).map(|(number, epoch)| [f64::from(number), read(epoch)]).collect(),
    };
    Plot {
        title: "Mean error by epoch".into(),
        x: Axis::new("Epoch", "", Some(0.0..epochs.len().next_multiple_of(10).max(10) as f64)),
        y: Axis::new("Error", "m", None),
        series: vec![
            line("training", palette::grey(tone), Shape::Dashes, |epoch| epoch.training_m),
            line("validation", colour(Model::AttentionRnn, tone), Shape::Line, |epoch| {
                epoch.validation_m
            }),
        ],
        bands: Vec::new(),
    }
}

/// Each model's error at the unseen visits, as a mean over stretches if there are many.
pub fn errors_plot(models: impl Iterator<Item = (&'static str, Colour, Vec<f64>)>) -> Plot {
    const MOST_POINTS: usize = 60;
    let mut visits = 1;
    let line = |(name, colour, errors_m): (&str, Colour, Vec<f64>)| {
        visits = errors_m.len();
        let stretch = visits.div_ceil(MOST_POINTS);
        let point = |(number, errors_m): (usize, &[f64])| {
            let count = errors_m.len() as f64;
            [(number * stretch) as f64 + (count + 1.0) / 2.0, errors_m.iter().sum::<f64>() / count]
        };
        Series {
            name: name.into(),
            colour,
            shape: Shape::Line,
            points: errors_m.chunks(stretch).enumerate().map(point).collect(),
        }
    };
    let series = models.map(line).collect();
    Plot {
        title: "Error along the replay".into(),
        x: Axis::new("Unseen visit", "", Some(1.0..visits as f64)),
        y: Axis::new("Error", "m", None),
        series,
        bands: Vec::new(),
    }
}

/// The paper's figure 5, with a band over the seeds, beside the baselines.
pub fn window_plot(runs: &[Scores], tone: Tone) -> Plot {
    let mut series = Vec::new();
    for own in runs.chunk_by(|a, b| a.model == b.model) {
        let (model, colour) = (own[0].model, colour(own[0].model, tone));
        let points = |read: fn(ErrorSummary) -> f64| -> Vec<_> {
            own.iter()
                .filter_map(|run| Some([run.window as f64, read(run.of_group(None)?)]))
                .collect()
        };
        let is_baseline = Model::BASELINES.contains(&model);
        if !is_baseline {
            let shape = Shape::Ribbon(
                points(|score| score.mae_m.high).iter().map(|point| point[1]).collect(),
            );
            series.push(Series {
                name: String::new(),
                colour: colour.with_opacity(0.22),
                shape,
                points: points(|score| score.mae_m.low),
            });
        }
        let shape = if is_baseline { Shape::Dashes } else { Shape::Line };
        series.push(Series {
            name: model.name().into(),
            colour,
            shape,
            points: points(|score| score.mae_m.mean),
        });
    }
    let [first, .., last] = Training::SWEPT_WINDOWS.map(|window| window as f64);
    Plot {
        title: "Error of the next place by window".into(),
        x: Axis::new("Window, in steps", "", Some(first..last)),
        y: Axis::new("MAE", "m", None),
        series,
        bands: Vec::new(),
    }
}
