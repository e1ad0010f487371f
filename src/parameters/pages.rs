//! The page of a figure: that of a template, or of what a workspace shows.

use super::grid::{self, GridOf};
use crate::engine::{Analysis, Settings};
use crate::error::{Error, Result};
use crate::numbers::counted;
use crate::scene::figure::{
    Area, Callout, Kind, MapOf, MapSubject, Moment, Page, PanelChoice, PanelLook, PlotSubject,
    Replayed, Subject,
};
use crate::scene::time::{MapPart, Playback};
use crate::scene::{
    NextPlaceMode, PlacesMode, PredictMode, RoutesMode, Side, Varied, View, Workspace,
};

/// The middle of the window's map that a template shows, in points.
const CAMERA_POINTS: f32 = 605.0;
const COMPLETIONS: [f64; 4] = [0.1, 0.35, 0.6, 0.85];

/// The page that the view's figure asks for.
pub fn of_figure(analysis: &Analysis, view: &View) -> Result<Page> {
    use PlotSubject::*;
    let (template, choice) = (Template { analysis, view, area: area(view) }, &view.figure);
    let mut page = match choice.kind {
        Kind::Page => choice.page.clone(),
        Kind::Strips => template.strips(),
        Kind::Grid => template.grid(varied(view), grid_of(view))?,
        Kind::Difference => template.map(MapSubject::Difference(view.sides.into()))?,
        Kind::Map => template.map(map_subject(view, choice.map_of))?,
        Kind::Flows => template.map(MapSubject::Flows(view.flows))?,
        Kind::Playback => template.moments()?,
        Kind::Replay => Template { area: choice.frame.map(Area::around), ..template }.replay(),
        Kind::KDistance => template.plots([KDistance]),
        Kind::Omega => template.plots([SilhouetteByOmega, PlacesByOmega, StripShareByOmega]),
        Kind::Error => template.plots([Error(view.shown_predictors())]),
        Kind::Accuracy => template.plots([Accuracy]),
        Kind::Threshold => template.plots([StaticThresholds, DynamicThresholds]),
        Kind::Window => template.plots([NextPlaceWindows]),
    };
    give_titles(&mut page, view)?;
    Ok(page)
}

/// What the maps of a template show, unless they frame the data.
pub(crate) fn area(view: &View) -> Option<Area> {
    let seen = view.camera.map(|camera| Area::seen_by(camera, [CAMERA_POINTS; 2]));
    view.figure.frame.map(Area::around).or(seen)
}

fn give_titles(page: &mut Page, view: &View) -> Result<()> {
    let (titles, panels) = (&view.figure.panel_titles, page.panels().count());
    if panels == 0 {
        let cause = "The page has no panels. In the window, Add to figure adds what is shown.";
        return Err(Error::unsuitable(cause));
    } else if titles.len() > panels {
        let (titles, panels) = (counted(titles.len(), "panel title"), counted(panels, "panel"));
        return Err(Error::unsuitable(format!("There are {titles} for {panels}.")));
    }
    for (panel, title) in page.panels_mut().zip(titles).filter(|(_, title)| !title.0.is_empty()) {
        panel.look.title.clone_from(&title.0);
    }
    Ok(())
}

/// What the open workspace shows, where its map shows `area`.
pub fn of_workspace(analysis: &Analysis, view: &View, area: Option<Area>) -> Result<Page> {
    use PlotSubject::*;
    let (template, network) = (Template { analysis, view, area }, || view.next_place.clone());
    Ok(match view.workspace {
        Workspace::Trips if view.playback.at_ms.is_some() && view.split.is_none() => {
            let playback = Playback::of(analysis, view.time, view.playback.fold)?;
            located(Page::in_columns(
                vec![template.moment(&playback, view.playback.at_ms.unwrap_or(0))],
                1,
            ))
        }
        Workspace::Trips => template.map(map_subject(view, MapOf::Trips))?,
        Workspace::Places => match view.places.mode {
            PlacesMode::SideBySide | PlacesMode::Swipe if view.split.is_some() => {
                template.map(map_subject(view, MapOf::Places))?
            }
            PlacesMode::SideBySide | PlacesMode::Swipe => template.sides(),
            PlacesMode::Difference => template.map(MapSubject::Difference(view.sides.into()))?,
            PlacesMode::Grid => {
                template.grid(&view.places.grid, GridOf::Places(view.sides[1].method))?
            }
        },
        Workspace::Routes => match view.routes.mode {
            RoutesMode::Clusters => template.map(MapSubject::Routes)?,
            RoutesMode::Grid => template.grid(&view.routes.grid, GridOf::Routes)?,
            RoutesMode::Flows => template.map(MapSubject::Flows(view.flows))?,
        },
        Workspace::Predict => match view.predict_mode {
            PredictMode::Replay | PredictMode::Ask => {
                let is_moved =
                    view.predict_mode == PredictMode::Replay && view.replay_camera.is_some();
                Template { area: area.filter(|_| is_moved), ..template }.replay()
            }
            PredictMode::Evaluate => template.plots([Error(view.shown_predictors()), Accuracy]),
            PredictMode::Search => template.plots([StaticThresholds, DynamicThresholds]),
        },
        Workspace::NextPlace => match view.next_place_mode {
            NextPlaceMode::Replay => {
                template.plots([NextPlaceEpochs(network()), NextPlaceReplay(network())])
            }
            NextPlaceMode::Models => template.plots([NextPlaceModels]),
            NextPlaceMode::Windows => template.plots([NextPlaceWindows]),
        },
        Workspace::Figure => of_figure(analysis, view)?,
    })
}

/// Every panel that can be added alone, as the view has it now.
pub fn subjects(view: &View) -> Vec<Subject> {
    use PlotSubject::*;
    let maps = [
        map_subject(view, MapOf::Trips),
        MapSubject::Places(view.sides[0]),
        MapSubject::Places(view.sides[1]),
        MapSubject::Difference(view.sides.into()),
        MapSubject::Routes,
        MapSubject::Flows(view.flows),
        map_subject(view, MapOf::Errors),
        MapSubject::Replay { replayed: replayed(view), completion: 0.5 },
    ];
    let plots = [
        StartingHours,
        WeekHours,
        FlowMatrix { between_zones: view.flows.between_zones },
        Speeds(view.sides.into()),
        KDistance,
        SilhouetteByOmega,
        PlacesByOmega,
        StripShareByOmega,
        Error(view.shown_predictors()),
        Accuracy,
        StaticThresholds,
        DynamicThresholds,
        NextPlaceEpochs(view.next_place.clone()),
        NextPlaceReplay(view.next_place.clone()),
        NextPlaceModels,
        NextPlaceWindows,
    ];
    maps.map(Subject::Map).into_iter().chain(plots.map(Subject::Plot)).collect()
}

/// The trip of the view's replay, and its predictors.
pub fn replayed(view: &View) -> Replayed {
    Replayed { trip: view.replayed, shown: view.shown_predictors(), explained: view.explained }
}

/// What the kind `grid` varies. With nothing, it takes values around those in use.
pub(crate) fn varied(view: &View) -> &[Varied] {
    if view.figure.vary.is_empty() { &view.places.grid } else { &view.figure.vary }
}

pub(crate) fn grid_of(view: &View) -> GridOf {
    GridOf::suiting(varied(view), view.sides[1].method)
}

fn map_subject(view: &View, of: MapOf) -> MapSubject {
    match of {
        MapOf::Trips => {
            MapSubject::Trips { colouring: view.colouring, column: view.colour_column.clone() }
        }
        MapOf::Places => MapSubject::Places(view.sides[1]),
        MapOf::Routes => MapSubject::Routes,
        MapOf::Errors => MapSubject::Errors(view.explained),
    }
}

#[derive(Clone, Copy)]
struct Template<'a> {
    analysis: &'a Analysis,
    view: &'a View,
    /// That of its maps.
    area: Option<Area>,
}

impl Template<'_> {
    fn map_panel(self, subject: MapSubject, settings: &Settings) -> PanelChoice {
        let mut panel = PanelChoice::new(Subject::Map(subject), settings);
        (panel.look.area, panel.look.time) = (self.area, self.view.time);
        panel
    }

    /// In as few full rows as keep each panel `least_mm` wide.
    fn wrapped(self, panels: Vec<PanelChoice>, least_mm: f64) -> Page {
        let fit = ((self.view.figure.width_mm / least_mm) as usize).clamp(1, panels.len());
        let columns = (1..=fit).rfind(|&columns| panels.len().is_multiple_of(columns));
        Page::in_columns(panels, columns.unwrap_or(1))
    }

    fn plots(self, subjects: impl IntoIterator<Item = PlotSubject>) -> Page {
        let panel = |subject| PanelChoice::new(Subject::Plot(subject), self.analysis.settings());
        self.wrapped(subjects.into_iter().map(panel).collect(), 55.0)
    }

    /// One map, or its parts if the view splits it.
    fn map(self, subject: MapSubject) -> Result<Page> {
        let whole = self.map_panel(subject, self.analysis.settings());
        let Some(split) = &self.view.split else {
            return Ok(located(Page::in_columns(vec![whole], 1)));
        };
        let of_part = |part: &MapPart| {
            let look =
                PanelLook { part: Some((split.clone(), part.name.clone())), ..whole.look.clone() };
            PanelChoice { look, ..whole.clone() }
        };
        let panels: Vec<_> =
            split.parts(self.analysis, self.view.time)?.iter().map(of_part).collect();
        let fit = (self.view.figure.width_mm / 40.0) as usize;
        let columns = ((panels.len() as f64).sqrt().ceil() as usize).min(fit);
        Ok(located(linked(Page::in_columns(panels, columns))))
    }

    fn moment(self, playback: &Playback, at_ms: i64) -> PanelChoice {
        let choice = &self.view.playback;
        let moment = Moment {
            at_ms,
            fold: choice.fold,
            trail_s: playback.trail_s(choice, playback.speed(choice)),
        };
        self.map_panel(MapSubject::Playback(moment), self.analysis.settings())
    }

    /// Four, spread evenly over what is played.
    fn moments(self) -> Result<Page> {
        let playback = Playback::of(self.analysis, self.view.time, self.view.playback.fold)?;
        let at =
            |share: f64| self.moment(&playback, playback.time_after(share * playback.length_ms()));
        Ok(linked(self.wrapped([0.2, 0.4, 0.6, 0.8].map(at).into(), 70.0)))
    }

    fn sides(self) -> Page {
        let panel = |side| self.map_panel(MapSubject::Places(side), self.analysis.settings());
        located(linked(self.wrapped(self.view.sides.map(panel).into(), 70.0)))
    }

    fn strips(self) -> Page {
        let (mut page, choice) = (self.sides(), &self.view.figure);
        let centres = choice.callouts.iter().map(|&point| choice.callout_aspect.unproject(point));
        let callouts = centres.take(Callout::MOST).map(Callout::at).collect();
        page.change_linked(0, |look| (look.callouts, look.picks_callouts) = (callouts, true));
        page
    }

    fn replay(self) -> Page {
        let panel = |completion| {
            let subject = MapSubject::Replay { replayed: replayed(self.view), completion };
            self.map_panel(subject, self.analysis.settings())
        };
        linked(self.wrapped(COMPLETIONS.map(panel).into(), 40.0))
    }

    fn grid(self, varied: &[Varied], of: GridOf) -> Result<Page> {
        const LEAST_CELL_MM: f64 = 22.0;
        // What the figure itself is told to vary is refused if it cannot be.
        let is_told = !varied.is_empty() && *varied == self.view.figure.vary;
        let varied = if is_told { varied.into() } else { of.usable(varied, self.analysis)? };
        let subject = match of {
            GridOf::Places(method) => MapSubject::Places(Side { method, pinned: None }),
            GridOf::Routes => MapSubject::Routes,
        };
        let panel = |cell: grid::Cell| {
            let mut panel = self.map_panel(subject.clone(), &cell.settings);
            panel.look.cell = Some(cell.label);
            panel
        };
        let panels: Vec<_> =
            grid::cells(&varied, of, self.analysis)?.into_iter().map(panel).collect();
        // Each value of the second parameter begins a row, even where the first one's values wrap.
        let (across, fit) = (varied[0].values.len(), self.view.figure.width_mm / LEAST_CELL_MM);
        let columns = across.div_ceil(across.div_ceil(fit as usize));
        let rows = panels.chunks(across).flat_map(|row| Page::in_columns(row.into(), columns).rows);
        Ok(located(linked(Page { rows: rows.collect() })))
    }
}

fn linked(mut page: Page) -> Page {
    page.panels_mut().for_each(|panel| panel.look.link = Some(0));
    page
}

fn located(mut page: Page) -> Page {
    page.panels_mut().take(1).for_each(|first| first.look.has_locator = true);
    page
}
