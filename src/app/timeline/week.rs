//! The grid of weekdays by hours, and the brush on it.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::widgets::heatmap;
use crate::core::scene::time::week_plot;
use crate::core::scene::{Plot, ProjectedData};
use crate::core::{Clock, Lane, Query, Staged, WeekHours};

#[derive(Default)]
pub(super) struct Week {
    counting: Query<(Staged<ProjectedData>, Option<[i64; 2]>), Plot>,
    /// While the button is down: the hours that were chosen before, and where it went down.
    press: Option<(WeekHours, egui::Pos2)>,
}

fn clock([weekday, hour]: [usize; 2]) -> Clock {
    Clock { hour: hour as u8, weekday: weekday as u8 }
}

impl Week {
    /// Fills the space that is left. Returns whether the brush is being dragged.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext) -> bool {
        let request = (cx.projected.clone(), cx.view.time.span_ms);
        self.counting.ask((cx.worker, Lane::Drawing), request, |(projected, span_ms), _, _| {
            Ok(week_plot(&projected.data, *span_ms))
        });
        let Some(grid) = self.counting.value().and_then(|plot| plot.heatmap.as_ref()) else {
            return false;
        };
        let hours = &mut cx.view.time.hours;
        let shown = heatmap::show(ui, "Weekdays by hours", grid, |cell| hours.admits(clock(cell)));
        let Some(pointer) = shown.response.interact_pointer_pos() else {
            // The keyboard adds or removes one hour at a time.
            let pressed = shown.pointed.filter(|_| shown.response.clicked()).map(clock);
            pressed.inspect(|&own| hours.set(own, !hours.has(own)));
            self.press = None;
            return false;
        };
        let origin = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
        let (before, origin) = *self.press.get_or_insert((*hours, origin));
        // A drag that begins among the labels takes whole days, or an hour of every day.
        let ([row, column], [to_row, to_column]) = (shown.at(origin), shown.at(pointer));
        let range = |from: Option<usize>, to: usize, last: usize| {
            from.map_or(0..=last, |from| from.min(to)..=from.max(to))
        };
        let (rows, columns) =
            (range(row, to_row.unwrap_or(6), 6), range(column, to_column.unwrap_or(0), 23));
        let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        let is_on = !(adds && before.has(clock([row, column].map(Option::unwrap_or_default))));
        *hours = if adds { before } else { WeekHours::default() };
        rows.for_each(|row| {
            columns.clone().for_each(|column| hours.set(clock([row, column]), is_on))
        });
        if shown.response.clicked() && *hours == before {
            *hours = WeekHours::default();
        }
        self.press.take_if(|_| !shown.response.is_pointer_button_down_on());
        self.press.is_some()
    }
}
