//! Where tiles come from, and where they are kept.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::TileId;
use super::secrets::{self, KEY};

pub(super) const OPEN_STREET_MAP_CREDIT: &str = "© OpenStreetMap contributors";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TileSource {
    #[default]
    OpenStreetMap,
    /// An address with `{z}`, `{x}` and `{y}`.
    Xyz(String),
    /// A PMTiles file.
    File(PathBuf),
    /// Only the built-in outlines.
    None,
}

impl TileSource {
    /// Closer views enlarge the tiles of this level.
    pub const DEEPEST_ZOOM: u8 = 19;

    fn template(&self) -> Option<&str> {
        match self {
            Self::OpenStreetMap => Some("https://tile.openstreetmap.org/{z}/{x}/{y}.png"),
            Self::Xyz(template) => Some(template),
            Self::File(_) | Self::None => None,
        }
    }

    pub(super) fn url(&self, tile: TileId) -> Option<String> {
        let with_zoom = self.template()?.replace("{z}", &tile.zoom.to_string());
        Some(with_zoom.replace("{x}", &tile.x.to_string()).replace("{y}", &tile.y.to_string()))
    }

    /// The server of an address.
    pub fn host(&self) -> Option<&str> {
        let Self::Xyz(template) = self else { return None };
        template.split(['/', '?', '#', '\\']).nth(2)?.rsplit('@').next()
    }

    /// The labels of its server's name, in lower case and without the port.
    fn domain(&self) -> Vec<String> {
        let name = self.host().and_then(|host| host.split(':').next()).unwrap_or_default();
        name.trim_end_matches('.').split('.').map(str::to_lowercase).collect()
    }

    /// Its server or its file, for a credit where there is no better one.
    pub(super) fn name(&self) -> Option<String> {
        match self {
            Self::File(path) => Some(path.file_name()?.to_string_lossy().into()),
            _ => self.without_secrets().host().map(String::from),
        }
    }

    /// The credit that its address shows it to need.
    pub(super) fn credit(&self) -> Option<&'static str> {
        let is_mirror = self.domain().iter().any(|label| label == "openstreetmap");
        (*self == Self::OpenStreetMap || is_mirror).then_some(OPEN_STREET_MAP_CREDIT)
    }

    /// The same source with `{key}` for all that may be a secret.
    pub fn without_secrets(&self) -> Self {
        match (self, self.host()) {
            (Self::Xyz(template), Some(host)) => Self::Xyz(secrets::hidden(template, host)),
            _ => self.clone(),
        }
    }

    /// Whether it is `other` but for a key, or for the folder of a file.
    pub fn is_same_map(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(own), Self::File(other)) => own.file_name() == other.file_name(),
            _ => self.without_secrets() == other.without_secrets(),
        }
    }

    /// Whether its tiles come over the network.
    pub fn is_served(&self) -> bool {
        self.template().is_some()
    }

    pub fn lacks_key(&self) -> bool {
        matches!(self, Self::Xyz(template) if template.contains(KEY))
    }

    /// A folder's name that stays the same between releases, and does not show a key in the address.
    pub(super) fn cache_name(&self) -> Option<String> {
        let mut checksum = flate2::Crc::new();
        checksum.update(self.template()?.as_bytes());
        Some(format!("{:08x}", checksum.sum()))
    }
}

impl FromStr for TileSource {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_address = text.starts_with("https://") || text.starts_with("http://");
        match text {
            "none" => Ok(Self::None),
            _ if !is_address && text.to_lowercase().ends_with(".pmtiles") => {
                Ok(Self::File(text.into()))
            }
            _ if is_address && ["{z}", "{x}", "{y}"].iter().all(|part| text.contains(part)) => {
                let source = Self::Xyz(text.into());
                // Under any spelling, these servers come with their policy and their credit.
                let is_open_street_map = matches!(
                    &source.domain()[..],
                    [.., name, top] if top == "org" && (name == "openstreetmap" || name == "osm")
                );
                Ok(if is_open_street_map { Self::OpenStreetMap } else { source })
            }
            _ => Err(
                "give an address such as https://example.org/{z}/{x}/{y}.png, a .pmtiles file, or none",
            ),
        }
    }
}

#[derive(Clone, Debug)]
pub struct TileOptions {
    pub source: TileSource,
    /// Never touch the network; cached tiles are still shown.
    pub offline: bool,
    pub cache: Option<PathBuf>,
    /// For the tiles of all sources together.
    pub most_cache_bytes: u64,
    /// For one whole request.
    pub timeout: Duration,
    /// The wait after a first failure. It doubles with each further one.
    pub first_pause: Duration,
}

impl TileOptions {
    /// With the user's cache folder.
    pub fn new(source: TileSource, offline: bool) -> Self {
        let cache = directories::ProjectDirs::from("", "", "whither")
            .map(|dirs| dirs.cache_dir().join("tiles"));
        Self {
            source,
            offline,
            cache,
            most_cache_bytes: 500_000_000,
            timeout: Duration::from_secs(10),
            first_pause: Duration::from_secs(5),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_taken_out_of_an_address() {
        let safe = |address: &str| address.parse::<TileSource>().unwrap().without_secrets();
        let plain = "https://example.org/World_Street_Map/{z}/{x}/{y}@2x.png?LAYER=grey&m=EPSG:{z}";
        assert_eq!(safe(plain), TileSource::Xyz(plain.into()));
        let secret =
            safe("https://me:pw@example.org/0123456789abcdef0123/{z}/{x}?row={y}&token=abc");
        assert_eq!(
            secret,
            TileSource::Xyz("https://{key}@example.org/{key}/{z}/{x}?row={y}&token={key}".into())
        );
        assert_eq!((secret.host(), secret.lacks_key()), (Some("example.org"), true));
    }

    #[test]
    fn a_key_in_the_path_is_taken_out_however_short() {
        for key in ["k3y", "abc", "hunter", "4711", "Zq", "a1", "tiles-xq", "map;k=7", "ключ"] {
            for shape in ["v1/KEY/{z}/{x}/{y}.png", "{z}/{x}/{y}/KEY", "{z}/{x}/{y}KEY"] {
                let address = |key| format!("https://example.org/{}", shape.replace("KEY", key));
                let safe = address(key).parse::<TileSource>().unwrap().without_secrets();
                assert_eq!(safe, TileSource::Xyz(address(KEY)));
                assert_eq!(safe.without_secrets(), safe);
            }
        }
        let plain =
            "https://example.org/ArcGIS/rest/services/World_Imagery/MapServer/tile/{z}/{y}/{x}";
        assert!(!plain.parse::<TileSource>().unwrap().without_secrets().lacks_key());
    }

    #[test]
    fn open_street_maps_address_is_open_street_map_however_it_is_spelled() {
        let source = |start: &str| format!("{start}/{{z}}/{{x}}/{{y}}.png").parse().unwrap();
        for start in [
            "https://tile.openstreetmap.org",
            "http://a.tile.openstreetmap.org",
            "https://{s}.tile.osm.org",
            "https://me@Tile.OpenStreetMap.org.:443",
        ] {
            assert_eq!(TileSource::OpenStreetMap, source(start), "{start}");
        }
        for start in ["https://notosm.org", "https://example.org/tile.openstreetmap.org"] {
            assert_ne!(TileSource::OpenStreetMap, source(start), "{start}");
        }
        let mirror: TileSource = source("https://tile.openstreetmap.de");
        assert_eq!(mirror.credit(), Some(OPEN_STREET_MAP_CREDIT));
    }
}
