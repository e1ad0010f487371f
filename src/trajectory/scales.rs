//! The speeds, lengths and durations by which one object's tracks are cleaned and cut.

use super::Preparation;
use super::motion::{Motion, PASSAGE_M, SHORTEST_STAY_S};
use crate::numbers::{quantile, significant};

/// Faster than an airliner in a jet stream.
pub(super) const IMPOSSIBLE_MPS: f64 = 400.0;
/// Faster than things on the ground: the leap speed of a track that shows no speed of its own.
pub(super) const BEYOND_GROUND_MPS: f64 = 50.0;
/// A gap is at least this many of the object's usual steps, so that a sparse track stays whole.
pub(super) const GAP_STEPS: f64 = 10.0;
/// The error of a good receiver wanders about this far.
const LEAST_NOISE_M: f64 = 30.0;
/// Not even cell towers scatter more from one fix to the next, but two objects under one id do.
const WIDEST_SCATTER_M: f64 = 5000.0;
/// In the time of a stay, an object under way passes this many times the stay's radius.
const RADII_PER_STAY: f64 = 4.0;

/// The values in use for one object: the user's, and the rest from its own tracks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scales {
    pub leap_mps: f64,
    pub gap_s: f64,
    pub stay_s: f64,
    pub stay_radius_m: f64,
    /// How far apart two fixes of one spot may lie.
    pub(super) noise_m: f64,
    pub(super) step_s: f64,
}

impl Default for Scales {
    /// For a track that shows nothing.
    fn default() -> Self {
        Self::from(Motion::default())
    }
}

impl From<Motion> for Scales {
    fn from(
        Motion { step_s, is_coarse, interval_s, scatter, travel_mps, top_mps, roams: _ }: Motion,
    ) -> Self {
        // An animal that roams its range between sparse fixes looks like scatter too.
        let noise_m = scatter.map_or(0.0, |scatter| {
            let is_sure =
                scatter.share >= 0.3 && step_s <= 300.0 && scatter.step_m <= WIDEST_SCATTER_M;
            (4.0 * scatter.step_m).min(if is_sure { f64::MAX } else { PASSAGE_M })
        });
        let noise_m = significant(noise_m.max(LEAST_NOISE_M), 2);
        let travel_mps = travel_mps.unwrap_or(f64::INFINITY);
        let reach_m = travel_mps * SHORTEST_STAY_S.max(interval_s) / RADII_PER_STAY;
        let stay_radius_m = significant(reach_m.min(PASSAGE_M).max(noise_m), 2);
        let longest_stay_s = 4.0 * interval_s.max(3600.0);
        let crossing_s = (RADII_PER_STAY * stay_radius_m / travel_mps).min(longest_stay_s);
        // Any two fixes of a sparse track are far enough apart in time.
        let needed_s = if crossing_s > 1.1 * interval_s { crossing_s } else { 0.0 };
        // One tick of a coarse clock may pass between two fixes that were taken moments apart.
        let ticks_s = if is_coarse { 1.5 * step_s } else { 0.0 };
        let stay_s = whole_minutes(needed_s.max(ticks_s).max(SHORTEST_STAY_S));
        let leap_mps = top_mps.map_or(BEYOND_GROUND_MPS, |top_mps| {
            (3.0 * top_mps).min(IMPOSSIBLE_MPS.max(2.0 * top_mps))
        });
        let (leap_mps, gap_s) =
            (significant(leap_mps.max(1.0), 2), stay_s.max(GAP_STEPS * interval_s));
        Self { leap_mps, gap_s, stay_s, stay_radius_m, noise_m, step_s }
    }
}

fn whole_minutes(seconds: f64) -> f64 {
    60.0 * significant(seconds / 60.0, 2)
}

impl Scales {
    pub(super) fn new(motion: Motion, how: &Preparation) -> Self {
        let (own, given) = (Self::from(motion), how.cutting.unwrap_or_default());
        Self {
            leap_mps: how.leap_mps.unwrap_or(own.leap_mps),
            gap_s: given.gap_s.map_or(own.gap_s, |gap_s| gap_s.max(GAP_STEPS * motion.step_s)),
            stay_s: given.stay_s.unwrap_or(own.stay_s),
            stay_radius_m: given.stay_radius_m.unwrap_or(own.stay_radius_m),
            ..own
        }
    }
}

/// Exact enough to give again as an option.
fn minutes_or_hours(seconds: f64) -> String {
    let (value, unit) =
        if seconds < 7200.0 { (seconds / 60.0, "min") } else { (seconds / 3600.0, "h") };
    format!("{} {unit}", significant(value, 3))
}

/// One value, over all objects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub least: f64,
    pub median: f64,
    pub most: f64,
}

impl Spread {
    fn of(objects: &[Scales], value: fn(&Scales) -> f64) -> Option<Self> {
        let mut values: Vec<_> = objects.iter().map(value).collect();
        let [least, median, most] = [0.0, 0.5, 1.0].map(|share| quantile(&mut values, share));
        Some(Self { least: least?, median: median?, most: most? })
    }

    /// Such as `20 min`, or `20 min to 3 h`.
    fn text(self, with_unit: impl Fn(f64) -> String) -> String {
        let [least, most] = [self.least, self.most].map(with_unit);
        if least == most { least } else { format!("{least} to {most}") }
    }
}

/// The values that prepared a data set. A value is `None` if nothing was cleaned or cut by it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScalesInUse {
    pub leap_mps: Option<Spread>,
    pub gap_s: Option<Spread>,
    pub stay_s: Option<Spread>,
    pub stay_radius_m: Option<Spread>,
    /// Some trip of the file's own was cut where its id ran again.
    pub were_runs_cut: bool,
}

impl ScalesInUse {
    pub(super) fn new(cleaned: &[Scales], cut: &[Scales]) -> Self {
        Self {
            leap_mps: Spread::of(cleaned, |scales| scales.leap_mps),
            gap_s: Spread::of(cut, |scales| scales.gap_s),
            stay_s: Spread::of(cut, |scales| scales.stay_s),
            stay_radius_m: Spread::of(cut, |scales| scales.stay_radius_m),
            were_runs_cut: false,
        }
    }

    /// What was done, with a range where the objects differ.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let each = |spreads: &[Spread]| match spreads.iter().any(|one| one.least < one.most) {
            true => ", depending on the object",
            false => "",
        };
        let cleaned = self.leap_mps.map(|leap| {
            let (speeds, each) = (leap.text(|mps| format!("{mps} m/s")), each(&[leap]));
            format!("Repeated fixes were dropped, and so were leaps faster than {speeds}{each}.")
        });
        let cut =
            self.gap_s.zip(self.stay_s).zip(self.stay_radius_m).map(|((gap, stay), radius)| {
                format!(
                    "Recordings were cut at gaps over {} and around stays of {} within {}{}.",
                    gap.text(minutes_or_hours),
                    stay.text(minutes_or_hours),
                    radius.text(|metres| format!("{metres} m")),
                    each(&[gap, stay, radius])
                )
            });
        let again = self
            .were_runs_cut
            .then(|| "A trip whose id came back for another run was cut there.".into());
        cleaned.into_iter().chain(cut).chain(again)
    }
}
