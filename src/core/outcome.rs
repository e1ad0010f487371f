//! Results that know their inputs, and their tables.

use std::ops::Deref;
use std::path::Path;

use arrow_array::RecordBatch;

use super::*;
use crate::analysis::predict::TripGuess;
use crate::export::{Table, fixes_table, results, write_fixes};
use crate::scene::flows::FlowMap;

/// A result, with the data and the settings that made it. It reads as that result.
pub struct Outcome<T> {
    data: Data,
    pub(super) value: Staged<T>,
}

/// The prepared fixes, with or without their places.
pub struct Fixes(pub(super) Option<Staged<FoundPlaces>>);

/// Every visit to some places: who came, when, and for how long.
pub struct PlaceVisits(pub(super) Staged<FoundPlaces>);

/// The outline of each place, as a polygon.
pub struct PlaceOutlines(pub(super) Staged<FoundPlaces>);

/// Each object's likely home and workplace among some places.
pub struct Homes(pub(super) Staged<FoundPlaces>);

/// The errors behind an [`Evaluation`].
pub struct TripErrors(pub(super) Staged<Evaluation>);

/// Where some unfinished trips will end.
#[non_exhaustive]
pub struct Predictions {
    /// The unfinished trips.
    pub trips: Data,
    /// For each of them.
    pub guesses: Vec<TripGuess>,
}

/// The areas in which some unfinished trips will end.
#[non_exhaustive]
pub struct PredictedRegions {
    /// The unfinished trips.
    pub trips: Data,
    /// For each of them, at 50% and at 90%.
    pub regions: Vec<[Region; 2]>,
}

/// How some models did on the objects' next places.
#[non_exhaustive]
pub struct NextPlaces {
    /// The visits of each object.
    pub histories: Staged<Histories>,
    /// For each model, and each window of a sweep.
    pub runs: Vec<Scores>,
}

impl<T> Deref for Outcome<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Outcome<T> {
    pub(super) fn new(data: &Data, value: Staged<T>) -> Self {
        Self { data: data.clone(), value }
    }

    /// With the settings that made it.
    pub fn data(&self) -> &Data {
        &self.data
    }
}

impl<T: Tabular> Outcome<T> {
    /// The table that [`Self::save`] writes.
    pub fn table(&self) -> Result<RecordBatch> {
        T::with_table(self, |table| table.into_batch())
    }

    /// In the format of the name's ending, whole or not at all, and never over an input.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.data.analysis.token().begin("Writing", 0);
        T::write(self, self.data.output(path.as_ref(), T::FORMATS)?)
    }
}

/// A result that has a table.
pub trait Tabular: Sized {
    /// The endings that its file may have.
    const FORMATS: &[&str] = Output::TABLES;

    #[doc(hidden)]
    fn with_table<R>(outcome: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R>;

    #[doc(hidden)]
    fn write(outcome: &Outcome<Self>, output: Output) -> Result<()> {
        Self::with_table(outcome, |table| table.write(output))
    }
}

impl Tabular for Fixes {
    const FORMATS: &[&str] = Output::FIXES;

    fn with_table<R>(fixes: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        let names = fixes.place_names()?;
        let places = fixes.0.as_ref().map(|found| (&found.clustering, &names[..]));
        then(fixes_table(fixes.data.analysis.data(), places)?)
    }

    fn write(fixes: &Outcome<Self>, output: Output) -> Result<()> {
        let names = fixes.place_names()?;
        let places = fixes.0.as_ref().map(|found| (&found.clustering, &names[..]));
        write_fixes(fixes.data.analysis.data(), places, output)
    }
}

impl Outcome<Fixes> {
    fn place_names(&self) -> Result<Vec<Option<String>>> {
        self.0.as_ref().map_or(Ok(Vec::new()), |found| self.data.place_names(found))
    }
}

impl Tabular for FoundPlaces {
    const FORMATS: &[&str] = Output::MAP_TABLES;

    fn with_table<R>(found: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        let analysis = &found.data.analysis;
        let visits = analysis.visits(&found.value)?;
        then(results::places(analysis.data(), &found.places, &visits, &found.names()?))
    }
}

impl Tabular for PlaceVisits {
    const FORMATS: &[&str] = Output::MAP_TABLES;

    fn with_table<R>(all: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        let (analysis, found) = (&all.data.analysis, &all.0);
        let visits = analysis.each_visit(found)?;
        then(results::visits(
            analysis.data(),
            &found.places,
            &visits,
            &all.data.place_names(found)?,
        ))
    }
}

impl Tabular for PlaceOutlines {
    const FORMATS: &[&str] = &["geojson", "parquet"];

    fn with_table<R>(all: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        then(results::outlines(&all.data.place_marks(&all.0)?))
    }
}

impl Tabular for Homes {
    const FORMATS: &[&str] = Output::MAP_TABLES;

    fn with_table<R>(all: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        then(results::routines(&all.data.analysis.routines(&all.0)?, &all.0.places))
    }
}

impl Tabular for FlowMap {
    const FORMATS: &[&str] = Output::MAP_TABLES;

    fn with_table<R>(map: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        then(results::flows(map))
    }
}

impl Tabular for RouteTree {
    const FORMATS: &[&str] = Output::MAP_TABLES;

    fn with_table<R>(routes: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        then(results::clusters(routes.data.analysis.data(), routes))
    }
}

impl Tabular for Predictions {
    const FORMATS: &[&str] = Output::MAP_TABLES;

    fn with_table<R>(all: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        then(results::guesses(all.trips.analysis.data(), &all.guesses))
    }
}

impl Tabular for PredictedRegions {
    const FORMATS: &[&str] = PlaceOutlines::FORMATS;

    fn with_table<R>(all: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        then(results::regions(all.trips.analysis.data(), &all.regions))
    }
}

impl Tabular for Evaluation {
    fn with_table<R>(scores: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        then(results::evaluation(scores))
    }
}

impl Tabular for TripErrors {
    fn with_table<R>(errors: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        then(results::errors(errors.data.analysis.data(), &errors.0))
    }
}

impl Tabular for PlaceSweep {
    fn with_table<R>(sweep: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        then(results::sweep(sweep))
    }
}

impl Tabular for Search {
    fn with_table<R>(search: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        then(results::search(search))
    }
}

impl Tabular for NextPlaces {
    fn with_table<R>(all: &Outcome<Self>, then: impl FnOnce(Table) -> Result<R>) -> Result<R> {
        then(results::next_places(&all.runs))
    }
}
