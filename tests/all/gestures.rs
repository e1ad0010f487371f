//! What a person does in the window, and what they read there.

use std::path::{Path, PathBuf};

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use whither::app::Start;
use whither::basemap::{TileOptions, TileSource};
use whither::project::Project;

use crate::driver::Window;
use crate::program::{Scratch, forking_trips};

pub fn opened_with(inputs: &[PathBuf], tiles: TileOptions) -> Window {
    Window::open(Start {
        project: Project::of(inputs).unwrap(),
        tiles,
        drafts: None,
        preferences: None,
    })
}

pub fn opened(inputs: &[PathBuf]) -> Window {
    opened_with(inputs, TileOptions { cache: None, ..TileOptions::new(TileSource::None, true) })
}

pub fn forks(workspace: &str) -> (Scratch, Window) {
    let scratch = Scratch::with(&[("trips.csv", &forking_trips(60, 12))]);
    let mut window = opened(&[scratch.path("trips.csv")]);
    window.click(workspace);
    (scratch, window)
}

impl Window {
    pub fn texts(&self) -> Vec<String> {
        let labels = self.0.query_all_by_role(Role::Label);
        labels.filter_map(|node| node.value().or(node.accesskit_node().label())).collect()
    }

    /// The first text on the screen that contains `part`.
    pub fn text(&self, part: &str) -> Option<String> {
        self.texts().into_iter().find(|text| text.contains(part))
    }

    pub fn shows(&self, part: &str) -> bool {
        self.text(part).is_some()
    }

    /// Drags a slider, and keeps holding it.
    pub fn hold(&mut self, slider: &str, share: f32) {
        self.press(self.along(slider, 0.5), true);
        self.0.hover_at(self.along(slider, share));
        self.settle();
    }

    pub fn drag(&mut self, slider: &str, share: f32) {
        self.hold(slider, share);
        self.press(self.along(slider, share), false);
        self.settle();
    }

    pub fn choose(&mut self, list: &str, choice: &str) {
        self.0.get_by_role_and_label(Role::ComboBox, list).click();
        self.settle();
        self.click(choice);
    }

    pub fn click_at(&mut self, name: &str, shares: [f32; 2]) {
        let pos = self.0.get_all_by_label(name).last().unwrap().rect().lerp_inside(shares);
        self.press(pos, true);
        self.press(pos, false);
        self.settle();
    }

    pub fn control(&mut self, key: Key) {
        self.0.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    /// Replaces the text of a field, and enters it.
    pub fn enter(&mut self, field: &str, text: impl AsRef<Path>) {
        self.0.get_by_role_and_label(Role::TextInput, field).focus();
        self.settle();
        self.control(Key::A);
        self.0
            .get_by_role_and_label(Role::TextInput, field)
            .type_text(text.as_ref().to_str().unwrap());
        self.0.key_press(Key::Enter);
        self.settle();
    }

    pub fn type_path(&mut self, path: &Path) {
        self.control(Key::L);
        self.enter("Path", path);
    }
}
