//! Time on the map: the timeline, playback, one object's days, and maps split by time.

mod activity;
pub mod calendar;
mod days;
mod parts;
mod playback;
mod profile;
mod trails;

pub use activity::{Activity, week_plot};
pub use days::{Day, Days, Episode};
pub use parts::{MapPart, MapSplit};
pub use playback::{Playback, PlaybackChoice, TimeFold};
pub use profile::Profile;
pub use trails::{Mover, PlaybackFrame};
