use std::process::ExitCode;

use clap::Parser;
use whither::cli::{self, Arguments};
use whither::core::Result;

/// It reuses the large blocks that each move of a slider frees, which the system's maps anew.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    whither::core::hide_panics_of_damaged_files();
    let mut arguments = Arguments::parse();
    let run = |()| arguments.command.take().map_or_else(|| open_window(arguments), cli::run);
    match cli::clean_up_on_interrupt().and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            cli::warn(format_args!("whither: {}", cli::worded(&error.message())));
            ExitCode::FAILURE
        }
    }
}

#[cfg(feature = "gui")]
fn open_window(Arguments { inputs, common, .. }: Arguments) -> Result<()> {
    use whither::core::basemap::TileOptions;
    common.set_up()?;
    let project = common.project(&inputs)?;
    let tiles = TileOptions::new(common.tiles.unwrap_or_default(), common.offline);
    whither::app::run(whither::app::Start {
        project,
        tiles,
        drafts: whither::core::Draft::home(),
        preferences: whither::core::Preferences::home(),
    })
}

#[cfg(not(feature = "gui"))]
fn open_window(_: Arguments) -> Result<()> {
    Err(whither::core::Error::no_window("this build is without the feature gui"))
}
