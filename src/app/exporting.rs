//! The dialog that writes a result for other tools, or a plot as a figure or a table.

use std::path::Path;

use egui::Context;

use super::session::ViewContext;
use super::widgets::{SaveField, answers, combo, dialog, note, plot};
use crate::error::Result;
use crate::export::{FigureExporter, Output, results, write_fixes};
use crate::scene::Plot;
use crate::scene::figure::{Figure, Sources};
use crate::worker::Worker;

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Fixes,
    Places,
    Labels,
    Routes,
    Evaluation,
}

const SUBJECTS: [(Subject, &str); 5] = [
    (Subject::Fixes, "Prepared fixes"),
    (Subject::Places, "Places"),
    (Subject::Labels, "Fixes with places"),
    (Subject::Routes, "Route clusters"),
    (Subject::Evaluation, "Evaluation"),
];

pub(super) struct Exporting {
    subject: Subject,
    /// While the dialog is open: its field, and a plot that stands in for the subject.
    open: Option<(SaveField, Option<Plot>)>,
    worker: Worker,
}

impl Exporting {
    pub fn new(worker: &Worker) -> Self {
        Self { subject: Subject::Places, open: None, worker: worker.clone() }
    }

    pub fn open(&mut self) {
        self.open = Some((SaveField::new(&self.worker, "result.csv"), None));
    }

    pub fn open_places(&mut self) {
        (self.subject, self.open) =
            (Subject::Places, Some((SaveField::new(&self.worker, "places.csv"), None)));
    }

    pub fn close(&mut self) {
        self.open = None;
    }

    pub fn show(&mut self, ctx: &Context, cx: &ViewContext) {
        if let Some(plot) = plot::take_request(ctx) {
            self.open = Some((SaveField::new(&self.worker, "plot.pdf"), Some(plot)));
        }
        let Some((field, plot)) = &mut self.open else { return };
        let stays = dialog(ctx, plot.as_ref().map_or("Export", |plot| &plot.title), |ui| {
            if plot.is_some() {
                note(ui, "As .pdf, .svg or .png, or its numbers as .csv.");
            } else {
                combo(ui, "What", &mut self.subject, &SUBJECTS);
                note(
                    ui,
                    "As .csv, .geojson, .parquet, .md or .tex; fixes also as .gpx. Places are those of the right side.",
                );
            }
            field.show(ui, "File", || {
                let (job, subject, plot) = (cx.exporter(), self.subject, plot.clone());
                move |path, token| {
                    job(token, &|exporter| match &plot {
                        Some(plot) => write_plot(exporter, plot, path),
                        None => write(exporter, subject, path),
                    })
                }
            });
            answers::<()>(ui, if field.is_writing() { "Cancel" } else { "Done" }, &[]);
        });
        self.open.take_if(|_| !stays);
    }
}

fn write_plot(exporter: &FigureExporter, plot: &Plot, path: &Path) -> Result<()> {
    let output = Output::new(path, &[Output::FIGURES, Output::TABLES].concat(), exporter.inputs())?;
    if Output::TABLES.contains(&output.format) {
        return results::plot(plot).write(output);
    }
    let mut plot = plot.clone();
    plot.series.iter_mut().for_each(|series| series.colour = series.colour.on_paper());
    exporter.draw_this(&Figure::of_plots([plot]))?.write(output)
}

fn write(exporter: &FigureExporter, subject: Subject, path: &Path) -> Result<()> {
    let (sources, formats) = (
        &exporter.sources,
        match subject {
            Subject::Fixes | Subject::Labels => Output::FIXES,
            Subject::Places | Subject::Routes => Output::MAP_TABLES,
            Subject::Evaluation => Output::TABLES,
        },
    );
    let Sources { engine, projected, view, token, .. } = sources;
    let (output, data) = (Output::new(path, formats, exporter.inputs())?, &projected.data);
    match subject {
        Subject::Fixes => write_fixes(data, None, output),
        Subject::Labels => {
            write_fixes(data, Some(&sources.places(view.sides[1])?.clustering), output)
        }
        Subject::Places => {
            let found = sources.places(view.sides[1])?;
            results::places(data, &found.places, &engine.visits(data, &found, token)?).write(output)
        }
        Subject::Routes => results::clusters(data, &*sources.routes()?).write(output),
        Subject::Evaluation => {
            let study = sources.study();
            let evaluation = engine.evaluate(&study, &view.shown_predictors(), None, token)?;
            results::evaluation(&evaluation).write(output)
        }
    }
}
