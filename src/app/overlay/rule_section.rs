//! The rule: by name, as text, and as birth and survival toggles.

use bevy_egui::egui::{self, Button, DragValue, Ui, vec2};

use super::widgets::{action_button, error_label, form, row};
use crate::app::actions;
use crate::app::desk::Desk;
use crate::error::Result;
use crate::pattern::soup::fresh_seed;
use crate::rule::named::{NAMED_RULES, NamedRule};
use crate::rule::{CENTRE, Family, Neighbourhood, Rule, Table};
use crate::start::Soup;

const NEIGHBOURHOODS: [(Neighbourhood, &str); 3] = [
    (Neighbourhood::Moore, "Moore (8)"),
    (Neighbourhood::VonNeumann, "von Neumann (4)"),
    (Neighbourhood::Hexagonal, "Hexagonal (6)"),
];

/// Shows a failure beside the controls, where it stays until the next change.
pub(super) fn try_rule(desk: &mut Desk, rule: Result<Rule>) {
    desk.overlay.rule_error =
        rule.and_then(Rule::checked).and_then(|rule| desk.change_rule(rule)).err().map(|error| error.to_string());
    if desk.overlay.rule_error.is_none() {
        desk.overlay.rule_text = None;
    }
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let before = desk.editor.pattern().rule;
    let mut rule = before;
    let named = NamedRule::of(&rule);
    form(ui, "rule", |ui| {
        row(ui, "Name", |ui| name_picker(ui, named, &mut rule));
        row(ui, "Text", |ui| text_field(ui, desk));
    });
    error_label(ui, desk.overlay.rule_error.as_ref());
    if let Some(named) = named {
        ui.weak(named.summary);
    }
    form(ui, "conditions", |ui| {
        row(ui, "Birth", |ui| toggles(ui, &mut rule, 0));
        row(ui, "Survival", |ui| toggles(ui, &mut rule, CENTRE));
        row(ui, "Around", |ui| neighbourhood_picker(ui, &mut rule));
        row(ui, "States", |ui| states(ui, &mut rule));
    });
    ui.horizontal(|ui| {
        action_button(ui, desk, &actions::RULE_EDITOR, "Arrangements…");
        if let Some(named) =
            named.filter(|_| ui.button("Show it off").on_hover_text("Start a soup that suits this rule").clicked())
        {
            desk.documents.soup =
                Soup { size: (named.soup_side, named.soup_side), density: named.soup_density, seed: fresh_seed() };
            desk.start_soup(rule, true);
        }
    });
    if rule != before {
        try_rule(desk, Ok(rule));
    }
}

fn name_picker(ui: &mut Ui, current: Option<&NamedRule>, rule: &mut Rule) {
    let name = current.map_or("Custom", |named| named.name);
    egui::ComboBox::from_id_salt("named").width(186.0).height(380.0).selected_text(name).show_ui(ui, |ui| {
        for named in NAMED_RULES {
            if ui
                .selectable_label(named.name == name, named.name)
                .on_hover_text(format!("{}\n{}", named.notation, named.summary))
                .clicked()
            {
                *rule = Rule { topology: rule.topology, ..named.rule() };
            }
        }
    });
}

fn text_field(ui: &mut Ui, desk: &mut Desk) {
    let mut text = desk.overlay.rule_text.clone().unwrap_or_else(|| desk.editor.pattern().rule.to_string());
    let response = ui
        .add(egui::TextEdit::singleline(&mut text).desired_width(178.0))
        .on_hover_text("A rule or its name, then Enter");
    if response.changed() {
        desk.overlay.rule_text = Some(text);
    } else if response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        (desk.overlay.rule_text, desk.overlay.rule_error) = (None, None);
    } else if response.lost_focus() && desk.overlay.rule_text.is_some() {
        try_rule(desk, text.parse());
    }
}

/// The arrangements with this centre and this many live neighbours.
pub(super) fn with_count(neighbourhood: Neighbourhood, centre: usize, count: u32) -> Table {
    Table::from_fn(|cells| cells & CENTRE == centre && neighbourhood.count(cells) == count)
}

/// Takes all of `part` out of the table if it is all there, and otherwise puts all of it in.
pub(super) fn toggled(table: Table, part: Table) -> Table {
    if table & part == part { table & !part } else { table | part }
}

fn toggles(ui: &mut Ui, rule: &mut Rule, centre: usize) {
    (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 2.0);
    for count in 0..=rule.neighbourhood.size() {
        let part = with_count(rule.neighbourhood, centre, count);
        let (all, any) = (rule.table & part == part, !(rule.table & part).is_empty());
        let mut button = Button::new(count.to_string()).selected(all).min_size(vec2(19.0, 22.0));
        if any && !all {
            button = button.fill(ui.visuals().selection.bg_fill.gamma_multiply(0.45));
        }
        let subject = if centre == 0 { "A dead cell is born" } else { "A live cell survives" };
        let some = if any && !all { ", in some arrangements" } else { "" };
        if ui
            .add(button)
            .on_hover_text(format!("{subject} with {}{some}", crate::text::counted(count, "live neighbour")))
            .clicked()
        {
            rule.table = toggled(rule.table, part);
        }
    }
}

fn neighbourhood_picker(ui: &mut Ui, rule: &mut Rule) {
    let mut chosen = rule.neighbourhood;
    let name = NEIGHBOURHOODS.iter().find(|(known, _)| *known == chosen).map_or("", |(_, name)| name);
    let picker = egui::ComboBox::from_id_salt("neighbourhood").width(186.0).selected_text(name).show_ui(ui, |ui| {
        NEIGHBOURHOODS.iter().for_each(|&(option, name)| drop(ui.selectable_value(&mut chosen, option, name)));
    });
    picker.response.on_hover_text("The neighbourhood: which cells count as neighbours");
    if chosen != rule.neighbourhood {
        let conditions = [0, CENTRE].into_iter().flat_map(|centre| (0..=8).map(move |count| (centre, count)));
        let kept = conditions
            .filter(|&(centre, count)| !(rule.table & with_count(rule.neighbourhood, centre, count)).is_empty());
        let table = kept.fold(Table::default(), |table, (centre, count)| table | with_count(chosen, centre, count));
        (rule.table, rule.neighbourhood) = (table, chosen);
    }
}

fn states(ui: &mut Ui, rule: &mut Rule) {
    let (mut states, mut history) = (rule.states(), rule.family == Family::History);
    let count =
        ui.add_enabled(!history, DragValue::new(&mut states).range(2..=256).speed(0.1).update_while_editing(false));
    if count.on_hover_text("With more than two, a cell that fails to survive fades through the rest").changed() {
        rule.family = if states == 2 { Family::TwoState } else { Family::Generations(states) };
    }
    let checkbox = ui.add_enabled(history || states == 2, egui::Checkbox::new(&mut history, "History"));
    if checkbox.on_hover_text("Mark every cell that has been alive    Alt+H").changed() {
        rule.family = if history { Family::History } else { Family::TwoState };
    }
}
