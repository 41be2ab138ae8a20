//! Catagolue's codes for objects and for linear growth.

use md5::{Digest, Md5};

use super::orbit::Orbit;
use super::physics::Physics;
use super::rhythm::regular_period;
use super::shape::Cell;
use crate::format::apgcode::encode_body;

/// The shortest and then first code, over the phases and over the orientations that keep the rule.
///
/// If every one would be too long, the error is Catagolue's code for an oversized object, such as `ov_s8`.
pub(super) fn apgcode(orbit: &Orbit, physics: &Physics) -> Result<String, String> {
    // Where two rules alternate, a still life takes two generations to come back.
    let is_still =
        orbit.phases.iter().all(|phase| *phase == orbit.phases[0]) && !(physics.strobes && physics.rule.has_b0());
    let kind = match (orbit.displacement, orbit.period()) {
        ((0, 0), _) if is_still => format!("s{}", orbit.phases[0].len()),
        ((0, 0), period) => format!("p{period}"),
        (_, period) => format!("q{period}"),
    };
    // A code is read as generation 0, so under a strobing rule it has to show an even generation.
    let phases = orbit.phases.iter().zip(orbit.generation..).filter(|&(_, generation)| physics.parity(generation) == 0);
    let bodies = phases.flat_map(|(phase, _)| {
        physics.turns.iter().filter_map(|turn| {
            let turned = |cell: &Cell| (turn.apply(cell.position()), cell.state);
            encode_body(&phase.iter().map(turned).collect::<Vec<_>>(), physics.states)
        })
    });
    let body = bodies.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    body.map(|body| format!("x{kind}_{body}")).ok_or_else(|| format!("ov_{kind}"))
}

/// The `yl` code of a population that grows regularly, from three periods of it or more.
pub(super) fn growth_code(populations: &[i128]) -> Option<String> {
    let period = regular_period(populations)?;
    let gains: Vec<_> = (0..2 * period).map(|time| populations[time + period] - populations[time]).collect();
    let gain_period = (1..=period).find(|&shift| gains[shift..][..period] == gains[..period])?;
    let moment = |power: u32| -> i128 {
        (0..period).map(|time| (populations[time + gain_period] - populations[time]).pow(power)).sum()
    };
    let digest = Md5::digest(format!("{}#{}", moment(2), moment(3)));
    let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    Some(format!("yl{period}_{gain_period}_{}_{digest}", moment(1)))
}
