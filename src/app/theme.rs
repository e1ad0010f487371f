//! Every colour, gap, font and icon of the window, by name.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow,
    Stroke, TextStyle, Theme, Ui, vec2,
};

use crate::core::basemap::Tone;
use crate::core::scene::Colour;
use crate::core::scene::assets::{INTER_BOLD, INTER_REGULAR};

pub const GAP_XS: f32 = 4.0;
pub const GAP_S: f32 = 8.0;
pub const GAP_M: f32 = 12.0;
pub const GAP_L: f32 = 16.0;
pub const GAP_XL: f32 = 24.0;
pub const ROW: f32 = 24.0;
pub const SIDE_PANEL: f32 = 288.0;
pub const RADIUS: u8 = 6;

pub const TEXT: f32 = 13.0;
pub const SMALL_TEXT: f32 = 11.5;

/// Code points of the Phosphor icon font.
pub mod icon {
    pub const BOAT: &str = "\u{e786}";
    pub const BOOKMARK: &str = "\u{e0ea}";
    pub const CLOSE: &str = "\u{e4f6}";
    pub const DOWN: &str = "\u{e136}";
    pub const FILE: &str = "\u{e230}";
    pub const FIT: &str = "\u{e1d0}";
    pub const FOLDER: &str = "\u{e256}";
    pub const LEFT: &str = "\u{e138}";
    pub const MINUS: &str = "\u{e32a}";
    pub const MOON: &str = "\u{e330}";
    pub const NEXT: &str = "\u{e5a6}";
    pub const PAUSE: &str = "\u{e39e}";
    pub const PLAY: &str = "\u{e3d0}";
    pub const PLUS: &str = "\u{e3d4}";
    pub const PREVIOUS: &str = "\u{e5a4}";
    pub const QUESTION: &str = "\u{e3e8}";
    pub const RESET: &str = "\u{e038}";
    pub const RIGHT: &str = "\u{e13a}";
    pub const SCALES: &str = "\u{e750}";
    pub const SEARCH: &str = "\u{e30c}";
    pub const SWIPE: &str = "\u{e0a0}";
    pub const SUN: &str = "\u{e472}";
    pub const TAXI: &str = "\u{e902}";
    pub const UP: &str = "\u{e13c}";
}

pub struct Tokens {
    pub tone: Tone,
    /// The bars at the top and the bottom.
    pub bar: Color32,
    pub panel: Color32,
    /// Cards and fields on a panel.
    pub raised: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    pub accent: Color32,
    /// Behind what is selected.
    pub tint: Color32,
    pub warning: Color32,
}

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

/// What marks a selection on the page of a figure, which is white in either theme.
pub const ON_PAPER: Color32 = LIGHT.accent;

const DARK: Tokens = Tokens {
    tone: Tone::Dark,
    bar: hex(0x101216),
    panel: hex(0x16191e),
    raised: hex(0x22262d),
    hovered: hex(0x2e333c),
    line: hex(0x2a2e36),
    text: hex(0xd5d9e0),
    strong: hex(0xf7f8fa),
    weak: hex(0x9ba3b0),
    accent: hex(0x6cb4ff),
    tint: hex(0x1c3450),
    warning: hex(0xf2b84b),
};

const LIGHT: Tokens = Tokens {
    tone: Tone::Light,
    bar: hex(0xf3f4f6),
    panel: hex(0xffffff),
    raised: hex(0xeff1f4),
    hovered: hex(0xe1e5ea),
    line: hex(0xdde0e5),
    text: hex(0x272c34),
    strong: hex(0x0d1015),
    weak: hex(0x58616e),
    accent: hex(0x0b5fc0),
    tint: hex(0xdceafb),
    warning: hex(0x8a4f00),
};

pub fn tokens(ui: &Ui) -> &'static Tokens {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub fn colour(Colour([r, g, b, a]): Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

pub fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// Takes effect from the next frame on.
pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::empty();
    let faces: [(&str, &'static [u8]); 3] = [
        ("regular", INTER_REGULAR),
        ("bold", INTER_BOLD),
        ("icons", include_bytes!("../../assets/fonts/Phosphor.ttf")),
    ];
    fonts.font_data.extend(
        faces.map(|(name, bytes)| (name.to_owned(), Arc::new(FontData::from_static(bytes)))),
    );
    for (family, face) in [
        (FontFamily::Proportional, "regular"),
        (FontFamily::Monospace, "regular"),
        (bold(TEXT).family, "bold"),
    ] {
        fonts.families.insert(family, vec![face.into(), "icons".into()]);
    }
    ctx.set_fonts(fonts);
    ctx.style_mut_of(Theme::Dark, |style| DARK.apply(style));
    ctx.style_mut_of(Theme::Light, |style| LIGHT.apply(style));
}

impl Tokens {
    fn apply(&self, style: &mut egui::Style) {
        style.text_styles = [
            (TextStyle::Small, regular(SMALL_TEXT)),
            (TextStyle::Body, regular(TEXT)),
            (TextStyle::Button, regular(TEXT)),
            (TextStyle::Monospace, regular(TEXT)),
            (TextStyle::Heading, bold(16.0)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;

        let spacing = &mut style.spacing;
        spacing.item_spacing = vec2(GAP_S, GAP_XS);
        spacing.button_padding = vec2(GAP_S, GAP_XS);
        spacing.interact_size = vec2(ROW, ROW);
        spacing.slider_rail_height = GAP_XS;
        (spacing.menu_margin, spacing.window_margin) =
            (Margin::same(GAP_S as i8), Margin::same(GAP_XL as i8));
        (spacing.tooltip_width, spacing.combo_height, spacing.icon_width) = (300.0, 400.0, GAP_L);

        let visuals = &mut style.visuals;
        let shadow =
            Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(50) };
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (self.panel, self.panel, self.raised);
        (visuals.window_stroke, visuals.window_shadow, visuals.popup_shadow) =
            (Stroke::new(1.0, self.line.lerp_to_gamma(self.weak, 0.25)), shadow, shadow);
        (visuals.window_corner_radius, visuals.menu_corner_radius) =
            (CornerRadius::same(2 * RADIUS), CornerRadius::same(RADIUS));
        (visuals.weak_text_color, visuals.faint_bg_color) = (Some(self.weak), self.bar);
        (visuals.hyperlink_color, visuals.warn_fg_color, visuals.error_fg_color) =
            (self.accent, self.warning, self.warning);
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (self.tint, Stroke::new(1.0, self.accent));

        let widgets = &mut visuals.widgets;
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, self.panel, self.text),
            (&mut widgets.inactive, self.raised, self.text),
            (&mut widgets.hovered, self.hovered, self.strong),
            (&mut widgets.active, self.hovered, self.strong),
            (&mut widgets.open, self.hovered, self.strong),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, Stroke::NONE);
            (widget.fg_stroke, widget.corner_radius, widget.expansion) =
                (Stroke::new(1.5, text), CornerRadius::same(RADIUS - 1), 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, self.line);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_text_has_a_contrast_of_4_5() {
        let luminance = |colour: Color32| {
            let linear = egui::Rgba::from(colour);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        for t in [DARK, LIGHT] {
            for text in [t.text, t.strong, t.weak, t.accent, t.warning] {
                for ground in [t.bar, t.panel, t.raised, t.hovered, t.tint] {
                    let ratio = luminance(text) / luminance(ground);
                    assert!(ratio.max(1.0 / ratio) >= 4.5, "{text:?} on {ground:?}");
                }
            }
        }
    }
}
