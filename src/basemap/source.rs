//! Where tiles come from, and where they are kept.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::TileId;

const KEY: &str = "{key}";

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

    /// The same source with `{key}` for all that may be a secret: a password, each value of the query
    /// that is not known to choose the map, and whatever else looks random.
    pub fn without_secrets(&self) -> Self {
        const HARMLESS: &str = "service request version layer layers lyrs style styles format tilematrixset scale lang hl";
        let (Self::Xyz(template), Some(host)) = (self, self.host()) else { return self.clone() };
        let looks_random = |text: &str| {
            let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
            words.any(|word| {
                word.len() >= 18
                    || word.len() >= 8
                        && word.contains(|c: char| c.is_ascii_digit())
                        && word.contains(char::is_alphabetic)
            })
        };
        // Placeholders, which are every second piece, stay.
        let hide = |text: &str, is_secret: &dyn Fn(&str) -> bool| -> String {
            let piece = |(number, piece): (usize, &str)| match number % 2 {
                1 => format!("{{{piece}}}"),
                _ if !piece.is_empty() && is_secret(piece) => KEY.into(),
                _ => piece.into(),
            };
            text.split(['{', '}']).enumerate().map(piece).collect()
        };
        let (address, query) = template
            .split_once('?')
            .map_or((&**template, None), |(address, query)| (address, Some(query)));
        let parts = address.split('/').enumerate().map(|(number, part)| match number {
            2 => {
                let labels: Vec<_> = host
                    .split('.')
                    .map(|label| hide(label, &|label| label.len() >= 16 && looks_random(label)))
                    .collect();
                if part == host { labels.join(".") } else { format!("{KEY}@{}", labels.join(".")) }
            }
            _ => hide(part, &looks_random),
        });
        let pair = |pair: &str| {
            let (name, value) = pair.split_at(pair.find('=').map_or(0, |sign| sign + 1));
            let is_harmless = HARMLESS
                .split(' ')
                .any(|known| name.trim_end_matches('=').eq_ignore_ascii_case(known));
            name.to_owned()
                + &hide(value, &|piece| {
                    !is_harmless && (!value.contains('{') || looks_random(piece))
                })
        };
        let query = query
            .map(|query| format!("?{}", query.split('&').map(pair).collect::<Vec<_>>().join("&")));
        Self::Xyz(parts.collect::<Vec<_>>().join("/") + &query.unwrap_or_default())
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
                Ok(Self::Xyz(text.into()))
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
}
