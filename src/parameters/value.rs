//! The shapes of value that parameters have: a number in a range, or items to and from text.

use std::fmt;

use clap::builder::PossibleValue;

use crate::numbers::listed;

/// The numbers that a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limits {
    Positive,
    Within(f64, f64),
    Whole(f64, f64),
    Odd,
}

impl Limits {
    pub(super) fn check(self, value: f64) -> Result<f64, String> {
        let holds = match self {
            Self::Positive => value > 0.0,
            Self::Within(least, most) => (least..=most).contains(&value),
            Self::Whole(least, most) => (least..=most).contains(&value) && value.fract() == 0.0,
            Self::Odd => value % 2.0 == 1.0,
        };
        if holds && value.is_finite() { Ok(value) } else { Err(format!("give {self}")) }
    }

    /// The value in it that is nearest to `value`. Of two, the one further from `before`.
    pub fn nearest(self, value: f64, before: f64) -> f64 {
        match self {
            Self::Positive => value.max(f64::MIN_POSITIVE),
            Self::Within(least, most) | Self::Whole(least, most) => value.clamp(least, most),
            Self::Odd if value % 2.0 == 0.0 => (value + (value - before).signum()).max(1.0),
            Self::Odd => value,
        }
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let up_to =
            |most: &f64| if most.is_finite() { format!(" to {most}") } else { String::new() };
        match self {
            Self::Positive => f.write_str("a number above 0"),
            Self::Within(least, most) => write!(f, "a number from {least}{}", up_to(most)),
            Self::Whole(least, most) => write!(f, "a whole number from {least}{}", up_to(most)),
            Self::Odd => f.write_str("an odd whole number"),
        }
    }
}

/// A setting that is a number, or is left to the data.
pub trait Number {
    fn get(&self) -> Option<f64>;
    fn set(&mut self, value: Option<f64>);
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Number for $number {
            fn get(&self) -> Option<f64> {
                Some(*self as f64)
            }
            fn set(&mut self, value: Option<f64>) {
                *self = value.map_or(*self, |value| value as $number);
            }
        }
        impl Number for Option<$number> {
            fn get(&self) -> Option<f64> {
                self.map(|value| value as f64)
            }
            fn set(&mut self, value: Option<f64>) {
                *self = value.map(|value| value as $number);
            }
        }
    )*};
}
numbers!(f64, usize);

/// Any other setting.
pub trait Field {
    fn texts(&self) -> Vec<String>;
    fn assign(&mut self, texts: &[String]) -> Result<(), String>;
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
    /// For a sentence.
    fn words(&self) -> String {
        self.texts().concat()
    }
    /// All its values, if they are few.
    fn choices(&self) -> Vec<PossibleValue> {
        Vec::new()
    }
    fn is_list(&self) -> bool {
        false
    }
}

/// One value of a [`Field`].
pub trait Item: Sized {
    /// Between the items of a list. With none, each has a text of its own.
    const SEPARATOR: Option<char> = Some(',');
    const JOINT: &str = "or";
    fn read(text: &str) -> Result<Self, String>;
    fn text(&self) -> String;
    fn check_item(&self) -> Result<(), String> {
        Self::read(&self.text()).map(drop)
    }
    fn item_words(&self) -> String {
        self.text()
    }
    fn item_choices() -> Vec<PossibleValue> {
        Vec::new()
    }
}

/// What holds items: one, at most one, or a list.
pub trait Items {
    type Item: Item;
    const IS_LIST: bool = false;
    fn items(&self) -> &[Self::Item];
    fn fill(&mut self, items: Vec<Self::Item>);
}

impl<T: Item> Items for T {
    type Item = T;
    fn items(&self) -> &[T] {
        std::slice::from_ref(self)
    }
    fn fill(&mut self, items: Vec<T>) {
        items.into_iter().for_each(|item| *self = item);
    }
}

impl<T: Item> Items for Option<T> {
    type Item = T;
    fn items(&self) -> &[T] {
        self.as_slice()
    }
    fn fill(&mut self, mut items: Vec<T>) {
        *self = items.pop();
    }
}

impl<T: Item> Items for Vec<T> {
    type Item = T;
    const IS_LIST: bool = true;
    fn items(&self) -> &[T] {
        self
    }
    fn fill(&mut self, items: Self) {
        *self = items;
    }
}

impl<T: Items> Field for T {
    fn texts(&self) -> Vec<String> {
        let texts: Vec<_> =
            self.items().iter().map(Item::text).filter(|text| !text.is_empty()).collect();
        match T::Item::SEPARATOR {
            Some(separator) if !texts.is_empty() => vec![texts.join(&separator.to_string())],
            _ => texts,
        }
    }
    fn assign(&mut self, texts: &[String]) -> Result<(), String> {
        let parts = texts
            .iter()
            .flat_map(|text| text.split(|c| T::IS_LIST && Some(c) == T::Item::SEPARATOR));
        parts.map(Item::read).collect::<Result<_, _>>().map(|items| self.fill(items))
    }
    fn check(&self) -> Result<(), String> {
        self.items().iter().try_for_each(Item::check_item)
    }
    fn words(&self) -> String {
        listed(&self.items().iter().map(Item::item_words).collect::<Vec<_>>(), T::Item::JOINT)
    }
    fn choices(&self) -> Vec<PossibleValue> {
        T::Item::item_choices()
    }
    fn is_list(&self) -> bool {
        T::IS_LIST
    }
}
