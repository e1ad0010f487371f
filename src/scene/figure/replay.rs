//! The panels and the film of an unseen trip.

use super::{
    Content, Counted, Key, MapContent, Mark, Panel, PanelLegend, Replayed, Sources, Swatch, Symbol,
    TONE,
};
use crate::analysis::evaluate::fix_at;
use crate::analysis::predict::Predictor;
use crate::engine::Staged;
use crate::error::Result;
use crate::geo::WorldPoint;
use crate::numbers::{length, percent};
use crate::scene::replay::{Replay, typical};
use crate::scene::trips::in_grey;
use crate::scene::{Explanation, Layer, ProjectedData, marks, palette};

/// An unseen trip, ready to be drawn at any completion.
pub struct ReplayFilm {
    projected: Staged<ProjectedData>,
    replay: Replay,
    replayed: Replayed,
}

impl ReplayFilm {
    pub fn of(
        Sources { analysis, projected }: &Sources,
        replayed: &Replayed,
    ) -> Result<Staged<Self>> {
        analysis.stage_of_fixes(("film", (replayed, analysis.settings())), 8, || {
            let (data, fold) = (analysis.data(), analysis.fold(analysis.fold_of(replayed.trip))?);
            let trip = replayed.trip.filter(|trip| fold.unseen.contains(trip));
            let trip = trip.unwrap_or_else(|| typical(data, &fold.unseen));
            let predictors = [replayed.predictors(), vec![Predictor::Neighbours]].concat();
            let models = analysis.train(&fold.training, &predictors)?;
            let replay = Replay::unfinished(analysis, &models, data, trip)?.finished();
            Ok(Self { projected: projected.clone(), replay, replayed: replayed.clone() })
        })
    }

    /// What lies under every frame.
    pub fn ground(&self) -> Layer {
        in_grey(&self.projected, TONE)
    }

    pub fn panel(&self, completion: f64, ground: Option<Layer>) -> Panel {
        let (replay, ink) = (&self.replay, palette::ink(TONE));
        let (aspect, points) = (self.projected.aspect, self.projected.trip_points(replay.number));
        let (fix, end) = (fix_at(&replay.completion, completion), points[replay.last_fix()]);
        let explanation = Explanation::new(replay, fix, self.replayed.explained, &self.projected);
        let reasons =
            explanation.as_ref().map(|reasons| reasons.layer(&self.projected, None, TONE));
        let layers = ground.into_iter().chain(reasons);

        let path = |points: &[WorldPoint], colour, width, is_dashed| Mark::Path {
            points: points.into(),
            colour,
            width,
            is_dashed,
        };
        let rings = explanation.as_ref().and_then(|own| own.rings(&self.projected));
        let circles = explanation.iter().filter(|_| rings.is_none()).flat_map(|o| {
            [o.circles.half_m, o.circles.most_m].map(|radius_m| Mark::Circle {
                at: aspect.project(o.guess),
                radius_m,
                colour: marks::colour(o.answerer, TONE),
            })
        });
        let mut drawn: Vec<_> = circles.collect();
        for (rings, opacity) in rings.iter().flatten().zip([1.0, 0.55]) {
            let colour = marks::colour(Predictor::Neighbours, TONE).with_opacity(opacity);
            drawn.extend(rings.iter().map(|ring| path(ring, colour, 0.8, false)));
        }
        drawn.push(path(&points[fix..], ink.with_opacity(0.4), 1.6, false));
        drawn.push(path(&points[..=fix], ink, 2.6, false));
        let (mut guesses, mut errors) = (Vec::new(), Vec::new());
        for &predictor in &self.replayed.shown {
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
        let (extent, layer) =
            (replay.extent(aspect, &self.replayed.shown), Layer::Stack(layers.collect()));
        let (projected, counted) = (self.projected.clone(), Counted::Nothing);
        let content = MapContent { projected, extent, layer, fixes: None, marks: drawn, counted };
        let note = match rings {
            Some(_) => "Shaded are the 50% and 90% regions of neighbours, with the ways that like trips still went.".into(),
            None => format!("Lit trips and circles (50% and 90%) are those of {}.", self.replayed.explained.name()),
        };
        let note = format!("The models never saw this trip. {note}");
        let plain = Panel::new(title, Content::Map(content));
        Panel { values: errors.join(", "), legend: self.legend(), note, ..plain }
    }

    fn legend(&self) -> PanelLegend {
        let key = |&predictor: &Predictor| {
            let symbol = Symbol::Shape(marks::marker(predictor).corners);
            Key::new(predictor.name(), Swatch::Symbol(symbol), marks::colour(predictor, TONE))
        };
        let flag = Key::new("true destination", Swatch::Symbol(Symbol::Flag), palette::ink(TONE));
        PanelLegend::of_keys(self.replayed.shown.iter().map(key).chain([flag]))
    }
}
