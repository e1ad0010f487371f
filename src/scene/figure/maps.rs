//! The figures of a workspace's map, and of the replay.

use super::{Figure, Key, MapOf, MapPanel, Mark, Panel, Sources, Symbol, TONE, strips};
use crate::analysis::evaluate::fix_at;
use crate::analysis::predict::Predictor;
use crate::engine::Staged;
use crate::error::{Error, Result};
use crate::geo::WorldPoint;
use crate::numbers::{count, counted, length, percent};
use crate::scene::evaluation::ErrorMap;
use crate::scene::replay::{Replay, typical};
use crate::scene::routes::{RouteMap, RouteOverview};
use crate::scene::trips::in_grey;
use crate::scene::{ColumnColours, Explanation, Extent, Layer, ProjectedData, marks, palette};

pub(super) fn figure(sources: &Sources) -> Result<Figure> {
    let Sources { analysis, projected, view } = sources;
    let (data, extent, mut figure) =
        (&projected.data, sources.extent(|| extent_of_trips(projected)), Figure::default());
    let panel = match view.figure.map_of {
        MapOf::Trips => {
            let trips = counted(data.trip_count(), "trip");
            let objects = counted(projected.summary.objects, "object");
            let detail = format!("{trips} of {objects}, {} fixes", count(data.len()));
            let (by, layer) = match &view.colour_column {
                Some(column) => {
                    let ColumnColours { layer, ramp, keys } =
                        ColumnColours::new(projected, column, TONE)?;
                    (figure.ramp, figure.keys) =
                        (ramp, keys.iter().map(|(text, colour)| Key::dot(text, *colour)).collect());
                    (column.clone(), layer)
                }
                None => {
                    figure.ramp = view.colouring.legend(projected, TONE);
                    let by = format!("{:?}", view.colouring).to_lowercase();
                    (by, view.colouring.layer(projected, TONE))
                }
            };
            MapPanel::new(format!("Trips by {by}"), detail, extent, layer)
        }
        MapOf::Places => {
            figure.keys = strips::keys();
            let found = analysis.places(view.sides[1].values(analysis)?)?;
            strips::panel(sources, found, sources.extent(|| projected.main_region))?
        }
        MapOf::Routes => {
            let map = RouteMap::new(analysis, None)?;
            let RouteOverview { layer, arrows } = RouteOverview::new(&map, projected, None, TONE);
            figure.keys =
                arrows.iter().map(|(n, arrow)| Key::dot(&map.key(*n), arrow.colour)).collect();
            figure.note = RouteOverview::NOTE.into();
            let title = counted(map.routes.clusters().len(), "cluster");
            let detail = format!("{} by {}", counted(data.trip_count(), "trip"), analysis.steps());
            let marks = arrows.into_iter().map(|(_, arrow)| Mark::Arrow(arrow)).collect();
            MapPanel { marks, ..MapPanel::new(title, detail, extent, layer) }
        }
        MapOf::Errors => {
            let evaluation = analysis.evaluate(&[view.explained], None)?;
            let map = ErrorMap::new(&evaluation, view.explained)
                .ok_or(Error::Bug("a predictor was not scored".into()))?;
            figure.ramp = Some(map.legend(TONE));
            let title = format!("Mean error of {}", view.explained.name());
            let trips = counted(evaluation.trips.len(), "unseen trip");
            let detail = format!("Where {trips} ended; {}", evaluation.split);
            MapPanel::new(title, detail, extent, map.layer(projected, TONE))
        }
    };
    Ok(Figure { panels: vec![Panel::Map(panel)], ..figure })
}

/// A reader cannot pan to a trip that was left out. So strays are left out only where they would
/// cost a region its detail, and never from trips that reach round half the world.
fn extent_of_trips(projected: &ProjectedData) -> Extent {
    const REGION_SHARE: f64 = 1.0 / 16.0;
    let is_wide = projected.extent.longer_side() > REGION_SHARE * WorldPoint::SIDE
        || projected.whole.size[0] > WorldPoint::SIDE / 2.0;
    if is_wide { projected.whole } else { projected.extent }
}

/// An unseen trip, ready to be drawn at any completion.
pub struct ReplayFilm {
    projected: Staged<ProjectedData>,
    replay: Replay,
    shown: Vec<Predictor>,
    explained: Predictor,
}

impl ReplayFilm {
    pub fn new(Sources { analysis, projected, view }: &Sources) -> Result<Self> {
        let shown = view.shown_predictors();
        let (data, fold) = (analysis.data(), analysis.fold(analysis.fold_of(view.replayed))?);
        let trip = view.replayed.filter(|trip| fold.unseen.contains(trip));
        let trip = trip.unwrap_or_else(|| typical(data, &fold.unseen));
        let predictors = [view.figure_predictors(), vec![Predictor::Neighbours]].concat();
        let models = analysis.train(&fold.training, &predictors)?;
        let replay = Replay::unfinished(analysis, &models, data, trip)?.finished();
        Ok(Self { projected: Staged::clone(projected), replay, shown, explained: view.explained })
    }

    pub(super) fn stills(&self) -> Figure {
        self.at(&[0.1, 0.35, 0.6, 0.85])
    }

    /// A panel for each completion.
    pub fn at(&self, completions: &[f64]) -> Figure {
        let key = |&predictor: &Predictor| Key {
            text: predictor.name().into(),
            symbol: Symbol::Shape(marks::marker(predictor).corners),
            colour: marks::colour(predictor, TONE),
        };
        let flag = Key { symbol: Symbol::Flag, ..Key::dot("true destination", palette::ink(TONE)) };
        let panels = completions.iter().map(|&completion| Panel::Map(self.panel(completion)));
        Figure {
            panels: panels.collect(),
            least_panel_mm: 40.0,
            keys: self.shown.iter().map(key).chain([flag]).collect(),
            ramp: None,
            note: format!(
                "The models never saw this trip. Lit trips and circles (50% and 90%) are those of {}.",
                self.explained.name()
            ),
        }
    }

    fn panel(&self, completion: f64) -> MapPanel {
        let (replay, ink) = (&self.replay, palette::ink(TONE));
        let (aspect, points) = (self.projected.aspect, self.projected.trip_points(replay.number));
        let (fix, end) = (fix_at(&replay.completion, completion), points[replay.last_fix()]);
        let explanation = Explanation::new(replay, fix, self.explained);
        let reasons = explanation.as_ref().map(|reasons| reasons.layer(&self.projected, TONE));
        let layers = [in_grey(&self.projected, TONE)].into_iter().chain(reasons);

        let path = |points: &[WorldPoint], colour, width, is_dashed| Mark::Path {
            points: points.into(),
            colour,
            width,
            is_dashed,
        };
        let circles = explanation.iter().flat_map(|o| {
            [o.circles.half_m, o.circles.most_m].map(|radius_m| Mark::Circle {
                at: aspect.project(o.guess),
                radius_m,
                colour: marks::colour(o.answerer, TONE),
            })
        });
        let mut drawn: Vec<_> = circles.collect();
        drawn.push(path(&points[fix..], ink.with_opacity(0.4), 1.6, false));
        drawn.push(path(&points[..=fix], ink, 2.6, false));
        let (mut guesses, mut errors) = (Vec::new(), Vec::new());
        for &predictor in &self.shown {
            let Some(guess) = replay.guess(fix, predictor) else { continue };
            let (at, colour) = (aspect.project(guess.destination), marks::colour(predictor, TONE));
            drawn.push(path(&[at, end], colour, 1.0, true));
            guesses.push((colour, marks::marker(predictor), at));
            if let Some(error) = replay.error_m(fix, predictor).map(length) {
                errors.push(format!("{} {error}", predictor.name()).replace(' ', "\u{a0}"));
            }
        }
        drawn.push(Mark::Marker {
            at: points[fix],
            symbol: Symbol::DISC,
            radius: 4.5,
            colour: ink,
        });
        guesses.sort_by(|a, b| b.1.radius.total_cmp(&a.1.radius));
        drawn.extend(guesses.into_iter().map(|(colour, marks::Marker { corners, radius }, at)| {
            Mark::Marker { at, symbol: Symbol::Shape(corners), radius: radius * 0.75, colour }
        }));
        drawn.push(Mark::Marker { at: end, symbol: Symbol::Flag, radius: 8.0, colour: ink });
        let title = format!("{} of the way", percent(completion));
        let (extent, layer) = (replay.extent(aspect, &self.shown), Layer::Stack(layers.collect()));
        MapPanel { marks: drawn, ..MapPanel::new(title, errors.join(", "), extent, layer) }
    }
}
