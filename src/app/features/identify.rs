//! Identify: a page that says what the pattern or the selection is.

use bevy_egui::egui::ecolor::Hsva;
use num_bigint::BigUint;

use crate::analysis::identify::Finding;
use crate::analysis::identify::periodic::PeriodMap;
use crate::app::shell::prelude::*;

const PAGE: &str = "identity";

actions! { now;
    IDENTIFY Run 41 "Identify" ["F6"] => IdentifyCommand::Start;
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS).add_command(apply).add_page(PAGE, "Identify", show);
    app.add_tool_button(40, IDENTIFY, icons::FINGERPRINT).add_systems(Update, drop_outdated.in_set(AppSet::React));
}

/// What a pattern or a selection is.
#[derive(Component)]
struct Identity {
    finding: Finding,
    /// The selection, if only that was looked at.
    part: Option<Rect>,
    generation: BigUint,
    /// The document's revision. Running leaves the answer true, and an edit does not.
    revision: u64,
}

impl Identity {
    fn describes(&self, document: &Document) -> bool {
        let now = &document.pattern().generation;
        let has_passed_an_edit = document.timeline_edits().any(|edit| (edit <= now) != (*edit <= self.generation));
        let is_same_part = self.part.is_none() || self.part == document.selection();
        self.revision == document.revision() && is_same_part && !has_passed_an_edit
    }
}

fn drop_outdated(documents: Query<(Entity, &Document, &Identity)>, mut commands: Commands) {
    for (entity, ..) in documents.iter().filter(|(_, document, identity)| !identity.describes(document)) {
        commands.entity(entity).remove::<Identity>();
    }
}

enum IdentifyCommand {
    Start,
    Finish(Box<Identity>),
    /// Runs a copy under another rule: of an area, or else of everything.
    TryRule(Rule, Option<Rect>),
}

impl Command for IdentifyCommand {}

fn apply(
    In(command): In<IdentifyCommand>,
    addressed: Addressed<(Entity, &Document)>,
    mut commands: Commands,
    mut sender: Sender,
) -> Result<()> {
    let (entity, document) = *addressed;
    match command {
        IdentifyCommand::Start => sender.send(identifying(document)),
        IdentifyCommand::Finish(identity) => {
            let finding = &identity.finding;
            commands.entity(entity).remove::<RuleRange>();
            if let (Some(least), Some(most)) = (finding.min_rule, finding.max_rule) {
                let object = excerpt(finding.name.or(finding.apgcode.as_deref()).unwrap_or("object"));
                commands.entity(entity).insert(RuleRange { object, least, most, pattern_id: document.pattern_id() });
            }
            commands.entity(entity).insert(*identity);
            sender.send(PanelCommand::Open(PAGE));
        }
        IdentifyCommand::TryRule(rule, part) => {
            let pattern = document.pattern();
            let (cells, rule) = match part {
                Some(area) => (pattern.cells_for(&rule).inside(area), rule),
                None => (pattern.cells_for(&rule), rule.on_grid(pattern.rule.topology)?),
            };
            let copy = Pattern { generation: pattern.generation.clone(), ..Pattern::new(cells, rule) };
            sender.send(Arrival { runs: true, placement: Placement::NewTab, ..Arrival::open(copy, Origin::Copy) });
        }
    }
    Ok(())
}

fn identifying(document: &Document) -> Job {
    let mut pattern = document.selected_pattern();
    let mut part = None;
    if pattern.population() < document.pattern().population() {
        pattern.rule = pattern.rule.unbounded();
        part = document.selection();
    }
    let options = document.options();
    let revision = document.revision();
    let generation = pattern.generation.clone();
    Job::doing(JobKind::Latest("Identifying"), work::Identify(pattern, options), move |outcome| {
        let (finding, period_map) = outcome?;
        let finding = Finding { period_map, ..finding };
        Ok(IdentifyCommand::Finish(Box::new(Identity { finding, part, generation, revision })))
    })
}

const MAP_ROOM: egui::Vec2 = vec2(200.0, 150.0);

/// The map of periods as a texture, with the revision and the part of the pattern that it is for.
type KeptMap = Option<((Entity, u64, Option<Rect>), egui::TextureHandle)>;

fn show(
    InMut(ui): InMut<Ui>,
    shown: Shown<(Entity, Option<&Identity>)>,
    mut kept_map: Local<KeptMap>,
    mut controls: Controls,
) {
    let (entity, identity) = *shown;
    let Some(identity) = identity else {
        *kept_map = None;
        ui.weak("Says what the selection is, or the whole pattern.");
        controls.button(ui, &IDENTIFY, "Identify it");
        return;
    };
    let finding = &identity.finding;
    let subject = if identity.part.is_some() { "The selection" } else { "The whole pattern" };
    ui.weak(format!("{subject}, from generation {}", abbreviated(&identity.generation, 12)));
    ui.heading(finding.headline());
    details(ui, finding, &mut controls.sender);
    if let (Some(min), Some(max)) = (finding.min_rule, finding.max_rule) {
        row(ui, "Try it in", |ui| {
            for (title, end, rule) in [("Min. rule", "minimum", min), ("Max. rule", "maximum", max)] {
                let button = named(ui.button(title), &format!("Try the {end} rule"), None);
                if button.on_hover_text(format!("Run a copy in {rule}, in a new tab")).clicked() {
                    controls.send(IdentifyCommand::TryRule(rule, identity.part));
                }
            }
        });
    }
    if let Some(map) = &finding.period_map {
        let subject = (entity, identity.revision, identity.part);
        kept_map.take_if(|(mapped, _)| *mapped != subject);
        let load = || ui.ctx().load_texture("periods", map_image(map), egui::TextureOptions::NEAREST);
        let (_, texture) = kept_map.get_or_insert_with(|| (subject, load()));
        row(ui, "Periods", |ui| ui.vertical(|ui| period_map(ui, map, texture)));
    }
}

fn details(ui: &mut Ui, finding: &Finding, sender: &mut Sender) {
    let table = egui::Grid::new("details").num_columns(2).min_col_width(68.0).min_row_height(17.0).spacing([8.0, 2.0]);
    table.show(ui, |ui| {
        for (label, value) in finding.details() {
            ui.weak(label);
            let text = egui::Label::new(&value).sense(Sense::CLICK);
            let text = if value.contains(' ') { text.wrap() } else { text.truncate() };
            if ui.add(text).on_hover_text("Click to copy").clicked() {
                sender.send(CopyText { text: value, news: "Copied.".into() });
            }
            ui.end_row();
        }
    });
}

/// Cells that never change are grey, and the others go round the hues.
fn period_colour(map: &PeriodMap, period: u64) -> Color32 {
    let changing = map.cells_by_period.keys().filter(|&&known| known > 1);
    match changing.clone().position(|&known| known == period) {
        Some(index) => Hsva::new(0.58 + index as f32 / changing.count() as f32, 0.8, 0.85, 1.0).into(),
        None => Color32::GRAY,
    }
}

/// A pixel for each cell, or for each square of cells in a large oscillator.
fn map_image(map: &PeriodMap) -> egui::ColorImage {
    let bounds = map.cells_by_period.values().filter_map(|cells| cells.bounds()).reduce(Rect::union);
    let bounds = bounds.unwrap_or(Rect::centred(1, 1));
    let shrink = bounds.width().max(bounds.height()).div_ceil(512);
    let size = [bounds.width(), bounds.height()].map(|side| side.div_ceil(shrink) as usize);
    let mut image = egui::ColorImage::filled(size, Color32::TRANSPARENT);
    for (&period, cells) in &map.cells_by_period {
        let ink = period_colour(map, period);
        for ((x, y), _) in cells.iter() {
            image[((x.abs_diff(bounds.left) / shrink) as usize, (y.abs_diff(bounds.top) / shrink) as usize)] = ink;
        }
    }
    image
}

fn period_map(ui: &mut Ui, map: &PeriodMap, texture: &egui::TextureHandle) {
    let scale = (MAP_ROOM / texture.size_vec2()).min_elem().min(12.0);
    let size = texture.size_vec2() * if scale >= 1.0 { scale.floor() } else { scale };
    ui.add(egui::Image::new((texture.id(), size)).alt_text("Each cell's period"));
    ui.horizontal_wrapped(|ui| {
        for (&period, cells) in &map.cells_by_period {
            let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 16.0), Sense::hover());
            ui.painter().rect_filled(
                egui::Rect::from_center_size(swatch.center(), egui::Vec2::splat(10.0)),
                2.0,
                period_colour(map, period),
            );
            ui.label(grouped(period)).on_hover_text(format!("{} cells", grouped(cells.population())));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::harness::*;

    #[test]
    fn identify_tries_the_ends_of_the_rule_range_and_goes_with_the_pattern_it_describes() {
        let mut app = Harness::with(GLIDER);
        app.press("F6 Space");
        assert!(app.shows("xq4_153"));
        app.click("Try the minimum rule");
        assert_eq!(app.documents()[0].pattern().rule().to_string(), "B3/S23");
        assert_eq!(app.front().rule().to_string(), "B3aijn/S2ae3jnr");
        assert!(!app.shows("xq4_153"));

        let mut app = Harness::with(BLINKER);
        app.press("F6");
        assert!(app.shows("Each cell's period"));
        app.press("ctrl+n");
        assert!(!app.shows("xp2_7"));

        let mut app = Harness::with(BLINKER);
        app.press("Space Space");
        app.click_cell((9, 9));
        app.press("F6");
        assert!(app.shows("from generation 2"));
        app.press("r");
        assert!(!app.shows("from generation 2"));
    }

    #[test]
    fn a_selection_that_was_identified_is_tried_alone() {
        let mut app = Harness::with("3o18b2o$21b2o!");
        app.send(Edit::SelectObjectAt((1, 0)));
        app.press("F6");
        app.click("Try the maximum rule");
        assert_eq!((app.titles().len(), app.front().population()), (2, 3));
    }
}
