//! Getting one tile, from the disk or from its server.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use image::RgbaImage;
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::http::HeaderMap;
use ureq::http::header::{DATE, IF_MODIFIED_SINCE, IF_NONE_MATCH, RETRY_AFTER};
use ureq::tls::TlsConfig;
use ureq::{Agent, Proxy};

use super::archive::Archive;
use super::cache::{Cache, CachedTile, Freshness};
use super::{TileId, TileOptions, TileSource};

const LARGEST_TILE_PIXELS: u32 = 2048;
const USER_AGENT: &str =
    concat!("whither/", env!("CARGO_PKG_VERSION"), " (desktop trajectory analysis)");

/// Why the server gave no tile.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Refusal {
    /// It has no such tile.
    Missing,
    /// It cannot be asked for now. It may have said for how long.
    Unavailable { reason: String, wait: Option<Duration> },
}

pub(super) struct Fetcher {
    options: TileOptions,
    /// Or why no request may be made.
    agent: Result<Agent, String>,
    cache: Option<Cache>,
    /// Opened on first use, which is never on the window's thread.
    archive: OnceLock<Result<Archive, String>>,
}

impl Fetcher {
    pub fn new(options: TileOptions) -> Self {
        #[expect(
            deprecated,
            reason = "its successor takes minutes longer to build, and tiles are public"
        )]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .user_agent(USER_AGENT)
            .timeout_global(Some(options.timeout))
            .http_status_as_error(false)
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).build());
        let agent = check_proxy().map(|()| config.build().into());
        Self { agent, cache: Cache::new(&options), options, archive: OnceLock::new() }
    }

    /// `None` unless the source is a file.
    pub fn archive(&self) -> Option<&Result<Archive, String>> {
        let TileSource::File(path) = &self.options.source else { return None };
        Some(self.archive.get_or_init(|| Archive::open(path)))
    }

    /// What the user has `given` stands in place of a host's or a file's name. A credit that the
    /// tiles are known to need is never left out.
    pub fn credits(&self, given: &str) -> Vec<String> {
        let source = &self.options.source;
        let archive = self.archive.get().and_then(|archive| archive.as_ref().ok());
        let needed = source.credit().or(archive.and_then(|archive| archive.credit.as_deref()));
        let given = Some(given.trim()).filter(|given| !given.is_empty());
        let needed = needed.filter(|needed| given.is_none_or(|given| !given.contains(needed)));
        let mut credits: Vec<_> = given.into_iter().chain(needed).map(String::from).collect();
        if credits.is_empty() {
            credits.extend(source.name().map(|name| format!("Tiles: {name}")));
        }
        credits
    }

    fn kept(&self, tile: TileId) -> Option<(RgbaImage, CachedTile)> {
        let kept = self.cache.as_ref()?.get(tile)?;
        Some((decode(&kept.bytes)?, kept))
    }

    /// The tile on the disk, and whether it is fresh.
    pub fn cached(&self, tile: TileId) -> Option<(RgbaImage, bool)> {
        self.kept(tile).map(|(image, kept)| (image, kept.is_fresh))
    }

    /// Of a tile that is on the disk, the server is only asked whether it has changed.
    pub fn download(&self, tile: TileId) -> Result<RgbaImage, Refusal> {
        if let Some(archive) = self.archive() {
            let archive = archive.as_ref().map_err(|reason| unavailable(reason, None))?;
            return archive.image(tile, 2).map(|(image, _)| image).ok_or(Refusal::Missing);
        }
        let url = self.options.source.url(tile).filter(|_| !self.options.offline);
        let url = url.ok_or(Refusal::Missing)?;
        let agent = self.agent.as_ref().map_err(|reason| unavailable(reason, None))?;
        if let Some(wait) = self.cache.as_ref().and_then(Cache::remaining_pause) {
            return Err(unavailable("the server has asked for a pause", Some(wait)));
        }
        // The error's own text may quote the address, and with it the user's key.
        let failed = |error| match error {
            ureq::Error::Timeout(_) => unavailable("the server does not answer in time", None),
            _ if agent.config().proxy().is_some() => {
                unavailable("the server cannot be reached through the proxy", None)
            }
            _ => unavailable("the server cannot be reached", None),
        };

        let (old, mut request) = (self.kept(tile), agent.get(&url));
        if let Some((_, CachedTile { terms, .. })) = &old {
            let validators =
                [(IF_NONE_MATCH, &terms.etag), (IF_MODIFIED_SINCE, &terms.last_modified)];
            for (name, value) in validators {
                if let Some(value) = value {
                    request = request.header(name, value);
                }
            }
        }
        let mut response = request.call().map_err(failed)?;
        let (image, bytes, terms) = match (response.status().as_u16(), old) {
            (200, _) => {
                let bytes = response.body_mut().read_to_vec().map_err(failed)?;
                let image = decode(&bytes)
                    .ok_or_else(|| unavailable("the server sends no PNG or JPEG", None))?;
                (image, bytes, Freshness::default())
            }
            (304, Some((image, kept))) => (image, kept.bytes, kept.terms),
            (204 | 404 | 410, _) => return Err(Refusal::Missing),
            (status, _) => {
                let wait = retry_after(response.headers());
                self.cache.iter().zip(wait).for_each(|(cache, wait)| cache.pause(wait));
                return Err(unavailable(&format!("the server answers with status {status}"), wait));
            }
        };
        if let Some(cache) = &self.cache {
            cache.put(tile, &bytes, terms.updated(response.headers()));
        }
        Ok(image)
    }
}

fn unavailable(reason: &str, wait: Option<Duration>) -> Refusal {
    Refusal::Unavailable { reason: reason.to_owned(), wait }
}

/// ureq passes over a proxy that it cannot read, and would go to the server directly.
fn check_proxy() -> Result<(), String> {
    let names =
        ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];
    let mut set = names.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    match set.find(|(_, value)| !value.is_empty()) {
        Some((name, value)) if value.to_str().is_none_or(|text| Proxy::new(text).is_err()) => {
            Err(format!("{name} does not name an HTTP or SOCKS proxy"))
        }
        _ => Ok(()),
    }
}

/// The header has a number of seconds, or a date by the server's clock.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    let date = |name| DateTimeParser::new().parse_timestamp(text(name)?).ok();
    match text(RETRY_AFTER)?.parse::<u32>() {
        Ok(seconds) => Some(Duration::from_secs(seconds.into())),
        Err(_) => {
            let now = date(DATE).unwrap_or_else(Timestamp::now);
            Some(now.duration_until(date(RETRY_AFTER)?).try_into().unwrap_or_default())
        }
    }
}

pub(super) fn decode(bytes: &[u8]) -> Option<RgbaImage> {
    let mut reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) =
        (Some(LARGEST_TILE_PIXELS), Some(LARGEST_TILE_PIXELS));
    reader.limits(limits);
    Some(reader.decode().ok()?.into_rgba8())
}
