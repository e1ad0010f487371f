//! The DPTS paper's searches over its settings.

use super::Curves;
use crate::analysis::predict::{Features, Threshold};
use crate::analysis::routes::{Criterion, Step, Steps};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum SearchKind {
    /// The order and values of two or three steps with the feature sets, and K in steps of 5
    Steps,
    /// Static α in steps of 0.05, and dynamic α in steps of 0.1
    Threshold,
}

/// The settings of DPTS that a search varies. BDP keeps its own K.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub steps: Steps,
    pub features: Features,
    pub threshold: Threshold,
}

/// How a variant did on the trips that pick the winner.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchRun {
    pub variant: Variant,
    pub clusters: usize,
    pub mean_error_m: f64,
    pub early_error_m: f64,
    pub accuracy: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    pub planned: usize,
    /// The trips that train, that pick, and that the winner is reported on.
    pub trips: [usize; 3],
    /// BDP's mean error on the trips that pick.
    pub bdp_error_m: f64,
    pub runs: Vec<SearchRun>,
    /// Once all runs are in.
    pub winner: Option<Winner>,
}

/// The best run, scored again on trips that neither trained nor picked it.
#[derive(Clone, Debug, PartialEq)]
pub struct Winner {
    pub run: usize,
    pub dpts: Curves,
    pub bdp: Curves,
    pub stay: Curves,
}

impl SearchKind {
    /// What is not searched is as in `current`. `clusters` is the K of `sspd` where K is not
    /// searched, and `trips` the number of training trips.
    pub fn variants(self, current: &Variant, clusters: Option<f64>, trips: usize) -> Vec<Variant> {
        if self == Self::Threshold {
            let fixed = (0..=20).map(|step| Threshold::Static(f64::from(step) / 20.0));
            let thresholds =
                fixed.chain((0..=10).map(|step| Threshold::Dynamic(f64::from(step) / 10.0)));
            return thresholds.map(|threshold| Variant { threshold, ..current.clone() }).collect();
        }
        let steps = |criterion, values: &[f64]| {
            values.iter().map(|&value| Step::new(criterion, Some(value))).collect::<Vec<_>>()
        };
        let shape = [Step::new(Criterion::SSPD, clusters)];
        // Over a whole day these give blocks of 2, 4 and 8 hours.
        let (hours, days) =
            (steps(Criterion::HOUR, &[1.0, 6.0, 8.0]), steps(Criterion::DAY, &[0.0, 1.0, 2.0]));
        let ks: Vec<_> = (5..=50).step_by(5).filter(|&k| k <= trips).map(|k| k as f64).collect();

        let mut variants = Vec::new();
        let mut add = |choices: &[&[Step]], feature_sets: &[Features]| {
            for list in every_order(choices).into_iter().map(Steps) {
                let own = [Features::for_steps(&list)];
                for &features in if feature_sets.is_empty() { &own } else { feature_sets } {
                    let variant =
                        Variant { steps: list.clone(), features, threshold: current.threshold };
                    variants.extend(Some(variant).filter(|variant| !variants.contains(variant)));
                }
            }
        };
        add(&[&shape, &hours], &Features::ALL);
        add(&[&shape, &days], &Features::ALL);
        add(&[&steps(Criterion::SSPD, &ks), &hours[1..2]], &[]);
        add(&[&steps(Criterion::SSPD, &ks), &days[2..]], &[]);
        add(&[&shape, &hours[1..], &days[1..]], &Features::ALL);
        add(&[&hours[1..2], &days[2..]], &Features::ALL);
        variants
    }
}

/// Every list with one step of each of the `choices`, in every order.
fn every_order(choices: &[&[Step]]) -> Vec<Vec<Step>> {
    if choices.is_empty() {
        return vec![Vec::new()];
    }
    let mut lists = Vec::new();
    for (first, steps) in choices.iter().enumerate() {
        let rest = every_order(&[&choices[..first], &choices[first + 1..]].concat());
        lists.extend(steps.iter().flat_map(|step| {
            rest.iter().map(move |rest| [std::slice::from_ref(step), rest].concat())
        }));
    }
    lists
}
