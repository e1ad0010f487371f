//! The papers' selections of their data.

use serde::{Deserialize, Serialize};

use super::{FixSelection, Preparation, TripSelection};
use crate::geo::Bounds;

/// A named preparation, with cleaning off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Preset {
    /// From Cabspotting: the fares that leave San Francisco's Caltrain station
    Caltrain,
    /// From Porto's taxis: the trips that leave São Bento station
    SaoBento,
    /// From GeoLife: the cars and taxis in Beijing
    GeolifeCars,
}

impl Preset {
    pub const ALL: [Self; 3] = [Self::Caltrain, Self::SaoBento, Self::GeolifeCars];

    /// The one that gives `how`, in any time zone.
    pub fn of(how: &Preparation) -> Option<Self> {
        let in_zone = |own| Preparation { time_zone: how.time_zone.clone(), ..own };
        Self::ALL.into_iter().find(|preset| in_zone(preset.preparation()) == *how)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Caltrain => "Caltrain (Cabspotting)",
            Self::SaoBento => "São Bento (Porto)",
            Self::GeolifeCars => "Cars in Beijing (GeoLife)",
        }
    }

    pub fn preparation(self) -> Preparation {
        let taxis =
            TripSelection { min_fixes: Some(3), max_speed_mps: Some(25.0), ..<_>::default() };
        match self {
            Self::Caltrain => Preparation {
                trips: TripSelection {
                    starts_in: Some(
                        Bounds::new(-122.395995, 37.776195, -122.394005, 37.777195).into(),
                    ),
                    stays_in: Some(
                        Bounds::new(-122.457515, 37.747525, -122.371015, 37.816295).into(),
                    ),
                    limit_approach: true,
                    ..taxis
                },
                ..Preparation::raw()
            },
            Self::SaoBento => Preparation {
                trips: TripSelection {
                    starts_in: Some(Bounds::new(-8.611090, 41.145080, -8.610400, 41.145970).into()),
                    ends_in: Some(Bounds::new(-8.6517, 41.1135, -8.5752, 41.1753).into()),
                    max_fixes: Some(60),
                    ..taxis
                },
                ..Preparation::raw()
            },
            Self::GeolifeCars => Preparation {
                fixes: FixSelection {
                    modes: vec!["car".into(), "taxi".into()],
                    within: Some(Bounds::new(115.70, 39.40, 117.37, 41.03).into()),
                    ..FixSelection::default()
                },
                one_fix_a_second: true,
                median_fixes: 5,
                ..Preparation::raw()
            },
        }
    }
}
