//! Add to figure: what the open workspace shows becomes panels of the page.

use std::collections::VecDeque;

use crate::app::context::ViewContext;
use crate::app::widgets::worded;
use crate::core::parameters::pages;
use crate::core::scene::figure::{Area, FigureChoice, Kind, Page, letters};
use crate::core::scene::{View, Workspace};
use crate::core::{Lane, Project, Query, Settings};

/// What was shown when the user asked.
type Shown = (Settings, View, Option<Area>);

/// The values of a grid's cells may come from the data, so the worker makes the panels.
#[derive(Default)]
pub(in crate::app) struct Adding {
    waiting: VecDeque<Shown>,
    making: Query<Shown, Page>,
    /// For the status bar.
    pub message: Option<String>,
}

impl Adding {
    /// `area` is that of the workspace's map.
    pub fn ask(&mut self, Project { settings, view, .. }: &Project, area: Option<Area>) {
        if view.workspace == Workspace::Figure && view.figure.kind == Kind::Page {
            self.message = Some("This is the figure. Add to it from another workspace.".into());
        } else {
            self.waiting.push_back((settings.clone(), view.clone(), area));
        }
    }

    /// Call it on every frame.
    pub fn update(&mut self, cx: &mut ViewContext) {
        let Some(shown) = self.waiting.front().cloned() else { return };
        let (job, source) = ((cx.worker, Lane::Foreground("Adding")), cx.analysis.source().clone());
        self.making.ask(job, shown, move |(settings, view, area), _, token| {
            pages::of_workspace(&source.prepare(settings.clone(), token)?, view, *area)
        });
        let Some(outcome) = self.making.take_outcome() else { return };
        self.waiting.pop_front();
        self.message = Some(match outcome {
            Ok(panels) => append(&mut cx.view.figure, panels),
            Err(error) => format!("Nothing was added. {}", worded(&error.message())),
        });
    }
}

/// Adds to the composed page, which then is the figure. Returns a sentence that says so.
pub(in crate::app) fn append(choice: &mut FigureChoice, panels: Page) -> String {
    let (before, added) = (choice.page.panels().count(), panels.panels().count());
    if before + added > Page::MOST_PANELS {
        return format!("Nothing was added. A page has at most {} panels.", Page::MOST_PANELS);
    }
    let mut names: Vec<_> = panels.panels().map(|panel| panel.subject.name()).collect();
    names.dedup();
    let mut page = std::mem::take(&mut choice.page);
    page.append(panels);
    choice.compose(page);
    let letters = letters(&Vec::from_iter(before..before + added));
    format!("Added to the figure as {letters}: {}.", names.join(", "))
}
