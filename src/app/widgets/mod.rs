//! The window's own controls, in one design.

pub mod clipboard;
mod controls;
mod dialog;
mod focus;
mod layout;
mod path;
pub mod plot;
mod save;
mod slider;
pub mod table;

pub use controls::{
    checkbox, combo, failure, icon_button, named_combo, play_button, segmented, swatch, take_key,
};
pub use dialog::{answers, dialog, wide_dialog};
pub use focus::{context_menu, ring_focus};
pub use layout::{
    badge, card, columns_row, columns_titles, fact, heading, inspector, note, plots_panel,
    settings_panel, stale_note, warning,
};
pub use path::{Chooser, Entered, PathEntry, path_field};
pub use save::SaveField;
pub use slider::NumberSlider;
