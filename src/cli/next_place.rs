//! The commands about next places: `next-place`, and `sweep` over the window.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde_json::{Map, Value, json};

use super::commands::{Run, write};
use super::common::{positive, set};
use super::placing::PlaceFlags;
use crate::analysis::next_place::{
    ErrorSummary, Group, Histories, Model, Scores, Sequence, Training,
};
use crate::engine::{Experiment, NextPlaceSettings, PlaceMethod, Settings, Staged};
use crate::error::Result;
use crate::export::{Output, results};

#[derive(Debug, Args)]
pub struct NextPlaceFlags {
    /// stay and markov are always among them [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    models: Option<Vec<Model>>,
    /// Write the errors of each model and group as CSV, Markdown or LaTeX
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    places: PlaceFlags,
    #[command(flatten)]
    sequences: SequenceFlags,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Next place")]
pub(super) struct SequenceFlags {
    /// How places are found [default: d-dbscan]
    #[arg(long)]
    pub method: Option<PlaceMethod>,
    /// What one step is [default: visits]
    #[arg(long)]
    sequence: Option<Sequence>,
    /// Passing within this many metres of a place is a visit [default: 50]
    #[arg(long, value_name = "M", value_parser = positive)]
    visit_radius: Option<f64>,
    /// The visits that a network sees [default: 10]
    #[arg(long, value_name = "N", value_parser = within(Training::WINDOWS))]
    window: Option<usize>,
    /// A network's hidden units; stf-rnn always has 20 [default: 64]
    #[arg(long, value_name = "N", value_parser = within(Training::HIDDEN))]
    hidden: Option<usize>,
    /// The most epochs [default: 100]
    #[arg(long, value_name = "N", value_parser = within(Training::EPOCHS))]
    epochs: Option<usize>,
    /// How many times each network is trained, from --seed on [default: 3]
    #[arg(long, value_name = "N", value_parser = within(1..=NextPlaceSettings::MOST_SEEDS))]
    seeds: Option<usize>,
}

fn within(range: RangeInclusive<usize>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(*range.start() as u64..=*range.end() as u64)
}

impl SequenceFlags {
    pub fn over(&self, mut settings: NextPlaceSettings) -> NextPlaceSettings {
        set(&mut settings.method, self.method);
        set(&mut settings.sequence, self.sequence);
        set(&mut settings.visit_radius_m, self.visit_radius);
        set(&mut settings.training.window, self.window);
        set(&mut settings.training.hidden, self.hidden);
        set(&mut settings.training.epochs, self.epochs);
        set(&mut settings.seeds, self.seeds);
        settings
    }
}

impl Run<'_> {
    pub(super) fn next_place(&self, flags: &NextPlaceFlags) -> Result<Value> {
        let plan = |settings: &Settings| {
            Experiment::table(flags.models.as_deref().unwrap_or(&Model::ALL), settings)
        };
        let (mut fields, histories, runs) =
            self.experiment((&flags.places, &flags.sequences), plan, flags.out.as_deref())?;
        let models = |score: &dyn Fn(&Scores) -> Option<ErrorSummary>| {
            let each =
                runs.iter().map(|run| Some((run.model.name().to_owned(), measures(score(run)?))));
            each.collect::<Option<Map<_, _>>>()
        };
        let group = |group: Group| {
            Some((group.name().to_owned(), models(&|run| run.of_group(Some(group)))?.into()))
        };
        let objects = histories.usable.iter().enumerate().map(|(number, history)| {
            let mut fields = Value::from(models(&|run| run.of_object(&history.object)));
            if let Some(chosen) = runs.iter().find_map(|run| run.chosen[number]) {
                fields[Model::Auto.name()]["chose"] = chosen.into();
            }
            (history.object.to_string(), fields)
        });
        fields["objects"] = objects.collect::<Map<_, _>>().into();
        fields["groups"] = Group::ALL.into_iter().filter_map(group).collect::<Map<_, _>>().into();
        fields["models"] = models(&|run| run.of_group(None)).into();
        Ok(fields)
    }

    pub(super) fn sweep_windows(
        &self,
        flags: (&PlaceFlags, &SequenceFlags),
        models: &[Model],
        out: Option<&Path>,
    ) -> Result<Value> {
        let (mut fields, _, runs) =
            self.experiment(flags, |settings| Experiment::over_windows(models, settings), out)?;
        let scored = |is_baseline: bool| {
            let own =
                runs.iter().filter(move |run| Model::BASELINES.contains(&run.model) == is_baseline);
            own.filter_map(|run| Some((run, run.of_group(None)?)))
        };
        let described = |(run, score): (&Scores, ErrorSummary)| {
            let mut fields = Map::from_iter([(
                "parameters".into(),
                json!({ "model": run.model.name(), "window": run.window }),
            )]);
            fields.extend(measures(score).as_object().cloned().unwrap_or_default());
            Value::from(fields)
        };
        fields["runs"] = scored(false).map(described).collect();
        fields["best"] = scored(false)
            .min_by(|a, b| a.1.validation_mae_m.total_cmp(&b.1.validation_mae_m))
            .map(described)
            .into();
        scored(true).for_each(|(run, score)| {
            fields[format!("{}_mae_m", run.model.name())] = score.mae_m.mean.into()
        });
        Ok(fields)
    }

    /// Runs it, writes its table, and gives the fields that say what it ran on.
    fn experiment(
        &self,
        (places, sequences): (&PlaceFlags, &SequenceFlags),
        plan: impl Fn(&Settings) -> Experiment,
        out: Option<&Path>,
    ) -> Result<(Value, Staged<Histories>, Vec<Scores>)> {
        let output = self.output(out, Output::TABLES)?;
        let (places, next_place) =
            (places.over(self.settings.places), sequences.over(self.settings.next_place));
        let settings = Settings { places, next_place, ..self.settings.clone() };
        let histories = self.engine.histories(&self.data, &settings, self.token)?;
        let runs = self.engine.experiment(&histories, &plan(&settings), &|_| {}, self.token)?;
        write(output, || results::next_places(&runs))?;
        let sizes = histories.usable.iter().map(|history| {
            json!({
                "object": &*history.object, "group": history.group.name(), "places": history.places.len(),
                "training": history.first_scored, "scored": history.scored().len(),
            })
        });
        let fields = json!({
            "left_out": histories.left_out.iter().map(ToString::to_string).collect::<Value>(),
            "histories": sizes.collect::<Value>(),
            "places": format!("{}: {}", histories.method.label(), histories.method.values()),
            "sequence": next_place.sequence,
            "seeds": next_place.seeds,
        });
        Ok((fields, histories, runs))
    }
}

fn measures(ErrorSummary { mae_m, rmse_m, validation_mae_m }: ErrorSummary) -> Value {
    json!({
        "mae_m": mae_m.mean, "mae_range_m": [mae_m.low, mae_m.high],
        "rmse_m": rmse_m.mean, "rmse_range_m": [rmse_m.low, rmse_m.high],
        "validation_mae_m": validation_mae_m,
    })
}
