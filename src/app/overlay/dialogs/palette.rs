//! The palette, which finds any command or setting by its name.

use std::path::PathBuf;

use bevy::prelude::{InMut, Local, Res};
use bevy_egui::egui::{self, Key, Modifiers, Ui};

use super::layout::{Dialog, Draft, main_field};
use crate::app::actions::{self, Action};
use crate::app::command::{ChangeRule, Command, InterfaceCommand, SettingCommand, ToolCommand};
use crate::app::grid::Grid;
use crate::app::keymap::Keymap;
use crate::app::overlay::side::SECTIONS;
use crate::app::overlay::widgets::named;
use crate::app::panels::{Destination, Section};
use crate::app::platform::System;
use crate::app::scripts::open_or_run;
use crate::app::status::Status;
use crate::app::storage::settings::{Preferences, Settings};
use crate::editor::drawing::Mirroring;
use crate::rule::Topology;
use crate::rule::named::{NAMED_RULES, NamedRule};
use crate::script::is_script;
use crate::support::text::printable_name;
use crate::view::theme::Theme;

const MOST_LISTED: usize = 10;

/// What choosing a row does.
#[derive(Clone)]
enum Effect {
    Action(&'static Action),
    Section(Section),
    Theme(Theme),
    Rule(&'static NamedRule),
    Mirror(Mirroring),
    Recent(PathBuf),
}

/// A row of the palette.
struct Suggestion {
    name: String,
    /// Other words that find it.
    keywords: String,
    effect: Effect,
}

impl Effect {
    fn command(self, grid: Topology) -> Command {
        match self {
            Self::Action(action) => (action.command)(),
            Self::Section(section) => InterfaceCommand::GoTo(Destination::Section(section)).into(),
            Self::Theme(theme) => SettingCommand::Theme(theme).into(),
            Self::Rule(named) => named.rule().on_grid(grid).map_or_else(Command::from, |rule| ChangeRule(rule).into()),
            Self::Mirror(mirroring) => ToolCommand::Mirror(Some(mirroring)).into(),
            Self::Recent(path) => open_or_run(path),
        }
    }
}

/// The entries that hold every word, with those that start with the query first.
fn matching(query: &str, settings: &Settings, system: &System) -> Vec<Suggestion> {
    let mut entries = Vec::new();
    let mut add =
        |name: String, keywords: &str, effect| entries.push(Suggestion { name, keywords: keywords.into(), effect });
    for action in actions::ALL.iter().filter(|action| action.exists_on(system)) {
        add(action.name.into(), &format!("{:?}", action.menu), Effect::Action(action));
    }
    for (section, title, keywords) in SECTIONS {
        add(format!("Settings: {title}"), keywords, Effect::Section(section));
    }
    for theme in Theme::ALL {
        add(format!("Theme: {}", theme.title()), "settings", Effect::Theme(theme));
    }
    for named in NAMED_RULES {
        add(format!("Rule: {}", named.name), named.notation, Effect::Rule(named));
    }
    for mirroring in Mirroring::ALL {
        add(format!("Symmetry: {}", mirroring.title()), "symmetric drawing", Effect::Mirror(mirroring));
    }
    for path in settings.recent.iter().chain(&settings.recent_scripts) {
        let name = printable_name(path);
        let verb = if is_script(path) { "Run" } else { "Open" };
        add(format!("{verb} {name}"), "recent file", Effect::Recent(path.clone()));
    }
    let query = query.trim().to_lowercase();
    entries.retain(|entry| {
        let text = format!("{} {}", entry.name, entry.keywords).to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    });
    entries.sort_by_key(|entry| !entry.name.to_lowercase().starts_with(&query));
    entries
}

/// The query, and the row that Enter would choose.
type TypedQuery = (String, usize);

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    status: Res<Status>,
    keymap: Res<Keymap>,
    preferences: Res<Preferences>,
    grid: Res<Grid>,
    mut draft: Local<Draft<TypedQuery>>,
    mut dialog: Dialog,
) {
    let ((query, chosen), is_new) = draft.for_question(dialog.asked(), TypedQuery::default);
    let takes_key = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let up = takes_key(Key::ArrowUp);
    let down = takes_key(Key::ArrowDown);
    let enter = takes_key(Key::Enter);
    if main_field(ui, query, "Type a command or a setting", is_new).changed() {
        *chosen = 0;
    }
    let found = matching(query, &preferences.settings, &keymap.system);
    if down {
        *chosen += 1;
    }
    if up {
        *chosen = chosen.saturating_sub(1);
    }
    *chosen = (*chosen).min(found.len().saturating_sub(1));
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.set_min_height(26.0 * MOST_LISTED as f32);
    if found.is_empty() {
        ui.weak("Nothing matches.");
    }
    let first_listed = (*chosen + 1).saturating_sub(MOST_LISTED);
    for (index, entry) in found.iter().enumerate().skip(first_listed).take(MOST_LISTED) {
        let (key, is_enabled) = match entry.effect {
            Effect::Action(action) => (keymap.first_key_of(action), (action.is_enabled)(&status)),
            _ => (String::new(), true),
        };
        let button = egui::Button::selectable(index == *chosen, entry.name.as_str()).shortcut_text(key).truncate();
        let response = ui.add_enabled(is_enabled, button.min_size(egui::vec2(ui.available_width(), 0.0)));
        if named(response, &entry.name, None).clicked() || (is_enabled && enter && index == *chosen) {
            return dialog.answer(entry.effect.clone().command(grid.front.pattern.rule.topology));
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_in_any_order_find_a_command_or_a_setting() {
        let names = |query| {
            super::matching(query, &super::Settings::default(), &Default::default())
                .into_iter()
                .map(|entry| entry.name)
                .collect::<Vec<_>>()
        };
        assert_eq!(names("SELECTION fit"), ["Fit the selection"]);
        assert_eq!(names("run")[0], "Run or pause");
        assert_eq!(names("density"), ["Settings: Random soup"]);
    }
}
