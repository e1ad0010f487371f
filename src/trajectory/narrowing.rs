//! Selecting trips from data that is already prepared, which spares a filter the cleaning and cutting.

use rayon::prelude::*;

use super::select::IN_NO_TRIP;
use super::{Dataset, Leg, Preparation, Preset, Track};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::memory;
use crate::numbers::counted;

impl Preparation {
    /// The same with all trips, if [`narrowed`] can give this from that. It cannot where the choice
    /// looks at fixes that the prepared data has lost or changed.
    pub fn with_all_trips(&self) -> Option<Self> {
        let whole = Self { trips: <_>::default(), ..self.clone() };
        let changes_fixes =
            self.median_fixes > 1 || self.resample_s.is_some() || self.speed.is_some();
        let takes_whole_legs = !self.trips.limits_times() && !self.trips.limit_approach;
        (whole != *self && takes_whole_legs && !changes_fixes).then_some(whole)
    }
}

/// What [`prepare`](super::prepare()) gives under `how`, from what it gave [`Preparation::with_all_trips`].
pub fn narrowed(whole: &Dataset, how: &Preparation, token: &CancelToken) -> Result<Dataset> {
    token.begin("Selecting trips", 0);
    let fits = |leg: &Leg| {
        let fixes = leg.fixes.clone().map(|fix| whole.fix(fix)).collect();
        token.check().map(|()| how.trips.fits(&Track { label: leg.label.clone(), fixes }, None))
    };
    let fitting: Vec<bool> = whole.legs.par_iter().map(fits).collect::<Result<_>>()?;
    let judged = || whole.legs.iter().zip(&fitting);
    // A selection of everything changes nothing.
    let keeps_all =
        whole.trip_count() > 0 && judged().all(|(leg, &fits)| fits || !leg.label.is_trip());
    let legs = Vec::from_iter(
        judged().filter(|(_, fits)| keeps_all || **fits).map(|(leg, _)| leg.clone()),
    );
    let fixes: usize = legs.iter().map(|leg| leg.fixes.len()).sum();
    let job = || format!("Selecting {}", counted(fixes, "fix"));
    memory::need(fixes * Dataset::BYTES_PER_FIX, job, memory::FEWER_FIXES)?;
    let mut data = whole.of_legs(legs);
    (data.report, data.scales, data.preset) = (whole.report.clone(), whole.scales, Preset::of(how));
    data.report.skip(IN_NO_TRIP, whole.len() - fixes);
    if data.is_empty() { Err(data.report.nothing_selected()) } else { Ok(data) }
}
