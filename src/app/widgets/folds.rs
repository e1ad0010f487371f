//! Which panels are folded away, and the buttons that fold them.

use egui::{Context, Id, Rect, Sense, StrokeKind, Ui, UiBuilder, Vec2, WidgetInfo, vec2};

use crate::app::theme::{RADIUS, ROW, tokens};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fold {
    Left,
    Lower,
    Right,
}

#[derive(Clone, Copy, Default)]
pub struct Folds {
    panels: [bool; 3],
    /// All of them and the top bar, without forgetting which were folded before.
    pub is_map_alone: bool,
}

impl Fold {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Left => "Left panel",
            Self::Lower => "Lower panel",
            Self::Right => "Right panel",
        }
    }

    /// Gives `contents` back unless this panel is folded. They then run unseen, since a replay must
    /// play on, and its keys must work.
    pub(super) fn unless_folded<F: FnOnce(&mut Ui)>(
        self,
        ui: &mut Ui,
        size: Vec2,
        contents: F,
    ) -> Option<F> {
        if !Folds::of(ui.ctx()).hides(self) {
            return Some(contents);
        }
        let off_screen = Rect::from_min_size(ui.max_rect().min - 2.0 * size, size);
        contents(
            &mut ui
                .new_child(UiBuilder::new().id_salt(self.name()).max_rect(off_screen).invisible()),
        );
        None
    }
}

impl Folds {
    pub fn of(ctx: &Context) -> Self {
        ctx.data(|data| data.get_temp(Id::unique("folds"))).unwrap_or_default()
    }

    pub fn hides(self, panel: Fold) -> bool {
        self.is_map_alone || self.panels[panel as usize]
    }

    /// Folds or unfolds a panel; with none, all of them.
    pub fn toggle(ctx: &Context, panel: Option<Fold>) {
        let mut folds = Self::of(ctx);
        match panel {
            None => folds.is_map_alone ^= true,
            Some(panel) => {
                folds.panels = folds.panels.map(|is_folded| is_folded || folds.is_map_alone);
                (folds.panels[panel as usize], folds.is_map_alone) = (!folds.hides(panel), false);
            }
        }
        ctx.data_mut(|data| data.insert_temp(Id::unique("folds"), folds));
        ctx.request_repaint();
    }
}

/// A small window with the panel drawn in it, filled while that is open.
pub fn fold_button(ui: &mut Ui, panel: Fold) {
    let (t, is_open) = (tokens(ui), !Folds::of(ui.ctx()).hides(panel));
    let (rect, button) = ui.allocate_exact_size(Vec2::splat(ROW), Sense::click());
    button.widget_info(|| {
        WidgetInfo::selected(egui::accesskit::Role::Button, true, is_open, panel.name())
    });
    if button.hovered() {
        ui.painter().rect_filled(rect, RADIUS - 1, t.hovered);
    }
    let window = Rect::from_center_size(rect.center(), vec2(14.0, 12.0));
    let part = match panel {
        Fold::Left => window.with_max_x(window.left() + 5.0),
        Fold::Lower => window.with_min_y(window.bottom() - 5.0),
        Fold::Right => window.with_min_x(window.right() - 5.0),
    };
    ui.painter().rect_stroke(window, 2, (1.0, t.weak), StrokeKind::Inside);
    let fill = if is_open { t.weak } else { t.bar };
    ui.painter().rect(part, 1, fill, (1.0, t.weak), StrokeKind::Inside);
    let verb = if is_open { "Fold" } else { "Unfold" };
    let tip =
        format!("{verb} the {}. M gives the map the whole window.", panel.name().to_lowercase());
    if button.on_hover_text(tip).clicked() {
        Folds::toggle(ui.ctx(), Some(panel));
    }
}
