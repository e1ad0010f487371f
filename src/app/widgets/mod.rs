//! The window's own controls, in one design.

mod chance_bars;
pub mod clipboard;
mod controls;
mod dialog;
mod focus;
mod folds;
pub mod heatmap;
mod keys;
mod layout;
mod path;
pub mod plot;
mod problems;
mod save;
mod slider;
mod slider_curves;
mod slider_track;
pub mod table;

pub use chance_bars::{ChanceBar, chance_bars};
pub use controls::{
    TextField, checkbox, combo, icon_button, named_combo, play_button, segmented, swatch, tabs,
    take_key,
};
pub use dialog::{answers, dialog, wide_dialog};
pub use focus::{context_menu, ring_focus};
pub use folds::{Fold, Folds, fold_button};
pub use keys::key_row;
pub use layout::{
    badge, card, columns_row, columns_titles, fact, from_right, full_width, heading, inspector,
    list_panel, note, page, plots_panel, row, row_from_right, settings_panel, stale_note, tool_bar,
    warning,
};
pub use path::{Chooser, Entered, PathEntry, path_field};
pub use problems::{NOT_FRESH, export_button, failure, run_again, worded};
pub use save::SaveField;
pub use slider::NumberSlider;
pub use slider_curves::SliderCurves;
pub use slider_track::{curve_legend, tip_beside};
