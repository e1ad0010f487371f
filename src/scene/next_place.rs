//! The plots of next places, and how each model looks.

use super::{Axis, Colour, Plot, Series, Shape, palette};
use crate::analysis::next_place::{Epoch, ErrorSummary, Model, Scores, Training};
use crate::basemap::Tone;

pub fn colour(model: Model, tone: Tone) -> Colour {
    /// Of each model in turn, after the baseline.
    const HUES: [usize; 8] = [1, 4, 6, 5, 2, 0, 3, 3];
    let hue = |number: usize| {
        palette::hue(HUES.get(number).copied().unwrap_or(number % palette::HUES), tone)
    };
    (model as usize).checked_sub(1).map_or(palette::grey(tone), hue)
}

pub fn loss_plot(epochs: &[Epoch], tone: Tone) -> Plot {
    let points = |read: fn(&Epoch) -> f64| {
        (1..).zip(epochs).map(|(number, epoch)| [f64::from(number), read(epoch)]).collect()
    };
    let (grey, own) = (palette::grey(tone), colour(Model::AttentionRnn, tone));
    let series = vec![
        Series::new("training", grey, Shape::Dashes, points(|epoch| epoch.training_m)),
        Series::new("validation", own, Shape::Line, points(|epoch| epoch.validation_m)),
    ];
    let x = Axis::new("Epoch", "", Some(0.0..epochs.len().next_multiple_of(10).max(10) as f64));
    Plot::new("Mean error by epoch", [x, Axis::new("Error", "m", None)], series)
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
        let points = errors_m.chunks(stretch).enumerate().map(point).collect();
        Series::new(name, colour, Shape::Line, points)
    };
    let series = models.map(line).collect();
    let x = Axis::new("Unseen visit", "", Some(1.0..visits as f64));
    Plot::new("Error along the replay", [x, Axis::new("Error", "m", None)], series)
}

/// The paper's figure 5, with a band over the seeds, beside the baselines.
pub fn window_plot(runs: &[Scores], tone: Tone) -> Plot {
    let mut series = Vec::new();
    for own in runs.chunk_by(|a, b| a.model == b.model) {
        let (model, colour) = (own[0].model, colour(own[0].model, tone));
        let points = |read: fn(ErrorSummary) -> f64| -> Vec<_> {
            let point = |run: &Scores| Some([run.window as f64, read(run.of_group(None)?)]);
            own.iter().filter_map(point).collect()
        };
        let is_baseline = Model::BASELINES.contains(&model);
        let (low, high) = (points(|score| score.mae_m.low), points(|score| score.mae_m.high));
        series.extend((!is_baseline).then(|| Series::ribbon(colour, low, high)));
        let shape = if is_baseline { Shape::Dashes } else { Shape::Line };
        series.push(Series::new(model.name(), colour, shape, points(|score| score.mae_m.mean)));
    }
    let [first, .., last] = Training::SWEPT_WINDOWS.map(|window| window as f64);
    let axes = [Axis::new("Window, in steps", "", Some(first..last)), Axis::new("MAE", "m", None)];
    Plot::new("Error of the next place by window", axes, series)
}
