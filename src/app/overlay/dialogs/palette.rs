//! The command palette.

use bevy_egui::egui::{self, Key, Modifiers, Ui};

use super::focused_field;
use crate::app::actions::{self, Action};
use crate::app::desk::Desk;
use crate::app::overlay::widgets::first_key_of;

const MOST_LISTED: usize = 10;

/// The actions whose menu and name hold every word, with those that start with the query first.
fn matching(query: &str) -> Vec<&'static Action> {
    let query = query.trim().to_lowercase();
    let holds_every_word = |action: &&Action| {
        let text = format!("{:?} {}", action.menu, action.name).to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    let mut found: Vec<_> = actions::ALL.iter().filter(holds_every_word).collect();
    found.sort_by_key(|action| !action.name.to_lowercase().starts_with(&query));
    found
}

/// Gives the action that was picked.
pub(super) fn show(ui: &mut Ui, desk: &Desk, query: &mut String, chosen: &mut usize) -> Option<&'static Action> {
    let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
        .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
    let field = focused_field(ui, query, "Type a command");
    let found = matching(query);
    *chosen = if field.changed() {
        0
    } else {
        (*chosen + usize::from(down)).saturating_sub(usize::from(up)).min(found.len().saturating_sub(1))
    };
    let mut picked = found.get(*chosen).copied().filter(|_| enter);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.set_min_height(24.0 * MOST_LISTED as f32);
    for (index, action) in found.iter().enumerate().skip((*chosen + 1).saturating_sub(MOST_LISTED)).take(MOST_LISTED) {
        let button = egui::Button::selectable(index == *chosen, action.name).shortcut_text(first_key_of(action));
        if ui.add_enabled((action.is_enabled)(desk), button.min_size(egui::vec2(ui.available_width(), 0.0))).clicked() {
            picked = Some(action);
        }
    }
    if found.is_empty() {
        ui.weak("No command matches.");
    }
    picked
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_in_any_order_find_an_action() {
        let names = |query| super::matching(query).iter().map(|action| action.name).collect::<Vec<_>>();
        assert_eq!(names("SELECTION fit"), ["Fit the selection"]);
        assert_eq!(names("run")[0], "Run or pause");
    }
}
