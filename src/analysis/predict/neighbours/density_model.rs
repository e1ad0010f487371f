//! Learning, from held-back trips, what shapes the density of a destination and how far to trust it.

use std::sync::Arc;

use rayon::prelude::*;

use super::calibration::HeldBack;
use super::density::{Density, FEATURES, Region, SpotEvidence, UsualEnds};
use super::destinations::{EndPlaces, LikelyDestination, Shortlist};
use super::levels::Level;
use super::{Circles, Cloud, GROUPS, Neighbours, Suggestions};
use crate::analysis::choice_model::fit;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::LatLon;

const TRIALS: usize = 1500;

pub struct DensityModel {
    neighbours: Arc<Neighbours>,
    usual: UsualEnds,
    weights: [f32; FEATURES],
    /// Of the 50% and the 90% region.
    levels: [Level; 2],
    places: EndPlaces,
    place_weights: [f32; 2],
}

/// The calibrated density of one trip's destination.
pub struct DestinationDensity<'a> {
    model: &'a DensityModel,
    density: Density<'a>,
    is_familiar: bool,
}

impl DensityModel {
    pub fn fit(neighbours: Arc<Neighbours>, token: &CancelToken) -> Result<Self> {
        token.begin("Calibrating the regions", 0);
        let (memory, trials) = (&neighbours.memory, neighbours.some_trials(TRIALS));
        let without = |group: Option<usize>| -> Result<_> {
            let ends = neighbours.ends(group);
            Ok((
                UsualEnds::new(memory, &ends),
                EndPlaces::new(&ends, neighbours.place_radius_m(), token)?,
            ))
        };
        let groups = if trials.is_empty() { 0 } else { GROUPS };
        let each = || {
            (0..groups)
                .into_par_iter()
                .map(|group| without(Some(group)))
                .collect::<Result<Vec<_>>>()
        };
        let (all, blind) = rayon::join(|| without(None), each);
        let ((usual, places), blind) = (all?, blind?);
        let gather = |trial: &&HeldBack| {
            token.check()?;
            let (leaves, reach) = (neighbours.wide_leaves(trial), neighbours.calibration.reach);
            let cloud = Cloud::gather(memory, &leaves, &trial.situation, reach);
            let evidence = SpotEvidence::new(
                (memory, &blind[trial.group].0),
                (&trial.situation, &cloud),
                None,
            );
            Ok((evidence, trial.outcome(memory).destination))
        };
        let evidence = trials.par_iter().map(gather).collect::<Result<Vec<_>>>()?;
        let choices: Vec<_> = evidence.par_iter().map(|(own, end)| own.choice(*end)).collect();
        let weights = fit(&choices, [0.0; FEATURES], token)?;

        let judge = |((evidence, end), trial): (_, &&HeldBack)| {
            let places = &blind[trial.group].1;
            let density = SpotEvidence::weighed(evidence, weights);
            let (height, choice) =
                (density.height_at(end), places.shortlist(&density).choice(places.at(end)));
            ((density, height), choice)
        };
        let (heights, choices): (Vec<_>, Vec<_>) =
            evidence.into_par_iter().zip(&trials).map(judge).unzip();
        let levels = Circles::SHARES.map(|share| Level::fit(share, &heights));
        drop(heights);
        let [sharpness, elsewhere] = fit(&choices, Shortlist::PLAIN_WEIGHTS, token)?;
        log::debug!("regions: weights {weights:?}, {levels:?}");
        // The likeliest place stays the first.
        let place_weights = [sharpness.max(0.0), elsewhere];

        Ok(Self { neighbours, usual, weights, levels, places, place_weights })
    }

    pub fn density(&self, suggestions: &Suggestions) -> DestinationDensity<'_> {
        let (neighbours, Suggestions { cloud, wide, situation }) = (&*self.neighbours, suggestions);
        let stray_m = neighbours.stray_m(cloud);
        let evidence =
            SpotEvidence::new((&neighbours.memory, &self.usual), (situation, wide), stray_m);
        // What was learned does not hold out there.
        let weights = if stray_m.is_none() { self.weights } else { [0.0; FEATURES] };
        let density = evidence.weighed(weights);
        DestinationDensity { model: self, density, is_familiar: stray_m.is_none() }
    }

    /// The number of the place that holds a position.
    pub fn place_at(&self, position: LatLon) -> Option<usize> {
        self.places.at(position.xyz())
    }
}

impl DestinationDensity<'_> {
    fn edges(&self) -> [f32; 2] {
        let levels =
            if self.is_familiar { self.model.levels } else { Circles::SHARES.map(Level::plain) };
        let [half, most] = levels.map(|level| level.edge(&self.density));
        [half, most.min(half)]
    }

    /// The smallest areas that hold the destination half of the time, and nine times in ten.
    pub fn regions(&self) -> [Region; 2] {
        self.edges().map(|edge| self.density.region(edge))
    }

    /// Of the [`Self::regions`], without tracing them.
    pub fn areas_m2(&self) -> [f64; 2] {
        self.edges().map(|edge| self.density.area_m2(edge))
    }

    /// Whether each of the [`Self::regions`] holds a position.
    pub fn holds(&self, position: LatLon) -> [bool; 2] {
        let height = self.density.height_at(position.xyz());
        self.edges().map(|edge| height > edge)
    }

    /// Up to five, from the likeliest. An unfamiliar trip has none.
    pub fn destinations(&self) -> Vec<LikelyDestination> {
        let DensityModel { places, place_weights, .. } = self.model;
        let list = self.is_familiar.then(|| places.shortlist(&self.density));
        list.map_or(Vec::new(), |list| places.calibrated(&list, *place_weights))
    }
}
