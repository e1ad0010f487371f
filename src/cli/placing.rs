//! The commands about places: `places`, and `sweep` over ε and ω.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::commands::{Run, write};
use super::common::{positive, set};
use crate::analysis::places::{self, Method, Per, RegionRule, SweepRun, Swept};
use crate::engine::{PlaceMethod, PlaceSettings, Settings};
use crate::error::Result;
use crate::export::{Output, results, write_fixes};

#[derive(Debug, Args)]
pub struct PlacesFlags {
    #[arg(long, default_value = "d-dbscan")]
    method: PlaceMethod,
    /// Write the fixes with their places
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Write the places with their visits
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    values: PlaceFlags,
}

#[derive(Debug, Args)]
pub(super) struct PlaceFlags {
    /// D-DBSCAN's ε in m²/s: a region's radius is this over its speed [default: from the data]
    #[arg(long, value_name = "E", value_parser = positive)]
    epsilon: Option<f64>,
    /// D-DBSCAN's ω in m/s, which divides the speeds into regions [default: from the data]
    #[arg(long, value_name = "W", value_parser = positive)]
    omega: Option<f64>,
    /// How speeds are divided [default: bands]
    #[arg(long)]
    regions: Option<RegionRule>,
    /// DBSCAN's radius in metres [default: from the data]
    #[arg(long, value_name = "M", value_parser = positive)]
    eps: Option<f64>,
    /// The fixes that a core fix has within its radius, itself included [default: from the data; 20 with --eps or --epsilon]
    #[arg(long, value_name = "N")]
    min_pts: Option<NonZero<usize>>,
    /// Whose fixes may form a place together [default: all]
    #[arg(long)]
    per: Option<Per>,
    /// A stay remains within this many metres
    #[arg(long, value_name = "M", value_parser = positive)]
    stay_radius: Option<f64>,
    /// A stay lasts at least this long
    #[arg(long, value_name = "N", value_parser = positive)]
    stay_minutes: Option<f64>,
}

impl PlaceFlags {
    pub fn over(&self, mut settings: PlaceSettings) -> PlaceSettings {
        set(&mut settings.epsilon_m2ps, self.epsilon);
        set(&mut settings.omega_mps, self.omega);
        set(&mut settings.rule, self.regions);
        set(&mut settings.eps_m, self.eps);
        set(&mut settings.min_pts, self.min_pts.map(NonZero::get));
        set(&mut settings.per, self.per);
        set(&mut settings.stay_radius_m, self.stay_radius);
        set(&mut settings.stay_s, self.stay_minutes.map(|minutes| minutes * 60.0));
        settings
    }
}

impl Run<'_> {
    pub(super) fn places(&self, flags: &PlacesFlags) -> Result<Value> {
        let Self { engine, data, token, settings: Settings { seed, .. }, .. } = self;
        let labels = self.output(flags.labels.as_deref(), Output::FIXES)?;
        let out = self.output(flags.out.as_deref(), Output::MAP_TABLES)?;
        let settings = flags.values.over(self.settings.places);
        let method = engine.method(data, flags.method, &settings, *seed, token)?;
        let found = engine.places(data, method, token)?;
        let measures = engine.measures(data, &found, *seed, token)?;
        labels.map(|labels| write_fixes(data, Some(&found.clustering), labels)).transpose()?;
        if let Some(out) = out {
            results::places(data, &found.places, &engine.visits(data, &found, token)?)
                .write(out)?;
        }

        // DBSCAN has no regions of its own; they show which speeds it kept.
        let omega_mps =
            settings.omega_mps.unwrap_or_else(|| places::first_omega_mps(&data.speeds_mps));
        let regions = engine.regions(data, settings.rule, omega_mps, token)?;
        let regions = found.clustering.by_region(&method, &regions).into_iter().map(|region| {
            json!({
                "max_speed": region.max_speed_mps,
                "mean_speed": region.mean_speed_mps,
                "eps_m": region.eps_m,
                "fixes": region.fixes,
                "kept": region.kept,
            })
        });

        let parameters = match method {
            Method::Dbscan { eps_m, min_pts, per } => {
                json!({ "method": flags.method, "eps": eps_m, "min_pts": min_pts, "per": per, "seed": seed })
            }
            Method::DDbscan { epsilon_m2ps, omega_mps, rule, min_pts, per } => json!({
                "method": flags.method, "epsilon": epsilon_m2ps, "omega": omega_mps, "regions": rule,
                "min_pts": min_pts, "per": per, "seed": seed,
            }),
            Method::StayPoints { radius_m, least_s } => {
                json!({ "method": flags.method, "stay_radius": radius_m, "stay_minutes": least_s / 60.0 })
            }
        };
        Ok(json!({
            "method": method.label(),
            "fixes": data.len(),
            "kept": found.clustering.kept(),
            "places": found.places.len(),
            "silhouette": measures.silhouette,
            "strip_share": measures.strip_share,
            "regions": regions.collect::<Vec<_>>(),
            "parameters": parameters,
        }))
    }

    pub(super) fn tune(
        &self,
        swept: Swept,
        flags: &PlaceFlags,
        out: Option<&Path>,
    ) -> Result<Value> {
        let output = self.output(out, Output::TABLES)?;
        let settings = flags.over(self.settings.places);
        let sweep = self.engine.tune(
            &self.data,
            swept,
            (&settings, self.settings.seed),
            &|_| {},
            self.token,
        )?;
        write(output, || results::sweep(&sweep))?;
        let first =
            self.engine.first_values(&self.data, settings.rule, self.settings.seed, self.token)?;
        let min_pts = settings.min_pts_or(&first);
        let run = |run: &SweepRun| {
            json!({
                "parameters": { "epsilon": run.epsilon_m2ps, "omega": run.omega_mps, "min_pts": min_pts },
                "kept": run.kept,
                "places": run.places,
                "silhouette": run.measures.silhouette,
                "strip_share": run.measures.strip_share,
            })
        };
        let (best, why) = sweep.suggestion().unzip();
        Ok(
            json!({ "runs": sweep.runs.iter().map(run).collect::<Value>(), "best": best.map(run), "why": why }),
        )
    }
}
