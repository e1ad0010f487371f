//! How each type of value is read from text and written.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use jiff::civil::Date;

use super::value::{Field, Item};
use crate::analysis::evaluate::SplitBy;
use crate::analysis::next_place::Sequence;
use crate::analysis::places::{Per, PlaceMethod, RegionRule};
use crate::analysis::predict::{Features, Predictor, Threshold};
use crate::analysis::routes::Steps;
use crate::geo::{Bounds, Geofence, Zone};
use crate::import::{ColumnChoice, Crs, DateOrder, read_zones};
use crate::numbers::listed;
use crate::scene::figure::{FilmSize, Kind, MapOf, PanelTitle};
use crate::scene::time::{MapSplit, TimeFold};
use crate::scene::trips::Colouring;
use crate::scene::{Varied, View};
use crate::trajectory::{
    Condition, Preparation, Preset, SpeedColumn, SpeedUnit, TimeFilter, WEEKDAYS, weekday_named,
};

/// Types that parse and print as they are, each with what else it overrides.
macro_rules! parsed {
    ($($parsed:ty { $($more:item)* })*) => {$(
        impl Item for $parsed {
            fn read(text: &str) -> Result<Self, String> {
                text.parse::<Self>().map_err(|error| error.to_string())
            }
            fn text(&self) -> String {
                self.to_string()
            }
            $($more)*
        }
    )*};
}

parsed! {
    String {} Bounds {} u64 {} Date {} Threshold {} Features {}
    Varied {
        const SEPARATOR: Option<char> = None;
    }
    Condition {
        const SEPARATOR: Option<char> = None;
        const JOINT: &str = "and";
    }
    TimeFilter {
const SEPARATOR: Option<char> = None;
fn item_words(&self) -> String {
let clock = if self.span_ms.is_some() { " (dates in UTC)" } else { "" };
self.words(&jiff::tz::TimeZone::UTC) + clock
}
}
Crs {
        /// Reading refuses a system that cannot be placed, where the user can name another.
        fn check_item(&self) -> Result<(), String> {
            Ok(())
        }
    }
    Steps {
        /// Each step has been checked as it was made.
        fn check_item(&self) -> Result<(), String> {
            self.0.first().map(drop).ok_or("give a step".into())
        }
    }
}

macro_rules! choices {
    ($($choice:ty),*) => {$(
        impl Item for $choice {
            fn read(text: &str) -> Result<Self, String> {
                let names: Vec<_> = Self::value_variants().iter().map(Item::text).collect();
                ValueEnum::from_str(text, false).map_err(|_| format!("give {}", listed(&names, "or")))
            }
            fn text(&self) -> String {
                self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
            }
            fn item_choices() -> Vec<PossibleValue> {
                Self::value_variants().iter().filter_map(ValueEnum::to_possible_value).collect()
            }
        }
    )*};
}
choices!(DateOrder, Preset, SpeedUnit, PlaceMethod, RegionRule, Per, SplitBy, Sequence);
choices!(Predictor, Kind, MapOf, Colouring, TimeFold);

/// A box, a polygon as well-known text, or the zones of a file: all, or the one that follows a colon.
impl Item for Geofence {
    fn read(text: &str) -> Result<Self, String> {
        let ending =
            |ending: &str| text.to_ascii_lowercase().find(ending).map(|at| at + ending.len());
        let Some((path, name)) =
            ending(".geojson").or(ending(".json")).map(|end| text.split_at(end))
        else {
            return match text.contains('(') {
                true => Ok(Self::Zone(Zone::from_wkt(String::new(), text)?)),
                false => text.parse().map(Self::Box),
            };
        };
        let (path, name) = name.strip_prefix(':').map_or((text, None), |name| (path, Some(name)));
        let zones = read_zones(path.as_ref())
            .map_err(|error| error.to_string().trim_end_matches('.').to_owned())?;
        let chosen: Vec<_> =
            zones.iter().filter(|zone| name.is_none_or(|name| zone.name == name)).collect();
        let mut zone = Zone::union(&chosen).ok_or("the file has no zone of that name")?;
        (zone.name, zone.file) = (name.unwrap_or_default().into(), Some(path.into()));
        Ok(Self::Zone(zone))
    }
    fn text(&self) -> String {
        match self {
            Self::Box(bounds) => bounds.to_string(),
            Self::Zone(zone) => zone.wkt(),
        }
    }
    fn item_words(&self) -> String {
        let Bounds { west, south, east, north } = self.bounds();
        let around = format!("from longitude {west} to {east} and latitude {south} to {north}");
        match self {
            Self::Box(_) => format!("the box {around}"),
            Self::Zone(zone) if zone.name.is_empty() => format!("a zone that reaches {around}"),
            Self::Zone(zone) => format!("the zone \"{}\", which reaches {around}", zone.name),
        }
    }
}

impl Item for MapSplit {
    fn read(text: &str) -> Result<Self, String> {
        Ok(text.to_owned().into())
    }
    fn text(&self) -> String {
        self.to_string()
    }
}

impl Item for FilmSize {
    fn read(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| (160..=4096).contains(side));
        let sides = text
            .split_once(['x', '×'])
            .and_then(|(width, height)| Some([side(width)?, side(height)?]));
        Ok(Self(sides.ok_or("give a width and a height from 160 to 4096, such as 1280x720")?))
    }
    fn text(&self) -> String {
        format!("{}x{}", self.0[0], self.0[1])
    }
}

impl Item for PathBuf {
    fn read(text: &str) -> Result<Self, String> {
        Ok(text.into())
    }
    fn text(&self) -> String {
        self.display().to_string()
    }
}

impl Item for PanelTitle {
    const SEPARATOR: Option<char> = None;
    fn read(text: &str) -> Result<Self, String> {
        Ok(Self(text.into()))
    }
    fn text(&self) -> String {
        self.0.clone()
    }
}

impl Item for SpeedColumn {
    fn read(name: &str) -> Result<Self, String> {
        Ok(Self { name: name.into(), unit: None })
    }
    fn text(&self) -> String {
        self.name.clone()
    }
}

/// The first and the last hour.
impl Item for [u8; 2] {
    fn read(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let hour = |text: &str| text.trim().parse().ok().filter(|&hour| hour < 24);
        Ok(hour(first).zip(hour(last)).ok_or("give hours from 0 to 23, such as 7-9")?.into())
    }
    fn text(&self) -> String {
        format!("{}-{}", self[0], self[1])
    }
    fn item_words(&self) -> String {
        format!("{}:00 to {}:59", self[0], self[1])
    }
}

/// A weekday, from 0 for Monday.
impl Item for u8 {
    fn read(text: &str) -> Result<Self, String> {
        Ok(weekday_named(text.trim().trim_end_matches('.')).ok_or("give days such as sat,sun")?)
    }
    fn text(&self) -> String {
        self.item_words().to_lowercase()
    }
    fn item_words(&self) -> String {
        WEEKDAYS.get(usize::from(*self)).copied().unwrap_or_default().into()
    }
}

impl Field for ColumnChoice {
    fn texts(&self) -> Vec<String> {
        let pairs =
            self.clone().roles().map(|(role, name)| Some(format!("{role}={}", name.as_ref()?)));
        pairs.into_iter().flatten().collect::<Vec<_>>().texts()
    }
    fn assign(&mut self, texts: &[String]) -> Result<(), String> {
        texts.join(",").parse().map(|choice| *self = choice)
    }
    fn words(&self) -> String {
        let roles = self.clone().roles().map(|(role, name)| match name.as_deref()? {
            "" => Some(format!("no column as {role}")),
            name => Some(format!("\"{name}\" as {role}")),
        });
        listed(&roles.into_iter().flatten().collect::<Vec<_>>(), "and")
    }
}

/// As the preset that it is, if any.
impl Field for Preparation {
    fn texts(&self) -> Vec<String> {
        Preset::of(self).texts()
    }
    fn assign(&mut self, texts: &[String]) -> Result<(), String> {
        Preset::read(&texts.concat()).map(|preset| *self = preset.preparation())
    }
    fn words(&self) -> String {
        Preset::of(self).map(Preset::title).unwrap_or_default().into()
    }
    fn choices(&self) -> Vec<PossibleValue> {
        Preset::item_choices()
    }
}

/// As the predictors that it shows, of which the first is explained.
impl Field for View {
    fn texts(&self) -> Vec<String> {
        self.shown_predictors().texts()
    }
    fn assign(&mut self, texts: &[String]) -> Result<(), String> {
        let mut shown = Vec::<Predictor>::new();
        shown.assign(texts)?;
        self.hidden_predictors =
            Predictor::ALL.into_iter().filter(|one| !shown.contains(one)).collect();
        self.explained = shown.first().copied().unwrap_or(self.explained);
        Ok(())
    }
    fn is_list(&self) -> bool {
        true
    }
}
