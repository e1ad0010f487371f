//! The parameters of figures. They change no number, so the methods text leaves them out.

use super::{Limits::*, NO_LIMIT, Parameter, Reader, SliderRange::*, number, text};
use crate::scene::View;
use crate::scene::figure::{Kind, MapOf};

const DRAWING: &[Reader] = &[Reader::Figure];

pub(super) const FIGURE: &[Parameter] = &[
    text("kind", "Kind", "KIND", |_, view| &mut view.figure.kind)
        .help("What the figure shows.")
        .read_by(DRAWING),
    text("map", "Of", "OF", |_, view| &mut view.figure.map_of)
        .help("What the kind map shows.")
        .read_by(DRAWING)
        .only_if(|_, view| view.figure.kind == Kind::Map),
    text("vary", "Vary", "NAME=A,B", |_, view| &mut view.figure.vary)
        .help("A parameter of the places, or a step of the routes, and its values in the kind grid. The first runs across, and a second down.")
        .read_by(DRAWING)
        .only_if(|_, view| view.figure.kind == Kind::Grid),
    text("split-by", "Split by", "BY", |_, view| &mut view.split)
        .help("Splits a map or the flows into small maps, counted per day: by weekend, by daypart, or by the values of a column.")
        .read_by(DRAWING)
        .only_if(|_, view| matches!(view.figure.kind, Kind::Map | Kind::Flows | Kind::Difference)),
    number("arrows", "Arrows", "", Whole(1.0, 1000.0), |_, view| &mut view.flows.arrows)
        .help("So many of the largest flows are drawn.")
        .read_by(DRAWING)
        .slider(Logarithmic(|_| [5.0, 400.0]))
        .only_if(|_, view| view.figure.kind == Kind::Flows),
    text("frame", "Frame", "W,S,E,N", |_, view| &mut view.figure.frame)
        .help("The ground that the maps of a template, or a film of the playback, show. Unlike bbox it selects nothing.")
        .first("what the project's map shows, or the data")
        .read_by(DRAWING)
        .only_if(|_, view| has_maps(view) && view.figure.kind != Kind::Page),
    text("title", "Title", "TEXT", |_, view| &mut view.figure.title)
        .help("A line above the figure.")
        .read_by(DRAWING),
    text("panel-title", "Title", "TEXT", |_, view| &mut view.figure.panel_titles)
        .help("The title of a panel. Repeat it for each in turn; an empty one changes none.")
        .read_by(DRAWING),
    number("width-mm", "Width", "mm", Within(50.0, 2000.0), |_, view| &mut view.figure.width_mm)
        .help("The width on paper. One column of a journal is 89, and two are 183.")
        .read_by(DRAWING)
        .slider(Linear(50.0, 400.0)),
    number("dpi", "Resolution", "dpi", Whole(1.0, NO_LIMIT), |_, view| &mut view.figure.dpi)
        .help("Of a PNG, and of layers too dense for vectors.")
        .read_by(DRAWING)
        .slider(Linear(72.0, 1200.0)),
    text("colour", "Colour by", "BY", |_, view| &mut view.colouring)
        .help("What colours a map of trips.")
        .read_by(DRAWING)
        .only_if(|_, view| is_coloured(view) && view.colour_column.is_none())
        .then(|_, view| view.colour_column = None),
    text("colour-by", "Or by column", "COLUMN", |_, view| &mut view.colour_column)
        .help("A column that colours a map of trips.")
        .read_by(DRAWING)
        .only_if(|_, view| is_coloured(view))
        .excludes(&["colour"]),
    text("overlay", "Overlay", "FILE", |_, view| &mut view.overlay)
        .help("A GeoJSON file to lay over the maps.")
        .read_by(DRAWING)
        .only_if(|_, view| has_maps(view)),
    text("predictors", "Predictors", "A,B", |_, view| view)
        .help("The predictors of a replay or of the errors. A map shows the first.")
        .read_by(DRAWING)
        .only_if(|_, view| has_predictors(view)),
];

pub(super) const BASE_MAP: &[Parameter] =
    &[text("tiles-credit", "Credit", "TEXT", |_, view| &mut view.tiles_credit)
        .help("Whom to credit for the tiles, on the map and in figures.")
        .read_by(DRAWING)
        .only_if(|_, view| has_maps(view))];

fn is_coloured(view: &View) -> bool {
    is_map_of(view, MapOf::Trips) && view.split.is_none()
}

fn has_predictors(view: &View) -> bool {
    matches!(view.figure.kind, Kind::Replay | Kind::Error) || is_map_of(view, MapOf::Errors)
}

fn is_map_of(view: &View, of: MapOf) -> bool {
    (view.figure.kind, view.figure.map_of) == (Kind::Map, of)
}

fn has_maps(view: &View) -> bool {
    match view.figure.kind {
        Kind::Page => view.figure.page.panels().any(|panel| panel.subject.is_map()),
        kind => kind.has_maps(),
    }
}
