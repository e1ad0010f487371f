//! The commands and their own flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::common::Common;
use super::figure::FigureFlags;
use super::next_place::NextPlaceFlags;
use super::placing::PlacesFlags;
use super::predicting::{EvaluateFlags, PredictFlags};
use super::sweeping::SweepFlags;
use crate::analysis::routes::Steps;

/// Find places, routes and destinations in trajectories. With no command, the window opens.
#[derive(Debug, Parser)]
#[command(name = "whither", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Task>,
    /// Files, folders, sample:harbour or sample:city
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, Subcommand)]
pub enum Task {
    #[command(flatten)]
    Analysis(Box<Command>),
    /// Print a script that completes whither's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Put whither into the desktop's menu of programs, on Linux
    DesktopEntry,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Say what the inputs hold, and what was skipped or assumed
    Info {
        #[command(flatten)]
        input: Input,
    },
    /// Write the prepared fixes as CSV, Parquet, GeoJSON or GPX
    Convert {
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        #[command(flatten)]
        input: Input,
    },
    /// Find places with D-DBSCAN, DBSCAN or stay points
    Places {
        #[command(flatten)]
        flags: PlacesFlags,
        #[command(flatten)]
        input: Input,
    },
    /// Cluster trips into routes
    Routes {
        #[arg(long, help = format!("Ordered steps from {} [default: hour:6,sspd]", Steps::syntax()))]
        steps: Option<Steps>,
        /// Write each trip's cluster as CSV or GeoJSON
        #[arg(long, value_name = "FILE")]
        labels: Option<PathBuf>,
        #[command(flatten)]
        input: Input,
    },
    /// Train on the inputs, and predict where unfinished trips will end
    Predict {
        #[command(flatten)]
        flags: PredictFlags,
        #[command(flatten)]
        input: Input,
    },
    /// Score predictors on trips that they were not trained on
    Evaluate {
        #[command(flatten)]
        flags: EvaluateFlags,
        #[command(flatten)]
        input: Input,
    },
    /// Train models of where each object goes next, and score them on its last fifth
    NextPlace {
        #[command(flatten)]
        flags: NextPlaceFlags,
        #[command(flatten)]
        input: Input,
    },
    /// Search the settings of D-DBSCAN, of DPTS or of the next place's networks
    Sweep {
        #[command(flatten)]
        flags: SweepFlags,
        #[command(flatten)]
        input: Input,
    },
    /// Draw a figure for print
    Figure {
        #[command(flatten)]
        flags: FigureFlags,
        #[command(flatten)]
        input: Input,
    },
}

#[derive(Debug, Args)]
#[command(next_help_heading = None::<&str>)]
pub struct Input {
    /// Files, folders, sample:harbour or sample:city
    #[arg(value_name = "INPUT", required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

impl Command {
    pub(super) fn input(&self) -> &Input {
        match self {
            Self::Info { input }
            | Self::Convert { input, .. }
            | Self::Places { input, .. }
            | Self::Routes { input, .. }
            | Self::Predict { input, .. }
            | Self::Evaluate { input, .. }
            | Self::NextPlace { input, .. }
            | Self::Figure { input, .. }
            | Self::Sweep { input, .. } => input,
        }
    }

    pub(super) fn common(&self) -> &Common {
        &self.input().common
    }
}
