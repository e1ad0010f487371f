//! Opening the window, or saying why that cannot be done.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use egui::{IconData, ViewportBuilder};
use resvg::{tiny_skia, usvg};

use super::{App, Start};
use crate::core::scene::assets::ICON_SVG;
use crate::core::{Error, Preferences, Result};

/// A Full HD screen at 200% has this much room.
const SMALLEST: [f32; 2] = [960.0, 500.0];
const ICON_PIXELS: u32 = 128;

/// Opens the window, and returns when it is closed.
pub fn run(start: Start) -> Result<()> {
    let preferences = start.preferences.as_deref().and_then(|path| Preferences::read(path).ok());
    let shape = preferences.unwrap_or_default().window;
    let viewport = ViewportBuilder::default()
        .with_app_id("whither")
        .with_icon(icon().unwrap_or_default())
        .with_inner_size([0, 1].map(|axis| shape.size[axis].max(SMALLEST[axis])))
        .with_maximized(shape.is_maximised)
        .with_min_inner_size(SMALLEST);
    let (options, has_opened) =
        (eframe::NativeOptions { viewport, ..Default::default() }, Cell::new(false));
    let create = Box::new(|context: &eframe::CreationContext| {
        has_opened.set(true);
        Ok(Box::new(App::new(&context.egui_ctx, start)) as Box<dyn eframe::App>)
    });
    let run = AssertUnwindSafe(|| eframe::run_native("whither", options, create));
    let is_unset = |name| std::env::var_os(name).is_none();
    let has_no_display = is_unset("DISPLAY") && is_unset("WAYLAND_DISPLAY");
    // The windowing libraries panic where one of the system's is missing.
    let cause = match panic::catch_unwind(run) {
        Ok(Ok(())) => return Ok(()),
        Err(panic) if has_opened.get() => panic::resume_unwind(panic),
        Ok(Err(error)) if has_opened.get() => {
            return Err(Error::unsuitable(format!("The window failed: {error}.")));
        }
        Err(_) => "a library of the system is missing, such as libxkbcommon-x11".to_owned(),
        Ok(Err(eframe::Error::Wgpu(error))) => {
            format!(
                "no graphics driver was found ({error}). On Linux, Mesa's Vulkan drivers also work without a graphics card"
            )
        }
        Ok(Err(_)) if cfg!(target_os = "linux") && has_no_display => {
            "there is no display, as neither DISPLAY nor WAYLAND_DISPLAY is set".to_owned()
        }
        // What comes before names a line of the library's source.
        Ok(Err(error)) => error.to_string().rsplit(": ").next().unwrap_or_default().to_owned(),
    };
    Err(Error::no_window(&cause))
}

fn icon() -> Option<IconData> {
    let tree = usvg::Tree::from_str(ICON_SVG, &usvg::Options::default()).ok()?;
    let mut picture = tiny_skia::Pixmap::new(ICON_PIXELS, ICON_PIXELS)?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut picture.as_mut());
    Some(IconData { rgba: picture.take_demultiplied(), width: ICON_PIXELS, height: ICON_PIXELS })
}
