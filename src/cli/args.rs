//! The commands, and the flags that say what to run and where to write.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::common::Common;
use super::flags;
use crate::core::{Model, PlaceMethod, Predictor};

/// Find places, routes and destinations in trajectories. With no command, the window opens.
#[derive(Debug, Parser)]
#[command(name = "whither", version, args_conflicts_with_subcommands = true, args = flags::of(""))]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Files, folders, sample:harbour or sample:city
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Say what the inputs hold, and what was skipped or assumed
    Info(Invocation<Info>),
    /// Write the prepared fixes as CSV, Parquet, GeoJSON or GPX
    Convert(Invocation<Convert>),
    /// Find places with D-DBSCAN, DBSCAN, HDBSCAN or stays
    Places(Invocation<Places>),
    /// Cluster trips into routes
    Routes(Invocation<Routes>),
    /// Count the trips between places or zones
    Flows(Invocation<Flows>),
    /// Train on the inputs, and predict where and when unfinished trips will end
    Predict(Invocation<Predict>),
    /// Score predictors on trips that they were not trained on
    Evaluate(Invocation<Evaluate>),
    /// Train models of where each object goes next, and score them on its last fifth
    NextPlace(Invocation<NextPlace>),
    /// Search the settings of D-DBSCAN, of DPTS or of the next place's networks
    Sweep(Invocation<Sweep>),
    /// Draw a figure for print, or a film
    Figure(Invocation<Figure>),
    /// Print a script that completes whither's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Put whither into the desktop's menu of programs, on Linux
    DesktopEntry,
}

#[derive(Debug, Args)]
#[command(args = flags::of(Own::NAME))]
pub struct Invocation<Own: super::Runnable> {
    /// Files, folders, sample:harbour or sample:city
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub own: Own,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, Args)]
pub struct Info {}

#[derive(Debug, Args)]
pub struct Convert {
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
}

#[derive(Debug, Args)]
pub struct Places {
    /// With --homes it is stay-clusters at first
    #[arg(long = "method", value_name = "METHOD", default_value = "d-dbscan")]
    #[arg(default_value_if("homes", clap::builder::ArgPredicate::IsPresent, "stay-clusters"))]
    pub finder: PlaceMethod,
    /// Write the fixes with their places
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,
    /// Write a row for each visit, with its object, place, arrival and departure
    #[arg(long, value_name = "FILE")]
    pub visits: Option<PathBuf>,
    /// Write the outline of each place as GeoJSON or GeoParquet
    #[arg(long, value_name = "FILE")]
    pub outlines: Option<PathBuf>,
    /// Write each object's likely home and workplace
    #[arg(long, value_name = "FILE")]
    pub homes: Option<PathBuf>,
    /// Write the places with their visits
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Routes {
    /// Write each trip's cluster as CSV or GeoJSON
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Flows {
    /// Write a row for each origin and destination
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Debug, Args)]
#[command(group = clap::ArgGroup::new("results").multiple(true))]
pub struct Predict {
    /// The unfinished trips
    #[arg(
        long,
        value_name = "UNFINISHED",
        required_unless_present = "save_model",
        requires = "results"
    )]
    pub trips: Option<PathBuf>,
    #[arg(long, value_name = "NAME", default_value = "neighbours")]
    pub predictor: Predictor,
    /// Write the predictions as CSV or GeoJSON
    #[arg(long, value_name = "FILE", group = "results", requires = "trips")]
    pub out: Option<PathBuf>,
    /// Write each trip's 50% and 90% regions as GeoJSON or Parquet
    #[arg(long, value_name = "FILE", group = "results", requires = "trips")]
    pub areas: Option<PathBuf>,
    /// Keep the trained model. It holds positions and object ids of the training trips
    #[arg(long, value_name = "FILE")]
    pub save_model: Option<PathBuf>,
    /// Use a saved model, in place of the inputs
    #[arg(long, value_name = "FILE", conflicts_with_all = ["inputs", "predictor", "save_model"])]
    pub model: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Evaluate {
    /// stay is always among them [default: all]
    #[arg(long = "predictors", alias = "predictor", value_name = "A,B", value_delimiter = ',')]
    pub scored: Option<Vec<Predictor>>,
    /// Write the summary as CSV, Markdown or LaTeX
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Write the error of each trip, completion and predictor as CSV
    #[arg(long, value_name = "FILE")]
    pub errors: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct NextPlace {
    /// stay and markov are always among them [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub models: Option<Vec<Model>>,
    /// Write the errors of each model and group as CSV, Markdown or LaTeX
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Sweep {
    #[arg(long)]
    pub over: Over,
    /// The models whose window is swept [default: attention-rnn]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub models: Option<Vec<Model>>,
    /// Write the runs as CSV, Markdown or LaTeX
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Over {
    /// D-DBSCAN's ω
    Omega,
    /// A grid of D-DBSCAN's ε and ω
    Epsilon,
    /// The order and values of two or three steps with the feature sets, and K in steps of 5
    Steps,
    /// Static α in steps of 0.05, and dynamic α in steps of 0.1
    Threshold,
    /// The window of the next place's networks, from 5 to 50 visits
    Window,
}

#[derive(Debug, Args)]
pub struct Figure {
    /// A .pdf, .svg or .png; for a replay or a playback also an .mp4, a .gif or frames such as frame-%04d.png
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
}
