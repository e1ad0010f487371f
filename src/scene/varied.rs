//! A parameter with the values that a grid gives it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Written like `epsilon=3,10,30`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Varied {
    /// That of a parameter of places, or of a step of the routes.
    pub name: String,
    pub values: Vec<f64>,
}

impl Varied {
    /// Its values, as in `3,10,30`.
    pub fn listed(&self) -> String {
        self.values.iter().map(f64::to_string).collect::<Vec<_>>().join(",")
    }
}

impl FromStr for Varied {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, values) =
            text.rsplit_once('=').ok_or("give a name and its values, as in epsilon=3,10,30")?;
        let number = |text: &str| {
            let value = text.parse().ok().filter(|value: &f64| value.is_finite());
            value.ok_or(format!("\"{text}\" is no number"))
        };
        let values = values.split([',', ';', ' ']).filter(|text| !text.is_empty()).map(number);
        match values.collect::<Result<Vec<_>, _>>()? {
            values if values.is_empty() => Err(format!("give {name} at least one value")),
            values => Ok(Self { name: name.trim().into(), values }),
        }
    }
}

impl fmt::Display for Varied {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.name, self.listed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_it_writes_and_refuses_nonsense() {
        assert_eq!("omega= 0.5, 3".parse::<Varied>().unwrap().to_string(), "omega=0.5,3");
        for bad in ["omega", "omega=", "omega=1,x", "omega=nan"] {
            assert!(bad.parse::<Varied>().is_err(), "{bad}");
        }
    }
}
