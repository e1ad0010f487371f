//! Recognising which column of a table holds what.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::clock::ClockColumns;
use super::names::{self, Names};
use super::position_columns::{self, Positions};
use super::record::{Record, filled_cells};
use super::{GROUP_COLUMN, LINE_COLUMN, TIME_COLUMN, TableHints};
use crate::import::fields;

/// What whither itself writes first. The columns after these may have any name.
pub const OWN_COLUMNS: [&str; 5] = ["object", "trip", "time", "lat", "lon"];

/// Columns named by the user, or numbered from 1. The others are recognised, and an empty name says there is none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ColumnChoice {
    pub lat: Option<String>,
    pub lon: Option<String>,
    pub time: Option<String>,
    pub trip: Option<String>,
    pub object: Option<String>,
    pub mode: Option<String>,
}

impl ColumnChoice {
    pub fn roles(&mut self) -> [(&'static str, &mut Option<String>); 6] {
        let Self { lat, lon, time, trip, object, mode } = self;
        [
            ("lat", lat),
            ("lon", lon),
            ("time", time),
            ("trip", trip),
            ("object", object),
            ("mode", mode),
        ]
    }
}

impl FromStr for ColumnChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut choice = Self::default();
        for pair in text.split(',') {
            let (role, name) =
                pair.split_once('=').ok_or(format!("\"{pair}\" is not ROLE=COLUMN"))?;
            let known = choice.roles().into_iter().find(|&(known, _)| known == role.trim());
            *known
                .ok_or(format!("\"{role}\" is none of lat, lon, time, trip, object and mode"))?
                .1 = Some(name.trim().to_owned());
        }
        Ok(choice)
    }
}

/// The roles of a header's columns.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    pub names: Vec<String>,
    pub geometry: Positions,
    pub clock: ClockColumns,
    pub trip: Option<usize>,
    pub object: Option<usize>,
    pub mode: Option<usize>,
    /// Tells the lines of a document apart.
    pub line: Option<usize>,
    /// A plain `id` standing in for `trip` or `object`. It may only number the rows.
    pub doubtful_id: Option<usize>,
    /// Names the object where the first column is empty.
    pub second_object: Option<usize>,
    /// The named columns without a role.
    pub spare: Vec<usize>,
    /// Those of the last columns, which the file's folders give and its rows lack.
    pub folder_values: Vec<String>,
    /// whither wrote the table, so every cell means what it says.
    pub is_own: bool,
    pub is_ais: bool,
}

impl Columns {
    /// `Ok(None)` if `header` names no positions; an error if it lacks a chosen column. `below` are
    /// the first rows.
    pub fn recognise(
        header: Vec<String>,
        below: &[Record],
        hints: &TableHints,
    ) -> Result<Option<Self>, String> {
        let choice = &hints.columns;
        let visible = header.iter().filter(|name| !name.starts_with('\0'));
        let is_own = visible.take(OWN_COLUMNS.len()).eq(OWN_COLUMNS.iter());
        let names = Names::new(&header);
        let surely = |name| names.exactly(name).filter(|_| is_own);
        let prefers_grid = hints.grid.is_some() && !is_own;
        let geometry = position_columns::recognise(&names, below, choice, prefers_grid);
        let Some(geometry) = geometry else { return Ok(None) };
        let time = choice.time.as_deref().map(|name| names.chosen(name)).transpose()?;
        let own_time = names.exactly(TIME_COLUMN).or(surely("time"));
        // A line's property cannot be the time of each of its vertices.
        let line = names.exactly(LINE_COLUMN);
        let settled = time.or((own_time.is_some() || line.is_some()).then_some(own_time));
        let clock = ClockColumns::recognise(&names, below, settled);

        let line = line.or(names.exactly(GROUP_COLUMN));
        let find = |chosen: &Option<String>, list| {
            chosen.as_deref().map_or(Ok(names.known(list)), |name| names.chosen(name))
        };
        let (mut trip, mut object) =
            (find(&choice.trip, names::TRIP)?, find(&choice.object, names::OBJECT)?);
        // OwnTracks names the tracker so.
        if choice.trip.is_none()
            && names.known("tst").is_some()
            && trip.is_some_and(|trip| names.key(trip) == "tid")
        {
            (trip, object) = (None, object.or(trip));
        }
        if trip == object {
            *(if choice.trip.is_some() { &mut object } else { &mut trip }) = None;
        }
        let is_free =
            if object.is_none() { choice.object.is_none() } else { choice.trip.is_none() };
        let doubtful_id =
            names.known("id").filter(|&id| is_free && trip.is_none() && object != Some(id));
        if doubtful_id.is_some() {
            *(if object.is_none() { &mut object } else { &mut trip }) = doubtful_id;
        }
        let is_vague = |&object: &usize| {
            choice.object.is_none()
                && trip.is_none()
                && ["objectid", "uid"].contains(&names.key(object))
        };
        let doubtful_id = doubtful_id.or(object.filter(is_vague));
        let is_second = |&column: &usize| {
            object.is_some_and(|first| first != column) && Some(column) != trip && !is_own
        };
        let is_filled = |&column: &usize| filled_cells(below, column).next().is_some();
        // Movebank leaves the animal out while its tag is not worn, which the first rows may not show.
        let is_unfilled = choice.object.is_none() && object.is_some_and(|first| !is_filled(&first));
        let can_stand_in = |column: &usize| is_unfilled && is_second(column) && is_filled(column);
        let stand_in = names.all_known(names::OBJECT).find(can_stand_in);
        let second_object = names.known("taglocalidentifier").filter(is_second).or(stand_in);
        let is_ais = names.known(names::SIGNS_OF_AIS).is_some();
        let has_words = |&column: &usize| {
            choice.mode.is_some()
                || filled_cells(below, column).all(|cell| fields::mode(cell).is_some())
        };
        let mode = find(&choice.mode, names::MODE)?.filter(has_words);
        // In our own files these all say the same.
        let repeats = ["lat", "lon", "geometry"].map(surely).into_iter().flatten();
        let mut columns = Self {
            names: header,
            geometry,
            clock,
            trip,
            object,
            mode,
            line,
            doubtful_id,
            second_object,
            spare: Vec::new(),
            folder_values: Vec::new(),
            is_own,
            is_ais,
        };
        let used = columns.roles().map(|(_, column)| column).chain(line).chain(repeats);
        let used: Vec<_> = used.filter(|&column| Some(column) != doubtful_id).collect();
        columns.spare = (0..columns.names.len())
            .filter(|column| !columns.names[*column].is_empty() && !used.contains(column))
            .collect();
        Ok(Some(columns))
    }

    /// How many of them the rows have.
    #[inline]
    pub fn width(&self) -> usize {
        self.names.len() - self.folder_values.len()
    }

    fn roles(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let others = [("trip", self.trip), ("object", self.object), ("mode", self.mode)];
        let all = self.geometry.roles().into_iter().chain(self.clock.roles()).chain(others);
        all.filter_map(|(role, column)| Some((role, column?)))
    }

    /// The roles as a user would choose them.
    pub fn choice(&self) -> ColumnChoice {
        let named = |wanted| {
            self.roles()
                .find(|&(role, _)| role == wanted)
                .map(|(_, column)| self.names[column].clone())
                .filter(|name| !name.starts_with('\0'))
        };
        let [lat, lon, time, trip, object, mode] =
            ["latitude", "longitude", "time", "trip", "object", "mode"].map(named);
        ColumnChoice { lat, lon, time, trip, object, mode }
    }

    /// Which column became what.
    pub fn describe(&self) -> Option<String> {
        let named = self.roles().filter(|&(_, column)| !self.names[column].starts_with('\0'));
        let roles: Vec<_> =
            named.map(|(role, column)| format!("{role} is \"{}\"", self.names[column])).collect();
        (!roles.is_empty()).then(|| format!("Columns: {}.", roles.join(", ")))
    }
}
