//! Values for some parameters, as text.

use super::{Parameter, Task};
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::scene::View;

/// Values for parameters, by the names and in the forms that the commands' flags have.
///
/// ```
/// let options = whither::Options::new().set("eps", 20)?.set("hours", "7-9")?.set("raw", true)?;
/// assert!(options.set("hours", "25-99").is_err());
/// # Ok::<(), whither::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options(Vec<(&'static str, String)>);

impl Options {
    /// Nothing is set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fails for an unknown name or a bad value. Setting a list again adds to it.
    pub fn set(mut self, name: &str, value: impl ToString) -> Result<Self> {
        let unknown = || Error::unsuitable(format!("There is no parameter \"{name}\"."));
        let (parameter, text) = (Parameter::named(name).ok_or_else(unknown)?, value.to_string());
        self.0.push((parameter.name, text));
        self.apply(&mut Settings::default(), &mut View::default()).map(|()| self)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.given().map(|(parameter, _)| parameter.name)
    }

    fn given(&self) -> impl Iterator<Item = (&'static Parameter, Vec<String>)> {
        Parameter::all().filter_map(|parameter| {
            let own = self.0.iter().filter(|(name, _)| *name == parameter.name);
            let texts: Vec<_> = own.map(|(_, text)| text.clone()).collect();
            (!texts.is_empty()).then_some((parameter, texts))
        })
    }

    pub(crate) fn apply(&self, settings: &mut Settings, view: &mut View) -> Result<()> {
        self.given().try_for_each(|(parameter @ Parameter { name, excludes, .. }, texts)| {
            let cause = match self.0.iter().find(|(other, _)| excludes.contains(other)) {
                Some((other, _)) => Err(format!("it cannot be given with {other}")),
                None => parameter.set(settings, view, &texts),
            };
            cause.map_err(|cause| {
                Error::unsuitable(format!("The value of {name} is refused: {cause}."))
            })
        })
    }

    /// Those that are set here but change nothing in the result of `task`, each with the reason.
    pub(crate) fn without_effect(
        &self,
        task: &Task,
        settings: &Settings,
        view: &View,
    ) -> Vec<(&'static str, String)> {
        let unread = |one: &Parameter| Some((one.name, task.why_unread(one, settings, view)?));
        self.given().filter_map(|(parameter, _)| unread(parameter)).collect()
    }
}
