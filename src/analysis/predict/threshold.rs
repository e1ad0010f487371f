//! When DPTS is sure enough to overrule BDP.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Threshold {
    /// Its confidence exceeds α.
    Static(f64),
    /// Its confidence exceeds α times BDP's.
    Dynamic(f64),
}

impl Threshold {
    /// The paper's best values.
    pub const STATIC: Self = Self::Static(0.05);
    pub const DYNAMIC: Self = Self::Dynamic(0.4);

    pub fn alpha(self) -> f64 {
        let (Self::Static(alpha) | Self::Dynamic(alpha)) = self;
        alpha
    }

    /// The confidence that DPTS must exceed.
    pub fn bar(self, bdp_confidence: f64) -> f64 {
        match self {
            Self::Static(alpha) => alpha,
            Self::Dynamic(alpha) => alpha * bdp_confidence,
        }
    }
}

impl Default for Threshold {
    fn default() -> Self {
        Self::DYNAMIC
    }
}

impl FromStr for Threshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once(':').map(|(kind, alpha)| (kind, alpha.parse::<f64>())) {
            Some(("static", Ok(alpha))) if (0.0..=1.0).contains(&alpha) => Ok(Self::Static(alpha)),
            Some(("dynamic", Ok(alpha))) if alpha >= 0.0 && alpha.is_finite() => {
                Ok(Self::Dynamic(alpha))
            }
            _ => Err("a threshold is static:A with A from 0 to 1, or dynamic:A with A from 0"),
        }
    }
}

impl fmt::Display for Threshold {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Static(alpha) => write!(f, "static:{alpha}"),
            Self::Dynamic(alpha) => write!(f, "dynamic:{alpha}"),
        }
    }
}
