//! The ordered steps that split trips: the DPTS paper's parameter matrix.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Criterion;
use crate::trajectory::Dataset;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedStep", into = "UncheckedStep")]
pub struct Step {
    pub criterion: &'static Criterion,
    /// The attribute's name, for [`Criterion::COLUMN`].
    pub column: String,
    /// `None` leaves it to the data.
    pub value: Option<f64>,
}

/// A step as a project or a command line has it.
#[derive(Serialize, Deserialize)]
struct UncheckedStep {
    criterion: String,
    column: String,
    value: Option<f64>,
}

impl Step {
    pub const fn new(criterion: &'static Criterion, value: Option<f64>) -> Self {
        Self { criterion, column: String::new(), value }
    }

    /// Without its value: `hour`, or `column:CALL_TYPE`.
    pub fn name(&self) -> String {
        match self.criterion == Criterion::COLUMN {
            true => format!("column:{}", self.column),
            false => self.criterion.name.to_owned(),
        }
    }
}

/// Each step splits every cluster of the step before. Written like `hour:6,sspd:25`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Steps(pub Vec<Step>);

impl Steps {
    /// Whether that step leaves its number of clusters to each cluster of the step before.
    pub fn is_left_to_each(&self, number: usize) -> bool {
        let Step { criterion, value, .. } = &self.0[number];
        number > 0 && value.is_none() && criterion.compares_paths()
    }

    /// The DPTS paper's steps, unless they would mix this data's routes or their two directions.
    pub fn first(data: &Dataset) -> Self {
        let (traffic, trips, open) = (data.traffic(), data.trip_count(), |by| Step::new(by, None));
        // A cluster gets ten trips, and a route in a block of hours should get two clusters. From
        // 1,500 trips on, six blocks have all the 25 that they can get.
        let are_few = trips < (20 * traffic.routes_by_hour).min(1500);
        Self(if data.preset.is_some() || !(are_few || traffic.opposite_share > 0.1) {
            let hour = data.has_times().then(|| open(Criterion::HOUR));
            hour.into_iter().chain([open(Criterion::SSPD)]).collect()
        } else if traffic.routes <= (trips / 2).min(100) {
            // Routes that share their ends count as one, so the usual number is the least.
            let clusters = (Criterion::FRECHET.first_value)(trips, 0.0).max(traffic.routes as f64);
            vec![Step::new(Criterion::FRECHET, Some(clusters))]
        } else {
            // Among so many routes, Ward's linkage alone would merge the short ones.
            vec![open(Criterion::DESTINATION), open(Criterion::FRECHET)]
        })
    }

    /// BDP is the single step `sspd`.
    pub fn bdp(clusters: Option<usize>) -> Self {
        Self(vec![Step::new(Criterion::SSPD, clusters.map(|k| k as f64))])
    }

    /// A sentence if a step asks for more clusters than there are `trips`.
    pub fn too_many_clusters(&self, trips: usize) -> Option<String> {
        let asked = self.by_paths().filter_map(|step| step.value);
        let (clusters, fewer) =
            (asked.reduce(f64::max).filter(|&k| k > trips as f64)?, (trips / 10).max(1));
        Some(format!(
            "{clusters} clusters are more than the {trips} trips, so each trip is a cluster of its own. Ask for about {fewer}."
        ))
    }

    pub fn uses(&self, criterion: &Criterion) -> bool {
        self.0.iter().any(|step| step.criterion == criterion)
    }

    /// Those that compare paths.
    pub fn by_paths(&self) -> impl Iterator<Item = &Step> {
        self.0.iter().filter(|step| step.criterion.compares_paths())
    }

    /// Every kind of step, as it is written: `sspd:K, hour:H, …`.
    pub fn syntax() -> String {
        let written = Criterion::all().map(|kind| format!("{}:{}", kind.name, kind.symbol));
        written.collect::<Vec<_>>().join(", ")
    }

    /// For a methods text: "the steps …", and how each of them clusters.
    pub fn describe(&self) -> String {
        let how = |&Step { criterion, value, .. }: &Step| {
            let first = value.map_or(format!(", {}", criterion.first_value_words), |_| "".into());
            format!("{} linkage of {}{first}", criterion.linkage.words(), criterion.words)
        };
        format!("the steps {self} ({})", self.0.iter().map(how).collect::<Vec<_>>().join("; "))
    }
}

impl TryFrom<UncheckedStep> for Step {
    type Error = String;

    fn try_from(step: UncheckedStep) -> Result<Self, String> {
        let UncheckedStep { criterion: name, column, value } = step;
        let criterion = Criterion::named(&name)?;
        match value {
            _ if criterion == Criterion::COLUMN && column.is_empty() => {
                Err("name the column, as in column:CALL_TYPE".into())
            }
            Some(k) if criterion.compares_paths() && (k < 1.0 || k.fract() != 0.0) => {
                Err(format!("the value of {name} must be a whole number from 1"))
            }
            Some(limit) if limit < 0.0 || !limit.is_finite() => {
                Err(format!("the value of {name} must be a number from 0"))
            }
            _ => Ok(Self { criterion, column, value }),
        }
    }
}

impl From<Step> for UncheckedStep {
    fn from(Step { criterion, column, value }: Step) -> Self {
        Self { criterion: criterion.name.into(), column, value }
    }
}

impl FromStr for Steps {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let step = |text: &str| {
            let number = |text: &str| text.trim().parse().ok();
            let (name, rest) = text.split_once(':').unwrap_or((text, ""));
            let (column, value) = match rest.rsplit_once(':') {
                _ if name.trim() != Criterion::COLUMN.name => {
                    ("", text.contains(':').then(|| number(rest).unwrap_or(f64::NAN)))
                }
                Some((column, value)) if number(value).is_some() => (column, number(value)),
                _ => (rest, None),
            };
            UncheckedStep { criterion: name.trim().into(), column: column.trim().into(), value }
                .try_into()
        };
        text.split(',').map(step).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Steps {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let written = |step: &Step| match step.value {
            Some(value) => format!("{}:{value}", step.name()),
            None => step.name(),
        };
        f.write_str(&self.0.iter().map(written).collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_it_writes_and_refuses_nonsense() {
        let text = "hour,day:1,origin:2500,column:CALL_TYPE,column:fare:2.5,sspd:25";
        assert_eq!(text.parse::<Steps>().unwrap().to_string(), text);
        for bad in ["", "sspd:0", "sspd:2.5", "hour:-1", "destination:nan", "speed:3", "column"] {
            assert!(bad.parse::<Steps>().is_err(), "{bad}");
        }
        let saved = r#"[{"criterion":"sspd","column":"","value":25.0}]"#;
        assert_eq!(serde_json::to_string(&Steps::bdp(Some(25))).unwrap(), saved);
        let open = |text: String| serde_json::from_str::<Steps>(&text).ok();
        assert_eq!(open(saved.replace("25.0", "25")), Some(Steps::bdp(Some(25))));
        assert_eq!(open(saved.replace("25.0", "0")).or(open(saved.replace("sspd", "ssp"))), None);
    }
}
