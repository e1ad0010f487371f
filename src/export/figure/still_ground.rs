//! The base map and the grey trips of a film, drawn once for all its frames.

use parking_lot::Mutex;

use crate::basemap::Picture;
use crate::error::Result;
use crate::scene::{Layer, Viewport};

pub(super) struct StillGround {
    pub layer: Layer,
    drawn: Mutex<Option<(Viewport, Picture)>>,
}

impl StillGround {
    pub fn new(layer: Layer) -> Self {
        Self { layer, drawn: Mutex::new(None) }
    }

    /// `draw` is called only for a `viewport` other than the last.
    pub fn picture(
        &self,
        viewport: Viewport,
        draw: impl FnOnce() -> Result<Picture>,
    ) -> Result<Picture> {
        let mut drawn = self.drawn.lock();
        let picture = match drawn.take() {
            Some((last, picture)) if last == viewport => picture,
            _ => draw()?,
        };
        Ok(drawn.insert((viewport, picture)).1.clone())
    }
}
