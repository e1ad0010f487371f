//! The dialog that writes a result for other tools, or a plot as a figure or a table.

use std::path::Path;

use egui::Context;

use super::context::ViewContext;
use super::widgets::{SaveField, answers, combo, dialog, note, plot};
use crate::core::scene::Plot;
use crate::core::scene::flows::FlowMap;
use crate::core::{
    Data, Evaluation, Fixes, FoundPlaces, Homes, PlaceOutlines, PlaceVisits, Result, RouteTree,
    Tabular,
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Subject {
    Fixes,
    #[default]
    Places,
    Labels,
    Visits,
    Outlines,
    Homes,
    Routes,
    Flows,
    Evaluation,
}

const SUBJECTS: [(Subject, &str); 9] = [
    (Subject::Fixes, "Prepared fixes"),
    (Subject::Places, "Places"),
    (Subject::Labels, "Fixes with places"),
    (Subject::Visits, "Visits to places"),
    (Subject::Outlines, "Outlines of places"),
    (Subject::Homes, "Homes and workplaces"),
    (Subject::Routes, "Route clusters"),
    (Subject::Flows, "Flows"),
    (Subject::Evaluation, "Evaluation"),
];

impl Subject {
    fn formats(self) -> &'static [&'static str] {
        match self {
            Self::Fixes | Self::Labels => Fixes::FORMATS,
            Self::Places => FoundPlaces::FORMATS,
            Self::Visits => PlaceVisits::FORMATS,
            Self::Outlines => PlaceOutlines::FORMATS,
            Self::Homes => Homes::FORMATS,
            Self::Routes => RouteTree::FORMATS,
            Self::Flows => FlowMap::FORMATS,
            Self::Evaluation => Evaluation::FORMATS,
        }
    }

    fn note(self) -> String {
        let whose = match self {
            Self::Fixes | Self::Routes | Self::Flows | Self::Evaluation => "",
            _ => " The places are those of side B.",
        };
        format!("As .{}.{whose}", self.formats().join(", ."))
    }
}

#[derive(Default)]
pub(super) struct Exporting {
    subject: Subject,
    /// While the dialog is open: its field, and a plot that stands in for the subject.
    open: Option<(SaveField, Option<Plot>)>,
}

impl Exporting {
    pub fn open(&mut self) {
        self.open = Some((SaveField::new("result.csv"), None));
    }

    pub fn open_for(&mut self, subject: Subject) {
        let name = format!("{subject:?}.csv").to_lowercase();
        (self.subject, self.open) = (subject, Some((SaveField::new(name), None)));
    }

    pub fn close(&mut self) {
        self.open = None;
    }

    pub fn show(&mut self, ctx: &Context, cx: &ViewContext) {
        if let Some(plot) = plot::take_request(ctx) {
            self.open = Some((SaveField::new("plot.pdf"), Some(plot)));
        }
        let Some((field, plot)) = &mut self.open else { return };
        let stays = dialog(ctx, plot.as_ref().map_or("Export", |plot| &plot.title), |ui| {
            if plot.is_some() {
                note(ui, "As .pdf, .svg or .png, or its numbers as .csv.");
            } else {
                combo(ui, "What", &mut self.subject, &SUBJECTS);
                note(ui, self.subject.note());
            }
            field.show(ui, "File", || {
                let (data, subject, plot) = (cx.data(), self.subject, plot.clone());
                move |path, token| match plot {
                    Some(plot) => data(token)?.save_plot(plot, path),
                    None => write(&data(token)?, subject, path),
                }
            });
            answers::<()>(ui, if field.is_writing() { "Cancel" } else { "Done" }, &[]);
        });
        self.open.take_if(|_| !stays);
    }
}

fn write(data: &Data, subject: Subject, path: &Path) -> Result<()> {
    data.check_outputs(&[(&Some(path.into()), subject.formats())])?;
    let view = &data.project().view;
    let places = || data.find_places(view.sides[1].values(data.analysis())?);
    match subject {
        Subject::Fixes => data.fixes().save(path),
        Subject::Labels => places()?.labels().save(path),
        Subject::Places => places()?.save(path),
        Subject::Visits => places()?.visits().save(path),
        Subject::Outlines => places()?.outlines().save(path),
        Subject::Homes => places()?.homes().save(path),
        Subject::Flows => data.flows()?.save(path),
        Subject::Routes => data.cluster_trips()?.save(path),
        Subject::Evaluation => data.evaluate(&view.shown_predictors())?.save(path),
    }
}
