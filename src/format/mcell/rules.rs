//! The rules of MCell's games, in the notations that Lifelike reads.

use std::fmt::Write;

use crate::rule::Rule;
use crate::rule::file::RuleFile;
use crate::support::error::{Error, Result};
use crate::support::text::excerpt;

/// Life with trails, which is how LifeHistory began. Brice Due's longer table adds marked states.
const HISTORICAL_LIFE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
const LIFE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
const WIREWORLD: &str = "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3";

/// An MCell rule in our terms.
pub(super) enum Translation {
    Notation(String),
    /// LifeHistory, with other numbers for its states.
    MarkedHistory,
    Table(Rule),
}

pub(super) fn translate(game: &str, rule: &str) -> Result<Translation> {
    let notation = |text: &str| Ok(Translation::Notation(text.into()));
    match game.to_ascii_lowercase().as_str() {
        _ if rule == HISTORICAL_LIFE => notation("LifeHistory"),
        _ if rule.starts_with(HISTORICAL_LIFE) => Ok(Translation::MarkedHistory),
        _ if rule == LIFE => notation("B3/S23"),
        _ if rule == WIREWORLD => notation("WireWorld"),
        "life" | "generations" | "larger than life" | "margolus" => notation(rule),
        "vote" | "vote for life" => notation(&vote(rule)?),
        "weighted life" => notation(&weighted(rule)?),
        "rules table" => table(rule).map(Translation::Table),
        _ => Err(Error::unsupported(format!("Lifelike does not run MCell's `{}` rules", excerpt(game)))),
    }
}

/// The LifeHistory state for one of Due's.
pub(crate) fn marked_history_state(state: u32) -> u32 {
    match state {
        3 => 5,
        5 => 3,
        8 => 4,
        _ => state,
    }
}

/// The digits are the totals, the cell itself included, that give a live cell.
fn vote(rule: &str) -> Result<String> {
    let totals: Option<Vec<u32>> = rule.chars().map(|digit| digit.to_digit(10)).collect();
    let totals = totals.ok_or_else(|| Error::invalid(format!("a Vote rule is digits, unlike `{}`", excerpt(rule))))?;
    let counts = |own: u32| -> String {
        (0..=8).filter(|count| totals.contains(&(count + own))).map(|count| count.to_string()).collect()
    };
    Ok(format!("B{}/S{}", counts(0), counts(1)))
}

/// A weight for each place, as in `NW3`; the states, as in `HI4`; and the sums that survive and give birth.
fn weighted(rule: &str) -> Result<String> {
    const PLACES: [&str; 9] = ["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE"];
    let mut weights = [0i16; 9];
    let mut states = 2;
    let mut survivals = Vec::new();
    let mut births = Vec::new();
    for item in rule.split_terminator(',') {
        let malformed = || Error::invalid(format!("`{}` is no part of a Weighted Life rule", excerpt(item)));
        let (key, number) = item.trim().split_at_checked(2).ok_or_else(malformed)?;
        let number: i16 = number.parse().map_err(|_| malformed())?;
        match (key, PLACES.iter().position(|&place| place == key)) {
            (_, Some(place)) if number.unsigned_abs() < 128 => weights[place] = number,
            ("HI", _) => states = number,
            ("RS", _) => survivals.push(number),
            ("RB", _) => births.push(number),
            _ => return Err(malformed()),
        }
    }
    let largest_sum: i16 = weights.iter().map(|&weight| weight.max(0)).sum();
    let list = |sums: &[i16]| {
        let reachable = sums.iter().filter(|&&sum| sum <= largest_sum);
        reachable.map(i16::to_string).collect::<Vec<_>>().join(",")
    };
    // The top bit of a weight is its minus sign.
    let weights = weights.map(|weight| format!("{:02x}", if weight < 0 { 0x80 - weight } else { weight }));
    Ok(format!("R1,C{states},S{},B{},NW{}", list(&survivals), list(&births), weights.concat()))
}

/// Three settings, and then for each state its next state beside 0 to 9 firing cells. Zeros at the end are left out.
fn table(rule: &str) -> Result<Rule> {
    let malformed = || Error::invalid("a rules table is three settings and then up to 2,560 states, between commas");
    let numbers: Result<Vec<u8>, _> = rule.split_terminator(',').map(|number| number.trim().parse::<u8>()).collect();
    let Ok([neighbourhood, counts_itself, odd_states_fire, next @ ..]) = numbers.as_deref() else {
        return Err(malformed());
    };
    let states = next.iter().map(|&state| usize::from(state) + 1).fold(next.len().div_ceil(10).max(2), usize::max);
    if states > 256 {
        return Err(malformed());
    }
    let (shape, neighbours) = if *neighbourhood == 2 { ("vonNeumann", 4) } else { ("Moore", 8) };
    let fires = |state: usize| if *odd_states_fire == 0 { state == 1 } else { state % 2 == 1 };
    let list = |firing: bool| {
        let states = (0..states).filter(|&state| fires(state) == firing);
        states.map(|state| state.to_string()).collect::<Vec<_>>().join(",")
    };
    let mut text = format!("@RULE\nMCell's rules table {rule}\n@TABLE\n");
    let mut line = |line: String| writeln!(text, "{line}").expect("a string takes any text");
    line(format!("n_states:{states}\nneighborhood:{shape}\nsymmetries:permute"));
    for index in 0..neighbours {
        line(format!("var firing{index}={{{}}}\nvar quiet{index}={{{}}}", list(true), list(false)));
    }
    for state in 0..states {
        for count in 0..=neighbours {
            let around =
                (0..neighbours).map(|index| format!("{}{index}", if index < count { "firing" } else { "quiet" }));
            let total = count + usize::from(*counts_itself != 0 && fires(state));
            let next = next.get(10 * state + total).unwrap_or(&0);
            line(format!("{state},{},{next}", around.collect::<Vec<_>>().join(",")));
        }
    }
    let mut checksum = flate2::Crc::new();
    checksum.update(rule.as_bytes());
    RuleFile::parse(&text, &format!("MCell_{:08x}", checksum.sum()))?.rule()
}
