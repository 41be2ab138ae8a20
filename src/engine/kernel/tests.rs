use clap::ValueEnum;
use fearless_simd::{Fallback, u64x8};
use rand::RngExt;

use super::*;
use crate::engine::reference::next_generation;
use crate::geometry::Rect;
use crate::pattern::set_bits;
use crate::rule::tests::random_rule;
use crate::testing::{for_each_seed, random_cells};

#[test]
fn every_simd_level_and_width_agrees_with_the_reference() {
    for_each_seed(60, |random| {
        let rule = if random.random_bool(0.2) { Rule::default() } else { random_rule(random) };
        let (generations, odd) = (random.random_range(1..=5u32), random.random());
        let top = random.random_range(0..40);
        let rows = top..random.random_range(top + 12..=64);
        let area = Rect::spanning((0, top as i64), (63, rows.end as i64 - 1));
        let start = random_cells(random, area, rule.states());
        let mut expected = start.iter().collect();
        for generation in 0..generations {
            expected = next_generation(&expected, &rule, odd ^ (generation % 2 == 1), || Ok(())).unwrap();
        }
        let check = |name: &str, advance: &dyn Fn(&mut Workspace)| {
            let mut workspace = Workspace::new();
            for ((x, y), state) in start.iter() {
                set_bits(state.into()).for_each(|plane| workspace.planes[plane].0[y as usize] |= 1 << x);
            }
            advance(&mut workspace);
            for (x, y) in area.grown(-i64::from(generations)).positions() {
                let state = (0..8).map(|plane| (workspace.planes[plane].0[y as usize] >> x & 1) << plane).sum::<u64>();
                assert_eq!(state as u8, expected.get(&(x, y)).copied().unwrap_or(0), "{rule}, {name}, ({x}, {y})");
            }
        };
        let mut kernel = Kernel::new(rule, SimdLevel::Auto);
        for level in SimdLevel::value_variants() {
            kernel.level = level.detected();
            check(&format!("{level:?}"), &|workspace| kernel.advance(workspace, rows.clone(), generations, odd));
        }
        check("eight lanes", &|workspace| {
            kernel.advance_with::<Fallback, u64x8<Fallback>>(
                Fallback::new(),
                workspace,
                rows.clone(),
                generations,
                odd,
            );
        });
    });
}
