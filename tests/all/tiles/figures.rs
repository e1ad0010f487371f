//! The command `figure` against a tile server and a proxy on loopback.

use std::time::Duration;

use whither::project::Project;

use crate::program::{Scratch, forking_trips};
use crate::server::{Answer, Server, socks_proxy};

fn scratch() -> Scratch {
    Scratch::with(&[("trips.csv", &forking_trips(6, 12))])
}

/// Draws `f.svg` with the server's tiles, and returns what the command said on standard error.
fn draw(scratch: &Scratch, server: &Server, arguments: &str, proxy: &str) -> String {
    let arguments =
        format!("figure {arguments} --kind map --dpi 60 --out f.svg --tiles {}", server.address());
    let mut command = scratch.command(&arguments);
    command.env_clear().env("XDG_CACHE_HOME", scratch.path("cache")).env("ALL_PROXY", proxy);
    let output = command.output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{notes}");
    notes
}

#[test]
fn tiles_come_through_a_socks_proxy() {
    for scheme in ["socks5", "socks5h"] {
        let (server, (port, proxied)) = (Server::new(&[Answer::Tile]), socks_proxy());
        let notes = draw(&scratch(), &server, "trips.csv", &format!("{scheme}://127.0.0.1:{port}"));
        assert!(proxied.try_recv().unwrap().starts_with("GET /"));
        assert!(server.requests().is_empty() && !notes.contains("missing"), "{notes}");
    }
}

#[test]
fn a_proxy_that_cannot_be_used_means_no_request() {
    // It answers, but not as a SOCKS proxy does.
    let (server, other) =
        (Server::new(&[Answer::Tile]), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let hangs_up = format!("socks5://{}", other.local_addr().unwrap());
    std::thread::spawn(move || other.incoming().for_each(drop));
    for proxy in [&hangs_up, "socks6://127.0.0.1:1080", "not a proxy"] {
        let notes = draw(&scratch(), &server, "trips.csv", proxy);
        assert!(server.requests().is_empty() && notes.contains("proxy"), "{notes}");
    }
}

#[test]
fn a_short_pause_is_waited_for() {
    const BUSY: Answer = Answer::Empty("429 Too Many Requests\r\nRetry-After: 1");
    let server = Server::new(&[BUSY, BUSY, Answer::Tile]);
    let notes = draw(&scratch(), &server, "trips.csv", "");
    // The second request may have been under way on the other connection.
    let requests = server.requests();
    assert!(requests[2].0 - requests[0].0 >= Duration::from_secs(1));
    assert!(!notes.contains("missing"), "{notes}");
}

#[test]
fn a_server_that_wants_a_long_pause_is_left_alone_by_the_next_figure_too() {
    let refusals: [&[Answer]; 2] = [
        &[Answer::Empty("429 Too Many Requests\r\nRetry-After: 3600")],
        &[Answer::Empty(
            "503 Busy\r\nDate: Mon, 01 Jan 2024 00:00:00 GMT\r\nRetry-After: Mon, 01 Jan 2024 01:00:00 GMT",
        )],
    ];
    for answers in refusals {
        let (scratch, server) = (scratch(), Server::new(answers));
        assert!(
            draw(&scratch, &server, "trips.csv", "").contains("built-in map stands in: the server")
        );
        let requests = server.requests().len();
        assert!(draw(&scratch, &server, "trips.csv", "").contains("pause"));
        assert!(requests <= 2 && server.requests().len() == requests);
    }
}

#[test]
fn a_refusal_without_a_time_ends_the_requests() {
    let server = Server::new(&[Answer::Empty("429 Too Many Requests")]);
    assert!(draw(&scratch(), &server, "trips.csv", "").contains("429"));
    assert!(server.requests().len() <= 2);
}

#[test]
fn a_credit_is_drawn_and_a_projects_credit_stays_with_its_tiles() {
    const LOCATOR: &str = " · Natural Earth";
    let (scratch, server) = (scratch(), Server::new(&[Answer::Tile]));
    let credit = |server: &Server, arguments: &str| {
        draw(&scratch, server, arguments, "");
        let svg = scratch.read("f.svg");
        svg.rsplit_once("</text>").unwrap().0.rsplit_once('>').unwrap().1.replace(LOCATOR, "")
    };
    assert!(credit(&server, "trips.csv").starts_with("Tiles: 127.0.0.1"));
    assert_eq!(credit(&server, "trips.csv --tiles-credit ©Swisstopo"), "©Swisstopo");

    let mut project = Project::of(&[scratch.path("trips.csv")]).unwrap();
    (project.tiles, project.view.tiles_credit) = (server.options().source, "Ann, Bo".into());
    project.save(&scratch.path("study.whither")).unwrap();
    assert_eq!(credit(&server, "study.whither"), "Ann, Bo");
    assert!(credit(&Server::new(&[Answer::Tile]), "study.whither").starts_with("Tiles: "));
}
