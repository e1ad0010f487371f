//! Stepping through the strips, or through what changes from one side to the other.

use egui::{Align, Button, Frame, Label, Layout, Rect, RichText, ScrollArea, Ui, UiBuilder, vec2};

use super::{Both, Selection};
use crate::app::context::ViewContext;
use crate::app::map::Maps;
use crate::app::theme::{GAP_M, GAP_S, GAP_XL, GAP_XS, RADIUS, ROW, TEXT, bold, icon, tokens};
use crate::app::widgets::{combo, heading, icon_button, note};
use crate::core::numbers::{count, counted};
use crate::core::scene::PlacesMode;
use crate::core::scene::places::{Change, ChangeKind, Difference, PlaceMarks, PlaceName};
use crate::core::{Error, Lane, Query, Staged};

/// A difference with the marks of both its sides.
pub(super) struct Compared {
    pub difference: Difference,
    pub marks: [PlaceMarks; 2],
}

#[derive(Default)]
pub(super) struct Changes {
    comparing: Query<(Both, Vec<PlaceName>), Staged<Compared>>,
    /// The changes are stepped through, not the strips.
    is_of_changes: bool,
    only: Option<ChangeKind>,
    stop: Option<Stop>,
    asked: Option<Asked>,
    scrolls_to_stop: bool,
}

/// The strip or the change that is shown.
struct Stop {
    of: Staged<Compared>,
    change: Change,
    /// It ends when the user selects something else, and is found again by this when a slider moves.
    selection: Selection,
}

enum Asked {
    Steps(isize),
    /// With whether the camera goes there.
    Change(Change, bool),
}

impl Changes {
    pub fn request(&mut self, cx: &ViewContext, lane: Lane, both: Both) {
        let request = (both, cx.view.place_names.clone());
        self.comparing.analyse(cx.job(lane), request, |analysis, (both, names), _| {
            let [left, right] =
                both.each_ref().map(|found| PlaceMarks::new(analysis, found, names));
            let difference = Difference::new(analysis, both.each_ref())?;
            Ok(Staged::unique(Compared { difference, marks: [left?, right?] }))
        });
    }

    pub fn rest(&mut self) {
        self.comparing.rest();
    }

    pub fn compared(&self) -> Option<&Staged<Compared>> {
        self.comparing.value()
    }

    pub fn failure(&self) -> Option<&Error> {
        self.comparing.failure()
    }

    /// Those that are stepped through, from the largest.
    pub fn all(&self) -> Vec<&Change> {
        let Some(Compared { difference, .. }) = self.compared().map(|compared| &**compared) else {
            return Vec::new();
        };
        match self.is_of_changes {
            true => difference
                .changes
                .iter()
                .filter(|one| self.only.is_none_or(|kind| one.kind == kind))
                .collect(),
            false => difference.strips.iter().collect(),
        }
    }

    pub fn current(&self) -> Option<&Change> {
        self.stop.as_ref().filter(|stop| Some(&stop.of) == self.compared()).map(|stop| &stop.change)
    }

    fn position(&self, all: &[&Change]) -> Option<usize> {
        let current = self.current()?;
        all.iter().position(|&one| one == current)
    }

    /// The places of the present stop among those of `marks`.
    pub fn lit(&self, side: usize, marks: &PlaceMarks) -> &[usize] {
        let stop = self.stop.as_ref().filter(|stop| stop.of.marks[side].found == marks.found);
        stop.map_or(&[], |stop| &stop.change.places[side])
    }

    pub fn step(&mut self, steps: isize) {
        self.asked = Some(Asked::Steps(steps));
    }

    /// Shows a change where it lies, or none.
    pub fn pick(&mut self, change: Option<Change>) {
        (self.stop, self.asked) = (None, change.map(|change| Asked::Change(change, false)));
    }

    /// Goes to what was asked for, and keeps the stop while the results change.
    pub fn follow(
        &mut self,
        mode: &mut PlacesMode,
        maps: &mut Maps,
        selection: &mut Option<Selection>,
    ) {
        let is_of_changes = *mode == PlacesMode::Difference;
        let is_other_list =
            std::mem::replace(&mut self.is_of_changes, is_of_changes) != is_of_changes;
        self.stop.take_if(|stop| is_other_list || Some(stop.selection) != *selection);
        let Some(compared) = self.compared().cloned() else { return };
        let (asked, all) = (self.asked.take(), self.all());
        let (change, flies) = match (asked, &self.stop) {
            (Some(Asked::Change(change, flies)), _) => (Some(change), flies),
            (Some(Asked::Steps(steps)), _) if !all.is_empty() => {
                let next = self.position(&all).map_or(steps.min(0), |at| at as isize + steps);
                (Some(all[next.rem_euclid(all.len() as isize) as usize].clone()), true)
            }
            (_, Some(stop)) if stop.of != compared => {
                (compared.holding(&all, stop.selection.fix), false)
            }
            _ => return,
        };
        self.stop = change.map(|change| {
            let side = change.side();
            let (marks, lead) = (&compared.marks[side], change.places[side][0]);
            if flies {
                maps.fly_over(marks.extent([lead]));
            }
            let own = Selection { side, fix: marks.get(lead).fix };
            Stop { selection: *selection.insert(own), change, of: compared.clone() }
        });
        self.scrolls_to_stop = true;
        if flies && *mode == PlacesMode::Grid {
            *mode = PlacesMode::SideBySide;
        }
    }

    pub fn buttons(&mut self, ui: &mut Ui, mode: PlacesMode) {
        let (noun, tip) = match mode {
            PlacesMode::Difference => {
                ("change", "N flies to the next largest change, and Shift+N back.")
            }
            _ => ("strip", "N flies to the next largest strip, and Shift+N back."),
        };
        let has_any = !self.all().is_empty();
        let next = ui.add_enabled(has_any, Button::new(format!("Next {noun}")).shortcut_text("N"));
        let next = next.accessible_name(format!("Next {noun}")).on_hover_text(tip);
        if next.on_disabled_hover_text(format!("The two sides have no {noun}.")).clicked() {
            self.step(1);
        }
    }

    /// What the stop shows, on a plate at the foot of the `maps`.
    pub fn caption(&mut self, ui: &mut Ui, maps: Rect) {
        let (all, t) = (self.all(), tokens(ui));
        let Some((at, compared)) = self.position(&all).zip(self.compared()) else { return };
        let noun = if self.is_of_changes { "Change" } else { "Strip" };
        let title = format!("{noun} {} of {}", count(at + 1), count(all.len()));
        let sentence = compared.describe(all[at]) + ".";
        let width = (maps.width() - 2.0 * GAP_M).min(460.0);
        let foot = maps.center_bottom() - vec2(0.0, 2.0 * GAP_XL + GAP_S);
        let room = Rect::from_min_size(
            foot - vec2(width / 2.0, 3.0 * ROW + GAP_XS),
            vec2(width, 3.0 * ROW),
        );
        let ui = &mut ui.new_child(
            UiBuilder::new().max_rect(room).id_salt("stop").layout(Layout::top_down(Align::Min)),
        );
        let plate = Frame::new().fill(t.panel).stroke((1.0, t.line)).corner_radius(RADIUS);
        plate.inner_margin(vec2(GAP_M, GAP_S)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(title).font(bold(TEXT)).color(t.strong));
                crate::app::widgets::from_right(ui, |ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    self.stop.take_if(|_| icon_button(ui, icon::CLOSE, "End the tour").clicked());
                    for (icon, name, steps) in
                        [(icon::RIGHT, "The next one", 1), (icon::LEFT, "The one before", -1)]
                    {
                        if icon_button(ui, icon, name).clicked() {
                            self.step(steps);
                            ui.request_repaint();
                        }
                    }
                });
            });
            ui.add(Label::new(sentence).wrap());
        });
    }

    /// For the inspector.
    pub fn list(&mut self, ui: &mut Ui) {
        heading(ui, "From A to B");
        let Some(compared) = self.compared().cloned() else { return };
        let Compared { difference, marks } = &*compared;
        if difference.changes.is_empty() {
            return drop(note(ui, "Both sides have the same places, at about the same sizes."));
        }
        let of_kind = |kind: ChangeKind| {
            (Some(kind), format!("{} ({})", kind.name(), count(difference.count(kind))))
        };
        let every = (None, format!("All ({})", count(difference.changes.len())));
        let kinds: Vec<_> = [every].into_iter().chain(ChangeKind::ALL.map(of_kind)).collect();
        let kinds: Vec<_> = kinds.iter().map(|(kind, name)| (*kind, &**name)).collect();
        combo(ui, "Changes", &mut self.only, &kinds);

        let (scrolls, all) = (std::mem::take(&mut self.scrolls_to_stop), self.all());
        let (at, mut clicked) = (self.position(&all), None);
        let height = (ui.clip_rect().bottom() - ui.cursor().top() - GAP_XL).max(5.0 * ROW);
        let mut area = ScrollArea::vertical()
            .id_salt("changes")
            .max_height(height)
            .min_scrolled_height(height);
        ui.spacing_mut().item_spacing.y = 0.0;
        if let Some(at) = at.filter(|_| scrolls) {
            area = area.vertical_scroll_offset((at as f32 * ROW - height / 2.0).max(0.0));
        }
        area.show_rows(ui, ROW, all.len(), |ui, rows| {
            for row in rows {
                let (change, side) = (all[row], all[row].side());
                let mark = marks[side].get(change.places[side][0]);
                let text = format!(
                    "{}: {}",
                    change.kind.name(),
                    mark.name.clone().unwrap_or(mark.title())
                );
                let fixes =
                    RichText::new(counted(change.fixes, "fix")).color(tokens(ui).weak).small();
                let button =
                    Button::selectable(at == Some(row), &*text).right_text(fixes).truncate();
                let button =
                    ui.add(button.min_size(vec2(ui.available_width(), ROW))).accessible_name(&text);
                clicked = button.clicked().then(|| change.clone()).or(clicked.take());
            }
        });
        self.asked = clicked.map(|change| Asked::Change(change, true)).or(self.asked.take());
    }
}

impl Compared {
    pub fn describe(&self, change: &Change) -> String {
        self.difference.describe(change, |side, place| self.marks[side].get(place).title())
    }

    /// The first of `all` with a place that has `fix`.
    pub fn holding(&self, all: &[&Change], fix: usize) -> Option<Change> {
        let places = self.marks.each_ref().map(|marks| marks.found.clustering.place_of(fix));
        let has_it = |one: &&&Change| {
            (0..2).any(|side| places[side].is_some_and(|place| one.places[side].contains(&place)))
        };
        all.iter().find(has_it).map(|&one| one.clone())
    }
}
