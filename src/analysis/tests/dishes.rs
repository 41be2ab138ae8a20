use rand::RngExt;

use crate::analysis::objects::clusters::clusters;
use crate::analysis::objects::shape::{Cell, Shape, shape_of, sorted};
use crate::engine::{Cluster, Dish, Incubator, SimdLevel};
use crate::pattern::soup;
use crate::support::geometry::Rect;
use crate::testing::for_each_seed;
use crate::{EngineKind, Options, Pattern, Rule, Universe};

fn dish_of(shape: &[Cell], incubator: &Incubator) -> Dish {
    let mut dish = incubator.empty_dish();
    assert!(dish.toggle(shape.iter().map(|cell| cell.position())));
    dish
}

#[test]
fn a_dish_has_the_clusters_of_its_cells() {
    let incubator = Incubator::new(Rule::default(), &Options::default()).unwrap();
    for_each_seed(20, |random| {
        let area = Rect::centred(random.random_range(1..200), random.random_range(1..60));
        let shape = shape_of(&soup::uniform(area, random.random_range(0.02..0.2), random.random()).unwrap());
        let cells_of = |cluster| match cluster {
            Cluster::Small { first, stamp } => stamp.cells(first).map(Cell::alive).collect(),
            Cluster::Large(positions) => sorted(positions.into_iter().map(Cell::alive)),
        };
        let found: Vec<Shape> = dish_of(&shape, &incubator).clusters().map(cells_of).collect();
        assert_eq!(found, clusters(&shape).into_shapes());
    });
}

/// As a large soup cools, its patches meet and part in every way, and share the lanes with those of other dishes.
#[test]
fn dishes_side_by_side_run_like_universes() {
    for (rule, simd) in [("B3/S23", SimdLevel::Auto), ("B3/S23", SimdLevel::Portable), ("B36/S23", SimdLevel::Auto)] {
        let options = Options { simd, engine: EngineKind::Tiled, ..Options::default() };
        let rule: Rule = rule.parse().unwrap();
        let mut incubator = Incubator::new(rule, &options).unwrap();
        let mut runs = [(200, 150), (16, 16), (30, 300), (300, 9)].map(|(width, height)| {
            let cells = soup::uniform(Rect::centred(width, height), 0.15, width.into()).unwrap();
            let dish = dish_of(&shape_of(&cells), &incubator);
            (dish, Universe::with_options(Pattern::new(cells, rule), options).unwrap())
        });
        for pass in 0..60 {
            incubator.advance(&mut runs.each_mut().map(|(dish, _)| dish));
            for (dish, universe) in &mut runs {
                universe.advance(Dish::PASS).unwrap();
                let mut shape = Shape::new();
                dish.for_each_in(Rect::EVERYTHING, |position| shape.push(Cell::alive(position)));
                assert!(shape == shape_of(&universe.pattern().cells), "{rule} differs after pass {pass}");
            }
        }
    }
}
