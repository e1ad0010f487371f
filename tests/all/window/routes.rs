//! The cards of Routes, and how they go with the map and the tree.

use egui::Key;
use egui::accesskit::{Role, Toggled};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::driver::Window;
use crate::gestures::{forks, opened};
use crate::program::{Scratch, forking_trips};

fn card_nodes(window: &Window) -> Vec<egui_kittest::Node<'_>> {
    let buttons = window.0.query_all_by_role(Role::Button);
    buttons.filter(|button| name(button).contains(", usually ")).collect()
}

fn name(node: &egui_kittest::Node) -> String {
    node.accesskit_node().label().unwrap_or_default()
}

fn cards(window: &Window) -> Vec<String> {
    card_nodes(window).iter().map(name).collect()
}

fn trips_on(card: &str) -> usize {
    card.rsplit_once(": ").unwrap().1.split(' ').next().unwrap().parse().unwrap()
}

fn is_selected(window: &Window, name: &str) -> bool {
    let button = window.0.get_by_role_and_label(Role::Button, name);
    button.accesskit_node().toggled() == Some(Toggled::True)
}

#[test]
fn the_cards_count_as_the_command_does_and_come_largest_first() {
    let (scratch, window) = forks("Routes");
    scratch.json("routes trips.csv --labels labels.csv");
    let (labels, cards) = (scratch.column("labels.csv", "cluster"), cards(&window));
    assert_eq!(cards.len(), 6);
    assert!(cards.is_sorted_by(|a, b| trips_on(a) >= trips_on(b)), "{cards:?}");
    for card in &cards {
        let number = card.split(' ').nth(1).unwrap();
        assert_eq!(trips_on(card), labels.iter().filter(|label| *label == number).count());
        let hours = if card.contains("(19:00") { "19–20 h" } else { "08–09 h" };
        assert!(card.contains(" km, ") && card.ends_with(hours), "{card}");
    }
}

#[test]
fn a_card_the_tree_and_the_map_select_the_same_cluster() {
    let (_scratch, mut window) = forks("Routes");
    window.click("Group 2 (19:00–19:59)");
    let evening = cards(&window);
    assert!(evening.len() == 3 && evening.iter().all(|card| card.contains("(19:00")));
    window.click("Cluster 4 (19:00–19:59)");
    assert!(is_selected(&window, &evening[0]) && window.shows("47.38"));
    window.click(&evening[1]);
    assert!(is_selected(&window, "Cluster 5 (19:00–19:59)") && !is_selected(&window, &evening[0]));
    window.click("Show all clusters");
    assert!(cards(&window).len() == 6 && !window.shows("Ends at"));

    let map = window.0.get_by_label("Map 1").rect();
    let is_on_a_route = |share: &f32| {
        window.0.hover_at(map.lerp_inside([0.25, *share]));
        window.0.run_steps(20);
        window.shows(", usually ")
    };
    let share = (10..90).map(|step| step as f32 / 100.0).find(is_on_a_route).unwrap();
    let pointed = window.text(", usually ").unwrap();
    window.click_at("Map 1", [0.25, share]);
    assert!(pointed.contains("(19:00") && is_selected(&window, &pointed), "evenings go west");
}

#[test]
fn only_cards_in_view_exist_and_the_keyboard_reaches_all() {
    let scratch = Scratch::with(&[("trips.csv", &forking_trips(300, 12))]);
    let mut window = opened(&[scratch.path("trips.csv")]);
    window.click("Routes");
    window.0.set_size(egui::vec2(1280.0, 720.0));
    window.drag("Clusters", 1.0);
    let (first, map) = (cards(&window), window.0.get_by_label("Map 1").rect());
    assert!(first.len() < 10 && window.shows("have under 5 trips"), "{first:?}");
    assert!(map.area() > 1280.0 * 720.0 / 2.0, "{map:?}");

    card_nodes(&window)[0].focus();
    let mut press = |keys: &[Key]| {
        for &key in keys {
            window.settle();
            window.0.key_press(key);
        }
        window.settle();
        cards(&window).into_iter().find(|card| is_selected(&window, card))
    };
    assert_eq!(press(&[Key::ArrowDown, Key::ArrowDown, Key::Enter]).as_ref(), Some(&first[2]));
    let last = press(&[Key::End, Key::Enter]).unwrap();
    assert!(!first.contains(&last) && trips_on(&last) == 1, "{last}");
    assert_eq!(press(&[Key::Enter]), None);
}

#[test]
fn a_mixture_is_fitted_only_once_its_switch_is_on() {
    let (_scratch, mut window) = forks("Routes");
    window.click(&cards(&window)[0]);
    assert!(window.shows("Ends at") && !window.shows("component"));
    window.0.get_by_label("Mixture ellipses").click();
    window.settle();
    assert!(window.shows("component"));
    window.click(&cards(&window)[1]);
    assert!(window.shows("component"));
}

#[test]
fn a_card_brings_its_cluster_into_view_and_the_map_goes_back_afterwards() {
    let (_scratch, mut window) = forks("Routes");
    let middle = |window: &mut Window| {
        window.0.hover_at(window.0.get_by_label("Map 1").rect().lerp_inside([0.5, 0.95]));
        window.settle();
        window.texts().into_iter().find(|text| text.starts_with("47.") && text.contains(", 8."))
    };
    (0..3).for_each(|_| window.click("Zoom in"));
    let before = middle(&mut window);
    window.click(&cards(&window)[0]);
    assert_ne!(middle(&mut window), before);
    window.click("Clear the selection");
    assert!(before.is_some() && middle(&mut window) == before);
}
