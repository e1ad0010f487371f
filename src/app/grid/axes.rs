//! Choosing what a grid varies, and at which values.

use egui::{ComboBox, RichText, Ui};

use crate::app::theme::{GAP_S, icon, tokens};
use crate::app::widgets::{TextField, icon_button};
use crate::core::parameters::grid::Variable;
use crate::core::scene::Varied;

#[derive(Default)]
pub(super) struct Axes {
    fields: [TextField; 2],
    /// Why the last values that were typed could not be read.
    refusal: Option<String>,
}

impl Axes {
    /// Returns what the user has changed them to.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        varied: &[Varied],
        variables: &[Variable],
    ) -> Option<Vec<Varied>> {
        let (mut edited, width) =
            (varied.to_vec(), (ui.available_width() / 6.0).clamp(60.0, 200.0));
        for (axis, (name, count)) in [("Across", 3), ("Down", 2)].into_iter().enumerate() {
            ui.label(RichText::new(name).color(tokens(ui).weak));
            let own =
                varied.get(axis).and_then(|own| variables.iter().find(|one| one.name == own.name));
            match choose(ui, name, own, variables, axis > 0) {
                Some(picked) => {
                    let taken = picked
                        .and_then(|picked| varied.iter().position(|one| one.name == picked.name));
                    match taken {
                        Some(other) if axis < varied.len() => edited.swap(axis, other),
                        Some(_) => {}
                        None => drop(edited.splice(
                            axis..(axis + 1).min(varied.len()),
                            picked.map(|one| one.around(count)),
                        )),
                    }
                }
                None if own.is_none() => {}
                None => {
                    let (shown, field) = (
                        varied[axis].listed().replace(',', ", "),
                        format!("Values {}", name.to_lowercase()),
                    );
                    if let Some(text) =
                        self.fields[axis].show(ui, [&field, "1, 3, 10"], &shown, width)
                    {
                        let read = format!("{}={text}", varied[axis].name).parse();
                        self.refusal = read.map(|read| edited[axis] = read).err();
                    }
                }
            }
            ui.add_space(GAP_S);
        }
        if icon_button(ui, icon::RESET, "Centre the grid on the values in use").clicked() {
            for one in &mut edited {
                let variable = variables.iter().find(|variable| variable.name == one.name);
                *one = variable
                    .map_or(one.clone(), |variable| variable.around(one.values.len().max(2)));
            }
        }
        if let Some(refusal) = &self.refusal {
            ui.add(egui::Label::new(RichText::new(refusal).color(tokens(ui).warning)).truncate());
        }
        (edited != varied).then_some(edited)
    }
}

/// Returns the user's choice, which may be nothing.
fn choose<'a>(
    ui: &mut Ui,
    name: &str,
    own: Option<&'a Variable>,
    variables: &'a [Variable],
    may_be_nothing: bool,
) -> Option<Option<&'a Variable>> {
    let title = |one: Option<&Variable>| one.map_or("nothing".into(), |one| one.title.clone());
    let mut picked = own;
    let list =
        ComboBox::from_id_salt(name).selected_text(title(own)).width(88.0).show_ui(ui, |ui| {
            for choice in variables.iter().map(Some).chain(may_be_nothing.then_some(None)) {
                ui.selectable_value(&mut picked, choice, title(choice));
            }
        });
    list.response.accessible_name(name);
    (picked != own).then_some(picked)
}
