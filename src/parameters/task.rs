//! Which parameters have an effect on which result.

use std::fmt;

use super::grid::GridOf;
use super::{GROUPS, Parameter, pages};
use crate::analysis::evaluate::SearchKind;
use crate::analysis::next_place::Model;
use crate::analysis::places::{PlaceMethod, Swept};
use crate::analysis::predict::{ModelKind, Predictor};
use crate::engine::Settings;
use crate::numbers::listed;
use crate::scene::View;
use crate::scene::figure::{Kind, MapOf};

/// A result that can be asked for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Task {
    /// The prepared fixes, or their summary.
    Fixes,
    Places(PlaceMethod),
    PlaceSweep(Swept),
    Routes,
    Flows,
    Predict(Predictor),
    Evaluate(Vec<Predictor>),
    Search(SearchKind),
    NextPlace(Vec<Model>),
    WindowSweep(Vec<Model>),
    Figure,
}

/// A method, or another part of the work, that reads parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reader {
    Preparation,
    Samples,
    Places(PlaceMethod),
    Routes,
    Flows,
    Model(ModelKind),
    Evaluation,
    Visits,
    Networks,
    Figure,
    PlaceMap,
}

impl Task {
    #[doc(hidden)]
    pub fn reads(&self, parameter: &Parameter, settings: &Settings, view: &View) -> bool {
        self.why_unread(parameter, settings, view).is_none()
    }

    pub(super) fn why_unread(
        &self,
        parameter: &Parameter,
        settings: &Settings,
        view: &View,
    ) -> Option<String> {
        let (mut readers, overruled) = self.readers(settings, view);
        readers.push(Reader::Preparation);
        readers.extend((*self != Self::Fixes).then_some(Reader::Samples));
        let kind = Some(view.figure.kind).filter(|_| *self == Self::Figure);
        let is_reading = GROUPS[0].parameters.iter().any(|one| one.name == parameter.name);
        let is_varied = kind == Some(Kind::Grid)
            && pages::varied(view).iter().any(|one| one.name == parameter.name);
        let is_of_page = is_reading || parameter.read_by == [Reader::Figure];
        if kind == Some(Kind::Page) && parameter.name == "zones" {
            None
        } else if kind == Some(Kind::Page) && !is_of_page {
            Some("each panel of the page has settings of its own".into())
        } else if !parameter.read_by.iter().any(|reader| readers.contains(reader)) {
            let own: Vec<_> = parameter.read_by.iter().map(Reader::to_string).collect();
            Some(format!("it is for {}", listed(&own, "and")))
        } else if is_varied || overruled.contains(&parameter.name) {
            Some("this analysis has values of its own for it".into())
        } else {
            (!(parameter.only_if)(settings, view))
                .then(|| "the other options leave it unused".into())
        }
    }

    /// What runs, and the parameters that the task sets itself.
    fn readers(&self, settings: &Settings, view: &View) -> (Vec<Reader>, &'static [&'static str]) {
        let trained = |predictors: &[Predictor], more: &[Reader]| {
            let models = predictors.iter().flat_map(|predictor| predictor.about().models);
            models.map(|&kind| Reader::Model(kind)).chain(more.iter().copied()).collect()
        };
        let searched = || trained(&[Predictor::Dpts], &[Reader::Evaluation]);
        let visited = |models: &[Model]| {
            let has_networks = models.iter().any(|model| model.forecaster().trains_networks());
            let visits = [Reader::Places(settings.next_place.method), Reader::Visits];
            visits.into_iter().chain(has_networks.then_some(Reader::Networks)).collect()
        };

        match self {
            Self::Fixes => (Vec::new(), &[]),
            Self::Places(method) => (vec![Reader::Places(*method)], &[]),
            Self::PlaceSweep(_) => (vec![Reader::Places(PlaceMethod::DDbscan)], &[]),
            Self::Routes => (vec![Reader::Routes], &[]),
            Self::Flows => (vec![Reader::Flows], &[]),
            Self::Predict(predictor) => (trained(&[*predictor], &[]), &[]),
            Self::Evaluate(predictors) => (trained(predictors, &[Reader::Evaluation]), &[]),
            Self::Search(SearchKind::Steps) => (searched(), &["folds", "features"]),
            Self::Search(SearchKind::Threshold) => (searched(), &["folds", "threshold"]),
            Self::NextPlace(models) => (visited(models), &["per"]),
            Self::WindowSweep(models) => (visited(models), &["per", "window"]),
            Self::Figure => {
                let (readers, overruled) = Self::readers_of_figure(settings, view);
                ([readers, vec![Reader::Figure]].concat(), overruled)
            }
        }
    }

    fn readers_of_figure(
        settings: &Settings,
        view: &View,
    ) -> (Vec<Reader>, &'static [&'static str]) {
        let of = |task: Self| task.readers(settings, view);
        let evaluated = || of(Self::Evaluate(view.figure_predictors()));
        let maps = |first: usize| {
            let live = view.sides[first..].iter().filter(|side| side.pinned.is_none());
            live.map(|side| Reader::Places(side.method)).chain([Reader::PlaceMap]).collect()
        };
        match (view.figure.kind, view.figure.map_of) {
            (Kind::Page | Kind::Playback, _) => of(Self::Fixes),
            (Kind::Flows, _) => of(Self::Flows),
            (Kind::Strips | Kind::Difference, _) => (maps(0), &[]),
            (Kind::Grid, _) => match pages::grid_of(view) {
                GridOf::Places(method) => (vec![Reader::Places(method), Reader::PlaceMap], &[]),
                GridOf::Routes => of(Self::Routes),
            },
            (Kind::Map, MapOf::Trips) => of(Self::Fixes),
            (Kind::Map, MapOf::Places) => (maps(1), &[]),
            (Kind::Map, MapOf::Routes) => of(Self::Routes),
            (Kind::KDistance, _) => (
                [PlaceMethod::Dbscan, PlaceMethod::DDbscan].map(Reader::Places).into(),
                &["per", "min-dwell"],
            ),
            (Kind::Omega, _) => of(Self::PlaceSweep(Swept::Omega)),
            (Kind::Window, _) => of(Self::WindowSweep(vec![Model::AttentionRnn])),
            (Kind::Accuracy | Kind::Threshold, _) => (evaluated().0, &["threshold"]),
            (Kind::Map, MapOf::Errors) | (Kind::Replay | Kind::Error, _) => evaluated(),
        }
    }
}

impl fmt::Display for Reader {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Preparation => "preparation",
            Self::Samples => "samples and folds",
            Self::Places(method) => method.name(),
            Self::Routes => "routes",
            Self::Flows => "flows",
            Self::Model(kind) => return write!(f, "{}", format!("{kind:?}").to_uppercase()),
            Self::Evaluation => "evaluation",
            Self::Visits => "next places",
            Self::Networks => "networks",
            Self::Figure => "figures",
            Self::PlaceMap => "maps of places",
        })
    }
}
