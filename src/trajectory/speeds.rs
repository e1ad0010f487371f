//! Recorded speeds in place of the computed ones.

use serde::{Deserialize, Serialize};

use super::Dataset;
use crate::error::{Error, Message, Result};
use crate::numbers::{parse_number, quantile, significant};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum SpeedUnit {
    #[value(name = "m/s")]
    MetresASecond,
    #[value(name = "km/h")]
    KilometresAnHour,
    #[value(name = "kn")]
    Knots,
    #[value(name = "mph")]
    MilesAnHour,
}

impl SpeedUnit {
    /// With each one's symbol, its metres a second, and what stands for it in a column's name.
    pub const ALL: [(Self, &str, f64, &[&str]); 4] = [
        (Self::MetresASecond, "m/s", 1.0, &["m/s", "mps"]),
        (Self::KilometresAnHour, "km/h", 1.0 / 3.6, &["km", "kph"]),
        (Self::Knots, "kn", 1852.0 / 3600.0, &["(kn", "_kn", "knot", "kts", "sog"]),
        (Self::MilesAnHour, "mph", 0.447_04, &["mph"]),
    ];
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SpeedColumn {
    pub name: String,
    /// By default what the name says, or else m/s.
    pub unit: Option<SpeedUnit>,
}

impl SpeedColumn {
    /// A fix with no recorded speed keeps the computed one. A unit that was not given must fit those.
    pub(super) fn apply(&self, data: &mut Dataset) -> Result<()> {
        let (attributes, lower) = (data.attributes.clone(), self.name.to_lowercase());
        let column = attributes.column(&self.name)?;
        let is_meant = |(unit, .., signs): &(_, _, _, &[&str])| {
            self.unit
                .map_or(signs.iter().any(|sign| lower.contains(sign)), |chosen| chosen == *unit)
        };
        let (unit, symbol, mps, _) =
            SpeedUnit::ALL.into_iter().find(is_meant).unwrap_or(SpeedUnit::ALL[0]);
        // AIS writes 102.3 knots where it has no speed.
        let is_known = |&speed: &f64| speed >= 0.0 && !(unit == SpeedUnit::Knots && speed == 102.3);
        let (mut ratios, mut known) = (Vec::new(), 0);
        for (speed_mps, &row) in data.speeds_mps.iter_mut().zip(&data.rows) {
            let Some(recorded) = parse_number(column.get(row)).filter(is_known) else { continue };
            ratios.extend(
                (*speed_mps > 1.0 && recorded > 0.0).then(|| (recorded * mps) as f32 / *speed_mps),
            );
            (*speed_mps, known) = ((recorded * mps) as f32, known + 1);
        }
        match quantile(&mut ratios, 0.5)
            .filter(|ratio| self.unit.is_none() && !(0.6..1.6).contains(ratio))
        {
            _ if known == 0 => {
                Err(Error::unsuitable(format!("The column \"{}\" holds no speeds.", self.name)))
            }
            Some(ratio) => Err(Error::unsuitable(
                Message::new(format!(
                    "In {symbol}, \"{}\" would be {} times the speed that the positions show.",
                    self.name,
                    significant(ratio.into(), 2)
                ))
                .remedy("Give its unit", "speed-unit", ""),
            )),
            None => {
                data.report.assume(format!(
                    "Speeds are the column \"{}\" in {symbol}, and computed where it is empty.",
                    self.name
                ));
                Ok(())
            }
        }
    }
}
