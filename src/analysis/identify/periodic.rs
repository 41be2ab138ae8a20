//! The measures of a still life, an oscillator or a spaceship, and the period of each single cell.

use std::collections::BTreeMap;

use super::finding::{Finding, Kind};
use crate::analysis::divisors;
use crate::analysis::evolver::Evolver;
use crate::analysis::objects::names::{apgcode, object_name};
use crate::analysis::objects::shape::{Orbit, offset_between, shape_of, shifted};
use crate::analysis::objects::tables::{RuleTables, for_each_neighbourhood};
use crate::pattern::{Cells, Pattern};
use crate::rule::{ALL_NINE, Arrangement, CENTRE, LifeLike, Rule, Table, hensel};
use crate::support::error::Result;
use crate::support::geometry::Position;

/// The cells of all phases together, past which the phases are not kept. An apgcode would be of no use to anyone.
const MOST_KEPT_CELLS: u128 = 1 << 21;
/// A wider one could not be turned without overflow.
const WIDEST_OBJECT: u64 = 1 << 60;

/// Runs a pattern through the period that `finding` gives, and fills in the rest.
pub(super) fn measure(start: &Pattern, finding: &mut Finding, evolver: &Evolver) -> Result<()> {
    let period = finding.period.unwrap_or(1);
    let displacement = finding.dx.zip(finding.dy).unwrap_or((0, 0));
    let mut universe = evolver.start(start)?;
    let mut cells = start.cells.clone();
    let mut phases = Vec::new();
    let mut total_cells = 0;
    let mut changes = 0;
    let mut envelope = Cells::default();
    let mut rotor = Cells::default();
    for _ in 0..period {
        total_cells += cells.population();
        if total_cells <= MOST_KEPT_CELLS {
            phases.push(cells.clone());
        }
        let next = evolver.next(&mut universe, 1)?.cells;
        let changed = cells.differences(&next);
        changes += changed.population();
        envelope = envelope.overlaid(&cells);
        rotor = rotor.overlaid(&changed);
        cells = next;
    }
    finding.heat = Some(changes as f64 / period as f64);
    finding.bounds = envelope.bounds();
    // Where the rule takes two generations to repeat, so does a still life. Only a strobing background really changes.
    if changes == 0 && !start.rule.has_b0() {
        finding.kind = Kind::StillLife;
        finding.period = Some(1);
    }
    let share = |cells: u128| (100.0 * cells as f64 / envelope.population() as f64).round() / 100.0;
    if finding.kind == Kind::Oscillator {
        finding.rotor = Some(rotor.population());
        finding.stator = Some(envelope.population() - rotor.population());
        finding.volatility = Some(share(rotor.population()));
    }
    if total_cells > MOST_KEPT_CELLS {
        finding.note = Some("Its phases have over 2^21 cells in all, which is too many to compare.".into());
        return Ok(());
    }
    if finding.kind == Kind::Oscillator {
        let map = PeriodMap::new(&phases, envelope.with_states(|_| 1), evolver)?;
        finding.strict_volatility = Some(share(map.cells_by_period.get(&period).map_or(0, Cells::population)));
        finding.period_map = Some(map);
    }
    describe_object(start, &phases, displacement, finding);
    Ok(())
}

/// What can be said of something that would run the same in open space.
fn describe_object(start: &Pattern, phases: &[Cells], displacement: Position, finding: &mut Finding) {
    let tables = match RuleTables::new(&start.rule) {
        Ok(tables) => tables,
        Err(reason) => {
            finding.note = Some(format!("It has no apgcode, mod or range of rules, since {reason}."));
            return;
        }
    };
    if !finding.bounds.is_some_and(|bounds| start.rule.topology.extent().encloses(bounds.grown(1))) {
        finding.note = Some("It has no apgcode, mod or range of rules, since it reaches the edge of the grid.".into());
        return;
    }
    let Some(bounds) = finding.bounds.filter(|bounds| bounds.width().max(bounds.height()) <= WIDEST_OBJECT) else {
        finding.note = Some("It has no apgcode, mod or range of rules, since it is over 2^60 cells across.".into());
        return;
    };
    let near_origin = |phase| shifted(&shape_of(phase), (-bounds.left, -bounds.top));
    let orbit =
        Orbit { phases: phases.iter().map(near_origin).collect(), displacement, generation: start.is_odd().into() };
    match apgcode(&orbit, &tables) {
        Ok(code) => {
            finding.name = object_name(&code, &start.rule);
            finding.apgcode = Some(code);
        }
        Err(_) => finding.note = Some("It has no apgcode, since its cells are too far apart.".into()),
    }
    finding.modulus = Some(modulus(&orbit, &tables).min(finding.period.unwrap_or(1)));
    if let Some([lowest, highest]) = rule_range(&orbit, &tables, &start.rule) {
        finding.min_rule = Some(lowest);
        finding.max_rule = Some(highest);
    }
}

fn modulus(orbit: &Orbit, tables: &RuleTables) -> u64 {
    let images: Vec<_> = tables.symmetries.iter().map(|turn| turn.image(&orbit.phases[0])).collect();
    let is_back = |&time: &u64| {
        let phase = orbit.phase_at(time as i64).0;
        tables.parity(time) == 0 && images.iter().any(|image| offset_between(image, phase).is_some())
    };
    divisors(orbit.period()).find(is_back).unwrap_or(orbit.period())
}

/// The isotropic rules with the fewest and with the most transitions, among those that agree on all that occur.
fn rule_range(orbit: &Orbit, tables: &RuleTables, rule: &Rule) -> Option<[Rule; 2]> {
    let own = tables.rule;
    if rule.alternates() || !own.is_isotropic() {
        return None;
    }
    let class_of = |cells: Arrangement| cells & CENTRE | hensel::picture_of(cells);
    let mut occurs = [false; ALL_NINE + 1];
    for (phase, generation) in orbit.phases.iter().zip(orbit.generation..) {
        // Under B0 the stored cells are those that differ from the background.
        let is_background_alive = own.has_b0() && (!tables.strobes || generation % 2 == 1);
        let background = if is_background_alive { ALL_NINE } else { 0 };
        occurs[class_of(background)] = true;
        for_each_neighbourhood(phase, |cell, alive| {
            // A dying cell fades whatever the table says.
            if cell.state <= 1 {
                occurs[class_of(alive ^ background)] = true;
            }
        });
    }
    // Without B0 the background would not be alive at all.
    occurs[0] = true;
    let free = Table::from_fn(|cells| !occurs[class_of(cells)]);
    let with_table = |table| LifeLike { table, ..own }.on_grid(rule.topology).ok();
    Some([with_table(own.table & !free)?, with_table(own.table | free)?])
}

/// Every cell that is ever occupied, under the least period with which it repeats.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct PeriodMap {
    /// Ascending, so the stator is first if there is one. The cells are all in state 1.
    pub cells_by_period: BTreeMap<u64, Cells>,
}

impl PeriodMap {
    /// `envelope` has the cells of all the phases, in state 1.
    pub(crate) fn new(phases: &[Cells], envelope: Cells, evolver: &Evolver) -> Result<Self> {
        let period = phases.len();
        let mut cells_by_period = BTreeMap::new();
        let mut remaining = envelope;
        for shift in divisors(period as u64) {
            let mut repeating = remaining.clone();
            for time in 0..period - shift as usize {
                if repeating.is_empty() {
                    break;
                }
                evolver.poll()?;
                repeating = repeating.without(&phases[time].differences(&phases[time + shift as usize]));
            }
            if !repeating.is_empty() {
                remaining = remaining.without(&repeating);
                cells_by_period.insert(shift, repeating);
            }
        }
        Ok(Self { cells_by_period })
    }
}
