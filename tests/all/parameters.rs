//! One table serves the flags, the projects, the copied command, the methods text and the manual.

use std::path::Path;

use clap::{CommandFactory, FromArgMatches, ValueEnum};
use serde_json::Value;
use whither::cli::{Arguments, Common};
use whither::core::Project;
use whither::core::parameters::{GROUPS, ValueKind};
use whither::core::scene::{RoutesMode, Workspace};
use whither::{CancelToken, Data, Model, Options, Parameter, PlaceMethod, Predictor, Task};

use crate::program::Scratch;

/// Each parameter with the flags that it needs, another value than its first, and its words in the
/// methods text. What only changes the look of a figure has no words there.
const OTHERS: &[(&str, &str, &str, &str)] = &[
    ("columns", "", "object=cab", "\"cab\" as object"),
    ("crs", "", "EPSG:4326", "in EPSG:4326"),
    ("input-time-zone", "", "Asia/Tokyo", "clock of Asia/Tokyo"),
    ("date-order", "", "mdy", "order mdy"),
    ("encoding", "", "windows-1250", "text in windows-1250"),
    ("preset", "", "caltrain", "preset \"Caltrain"),
    ("raw", "", "true", "not cleaned. No track was cut"),
    ("gcj02", "", "true", "from GCJ-02"),
    ("keep-hidden", "", "true", "No fix was dropped for a mark"),
    ("one-per-second", "", "true", "first fix of each second"),
    ("no-clean", "", "true", "not cleaned"),
    ("leap-speed", "", "77", "faster than 77 m/s"),
    ("no-cut", "", "true", "No track was cut"),
    ("cut-gap", "--columns trip=", "7", "gaps over 7 min"),
    ("cut-stay", "--columns trip=", "9", "stays of 9 min"),
    ("cut-radius", "--columns trip=", "33", "within 33 m"),
    ("cut-by", "", "fare", "\"fare\" changed"),
    ("objects", "--columns object=cab", "a,b c", "object a or b c"),
    ("modes", "", "taxi", "mode taxi"),
    ("from", "", "2024-06-02", "from 2024-06-02 on"),
    ("to", "", "2024-06-29", "including 2024-06-29"),
    ("during", "", "mon-sat@0-22", "during Mon–Sat 0:00–22:59"),
    ("bbox", "", "-123,37,-122,38", "in the box from longitude -123 to -122"),
    ("where", "", "fare > 5", "with fare > 5"),
    ("hours", "", "22-15", "22:00 to 15:59"),
    ("weekdays", "", "mon,sat", "Mon or Sat"),
    ("min-fixes", "", "3", "at least 3 fixes"),
    ("max-fixes", "", "99", "at most 99 fixes"),
    ("min-length", "", "12.5", "at least 12.5 m"),
    ("max-length", "", "9000", "at most 9000 m"),
    ("max-speed", "", "44", "exceed 44 m/s"),
    ("limit-approach", "--max-speed 44", "true", "approached no faster"),
    ("starts-in", "", "-123,37,-122,38", "start in the box from longitude -123"),
    ("ends-in", "", "-123,37,-122,38", "end in the box from longitude -123"),
    ("stays-in", "", "-123,37,-122,38", "stay in the box from longitude -123"),
    ("passes", "", "-123,37,-122,38", "pass the box from longitude -123"),
    ("median", "", "3", "median of 3 fixes"),
    ("resample", "", "45", "every 45 s"),
    ("speed-column", "", "v", "recorded \"v\""),
    ("speed-unit", "--speed-column v", "kn", "in kn"),
    ("time-zone", "", "Asia/Tokyo", "those of Asia/Tokyo"),
    ("seed", "", "18446744073709551615", "seed 18446744073709551615"),
    ("tiles-credit", "", "© Us", ""),
    ("kind", "", "omega", ""),
    ("map", "--kind map", "routes", ""),
    ("vary", "--kind grid", "epsilon=3,10", ""),
    ("split-by", "--kind map", "daypart", ""),
    ("arrows", "--kind flows", "7", ""),
    ("frame", "", "-123,37,-122,38", ""),
    ("title", "", "It's ours", ""),
    ("panel-title", "", "Before, and after", ""),
    ("width-mm", "", "89.5", ""),
    ("dpi", "", "600", ""),
    ("colour", "--kind map", "time", ""),
    ("colour-by", "--kind map", "fare", ""),
    ("overlay", "", "OVERLAY", ""),
    ("predictors", "--kind error", "bdp,stay", ""),
    ("film-size", "--kind playback", "640x360", ""),
    ("film-length", "--kind playback", "7.5", ""),
    ("fps", "--kind replay", "12", ""),
    ("trail", "--kind playback", "3", ""),
    ("fold", "--kind playback", "week", ""),
    ("zones", "--kind flows", "OVERLAY", "between zones"),
    ("end-radius", "--kind flows", "77", "within 77 m"),
    ("show", "--kind flows", "sat@7-9", "started during Sat 7:00–9:59"),
    ("eps", "", "21", "Eps 21 m"),
    ("epsilon", "", "22", "ε 22 m²/s"),
    ("omega", "", "2.5", "ω 2.5 m/s"),
    ("regions", "", "gaps", "were bounded by gaps"),
    ("min-cluster-size", "--method hdbscan", "33", "least size 33"),
    ("min-pts", "", "7", "MinPts 7"),
    ("per", "", "object", "each object alone"),
    ("stay-radius", "--method stay-points", "123", "123 m for"),
    ("stay-minutes", "--method stay-points", "7", "for 7 min"),
    ("place-radius", "--method stay-clusters", "66", "within 66 m"),
    ("min-stays", "--method stay-clusters", "3", "at least 3 stays"),
    ("min-dwell", "", "2.5", "mean visit lasted under 2.5 min"),
    ("steps", "", "day:2,frechet:3", "steps day:2,frechet:3"),
    ("bdp-clusters", "", "2", "K = 2"),
    ("threshold", "", "static:0.3", "threshold static:0.3"),
    ("features", "", "hour,day", "features hour,day"),
    ("mu", "", "321", "at most 321 fixes"),
    ("kappa", "", "2", "at most 2 components"),
    ("split", "", "date", "by date"),
    ("folds", "", "3", "3 folds"),
    ("method", "--eps 20", "dbscan", "by DBSCAN"),
    ("sequence", "", "fixes", "every fix"),
    ("visit-radius", "", "35", "within 35 m"),
    ("window", "", "4", "saw 4 steps"),
    ("hidden", "", "9", "9 hidden units"),
    ("epochs", "", "6", "at most 6 epochs"),
    ("seeds", "", "2", "2 times"),
];

/// Simulated: two cabs that each drive from Caltrain station past four corners, on 28 days.
fn rounds() -> Scratch {
    let row = |fix: i64| {
        let (trip, step) = (fix / 25, fix % 25);
        let (cab, time) =
            (["a", "b c"][trip as usize % 2], 1_717_254_000 + trip * 43_200 + step * 30);
        let (lat, lon) = (37.7765 + 0.002 * (step / 5) as f64 + 2e-6 * (fix % 7) as f64, -122.395);
        format!("{cab},{trip},{time},{lat},{lon},taxi,9,7\n")
    };
    let rows: String = (0..56 * 25).map(row).collect();
    Scratch::with(&[("a.csv", &format!("cab,trip,time,lat,lon,mode,fare,v\n{rows}"))])
}

/// What a command line asks for, without running it.
fn parsed(line: &str) -> Result<Project, String> {
    let matches = Arguments::command().try_get_matches_from(shlex::split(line).unwrap());
    let (_, own) = matches.map_err(|error| error.to_string())?.remove_subcommand().unwrap();
    let inputs: Vec<_> = own.get_many("inputs").unwrap().cloned().collect();
    Ok(Common::from_arg_matches(&own).unwrap().project(&inputs).unwrap())
}

fn flag(name: &str, value: &str) -> String {
    match Parameter::named(name).unwrap().kind {
        ValueKind::Switch(..) => format!("--{name}"),
        _ => format!("--{name}={}", shlex::try_quote(value).unwrap()),
    }
}

/// The lines that Copy as command gives in every workspace.
fn copied(project: &Project) -> Vec<String> {
    let of = |workspace| {
        let mut project = project.clone();
        project.view.workspace = workspace;
        project.command().unwrap()
    };
    let mut flows = project.clone();
    (flows.view.workspace, flows.view.routes.mode) = (Workspace::Routes, RoutesMode::Flows);
    (Workspace::ALL.map(of).join("\n") + "\n" + &flows.command().unwrap())
        .lines()
        .map(String::from)
        .collect()
}

#[test]
fn every_parameter_is_found_again_through_flags_a_project_a_command_and_the_methods_text() {
    assert!(Parameter::all().map(|one| one.name).eq(OTHERS.iter().map(|other| other.0)));
    let (scratch, token) = (rounds(), CancelToken::default());
    let [input, saved, overlay] =
        ["a.csv", "a.whither", "o.geojson"].map(|name| scratch.path(name));
    let overlay = overlay.parent().unwrap().canonicalize().unwrap().join("o.geojson");
    let input = shlex::try_quote(input.to_str().unwrap()).unwrap();
    for (&(name, needs, value, words), parameter) in OTHERS.iter().zip(Parameter::all()) {
        let value = value.replace("OVERLAY", overlay.to_str().unwrap());
        let has_it =
            |project: &Project| parameter.texts(&project.settings, &project.view) == [&*value];
        let line = format!("whither figure {input} --out a.svg {needs}");
        assert!(!has_it(&parsed(&line).unwrap()), "{name} has it at first");
        let project = parsed(&format!("{line} {}", flag(name, &value))).unwrap();
        assert!(has_it(&project), "{name} by its flag");

        project.save(&saved).unwrap();
        let project = Project::of(std::slice::from_ref(&saved)).unwrap();
        assert!(has_it(&project), "{name} in a project");

        // A figure's command names the project. The others must have flags of their own.
        let lines = copied(&project)
            .into_iter()
            .filter(|line| line.contains(" figure ") == words.is_empty());
        assert!(
            lines.map(|line| parsed(&line).unwrap()).any(|project| has_it(&project)),
            "{name} in a command"
        );

        let places = [&PlaceMethod::DDbscan]
            .into_iter()
            .chain(PlaceMethod::value_variants())
            .copied()
            .map(Task::Places);
        let others =
            [Task::Flows, Task::Evaluate(vec![Predictor::Dpts]), Task::NextPlace(vec![Model::Rnn])];
        let mut tasks = [Task::Fixes].into_iter().chain(places).chain(others).chain([Task::Figure]);
        let task =
            tasks.find(|task| task.reads(parameter, &project.settings, &project.view)).unwrap();
        if !words.is_empty() {
            let text = Data::of_project(project, &token).and_then(|data| data.methods_text(&task));
            assert!(text.as_ref().is_ok_and(|text| text.contains(words)), "{name}: {text:?}");
        }
    }
}

#[test]
fn a_bad_value_is_refused_alike_by_a_flag_a_project_and_the_library() {
    let scratch = rounds();
    let path = scratch.path("a.whither");
    let project = parsed("whither info sample:city").unwrap();
    let open_with = |pointer: &str, value: Value| {
        project.save(&path).unwrap();
        let mut saved: Value = serde_json::from_str(&scratch.read("a.whither")).unwrap();
        let (within, key) = pointer.rsplit_once('/').unwrap();
        saved.pointer_mut(within).unwrap()[key] = value;
        scratch.write("a.whither", saved.to_string());
        Project::of(std::slice::from_ref(&path))
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default()
    };
    for (name, text, pointer, saved, cause) in [
        ("eps", "0", "/settings/places/eps_m", "0", "give a number above 0"),
        ("min-pts", "0", "/settings/places/min_pts", "0", "give a whole number from 1"),
        ("stay-minutes", "-1", "/settings/places/stay_s", "-60", "give a number above 0"),
        ("median", "4", "/settings/preparation/median_fixes", "4", "give an odd whole number"),
        (
            "hours",
            "25-99",
            "/settings/preparation/trips/hours",
            "[25, 99]",
            "give hours from 0 to 23",
        ),
        ("weekdays", "someday", "/settings/preparation/trips/weekdays", "[7]", "give days such as"),
        ("time-zone", "Mars", "/settings/preparation/time_zone", "\"Mars\"", "give a zone such as"),
        (
            "encoding",
            "morse",
            "/settings/reading/encoding",
            "\"morse\"",
            "give an encoding such as",
        ),
        (
            "bbox",
            "0,9,1,2",
            "/settings/preparation/fixes/within",
            r#"{"west":0,"south":9,"east":1,"north":2}"#,
            "south below north",
        ),
        (
            "steps",
            "sspd:0",
            "/settings/predict/steps",
            r#"[{"criterion":"sspd","column":"","value":0}]"#,
            "whole number from 1",
        ),
        ("threshold", "static:2", "/settings/predict/threshold", r#"{"static":2}"#, "from 0 to 1"),
        ("folds", "1", "/settings/predict/split/folds", "1", "give a whole number from 2"),
        ("window", "201", "/settings/next_place/training/window", "201", "from 1 to 200"),
        ("width-mm", "5", "/view/figure/width_mm", "5", "from 50 to 2000"),
    ] {
        let refusals = [
            parsed(&format!("whither figure a.csv --out a.svg {}", flag(name, text)))
                .err()
                .unwrap(),
            open_with(pointer, serde_json::from_str(saved).unwrap()),
            Options::new().set(name, text).unwrap_err().to_string(),
        ];
        assert!(refusals.iter().all(|refusal| refusal.contains(cause)), "{refusals:?}");
    }
    assert!(
        open_with("/settings/places/epsm", 5.into()).contains("settings.places.epsm is misspelt")
    );
    let pinned = serde_json::json!({ "dbscan": { "eps_m": -1, "min_pts": 5, "per": "all" } });
    let side = serde_json::json!({ "method": "dbscan", "pinned": pinned });
    let bookmarks = serde_json::json!([{ "name": "a", "side": side, "camera": null }]);
    assert!(open_with("/view/bookmarks", bookmarks).contains("its eps is refused"));
    assert!(open_with("/view/sides/0/pinned", pinned).contains("its eps is refused"));
    assert!(Options::new().set("epsm", 5).is_err());
}

#[test]
fn an_option_without_effect_is_named_and_changes_nothing() {
    let scratch = rounds();
    for (command, idle) in [
        ("places", "--eps 500"),
        ("places --method stay-points", "--min-pts 3"),
        ("info", "--seed 3"),
        ("info", "--limit-approach"),
        ("sweep --over omega", "--eps 9"),
        ("evaluate --predictors stay --folds 2", "--kappa 2"),
        ("evaluate --predictors bdp --split date", "--folds 2"),
        ("next-place --models markov", "--hidden 3"),
        ("figure --kind map --tiles none --out a.svg", "--epsilon 3"),
    ] {
        let [plain, with_idle] = ["", idle].map(|idle| {
            let output = scratch.run(&format!("{command} a.csv --json {idle}"));
            let mut fields: Value = serde_json::from_slice(&output.stdout).unwrap();
            fields["seconds"].take();
            (fields, String::from_utf8(output.stderr).unwrap())
        });
        let warning = format!("{} has no effect", idle.split(' ').next().unwrap());
        assert!(
            with_idle.1.contains(&warning) && !plain.1.contains("no effect"),
            "{command} {idle}"
        );
        assert_eq!(plain.0, with_idle.0, "{command} {idle}");
    }
}

#[test]
fn each_client_words_the_remedy() {
    let scratch = Scratch::with(&[(
        "a.csv",
        "time,lat,lon\n03/04/2024 10:00,47,8\n03/04/2024 10:01,47,8.1\n",
    )]);
    let message = Data::open(&[scratch.path("a.csv")]).err().unwrap().message();
    assert_eq!(message.remedies[0].parameter, "date-order");
    assert!(!message.to_string().contains("--"), "{message}");
    assert!(
        String::from_utf8(scratch.run("info a.csv").stderr).unwrap().contains("--date-order dmy")
    );
    #[cfg(feature = "gui")]
    {
        let window = crate::gestures::opened(&[scratch.path("a.csv")]);
        let text = window.text("day first or month first").unwrap();
        assert!(text.contains("How the data is read") && !text.contains("--"), "{text}");
    }
}

#[test]
fn every_remedy_names_a_parameter_and_only_the_commands_name_flags() {
    let (root, mut remedies) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), 0);
    for file in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let Ok(source) = std::fs::read_to_string(file.path()) else { continue };
        for call in source.split(".remedy(").skip(1) {
            let mut texts = call.split('"').skip(1).step_by(2).take(2);
            assert!(texts.any(|text| Parameter::named(text).is_some()), "{file:?}: {call:.80}");
            remedies += 1;
        }
        let writes_commands = ["cli", "project/command.rs", "error.rs"]
            .iter()
            .any(|own| file.path().starts_with(root.join(own)));
        let named = Parameter::all().find(|one| source.contains(&format!("--{}", one.name)));
        assert!(writes_commands || named.is_none(), "{file:?}");
    }
    assert!(remedies > 20);
}

/// `UPDATE_MANUAL=1` writes them.
#[test]
fn the_manuals_tables_are_those_of_the_code() {
    let row = |parameter: &Parameter| {
        let choices = parameter.field(&<_>::default(), &<_>::default(), |field| field.choices());
        let names: Vec<_> = choices.iter().flatten().map(|choice| choice.get_name()).collect();
        let form = match parameter.kind {
            _ if (1..=4).contains(&names.len()) => format!(" {}`", names.join("|")),
            ValueKind::Number("", ..) => " N`".into(),
            ValueKind::Number(unit, ..) => format!(" N` ({unit})"),
            ValueKind::Text(form, _) | ValueKind::Name(form, ..) => format!(" {form}`"),
            ValueKind::Switch(..) => "`".into(),
        };
        let cells = [
            format!("`--{}{form}", parameter.name),
            parameter.description(),
            parameter.first_value(),
        ];
        format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
    };
    let tables = GROUPS.iter().map(|group| {
        let commands = match group.commands {
            [] => String::new(),
            some => format!("For `{}`.\n\n", some.join("`, `")),
        };
        let rows: String = group.parameters.iter().map(row).collect();
        format!(
            "\n## {}\n\n{commands}| option | meaning | first value |\n|---|---|---|\n{rows}",
            group.title
        )
    });
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/options.md");
    let manual = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let expected = manual.split("\n## ").next().unwrap().to_owned() + &tables.collect::<String>();
    match std::env::var_os("UPDATE_MANUAL") {
        Some(_) => std::fs::write(path, expected).unwrap(),
        None => assert_eq!(manual, expected),
    }
}
