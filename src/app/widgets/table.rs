//! A table whose titles sort it and whose rows can be clicked.

use std::cmp::Ordering;

use egui::{Align, Button, Label, Layout, RichText, Sense, Ui, vec2};
use egui_extras::TableBuilder;

use crate::app::theme::{GAP_S, ROW, SMALL_TEXT, bold, icon, tokens};

pub struct Column {
    pub title: &'static str,
    /// Of the table's width.
    pub share: f32,
    pub is_number: bool,
}

/// The column that sorts, and its direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Order {
    pub column: usize,
    pub is_falling: bool,
}

/// The rows as they are shown, each the number of an item.
pub struct Rows<'a> {
    pub items: &'a [usize],
    pub selected: Option<usize>,
    pub scrolls_to_selected: bool,
}

impl Column {
    pub const fn text(title: &'static str, share: f32) -> Self {
        Self { title, share, is_number: false }
    }

    pub const fn number(title: &'static str, share: f32) -> Self {
        Self { title, share, is_number: true }
    }

    fn layout(&self) -> Layout {
        let direction = if self.is_number { Layout::right_to_left } else { Layout::left_to_right };
        direction(Align::Center)
    }
}

impl Order {
    pub fn rising(column: usize) -> Self {
        Self { column, is_falling: false }
    }

    pub fn directed(self, rising: Ordering) -> Ordering {
        if self.is_falling { rising.reverse() } else { rising }
    }

    /// The numbers of `count` items in this order.
    pub fn sorted(self, count: usize, rising: impl Fn(usize, usize) -> Ordering) -> Vec<usize> {
        let mut items: Vec<_> = (0..count).collect();
        items.sort_by(|&a, &b| self.directed(rising(a, b)));
        items
    }
}

/// `cell` gives the text of an item in a column. Returns the item that was clicked.
pub fn show(
    ui: &mut Ui,
    columns: &[Column],
    order: &mut Order,
    rows: Rows,
    cell: impl Fn(usize, usize) -> String,
) -> Option<usize> {
    let (t, ctx) = (tokens(ui), ui.ctx().clone());
    let width = ui.available_width() - (columns.len() + 1) as f32 * GAP_S;
    (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding.x) = (vec2(GAP_S, 0.0), 0.0);
    let mut table =
        TableBuilder::new(ui).sense(Sense::CLICK).auto_shrink(false).min_scrolled_height(ROW);
    for column in columns {
        table = table.column(egui_extras::Column::exact(width * column.share).clip(true));
    }
    if rows.scrolls_to_selected
        && let Some(row) = rows.items.iter().position(|&item| Some(item) == rows.selected)
    {
        table = table.scroll_to_row(row, Some(Align::Center));
    }
    let table = table.header(ROW, |mut header| {
        for (number, column) in columns.iter().enumerate() {
            let arrow = if order.is_falling { icon::DOWN } else { icon::UP };
            let arrow = if order.column == number { format!(" {arrow}") } else { String::new() };
            let title = RichText::new(format!("{}{arrow}", column.title)).font(bold(SMALL_TEXT));
            let button = Button::new(title.color(t.strong)).frame(false);
            header.col(|ui| {
                let button = ui.with_layout(column.layout(), |ui| ui.add(button)).inner;
                if button.accessible_name(format!("Sort by {}", column.title)).clicked() {
                    // Of numbers, the largest are of most interest.
                    let is_falling =
                        if order.column == number { !order.is_falling } else { column.is_number };
                    *order = Order { column: number, is_falling };
                    ctx.request_repaint();
                }
            });
        }
    });
    let mut clicked = None;
    table.body(|body| {
        body.rows(ROW, rows.items.len(), |mut row| {
            let item = rows.items[row.index()];
            let mut is_pressed = false;
            row.set_selected(rows.selected == Some(item));
            for (number, column) in columns.iter().enumerate() {
                row.col(|ui| {
                    if number == 0 {
                        is_pressed =
                            keyboard_stop(ui, format!("{} {}", cell(item, 0), cell(item, 1)));
                    }
                    let label = Label::new(cell(item, number)).truncate();
                    ui.with_layout(column.layout(), |ui| ui.add(label));
                });
            }
            if is_pressed || row.response().clicked() {
                clicked = Some(item);
                ctx.request_repaint();
            }
        });
    });
    clicked
}

/// The one place in a row where Tab stops. Returns whether it was pressed.
fn keyboard_stop(ui: &Ui, name: String) -> bool {
    let stop = ui.interact(ui.max_rect(), ui.unique_id().with("stop"), Sense::click());
    stop.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Row, true, &name));
    // Only the rows in view exist, so the next must come into view before the keyboard asks for it.
    if stop.gained_focus() {
        stop.scroll_to_me(Some(Align::Center));
    }
    stop.clicked()
}
