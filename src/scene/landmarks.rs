//! What the user has put on the ground: the names of places, and zones.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::View;
use super::flows::{FlowMap, FlowsView};
use super::places::PlaceName;
use crate::engine::Analysis;
use crate::error::Result;
use crate::geo::Zone;
use crate::import::read_zones;
use crate::trajectory::FixRanges;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Landmarks {
    pub names: Vec<PlaceName>,
    /// Those that were drawn, and then those of the file. No two have one name.
    pub zones: Arc<[Zone]>,
}

impl Landmarks {
    /// The zones are read only if they are wanted.
    pub fn of(view: &View, wants_zones: bool) -> Result<Self> {
        let zones = match wants_zones {
            true => Self::zones(&view.drawn_zones, view.zones_file.as_deref())?,
            false => Vec::new(),
        };
        Ok(Self { names: view.place_names.clone(), zones: zones.into() })
    }

    /// Polygons that share a name are the parts of one zone.
    pub fn zones(drawn: &[Zone], file: Option<&Path>) -> Result<Vec<Zone>> {
        let read = file.map(read_zones).transpose()?.unwrap_or_default();
        let (mut numbers, mut parts) = (HashMap::new(), Vec::<Vec<_>>::new());
        for zone in drawn.iter().chain(&read) {
            let number = *numbers.entry(&zone.name).or_insert(parts.len());
            parts.resize(parts.len().max(number + 1), Vec::new());
            parts[number].push(zone);
        }
        Ok(parts.iter().filter_map(|own| Zone::union(own)).collect())
    }

    /// Of the trips that start at one of the `fixes`, or of all.
    pub fn flows(
        &self,
        analysis: &Analysis,
        view: &FlowsView,
        fixes: Option<&FixRanges>,
    ) -> Result<FlowMap> {
        let ends = analysis.trip_ends(view.between_zones.then_some(&self.zones))?;
        FlowMap::new(analysis, (ends, &self.names), fixes)
    }
}
