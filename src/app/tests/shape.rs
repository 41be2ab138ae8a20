//! The grid, the fixed timestep and the sprites.

use std::collections::BTreeSet;
use std::time::Duration;

use bevy::prelude::*;

use super::GLIDER;
use super::bench::{Bench, Home, start_of};
use crate::app::cell::{Cell, CellPool, Sheet};
use crate::app::command::{Edit, SettingCommand, Switch, ViewCommand};
use crate::app::document::{Active, Document};
use crate::app::grid::Grid;
use crate::editor::Scene;
use crate::editor::drawing::{Brush, Figure};
use crate::editor::pace::Speed;
use crate::pattern::{Pattern, soup};
use crate::support::geometry::{Position, Rect};
use crate::view::theme::Theme;
use crate::{Rule, Universe};

fn soup_of(side: u32, rule: Rule) -> Pattern {
    Pattern::new(soup::uniform(Rect::centred(side, side), 0.35, 1).unwrap(), rule)
}

/// Black on white, with the run about to start.
fn running(start: &Pattern, generations_a_second: f64, cell_pixels: f64) -> Bench {
    let mut bench = Bench::launch(&Home::new(), vec![start_of(start.clone())]);
    bench.send(SettingCommand::Theme(Theme::Paper));
    bench.send(SettingCommand::Toggle(Switch::Trails));
    bench.send(ViewCommand::ZoomTo(cell_pixels));
    bench.wait_for_view();
    bench.send(Edit::SetSpeed(Speed::StepsPerSecond(generations_a_second)));
    bench.send(Edit::Run);
    bench.frames(1);
    bench
}

fn alive(bench: &Bench) -> BTreeSet<Position> {
    bench.front().cells().map(|(position, _)| position).collect()
}

fn buffered_generations(bench: &Bench) -> [u8; 2] {
    let grid = bench.app.world().resource::<Grid>();
    [&grid.front, &grid.back].map(|scene| scene.pattern.generation().try_into().unwrap())
}

#[test]
fn update_alone_shows_an_edit_but_no_new_generation() {
    let mut bench = Bench::with(GLIDER);
    bench.send(Edit::Draw(Figure::Line((9, 9), (9, 9)), Brush { state: 1, mirror: None }));
    bench.send(Edit::Advance(1u8.into()));
    bench.app.world_mut().run_schedule(Update);
    assert_eq!(bench.front().population(), 6);

    // The step is set going behind the schedule's back, so that there is a generation for the taking.
    let world = bench.app.world_mut();
    world.query_filtered::<&mut Document, With<Active>>().single_mut(world).unwrap().start_due(0.0);
    for _ in 0..20 {
        std::thread::sleep(Duration::from_millis(2));
        bench.app.world_mut().run_schedule(Update);
    }
    assert_eq!(buffered_generations(&bench), [0, 0]);
    let world = bench.app.world_mut();
    let mut document = world.query_filtered::<&mut Document, With<Active>>().single_mut(world).unwrap();
    assert!(document.receive(&mut Scene::default(), Duration::from_secs(60)).is_some());
}

#[test]
fn fixed_update_alone_swaps_the_buffers() {
    let mut bench = Bench::with(GLIDER);
    for generation in 1..5 {
        bench.send(Edit::Advance(1u8.into()));
        bench.app.world_mut().run_schedule(Update);
        assert_eq!(buffered_generations(&bench)[0], generation - 1);
        bench.app.world_mut().run_schedule(FixedUpdate);
        assert_eq!(buffered_generations(&bench), [generation, generation - 1]);
    }
}

#[test]
fn the_figures_are_those_of_the_grid() {
    let mut bench = Bench::with(GLIDER);
    bench.app.world_mut().resource_mut::<Grid>().front.pattern = "#CXRLE Gen=77\nx = 2, y = 1\n2o!".parse().unwrap();
    bench.frames(1);
    assert_eq!([bench.figure("Generation"), bench.figure("Population")], ["77", "2"]);
}

#[test]
fn ticks_give_the_generations_that_are_due() {
    let start = soup_of(32, Rule::default());
    for (speed, due) in [(1.0, 1u32), (15.0, 15), (60.0, 60), (480.0, 480)] {
        let mut expected = Universe::new(start.clone()).unwrap();
        expected.advance(due).unwrap();
        let mut bench = running(&start, speed, 1.0);
        bench.frames(60);
        assert_eq!(*bench.front(), expected.pattern());
    }
}

/// The cell under a point of Bevy's world.
fn cell_at(bench: &mut Bench, point: Vec2) -> Position {
    bench.viewport().cell_from_screen([f64::from(point.x) + 640.0, 360.0 - f64::from(point.y)])
}

#[test]
fn sprites_show_the_grid_and_are_reused() {
    let mut bench = running(&soup_of(32, Rule::default()), 60.0, 10.0);
    let mut most = bench.app.world().resource::<CellPool>().entities.len();
    for _ in 0..10 {
        bench.frames(1);
        let mut query = bench.app.world_mut().query::<(&Cell, &Sprite, &Transform, &Visibility)>();
        let sprites = query.iter(bench.app.world()).filter(|(.., visibility)| **visibility != Visibility::Hidden);
        let shown: Vec<_> =
            sprites.map(|(cell, sprite, at, _)| (cell.position, sprite.color, at.translation)).collect();
        for &(position, colour, translation) in &shown {
            assert_eq!(cell_at(&mut bench, translation.truncate()), position);
            assert_eq!(colour, Color::srgb_u8(0, 0, 0));
        }
        assert_eq!(shown.iter().map(|(position, ..)| *position).collect::<BTreeSet<_>>(), alive(&bench));
        most = most.max(shown.len());
        assert_eq!(query.iter(bench.app.world()).count(), most);
    }
}

#[test]
fn past_the_sprite_budget_the_texture_shows_the_grid() {
    for rule in ["Life", "B2/S34H"] {
        let mut bench = running(&soup_of(190, rule.parse().unwrap()), 60.0, 3.0);
        bench.frames(1);
        assert_eq!(bench.app.world().resource::<CellPool>().in_use, 0);
        let mut sheet = bench.app.world_mut().query_filtered::<(&Sprite, &Transform), With<Sheet>>();
        let (sprite, &transform) = sheet.single(bench.app.world()).unwrap();
        let image = bench.app.world().resource::<Assets<Image>>().get(&sprite.image).unwrap().clone();
        let viewport = bench.viewport();
        let texels = image.data.as_ref().unwrap().chunks(4).zip(0u32..).filter(|(texel, _)| texel[..3] == [0; 3]);
        let shown = texels.map(|(_, index)| {
            let share =
                (UVec2::new(index % image.width(), index / image.width()).as_vec2() + 0.5) / image.size_f32() - 0.5;
            let x = transform.translation.x + share.x * transform.scale.x;
            let y = -transform.translation.y + share.y * transform.scale.y;
            viewport.cell_from_screen([f64::from(x) + 640.0, f64::from(y) + 360.0])
        });
        assert_eq!(shown.collect::<BTreeSet<_>>(), alive(&bench), "{rule}");
    }
}
