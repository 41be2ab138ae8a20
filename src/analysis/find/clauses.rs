//! A rule as clauses: the shortest ones that forbid a wrong transition.
//!
//! Life takes 190 clauses if they speak of single cells. So where a rule only counts, they speak of three sums: the row
//! above, the row below, and the two cells beside. That takes 45, the sums are shared with other cells, and what the solver
//! learns about a sum holds for all the arrangements that have it.

use super::network::is_totalistic;
use crate::rule::{CENTRE, Table};

/// Says that an input is at least so great, or with `false` that it is not.
pub(super) type Threshold = (usize, usize, bool);

/// The values that each input has, from and to.
type Ranges = Vec<(usize, usize)>;

pub(super) struct RuleClauses {
    /// Each input is the sum of the cells at some places of a `Transition`.
    pub inputs: Vec<Vec<usize>>,
    pub clauses: Vec<Vec<Threshold>>,
}

impl RuleClauses {
    pub fn new(table: &Table) -> Self {
        let inputs: Vec<Vec<usize>> = if is_totalistic(table) {
            vec![vec![0, 1, 2], vec![3, 5], vec![6, 7, 8], vec![CENTRE.ilog2() as usize], vec![9]]
        } else {
            (0..10).map(|place| vec![place]).collect()
        };
        let is_wrong = |values: &[usize]| {
            let alive = inputs.iter().zip(values).flat_map(|(places, &count)| &places[..count]);
            let cells: usize = alive.map(|place| 1 << place).sum();
            table.holds(cells % 512) != (cells >= 512)
        };
        let mut wrong = widest_ranges(&inputs, is_wrong);
        // An intricate rule has thousands, most of which only repeat what others say.
        if inputs.len() == 10 {
            wrong = few_that_cover(wrong);
        }
        let clause = |ranges: &Ranges| {
            let bounds = ranges
                .iter()
                .enumerate()
                .flat_map(|(input, &(from, to))| [(input, from, false), (input, to + 1, true)]);
            bounds.filter(|&(input, bound, _)| (1..=inputs[input].len()).contains(&bound)).collect()
        };
        Self { clauses: wrong.iter().map(clause).collect(), inputs }
    }
}

/// The ranges of the inputs within which all values are wrong, and which cannot be widened. These are prime implicants.
fn widest_ranges(inputs: &[Vec<usize>], is_wrong: impl Fn(&[usize]) -> bool) -> Vec<Ranges> {
    // All ranges of each input, the narrow first. A choice for every input is a number with a digit for each.
    let choices = |most: usize| (0..=most).flat_map(move |span| (0..=most - span).map(move |from| (from, from + span)));
    let digits: Vec<Ranges> = inputs.iter().map(|places| choices(places.len()).collect()).collect();
    let weights: Vec<usize> = (0..=digits.len()).map(|input| digits[..input].iter().map(Vec::len).product()).collect();
    let digit = |number: usize, input: usize| number / weights[input] % digits[input].len();
    let ranges_of = |number: usize| {
        (0..digits.len()).map(move |input| (input, number)).map(|(input, number)| digits[input][digit(number, input)])
    };
    let with = |number: usize, input: usize, range: (usize, usize)| {
        let new = digits[input].iter().position(|&other| other == range)?;
        Some(number - digit(number, input) * weights[input] + new * weights[input])
    };
    let mut is_all_wrong = Vec::new();
    for number in 0..weights[digits.len()] {
        is_all_wrong.push(match ranges_of(number).enumerate().find(|(_, (from, to))| from < to) {
            None => is_wrong(&ranges_of(number).map(|(value, _)| value).collect::<Vec<_>>()),
            Some((input, (from, to))) => [(from, from), (from + 1, to)]
                .iter()
                .all(|&half| with(number, input, half).is_some_and(|half| is_all_wrong[half])),
        });
    }
    let can_widen = |number: usize| {
        ranges_of(number).enumerate().any(|(input, (from, to))| {
            let wider = [(from.wrapping_sub(1), to), (from, to + 1)];
            wider.iter().any(|&range| with(number, input, range).is_some_and(|wider| is_all_wrong[wider]))
        })
    };
    let widest = (0..is_all_wrong.len()).filter(|&number| is_all_wrong[number] && !can_widen(number));
    widest.map(|number| ranges_of(number).collect()).collect()
}

/// Of ranges of ten single cells, takes again and again the one that covers most of what is left.
fn few_that_cover(all: Vec<Ranges>) -> Vec<Ranges> {
    let members = |ranges: &Ranges| {
        let bits = |value| (0..10).filter(|&bit| ranges[bit] == (value, value)).map(|bit| 1 << bit).sum::<usize>();
        let (dead, alive) = (bits(0), bits(1));
        (0..1024).filter(|cells| cells & (dead | alive) == alive).collect::<Vec<usize>>()
    };
    let all: Vec<_> = all.into_iter().map(|ranges| (members(&ranges), ranges)).collect();
    let mut is_covered = [false; 1024];
    let mut chosen = Vec::new();
    loop {
        let gains = all.iter().map(|it| (it.0.iter().filter(|&&cells| !is_covered[cells]).count(), it));
        let Some((1.., (members, ranges))) = gains.max_by_key(|&(gain, _)| gain) else { return chosen };
        members.iter().for_each(|&cells| is_covered[cells] = true);
        chosen.push(ranges.clone());
    }
}
