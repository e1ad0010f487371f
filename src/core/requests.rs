//! All that can be asked of some data.

use super::*;
use crate::analysis::places::first_omega_mps;
use crate::scene::Landmarks;
use crate::scene::flows::FlowMap;
use crate::scene::places::PlaceMarks;

impl Data {
    fn outcome<T>(&self, value: T) -> Outcome<T> {
        Outcome::new(self, Staged::unique(value))
    }

    /// How much there is, where and when.
    pub fn summary(&self) -> Result<Summary> {
        Summary::of(self.analysis.data(), self.analysis.token())
    }

    /// The prepared fixes, with all their columns.
    pub fn fixes(&self) -> Outcome<Fixes> {
        self.outcome(Fixes(None))
    }

    /// The values of a method: those that are set, and first values from the data for the rest.
    pub fn method(&self, method: PlaceMethod) -> Result<Method> {
        self.analysis.method(method)
    }

    /// The places that `method` finds.
    pub fn find_places(&self, method: Method) -> Result<Outcome<FoundPlaces>> {
        if !method.is_valid() {
            return Err(Error::unsuitable(format!(
                "Every value must be above 0: {}.",
                method.values()
            )));
        }
        let places = method.finder().settings(self.project.settings.places);
        let settings = Settings { places, ..self.project.settings.clone() };
        let project = Project { settings, ..Project::clone(&self.project) }.into();
        let data = Self { analysis: self.analysis.with_places(places), project, ..self.clone() };
        Ok(Outcome::new(&data, self.analysis.places(method)?))
    }

    pub(super) fn place_marks(&self, found: &Staged<FoundPlaces>) -> Result<PlaceMarks> {
        PlaceMarks::new(&self.analysis, found, &self.project.view.place_names)
    }

    pub(super) fn place_names(&self, found: &Staged<FoundPlaces>) -> Result<Vec<Option<String>>> {
        let has_names = !self.project.view.place_names.is_empty();
        let marks = has_names.then(|| self.place_marks(found)).transpose()?;
        Ok((0..found.places.len()).map(|place| marks.as_ref()?.name(place)).collect())
    }

    /// Runs D-DBSCAN over a range of its values.
    pub fn sweep_places(&self, swept: Swept) -> Result<Outcome<PlaceSweep>> {
        Ok(self.outcome(self.analysis.sweep_places(swept, &|_| {})?))
    }

    /// Clusters the trips by the parameter `steps`.
    pub fn cluster_trips(&self) -> Result<Outcome<RouteTree>> {
        Ok(Outcome::new(self, self.analysis.routes()?))
    }

    /// Counts the trips between the `zones`, or between the places where trips start and end.
    pub fn flows(&self) -> Result<Outcome<FlowMap>> {
        let view = &self.project.view;
        let (landmarks, fixes) =
            (Landmarks::of(view, view.flows.between_zones)?, view.time.fixes(self.analysis.data()));
        fixes.iter().try_for_each(|_| self.analysis.need_times("Flows at chosen times"))?;
        Ok(self.outcome(landmarks.flows(&self.analysis, &view.flows, fixes.as_ref())?))
    }

    /// Scores `predictors`, and `stay` in any case, on trips that they were not trained on.
    pub fn evaluate(&self, predictors: &[Predictor]) -> Result<Outcome<Evaluation>> {
        Ok(self.outcome(self.analysis.evaluate(predictors, None)?))
    }

    /// Searches the settings of DPTS.
    pub fn search(&self, kind: SearchKind) -> Result<Outcome<Search>> {
        Ok(self.outcome(self.analysis.search(kind, &|_| {})?))
    }

    /// Trains `models` and the baselines for each object, and scores them on its last fifth.
    pub fn next_places(&self, models: &[Model]) -> Result<Outcome<NextPlaces>> {
        self.experiment(Experiment::table(models, self.analysis.settings()))
    }

    /// The same with windows from 5 to 50.
    pub fn sweep_windows(&self, models: &[Model]) -> Result<Outcome<NextPlaces>> {
        self.experiment(Experiment::over_windows(models, self.analysis.settings()))
    }

    fn experiment(&self, plan: Experiment) -> Result<Outcome<NextPlaces>> {
        let histories = self.analysis.histories()?;
        let runs = self.analysis.experiment(&histories, &plan, &|_| {})?;
        Ok(self.outcome(NextPlaces { histories, runs }))
    }
}

impl Outcome<FoundPlaces> {
    /// The silhouette and the strip share.
    pub fn measures(&self) -> Result<Measures> {
        self.data().analysis.measures(&self.value)
    }

    /// What was kept in each speed region. A method without regions of its own takes D-DBSCAN's.
    pub fn regions(&self) -> Result<Vec<RegionResult>> {
        let analysis = &self.data().analysis;
        let PlaceSettings { rule, omega_mps, .. } = analysis.settings().places;
        let omega_mps = omega_mps.unwrap_or_else(|| first_omega_mps(&analysis.data().speeds_mps));
        Ok(self.clustering.by_region(&self.method, &*analysis.regions(rule, omega_mps)?))
    }

    /// A row for each visit to a place.
    pub fn visits(&self) -> Outcome<PlaceVisits> {
        self.data().outcome(PlaceVisits(self.value.clone()))
    }

    /// A row for each object's likely home and workplace. It suits the tracks of people.
    pub fn homes(&self) -> Outcome<Homes> {
        self.data().outcome(Homes(self.value.clone()))
    }

    /// A polygon for each place, with its rank, name, visits and fixes, and whether it is a strip.
    pub fn outlines(&self) -> Outcome<PlaceOutlines> {
        self.data().outcome(PlaceOutlines(self.value.clone()))
    }

    /// For each place, the name that its spot has in the project.
    pub fn names(&self) -> Result<Vec<Option<String>>> {
        self.data().place_names(&self.value)
    }

    /// The fixes with a column `place`, and `name` if the project names any.
    pub fn labels(&self) -> Outcome<Fixes> {
        self.data().outcome(Fixes(Some(self.value.clone())))
    }
}

impl Outcome<Evaluation> {
    /// The error of each trip, completion and predictor.
    pub fn trip_errors(&self) -> Outcome<TripErrors> {
        self.data().outcome(TripErrors(self.value.clone()))
    }
}
