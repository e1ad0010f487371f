//! Sweeping D-DBSCAN's ω, or its ε and ω, and suggesting values.

use super::{Measures, PlaceSettings};
use crate::numbers::{count, percent, significant};

/// A suggestion keeps at least this share of what the first values keep. A silhouette is easily
/// raised by keeping next to nothing.
const LEAST_KEPT: f64 = 0.75;
const MOST_STRIP_SHARE: f64 = 0.2;

/// Which of D-DBSCAN's values a sweep varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swept {
    Omega,
    EpsilonAndOmega,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SweepRun {
    pub epsilon_m2ps: f64,
    pub omega_mps: f64,
    pub kept: usize,
    pub places: usize,
    pub measures: Measures,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlaceSweep {
    pub epsilons_m2ps: Vec<f64>,
    pub omegas_mps: Vec<f64>,
    pub min_pts: usize,
    /// Those that have run: every ω for one ε, then for the next.
    pub runs: Vec<SweepRun>,
    /// What the first values keep.
    pub first_kept: usize,
}

impl PlaceSweep {
    /// Values around ε and ω, which are among them. A sweep of ω alone holds ε.
    pub fn plan(
        swept: Swept,
        [epsilon_m2ps, omega_mps]: [f64; 2],
        min_pts: usize,
        first_kept: usize,
    ) -> Self {
        let around = |value: f64, parts: f64, multiples: &[f64]| {
            let one = |&times: &f64| {
                if times == parts { value } else { significant(value / parts * times, 2) }
            };
            multiples.iter().map(one).collect()
        };
        let (epsilons_m2ps, omegas_mps) = match swept {
            Swept::Omega => {
                let factors = [0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0];
                (vec![epsilon_m2ps], around(omega_mps, 3.0, &factors))
            }
            Swept::EpsilonAndOmega => (
                around(epsilon_m2ps, 1.0, &[0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0]),
                around(omega_mps, 3.0, &[1.0, 2.0, 3.0, 4.0, 6.0, 9.0]),
            ),
        };
        Self { epsilons_m2ps, omegas_mps, min_pts, runs: Vec::new(), first_kept }
    }

    /// Whether `now` is what it was `asked` with, but for values of its own runs.
    pub fn covers(&self, asked: &PlaceSettings, now: &PlaceSettings) -> bool {
        let &PlaceSettings { epsilon_m2ps, omega_mps, min_pts, .. } = asked;
        let has = |all: &[f64], asked: Option<f64>, now: Option<f64>| {
            now == asked || now.is_some_and(|value| all.contains(&value))
        };
        has(&self.epsilons_m2ps, epsilon_m2ps, now.epsilon_m2ps)
            && has(&self.omegas_mps, omega_mps, now.omega_mps)
            && [min_pts, Some(self.min_pts)].contains(&now.min_pts)
            && *asked == PlaceSettings { epsilon_m2ps, omega_mps, min_pts, ..*now }
    }

    pub fn points(&self) -> Vec<(f64, f64)> {
        self.epsilons_m2ps
            .iter()
            .flat_map(|&epsilon| self.omegas_mps.iter().map(move |&omega| (epsilon, omega)))
            .collect()
    }

    /// The best run so far, and why.
    pub fn suggestion(&self) -> Option<(&SweepRun, String)> {
        let least = (self.first_kept as f64 * LEAST_KEPT) as usize;
        let fair = self
            .runs
            .iter()
            .filter_map(|run| Some((run, run.measures.silhouette?, run.measures.strip_share?)))
            .filter(|(run, ..)| run.kept >= least);
        let spotty = fair
            .clone()
            .filter(|&(.., strips)| strips <= MOST_STRIP_SHARE)
            .max_by(|a, b| a.1.total_cmp(&b.1));
        let (run, silhouette, strips) =
            spotty.or_else(|| fair.min_by(|a, b| a.2.total_cmp(&b.2)))?;
        let (fixes, share) = (count(least), percent(LEAST_KEPT));
        let rule = format!("keep {fixes} fixes or more ({share} of what the first values keep)");
        let limit = percent(MOST_STRIP_SHARE);
        let why = match spotty {
            Some(_) => format!(
                "has the best silhouette, {silhouette:.2}, of the runs that {rule} with at most {limit} in strips"
            ),
            None => format!(
                "has the least in strips, {}, of the runs that {rule}; none has under {limit}",
                percent(strips)
            ),
        };
        Some((run, format!("ε {} with ω {} {why}.", run.epsilon_m2ps, run.omega_mps)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_runs_the_given_values_and_covers_a_click_on_any_run() {
        let sweep = PlaceSweep::plan(Swept::EpsilonAndOmega, [123.0, 0.625], 30, 0);
        assert!(sweep.points().contains(&(123.0, 0.625)));
        let at = |epsilon, omega, min_pts| PlaceSettings {
            epsilon_m2ps: Some(epsilon),
            omega_mps: Some(omega),
            min_pts,
            ..PlaceSettings::default()
        };
        let asked = at(123.0, 0.625, None);
        let covers = |(epsilon, omega)| sweep.covers(&asked, &at(epsilon, omega, Some(30)));
        assert!(sweep.points().into_iter().all(covers) && !covers((123.0, 0.7)));
        assert!(!sweep.covers(&asked, &at(123.0, 0.625, Some(31))));
        assert!(!sweep.covers(&asked, &PlaceSettings { min_dwell_s: 60.0, ..asked }));
    }

    #[test]
    fn neither_keeping_next_to_nothing_nor_strips_win() {
        let run = |(kept, silhouette, strips)| SweepRun {
            epsilon_m2ps: 1.0,
            omega_mps: 1.0,
            kept,
            places: 9,
            measures: Measures { silhouette: Some(silhouette), strip_share: Some(strips) },
        };
        let runs =
            [(40, 0.99, 0.0), (800, 0.5, 0.1), (900, 0.4, 0.0), (2000, 0.7, 0.6)].map(run).into();
        let sweep = PlaceSweep {
            epsilons_m2ps: Vec::new(),
            omegas_mps: Vec::new(),
            min_pts: 20,
            runs,
            first_kept: 1000,
        };
        assert_eq!(sweep.suggestion().unwrap().0.kept, 800);
    }
}
