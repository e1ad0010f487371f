//! The command `flows`.

use serde_json::{Value, json};

use super::args::Flows;
use super::commands::{Runnable, save};
use super::warn;
use crate::core::scene::flows::FlowMap;
use crate::core::{Data, Result, Tabular, Task};

impl Runnable for Flows {
    const NAME: &str = "flows";

    fn task(&self) -> Task {
        Task::Flows
    }

    fn run(&self, data: &Data) -> Result<Value> {
        data.check_outputs(&[(&self.out, FlowMap::FORMATS)])?;
        let map = data.flows()?;
        map.outside().into_iter().for_each(warn);
        save(&map, &self.out)?;
        Ok(json!({
            "trips": map.counts.trips,
            "flows": map.flows().len(),
            "ends": map.ends.ends.len(),
            "end_radius_m": map.ends.radius_m,
            "outside": map.counts.left_out(),
            "start_outside": map.counts.outside[0],
            "end_outside": map.counts.outside[1],
        }))
    }
}
