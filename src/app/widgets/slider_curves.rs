//! The curves behind a panel's sliders, which the worker traces while it has nothing else to do.

use std::collections::HashMap;
use std::time::Duration;

use egui::Ui;

use crate::core::scene::range_curve::{CurveRequest, RangeCurve, trace};
use crate::core::{Analysis, Lane, Query, Worker};

/// How long a job that gives way waits before it looks again.
const PAUSE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct SliderCurves {
    /// What the sliders of this frame have asked for, and those of the last.
    wanted: [Vec<CurveRequest>; 2],
    tracing: Query<Vec<CurveRequest>, Vec<RangeCurve>>,
    /// By their sliders' names: the newest, from which a job goes on, and the newest with a shape.
    newest: HashMap<String, RangeCurve>,
    shown: HashMap<String, RangeCurve>,
    is_any_left_out: bool,
}

/// What a slider draws behind its track.
#[derive(Clone, Copy)]
pub struct ShownCurve<'a> {
    pub curve: Option<&'a RangeCurve>,
    /// Whether it is of the settings before.
    pub is_stale: bool,
}

impl SliderCurves {
    /// What there is of a curve. It is traced only if it `is_wanted`.
    pub fn curve(&mut self, request: CurveRequest, is_wanted: bool) -> ShownCurve<'_> {
        let is_comparable = |old: &&RangeCurve| {
            old.request.scale == request.scale && old.request.kind() == request.kind()
        };
        let curve = self.shown.get(&request.name).filter(is_comparable);
        let is_stale = curve.is_some_and(|curve| curve.request != request);
        self.is_any_left_out |= !is_wanted && (is_stale || curve.is_none());
        self.wanted[0].extend(is_wanted.then_some(request));
        ShownCurve { curve, is_stale }
    }

    /// Whether a slider of this frame has no fresh curve, and has not asked for one.
    pub fn is_any_left_out(&self) -> bool {
        self.is_any_left_out
    }

    /// Call it after the sliders, on every frame.
    pub fn update(&mut self, ui: &Ui, worker: &Worker, analysis: &Analysis) {
        for curve in self.tracing.newest(worker).into_iter().flatten() {
            let name = &curve.request.name;
            if self.newest.get(name) != Some(curve) {
                self.newest.insert(name.clone(), curve.clone());
                curve.has_shape().then(|| self.shown.insert(name.clone(), curve.clone()));
                ui.request_repaint();
            }
        }
        self.is_any_left_out = false;
        let wanted = std::mem::take(&mut self.wanted[0]);
        // A change is followed by the map's own job, which must have started before this looks.
        if std::mem::replace(&mut self.wanted[1], wanted.clone()) != wanted {
            ui.request_repaint();
            return self.tracing.rest();
        }
        let so_far = |request: &CurveRequest| {
            let known = self.newest.get(&request.name).filter(|old| old.request == *request);
            known.cloned().unwrap_or_else(|| RangeCurve::new(request.clone()))
        };
        let mut curves: Vec<_> = wanted.iter().map(so_far).collect();
        let is_finished = curves.iter().all(|curve| curve.is_finished);
        if is_finished || is_busy(worker) || ui.ctx().egui_is_using_pointer() {
            return self.tracing.rest();
        }
        let (job, worker) = ((worker, analysis, Lane::Idle("Tracing the sliders")), worker.clone());
        self.tracing.analyse(job, wanted, move |analysis, _, post| {
            trace(analysis, &mut curves, |so_far| {
                post(so_far.into());
                // Once its workspace is hidden, no frame stops it for the work of another.
                while is_busy(&worker) && analysis.token().check().is_ok() {
                    std::thread::sleep(PAUSE);
                }
                analysis.token().check()
            })?;
            Ok(curves)
        });
    }
}

fn is_busy(worker: &Worker) -> bool {
    worker.jobs().iter().any(|job| matches!(job.lane, Lane::Foreground(_) | Lane::Background(_)))
}
