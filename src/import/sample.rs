//! The data sets inside the program. `sample-data/README.md` says where they come from.

use std::path::{Path, PathBuf};

use super::source::{Source, Store};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sample {
    Harbour,
    City,
}

impl Sample {
    pub const ALL: [Self; 2] = [Self::Harbour, Self::City];

    fn name(self) -> &'static str {
        match self {
            Self::Harbour => "harbour",
            Self::City => "city",
        }
    }

    /// What opens it, in place of a path.
    pub fn input(self) -> PathBuf {
        format!("sample:{}", self.name()).into()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Harbour => "New York harbour",
            Self::City => "La Serena (simulated)",
        }
    }

    pub fn is_simulated(self) -> bool {
        self == Self::City
    }

    /// The credit on the map.
    pub fn credit(self) -> &'static str {
        match self {
            Self::Harbour => "Ships: US Coast Guard AIS",
            Self::City => "Simulated trips",
        }
    }

    pub fn provenance(self) -> &'static str {
        match self {
            Self::Harbour => {
                "Real ships in New York harbour, from US Coast Guard AIS data, cut at berths."
            }
            Self::City => {
                "Simulated taxis and commuters, on streets © OpenStreetMap contributors. \
                 Results on them say nothing about real traffic."
            }
        }
    }

    pub(super) fn gzipped_table(self) -> &'static [u8] {
        match self {
            Self::Harbour => include_bytes!("../../sample-data/harbour.csv.gz"),
            Self::City => include_bytes!("../../sample-data/city.csv.gz"),
        }
    }

    /// The sample that `input` names, or `None` for a path.
    pub(super) fn named_by(input: &Path) -> Result<Option<Self>> {
        let Some(name) = input.to_str().and_then(|text| text.strip_prefix("sample:")) else {
            return Ok(None);
        };
        let unknown =
            || Error::file(input.display(), "the samples are sample:harbour and sample:city.");
        Self::ALL.into_iter().find(|sample| sample.name() == name).map(Some).ok_or_else(unknown)
    }

    pub(super) fn source(self) -> Source {
        let (name, bytes) = (self.name().to_owned(), self.gzipped_table().len());
        Source { name, ..Source::new(self.input(), Store::Sample(self), bytes, false) }
    }
}
