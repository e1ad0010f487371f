//! The command that gives what a workspace shows.

use std::fmt::Display;
use std::path::Path;

use clap::ValueEnum;

use super::{Project, is_sample};
use crate::analysis::places::{Method, Per, RegionRule};
use crate::engine::{NextPlaceSettings, PlaceMethod, PlaceSettings, PredictSettings};
use crate::error::{Error, Result};
use crate::geo::Bounds;
use crate::import::ReadOptions;
use crate::scene::{NextPlaceMode, PredictMode, Side, Workspace};
use crate::trajectory::{Preparation, Preset, WEEKDAYS};

impl Project {
    /// For a POSIX shell. Places gives a line for each of its sides.
    pub fn command(&self) -> Result<String> {
        let (settings, view) = (&self.settings, &self.view);
        let (mut words, predict) = (Words::default(), &settings.predict);
        let name = match view.workspace {
            Workspace::Figure => return self.figure_command(),
            Workspace::Places => {
                let lines = view
                    .sides
                    .map(|side| self.line("places", Words::of_side(side, settings.places)));
                return Ok(lines.into_iter().collect::<Result<Vec<_>>>()?.join("\n"));
            }
            Workspace::Trips => "info",
            Workspace::Routes => {
                words.some("steps", predict.steps.as_ref());
                "routes"
            }
            Workspace::Predict => {
                words.models(predict);
                match view.predict_mode {
                    PredictMode::Replay | PredictMode::Evaluate => {
                        words.unless(
                            "folds",
                            predict.split.folds,
                            PredictSettings::default().split.folds,
                        );
                        words.unless("split", named(predict.split.by), "trips".into());
                        "evaluate"
                    }
                    PredictMode::Search => {
                        words.unless("split", named(predict.split.by), "trips".into());
                        words.value("over", named(view.search));
                        "sweep"
                    }
                    PredictMode::Ask => {
                        words.value("predictor", view.explained.name());
                        words.value("trips", "UNFINISHED.csv");
                        words.value("out", "predictions.csv");
                        "predict"
                    }
                }
            }
            Workspace::NextPlace => {
                let is_sweep = view.next_place_mode == NextPlaceMode::Windows;
                words.some("over", is_sweep.then_some("window"));
                words.places(settings.next_place.method, &settings.places);
                words.sequences(&settings.next_place);
                if is_sweep { "sweep" } else { "next-place" }
            }
        };
        self.line(name, words)
    }

    fn line(&self, name: &str, mut options: Words) -> Result<String> {
        options.reading(&self.settings.reading);
        options.preparation(&self.settings.preparation);
        options.unless("seed", self.settings.seed, 0);
        let inputs = self.inputs.iter().map(|input| whole(input)).collect::<Result<Vec<_>>>()?;
        quoted(["whither".into(), name.into()].into_iter().chain(inputs).chain(options.0))
    }

    /// Call-outs and cameras have no options, so a figure comes from its project.
    fn figure_command(&self) -> Result<String> {
        let is_saved = |file: &&Path| {
            Self::read(file).is_ok_and(|saved| {
                let view = crate::scene::View {
                    workspace: self.view.workspace,
                    overlay: self.view.overlay.clone(),
                    ..saved.view
                };
                saved.settings == self.settings && view == self.view
            })
        };
        let file = self.file.as_deref().filter(is_saved);
        let file = file
            .ok_or(Error::unsuitable("A figure's command names its project. Save that first."))?;
        quoted(
            ["whither", "figure", &whole(file)?, "--out", "figure.pdf"]
                .map(String::from)
                .into_iter(),
        )
    }
}

/// So that the command runs from any folder.
fn whole(path: &Path) -> Result<String> {
    let whole = std::path::absolute(path).ok().filter(|_| !is_sample(path)).unwrap_or(path.into());
    whole
        .into_os_string()
        .into_string()
        .map_err(|_| Error::file(path.display(), "its name is not Unicode."))
}

fn quoted(words: impl Iterator<Item = String>) -> Result<String> {
    // The library would also quote these, which is safe but harder to read.
    let is_plain = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:,=".contains(c))
    };
    let quote = |word: String| {
        if is_plain(&word) { Ok(word) } else { shlex::try_quote(&word).map(Into::into) }
    };
    let words = words.map(quote).collect::<Result<Vec<String>, _>>();
    Ok(words.map_err(|error| Error::unsuitable(error.to_string()))?.join(" "))
}

fn named(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// Options, with only the values that are not the usual ones.
#[derive(Default)]
struct Words(Vec<String>);

impl Words {
    fn switch(&mut self, name: &str, is_on: bool) {
        self.0.extend(is_on.then(|| format!("--{name}")));
    }

    fn value(&mut self, name: &str, value: impl Display) {
        match value.to_string() {
            value if value.starts_with('-') => self.0.push(format!("--{name}={value}")),
            value => self.0.extend([format!("--{name}"), value]),
        }
    }

    fn some(&mut self, name: &str, value: Option<impl Display>) {
        value.into_iter().for_each(|value| self.value(name, value));
    }

    fn unless<T: Display + PartialEq>(&mut self, name: &str, value: T, usual: T) {
        self.some(name, (value != usual).then_some(value));
    }

    fn list(&mut self, name: &str, items: &[String]) {
        self.unless(name, items.join(","), String::new());
    }

    fn reading(
        &mut self,
        ReadOptions { columns, date_order, time_zone, crs, encoding, row_filter: _ }: &ReadOptions,
    ) {
        let mut columns = columns.clone();
        let chosen = columns
            .roles()
            .into_iter()
            .filter_map(|(role, name)| Some(format!("{role}={}", name.as_ref()?)));
        self.list("columns", &chosen.collect::<Vec<_>>());
        self.some("date-order", date_order.map(named));
        self.some("input-time-zone", time_zone.as_ref());
        self.some("crs", *crs);
        self.some("encoding", encoding.as_ref());
    }

    fn preparation(&mut self, how: &Preparation) {
        if let Some(preset) = Preset::ALL.into_iter().find(|preset| preset.preparation() == *how) {
            return self.value("preset", named(preset));
        }
        let Preparation {
            from_gcj02,
            keeps_hidden,
            clean,
            leap_mps,
            one_fix_a_second,
            cutting,
            cut_by,
            fixes,
            trips,
            median_fixes,
            resample_s,
            speed,
            time_zone,
        } = how;
        let is_raw = !clean && *keeps_hidden && cutting.is_none();
        self.switch("raw", is_raw);
        self.switch("no-clean", !is_raw && !clean);
        self.switch("keep-hidden", !is_raw && *keeps_hidden);
        self.switch("no-cut", !is_raw && cutting.is_none());
        self.some("leap-speed", leap_mps.filter(|_| *clean));
        let cutting = cutting.unwrap_or_default();
        self.some("cut-gap", cutting.gap_s.map(|seconds| seconds / 60.0));
        self.some("cut-stay", cutting.stay_s.map(|seconds| seconds / 60.0));
        self.some("cut-radius", cutting.stay_radius_m);
        self.some("cut-by", cut_by.as_ref());
        self.switch("gcj02", *from_gcj02);
        self.switch("one-per-second", *one_fix_a_second);
        self.unless("median", *median_fixes, 1);
        self.some("resample", *resample_s);
        self.some("speed-column", speed.as_ref().map(|column| &column.name));
        self.some("speed-unit", speed.as_ref().and_then(|column| column.unit.map(named)));
        self.some("time-zone", time_zone.as_ref());

        self.list("objects", &fixes.objects);
        self.list("modes", &fixes.modes);
        self.some("from", fixes.from);
        self.some("to", fixes.to);
        fixes.conditions.iter().for_each(|condition| self.value("where", condition));
        let boxes = [fixes.within, trips.starts_in, trips.ends_in, trips.stays_in, trips.passes];
        for (name, bounds) in
            ["bbox", "starts-in", "ends-in", "stays-in", "passes"].into_iter().zip(boxes)
        {
            self.some(
                name,
                bounds.map(|Bounds { west, south, east, north }| {
                    format!("{west},{south},{east},{north}")
                }),
            );
        }
        self.some("hours", trips.hours.map(|[first, last]| format!("{first}-{last}")));
        let days = trips
            .weekdays
            .iter()
            .filter_map(|&day| Some(WEEKDAYS.get(usize::from(day))?.to_lowercase()));
        self.list("weekdays", &days.collect::<Vec<_>>());
        self.some("min-fixes", trips.min_fixes);
        self.some("max-fixes", trips.max_fixes);
        self.some("min-length", trips.min_length_m);
        self.some("max-length", trips.max_length_m);
        self.some("max-speed", trips.max_speed_mps);
        self.switch("limit-approach", trips.limit_approach);
    }

    fn of_side(side: Side, live: PlaceSettings) -> Self {
        let settings = match side.pinned {
            None => live,
            Some(Method::Dbscan { eps_m, min_pts, per }) => {
                PlaceSettings { eps_m: Some(eps_m), min_pts: Some(min_pts), per, ..live }
            }
            Some(Method::DDbscan { epsilon_m2ps, omega_mps, rule, min_pts, per }) => {
                PlaceSettings {
                    epsilon_m2ps: Some(epsilon_m2ps),
                    omega_mps: Some(omega_mps),
                    rule,
                    min_pts: Some(min_pts),
                    per,
                    ..live
                }
            }
            Some(Method::StayPoints { radius_m, least_s }) => {
                PlaceSettings { stay_radius_m: radius_m, stay_s: least_s, ..live }
            }
        };
        let mut words = Self::default();
        words.places(side.method, &settings);
        words
    }

    fn places(&mut self, method: PlaceMethod, settings: &PlaceSettings) {
        let usual = PlaceSettings::default();
        self.value("method", named(method));
        match method {
            PlaceMethod::StayPoints => {
                self.unless("stay-radius", settings.stay_radius_m, usual.stay_radius_m);
                return self.unless("stay-minutes", settings.stay_s / 60.0, usual.stay_s / 60.0);
            }
            PlaceMethod::Dbscan => self.some("eps", settings.eps_m),
            PlaceMethod::DDbscan => {
                self.some("epsilon", settings.epsilon_m2ps);
                self.some("omega", settings.omega_mps);
            }
        }
        self.unless("regions", named(settings.rule), named(RegionRule::default()));
        self.some("min-pts", settings.given_min_pts());
        self.unless("per", named(settings.per), named(Per::default()));
    }

    fn models(&mut self, settings: &PredictSettings) {
        let usual = PredictSettings::default();
        self.some("bdp-clusters", settings.bdp_clusters);
        self.some("steps", settings.steps.as_ref());
        self.some("features", settings.features.map(|features| features.name()));
        self.unless("threshold", settings.threshold, usual.threshold);
        self.unless("mu", settings.limits.fixes, usual.limits.fixes);
        self.unless("kappa", settings.limits.components, usual.limits.components);
    }

    fn sequences(&mut self, settings: &NextPlaceSettings) {
        let usual = NextPlaceSettings::default();
        self.unless("sequence", named(settings.sequence), named(usual.sequence));
        self.unless("visit-radius", settings.visit_radius_m, usual.visit_radius_m);
        self.unless("window", settings.training.window, usual.training.window);
        self.unless("hidden", settings.training.hidden, usual.training.hidden);
        self.unless("epochs", settings.training.epochs, usual.training.epochs);
        self.unless("seeds", settings.seeds, usual.seeds);
    }
}
