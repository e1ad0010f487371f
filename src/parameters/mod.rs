//! The one table of all that a user can set. Flags, sliders, a project's checks, the copied command,
//! the methods text and the manual's tables come from it.

pub mod grid;
mod items;
mod options;
pub mod pages;
mod table;
mod task;
mod value;

pub use options::Options;
pub use table::{GROUPS, ParameterGroup};
pub use task::{Reader, Task};
pub use value::{Field, Limits, Number};

use crate::analysis::routes::Steps;
use crate::engine::Settings;
use crate::scene::View;

/// Something that a user can set.
pub struct Parameter {
    /// As a flag has it, without the dashes.
    pub name: &'static str,
    /// As the window has it.
    pub title: &'static str,
    /// What it does, in a sentence or two.
    pub(crate) help: &'static str,
    /// Where its first value comes from, unless that is a constant.
    pub first: &'static str,
    #[doc(hidden)]
    pub read_by: &'static [Reader],
    #[doc(hidden)]
    pub kind: ValueKind,
    /// What its slider reaches, given the first value. Typing may go further.
    #[doc(hidden)]
    pub slider: SliderRange,
    /// Its words in the methods text: the start of a sentence that it may share, and its own part,
    /// with `{}` for the value. Those that a method's own sentence gives have none.
    pub(crate) phrase: [&'static str; 2],
    /// Whether it has an effect beside the other values.
    only_if: fn(&Settings, &View) -> bool,
    /// What else changes when it is set.
    then: fn(&mut Settings, &mut View),
    /// The parameters that cannot be given with it.
    pub(crate) excludes: &'static [&'static str],
}

/// Where a parameter's value is kept.
type Accessor<Value> = for<'a> fn(&'a mut Settings, &'a mut View) -> &'a mut Value;

/// Says what a name should be, if it is not.
type Check = fn(&str) -> Result<(), &'static str>;

pub enum ValueKind {
    /// With its unit.
    Number(&'static str, Limits, Accessor<dyn Number>),
    /// With the form of its text.
    Text(&'static str, Accessor<dyn Field>),
    /// A name, which the function checks.
    Name(&'static str, Check, Accessor<Option<String>>),
    Switch(fn(&Settings) -> bool, fn(&mut Settings, bool)),
}

#[derive(Clone, Copy)]
pub enum SliderRange {
    Linear(f64, f64),
    Logarithmic(fn(f64) -> [f64; 2]),
}

impl Parameter {
    /// The whole table, in the order in which values are applied.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        GROUPS.iter().flat_map(|group| group.parameters)
    }

    /// The one with this [`Self::name`].
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|parameter| parameter.name == name)
    }

    /// What it does.
    pub fn description(&self) -> String {
        self.help.replace("{steps}", &Steps::syntax())
    }

    /// Such as `m/s`. It may be empty.
    pub fn unit(&self) -> &'static str {
        if let ValueKind::Number(unit, ..) = self.kind { unit } else { "" }
    }

    /// Its first value, or where that comes from. It is empty if that is none, or off.
    pub fn first_value(&self) -> String {
        let constant = self.texts(&Settings::default(), &View::default()).join(",");
        if self.first.is_empty() { constant } else { self.first.into() }
    }
}

#[doc(hidden)]
impl Parameter {
    /// For a name that the code itself gives.
    pub fn known(name: &str) -> &'static Self {
        Self::named(name).unwrap_or_else(|| panic!("the table has no parameter {name}"))
    }

    /// Minutes are kept as seconds.
    pub fn stored_per_unit(&self) -> f64 {
        if self.unit() == "min" { 60.0 } else { 1.0 }
    }

    /// In its unit; `None` if it is left to the data, or is no number.
    pub fn number(&self, settings: &Settings, view: &View) -> Option<f64> {
        let ValueKind::Number(_, _, at) = self.kind else { return None };
        Some(at(&mut settings.clone(), &mut view.clone()).get()? / self.stored_per_unit())
    }

    /// `None` goes back to the first value.
    pub fn set_number(&self, settings: &mut Settings, view: &mut View, value: Option<f64>) {
        let ValueKind::Number(_, _, at) = self.kind else { return };
        let value = value.or_else(|| self.number(&Settings::default(), &View::default()));
        at(settings, view).set(value.map(|value| value * self.stored_per_unit()));
    }

    /// What `read` makes of the value of a text.
    pub fn field<T>(
        &self,
        settings: &Settings,
        view: &View,
        read: fn(&dyn Field) -> T,
    ) -> Option<T> {
        let (settings, view) = (&mut settings.clone(), &mut view.clone());
        match self.kind {
            ValueKind::Text(_, at) => Some(read(at(settings, view))),
            ValueKind::Name(_, _, at) => Some(read(at(settings, view))),
            ValueKind::Number(..) | ValueKind::Switch(..) => None,
        }
    }

    /// What [`Self::set`] takes to give the present value; nothing if it has none, or is off.
    pub fn texts(&self, settings: &Settings, view: &View) -> Vec<String> {
        match self.kind {
            ValueKind::Number(..) => {
                self.number(settings, view).iter().map(f64::to_string).collect()
            }
            ValueKind::Switch(is_on, _) => {
                is_on(settings).then(|| "true".into()).into_iter().collect()
            }
            _ => self.field(settings, view, |field| field.texts()).unwrap_or_default(),
        }
    }

    /// Only a list takes more than the last of the `texts`, and with none a text is unset. The error says what it takes.
    pub fn set(
        &self,
        settings: &mut Settings,
        view: &mut View,
        texts: &[String],
    ) -> Result<(), String> {
        let last = texts.last().map_or("", |text| text);
        match self.kind {
            ValueKind::Number(_, range, _) => {
                let value = range.check(last.trim().parse().unwrap_or(f64::NAN))?;
                self.set_number(settings, view, Some(value));
            }
            ValueKind::Text(_, at) => at(settings, view).assign(texts)?,
            ValueKind::Name(_, check, at) => {
                *at(settings, view) =
                    texts.last().map(|name| check(name).map(|()| name.clone())).transpose()?
            }
            ValueKind::Switch(_, set) => set(settings, last.parse().or(Err("give true or false"))?),
        }
        (self.then)(settings, view);
        Ok(())
    }

    /// Refuses a value that was not set from text, as [`Self::set`] would.
    pub fn check(&self, settings: &Settings, view: &View) -> Result<(), String> {
        match self.kind {
            ValueKind::Number(_, range, _) => {
                self.number(settings, view).map_or(Ok(()), |value| range.check(value).map(drop))
            }
            ValueKind::Name(_, check, _) => {
                Ok(self.texts(settings, view).iter().try_for_each(|name| check(name))?)
            }
            _ => self.field(settings, view, |field| field.check()).unwrap_or(Ok(())),
        }
    }

    /// Its part of a sentence of the methods text, if it has one and is not at its first value.
    pub(crate) fn words(&self, settings: &Settings, view: &View) -> Option<String> {
        let texts = self.texts(settings, view);
        let is_usual = texts == self.texts(&Settings::default(), &View::default());
        let is_said = !is_usual && !self.phrase[1].is_empty() && (self.only_if)(settings, view);
        let value = self.field(settings, view, |field| field.words()).unwrap_or(texts.concat());
        is_said.then(|| self.phrase[1].replace("{}", &value))
    }
}
