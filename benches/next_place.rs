//! What training every model of the next place costs, over all objects and seeds.
//!
//! `cargo bench --bench next_place -- INPUT… [OPTIONS]` takes the window's own arguments. Places are
//! those of the paper's comparison: ε 10, ω 3, MinPts 20.

use std::time::Instant;

use clap::Parser;
use whither::analysis::next_place::Model;
use whither::cancel::CancelToken;
use whither::cli::Arguments;
use whither::engine::{Engine, Experiment};
use whither::error::Result;

fn main() -> Result<()> {
    let Arguments { inputs, common, .. } =
        Arguments::parse_from(std::env::args().filter(|word| word != "--bench"));
    let mut project =
        common.project(&if inputs.is_empty() { vec!["sample:harbour".into()] } else { inputs })?;
    let (engine, token, settings) =
        (Engine::default(), &CancelToken::default(), &mut project.settings);
    (settings.places.epsilon_m2ps, settings.places.omega_mps) = (Some(10.0), Some(3.0));
    let data = engine.prepare(
        &Engine::load(&project.inputs, &settings.reading, token)?,
        &settings.preparation,
        token,
    )?;
    let (start, histories) = (Instant::now(), engine.histories(&data, settings, token)?);
    println!("{} objects, {} seeds", histories.usable.len(), settings.next_place.seeds);
    for model in Model::ALL {
        let own = Instant::now();
        engine.experiment(&histories, &Experiment::table(&[model], settings), &|_| {}, token)?;
        println!("{:14} {:6.2} s", model.name(), own.elapsed().as_secs_f64());
    }
    println!("{:14} {:6.2} s, with places and visits", "all", start.elapsed().as_secs_f64());
    Ok(())
}
