//! Moving about by the keyboard: zooming, fitting, following, and the way back to a pattern that has left the view.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::app::game::view::Tracking;
use crate::app::shell::prelude::*;
use crate::support::geometry::{checked_coordinate, coordinate_limit_error};
use crate::support::quantity::parse_count;

/// A share of the canvas.
const PAN: f64 = 0.15;

actions! { now;
    ZOOM_IN        View 11 "Zoom in"            ["]", "Ctrl+]"] (REPEATS) => ViewCommand::Zoom(2.0, None);
    ZOOM_OUT       View 12 "Zoom out"           ["[", "Ctrl+["] (REPEATS) => ViewCommand::Zoom(0.5, None);
    FIT            View 13 "Fit the pattern"    ["F", "Ctrl+F"] => ViewCommand::FitPattern;
    FIT_SELECTION  View 14 "Fit the selection"  ["Shift+F", "Ctrl+Shift+F"] if now.selection().is_some(), => ViewCommand::FitSelection;
    FOLLOW         View 15 "Follow the pattern" ["T"] is now.get::<View>().is_following() || now.has::<Tracking>(), => Follow::Toggle;
    GO_TO_CELL     View 21 "Go to a coordinate…" ["Ctrl+Shift+G"] => COORDINATES.dialog();
    MIDDLE         View 0 "Go to the origin"    ["M", "Ctrl+M"] => ViewCommand::CentreOn((0, 0));
    SCALE_1        View 0 "Zoom to 1:1"         ["1"] => ViewCommand::ZoomTo(1.0);
    SCALE_2        View 0 "Zoom to 2:1"         ["2"] => ViewCommand::ZoomTo(2.0);
    SCALE_4        View 0 "Zoom to 4:1"         ["4"] => ViewCommand::ZoomTo(4.0);
    SCALE_8        View 0 "Zoom to 8:1"         ["8"] => ViewCommand::ZoomTo(8.0);
    SCALE_16       View 0 "Zoom to 16:1"        ["6"] => ViewCommand::ZoomTo(16.0);
    SCALE_32       View 0 "Zoom to 32:1"        ["3"] => ViewCommand::ZoomTo(32.0);
    MOVE_ORIGIN    View 0 "Count coordinates from the pointer" ["0"] => CountFrom::Pointer;
    RESTORE_ORIGIN View 0 "Count coordinates from the origin"  ["9"] => CountFrom::Origin;
    PAN_LEFT       View 0 "Pan left"            ["Left"] (REPEATS) => ViewCommand::Glide([PAN, 0.0]);
    PAN_RIGHT      View 0 "Pan right"           ["Right"] (REPEATS) => ViewCommand::Glide([-PAN, 0.0]);
    PAN_UP         View 0 "Pan up"              ["Up"] (REPEATS) => ViewCommand::Glide([0.0, PAN]);
    PAN_DOWN       View 0 "Pan down"            ["Down"] (REPEATS) => ViewCommand::Glide([0.0, -PAN]);
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS).add_command(count_from).add_part(Zone::Board, 20, arrow);
    app.add_tool_button(20, FIT, icons::ARROWS_OUT).add_tool_button(21, FOLLOW, icons::CROSSHAIR);
    app.add_command(follow).add_systems(Update, track.after(AppSet::ShowEdits).before(AppSet::Camera));
}

enum Follow {
    /// Follows what is selected, or else the whole pattern.
    Toggle,
    Object(Rect, Tracking),
}

impl Command for Follow {
    fn reach(&self) -> Reach {
        Reach::View
    }
}

fn follow(
    In(command): In<Follow>,
    addressed: Addressed<(Entity, &Document, &mut View, Has<Tracking>)>,
    canvas: Res<Canvas>,
    mut commands: Commands,
    mut sender: Sender,
) -> Result<()> {
    let (entity, document, mut view, is_tracking) = addressed.into_inner();
    let selected = document.selection().and_then(|area| document.pattern().cells.inside(area).bounds());
    match (command, selected) {
        (Follow::Toggle, _) if is_tracking => _ = commands.entity(entity).remove::<Tracking>(),
        (Follow::Toggle, Some(area)) if !view.is_following() => {
            let alone = Pattern { rule: document.pattern().rule.unbounded(), ..document.selected_pattern() };
            let (options, pattern_id) = (document.options(), document.pattern_id());
            let (start, generation) = (document.start().generation.clone(), alone.generation.clone());
            sender.send(Job::doing(
                JobKind::Latest("Finding its speed"),
                work::Identify(alone, options),
                move |outcome| {
                    let (finding, _) = outcome?;
                    let (Some(dx), Some(dy), Some(period)) = (finding.dx, finding.dy, finding.period) else {
                        let advice = "Select a spaceship or a puffer, or nothing to follow the whole pattern";
                        return Err(Error::invalid(format!("The selection does not fly. {advice}.")));
                    };
                    let velocity = [dx, dy].map(|cells| cells as f64 / period as f64);
                    Ok(Follow::Object(area, Tracking { velocity, generation, start, pattern_id }))
                },
            ));
        }
        (Follow::Toggle, _) => sender.send(ViewCommand::ToggleFollowing),
        (Follow::Object(area, tracking), _) => {
            view.viewport.place(area, canvas.centre());
            view.track([0.0; 2]);
            commands.entity(entity).insert(tracking);
        }
    }
    Ok(())
}

fn track(grid: Res<Grid>, shown: Shown<(Entity, &Document, &mut View, &mut Tracking)>, mut commands: Commands) {
    let (entity, document, mut view, mut tracking) = shown.into_inner();
    let now = &grid.front.pattern.generation;
    if document.pattern_id() != tracking.pattern_id {
        commands.entity(entity).remove::<Tracking>();
    } else if document.start().generation != tracking.start {
        // The generations may have been renumbered, which moves no cell.
        (tracking.start, tracking.generation) = (document.start().generation.clone(), now.clone());
    } else if *now != tracking.generation {
        let before = std::mem::replace(&mut tracking.generation, now.clone());
        let elapsed = (BigInt::from(now.clone()) - BigInt::from(before)).to_f64().unwrap_or(0.0);
        view.track(tracking.velocity.map(|cells| cells * elapsed));
    }
}

/// Where coordinates are counted from.
enum CountFrom {
    Pointer,
    Origin,
}

impl Command for CountFrom {
    fn reach(&self) -> Reach {
        Reach::View
    }
}

fn count_from(
    In(place): In<CountFrom>,
    mut view: Addressed<&mut View>,
    pointer: Res<Pointer>,
    canvas: Res<Canvas>,
    mut sender: Sender,
) -> Result<()> {
    view.origin = (0, 0);
    if let CountFrom::Pointer = place {
        view.origin = pointer.hovered.unwrap_or(canvas.central_cell(&view.viewport));
        sender.inform("Coordinates are now counted from that cell.");
    }
    Ok(())
}

const COORDINATES: Question = Question {
    title: "Go to a coordinate",
    explanation: "",
    hint: "x, y",
    verb: "Go",
    suggestion: |_| String::new(),
    answer: |text, _| Ok(ViewCommand::CentreOn(coordinates(text)?).into()),
};

fn coordinates(text: &str) -> Result<Position> {
    let is_separator = |character: char| character.is_whitespace() || ",;()".contains(character);
    let words: Vec<_> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
    let [x, y] = words[..] else { return Err(Error::invalid("Give two numbers, such as 120, -45.")) };
    let coordinate = |word: &str| {
        let size = parse_count(word.trim_start_matches(['-', '−', '+']))?;
        let size = i128::try_from(size).map_err(|_| coordinate_limit_error())?;
        checked_coordinate(if word.starts_with(['-', '−']) { -size } else { size })
    };
    Ok((coordinate(x)?, coordinate(y)?))
}

/// Stands at the edge of the board, and points to a pattern that has left the view.
fn arrow(
    InMut(ui): InMut<Ui>,
    grid: Res<Grid>,
    view: Shown<&View>,
    canvas: Res<Canvas>,
    mut bounds: Local<Option<Rect>>,
    mut sender: Sender,
) {
    const RADIUS: f32 = 17.0;
    const LABEL: &str = "Back to the pattern";
    if grid.is_changed() {
        *bounds = grid.front.pattern.bounds();
    }
    let Some(bounds) = *bounds else { return };
    if bounds.intersection(canvas.cells(&view.viewport)).is_some() {
        return;
    }
    let [x, y] = view.viewport.screen_from_cell(bounds.centre());
    let [middle_x, middle_y] = canvas.centre();
    let direction = egui::Vec2::angled((y - middle_y).atan2(x - middle_x) as f32);
    let room = ui.available_rect_before_wrap().shrink(RADIUS + 10.0);
    let distance = (room.size() / 2.0 / direction.abs().max(egui::Vec2::splat(1e-6))).min_elem();
    let arrow =
        egui::Area::new("lost".into()).pivot(Align2::CENTER_CENTER).fixed_pos(room.center() + direction * distance);
    arrow.fade_in(false).show(ui.ctx(), |ui| {
        let (rect, response) = ui.allocate_exact_size(vec2(2.0 * RADIUS, 2.0 * RADIUS), Sense::click());
        let fill = ui.visuals().hyperlink_color;
        let stroke = Stroke::new(2.0, ink_on(fill));
        let tip = rect.center() + direction * 8.0;
        let barb = direction.rot90() * 6.0;
        ui.painter().circle_filled(rect.center(), RADIUS, fill);
        ui.painter().line_segment([rect.center() - direction * 8.0, tip], stroke);
        ui.painter().line(vec![tip - direction * 7.0 + barb, tip, tip - direction * 7.0 - barb], stroke);
        if named(response, LABEL, None).on_hover_text(LABEL).clicked() {
            sender.send(ViewCommand::FindPattern);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::harness::*;

    #[test]
    fn an_arrow_leads_back_to_a_pattern_that_has_left_the_view() {
        let mut app = Harness::with(BLINKER);
        assert!(!app.shows("Back to the pattern"));
        app.drag(MouseButton::Right, egui::pos2(100.0, 300.0), egui::pos2(1200.0, 300.0));
        assert!(app.rect_of("Back to the pattern").center().x > 1200.0);
        app.click("Back to the pattern");
        assert!(!app.shows("Back to the pattern") && app.front().population() == 3);
    }

    #[test]
    fn the_view_follows_a_selected_spaceship_at_its_zoom_and_leaves_the_rest_behind() {
        let mut app = Harness::with("#CXRLE Pos=0,0\n#C [[ TRACK 1 0 ]]\nx = 30, y = 3\nbo26b2o$2bo25b2o$3o!");
        let scale = app.viewport().scale;
        app.send(Edit::SelectObjectAt((28, 0)));
        app.press("t");
        assert!(app.shows("The selection does not fly"));
        app.send(Edit::SelectObjectAt((1, 0)));
        app.press("t");
        for (generation, middle) in [(4000u32, 1001), (400, 101)] {
            app.send(Edit::GoTo(generation.into()));
            app.wait_until(|app| app.generation() == u64::from(generation));
            assert_eq!((app.central_cell(), app.viewport().scale), ((middle, middle), scale));
        }
        app.send(Edit::SetGeneration(9000u32.into()));
        app.settle();
        assert_eq!(app.central_cell(), (101, 101));
        app.press("t");
        assert!(!app.bevy.world_mut().query::<&Tracking>().iter(app.bevy.world()).any(|_| true));
    }

    #[test]
    fn undo_of_new_brings_the_view_back_too() {
        let mut app = Harness::with("#CXRLE Pos=9000,0\nx = 3, y = 1\n3o!");
        app.press("[ Left");
        app.wait_for_view();
        let view = app.viewport();
        app.press("ctrl+n");
        assert_ne!(app.viewport(), view);
        app.press("ctrl+z");
        assert_eq!((app.viewport(), app.front().population()), (view, 3));
    }
}
