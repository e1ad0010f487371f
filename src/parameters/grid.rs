//! The cells of a grid of maps: one or two parameters, each at several values.

use super::{Limits, Parameter, Reader, ValueKind};
use crate::analysis::places::PlaceMethod;
use crate::analysis::routes::{Criterion, Step, Steps, usual_reach_m};
use crate::engine::{Analysis, Settings};
use crate::error::{Error, Result};
use crate::numbers::{listed, significant};
use crate::scene::{Varied, View};

pub const MOST_CELLS: usize = 64;

/// What the maps of a grid show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GridOf {
    Places(PlaceMethod),
    Routes,
}

/// Something that a grid can vary.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub title: String,
    pub unit: &'static str,
    /// The value in use.
    pub value: Option<f64>,
    /// Then no cell gives the result in use, as smaller clusters have smaller values.
    pub is_upper_limit: bool,
    is_whole: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    /// Such as `ε 10 m²/s, ω 3 m/s`.
    pub label: String,
    /// That of each varied parameter.
    pub values: Vec<f64>,
    pub settings: Settings,
}

impl GridOf {
    /// The routes if a step is varied, and otherwise the places of `method`.
    pub fn suiting(varied: &[Varied], method: PlaceMethod) -> Self {
        let is_step =
            |one: &Varied| Criterion::named(one.name.split(':').next().unwrap_or("")).is_ok();
        if varied.first().is_some_and(is_step) { Self::Routes } else { Self::Places(method) }
    }

    /// With every value that is left to the data filled in, so that varying one moves no other.
    fn filled(self, analysis: &Analysis) -> Result<Settings> {
        let mut settings = analysis.settings().clone();
        match self {
            Self::Places(method) => {
                settings.places = analysis.method(method)?.finder().settings(settings.places)
            }
            Self::Routes => settings.predict.steps = Some(analysis.steps()),
        }
        Ok(settings)
    }

    /// What can be varied, the most telling first.
    pub fn variables(self, analysis: &Analysis) -> Result<Vec<Variable>> {
        let settings = self.filled(analysis)?;
        let of_parameter = |one: &Parameter| Variable {
            name: one.name.into(),
            title: one.title.into(),
            unit: one.unit(),
            value: one.number(&settings, &View::default()),
            is_upper_limit: false,
            is_whole: matches!(one.kind, ValueKind::Number(_, Limits::Whole(..), _)),
        };
        let data = analysis.data();
        let first = |by: &Criterion| {
            (by.first_value)(data.trip_count(), usual_reach_m(data, &data.all_trips()))
        };
        let steps = analysis.steps();
        let of_step = |(number, step): (usize, &Step)| Variable {
            name: step.name(),
            title: step.name(),
            unit: step.criterion.unit,
            value: step.value.or_else(|| Some(first(step.criterion))),
            is_upper_limit: steps.is_left_to_each(number),
            is_whole: step.criterion.is_whole,
        };
        Ok(match self {
            Self::Places(method) => parameters_of(method).map(of_parameter).collect(),
            Self::Routes => steps.0.iter().enumerate().rev().map(of_step).collect(),
        })
    }

    /// Three values of the first variable by two of the second, around those in use.
    pub fn around(self, analysis: &Analysis) -> Result<Vec<Varied>> {
        let variables = self.variables(analysis)?;
        Ok(variables.iter().zip([3, 2]).map(|(variable, count)| variable.around(count)).collect())
    }

    /// Those of the `chosen` that can be varied now, or else [`Self::around`]. What was chosen for
    /// another method, or for other steps, waits until those are back.
    pub fn usable(self, chosen: &[Varied], analysis: &Analysis) -> Result<Vec<Varied>> {
        let variables = self.variables(analysis)?;
        let is_read = |one: &&Varied| variables.iter().any(|variable| variable.name == one.name);
        let varied: Vec<_> = chosen.iter().filter(is_read).cloned().collect();
        if varied.is_empty() { self.around(analysis) } else { Ok(varied) }
    }

    /// Gives the `varied` parameters the `values` of a cell. `steps` are those in use.
    pub fn apply(
        self,
        (varied, values): (&[Varied], &[f64]),
        steps: &Steps,
        settings: &mut Settings,
    ) -> Result<()> {
        let mut steps = steps.clone();
        for (Varied { name, .. }, &value) in varied.iter().zip(values) {
            let refused = |cause| Error::unsuitable(format!("{name} cannot be {value}: {cause}."));
            match self {
                Self::Places(method) => parameter_of(method, name)?
                    .set(settings, &mut View::default(), &[value.to_string()])
                    .map_err(refused)?,
                Self::Routes => {
                    let names: Vec<_> = steps.0.iter().map(Step::name).collect();
                    let at = names.iter().rposition(|own| own == name);
                    let at = at.ok_or_else(|| unread("The routes have no step", name, &names))?;
                    let read = format!("{name}:{value}").parse::<Steps>().map_err(refused)?;
                    steps.0.splice(at..=at, read.0);
                    settings.predict.steps = Some(steps.clone());
                }
            }
        }
        Ok(())
    }
}

impl Variable {
    /// Up to `count` values, each three times the last. The value in use is the first of two, and
    /// the second of more.
    pub fn around(&self, count: usize) -> Varied {
        let first = if count > 2 { -1 } else { 0 };
        let middle = self.value.filter(|&value| value > 0.0).unwrap_or(3.0);
        let value = |power: i32| match significant(middle * 3f64.powi(power), 2) {
            _ if power == 0 => middle,
            value if self.is_whole => value.round().max(1.0),
            value => value,
        };
        let mut values: Vec<_> = (first..).take(count).map(value).collect();
        values.dedup();
        Varied { name: self.name.clone(), values }
    }
}

/// Refuses a grid that could not be drawn, before any work.
pub fn check(varied: &[Varied], of: GridOf) -> Result<()> {
    let names: Vec<_> = varied.iter().map(|one| &*one.name).collect();
    let cells = varied.iter().fold(1usize, |cells, one| cells.saturating_mul(one.values.len()));
    let cause = match names[..] {
        [_, _, _, ..] => {
            format!("A grid varies one or two parameters, not {}.", listed(&names, "and"))
        }
        [first, second] if first == second => format!("{first} is varied twice."),
        _ if !(1..=MOST_CELLS).contains(&cells) => format!(
            "Varying {} gives {cells} cells, and a grid has 1 to {MOST_CELLS}.",
            listed(&names, "and")
        ),
        _ => {
            let GridOf::Places(method) = of else { return Ok(()) };
            return names.iter().try_for_each(|name| parameter_of(method, name).map(drop));
        }
    };
    Err(Error::unsuitable(cause))
}

/// Row by row: the first of the `varied` runs across, and the second down.
pub fn cells(varied: &[Varied], of: GridOf, analysis: &Analysis) -> Result<Vec<Cell>> {
    check(varied, of)?;
    let (base, variables, steps) =
        (of.filled(analysis)?, of.variables(analysis)?, analysis.steps());
    let mut all = vec![Vec::new()];
    for one in varied {
        let with = |&value: &f64| all.iter().map(move |before| [&before[..], &[value]].concat());
        all = one.values.iter().flat_map(with).collect();
    }
    let cell = |values: Vec<f64>| {
        let mut settings = base.clone();
        of.apply((varied, &values), &steps, &mut settings)?;
        let words = varied.iter().zip(&values).filter_map(|(one, value)| {
            let Variable { title, unit, .. } = variables.iter().find(|own| own.name == one.name)?;
            Some(format!("{title} {value} {unit}").trim_end().to_owned())
        });
        Ok(Cell { label: words.collect::<Vec<_>>().join(", "), values, settings })
    };
    all.into_iter().map(cell).collect()
}

fn parameters_of(method: PlaceMethod) -> impl Iterator<Item = &'static Parameter> {
    let is_read = move |one: &&Parameter| {
        one.read_by.contains(&Reader::Places(method)) && matches!(one.kind, ValueKind::Number(..))
    };
    Parameter::all().filter(is_read)
}

fn parameter_of(method: PlaceMethod, name: &str) -> Result<&'static Parameter> {
    parameters_of(method).find(|one| one.name == name).ok_or_else(|| {
        let names: Vec<_> = parameters_of(method).map(|one| one.name).collect();
        unread(&format!("{} reads no number", method.name()), name, &names)
    })
}

fn unread(cause: &str, name: &str, names: &[impl AsRef<str>]) -> Error {
    Error::unsuitable(format!("{cause} called {name}. A grid can vary {}.", listed(names, "or")))
}
