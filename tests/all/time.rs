//! Time in the commands and the scenes: selecting by it, split maps, homes, and the playback's clock.

use std::fmt::Write;

use jiff::civil::date;
use jiff::tz::TimeZone;
use whither::basemap::Tone;
use whither::core::TimeFilter;
use whither::scene::time::{Days, Episode, Playback, TimeFold};
use whither::{Data, LatLon, PlaceMethod};

use crate::program::Scratch;

pub const HOME: LatLon = LatLon::new(47.37, 8.54);
pub const WORK: LatLon = LatLon::new(47.41, 8.54);
pub const LAKE: LatLon = LatLon::new(47.35, 8.59);

/// Simulated: Ada in Zurich for two weeks from Monday 25 March 2024, with the clocks changing on the
/// first Sunday. She is away from 7:30 to 17:20 at work, or from 10:00 to 15:20 at the lake.
pub fn commuter() -> Scratch {
    let (mut table, zone) =
        ("time,lat,lon,mood\n".to_owned(), TimeZone::get("Europe/Zurich").unwrap());
    let start = date(2024, 3, 25).to_zoned_datetime(zone.clone()).unwrap().timestamp().as_second();
    for second in (start..start + 14 * 86_400 - 3600).step_by(60) {
        let now = jiff::Timestamp::from_second(second).unwrap().to_zoned_datetime(zone.clone());
        let minute = f64::from(now.hour()) * 60.0 + f64::from(now.minute());
        let is_weekend = now.weekday().to_monday_zero_offset() >= 5;
        let (goal, out, back) =
            if is_weekend { (LAKE, 600.0, 900.0) } else { (WORK, 450.0, 1020.0) };
        let share =
            ((minute - out) / 20.0).clamp(0.0, 1.0) - ((minute - back) / 20.0).clamp(0.0, 1.0);
        let (LatLon { lat, lon }, mood) =
            (HOME.towards(goal, share), if is_weekend { "<glad>" } else { "busy" });
        writeln!(table, "{second},{},{lon},{mood}", lat + (second / 60 % 5) as f64 * 1e-6).unwrap();
    }
    Scratch::with(&[("ada.csv", &table)])
}

fn texts(scratch: &Scratch, options: &str) -> String {
    scratch.json(&format!("figure ada.csv {options} --tiles none --dpi 60 --out f.svg"));
    scratch.read("f.svg")
}

#[test]
fn during_keeps_each_fix_by_its_own_local_time_pauses_included() {
    let scratch = commuter();
    let fixes =
        |during: &str| scratch.json(&format!("info ada.csv --during {during}"))["fixes"].clone();
    assert_eq!(fixes("tue@7-8"), 2 * 120);
    assert_eq!(fixes("fri@23-0"), 2 * 120);
    assert_eq!(fixes("sun"), (23 + 24) * 60);
    assert_eq!(fixes("2024-03-25T00:00+01:00/2024-04-01T00:00+02:00,sun"), 23 * 60);
    assert!(
        scratch
            .refusal("info ada.csv --during 2020-01-01T00:00Z/2020-01-02T00:00Z")
            .contains("at another time")
    );
}

#[test]
fn split_maps_count_per_day_so_that_ten_days_and_four_agree() {
    let scratch = commuter();
    let week = texts(&scratch, "--kind map --split-by weekend");
    assert!(
        week.contains(">2 trips a day, over 10 days<")
            && week.contains(">2 trips a day, over 4 days<")
    );
    assert!(
        week.contains("(a) Monday to Friday") && week.contains("trips a day through a cell of")
    );
    let day = texts(&scratch, "--kind map --split-by daypart");
    assert_eq!(day.matches(">1 trip a day, over 14 days<").count(), 2);
    assert_eq!(day.matches(">0 trips a day, over 14 days<").count(), 2);
    let chosen = texts(&scratch, "--kind flows --split-by weekend --show tue@6-11,sun@6-11");
    assert_eq!(chosen.matches(">1 trip a day, over 2 days<").count(), 2);
    assert!(
        texts(&scratch, "--kind map --map routes --split-by mood").contains("mood: &lt;glad&gt;")
    );
    let stays =
        texts(&scratch, "--kind map --map places --method stay-clusters --split-by weekend");
    assert!(stays.contains(">2 visits a day, over 4 days<"));
    assert!(
        scratch.refusal("figure ada.csv --kind map --split-by moood --out f.svg").contains("moood")
    );
}

#[test]
fn the_first_and_the_last_day_of_a_commuter_are_whole_days() {
    let rows = (0..5).flat_map(|day| {
        (0..30)
            .map(move |minute| format!("{day},2024-06-1{day}T06:{minute:02}Z,47.{minute:03},8\n"))
    });
    let scratch =
        Scratch::with(&[("ada.csv", &format!("trip,time,lat,lon\n{}", String::from_iter(rows)))]);
    assert!(
        texts(&scratch, "--kind map --split-by weekend").contains(">1 trip a day, over 5 days<")
    );
}

#[test]
fn data_without_times_says_so() {
    let scratch = Scratch::with(&[(
        "a.csv",
        "trip,lat,lon,kind\n1,47,8,a\n1,47.1,8,a\n2,47,8,b\n2,47,8.1,b\n",
    )]);
    for command in [
        "figure a.csv --kind map --split-by weekend --out f.svg",
        "figure a.csv --kind playback --out f.gif",
        "flows a.csv --show mon",
        "figure a.csv --kind flows --show mon --out f.svg",
        "places a.csv --method dbscan --homes h.csv",
    ] {
        assert!(
            scratch.refusal(command).contains("need times, and this data has none"),
            "{command}"
        );
    }
    scratch.json("figure a.csv --kind map --split-by kind --tiles none --dpi 60 --out f.svg");
    assert!(!scratch.read("f.svg").contains("a day"));
}

#[test]
fn home_and_work_are_found_with_the_times_of_leaving_and_home_is_full_at_night() {
    let scratch = commuter();
    scratch.json("places ada.csv --homes homes.csv");
    let column = |name| scratch.column("homes.csv", name);
    assert_eq!(
        [column("role"), column("days"), column("leaves_at")],
        [["home", "work"], ["14", "10"], ["07:30", "17:00"]]
    );
    assert_eq!(column("lat").iter().map(|lat| &lat[..5]).collect::<Vec<_>>(), ["47.37", "47.41"]);

    let data = Data::open(&[scratch.path("ada.csv")]).unwrap();
    let analysis = data.analysis();
    let found = analysis.places(data.method(PlaceMethod::StayClusters).unwrap()).unwrap();
    let home = analysis.presence(&found, 0).unwrap();
    assert_eq!(
        [home.hours[1][3], home.hours[1][12], home.hours[6][2]].map(f64::round),
        [2.0, 0.0, 1.0]
    );
    assert_eq!(
        (home.departures[7], &home.went_to, &home.came_from),
        (10, &vec![(1, 10), (2, 4)], &home.went_to)
    );

    let days = Days::new(analysis, "ada", &[]).unwrap();
    let places = |day: usize| {
        let stays = days.days[day].parts.iter().filter_map(|(hours, episode)| match episode {
            Episode::Stay(place, _) => Some((*place, hours.map(f32::round))),
            Episode::Trip(_) => None,
        });
        Vec::from_iter(stays)
    };
    assert_eq!((days.days.len(), &*days.days[6].title), (14, "Sun 31 Mar 2024"));
    assert_eq!(places(6), [(0, [0.0, 10.0]), (0, [15.0, 24.0]), (2, [10.0, 15.0])]);
}

#[test]
fn folded_time_shows_all_commutes_at_once_by_the_local_clock() {
    let data = Data::open(&[commuter().path("ada.csv")]).unwrap();
    let playback = Playback::of(data.analysis(), TimeFilter::default(), TimeFold::Day).unwrap();
    let at_ms = (7 * 60 + 40) * 60_000 + 30_000;
    assert_eq!(playback.clock(at_ms), "All days, 07:40");
    let movers = playback.frame(at_ms, 300.0, Tone::Light).movers;
    let is_on_way =
        |at| playback.projected.aspect.unproject(at).distance_m(HOME.towards(WORK, 0.525)) < 5.0;
    assert_eq!((movers.len(), movers.iter().filter(|mover| is_on_way(mover.at)).count()), (14, 10));
}

#[test]
fn nothing_glides_across_a_gap_and_an_empty_week_is_passed_over() {
    let rows = [0, 604_800].into_iter().flat_map(|start| (0..=60).map(move |fix| (start, fix)));
    let row = |(start, fix): (i64, i64)| {
        format!(
            "a,{},47,{}\n",
            1_718_445_600 + start + 10 * fix,
            8.0 + start as f64 * 1e-7 + fix as f64 * 1e-3
        )
    };
    let scratch = Scratch::with(&[(
        "a.csv",
        &format!("id,time,lat,lon\n{}", String::from_iter(rows.map(row))),
    )]);
    let data = Data::open_with(
        &[scratch.path("a.csv")],
        &whither::Options::new().set("raw", true).unwrap(),
        &<_>::default(),
    )
    .unwrap();
    let playback = Playback::of(data.analysis(), TimeFilter::default(), TimeFold::None).unwrap();
    let start_ms = playback.time_after(0.0);
    assert_eq!(playback.length_ms().round(), 1_200_001.0);
    assert_eq!(playback.time_after(900_001.0) - start_ms, 604_800_000 + 300_000);
    let movers =
        |after_s: i64| playback.frame(start_ms + 1000 * after_s, 60.0, Tone::Dark).movers.len();
    assert_eq!([300, 601, 300_000, 605_000].map(movers), [1, 0, 0, 1]);
}
