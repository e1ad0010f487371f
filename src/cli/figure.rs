//! The command `figure`.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::commands::Run;
use super::common::{positive, set};
use super::next_place::SequenceFlags;
use super::placing::PlaceFlags;
use super::predicting::{ModelFlags, SplitFlags};
use crate::analysis::predict::Predictor;
use crate::engine::{Settings, Staged};
use crate::error::Result;
use crate::export::{FigureExporter, methods_text};
use crate::scene::figure::{FigureChoice, Kind, MapOf, Sources};
use crate::scene::trips::Colouring;
use crate::scene::{ProjectedData, Side};

#[derive(Debug, Args)]
pub struct FigureFlags {
    /// [default: strips]
    #[arg(long)]
    kind: Option<Kind>,
    /// A .pdf, .svg or .png; for a replay also a .gif
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// 89 is one column of a journal [default: 183, which is two]
    #[arg(long, value_name = "MM", value_parser = width)]
    width_mm: Option<f64>,
    /// Of a PNG, and of the layers that are too dense for vectors [default: 300]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    dpi: Option<u32>,
    #[arg(long)]
    title: Option<String>,
    /// What the kind `map` shows [default: trips]
    #[arg(long)]
    map: Option<MapOf>,
    /// What colours a map of trips [default: speed]
    #[arg(long)]
    colour: Option<Colouring>,
    /// A column that colours a map of trips
    #[arg(long, value_name = "COLUMN", conflicts_with = "colour")]
    colour_by: Option<String>,
    /// A GeoJSON file to lay over the maps
    #[arg(long, value_name = "FILE")]
    overlay: Option<PathBuf>,
    /// The predictors of a replay or a curve
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    predictors: Option<Vec<Predictor>>,
    #[command(flatten)]
    places: PlaceFlags,
    #[command(flatten)]
    split: SplitFlags,
    #[command(flatten)]
    models: ModelFlags,
    #[command(flatten)]
    sequences: SequenceFlags,
}

fn width(text: &str) -> Result<f64, String> {
    let widths = FigureChoice::WIDTHS_MM;
    positive(text)
        .ok()
        .filter(|mm| widths.contains(mm))
        .ok_or_else(|| format!("give a width from {} to {}", widths.start(), widths.end()))
}

impl Run<'_> {
    pub(super) fn figure(&self, flags: &FigureFlags) -> Result<Value> {
        let settings = Settings {
            places: flags.places.over(self.settings.places),
            predict: self.study(&flags.models, Some(&flags.split)).settings,
            next_place: flags.sequences.over(self.settings.next_place),
            ..self.settings.clone()
        };
        let mut view = self.view.clone();
        set(&mut view.figure.kind, flags.kind);
        set(&mut view.figure.width_mm, flags.width_mm);
        set(&mut view.figure.dpi, flags.dpi);
        set(&mut view.figure.title, flags.title.clone());
        set(&mut view.figure.map_of, flags.map);
        // Strips compare two methods, so there the one that is already on the left stays.
        let is_new =
            |&method: &_| view.figure.kind != Kind::Strips || method != view.sides[0].method;
        let side =
            flags.sequences.method.filter(is_new).map(|method| Side { method, pinned: None });
        set(&mut view.sides[1], side);
        set(&mut view.colouring, flags.colour);
        view.colour_column =
            flags.colour_by.clone().or(view.colour_column.filter(|_| flags.colour.is_none()));
        set(&mut view.overlay, flags.overlay.clone());
        if let Some(shown) = &flags.predictors {
            view.hidden_predictors =
                Predictor::ALL.into_iter().filter(|one| !shown.contains(one)).collect();
            set(&mut view.explained, shown.first().copied());
        }

        let projected = Staged::unique(ProjectedData::new(self.data.clone(), self.token)?);
        let sources = Sources {
            engine: &self.engine,
            projected: &projected,
            settings: &settings,
            view: &view,
            token: self.token,
        };
        let exporter = FigureExporter { sources, loaded: &self.loaded, tiles: &self.tiles };
        let drawing = exporter.save(&flags.out)?;
        drawing
            .as_ref()
            .and_then(|drawing| drawing.warning())
            .inspect(|sentence| super::warn(sentence));
        Ok(json!({
            "kind": view.figure.kind,
            "width_mm": view.figure.width_mm,
            "base_map_dpi": drawing.and_then(|drawing| drawing.base_map_dpi),
            "methods": methods_text(&exporter.sources)?,
        }))
    }
}
