//! The parameters of flows and films.

use super::{Limits::*, Parameter, Reader, SliderRange::*, number, text};
use crate::scene::View;
use crate::scene::figure::Kind;

const DRAWING: &[Reader] = &[Reader::Figure];

pub(super) const FILMS: &[Parameter] = &[
    text("film-size", "Size", "WxH", |_, view| &mut view.figure.film.size)
        .help("The width and the height of a film, in pixels.")
        .first("1280x720; for a replay 709 wide")
        .read_by(DRAWING)
        .only_if(|_, view| view.figure.kind.has_film()),
    number("film-length", "Length", "s", Within(0.1, 600.0), |_, view| {
        &mut view.figure.film.seconds
    })
    .help("How long a film lasts. All of its time is fitted into that.")
    .first("20; for a replay 8.2")
    .read_by(DRAWING)
    .slider(Logarithmic(|_| [2.0, 120.0]))
    .only_if(|_, view| view.figure.kind.has_film()),
    number("fps", "Frames a second", "", Whole(1.0, 60.0), |_, view| {
        &mut view.figure.film.frames_per_second
    })
    .help("The frame rate of a film. A GIF has at most 50.")
    .first("25; for a replay 5")
    .read_by(DRAWING)
    .slider(Linear(1.0, 60.0))
    .only_if(|_, view| view.figure.kind.has_film()),
    number("trail", "Trail", "min", Positive, |_, view| &mut view.playback.trail_s)
        .help("The time that the fading line behind each object reaches back.")
        .first("from the data")
        .read_by(DRAWING)
        .slider(Logarithmic(|first| [first / 10.0, first * 30.0]))
        .only_if(|_, view| is_playback(view)),
    text("fold", "Fold onto", "ONTO", |_, view| &mut view.playback.fold)
        .help("Plays all days as one day, or all weeks as one week, by the local clock.")
        .read_by(DRAWING)
        .only_if(|_, view| is_playback(view)),
];

pub(super) const FLOWS: &[Parameter] = &[
    text("zones", "Zones", "FILE", |_, view| &mut view.zones_file)
        .help("A GeoJSON file of the polygons between which flows are counted.")
        .first("none: the places where trips start and end")
        .read_by(&[Reader::Flows])
        .only_if(|_, view| view.flows.between_zones)
        .then(|_, view| (view.flows.between_zones, view.drawn_zones) = (true, Vec::new())),
    number("end-radius", "Place radius", "m", Positive, |s, _| &mut s.flows.end_radius_m)
        .help("Trips that start or end within this of the densest spot do so at one place.")
        .first("from the data")
        .read_by(&[Reader::Flows])
        .slider(Logarithmic(|first| [first / 10.0, first * 10.0]))
        .only_if(|_, view| !view.flows.between_zones),
    text("show", "Show only", "TIMES", |_, view| &mut view.time)
        .help("The times that maps and films show, and at which the trips of flows start. It changes no analysis.")
        .read_by(&[Reader::Flows, Reader::Figure]),
];

fn is_playback(view: &View) -> bool {
    view.figure.kind == Kind::Playback
}
