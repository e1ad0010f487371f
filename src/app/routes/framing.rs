//! Bringing a selected cluster into view, and going back afterwards.

use crate::app::map::MapCanvas;
use crate::core::scene::routes::RouteOverview;
use crate::core::scene::{Camera, Extent, ProjectedData};

/// In levels of zoom. A cluster's trips reach beyond its central one.
const ROOM: f64 = 0.8;
/// A cluster is too small to read if the map could come this many levels closer.
const TOO_FAR: f64 = 1.5;

#[derive(Default)]
pub(super) struct Framing {
    overview: Option<Extent>,
    /// The user's camera, and the one that took its place.
    replaced: Option<[Option<Camera>; 2]>,
}

impl Framing {
    pub fn overview(&mut self, projected: &ProjectedData) -> Extent {
        *self.overview.get_or_insert_with(|| RouteOverview::extent(projected))
    }

    /// Moves to a new selection that is out of view or too small. With none, it moves back, unless
    /// the user has moved the map since.
    pub fn follow(
        &mut self,
        canvas: &MapCanvas,
        selected: Option<Extent>,
        camera: &mut Option<Camera>,
    ) {
        let is_ours = |[_, ours]: &[Option<Camera>; 2]| ours == camera;
        let users = self.replaced.filter(is_ours).map_or(*camera, |[users, _]| users);
        let Some(extent) = selected else { return (*camera, self.replaced) = (users, None) };
        let close = Camera::framing(extent, canvas.rect.size().into());
        let close = close.zoomed_to(close.zoom - ROOM);
        let corners = [extent.corner, extent.corner.shifted(extent.size)];
        let is_in_view = corners.into_iter().all(|corner| canvas.rect.contains(canvas.at(corner)));
        if !is_in_view || close.zoom > canvas.camera.zoom + TOO_FAR {
            (*camera, self.replaced) = (Some(close), Some([users, Some(close)]));
        }
    }
}
