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
use crate::geo::Bounds;
use crate::import::{ColumnChoice, Crs, DateOrder};
use crate::numbers::listed;
use crate::scene::figure::{Kind, MapOf, PanelTitle};
use crate::scene::trips::Colouring;
use crate::scene::{Varied, View};
use crate::trajectory::{Condition, Preparation, Preset, SpeedColumn, SpeedUnit, WEEKDAYS};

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
    String {} u64 {} Date {} Threshold {} Features {}
    Varied {
        const SEPARATOR: Option<char> = None;
    }
    Condition {
        const SEPARATOR: Option<char> = None;
        const JOINT: &str = "and";
    }
    Bounds {
        fn item_words(&self) -> String {
            let Self { west, south, east, north } = self;
            format!("the box from longitude {west} to {east} and latitude {south} to {north}")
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
choices!(Predictor, Kind, MapOf, Colouring);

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
        let start = text.get(..3).filter(|_| !text.contains('-')).unwrap_or_default();
        let day = (0..).zip(WEEKDAYS).find(|(_, day)| start.eq_ignore_ascii_case(day));
        Ok(day.ok_or("give days such as sat,sun")?.0)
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
