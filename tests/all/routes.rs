//! Every kind of step reaches the commands, projects and the methods text.

use whither::analysis::routes::Criterion;

use crate::program::{Scratch, forking_trips};

pub fn path_distances() -> impl Iterator<Item = &'static Criterion> {
    Criterion::all().filter(|criterion| criterion.compares_paths())
}

#[test]
fn every_distance_is_in_the_commands_and_the_methods_text() {
    let scratch = Scratch::with(&[("a.csv", &forking_trips(40, 12))]);
    let help = String::from_utf8(scratch.run("routes --help").stdout).unwrap();
    for Criterion { name, words, .. } in path_distances() {
        assert!(help.contains(&format!("{name}:K")), "{help}");
        scratch.json(&format!("routes a.csv --steps {name}:2 --labels labels.csv"));
        let clusters = scratch.column("labels.csv", "cluster");
        assert!(clusters[0] != clusters[1] && clusters == [&clusters[..2]; 20].concat(), "{name}");
        assert!(!scratch.run(&format!("routes a.csv --steps {name}:0")).status.success());

        let figure = "figure a.csv --kind map --map routes --tiles none --out f.svg";
        let methods = scratch.json(&format!("{figure} --steps {name}:2"))["methods"].to_string();
        assert!(methods.contains(&format!("{name}:2 (Ward's linkage of {words})")), "{methods}");
    }
}
