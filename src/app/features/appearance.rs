//! The theme, the colours, the effects, the grid lines and the size of the interface.

use std::collections::BTreeMap;

use bevy_egui::EguiContext;

use crate::app::shell::prelude::*;
use crate::start::Preset;
use crate::view::theme::{Colours, GRID_LINE, Rgb, Theme};

const THEME: Setting<Theme> = Setting::new("look.theme", default);
/// In place of the theme's, by the names in `ROLES`.
const COLOURS: Setting<BTreeMap<String, Rgb>> = Setting::new("colours", default);
const SCALE: Setting<f32> = Setting::new("interface_scale", || 1.0);
const AGES: Switch = Switch::new("look.ages", true, "Colour by age", "Newborn cells stand out from settled ones");
const TRAILS: Switch = Switch::new("look.trails", true, "Fading trails", "Cells that have just died fade away");
const GRID_LINES: Switch =
    Switch::new("look.grid_lines", true, "Grid lines", "They fade in as you zoom in").in_menu(43, &["L"]);
const ICONS: Switch = Switch::new("look.icons", true, "A rule's icons", "Close in, a rule that has icons shows them");
const FOLLOWS_SYSTEM: Switch =
    Switch::new("system_scheme", true, "Light when the system is", "The dark theme then gives way to the light one");
const CALM: Switch = Switch::new("calm", false, "Limit flashing", "The picture changes at most three times a second");

/// A colour that the user may choose: its name in the settings, its title, its meaning, and where it is.
type Role = (&'static str, &'static str, &'static str, fn(&mut Colours) -> &mut Rgb);

const ROLES: [Role; 6] = [
    ("background", "Board", "empty cells", |colours| &mut colours.background),
    ("alive", "Alive", "live cells", |colours| &mut colours.alive),
    ("newborn", "Newborn", "when colouring by age", |colours| &mut colours.newborn),
    ("old", "Settled", "when colouring by age", |colours| &mut colours.old),
    ("trail", "Trail", "cells that have just died", |colours| &mut colours.trail),
    ("accent", "Accent", "selection and controls", |colours| &mut colours.accent),
];

actions! { now;
    LARGER     View 51 "Larger interface"       ["Ctrl+=", "Ctrl+Plus", "Ctrl+Shift+Plus"] => Change::Scale(0.25);
    SMALLER    View 52 "Smaller interface"      ["Ctrl+-"] => Change::Scale(-0.25);
    USUAL_SIZE View 0 "Usual size of interface" ["Ctrl+0"] => Change::UsualScale;
}

pub fn plugin(app: &mut App) {
    app.add_setting(THEME).add_setting(COLOURS).add_setting(SCALE).add_actions(ACTIONS).add_command(change);
    for switch in [AGES, TRAILS, GRID_LINES, ICONS, FOLLOWS_SYSTEM, CALM, SCROLL_PANS] {
        app.add_switch(switch);
    }
    app.add_section("appearance", 60, "Appearance", "theme interface size trackpad scrolling", appearance);
    app.add_section("colours", 70, "Colours", "colors background cells accent", colours);
    app.add_palette_rows(|_| {
        Theme::ALL.map(|theme| Row::new(format!("Theme: {}", theme.title()), "settings", Change::Theme(theme))).into()
    });
    app.add_part(Zone::Marks, 10, grid_lines).add_systems(Startup, take_preset.in_set(Starting::Resume));
    let has_changed = resource_changed::<Settings>.or_else(resource_changed::<Wishes>);
    let systems = (
        follow_settings.run_if(has_changed),
        hold_still.run_if(resource_changed::<Wishes>),
        keep_calm,
        scale_interface,
    );
    app.add_systems(Update, systems.in_set(AppSet::React));
}

fn take_preset(launch: Res<Launch>, mut settings: ResMut<Settings>) {
    if launch.starts.iter().any(|start| start.preset == Some(Preset::Paper)) {
        settings.set_for_now(THEME, Theme::Paper);
        [AGES, TRAILS, GRID_LINES, ICONS].into_iter().for_each(|switch| settings.set_for_now(switch.setting(), false));
    }
}

/// The system decides only for somebody who has chosen neither a theme nor colours.
fn theme_of(settings: &Settings, wishes: &Wishes) -> Theme {
    let is_light = wishes.light_scheme && settings.is_on(FOLLOWS_SYSTEM) && settings.get(COLOURS).is_empty();
    match settings.get(THEME) {
        Theme::Dark if is_light => Theme::Light,
        chosen => chosen,
    }
}

fn hold_still(wishes: Res<Wishes>, mut context: Single<&mut EguiContext>, mut canvas: ResMut<Canvas>) {
    canvas.jumps = wishes.less_motion;
    if wishes.less_motion {
        context.get_mut().all_styles_mut(|style| {
            style.animation_time = 0.0;
            style.scroll_animation = egui::style::ScrollAnimation::none();
        });
    }
}

fn follow_settings(settings: Res<Settings>, wishes: Res<Wishes>, mut look: ResMut<Look>) {
    let mut colours = theme_of(&settings, &wishes).colours();
    // The paper preset is black on white, whatever the user's own colours.
    let chosen = if settings.is_set_for_now(THEME) { default() } else { settings.get(COLOURS) };
    for (name, .., within) in ROLES {
        let colour = within(&mut colours);
        *colour = *chosen.get(name).unwrap_or(colour);
    }
    let [ages, trails, grid_lines, icons] = [AGES, TRAILS, GRID_LINES, ICONS].map(|switch| settings.is_on(switch));
    look.set_if_neq(Look { colours, ages, trails, grid_lines, icons, ..*look });
}

fn keep_calm(settings: Res<Settings>, mut document: Shown<&mut Document>) {
    if document.pace.calm != settings.is_on(CALM) {
        document.pace.calm = settings.is_on(CALM);
    }
}

/// The file may hold any number at all.
fn shown_scale(settings: &Settings, canvas: &Canvas) -> f32 {
    settings.get(SCALE).max(0.75).min(largest_scale(canvas))
}

fn largest_scale(canvas: &Canvas) -> f32 {
    canvas.largest_interface_scale().min(2.5)
}

fn scale_interface(mut context: Single<&mut EguiContext>, settings: Res<Settings>, canvas: Res<Canvas>) {
    context.get_mut().set_zoom_factor(shown_scale(&settings, &canvas));
}

enum Change {
    Theme(Theme),
    Colour(&'static str, Rgb),
    ThemeColours,
    Scale(f32),
    UsualScale,
}

impl Command for Change {}

fn change(
    In(change): In<Change>,
    mut settings: ResMut<Settings>,
    canvas: Res<Canvas>,
    wishes: Res<Wishes>,
    mut sender: Sender,
) -> Result<()> {
    let (theme, mut colours, scale) =
        (theme_of(&settings, &wishes), settings.get(COLOURS), shown_scale(&settings, &canvas));
    match change {
        Change::Theme(theme) => {
            settings.set(THEME, theme);
            settings.set(FOLLOWS_SYSTEM.setting(), false);
            settings.set(COLOURS, default());
        }
        Change::Colour(name, colour) => {
            // A preset's theme becomes the user's own.
            settings.set(THEME, theme);
            colours.insert(name.into(), colour);
            settings.set(COLOURS, colours);
        }
        Change::ThemeColours => settings.set(COLOURS, default()),
        Change::Scale(change) if change > 0.0 && scale == largest_scale(&canvas) => {
            sender.inform("The window has no room for a larger interface.");
        }
        Change::Scale(change) => settings.set(SCALE, (((scale + change) * 4.0).round() / 4.0).max(0.75)),
        Change::UsualScale => settings.set(SCALE, 1.0),
    }
    Ok(())
}

fn appearance(InMut(ui): InMut<Ui>, settings: Res<Settings>, wishes: Res<Wishes>, mut controls: Controls) {
    let present = theme_of(&settings, &wishes);
    row(ui, "Theme", |ui| {
        let list = picker(ui, "theme", present.title()).show_ui(ui, |ui| {
            for theme in Theme::ALL {
                if ui.selectable_label(theme == present, theme.title()).clicked() && theme != present {
                    controls.send(Change::Theme(theme));
                }
            }
        });
        named(list.response, "Theme list", None);
    });
    row(ui, "Interface", |ui| {
        controls.icon(ui, &SMALLER, icons::MINUS);
        let percent = format!("{:.0}%", 100.0 * ui.ctx().zoom_factor());
        fixed(ui, vec2(40.0, 24.0), Layout::top_down(Align::Center).with_main_justify(true), |ui| ui.label(percent));
        controls.icon(ui, &LARGER, icons::PLUS);
    });
    let mut switches =
        Vec::from_iter(controls.actions.all.iter().filter_map(|state| state.action.switch.zip(Some(state.action))));
    switches.sort_by_key(|(switch, _)| !switch.key.starts_with("look."));
    for (switch, action) in switches {
        let help = controls.actions.system.reword(switch.help);
        row(ui, "", |ui| controls.checkbox(ui, &action, &help));
    }
    row(ui, "", |ui| controls.action("help").map(|help| controls.button(ui, &help, "Change the keys…")));
}

fn colours(InMut(ui): InMut<Ui>, settings: Res<Settings>, look: Res<Look>, mut sender: Sender) {
    let mut colours = look.colours;
    for (name, title, meaning, within) in ROLES {
        row(ui, title, |ui| {
            let chosen = within(&mut colours);
            if named(ui.color_edit_button_srgb(chosen), &format!("{title} colour"), None).changed() {
                sender.send(Change::Colour(name, *chosen));
            }
            ui.weak(meaning);
        });
    }
    row(ui, "", |ui| {
        if ui.add_enabled(!settings.get(COLOURS).is_empty(), egui::Button::new("Use the theme's")).clicked() {
            sender.send(Change::ThemeColours);
        }
    });
}

fn grid_lines(InMut(ui): InMut<Ui>, grid: Res<Grid>, view: Shown<&View>, look: Res<Look>) {
    let rule = &grid.front.pattern.rule;
    let strength = view.viewport.grid_strength() as f32;
    // Triangles have their lines in the texture.
    if (look.grid_lines || view.has_grid_lines) && strength > 0.0 && !view.viewport.is_triangular() {
        let ink = translucent(look.colours.palette(rule)[GRID_LINE], strength);
        CellPainter::new(ui, &view.viewport).grid_lines(rule.topology.extent(), ink);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::harness::*;
    use crate::start::Start;

    #[test]
    fn the_interface_reads_the_size_that_it_has_and_shrinks_at_the_first_press() {
        let mut app = Harness::with(GLIDER);
        app.press(",");
        app.click("Rule");
        app.click("Appearance");
        for _ in 0..8 {
            app.send(Change::Scale(0.25));
        }
        app.settle();
        assert!(app.shows("160%") && app.shows("no room for a larger"));
        app.press("ctrl+-");
        assert!(app.shows("125%"));
    }

    #[test]
    fn the_system_is_followed_until_a_theme_is_chosen() {
        let mut app = Harness::with(GLIDER);
        app.bevy.insert_resource(Wishes { less_motion: true, light_scheme: true });
        let scale = app.viewport().scale;
        app.press("[");
        assert!(
            app.resource::<Look>().colours == Theme::Light.colours()
                && (app.viewport().scale / scale - 0.5).abs() < 1e-9
        );
        app.send(Change::Theme(Theme::Dark));
        app.settle();
        assert_eq!(app.resource::<Look>().colours, Theme::Dark.colours());
    }

    #[test]
    fn the_paper_preset_is_stored_only_once_the_user_changes_its_look() {
        let home = Home::new();
        home.write("config/settings.toml", "[colours]\nalive = [1, 2, 3]");
        let paper =
            || Harness::launch(&home, vec![Start { preset: Some(Preset::Paper), ..start_of(GLIDER.parse().unwrap()) }]);
        let look = |app: &Harness| {
            (
                app.resource::<Look>().colours.background,
                app.resource::<Look>().colours.alive,
                app.resource::<Look>().ages,
            )
        };
        assert_eq!(look(&paper()), ([255; 3], [0; 3], false));
        assert_eq!(look(&Harness::bare(&home)), (Theme::default().colours().background, [1, 2, 3], true));
        paper().press("l");
        assert_eq!(look(&Harness::bare(&home)), ([255; 3], [1, 2, 3], false));
    }
}
