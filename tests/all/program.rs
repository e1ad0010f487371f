//! Running the built program in a scratch folder.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub struct Scratch(TempDir);

impl Scratch {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The cells of one column of a written table.
    pub fn column(&self, name: &str, title: &str) -> Vec<String> {
        let mut table = csv::Reader::from_path(self.path(name)).unwrap();
        let column = table.headers().unwrap().iter().position(|found| found == title).unwrap();
        table.records().map(|row| row.unwrap()[column].to_owned()).collect()
    }

    /// The latitudes and the longitudes of a written table, to six decimals.
    pub fn degrees(&self, name: &str) -> [Vec<String>; 2] {
        let rounded = |text: String| format!("{:.6}", text.parse::<f64>().unwrap());
        ["lat", "lon"].map(|title| self.column(name, title).into_iter().map(rounded).collect())
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_whither"));
        command.current_dir(&self.0).env("WHITHER_OFFLINE", "1").env("TZ", "Asia/Kathmandu");
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    pub fn json(&self, arguments: &str) -> Value {
        let output = self.run(&format!("{arguments} --json"));
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The message of a run that must end with status 1.
    pub fn refusal(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status.code(), Some(1), "{arguments}");
        String::from_utf8(output.stderr).unwrap()
    }
}

/// Made-up trips from one stand in Zurich, each cut after `fixes` of its 12.
///
/// All wait, then drive north together. Morning trips (even numbers) then turn east, and evening
/// trips west.
pub fn forking_trips(trips: usize, fixes: usize) -> String {
    let mut table = "trip_id,time,lat,lon\n".to_owned();
    for trip in 0..trips {
        let (hour, side) = if trip % 2 == 0 { (6, 1.0) } else { (17, -1.0) };
        for fix in 0..fixes {
            let jitter = ((trip * 7 + fix * 3) % 11) as f64 * 2e-6;
            let lat = 47.37 + 0.003 * (fix.clamp(2, 7) - 2) as f64 + jitter;
            let lon = 8.54 + side * 0.005 * fix.saturating_sub(7) as f64 + trip as f64 * 1e-6;
            writeln!(
                table,
                "{trip},2024-06-{:02}T{hour:02}:{fix:02}:00Z,{lat},{lon}",
                trip % 28 + 1
            )
            .unwrap();
        }
    }
    table
}

/// One round along the parallel `lat`, with a fix every 15° and six hours.
pub fn polar_circle(lat: f64) -> String {
    let row = |fix: i32| format!("{},{lat},{}\n", 1_718_445_600 + fix * 21_600, fix * 15 - 180);
    "time,lat,lon\n".to_owned() + &(0..=24).map(row).collect::<String>()
}
