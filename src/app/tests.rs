//! The game without a display: real schedules, real sprites and a clock that ticks once for each update.

use std::collections::BTreeSet;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

use super::camera::View;
use super::cell::{Cell, CellPool, Sheet};
use super::grid::Grid;
use super::simulation::Patience;
use super::storage::settings::Preferences;
use super::{Session, actions, game_plugin, pointer};
use crate::editor::Editor;
use crate::editor::pace::Speed;
use crate::geometry::{Position, Rect};
use crate::pattern::{Pattern, soup};
use crate::{Options, Rule, Universe};

fn soup_of(side: u32, rule: Rule) -> Pattern {
    Pattern::new(soup::uniform(Rect::centred(side, side), 0.35, 1).unwrap(), rule)
}

fn running(start: &Pattern, generations_a_second: f64, cell_pixels: f64) -> App {
    let mut editor = Editor::new(start.clone(), None, Options::default()).unwrap();
    editor.pace.speed = Speed::StepsPerSecond(generations_a_second);
    let (mut view, mut preferences) = (View::showing(None, None), Preferences::default());
    (view.viewport.scale, preferences.plain) = (cell_pixels, true);
    view.viewport.adapt_to(&start.rule);
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, game_plugin))
        .init_resource::<Assets<Image>>()
        .insert_resource(Session(editor))
        .insert_resource(view)
        .insert_resource(preferences)
        .insert_resource(Patience(Duration::from_secs(60)))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.update();
    app.world_mut().resource_mut::<Session>().run();
    app
}

fn tick(app: &mut App, ticks: u32) -> &Grid {
    (0..ticks).for_each(|_| app.update());
    app.world().resource::<Grid>()
}

fn alive(grid: &Grid) -> BTreeSet<Position> {
    grid.front.pattern.cells().map(|(position, _)| position).collect()
}

#[test]
fn ticks_give_the_generations_that_are_due() {
    let start = soup_of(32, Rule::default());
    for (speed, due) in [(0.5, 1u32), (15.0, 30), (60.0, 120), (480.0, 960)] {
        let mut expected = Universe::new(start.clone()).unwrap();
        expected.advance(due).unwrap();
        assert_eq!(tick(&mut running(&start, speed, 1.0), 120).front.pattern, expected.pattern());
    }
}

#[test]
fn each_step_swaps_the_buffers() {
    let mut app = running(&soup_of(32, Rule::default()), 60.0, 1.0);
    for generation in 1..5u8 {
        let was_in_front = app.world().resource::<Grid>().front.pattern.clone();
        let grid = tick(&mut app, 1);
        assert_eq!((&grid.front.pattern.generation, &grid.back.pattern), (&generation.into(), &was_in_front));
    }
}

#[test]
fn sprites_show_the_grid_and_are_reused() {
    let mut app = running(&soup_of(32, Rule::default()), 60.0, 10.0);
    let mut most = app.world().resource::<CellPool>().in_use;
    for _ in 0..10 {
        let expected = alive(tick(&mut app, 1));
        let mut sprites = app.world_mut().query::<(&Cell, &Sprite, &Transform, &Visibility)>();
        let mut shown = BTreeSet::new();
        for (cell, sprite, transform, _) in
            sprites.iter(app.world()).filter(|(.., visibility)| **visibility != Visibility::Hidden)
        {
            let (x, y) = cell.position;
            assert_eq!(transform.translation.truncate(), Vec2::new(10.0 * x as f32 + 5.0, -10.0 * y as f32 - 5.0));
            assert_eq!(sprite.color, Color::srgb_u8(0, 0, 0));
            shown.insert(cell.position);
        }
        assert_eq!(shown, expected);
        most = most.max(shown.len());
        assert_eq!(sprites.iter(app.world()).count(), most);
    }
}

#[test]
fn past_the_sprite_budget_the_texture_shows_the_grid() {
    for rule in ["Life", "B2/S34H"] {
        let mut app = running(&soup_of(200, rule.parse().unwrap()), 60.0, 3.0);
        let expected = alive(tick(&mut app, 2));
        assert_eq!(app.world().resource::<CellPool>().in_use, 0);
        let mut sheet = app.world_mut().query_filtered::<(&Sprite, &Transform), With<Sheet>>();
        let (sprite, transform) = sheet.single(app.world()).unwrap();
        let image = app.world().resource::<Assets<Image>>().get(&sprite.image).unwrap();
        let texels = image.data.as_ref().unwrap().chunks(4).zip(0u32..).filter(|(texel, _)| texel[..3] == [0; 3]);
        let shown = texels.map(|(_, index)| {
            let share =
                (UVec2::new(index % image.width(), index / image.width()).as_vec2() + 0.5) / image.size_f32() - 0.5;
            let (x, y) = (
                transform.translation.x + share.x * transform.scale.x,
                -transform.translation.y + share.y * transform.scale.y,
            );
            app.world().resource::<View>().viewport.cell_from_screen([f64::from(x) + 640.0, f64::from(y) + 360.0])
        });
        assert_eq!(shown.collect::<BTreeSet<_>>(), expected, "{rule}");
    }
}

#[test]
fn a_fast_stroke_has_no_gaps() {
    for end in [(0, 0), (40, 3), (-7, -90), (25, -25)] {
        let cells: Vec<_> = pointer::line((0, 0), end).collect();
        assert_eq!((cells[0], cells[cells.len() - 1]), ((0, 0), end));
        assert!(cells.windows(2).all(|pair| (pair[0].0 - pair[1].0).abs() <= 1 && (pair[0].1 - pair[1].1).abs() <= 1));
    }
}

#[test]
fn no_two_actions_share_a_name_or_a_key() {
    for (index, action) in actions::ALL.iter().enumerate() {
        for other in &actions::ALL[..index] {
            assert!(
                action.name != other.name && !action.keys.iter().any(|key| other.keys.contains(key)),
                "{}",
                action.name
            );
        }
    }
}
