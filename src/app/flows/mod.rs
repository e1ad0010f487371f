//! The mode Flows of the Routes workspace: trips between places or zones, as arrows and as a matrix.

mod details;

use std::sync::Arc;

use egui::{Stroke, Ui};

use super::context::ViewContext;
use super::map::{MapCanvas, Maps, Pointed, RasterLayer};
use super::routes::draw_arrows;
use super::small_maps::SplitView;
use super::theme::{GAP_S, tokens};
use super::widgets::{NumberSlider, heading, inspector, note, segmented, settings_panel};
use crate::core::basemap::Tone;
use crate::core::geo::{LatLon, Zone};
use crate::core::scene::figure::MapSubject;
use crate::core::scene::flows::{FlowMap, zone_layer};
use crate::core::scene::routes::RouteArrow;
use crate::core::scene::trips::{in_grey, lit_over_grey};
use crate::core::scene::{Extent, Landmarks, Layer, palette};
use crate::core::{FlowSettings, Lane, Query, Staged, TimeFilter};

#[derive(Default)]
pub(super) struct Flows {
    maps: Maps,
    split: SplitView,
    counting: Query<(Landmarks, bool, FlowSettings, TimeFilter), Staged<FlowMap>>,
    /// The radius that the data gave when it was last left to it.
    first_radius_m: Option<f64>,
    /// What the map framed at first. It stays while the flows change, so that they can be compared.
    extent: Option<Extent>,
    ground: RasterLayer<(Arc<[Zone]>, Tone)>,
    trips: RasterLayer<(Staged<FlowMap>, usize, Tone)>,
    /// The ends of the selected flow by where they lie, so that it outlives a move of a slider.
    selected: Option<[LatLon; 2]>,
    details: details::Details,
}

impl Flows {
    fn controls(&self, ui: &mut Ui, cx: &mut ViewContext) {
        heading(ui, "Between");
        segmented(
            ui,
            &mut cx.view.flows.between_zones,
            &[(false, "Places of trips"), (true, "Zones")],
        );
        ui.add_space(GAP_S);
        if cx.view.flows.between_zones {
            cx.zones.list(ui, cx.view);
        } else {
            cx.zones.stop_drawing();
            let known = self.first_radius_m.or(cx.settings.flows.end_radius_m);
            known.map(|first| {
                NumberSlider::of("end-radius", Some(first)).edit(ui, cx.settings, cx.view)
            });
            note(ui, "These places are where trips start and end. Click one to name it.");
        }
        heading(ui, "Map");
        cx.slider(ui, "arrows");
        note(ui, FlowMap::NOTE);
    }

    /// `modes` stand at the top of the left panel.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        modes: fn(&mut Ui, &mut ViewContext),
    ) {
        let map = self.request(cx);
        let find = |map: &Staged<FlowMap>| {
            let [origin, destination] = self.selected?.map(|at| map.ends.at(at));
            map.flow_between([origin?, destination?])
        };
        let before = map.as_ref().and_then(find);
        let mut flow = before;
        settings_panel(ui, |ui| {
            modes(ui, cx);
            self.controls(ui, cx);
            map.as_ref().zip(flow).inspect(|&(map, flow)| details::selected(ui, cx, map, flow));
        });
        inspector(ui, |ui| self.details.list(ui, cx, map.as_ref(), &mut flow));
        self.details.lower(ui, cx, map.as_ref(), &mut flow);

        let extent = self.extent.unwrap_or(cx.projected.extent);
        if cx.zones.is_drawing()
            || !self.split.show(ui, cx, MapSubject::Flows(cx.view.flows), extent)
        {
            let canvas = self.maps.fill(ui, cx.base, &mut cx.view.camera, extent);
            let zones = if cx.view.flows.between_zones { cx.zones.all() } else { Arc::default() };
            self.ground.show(
                &canvas,
                cx.projected,
                (zones, tokens(ui).tone),
                |projected, (zones, tone)| {
                    let edges = zone_layer(&zones[..], projected.aspect, *tone);
                    Layer::Stack(vec![in_grey(projected, *tone), edges])
                },
            );
            map.as_ref().inspect(|map| self.draw(ui, &canvas, cx, map, &mut flow));
            cx.zones.draw(ui, &canvas, cx.view);
            canvas.failure(ui, self.counting.failure().filter(|_| !cx.zones.is_drawing()));
            canvas.furnish(ui, cx.base, &mut cx.view.camera);
        }
        if let Some(map) = map.filter(|_| flow != before) {
            let ends = flow.map(|flow| &map.flows()[flow]).map(|own| [own.origin, own.destination]);
            self.selected = ends.map(|ends| ends.map(|end| map.centre(end)));
            ui.request_repaint();
        }
    }

    fn request(&mut self, cx: &ViewContext) -> Option<Staged<FlowMap>> {
        let (view, job) = (cx.view.flows, cx.job(Lane::Foreground("Counting flows")));
        let request = (cx.landmarks(), view.between_zones, cx.settings.flows, cx.view.time);
        self.counting.analyse(job, request, move |analysis, (landmarks, _, settings, time), _| {
            let fixes = time.fixes(analysis.data());
            landmarks
                .flows(&analysis.with_flows(*settings), &view, fixes.as_ref())
                .map(Staged::unique)
        });
        let ((_, _, settings, _), map) =
            self.counting.last().filter(|_| self.counting.failure().is_none())?;
        self.first_radius_m =
            map.ends.radius_m.filter(|_| settings.end_radius_m.is_none()).or(self.first_radius_m);
        self.extent =
            self.extent.or_else(|| map.extent(&map.drawn(&view)).filter(|_| !view.between_zones));
        Some(map.clone())
    }

    fn draw(
        &mut self,
        ui: &mut Ui,
        canvas: &MapCanvas,
        cx: &mut ViewContext,
        map: &Staged<FlowMap>,
        flow: &mut Option<usize>,
    ) {
        let (t, view) = (canvas.tokens, &mut cx.view.flows);
        let drawn = map.drawn(view);
        let scales = map.scales(&drawn, 1.0);
        let mut symbols = map.symbols(&drawn, 1.0, scales, t.tone);
        if let Some(flow) = *flow {
            // All of each trip shows, also where it runs past the end of the chosen time.
            let whole = MapCanvas { brush: <_>::default(), ..canvas.clipped(canvas.rect) };
            self.trips.show(
                &whole,
                cx.projected,
                (map.clone(), flow, t.tone),
                |projected, (map, flow, tone)| {
                    lit_over_grey(
                        projected,
                        &[],
                        &map.flows()[*flow].trips,
                        |_| palette::hue(4, *tone),
                        *tone,
                    )
                },
            );
            symbols
                .arrows
                .iter_mut()
                .for_each(|arrow| arrow.colour = arrow.colour.towards(palette::faint(t.tone), 0.6));
        }
        let pointed = canvas.symbols(&symbols).filter(|_| !cx.zones.is_drawing());
        let (end, hovered) = match pointed {
            Some(Pointed::Disc(number)) => (Some(map.ends_of(&drawn)[number]), None),
            Some(Pointed::Arrow(number)) => (None, Some(drawn[drawn.len() - 1 - number])),
            None => (None, None),
        };
        let away = |&own: &usize| map.flows()[own].origin != map.flows()[own].destination;
        let lit = map.symbols(
            &Vec::from_iter(hovered.into_iter().chain(*flow).filter(away)),
            1.0,
            scales,
            t.tone,
        );
        let bright = |arrow: RouteArrow| RouteArrow {
            colour: FlowMap::colour(t.tone),
            width: arrow.width.clamp(2.0, 8.0),
            ..arrow
        };
        draw_arrows(
            canvas,
            &Vec::from_iter(lit.arrows.into_iter().map(bright)),
            Stroke::new(1.3, t.strong),
        );
        map.focus(view).map(|focus| {
            canvas.painter.circle_stroke(canvas.at(map.point(focus)), 15.0, (2.0, t.strong))
        });

        end.inspect(|&end| canvas.tooltip(map.end_in_words(end)));
        hovered.inspect(|&own| canvas.tooltip(map.words(own).join("\n")));
        if canvas.response.clicked() && !cx.zones.is_drawing() {
            // A click on the ground first lets go of the flow, and then of its place.
            if end.is_some() || hovered.or(*flow).is_none() {
                view.focus =
                    end.filter(|&end| Some(end) != map.focus(view)).map(|end| map.centre(end));
            }
            *flow = hovered;
        }
        canvas.title(ui, &map.heading(view), &map.coverage(view), self.counting.is_stale());
    }
}
