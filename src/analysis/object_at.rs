//! Finds the extent of the object under the pointer.

use hashbrown::HashSet;

use super::ash::{Inquiry, Sorter};
use super::orbit::sort;
use super::separate::clusters;
use crate::geometry::{Position, Rect};
use crate::pattern::{Cells, Pattern};
use crate::progress::Progress;
use crate::universe::Universe;

/// This runs on a click, so it looks at a small neighbourhood, and only if that is not crowded.
const RADIUS: i64 = 100;
const MOST_CELLS: u128 = 2000;
/// Long enough for a shuttle to reach the blocks at its ends.
const GENERATIONS: usize = 64;

/// The box around the cells that work together with those at a position: a whole gun, but not its gliders.
pub(crate) fn object_at(pattern: &Pattern, position: Position) -> Option<Rect> {
    let around = |margin| Rect::spanning(position, position).grown(margin);
    let clicked = (0..=2).find_map(|margin| pattern.cells.inside(around(margin)).iter().next())?.0;
    let local =
        Pattern { cells: pattern.cells.inside(around(RADIUS)), rule: pattern.rule.unbounded(), ..pattern.clone() };
    let found = (local.population() <= MOST_CELLS).then(|| by_interaction(local, clicked)).flatten();
    match found {
        Some(object) if around(RADIUS - 3).encloses(object) => Some(object),
        _ => Some(by_nearness(&pattern.cells, found.unwrap_or(Rect::spanning(clicked, clicked)))),
    }
}

fn by_interaction(mut local: Pattern, clicked: Position) -> Option<Rect> {
    let inquiry = Inquiry { generation: local.is_odd().into(), longest_period: 8 };
    let ash = Sorter::new(&local.rule).sort(&local.live_cells(), inquiry, &Progress::default()).ok()?;
    for (_, ship) in ash.objects().filter(|(code, _)| code.starts_with("xq")) {
        if ship.contains(clicked) {
            return Some(ship);
        }
        local.cells = local.cells.outside(ship);
    }
    let present: HashSet<Position> = local.cells.iter().map(|(position, _)| position).collect();
    let mut envelope = local.cells.clone();
    let mut universe = Universe::new(local).ok()?;
    for _ in 0..GENERATIONS {
        universe.advance(1u8).ok()?;
        envelope = envelope.overlaid(&universe.pattern().cells);
    }
    let mut envelope: Vec<_> = envelope.iter().map(|(position, _)| position).collect();
    sort(&mut envelope);
    let cluster = clusters(&envelope).into_iter().find(|cluster| cluster.contains(&clicked))?;
    Rect::around(cluster.into_iter().filter(|position| present.contains(position)))
}

/// Grows a box until there is a clear moat around it. The moat widens with the box, so this ends quickly.
fn by_nearness(cells: &Cells, mut rect: Rect) -> Rect {
    loop {
        let moat = 3 + (rect.width().max(rect.height()) / 8) as i64;
        match cells.inside(rect.grown(moat)).bounds() {
            Some(grown) if !rect.encloses(grown) => rect = rect.union(grown),
            _ => return rect,
        }
    }
}
