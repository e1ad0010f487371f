//! The selected trip or its object against time, with a cursor that is linked to the map.

use std::ops::Range;

use egui::{ComboBox, Ui};

use crate::app::context::ViewContext;
use crate::app::theme::{ROW, tokens};
use crate::app::widgets::{failure, plot, row, tabs};
use crate::core::basemap::Tone;
use crate::core::scene::ProjectedData;
use crate::core::scene::time::Profile;
use crate::core::{Lane, Leg, Query, Staged, TimeFilter};

/// The leg by its fixes, the times if all of its object is plotted, and the column.
type Request = (Staged<ProjectedData>, Range<usize>, Option<TimeFilter>, Option<String>, Tone);

#[derive(Default)]
pub(super) struct OverTime {
    is_of_object: bool,
    /// `None` is the speed.
    column: Option<String>,
    plotting: Query<Request, Profile>,
}

impl OverTime {
    /// The cursor stands at the fix that is `marked` on the map. Returns the fix that is pointed at here.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &ViewContext,
        leg: &Leg,
        marked: Option<usize>,
    ) -> Option<usize> {
        let data = &cx.projected.data;
        row(ui, ROW, |ui| {
            ui.spacing_mut().item_spacing.x = crate::app::theme::GAP_S;
            let whose = [(false, "This trip"), (true, "Its object")];
            self.is_of_object =
                tabs(ui, Some(self.is_of_object), &whose).unwrap_or(self.is_of_object);
            let list = ComboBox::from_id_salt("plotted")
                .selected_text(self.column.as_deref().unwrap_or("Speed"));
            let list = list.show_ui(ui, |ui| {
                for column in [None].into_iter().chain(data.attributes.names.iter().map(Some)) {
                    ui.selectable_value(
                        &mut self.column,
                        column.cloned(),
                        column.map_or("Speed", |name| name),
                    );
                }
            });
            list.response.accessible_name("Plotted against time");
        });
        let times = (self.is_of_object || !leg.label.is_trip()).then_some(cx.view.time);
        let request =
            (cx.projected.clone(), leg.fixes.clone(), times, self.column.clone(), tokens(ui).tone);
        self.plotting.ask(
            (cx.worker, Lane::Drawing),
            request,
            |(projected, fixes, times, column, tone), _, _| {
                Profile::new(
                    projected,
                    (projected.data.leg_of(fixes.start), *times),
                    column.as_deref(),
                    *tone,
                )
            },
        );
        failure(ui, self.plotting.failure());
        let (_, profile) = self
            .plotting
            .last()
            .filter(|(of, _)| of.0 == *cx.projected && self.plotting.failure().is_none())?;
        let cursor = marked.and_then(|fix| profile.place_of(data, fix));
        plot::show_pointed(ui, &profile.plot, cursor).map(|place| profile.fix_at(data, place))
    }
}
