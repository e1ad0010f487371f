//! The controls of the selected panel.

use egui::text::{CCursor, CCursorRange};
use egui::{Button, DragValue, TextEdit, Ui};

use super::editing::{Editor, Part, Selection, callouts_of, change_callouts, look_of, steer_map};
use super::placing;
use super::preview::Preview;
use crate::app::context::ViewContext;
use crate::app::theme::{GAP_S, ROW, icon};
use crate::app::widgets::{
    NumberSlider, checkbox, combo, heading, icon_button, note, row_from_right,
};
use crate::core::scene::figure::{
    Callout, Direction, MapSubject, Page, PanelChoice, Subject, letter,
};
use crate::core::{PanelFrame, Settings};

/// The selected panel, and where it was drawn if it has been.
struct Controls<'a> {
    editor: &'a mut Editor,
    page: &'a mut Page,
    panel: usize,
    frame: Option<&'a PanelFrame>,
}

pub(super) fn show(
    ui: &mut Ui,
    cx: &mut ViewContext,
    (editor, page): (&mut Editor, &mut Page),
    drawn: Option<&Preview>,
) {
    let name = |(number, panel): (usize, &PanelChoice)| {
        format!(
            "({}) {}",
            letter(number),
            panel.look.cell.as_deref().unwrap_or(panel.subject.name())
        )
    };
    let names: Vec<_> = page.panels().enumerate().map(name).collect();
    let Some(mut panel) = editor.panel().filter(|&panel| panel < names.len()) else { return };
    ui.add_space(GAP_S);
    combo(
        ui,
        "Selected",
        &mut panel,
        &Vec::from_iter(names.iter().map(|name| &**name).enumerate()),
    );
    if editor.panel() != Some(panel) {
        editor.select_panel(Some(panel));
    }
    let frame = drawn.and_then(|drawn| drawn.drawing.panels.get(panel));
    let Some(subject) = page.panels().nth(panel).map(|own| own.subject.clone()) else { return };
    let mut controls = Controls { editor, page, panel, frame };
    controls.title(ui, &subject);
    if controls.arranging(ui) {
        return;
    }
    controls.size(ui, cx.view.figure.width_mm);
    if subject.is_map() {
        controls.map(ui, &names, &subject);
        controls.callouts(ui, &subject);
    }
    controls.annotations(ui);
    controls.settings(ui, cx);
}

impl Controls<'_> {
    fn title(&mut self, ui: &mut Ui, subject: &Subject) {
        let Some(look) = look_of(self.page, self.panel) else { return };
        let hint = self.frame.filter(|_| look.title.is_empty()).map_or("Title", |own| &own.title);
        text_field(
            ui,
            self.editor,
            (self.panel, Part::Panel),
            ["Panel's title", hint],
            &mut look.title,
        );
        if subject.is_map() {
            checkbox(ui, &mut look.shows_details, "Values and counts under the title");
        }
        let mut is_joined = !look.has_own_legend;
        checkbox(ui, &mut is_joined, "In the page's one legend");
        look.has_own_legend = !is_joined;
    }

    /// Returns whether the panel has left its place.
    fn arranging(&mut self, ui: &mut Ui) -> bool {
        let (before, panels) = (self.page.slot(self.panel), self.page.panels().count());
        let moves = [
            (Direction::Left, icon::LEFT, "Move left"),
            (Direction::Right, icon::RIGHT, "Move right"),
            (Direction::Up, icon::UP, "Move up"),
            (Direction::Down, icon::DOWN, "Move down"),
        ];
        row_from_right(ui, ROW, |ui| {
            if ui.button("Remove").accessible_name("Remove the panel").clicked() {
                self.editor.remove(self.page, (self.panel, Part::Panel), self.frame);
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                for (direction, icon, name) in moves {
                    let has_room = self.page.step(self.panel, direction).is_some();
                    if ui.add_enabled_ui(has_room, |ui| icon_button(ui, icon, name)).inner.clicked()
                    {
                        self.editor.step(self.page, self.panel, direction);
                    }
                }
            });
        });
        self.editor.panel() != Some(self.panel)
            || (before, panels) != (self.page.slot(self.panel), self.page.panels().count())
    }

    fn size(&mut self, ui: &mut Ui, page_mm: f64) {
        let Some([row, column]) = self.page.slot(self.panel) else { return };
        let row = &self.page.rows[row];
        let (even, own) =
            (100.0 / row.panels.len() as f64, f64::from(row.panels[column].look.width) * 100.0);
        let width = Some(own.round()).filter(|own| *own != even.round());
        let height = row.height.map(|share| (f64::from(share) * page_mm).round());
        let (mut new_width, mut new_height) = (width, height);
        let tip = "Its share of the row. The other panels of the row give way.";
        NumberSlider::new("Panel's width", "%", 10.0..=100.0, tip).whole().show(
            ui,
            &mut new_width,
            even.round(),
        );
        let suiting = self.frame.map_or(50.0, |frame| f64::from(frame.row_height) * 25.4 / 72.0);
        let tip =
            "That of the maps and plots in its row. It keeps its proportion to the page's width.";
        NumberSlider::new("Row's height", "mm", 15.0..=page_mm, tip).whole().show(
            ui,
            &mut new_height,
            suiting.round(),
        );
        if new_width != width {
            self.page.set_width(self.panel, (new_width.unwrap_or(even) / 100.0) as f32);
        }
        if new_height != height {
            self.page.set_height(self.panel, new_height.map(|mm| (mm / page_mm) as f32));
        }
    }

    fn map(&mut self, ui: &mut Ui, names: &[String], subject: &Subject) {
        heading(ui, "Map");
        // Each other group of linked maps is offered once, by its first.
        let first_other =
            |panel: usize| self.page.linked(panel).into_iter().find(|&own| own != self.panel);
        let maps = self.page.panels().enumerate().filter(|(_, own)| own.subject.is_map());
        let others = maps.filter(|&(panel, _)| first_other(panel) == Some(panel));
        let others: Vec<_> =
            others.map(|(panel, _)| (Some(panel), format!("As {}", names[panel]))).collect();
        let choices = others.iter().map(|(panel, name)| (*panel, &**name));
        let (before, mut chosen) = (first_other(self.panel), first_other(self.panel));
        combo(
            ui,
            "Extent",
            &mut chosen,
            &Vec::from_iter([(None, "Its own")].into_iter().chain(choices)),
        )
        .on_hover_text("Linked maps show one extent, and have the same call-outs.");
        if chosen != before {
            self.page.link(self.panel, chosen);
        }
        row_from_right(ui, ROW, |ui| {
            if icon_button(ui, icon::FIT, "Frame the data").clicked() {
                self.page.change_linked(self.panel, |look| look.area = None);
            }
            for (icon, name, factor) in
                [(icon::PLUS, "Closer", 1.0 / 1.5), (icon::MINUS, "Farther", 1.5)]
            {
                if let (true, Some(frame)) = (icon_button(ui, icon, name).clicked(), self.frame) {
                    steer_map(self.page, (self.panel, frame), None, factor);
                }
            }
        });
        let Some(look) = look_of(self.page, self.panel) else { return };
        checkbox(ui, &mut look.has_locator, "Locator map");
        if matches!(subject, Subject::Map(MapSubject::Places(_))) {
            checkbox(ui, &mut look.labels_places, "Ranks and names");
        }
    }

    fn callouts(&mut self, ui: &mut Ui, subject: &Subject) {
        let Some(look) = look_of(self.page, self.panel).cloned() else { return };
        heading(ui, "Call-outs");
        let before = callouts_of(&look, self.frame);
        let (mut callouts, mut doomed) = (before.clone(), None);
        for (number, callout) in callouts.iter_mut().enumerate() {
            let (own, name) = (
                (self.panel, Part::Callout(number)),
                format!("call-out {}", letter(number).to_uppercase()),
            );
            row_from_right(ui, ROW, |ui| {
                doomed = icon_button(ui, icon::CLOSE, &format!("Remove {name}"))
                    .clicked()
                    .then_some(own)
                    .or(doomed);
                if let Some(area) = self.frame.map(|frame| frame.callout_area(callout)) {
                    let longer_m = area.size_m[0].max(area.size_m[1]);
                    let mut typed_m = longer_m.round();
                    let size =
                        DragValue::new(&mut typed_m).range(2.0..=1e7).speed(longer_m / 100.0);
                    let size =
                        ui.add(size.max_decimals(0).suffix(" m").update_while_editing(false));
                    if size.accessible_name(format!("Size of {name}")).changed() {
                        callout.set_area(area.scaled(typed_m / longer_m));
                    }
                }
                let hint = format!("Text of {}", letter(number).to_uppercase());
                text_field(
                    ui,
                    self.editor,
                    own,
                    [&format!("Text of {name}"), &hint],
                    &mut callout.text,
                );
            });
        }
        if let Some(doomed) = doomed {
            self.editor.remove(self.page, doomed, self.frame);
        } else if callouts != before {
            change_callouts(self.page, self.panel, self.frame, |old| *old = callouts);
        }
        let map =
            self.frame.and_then(|frame| frame.map).filter(|_| look.callouts.len() < Callout::MOST);
        let (was_picking, mut picks) = (
            look.picks_callouts && look.callouts.is_empty(),
            look.picks_callouts && look.callouts.is_empty(),
        );
        if !subject.sides().is_empty() {
            checkbox(ui, &mut picks, "On the largest strips in view");
        }
        if picks != was_picking {
            self.page.change_linked(self.panel, |look| {
                (look.picks_callouts, look.callouts) = (picks, Vec::new())
            });
        }
        if let (true, Some(map)) =
            (ui.add_enabled(map.is_some(), Button::new("Add a call-out")).clicked(), map)
        {
            self.editor.add_callout(self.page, self.panel, Callout::at(map.area().centre));
            self.editor.handle_to_focus = self.editor.selection;
        }
    }

    fn annotations(&mut self, ui: &mut Ui) {
        let Some(look) = look_of(self.page, self.panel) else { return };
        heading(ui, "Labels and arrows");
        let mut doomed = None;
        for (number, annotation) in look.annotations.iter_mut().enumerate() {
            let (own, sort) = (
                (self.panel, Part::Label(number)),
                if annotation.tip.is_some() { "arrow" } else { "label" },
            );
            let name = format!("{sort} {}", number + 1);
            row_from_right(ui, ROW, |ui| {
                doomed = icon_button(ui, icon::CLOSE, &format!("Remove {name}"))
                    .clicked()
                    .then_some(own)
                    .or(doomed);
                let name = format!("Text of {name}");
                text_field(ui, self.editor, own, [&name, &name], &mut annotation.text);
            });
        }
        doomed.into_iter().for_each(|doomed| self.editor.remove(self.page, doomed, self.frame));
        ui.horizontal(|ui| {
            let makers: [(_, fn(&PanelFrame, _) -> _); 2] =
                [("Add a label", placing::label), ("Add an arrow", placing::arrow_to)];
            for (name, make) in makers {
                if let (true, Some(frame)) =
                    (ui.add_enabled(self.frame.is_some(), Button::new(name)).clicked(), self.frame)
                {
                    self.editor.add_annotation(
                        self.page,
                        self.panel,
                        make(frame, frame.body.at([0.5; 2])),
                    );
                    self.editor.handle_to_focus = self.editor.selection;
                }
            }
        });
        note(
            ui,
            "On the page, the arrow keys move what is selected, + and − resize a call-out or a map, Enter edits the text and Delete removes.",
        );
    }

    fn settings(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        let Some(own) = self.page.panels_mut().nth(self.panel) else { return };
        let present = PanelChoice::new(own.subject.clone(), cx.settings).settings;
        // The values of a pinned side are not among the settings.
        let shown =
            own.subject.sides().iter().fold(own.settings.clone(), |all, side| side.settings(&all));
        if shown == present {
            return;
        }
        heading(ui, "Settings");
        note(ui, "This panel has other settings than the workspaces have now.");
        if ui.button("Give it the present settings").clicked() {
            (own.settings, own.look.cell) = (present, None);
            own.subject.sides_mut().iter_mut().for_each(|side| side.pinned = None);
        }
        if ui.button("Give the workspaces its settings").clicked() {
            *cx.settings = Settings { reading: cx.settings.reading.clone(), ..shown };
        }
    }
}

/// Over the width that is left. Entering it hands the keyboard back to what it belongs to.
fn text_field(
    ui: &mut Ui,
    editor: &mut Editor,
    own: Selection,
    [name, hint]: [&str; 2],
    text: &mut String,
) {
    let field =
        TextEdit::singleline(text).id_salt(own).hint_text(hint).desired_width(f32::INFINITY);
    let mut shown = field.show(ui);
    let field = shown.response.response.clone().accessible_name(name);
    let is_own = |&mut (panel, part): &mut Selection| {
        let whole = match part {
            Part::Callout(number) | Part::CalloutCorner(number) => Part::Callout(number),
            Part::Label(number) | Part::Tip(number) => Part::Label(number),
            _ => Part::Panel,
        };
        (panel, whole) == own
    };
    if editor.text_to_focus.take_if(is_own).is_some() {
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
        shown.state.cursor.set_char_range(Some(all));
        shown.state.store(ui.ctx(), field.id);
        field.request_focus();
        field.scroll_to_me(None);
    } else if field.has_focus() {
        editor.selection = Some(own);
    } else if field.lost_focus()
        && ui.input_mut(|input| input.consume_key(<_>::default(), egui::Key::Enter))
    {
        editor.handle_to_focus = Some(own);
    }
}
