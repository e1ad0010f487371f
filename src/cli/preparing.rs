//! The options that say how files are read and how trips are prepared.

use clap::Args;
use jiff::civil::Date;

use super::common::{positive, set};
use crate::geo::Bounds;
use crate::import::{ColumnChoice, Crs, DateOrder, ReadOptions, RowFilter};
use crate::trajectory::{Condition, Preparation, Preset, SpeedColumn, SpeedUnit, WEEKDAYS};

#[derive(Debug, Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct ReadFlags {
    /// The zone of times without an offset [default: where the data lies]
    #[arg(long, value_name = "ZONE", value_parser = zone)]
    input_time_zone: Option<String>,
    /// The order of a date, where no date in the file settles it
    #[arg(long)]
    date_order: Option<DateOrder>,
    /// Choose columns by name or number; an empty name chooses none
    #[arg(long, value_name = "lat=A,lon=B,time=C,trip=D,object=E,mode=F")]
    columns: Option<ColumnChoice>,
    /// The system of projected coordinates [default: the file's own, or degrees]
    #[arg(long, value_name = "EPSG:N")]
    crs: Option<Crs>,
    /// Such as windows-1252 [default: what the start of the file shows]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<String>,
}

impl ReadFlags {
    pub fn apply(&self, reading: &mut ReadOptions) {
        set(&mut reading.columns, self.columns.clone());
        set(&mut reading.date_order, self.date_order);
        set(&mut reading.time_zone, self.input_time_zone.clone());
        set(&mut reading.crs, self.crs);
        set(&mut reading.encoding, self.encoding.clone());
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Preparing trips")]
pub(super) struct PreparationFlags {
    /// Keep every valid fix and the file's own trips: no cleaning, no cutting
    #[arg(long, conflicts_with = "preset")]
    raw: bool,
    /// A paper's selection; other options refine it
    #[arg(long)]
    preset: Option<Preset>,
    /// Keep these objects
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    objects: Option<Vec<String>>,
    /// Keep these modes of transport
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    modes: Option<Vec<String>>,
    /// Keep fixes from this local day on
    #[arg(long, value_name = "DATE")]
    from: Option<Date>,
    /// Keep fixes up to and including this local day
    #[arg(long, value_name = "DATE")]
    to: Option<Date>,
    /// Keep fixes in this box
    #[arg(long, value_name = "W,S,E,N", allow_hyphen_values = true)]
    bbox: Option<Bounds>,
    /// Keep trips that start in this box
    #[arg(long, value_name = "W,S,E,N", allow_hyphen_values = true)]
    starts_in: Option<Bounds>,
    /// Keep trips that end in this box
    #[arg(long, value_name = "W,S,E,N", allow_hyphen_values = true)]
    ends_in: Option<Bounds>,
    /// Keep trips that never leave this box
    #[arg(long, value_name = "W,S,E,N", allow_hyphen_values = true)]
    stays_in: Option<Bounds>,
    /// Keep trips that pass through this box
    #[arg(long, value_name = "W,S,E,N", allow_hyphen_values = true)]
    passes: Option<Bounds>,
    /// Keep trips that start in these local hours, both included, such as 22-5
    #[arg(long, value_name = "FIRST-LAST", value_parser = hours)]
    hours: Option<[u8; 2]>,
    /// Keep trips that start on these days
    #[arg(long, value_name = "mon,tue", value_delimiter = ',', value_parser = weekday)]
    weekdays: Option<Vec<u8>>,
    /// Keep fixes by a column, such as 'accuracy<=20' or route=14,15. It may be repeated
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Option<Vec<Condition>>,
    /// Keep trips with at least this many fixes
    #[arg(long, value_name = "N")]
    min_fixes: Option<usize>,
    /// Keep trips with at most this many fixes
    #[arg(long, value_name = "N")]
    max_fixes: Option<usize>,
    /// Keep trips of at least this many metres
    #[arg(long, value_name = "M", value_parser = positive)]
    min_length: Option<f64>,
    /// Keep trips of at most this many metres
    #[arg(long, value_name = "M", value_parser = positive)]
    max_length: Option<f64>,
    /// Keep trips that never exceed this many m/s
    #[arg(long, value_name = "V", value_parser = positive)]
    max_speed: Option<f64>,
    /// Hold the step into a trip to --max-speed too
    #[arg(long)]
    limit_approach: bool,
    /// Keep only the first fix of each second
    #[arg(long)]
    one_per_second: bool,
    /// Smooth each coordinate by its median over this odd number of fixes
    #[arg(long, value_name = "N", value_parser = odd)]
    median: Option<usize>,
    /// The zone of hours, weekdays and dates [default: where each trip starts]
    #[arg(long, value_name = "ZONE", value_parser = zone)]
    time_zone: Option<String>,
    /// Keep repeats and leaps
    #[arg(long)]
    no_clean: bool,
    /// A leap is faster than this many m/s [default: from each object's track]
    #[arg(long, value_name = "V", value_parser = positive, conflicts_with = "no_clean")]
    leap_speed: Option<f64>,
    /// Keep the fixes that their file marks as outliers, or as having no fix
    #[arg(long)]
    keep_hidden: bool,
    /// Shift positions in China from GCJ-02 to WGS 84
    #[arg(long)]
    gcj02: bool,
    /// Cut at no gap or stay
    #[arg(long, conflicts_with_all = ["cut_gap", "cut_stay", "cut_radius"])]
    no_cut: bool,
    /// Cut at gaps of this length [default: from each object's track]
    #[arg(long, value_name = "MINUTES", value_parser = positive)]
    cut_gap: Option<f64>,
    /// Cut around stays of this length [default: from each object's track]
    #[arg(long, value_name = "MINUTES", value_parser = positive)]
    cut_stay: Option<f64>,
    /// The radius of those stays [default: from each object's track]
    #[arg(long, value_name = "M", value_parser = positive)]
    cut_radius: Option<f64>,
    /// Cut wherever this column changes
    #[arg(long, value_name = "COLUMN")]
    cut_by: Option<String>,
    /// Give every track a fix at this step
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    resample: Option<f64>,
    /// Use this column's speeds in place of the computed ones
    #[arg(long, value_name = "COLUMN")]
    speed_column: Option<String>,
    /// [default: what the column's name says, or m/s]
    #[arg(long, requires = "speed_column")]
    speed_unit: Option<SpeedUnit>,
}

impl PreparationFlags {
    /// A folder of Parquet files is read no further than the box and the dates.
    pub fn narrow(&self, row_filter: &mut RowFilter, preparation: &Preparation) {
        set(row_filter, (self.raw || self.preset.is_some()).then(RowFilter::default));
        (row_filter.from, row_filter.to) =
            (self.from.or(row_filter.from), self.to.or(row_filter.to));
        // The box is meant for the positions after their shift.
        row_filter.within = self.bbox.or(row_filter.within).filter(|_| !preparation.from_gcj02);
    }

    pub fn apply(&self, preparation: &mut Preparation) {
        set(preparation, self.preset.map(Preset::preparation).or(self.raw.then(Preparation::raw)));
        let Preparation { fixes, trips, median_fixes, time_zone, .. } = preparation;
        set(&mut fixes.objects, self.objects.clone());
        set(&mut fixes.modes, self.modes.clone());
        (fixes.from, fixes.to) = (self.from.or(fixes.from), self.to.or(fixes.to));
        set(&mut fixes.within, self.bbox);
        set(&mut trips.starts_in, self.starts_in);
        set(&mut trips.ends_in, self.ends_in);
        set(&mut trips.stays_in, self.stays_in);
        set(&mut trips.min_fixes, self.min_fixes);
        set(&mut trips.max_fixes, self.max_fixes);
        set(&mut trips.min_length_m, self.min_length);
        set(&mut trips.max_length_m, self.max_length);
        set(&mut trips.max_speed_mps, self.max_speed);
        set(median_fixes, self.median);
        set(time_zone, self.time_zone.clone());
        set(&mut trips.passes, self.passes);
        set(&mut trips.hours, self.hours);
        set(&mut trips.weekdays, self.weekdays.clone());
        set(&mut fixes.conditions, self.conditions.clone());
        trips.limit_approach |= self.limit_approach;
        preparation.one_fix_a_second |= self.one_per_second;
        preparation.clean = (preparation.clean || self.leap_speed.is_some()) && !self.no_clean;
        set(&mut preparation.leap_mps, self.leap_speed);
        preparation.keeps_hidden |= self.keep_hidden;
        preparation.from_gcj02 |= self.gcj02;
        preparation.cutting.take_if(|_| self.no_cut);
        if self.cut_gap.or(self.cut_stay).or(self.cut_radius).is_some() {
            let cutting = preparation.cutting.get_or_insert_default();
            set(&mut cutting.gap_s, self.cut_gap.map(|minutes| minutes * 60.0));
            set(&mut cutting.stay_s, self.cut_stay.map(|minutes| minutes * 60.0));
            set(&mut cutting.stay_radius_m, self.cut_radius);
        }
        set(&mut preparation.cut_by, self.cut_by.clone());
        set(&mut preparation.resample_s, self.resample);
        set(
            &mut preparation.speed,
            self.speed_column.clone().map(|name| SpeedColumn { name, unit: self.speed_unit }),
        );
    }
}

fn hours(text: &str) -> Result<[u8; 2], &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let hour = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|&hour| hour < 24)
            .ok_or("give hours from 0 to 23, such as 7-9")
    };
    Ok([hour(first)?, hour(last)?])
}

fn weekday(text: &str) -> Result<u8, &'static str> {
    let is_it = |(_, day): &(u8, &str)| {
        text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(day)) && !text.contains('-')
    };
    (0..).zip(WEEKDAYS).find(is_it).map(|(number, _)| number).ok_or("give days such as sat,sun")
}

fn encoding(text: &str) -> Result<String, &'static str> {
    encoding_rs::Encoding::for_label(text.as_bytes())
        .map(|found| found.name().into())
        .ok_or("give an encoding such as utf-8, utf-16le or windows-1252")
}

fn odd(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|value| value % 2 == 1).ok_or("give an odd whole number, such as 5")
}

fn zone(text: &str) -> Result<String, &'static str> {
    jiff::tz::TimeZone::get(text)
        .map(|_| text.to_owned())
        .map_err(|_| "give a zone such as Europe/Lisbon or UTC")
}
