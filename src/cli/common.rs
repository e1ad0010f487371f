//! The options of every command, and the settings that they fill.

use std::path::PathBuf;

use clap::Args;
use clap::builder::FalseyValueParser;
use jiff::civil::Date;

use crate::basemap::TileSource;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::geo::Bounds;
use crate::import::{ColumnChoice, DateOrder};
use crate::project::Project;
use crate::trajectory::{Preparation, Preset};

/// The options of every command, and of the window.
#[derive(Debug, Args)]
pub struct Common {
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Keep every valid fix and the file's own trips: no cleaning, no cutting
    #[arg(long, help_heading = "Preparing trips", conflicts_with = "preset")]
    raw: bool,
    /// A paper's selection; other options refine it
    #[arg(long, help_heading = "Preparing trips")]
    preset: Option<Preset>,
    /// Keep these objects
    #[arg(long, help_heading = "Preparing trips", value_name = "A,B", value_delimiter = ',')]
    objects: Option<Vec<String>>,
    /// Keep these modes of transport
    #[arg(long, help_heading = "Preparing trips", value_name = "A,B", value_delimiter = ',')]
    modes: Option<Vec<String>>,
    /// Keep fixes from this local day on
    #[arg(long, help_heading = "Preparing trips", value_name = "DATE")]
    from: Option<Date>,
    /// Keep fixes up to and including this local day
    #[arg(long, help_heading = "Preparing trips", value_name = "DATE")]
    to: Option<Date>,
    /// Keep fixes in this box
    #[arg(
        long,
        help_heading = "Preparing trips",
        value_name = "W,S,E,N",
        allow_hyphen_values = true
    )]
    bbox: Option<Bounds>,
    /// Keep trips that start in this box
    #[arg(
        long,
        help_heading = "Preparing trips",
        value_name = "W,S,E,N",
        allow_hyphen_values = true
    )]
    starts_in: Option<Bounds>,
    /// Keep trips that end in this box
    #[arg(
        long,
        help_heading = "Preparing trips",
        value_name = "W,S,E,N",
        allow_hyphen_values = true
    )]
    ends_in: Option<Bounds>,
    /// Keep trips that never leave this box
    #[arg(
        long,
        help_heading = "Preparing trips",
        value_name = "W,S,E,N",
        allow_hyphen_values = true
    )]
    stays_in: Option<Bounds>,
    /// Keep trips with at least this many fixes
    #[arg(long, help_heading = "Preparing trips", value_name = "N")]
    min_fixes: Option<usize>,
    /// Keep trips with at most this many fixes
    #[arg(long, help_heading = "Preparing trips", value_name = "N")]
    max_fixes: Option<usize>,
    /// Keep trips of at least this many metres
    #[arg(long, help_heading = "Preparing trips", value_name = "M", value_parser = positive)]
    min_length: Option<f64>,
    /// Keep trips of at most this many metres
    #[arg(long, help_heading = "Preparing trips", value_name = "M", value_parser = positive)]
    max_length: Option<f64>,
    /// Keep trips that never exceed this many m/s
    #[arg(long, help_heading = "Preparing trips", value_name = "V", value_parser = positive)]
    max_speed: Option<f64>,
    /// Smooth each coordinate by its median over this odd number of fixes
    #[arg(long, help_heading = "Preparing trips", value_name = "N", value_parser = odd)]
    median: Option<usize>,
    /// The zone of hours, weekdays and dates [default: where each trip starts]
    #[arg(long, help_heading = "Preparing trips", value_name = "ZONE", value_parser = zone)]
    time_zone: Option<String>,
    /// The zone of times without an offset [default: where the data lies]
    #[arg(long, help_heading = "Reading", value_name = "ZONE", value_parser = zone)]
    input_time_zone: Option<String>,
    /// The order of day and month, where no date in the file settles it
    #[arg(long, help_heading = "Reading")]
    date_order: Option<DateOrder>,
    /// Name columns that are not recognised
    #[arg(long, help_heading = "Reading", value_name = "lat=A,lon=B,time=C,trip=D,object=E")]
    columns: Option<ColumnChoice>,
    /// Use no network: only cached tiles and the built-in map
    #[arg(long, help_heading = "Base map", env = "WHITHER_OFFLINE", value_parser = FalseyValueParser::new())]
    pub offline: bool,
    /// An address with {z}, {x} and {y}, a PMTiles file, or none [default: OpenStreetMap]
    #[arg(long, help_heading = "Base map", value_name = "URL|FILE|none")]
    pub tiles: Option<TileSource>,
    /// The seed of every sample that is drawn [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The threads to compute on [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Common {
    /// What `inputs` ask for, with these options laid over a project's own.
    pub fn project(&self, inputs: &[PathBuf]) -> Result<Project> {
        let mut project = Project::of(inputs)?;
        let Settings { reading, preparation, seed, .. } = &mut project.settings;
        set(preparation, self.preset.map(Preset::preparation).or(self.raw.then(Preparation::raw)));
        let Preparation { fixes, trips, median_fixes, time_zone, .. } = preparation;
        set(&mut fixes.objects, self.objects.clone());
        set(&mut fixes.modes, self.modes.clone());
        (fixes.from, fixes.to) = (self.from.or(fixes.from), self.to.or(fixes.to));
        fixes.within = self.bbox.or(fixes.within);
        trips.starts_in = self.starts_in.or(trips.starts_in);
        trips.ends_in = self.ends_in.or(trips.ends_in);
        trips.stays_in = self.stays_in.or(trips.stays_in);
        trips.min_fixes = self.min_fixes.or(trips.min_fixes);
        trips.max_fixes = self.max_fixes.or(trips.max_fixes);
        trips.min_length_m = self.min_length.or(trips.min_length_m);
        trips.max_length_m = self.max_length.or(trips.max_length_m);
        trips.max_speed_mps = self.max_speed.or(trips.max_speed_mps);
        set(median_fixes, self.median);
        set(time_zone, self.time_zone.clone());
        set(&mut reading.columns, self.columns.clone());
        set(&mut reading.date_order, self.date_order);
        set(&mut reading.time_zone, self.input_time_zone.clone());
        set(seed, self.seed);
        set(&mut project.tiles, self.tiles.clone());
        Ok(project)
    }

    /// Applies `--threads`. Call it once, before any work.
    pub fn limit_threads(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global()
            .map_err(|error| Error::unsuitable(format!("No threads could be started: {error}.")))
    }
}

/// A flag that was given replaces the setting.
pub(super) fn set<T>(setting: &mut T, flag: Option<impl Into<T>>) {
    if let Some(value) = flag {
        *setting = value.into();
    }
}

pub(super) fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite() && *value > 0.0)
        .ok_or("give a number above 0")
}

fn odd(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|value| value % 2 == 1).ok_or("give an odd whole number, such as 5")
}

fn zone(text: &str) -> Result<String, &'static str> {
    jiff::tz::TimeZone::get(text)
        .map(|_| text.to_owned())
        .map_err(|_| "give a zone such as Europe/Lisbon or UTC")
}
