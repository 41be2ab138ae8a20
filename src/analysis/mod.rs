//! What a pattern is, what objects it is made of, and what random soups leave behind.

pub(crate) mod ash;
pub(crate) mod census;
pub(crate) mod fate;
mod growth;
pub(crate) mod identify;
pub(crate) mod inventory;
pub(crate) mod object_at;
mod orbit;
pub(crate) mod search;
mod separate;
#[cfg(test)]
mod tests;

use crate::geometry::Position;

pub(crate) fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// A speed as the community writes it: `c/4 diagonal`, `2c/5 orthogonal`, `(2,1)c/6 oblique`.
pub(crate) fn speed((dx, dy): Position, period: u64) -> String {
    let (major, minor) = (dx.unsigned_abs().max(dy.unsigned_abs()), dx.unsigned_abs().min(dy.unsigned_abs()));
    let divisor = greatest_common_divisor(greatest_common_divisor(major, minor), period);
    let (major, minor, period) = (major / divisor, minor / divisor, period / divisor);
    let per = if period == 1 { String::new() } else { format!("/{period}") };
    let direction = if minor == 0 { "orthogonal" } else { "diagonal" };
    match major {
        _ if minor != 0 && minor != major => format!("({major},{minor})c{per} oblique"),
        1 => format!("c{per} {direction}"),
        _ => format!("{major}c{per} {direction}"),
    }
}
