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
use crate::scene::routes::RouteMap;
use crate::scene::trips::in_grey;
use crate::scene::{ColumnColours, Explanation, Extent, Layer, ProjectedData, marks, palette};

pub(super) fn figure(sources: &Sources) -> Result<Figure> {
    let Sources { analysis, projected, view } = sources;
    let (data, extent, mut figure) =
        (&projected.data, sources.extent(|| extent_of_trips(projected)), Figure::default());
    let panel = match view.figure.map_of {
        MapOf::Trips => {
            let detail = format!(
                "{} of {}, {} fixes",
                counted(data.trip_count(), "trip"),
                counted(projected.summary.objects, "object"),
                count(data.len())
            );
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
                    (
                        format!("{:?}", view.colouring).to_lowercase(),
                        view.colouring.layer(projected, TONE),
                    )
                }
            };
            MapPanel::new(format!("Trips by {by}"), detail, extent, layer)
        }
        MapOf::Places => {
            figure.keys = strips::keys();
            strips::panel(
                sources,
                analysis.places(view.sides[1].values(analysis)?)?,
                sources.extent(|| projected.main_region),
            )?
        }
        MapOf::Routes => {
            let map = RouteMap::new(analysis.routes()?, data.trip_count(), None);
            let disc = |(number, radius): (usize, f32)| {
                let at = projected.aspect.project(map.routes.clusters()[number].destination);
                Mark::Marker {
                    at,
                    symbol: Symbol::Shape(&[]),
                    radius,
                    colour: map.colour(number, TONE),
                }
            };
            figure.keys = vec![Key::dot(
                "the mean destination of a cluster, its area by its trips",
                palette::hue(0, TONE),
            )];
            let (title, detail) = (
                counted(map.routes.clusters().len(), "cluster"),
                format!("{} by {}", counted(data.trip_count(), "trip"), analysis.steps()),
            );
            MapPanel {
                marks: map.discs(None).into_iter().map(disc).collect(),
                ..MapPanel::new(title, detail, extent, map.layer(projected, None, TONE))
            }
        }
        MapOf::Errors => {
            let evaluation = analysis.evaluate(&[view.explained], None)?;
            let map = ErrorMap::new(&evaluation, view.explained)
                .ok_or(Error::Bug("a predictor was not scored".into()))?;
            figure.ramp = Some(map.legend(TONE));
            let detail = format!(
                "Where {} ended; {}",
                counted(evaluation.trips.len(), "unseen trip"),
                evaluation.split
            );
            MapPanel::new(
                format!("Mean error of {}", view.explained.name()),
                detail,
                extent,
                map.layer(projected, TONE),
            )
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
    pub fn new(sources: &Sources) -> Result<Self> {
        let (Sources { analysis, projected, view }, shown) =
            (sources, sources.view.shown_predictors());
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
        let flag = Key {
            text: "true destination".into(),
            symbol: Symbol::Flag,
            colour: palette::ink(TONE),
        };
        Figure {
            panels: completions
                .iter()
                .map(|&completion| Panel::Map(self.panel(completion)))
                .collect(),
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
        let layers = [in_grey(&self.projected, TONE)].into_iter().chain(
            explanation.as_ref().map(|explanation| explanation.layer(&self.projected, TONE)),
        );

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
        let mut drawn: Vec<_> = circles
            .chain([
                path(&points[fix..], ink.with_opacity(0.4), 1.6, false),
                path(&points[..=fix], ink, 2.6, false),
            ])
            .collect();
        let mut guesses: Vec<_> = self
            .shown
            .iter()
            .filter_map(|&p| {
                Some((p, marks::marker(p), aspect.project(replay.guess(fix, p)?.destination)))
            })
            .collect();
        let errors: Vec<_> = guesses
            .iter()
            .filter_map(|&(p, ..)| {
                Some(format!(
                    "{}\u{a0}{}",
                    p.name(),
                    length(replay.error_m(fix, p)?).replace(' ', "\u{a0}")
                ))
            })
            .collect();
        drawn.extend(guesses.iter().map(|&(predictor, _, at)| {
            path(&[at, end], marks::colour(predictor, TONE), 1.0, true)
        }));
        drawn.push(Mark::Marker {
            at: points[fix],
            symbol: Symbol::Shape(&[]),
            radius: 4.5,
            colour: ink,
        });
        guesses.sort_by(|a, b| b.1.radius.total_cmp(&a.1.radius));
        drawn.extend(guesses.iter().map(|&(p, marker, at)| Mark::Marker {
            at,
            symbol: Symbol::Shape(marker.corners),
            radius: marker.radius * 0.75,
            colour: marks::colour(p, TONE),
        }));
        drawn.push(Mark::Marker { at: end, symbol: Symbol::Flag, radius: 8.0, colour: ink });
        let title = format!("{} of the way", percent(completion));
        MapPanel {
            marks: drawn,
            ..MapPanel::new(
                title,
                errors.join(", "),
                replay.extent(aspect, &self.shown),
                Layer::Stack(layers.collect()),
            )
        }
    }
}
