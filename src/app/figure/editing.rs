//! What is selected on the page, and the edits that the mouse, the keys and the controls share.

use egui::{Id, Key, Modifiers, Ui};

use crate::app::widgets::{note, tabs};
use crate::core::scene::figure::{Annotation, Area, Callout, Direction, Page, PanelLook};
use crate::core::{PageRect, PanelFrame};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Select,
    Callout,
    Label,
    Arrow,
}

/// A part of a panel that can be taken hold of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Panel,
    Map,
    RightEdge,
    BottomEdge,
    Callout(usize),
    CalloutCorner(usize),
    /// The label of an annotation, or the tail of its arrow.
    Label(usize),
    Tip(usize),
}

/// With the number of its panel.
pub(super) type Selection = (usize, Part);

#[derive(Default)]
pub(super) struct Editor {
    pub tool: Tool,
    pub selection: Option<Selection>,
    /// Gets the keyboard once it is drawn: its handle, or the field of its text.
    pub handle_to_focus: Option<Selection>,
    pub text_to_focus: Option<Selection>,
    /// The handle that is dragged, and the point of the page at which it lay.
    pub dragged: Option<(Id, [f32; 2])>,
}

impl Editor {
    /// A page that `is_known` may have lost the panel that was selected.
    pub fn begin(&mut self, page: &Page, is_known: bool) {
        self.selection.take_if(|&mut (panel, _)| is_known && page.slot(panel).is_none());
    }

    pub fn is_dragging(&self, ui: &Ui) -> bool {
        self.dragged.is_some_and(|(id, _)| ui.ctx().dragged_id() == Some(id))
    }

    pub fn panel(&self) -> Option<usize> {
        self.selection.map(|(panel, _)| panel)
    }

    pub fn select_panel(&mut self, panel: Option<usize>) {
        self.selection = panel.map(|panel| (panel, Part::Panel));
    }

    pub fn tools(&mut self, ui: &mut Ui) {
        let tools = [
            (Tool::Select, "Select"),
            (Tool::Callout, "Call-out"),
            (Tool::Label, "Label"),
            (Tool::Arrow, "Arrow"),
        ];
        self.tool = tabs(ui, Some(self.tool), &tools).unwrap_or(self.tool);
        let escapes =
            |ui: &Ui| ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        if self.tool != Tool::Select && escapes(ui) {
            self.tool = Tool::Select;
        }
        if ui.available_width() > 640.0 {
            note(
                ui,
                match self.tool {
                    Tool::Select => "Drag a panel by its title, and a map by its ground.",
                    Tool::Callout => "Drag a box on a map, or click its middle.",
                    Tool::Label => "Click where the label is to stand.",
                    Tool::Arrow => "Drag from the tail to the tip.",
                },
            );
        }
    }

    pub fn step(&mut self, page: &mut Page, panel: usize, direction: Direction) {
        let Some(destination) = page.step(panel, direction) else { return };
        self.select_panel(Some(page.move_to(panel, destination)));
    }

    /// One's own call-outs replace those that were picked.
    pub fn add_callout(&mut self, page: &mut Page, panel: usize, callout: Callout) {
        page.change_linked(panel, |look| {
            if look.callouts.len() < Callout::MOST {
                self.selection = Some((panel, Part::Callout(look.callouts.len())));
                look.callouts.push(callout);
                look.picks_callouts = false;
            }
        });
    }

    pub fn add_annotation(&mut self, page: &mut Page, panel: usize, annotation: Annotation) {
        let Some(look) = look_of(page, panel) else { return };
        self.selection = Some((panel, Part::Label(look.annotations.len())));
        look.annotations.push(annotation);
    }

    pub fn remove(
        &mut self,
        page: &mut Page,
        (panel, part): Selection,
        frame: Option<&PanelFrame>,
    ) {
        self.select_panel(Some(panel));
        match part {
            Part::Callout(number) | Part::CalloutCorner(number) => {
                change_callouts(page, panel, frame, |callouts| remove_if_there(callouts, number))
            }
            Part::Label(number) | Part::Tip(number) => {
                look_of(page, panel)
                    .into_iter()
                    .for_each(|look| remove_if_there(&mut look.annotations, number));
            }
            Part::Panel | Part::Map | Part::RightEdge | Part::BottomEdge => {
                page.remove(panel);
                self.selection = None;
            }
        }
    }
}

pub(super) fn look_of(page: &mut Page, panel: usize) -> Option<&mut PanelLook> {
    page.panels_mut().nth(panel).map(|panel| &mut panel.look)
}

/// The user's, or else those that were picked when the page was drawn.
pub(super) fn callouts_of(look: &PanelLook, frame: Option<&PanelFrame>) -> Vec<Callout> {
    let is_picked = look.picks_callouts && look.callouts.is_empty();
    frame.filter(|_| is_picked).map_or(&look.callouts, |frame| &frame.callouts).clone()
}

/// Those that were picked become the user's own.
pub(super) fn change_callouts(
    page: &mut Page,
    panel: usize,
    frame: Option<&PanelFrame>,
    change: impl FnOnce(&mut Vec<Callout>),
) {
    page.change_linked(panel, |look| {
        (look.callouts, look.picks_callouts) = (callouts_of(look, frame), false);
        change(&mut look.callouts);
    });
}

pub(super) fn area_of(look: &PanelLook, frame: &PanelFrame) -> Option<Area> {
    look.area.or(frame.map.map(|map| map.area()))
}

/// Centres a map on a point of the page as it was drawn, and multiplies what it spans by `factor`.
pub(super) fn steer_map(
    page: &mut Page,
    (panel, frame): (usize, &PanelFrame),
    centre: Option<[f32; 2]>,
    factor: f64,
) {
    page.change_linked(panel, |look| {
        let Some((map, area)) = frame.map.zip(area_of(look, frame)) else { return };
        let moved = |centre| map.area_in(PageRect::around(centre, map.rect_of(area).size));
        look.area = Some(centre.map_or(area, moved).scaled(factor));
    });
}

/// For a frame after an undo, the keyboard may still be on what that took away.
fn remove_if_there<T>(items: &mut Vec<T>, number: usize) {
    if number < items.len() {
        items.remove(number);
    }
}
