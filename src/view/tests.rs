use rand::RngExt;

use super::export::{Export, Style, paint};
use super::raster::{Effects, Past, Raster};
use super::theme::{BACKGROUND, FIRST_AGE, FIRST_TRAIL, shade_of_density};
use super::viewport::Viewport;
use crate::progress::Progress;
use crate::testing::{for_each_seed, pattern, random_cells, random_rect};
use crate::{Options, Rect, Rule};

#[test]
fn samples_show_their_states_or_their_density() {
    for_each_seed(40, |random| {
        let rule: Rule = "LifeHistory".parse().unwrap();
        let area = random_rect(random, 70);
        let cells = random_cells(random, area, 7).moved(random.random_range(-9..9), 3).unwrap();
        let level = random.random_range(0..8);
        let raster = Raster::of_area(&cells, &rule, random_rect(random, 40), level);
        for (index, &shade) in raster.shades.iter().enumerate() {
            let (x, y) = raster.cell_of(index % raster.columns, index / raster.columns);
            let (x, y, side) = (x as i64, y as i64, 1i64 << level);
            let expected = match cells.inside(Rect::spanning((x, y), (x + side - 1, y + side - 1))).population() {
                0 => BACKGROUND,
                _ if level == 0 => cells.state_at((x, y)),
                count => shade_of_density(count as f32 / (side * side) as f32),
            };
            assert_eq!(shade, expected, "level {level}");
        }
    });
}

#[test]
fn the_picture_is_as_exact_far_away_as_at_the_origin() {
    for rule in ["Life", "B2/S34H"] {
        let rule: Rule = rule.parse().unwrap();
        let picture_at = |offset: i128| {
            let cells = pattern("bo$2bo$3o!").cells.moved(offset, -offset).unwrap();
            let mut viewport = Viewport::new([90.0, 70.0], 7.3, &rule);
            viewport.place(cells.bounds().unwrap(), [40.0, 30.0]);
            viewport.zoom_about([13.0, 57.0], 1.37);
            viewport.pan([3.0, -2.0]);
            let (corner, _) = cells.iter().next().unwrap();
            assert_eq!(viewport.cell_from_screen(viewport.screen_from_cell(corner).map(|pixel| pixel + 1.0)), corner);
            paint(&cells, &rule, &viewport, Effects::default(), true)
        };
        assert!(picture_at(0).contains(&1));
        assert_eq!(picture_at(1 << 60), picture_at(0));
    }
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer() {
    let mut viewport = Viewport::new([800.0, 600.0], 10.0, &Rule::default());
    let cell = viewport.cell_from_screen([123.0, 456.0]);
    for factor in [0.5, 1e-9, 1e9, 7.0] {
        viewport.zoom_about([123.0, 456.0], factor);
        assert_eq!(viewport.cell_from_screen([123.0, 456.0]), cell);
    }
    let middle = viewport.cell_from_screen([400.0, 300.0]);
    viewport.adapt_to(&"B2/S34H".parse().unwrap());
    assert!(viewport.cell_from_screen([400.0, 300.0]).0.abs_diff(middle.0) <= 1);
}

#[test]
fn ages_and_trails_come_from_earlier_frames() {
    let mut past = Past::default();
    ["o2bo!", "obo!"].into_iter().for_each(|frame| past.push(pattern(frame).cells));
    let mut viewport = Viewport::new([39.0, 9.0], 10.0, &Rule::default());
    viewport.place(Rect::spanning((0, 0), (3, 0)), [19.5, 4.5]);
    let effects = Effects { past: Some(&past), ages: true, trails: true };
    let raster = Raster::of_view(&pattern("2o!").cells, &Rule::default(), &viewport, effects);
    assert_eq!(raster.shades, [FIRST_AGE + 2, FIRST_AGE, FIRST_TRAIL, FIRST_TRAIL + 1]);
}

#[test]
fn a_spaceship_loops_without_a_seam() {
    let folder = tempfile::tempdir().unwrap();
    let frames_of = |frames| {
        let path = folder.path().join("glider.gif");
        let export = Export::new(&path, Style { frames, ..Style::default() }).unwrap();
        export.write(&pattern("bo$2bo$3o!"), Options::default(), &Progress::default()).unwrap();
        let decoder = gif::DecodeOptions::new().read_info(std::fs::File::open(path).unwrap()).unwrap();
        decoder.into_iter().map(|frame| frame.unwrap().buffer.into_owned()).collect::<Vec<_>>()
    };
    let (default, longer) = (frames_of(None), frames_of(Some(5)));
    assert_eq!(default, longer[..4]);
    assert!(longer[4] == longer[0] && longer[1] != longer[0]);
}

#[test]
fn png_is_still_and_apng_moves() {
    let folder = tempfile::tempdir().unwrap();
    for (name, frames) in [("a.png", None), ("a.apng", Some(2))] {
        let path = folder.path().join(name);
        let export = Export::new(&path, Style { size: Some((64, 48)), ..Style::default() }).unwrap();
        export.write(&pattern("3o!"), Options::default(), &Progress::default()).unwrap();
        let reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
        assert_eq!(
            (reader.info().size(), reader.info().animation_control.map(|control| control.num_frames)),
            ((64, 48), frames)
        );
    }
}

#[test]
fn the_camera_flies_evenly_with_a_ship() {
    let mut universe = crate::Universe::new(crate::library::find("lightweight-spaceship").unwrap().pattern()).unwrap();
    let (mut viewport, mut follower) =
        (Viewport::new([800.0, 600.0], 10.0, &Rule::default()), super::follow::Follower::default());
    for frame in 0..600 {
        universe.advance(1u8).unwrap();
        let (bounds, before) = (universe.pattern().bounds().unwrap(), viewport.centre);
        follower.update(&mut viewport, bounds, [400.0, 300.0], [800.0, 600.0], 1.0 / 60.0);
        assert!(viewport.visible_cells().encloses(bounds));
        let [dx, dy] = viewport.centre.minus(before);
        assert!(frame < 300 || ((dx.abs() - 0.5).abs() < 0.06 && dy.abs() < 0.06), "{dx}, {dy}");
    }
}
