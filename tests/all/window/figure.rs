//! Composing a figure in the window.

use egui::accesskit::Role;
use egui::{Key, Modifiers, Pos2, Rect, vec2};
use egui_kittest::kittest::Queryable;
use whither::project::Project;
use whither::scene::figure::{Anchor, Kind, Page, PanelLook};

use crate::driver::Window;
use crate::gestures::forks;
use crate::program::Scratch;

/// Saves the project, and gives its page.
fn saved(window: &mut Window, scratch: &Scratch) -> Page {
    let path = scratch.path("study.whither");
    window.control(Key::S);
    if !path.exists() {
        window.enter("Project's file", &path);
    }
    let figure = Project::of(&[path]).unwrap().view.figure;
    assert_eq!(figure.kind, Kind::Page);
    figure.page
}

fn looks(page: &Page) -> Vec<&PanelLook> {
    page.panels().map(|panel| &panel.look).collect()
}

fn names(page: &Page) -> Vec<Vec<&'static str>> {
    let rows = page.rows.iter().map(|row| row.panels.iter().map(|panel| panel.subject.name()));
    rows.map(Iterator::collect).collect()
}

fn rect(window: &Window, name: &str) -> Rect {
    window.0.get_by_label(name).rect()
}

fn pull(window: &mut Window, from: Pos2, to: Pos2) {
    window.0.hover_at(from);
    window.settle();
    window.press(from, true);
    window.settle();
    window.0.hover_at(to);
    window.settle();
    window.press(to, false);
    window.settle();
}

fn press(window: &mut Window, keys: &[Key]) {
    for &key in keys {
        window.0.key_press(key);
        window.settle();
    }
}

/// Into the field that has the keyboard.
fn write(window: &mut Window, field: &str, text: &str) {
    let field = window.0.get_by_role_and_label(Role::TextInput, field);
    assert!(field.is_focused());
    field.type_text(text);
    press(window, &[Key::Enter]);
}

#[test]
fn what_is_added_keeps_its_settings_can_be_undone_and_is_drawn_by_the_command() {
    let (scratch, mut window) = forks("Places");
    window.drag("Eps", 0.6);
    window.click("Add to figure");
    assert!(window.shows("Added to the figure as (a, b): DBSCAN, D-DBSCAN."));
    window.drag("Eps", 0.9);
    window.click("Routes");
    window.control(Key::G);
    window.click("Trips");
    window.control(Key::G);
    assert_eq!(names(&saved(&mut window, &scratch)), [["DBSCAN", "D-DBSCAN"], ["Routes", "Trips"]]);
    window.control(Key::Z);
    let page = saved(&mut window, &scratch);
    assert_eq!(names(&page)[1], ["Routes"]);

    let eps_m = |number| page.panels().nth(number).unwrap().settings.places.eps_m.unwrap();
    assert!(eps_m(0) < eps_m(2) && looks(&page)[0].area.is_some());
    let methods = scratch.json("figure study.whither --out f.svg")["methods"].to_string();
    assert!(methods.contains(&format!("Eps {} m", eps_m(0))) && methods.contains("(c) Trips were"));
}

#[test]
fn a_grid_is_added_in_its_rows_above_a_plot() {
    let (scratch, mut window) = forks("Places");
    window.click("Grid");
    window.control(Key::G);
    window.click("Figure");
    window.click("Add a panel");
    window.0.get_by_label("Add k-distance").scroll_to_me();
    (0..20).for_each(|_| window.frame());
    window.click("Add k-distance");
    let rows = names(&saved(&mut window, &scratch));
    assert_eq!(rows, [vec!["D-DBSCAN"; 3], vec!["D-DBSCAN"; 3], vec!["k-distance"]]);
    let [a, c, d, plot] = ["a", "c", "d", "g"].map(|one| rect(&window, &format!("Panel {one}")));
    assert!(a.top() == c.top() && a.left() == d.left() && d.center().y < plot.top());
}

#[test]
fn the_mouse_places_and_moves_call_outs_arrows_maps_and_panels() {
    let (scratch, mut window) = forks("Figure");
    let map = rect(&window, "Map of panel a");
    window.click("Call-out");
    pull(&mut window, map.lerp_inside([0.3, 0.3]), map.lerp_inside([0.5, 0.4]));
    write(&mut window, "Text of call-out A", "The fork");
    let boxed = rect(&window, "Call-out A of panel a");
    assert!(
        boxed.center().distance(rect(&window, "Map of panel a").lerp_inside([0.4, 0.35])) < 2.0
    );
    pull(&mut window, boxed.center(), boxed.center() + vec2(30.0, 20.0));
    let moved = rect(&window, "Call-out A of panel a");
    assert!(moved.center().distance(boxed.center() + vec2(30.0, 20.0)) < 1.0);
    pull(&mut window, moved.max, moved.max + moved.size() / 4.0);
    assert!((rect(&window, "Call-out A of panel b").width() / moved.width() - 1.5).abs() < 0.05);

    let map = rect(&window, "Map of panel b");
    window.click("Arrow");
    pull(&mut window, map.lerp_inside([0.6, 0.8]), map.lerp_inside([0.8, 0.6]));
    write(&mut window, "Text of arrow 1", "Here");
    let tip = rect(&window, "Tip of arrow 1 of panel b").center();
    let ground = map.lerp_inside([0.9, 0.9]);
    pull(&mut window, ground, ground - vec2(40.0, 0.0));
    assert!(
        rect(&window, "Tip of arrow 1 of panel b").center().distance(tip - vec2(40.0, 0.0)) < 15.0
    );

    let [a, b] = ["Panel a", "Panel b"].map(|name| rect(&window, name));
    pull(&mut window, a.min + vec2(30.0, 12.0), b.lerp_inside([0.9, 0.5]));
    let page = saved(&mut window, &scratch);
    assert_eq!(names(&page), [["D-DBSCAN", "DBSCAN"]]);
    let looks = looks(&page);
    assert!(looks[0].area.is_some() && looks[0].area == looks[1].area);
    assert_eq!((&*looks[1].callouts[0].text, &*looks[0].annotations[0].text), ("The fork", "Here"));
}

#[test]
fn the_keyboard_titles_labels_resizes_moves_and_removes() {
    let (scratch, mut window) = forks("Figure");
    window.0.get_by_label("Panel a").focus();
    window.settle();
    press(&mut window, &[Key::Enter]);
    write(&mut window, "Panel's title", "Before");
    window.0.key_press_modifiers(Modifiers::SHIFT, Key::ArrowRight);
    window.settle();
    assert!(rect(&window, "Panel a").width() > rect(&window, "Panel b").width() + 10.0);
    press(&mut window, &[Key::ArrowDown]);

    window.click("Add a label");
    let before = rect(&window, "Label 1 of panel b").center();
    press(&mut window, &[Key::ArrowRight, Key::ArrowRight]);
    assert!(rect(&window, "Label 1 of panel b").center().x > before.x + 2.0);
    press(&mut window, &[Key::Enter]);
    write(&mut window, "Text of label 1", "Depot");
    window.click("Add a call-out");
    let before = rect(&window, "Call-out A of panel b").width();
    press(&mut window, &[Key::Plus]);
    assert!(rect(&window, "Call-out A of panel b").width() > before);
    press(&mut window, &[Key::Delete]);
    window.choose("Extent", "Its own");

    let page = saved(&mut window, &scratch);
    assert_eq!(names(&page), [["D-DBSCAN"], ["DBSCAN"]]);
    let own = looks(&page)[1];
    assert_eq!((&*own.title, &*own.annotations[0].text, own.link), ("Before", "Depot", None));
    assert!(own.callouts.is_empty() && matches!(own.annotations[0].at, Anchor::Map(_)));
    window.click("Remove the panel");
    assert_eq!(names(&saved(&mut window, &scratch)), [["D-DBSCAN"]]);
}

#[test]
fn the_preview_fills_the_window_and_zooms() {
    let (_scratch, mut window) = forks("Figure");
    let fitted = rect(&window, "The figure");
    assert!(fitted.width() > 1000.0 || fitted.height() > 700.0);
    window.click("Printed size");
    assert_eq!((rect(&window, "The figure").width() * 25.4 / 96.0).round(), 183.0);
    window.click("Enlarge the page");
    assert_eq!((rect(&window, "The figure").width() * 25.4 / 96.0 / 1.5).round(), 183.0);
    window.click("Fit the page");
    assert_eq!(rect(&window, "The figure").size().round(), fitted.size().round());
}
