//! The table itself, in groups.

mod data;
mod figure;
mod methods;
mod time;

use super::{Accessor, Check, Field, Limits, Number, Parameter, Reader, SliderRange, ValueKind};
use crate::engine::Settings;
use crate::scene::View;

/// Parameters that belong together.
pub struct ParameterGroup {
    pub title: &'static str,
    /// The commands that take them. With none, all do, and so does the window.
    pub commands: &'static [&'static str],
    pub parameters: &'static [Parameter],
}

/// A later value refines an earlier one.
pub static GROUPS: [ParameterGroup; 14] = [
    group("Reading", &[], data::READING),
    group("Cleaning and cutting", &[], data::CLEANING),
    group("Selecting", &[], data::SELECTING),
    group("Smoothing, speeds and zone", &[], data::REFINING),
    group("Chance", &[], methods::SAMPLING),
    group("Base map", &[], figure::BASE_MAP),
    group("Figures", &["figure"], figure::FIGURE),
    group("Films", &["figure"], time::FILMS),
    group("Flows", &["flows", "figure"], time::FLOWS),
    group("Places", &["places", "next-place", "sweep", "figure"], methods::PLACES),
    group("Routes", &["routes", "predict", "evaluate", "sweep", "figure"], methods::ROUTES),
    group("Predictors", &["predict", "evaluate", "sweep", "figure"], methods::PREDICTORS),
    group("Unseen trips", &["evaluate", "sweep", "figure"], methods::EVALUATION),
    group("Next place", &["next-place", "sweep", "figure"], methods::NEXT_PLACE),
];

const fn group(
    title: Text,
    commands: &'static [Text],
    parameters: &'static [Parameter],
) -> ParameterGroup {
    ParameterGroup { title, commands, parameters }
}

const NO_LIMIT: f64 = f64::INFINITY;

const fn entry(name: &'static str, title: &'static str, kind: ValueKind) -> Parameter {
    Parameter {
        name,
        title,
        kind,
        help: "",
        first: "",
        read_by: &[Reader::Preparation],
        slider: SliderRange::Linear(0.0, 1.0),
        phrase: ["", ""],
        only_if: |_, _| true,
        then: |_, _| {},
        excludes: &[],
    }
}

type Text = &'static str;

const fn number(
    name: Text,
    title: Text,
    unit: Text,
    range: Limits,
    at: Accessor<dyn Number>,
) -> Parameter {
    entry(name, title, ValueKind::Number(unit, range, at))
}

const fn text(name: Text, title: Text, form: Text, at: Accessor<dyn Field>) -> Parameter {
    entry(name, title, ValueKind::Text(form, at))
}

const fn name(
    name: Text,
    title: Text,
    form: Text,
    check: Check,
    at: Accessor<Option<String>>,
) -> Parameter {
    entry(name, title, ValueKind::Name(form, check, at))
}

const fn switch(
    name: Text,
    title: Text,
    is_on: fn(&Settings) -> bool,
    set: fn(&mut Settings, bool),
) -> Parameter {
    entry(name, title, ValueKind::Switch(is_on, set))
}

/// Each sets the field of its name.
impl Parameter {
    const fn help(self, help: Text) -> Self {
        Self { help, ..self }
    }

    const fn first(self, first: Text) -> Self {
        Self { first, ..self }
    }

    const fn read_by(self, read_by: &'static [Reader]) -> Self {
        Self { read_by, ..self }
    }

    const fn slider(self, slider: SliderRange) -> Self {
        Self { slider, ..self }
    }

    const fn phrase(self, start: Text, own: Text) -> Self {
        Self { phrase: [start, own], ..self }
    }

    const fn only_if(self, only_if: fn(&Settings, &View) -> bool) -> Self {
        Self { only_if, ..self }
    }

    const fn then(self, then: fn(&mut Settings, &mut View)) -> Self {
        Self { then, ..self }
    }

    const fn excludes(self, excludes: &'static [Text]) -> Self {
        Self { excludes, ..self }
    }
}
