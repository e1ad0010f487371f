//! Each module uses only those below it, as `docs/architecture.md` says.

use std::fs;
use std::path::Path;

/// From the bottom. Modules on one line do not use each other.
const LAYERS: &[&[&str]] = &[
    &["error", "numbers", "property_tests"],
    &["geo", "cancel", "memory"],
    &["trajectory"],
    &["analysis", "import"],
    &["engine", "basemap"],
    &["scene"],
    &["parameters"],
    &["export"],
    &["project"],
    &["worker"],
    &["core"],
    CLIENTS,
];
/// They use the core, and nothing beneath it.
const CLIENTS: &[&str] = &["app", "cli", "api"];
const WINDOW_CRATES: [&str; 6] = ["egui", "egui_plot", "egui_extras", "eframe", "walkers", "rfd"];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// What a file of `module` uses but may not.
fn trespasses(module: &str, source: &str) -> Vec<String> {
    let own = layer(module).unwrap_or_else(|| panic!("{module} has no layer"));
    let name = |rest: &str| {
        rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap().to_owned()
    };
    let used = source.split("crate::").skip(1).map(name);
    let is_allowed = |used: &str| match CLIENTS.contains(&module) {
        true => used == "core",
        false => layer(used).is_some_and(|other| other < own),
    };
    let too_high = used.filter(|used| used != module && !is_allowed(used));
    let windowed = WINDOW_CRATES
        .iter()
        .filter(|name| module != "app" && source.contains(&format!("{name}::")));
    too_high.chain(windowed.map(ToString::to_string)).collect()
}

#[test]
fn every_module_uses_only_lower_ones() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    for file in files {
        let top = file.path().strip_prefix(&root).unwrap().iter().next().unwrap();
        let module = top.to_str().unwrap().trim_end_matches(".rs");
        if !["lib", "main"].contains(&module) {
            let found = trespasses(module, &fs::read_to_string(file.path()).unwrap());
            assert!(found.is_empty(), "{} uses {found:?}", file.path().display());
        }
    }
}

#[test]
fn the_check_sees_a_trespass() {
    let source =
        "use crate::geo::LatLon; use crate::import::Loaded; use crate::{app}; use egui::Ui;";
    assert_eq!(trespasses("analysis", source), ["import", "", "egui"]);
    assert_eq!(trespasses("cli", "use crate::core::Data; use crate::engine::Staged;"), ["engine"]);
}
