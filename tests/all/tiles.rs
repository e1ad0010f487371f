//! The tile store against a server on loopback.

// Only on Linux can a test move the program's cache folder.
#[cfg(target_os = "linux")]
mod figures;

use std::time::{Duration, SystemTime};

use whither::basemap::{Arrival, TileId, TileOptions, TileStore};

use crate::server::{Answer, Server, TILE_COLOUR, eventually, png};

const TILE: TileId = TileId { zoom: 3, x: 4, y: 2 };

fn asking(options: TileOptions) -> TileStore {
    let store = TileStore::new(options, || {});
    store.want(vec![TILE]);
    store
}

fn arrivals(store: &TileStore) -> Vec<Arrival> {
    eventually("the store settles", || store.is_settled());
    store.arrivals()
}

fn trouble(store: &TileStore) -> String {
    let mut found = None;
    eventually("the store has trouble", || {
        found = store.trouble();
        found.is_some()
    });
    found.unwrap()
}

fn cached_files(options: &TileOptions) -> Vec<walkdir::DirEntry> {
    let entries = walkdir::WalkDir::new(options.cache.as_ref().unwrap()).into_iter();
    entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file()).collect()
}

fn age_the_cache(options: &TileOptions, days: u64) {
    for file in cached_files(options) {
        let file = std::fs::File::options().write(true).open(file.path()).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
    }
}

#[test]
fn asks_by_name_for_the_wanted_tile_alone() {
    let server = Server::new(&[Answer::Tile]);
    let arrived = arrivals(&asking(server.options()));
    assert_eq!((arrived[0].tile, arrived[0].image.get_pixel(9, 9).0), (TILE, TILE_COLOUR));
    let [(_, request)] = &server.requests()[..] else { panic!("not one request") };
    assert!(
        request.starts_with("GET /3/4/2.png ")
            && request.to_lowercase().contains("user-agent: whither/"),
        "{request}"
    );
}

#[test]
fn the_cache_serves_for_over_a_week_and_then_while_a_new_tile_comes() {
    let server = Server::new(&[Answer::Tile]);
    let finality = || {
        arrivals(&asking(server.options()))
            .iter()
            .map(|arrival| arrival.is_final)
            .collect::<Vec<_>>()
    };
    assert_eq!(finality(), [true]);
    age_the_cache(&server.options(), 8);
    assert_eq!((finality(), server.requests().len()), (vec![true], 1));
    age_the_cache(&server.options(), 400);
    assert_eq!((finality(), server.requests().len()), (vec![false, true], 2));
}

#[test]
fn offline_it_uses_the_cache_and_never_the_server() {
    let server = Server::new(&[Answer::Tile]);
    let offline = || arrivals(&asking(TileOptions { offline: true, ..server.options() })).len();
    assert_eq!((offline(), server.requests().len()), (0, 0));
    arrivals(&asking(server.options()));
    age_the_cache(&server.options(), 400);
    assert_eq!((offline(), server.requests().len()), (1, 1));
}

#[test]
fn a_404_is_no_trouble_and_is_not_asked_for_again() {
    let server = Server::new(&[Answer::Empty("404 Not Found")]);
    let store = asking(server.options());
    assert!(arrivals(&store).is_empty());
    store.want(Vec::new());
    store.want(vec![TILE]);
    assert!(arrivals(&store).is_empty());
    assert_eq!((server.requests().len(), store.trouble()), (1, None));
}

#[test]
fn after_a_429_it_waits_as_long_as_it_was_told() {
    let server =
        Server::new(&[Answer::Empty("429 Too Many Requests\r\nRetry-After: 1"), Answer::Tile]);
    let store = asking(server.options());
    assert!(trouble(&store).contains("429"));
    assert_eq!((arrivals(&store).len(), store.trouble()), (1, None));
    let requests = server.requests();
    assert!(requests[1].0 - requests[0].0 >= Duration::from_secs(1));
}

#[test]
fn a_silent_server_times_out_and_is_tried_again() {
    let server = Server::new(&[Answer::Silence]);
    let store = asking(TileOptions { timeout: Duration::from_millis(100), ..server.options() });
    assert!(trouble(&store).contains("in time"));
    eventually("it asks again", || server.requests().len() > 1);
}

#[test]
fn a_page_in_place_of_a_tile_is_not_cached() {
    let server = Server::new(&[Answer::Page]);
    assert!(trouble(&asking(server.options())).contains("no PNG"));
    assert_eq!(std::fs::read_dir(server.options().cache.unwrap()).unwrap().count(), 0);
}

#[test]
fn a_tile_marked_no_store_is_shown_and_leaves_nothing_on_the_disk() {
    let server = Server::new(&[
        Answer::TileWith("Cache-Control: no-cache"),
        Answer::TileWith("Cache-Control: max-age=600, no-store"),
    ]);
    for (arrived, kept) in [(1, 1), (2, 0), (1, 0)] {
        assert_eq!(arrivals(&asking(server.options())).len(), arrived);
        assert_eq!(cached_files(&server.options()).len(), kept);
    }
}

#[test]
fn an_expired_tile_is_revalidated_and_is_then_fresh_again() {
    let server = Server::new(&[
        Answer::TileWith(
            "Cache-Control: max-age=3600\r\nETag: \"v1\"\r\nLast-Modified: Mon, 01 Jan 2024 00:00:00 GMT",
        ),
        Answer::Empty("304 Not Modified"),
    ]);
    let requests_after = |days| {
        age_the_cache(&server.options(), days);
        let last = arrivals(&asking(server.options())).pop().unwrap();
        assert!(last.is_final && last.image.get_pixel(9, 9).0 == TILE_COLOUR);
        server.requests().len()
    };
    assert_eq!([0, 0, 1].map(requests_after), [1, 1, 2]);
    assert_eq!((arrivals(&asking(server.options())).len(), server.requests().len()), (1, 2));
    assert_eq!(requests_after(1), 3);
    let request = server.requests()[2].1.to_lowercase();
    assert!(request.contains("if-none-match: \"v1\""), "{request}");
    assert!(request.contains("if-modified-since: mon, 01 jan 2024"), "{request}");
}

#[test]
fn a_tile_that_the_first_release_kept_still_serves() {
    let server = Server::new(&[Answer::Tile]);
    arrivals(&asking(server.options()));
    std::fs::write(cached_files(&server.options())[0].path(), png()).unwrap();
    assert_eq!((arrivals(&asking(server.options())).len(), server.requests().len()), (1, 1));
}

#[test]
fn the_cache_keeps_to_its_bound_by_dropping_the_oldest_tiles() {
    let server = Server::new(&[Answer::Tile]);
    let options = TileOptions { most_cache_bytes: 100_000, ..server.options() };
    let store = asking(options.clone());
    arrivals(&store);
    age_the_cache(&options, 1);
    let oldest = cached_files(&options).remove(0);
    store.want((0..100).map(|x| TileId { zoom: 9, x, y: 0 }).collect());
    assert_eq!(arrivals(&store).len(), 100);
    let files = cached_files(&options);
    let bytes: u64 = files.iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!(bytes <= 100_000 && (10..25).contains(&files.len()) && !oldest.path().exists());
}
