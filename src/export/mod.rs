//! Files out. Each is written whole or not at all, and never over an input.

mod figure;
mod film;
mod fixes;
mod gpx;
mod methods_text;
mod output;
pub mod results;
mod table;
mod xml;

pub use figure::{Drawing, FigureExporter, MapFrame, PageRect, PanelFrame};
pub use film::FilmFile;
pub use fixes::{fixes_table, write_fixes};
pub use methods_text::methods_text;
pub use output::Output;
pub use table::Table;
