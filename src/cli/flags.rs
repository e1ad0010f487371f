//! A flag for each parameter of the table.

use clap::builder::{PossibleValuesParser, ValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, Id};

use crate::core::parameters::{GROUPS, ValueKind};
use crate::core::scene::View;
use crate::core::{Options, Parameter, Settings};

/// The flags of `command`, or of the window if that is empty. Its own come first.
pub(super) fn of(command: &'static str) -> impl Iterator<Item = Arg> {
    let own = GROUPS.iter().filter(move |group| group.commands.contains(&command));
    own.chain(GROUPS.iter().filter(|group| group.commands.is_empty())).flat_map(|group| {
        group.parameters.iter().map(|parameter| flag(parameter).help_heading(group.title))
    })
}

fn flag(parameter: &'static Parameter) -> Arg {
    let (settings, view) = (&Settings::default(), &View::default());
    let unit = Some(parameter.unit())
        .filter(|unit| !unit.is_empty())
        .map(|unit| format!(" [unit: {unit}]"));
    let first = Some(parameter.first_value()).filter(|first| !first.is_empty());
    let first = first.map(|first| format!(" [default: {first}]"));
    let help =
        [Some(parameter.description()), unit, first].into_iter().flatten().collect::<String>();
    let flag = Arg::new(parameter.name)
        .long(parameter.name)
        .help(help)
        .conflicts_with_all(parameter.excludes);
    let form = match parameter.kind {
        ValueKind::Switch(..) => return flag.action(ArgAction::SetTrue),
        ValueKind::Number(..) => "N",
        ValueKind::Text(form, _) | ValueKind::Name(form, ..) => form,
    };
    let field = parameter.field(settings, view, |field| (field.choices(), field.is_list()));
    let (choices, is_list) = field.unwrap_or_default();
    let checked = |text: &str| {
        let texts = [text.to_owned()];
        parameter
            .set(&mut Settings::default(), &mut View::default(), &texts)
            .map(|()| text.to_owned())
    };
    let parser: ValueParser =
        if choices.is_empty() { checked.into() } else { PossibleValuesParser::new(choices).into() };
    flag.value_name(form)
        .value_parser(parser)
        .action(if is_list { ArgAction::Append } else { ArgAction::Set })
        .allow_negative_numbers(true)
        .allow_hyphen_values(form == "W,S,E,N")
}

/// The values of the flags that [`of`] gave a command.
#[derive(Debug)]
pub struct Flags(pub Options);

impl FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let is_typed =
            |id: &&Id| matches.value_source(id.as_str()) == Some(ValueSource::CommandLine);
        let names = matches.ids().filter(is_typed).filter_map(|id| Parameter::named(id.as_str()));
        let mut values = names.flat_map(|&Parameter { name, .. }| {
            matches.get_raw(name).into_iter().flatten().map(move |text| (name, text.display()))
        });
        let options =
            values.try_fold(Options::new(), |options, (name, text)| options.set(name, text));
        options
            .map(Self)
            .map_err(|error| clap::Error::raw(clap::error::ErrorKind::InvalidValue, error))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl Args for Flags {
    fn augment_args(command: clap::Command) -> clap::Command {
        command
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        command
    }
}
