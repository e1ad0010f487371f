//! A least dwell, which any method takes: a place that is only passed is no place.

use serde::{Deserialize, Serialize};

use super::{Method, PlaceFinder, PlaceMethod, need_times};
use crate::analysis::places::{Clustering, FirstValues, PlaceSettings, Region, visits};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::trajectory::Dataset;

/// Another method with a least dwell, as [`Method::with_min_dwell`] makes it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WithDwell {
    method: PlaceMethod,
    /// Those that the method does not read are at their defaults.
    values: PlaceSettings,
}

impl Method {
    /// The same method, which drops each place whose mean visit is shorter than `seconds`. With 0 it drops none.
    ///
    /// ```
    /// use whither::{Data, PlaceMethod};
    ///
    /// let ships = Data::open(&["sample:harbour"])?;
    /// let method = ships.method(PlaceMethod::Dbscan)?;
    /// let berths = ships.places_by(method.with_min_dwell(3600.0))?;
    /// assert!(berths.places.len() < ships.places_by(method)?.places.len());
    /// # Ok::<(), whither::Error>(())
    /// ```
    pub fn with_min_dwell(self, seconds: f64) -> Self {
        let values = self.finder().settings(PlaceSettings::default());
        let values = PlaceSettings { min_dwell_s: seconds, ..values };
        match self {
            _ if seconds != 0.0 => Self::WithDwell(WithDwell { method: self.kind(), values }),
            Self::WithDwell(own) => own.plain(),
            plain => plain,
        }
    }

    /// 0 if it has none.
    pub fn min_dwell_s(&self) -> f64 {
        if let Self::WithDwell(own) = self { own.values.min_dwell_s } else { 0.0 }
    }
}

impl WithDwell {
    /// Without the dwell.
    pub(super) fn plain(&self) -> Method {
        self.method.without_dwell(&self.values, &FirstValues::default())
    }
}

/// Any method, with its least dwell or with none.
pub(super) struct Dwelling {
    pub plain: Box<dyn PlaceFinder>,
    pub min_dwell_s: f64,
}

impl Dwelling {
    /// `text`, and the dwell in minutes between two `words` if there is one.
    fn after(&self, text: String, [before, after]: [&str; 2]) -> String {
        match self.min_dwell_s / 60.0 {
            0.0 => text,
            minutes => format!("{text}{before}{minutes} min{after}"),
        }
    }
}

impl PlaceFinder for Dwelling {
    fn name(&self) -> &'static str {
        self.plain.name()
    }

    fn label(&self) -> &'static str {
        self.plain.label()
    }

    fn values(&self) -> String {
        self.after(self.plain.values(), [", dwell ", ""])
    }

    fn main_values(&self) -> String {
        self.after(self.plain.main_values(), [", dwell ", ""])
    }

    fn sentence(&self) -> String {
        let words = [" Places whose mean visit lasted under ", " were dropped."];
        self.after(self.plain.sentence(), words)
    }

    fn is_valid(&self) -> bool {
        self.plain.is_valid() && (0.0..f64::INFINITY).contains(&self.min_dwell_s)
    }

    fn settings(&self, others: PlaceSettings) -> PlaceSettings {
        PlaceSettings { min_dwell_s: self.min_dwell_s, ..self.plain.settings(others) }
    }

    fn radius_parameter(&self) -> Option<&'static str> {
        // With a dwell, an empty map does not mean that the radius is too small.
        self.plain.radius_parameter().filter(|_| self.min_dwell_s == 0.0)
    }

    fn why_no_places(&self) -> String {
        match self.min_dwell_s / 60.0 {
            0.0 => self.plain.why_no_places(),
            minutes => format!("No place has a mean visit of {minutes} min. Try a shorter dwell."),
        }
    }

    fn radius_m(&self, region: &Region) -> Option<f64> {
        self.plain.radius_m(region)
    }

    fn thinned(&self, stride: usize) -> Option<Method> {
        // Visits cannot be timed from a few of their fixes.
        self.plain.thinned(stride).filter(|_| self.min_dwell_s == 0.0)
    }

    fn cluster(&self, data: &Dataset, token: &CancelToken) -> Result<Clustering> {
        let all = self.plain.cluster(data, token)?;
        if self.min_dwell_s == 0.0 { Ok(all) } else { all.dwelling(self.min_dwell_s, data, token) }
    }
}

impl Clustering {
    /// Only the places whose mean visit lasts `min_dwell_s`. The median would drop a home that is also
    /// passed, or whose receiver is off at night.
    pub fn dwelling(&self, min_dwell_s: f64, data: &Dataset, token: &CancelToken) -> Result<Self> {
        need_times(data, "A least dwell needs times, and these fixes have none.")?;
        let mut spare_s = vec![0.0; self.sizes.len()];
        visits::for_each(data, self, token, |visit| {
            spare_s[visit.place] += visit.spent_s - min_dwell_s
        })?;
        self.only(|place| spare_s[place] >= 0.0, token)
    }
}
