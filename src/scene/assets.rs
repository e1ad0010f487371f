//! The typeface and the icon.

/// For the window and for figures.
pub static INTER_REGULAR: &[u8] = include_bytes!("../../assets/fonts/Inter-Regular.ttf");
pub static INTER_BOLD: &[u8] = include_bytes!("../../assets/fonts/Inter-SemiBold.ttf");

pub const ICON_SVG: &str = include_str!("../../assets/whither.svg");
