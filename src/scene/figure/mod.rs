//! A figure as plain data: the same layers and plots that the window draws, in lettered panels.
//!
//! A [`Page`] is what the user chose, and a [`Figure`] is that page with its results.

mod annotations;
mod arranging;
mod choice;
mod curves;
mod in_view;
mod legend;
mod maps;
mod page;
mod places;
mod replay;
mod subject;
mod timed;

pub use annotations::{Anchor, Annotation, Area, Callout};
pub use arranging::{Destination, Direction};
pub use choice::{FigureChoice, FilmChoice, FilmSize, Kind, MapOf, PanelTitle};
pub use in_view::Counted;
pub use legend::{Key, PanelLegend, Swatch};
pub use page::{Page, PanelChoice, PanelLook, Row, grouped, letter, letters};
pub use replay::ReplayFilm;
pub use subject::{MapSubject, Moment, PlotSubject, Replayed, Subject};
pub use timed::playback_ground;

use super::{Colour, Extent, Landmarks, Layer, Plot, ProjectedData, View};
use crate::basemap::Tone;
use crate::engine::{Analysis, Settings, Staged};
use crate::error::{Error, Result};
use crate::geo::WorldPoint;
use crate::memory;
use crate::numbers::counted;
use crate::trajectory::FixRanges;

/// Figures are for paper.
const TONE: Tone = Tone::Light;

pub struct Figure {
    pub rows: Vec<Row<Panel>>,
}

pub struct Panel {
    pub look: PanelLook,
    /// What it shows, and under which values.
    pub name: String,
    pub values: String,
    /// They are of all the data, whatever the map shows of it.
    pub counts: String,
    pub legend: PanelLegend,
    /// A sentence under the figure.
    pub note: String,
    pub content: Content,
}

pub enum Content {
    Map(MapContent),
    Plot(Plot),
}

pub struct MapContent {
    pub projected: Staged<ProjectedData>,
    /// What it frames unless it is given an area.
    pub extent: Extent,
    pub layer: Layer,
    /// Those that the layer shows, if not all.
    pub fixes: Option<FixRanges>,
    pub marks: Vec<Mark>,
    pub counted: Counted,
}

/// Sizes are in the window's points.
#[derive(Clone, Debug)]
pub enum Mark {
    Path {
        points: Vec<WorldPoint>,
        colour: Colour,
        width: f32,
        is_dashed: bool,
    },
    Marker {
        at: WorldPoint,
        symbol: Symbol,
        radius: f32,
        colour: Colour,
    },
    Circle {
        at: WorldPoint,
        radius_m: f64,
        colour: Colour,
    },
    Arrow(super::routes::RouteArrow),
    /// It is left out where there is no room for it.
    Label {
        at: WorldPoint,
        radius: f32,
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symbol {
    /// A convex shape; with no corners, a disc.
    Shape(&'static [[f32; 2]]),
    Flag,
}

impl Symbol {
    pub const DISC: Self = Self::Shape(&[]);
}

/// All that a panel is made from.
pub struct Sources {
    pub analysis: Analysis,
    pub projected: Staged<ProjectedData>,
}

impl Sources {
    pub fn new(analysis: &Analysis) -> Result<Self> {
        Ok(Self { analysis: analysis.clone(), projected: ProjectedData::of(analysis)? })
    }

    /// The data that `analysis` has read, prepared under the panel's own settings.
    pub fn of_panel(analysis: &Analysis, panel: &PanelChoice) -> Result<Self> {
        let reading = analysis.settings().reading.clone();
        let settings = Settings { reading, ..panel.settings.clone() };
        Self::new(&analysis.source().prepare(settings, analysis.token())?)
    }
}

impl Figure {
    pub fn new(analysis: &Analysis, page: &Page, view: &View) -> Result<Self> {
        let landmarks =
            Landmarks::of(view, page.panels().any(|panel| panel.subject.needs_zones()))?;
        let (count, mut maps) = (page.panels().count(), maps::MapPanels::new(&landmarks));
        // Each map of places holds a label and a shade for every fix.
        let (held, fixes) =
            (page.panels().flat_map(|panel| panel.subject.sides()).count(), analysis.data().len());
        let job = || format!("A page of {} of {}", counted(held, "map"), counted(fixes, "fix"));
        memory::need(5 * held * fixes, job, memory::FEWER_FIXES)?;
        let mut panel = |choice: &PanelChoice| -> Result<Panel> {
            analysis.token().check()?;
            let sources = Sources::of_panel(analysis, choice)?;

            let panel = match &choice.subject {
                Subject::Map(subject) => maps.panel(&sources, subject, &choice.look)?,
                Subject::Plot(subject) => {
                    curves::panel(&sources, subject, (&landmarks, choice.look.time))?
                }
            };
            Ok(Panel { look: choice.look.clone(), ..panel })
        };
        let named = |number: usize, error: Error| match error {
            Error::Unsuitable(message) if count > 1 => {
                Error::unsuitable(message.after(format!("Panel {}", letter(number))))
            }
            other => other,
        };
        let (mut rows, mut first) = (Vec::new(), 0);
        for Row { height, panels } in &page.rows {
            let made = (first..)
                .zip(panels)
                .map(|(number, choice)| panel(choice).map_err(|error| named(number, error)));
            rows.push(Row { height: *height, panels: made.collect::<Result<_>>()? });
            first += panels.len();
        }
        Ok(Self { rows })
    }

    pub fn of_panel(panel: Panel) -> Self {
        Self { rows: vec![Row { height: None, panels: vec![panel] }] }
    }

    pub fn panels(&self) -> impl Iterator<Item = &Panel> {
        self.rows.iter().flat_map(|row| &row.panels)
    }
}

impl Panel {
    pub fn of_plot(plot: Plot) -> Self {
        let (name, legend) = (plot.title.clone(), PanelLegend::of_plot(&plot));
        let look = PanelLook { has_own_legend: true, ..PanelLook::default() };
        Self { look, legend, ..Self::new(name, Content::Plot(plot)) }
    }

    fn new(name: String, content: Content) -> Self {
        let (look, values, counts, legend, note) = Default::default();
        Self { look, name, values, counts, legend, note, content }
    }

    /// The user's, or else its own.
    pub fn title(&self) -> &str {
        let given = Some(&self.look.title).filter(|title| !title.trim().is_empty());
        given.or(self.look.cell.as_ref()).unwrap_or(&self.name)
    }
}

impl MapContent {
    fn new(sources: &Sources, extent: Extent, layer: Layer, counted: Counted) -> Self {
        Self {
            projected: sources.projected.clone(),
            extent,
            layer,
            fixes: None,
            marks: Vec::new(),
            counted,
        }
    }
}
