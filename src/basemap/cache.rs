//! The tiles that are kept on disk.
//!
//! A tile's file is a line of JSON with its [`Freshness`], and then the server's bytes. The file's time
//! is when the server last confirmed it. A full or read-only disk costs only the cache.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use http_cache_semantics::{CacheOptions, CachePolicy};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ureq::http::header::{CACHE_CONTROL, ETAG, EXPIRES, LAST_MODIFIED};
use ureq::http::{HeaderMap, Request, Response};

use super::{TileId, TileOptions};

/// Where the server does not say. OpenStreetMap's tile policy asks for at least seven days.
const USUAL_FRESH_S: u64 = 30 * 24 * 3600;
/// A server's mistake must not shut it out for good.
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 3600);
/// A file takes whole blocks of the disk.
const BLOCK_BYTES: u64 = 4096;

pub(super) struct Cache {
    /// It holds a folder for each source.
    root: PathBuf,
    folder: PathBuf,
    most_bytes: u64,
    /// How much more may be written before the cache is measured again.
    room_bytes: Mutex<u64>,
}

/// How long a tile may be used, and what lets its server confirm it after that.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Freshness {
    fresh_s: u64,
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

pub(super) struct CachedTile {
    pub bytes: Vec<u8>,
    pub terms: Freshness,
    pub is_fresh: bool,
}

impl Default for Freshness {
    fn default() -> Self {
        Self { fresh_s: USUAL_FRESH_S, etag: None, last_modified: None }
    }
}

impl Freshness {
    /// These terms, with what a response says in their place. `None` if it must not be stored.
    pub fn updated(self, headers: &HeaderMap) -> Option<Self> {
        let (mut response, now) = (Response::new(()), SystemTime::now());
        response.headers_mut().clone_from(headers);
        let private = CacheOptions { shared: false, ..CacheOptions::default() };
        let policy = CachePolicy::new_options(&Request::new(()), &response, now, private);
        let has_lifetime = [CACHE_CONTROL, EXPIRES].iter().any(|name| headers.contains_key(name));
        let text = |name| Some(headers.get(name)?.to_str().ok()?.to_owned());
        policy.is_storable().then(|| Self {
            fresh_s: if has_lifetime { policy.time_to_live(now).as_secs() } else { self.fresh_s },
            etag: text(ETAG).or(self.etag),
            last_modified: text(LAST_MODIFIED).or(self.last_modified),
        })
    }
}

impl Cache {
    /// `None` if the source has no server, or the user no folder for it.
    pub fn new(options: &TileOptions) -> Option<Self> {
        let root = options.cache.clone()?;
        let folder = root.join(options.source.cache_name()?);
        Some(Self { root, folder, most_bytes: options.most_cache_bytes, room_bytes: 0.into() })
    }

    fn path(&self, TileId { zoom, x, y }: TileId) -> PathBuf {
        self.folder.join(format!("{zoom}/{x}/{y}"))
    }

    pub fn get(&self, tile: TileId) -> Option<CachedTile> {
        let path = self.path(tile);
        let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        let mut bytes = fs::read(path).ok()?;
        // The first release kept the image alone.
        let terms: Freshness = match bytes.first()? {
            b'{' => {
                serde_json::from_slice(bytes.drain(..=memchr::memchr(b'\n', &bytes)?).as_slice())
                    .ok()?
            }
            _ => Freshness::default(),
        };
        Some(CachedTile { is_fresh: age.as_secs() < terms.fresh_s, bytes, terms })
    }

    /// Without `terms`, the tile is forgotten instead.
    pub fn put(&self, tile: TileId, bytes: &[u8], terms: Option<Freshness>) {
        let Some(Ok(head)) = terms.as_ref().map(serde_json::to_vec) else {
            return drop(fs::remove_file(self.path(tile)));
        };
        let content = [&head[..], b"\n", bytes].concat();
        let size_bytes = (content.len() as u64).next_multiple_of(BLOCK_BYTES);
        let mut room_bytes = self.room_bytes.lock();
        if *room_bytes < size_bytes {
            // A tenth at most, since other windows and figures write here too.
            let step_bytes = self.most_bytes / 10;
            self.shrink_to(self.most_bytes.saturating_sub(step_bytes.max(size_bytes)));
            *room_bytes = step_bytes;
        }
        *room_bytes = room_bytes.saturating_sub(size_bytes);
        let _ = write(&self.path(tile), &content);
    }

    /// Deletes the oldest tiles, of any source, until the others fit.
    fn shrink_to(&self, most_bytes: u64) {
        let measured = |entry: walkdir::DirEntry| {
            let file = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            let size_bytes = file.len().next_multiple_of(BLOCK_BYTES);
            Some((file.modified().ok()?, size_bytes, entry.into_path()))
        };
        let mut files: Vec<_> =
            walkdir::WalkDir::new(&self.root).into_iter().flatten().filter_map(measured).collect();
        files.sort_unstable();
        let mut total_bytes = 0;
        for (_, size_bytes, path) in files.into_iter().rev() {
            total_bytes += size_bytes;
            if total_bytes > most_bytes && fs::remove_file(&path).is_ok() {
                // This fails unless the folder is now empty.
                let _ = path.parent().map(fs::remove_dir);
            }
        }
    }

    /// Notes that the server wants no request for a while, for the next figure or window too.
    pub fn pause(&self, wait: Duration) {
        if let Ok(until) = Timestamp::now().checked_add(wait.min(LONGEST_PAUSE)) {
            let _ = write(&self.folder.join("retry-after"), until.to_string().as_bytes());
        }
    }

    pub fn remaining_pause(&self) -> Option<Duration> {
        let until = fs::read_to_string(self.folder.join("retry-after")).ok()?.parse().ok()?;
        let wait = Duration::try_from(Timestamp::now().duration_until(until)).ok();
        wait.filter(|&wait| wait <= LONGEST_PAUSE)
    }
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::NotFound)?;
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    draft.persist(path)?;
    Ok(())
}
