//! What training every model of the next place costs, over all objects and seeds.
//!
//! `cargo bench --bench next_place -- INPUT… [OPTIONS]` takes the window's own arguments. Places are
//! those of the paper's comparison: ε 10, ω 3, MinPts 20.

use std::time::Instant;

use clap::Parser;
use whither::cli::Arguments;
use whither::{CancelToken, Data, Model, Options, Result};

fn main() -> Result<()> {
    let Arguments { inputs, common, .. } =
        Arguments::parse_from(std::env::args().filter(|word| word != "--bench"));
    let project =
        common.project(&if inputs.is_empty() { vec!["sample:harbour".into()] } else { inputs })?;
    let project = project.with(&Options::new().set("epsilon", 10)?.set("omega", 3)?)?;
    let data = Data::of_project(project, &CancelToken::default())?;
    let (start, histories) = (Instant::now(), data.analysis().histories()?);
    println!(
        "{} objects, {} seeds",
        histories.usable.len(),
        data.analysis().settings().next_place.seeds
    );
    for model in Model::ALL {
        let own = Instant::now();
        data.next_places(&[model])?;
        println!("{:14} {:6.2} s", model.name(), own.elapsed().as_secs_f64());
    }
    println!("{:14} {:6.2} s, with places and visits", "all", start.elapsed().as_secs_f64());
    Ok(())
}
