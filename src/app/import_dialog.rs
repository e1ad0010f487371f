//! The dialog that settles how data is read: its first rows, the choices, and a map of the result.

use std::path::PathBuf;

use egui::{Context, Grid, Label, RichText, ScrollArea, Sense, TextEdit, Ui, vec2};

use super::map::{BaseMap, Maps};
use super::theme::{self, GAP_L, GAP_S, GAP_XS, SMALL_TEXT, bold, tokens};
use super::widgets::{
    answers, combo, dialog, from_right, named_combo, note, warning, wide_dialog, worded,
};
use crate::core::scene::{Camera, Preview, View};
use crate::core::{
    DateOrder, Error, FirstRows, Lane, Parameter, Query, ReadOptions, Settings, peek,
};

const WIDTH: f32 = 900.0;
const MAP_HEIGHT: f32 = 184.0;
const ROLES: [&str; 6] =
    ["Latitude or north", "Longitude or east", "Time", "Trip", "Object", "Mode"];
const ORDERS: [(Option<DateOrder>, &str); 4] = [
    (None, "As they show"),
    (Some(DateOrder::Dmy), "Day first"),
    (Some(DateOrder::Mdy), "Month first"),
    (Some(DateOrder::Ymd), "Year first"),
];
const ENCODINGS: [&str; 8] = [
    "UTF-8",
    "UTF-16LE",
    "windows-1252",
    "windows-1250",
    "windows-1251",
    "macintosh",
    "GBK",
    "Shift_JIS",
];

pub(super) struct ImportDialog {
    /// Why the whole data could not be read with these options.
    failure: Option<(Error, ReadOptions)>,
    looking: Query<ReadOptions, (Option<FirstRows>, Result<Preview, Error>)>,
    /// The zone and the coordinate system.
    typed: [String; 2],
    maps: Maps,
    camera: Option<Camera>,
}

impl ImportDialog {
    pub fn new(failure: Option<Error>, options: &ReadOptions) -> Self {
        Self {
            failure: failure.map(|error| (error, options.clone())),
            looking: Query::default(),
            maps: Maps::default(),
            camera: None,
            typed: [options.time_zone.clone(), options.crs.map(|crs| crs.to_string())]
                .map(Option::unwrap_or_default),
        }
    }

    /// Returns whether it stays open, and whether the user wants the data read with `options`.
    pub fn show(
        &mut self,
        ctx: &Context,
        inputs: &[PathBuf],
        options: &mut ReadOptions,
        base: &mut BaseMap,
    ) -> (bool, bool) {
        let (inputs, before) = (inputs.to_vec(), options.clone());
        let job = (&super::worker(ctx), Lane::Background("Reading the first rows"));
        self.looking.ask(job, before.clone(), move |options, _, token| {
            let peek = peek(&inputs, options, token);
            token.check().map(|()| (peek.table, peek.start.map(|loaded| Preview::new(&loaded))))
        });
        let failure =
            self.failure.as_ref().filter(|(_, failed)| *failed == before).map(|(error, _)| error);
        let Some((table, preview)) = self.looking.value() else {
            return (self.looking.failure().is_none(), false);
        };
        if let Some(error) =
            failure.filter(|_| table.as_ref().is_none_or(|table| table.rows.is_empty()))
        {
            return (refusal(ctx, error), false);
        }
        let mut opens = false;
        let stays = wide_dialog(ctx, "How the data is read", WIDTH, |ui| {
            table.iter().for_each(|table| first_rows(ui, table));
            let mut are_typed_right = true;
            ui.spacing_mut().item_spacing.x = theme::GAP_XL;
            ui.columns_const(|[left, middle, right]: &mut [Ui; 3]| {
                for ui in [&mut *left, &mut *middle] {
                    ui.spacing_mut().item_spacing = vec2(GAP_S, GAP_S);
                }
                match table {
                    Some(table) => roles(left, table, options),
                    None => drop(note(left, "This format has no columns to choose from.")),
                }
                combo(middle, "Dates", &mut options.date_order, &ORDERS);
                let names = ENCODINGS.map(String::from);
                named_combo(middle, "Encoding", &mut options.encoding, "As the file shows", &names);
                let typed = [("input-time-zone", "Where the data lies"), ("crs", "EPSG:4326")];
                for (field, text) in typed.into_iter().zip(&mut self.typed) {
                    are_typed_right &= text_field(middle, field, text, options);
                }
                map(right, preview.as_ref().ok(), (&mut self.maps, &mut self.camera), base);
            });
            match (failure.or(preview.as_ref().err()), preview) {
                (Some(error), _) => warning(ui, worded(&error.message())),
                (None, preview) => preview.iter().for_each(|preview| {
                    drop(note(ui, preview.notes.iter().map(worded).collect::<Vec<_>>().join(" ")))
                }),
            }
            opens =
                answers(ui, "Cancel", are_typed_right.then_some(((), "Read")).as_slice()).is_some();
        });
        if *options != before {
            self.camera = None;
            ctx.request_repaint();
        }
        (stays, opens)
    }
}

/// For a fault that no answer would mend. Returns whether it stays open.
pub(super) fn refusal(ctx: &Context, error: &Error) -> bool {
    dialog(ctx, "This could not be opened", |ui| {
        ui.add(Label::new(worded(&error.message())).wrap().selectable(true));
        answers::<()>(ui, "Close", &[]);
    })
}

fn first_rows(ui: &mut Ui, table: &FirstRows) {
    const MOST_COLUMNS: usize = 60;
    ScrollArea::horizontal().show(ui, |ui| {
        ui.spacing_mut().interact_size.y = GAP_L;
        Grid::new("first rows").spacing([GAP_L, GAP_XS]).show(ui, |ui| {
            for (number, row) in [&table.names].into_iter().chain(&table.rows).enumerate() {
                for cell in row.iter().take(MOST_COLUMNS) {
                    let text = RichText::new(cell.chars().take(40).collect::<String>());
                    let text = match number {
                        0 => text.font(bold(SMALL_TEXT)).color(tokens(ui).strong),
                        _ => text.size(SMALL_TEXT),
                    };
                    ui.add(Label::new(text).extend());
                }
                ui.end_row();
            }
        });
    });
    ui.separator();
}

fn roles(ui: &mut Ui, table: &FirstRows, options: &mut ReadOptions) {
    for (title, ((_, chosen), (_, found))) in
        ROLES.into_iter().zip(options.columns.roles().into_iter().zip(table.roles.clone().roles()))
    {
        let before = chosen.clone().or(found.clone()).filter(|name| !name.is_empty());
        let mut shown = before.clone();
        named_combo(ui, title, &mut shown, "None", &table.names);
        if shown != before {
            *chosen = Some(shown.unwrap_or_default());
        }
    }
}

/// A field whose text becomes the parameter's value once it makes sense. Returns whether it does.
fn text_field(
    ui: &mut Ui,
    (name, hint): (&str, &str),
    text: &mut String,
    options: &mut ReadOptions,
) -> bool {
    let parameter @ &Parameter { title: name, .. } = Parameter::known(name);
    ui.horizontal(|ui| {
        ui.label(name);
        let field = TextEdit::singleline(text).hint_text(hint).align(egui::Align2::LEFT_CENTER);
        from_right(ui, |ui| ui.add_sized([140.0, theme::ROW], field).accessible_name(name));
    });
    let (mut settings, view) =
        (Settings { reading: options.clone(), ..Settings::default() }, &mut View::default());
    let texts = Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let set = parameter.set(&mut settings, view, texts.as_slice());
    set.map(|()| *options = settings.reading)
        .map_err(|advice| warning(ui, format!("{name}: {advice}.")))
        .is_ok()
}

fn map(
    ui: &mut Ui,
    preview: Option<&Preview>,
    (maps, camera): (&mut Maps, &mut Option<Camera>),
    base: &mut BaseMap,
) {
    let t = tokens(ui);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), MAP_HEIGHT), Sense::hover());
    let Some(preview) = preview else {
        ui.painter().rect_filled(rect, 0, t.raised);
        return;
    };
    let [canvas] = maps.show(ui, [rect], base, camera, &preview.points);
    for &point in &preview.points {
        canvas.painter.circle_filled(canvas.at(point), 2.0, t.accent);
    }
    canvas.scale_bar();
    canvas.credit(base);
}
