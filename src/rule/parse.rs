//! Reads every ordinary spelling of a rule.

use std::str::FromStr;

use super::hensel::{classes_with, picture_of};
use super::{CENTRE, Family, Neighbourhood, Rule, Table, Topology, map, named};
use crate::error::{Error, Result};
use crate::text::excerpt;

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text).map_err(|error| error.at(format!("rule `{}`", excerpt(text.trim()))))
    }
}

fn parse(text: &str) -> Result<Rule> {
    let text: String = text.chars().filter(|c| !c.is_whitespace()).collect();
    let (automaton, grid) = text.split_once(':').map_or((&*text, None), |(rule, grid)| (rule, Some(grid)));
    refuse_later_families(automaton)?;
    let mut rule = match strip_suffix(automaton, "history") {
        Some(base) => parse_automaton(base)?.with_history(true)?,
        None => parse_automaton(automaton)?,
    };
    rule.topology = grid.map(Topology::parse).transpose()?.unwrap_or_default();
    rule.checked()
}

fn strip_suffix<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(rest)
}

fn refuse_later_families(text: &str) -> Result<()> {
    let digits_first = text.trim_start_matches(['R', 'r']).starts_with(|c: char| c.is_ascii_digit());
    let family = if digits_first && text.matches(',').count() >= 3 {
        "Larger than Life"
    } else if strip_suffix(text, "super").is_some() {
        "Super"
    } else if strip_suffix(text, "investigator").is_some() {
        "Investigator"
    } else {
        return Ok(());
    };
    Err(Error::unsupported(format!("Lifelike does not run {family} rules yet")))
}

fn parse_automaton(text: &str) -> Result<Rule> {
    let text = named::notation_for(text).unwrap_or(text);
    let lower = text.to_ascii_lowercase();
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if text.is_empty() {
        Err(Error::invalid("it is empty; Life is B3/S23"))
    } else if lower.starts_with("map") {
        let (data, states) = map::split_states(&text[3..]);
        let family = states.map_or(Ok(Family::TwoState), parse_family)?;
        let (table, neighbourhood) = map::decode(data, family)?;
        Ok(Rule { table, neighbourhood, family, ..Rule::default() })
    } else if let Some(number) = lower.strip_prefix('w').filter(|number| is_number(number)) {
        let number = number.parse::<u8>().ok().filter(|number| number.is_multiple_of(2));
        let number = number.ok_or_else(|| Error::invalid("a Wolfram rule is an even number from 0 to 254"))?;
        Ok(Rule { table: map::wolfram_table(number), ..Rule::default() })
    } else if is_notation(&lower) {
        parse_birth_and_survival(&lower)
    } else {
        Err(Error::unsupported(
            "no built-in rule has this name, and Lifelike does not run rule tables (.rule files) yet",
        ))
    }
}

/// Tells a rule in birth and survival notation, however faulty, from a name.
fn is_notation(text: &str) -> bool {
    let after_tags = text.trim_start_matches(['b', 's', 'g']);
    text.contains('/') || after_tags.is_empty() || after_tags.starts_with(|c: char| c.is_ascii_digit())
}

fn parse_family(states: &str) -> Result<Family> {
    match states.parse() {
        Ok(2) => Ok(Family::TwoState),
        Ok(states @ 3..=256) => Ok(Family::Generations(states)),
        _ => Err(Error::invalid("a Generations rule has from 2 to 256 states")),
    }
}

fn parse_birth_and_survival(text: &str) -> Result<Rule> {
    let (text, neighbourhood) = match (text.strip_suffix('v'), text.strip_suffix('h')) {
        (Some(rest), _) => (rest, Neighbourhood::VonNeumann),
        (_, Some(rest)) => (rest, Neighbourhood::Hexagonal),
        _ => (text, Neighbourhood::Moore),
    };
    let [birth, survival, states] = split_parts(text)?;
    let born = parse_conditions(birth.unwrap_or(""), neighbourhood)?;
    let survives = parse_conditions(survival.unwrap_or(""), neighbourhood)?;
    let alive = Table::from_fn(|cells| cells & CENTRE != 0);
    let family = states.map_or(Ok(Family::TwoState), parse_family)?;
    Ok(Rule { table: born & !alive | survives & alive, neighbourhood, family, topology: Topology::default() })
}

/// The texts for birth, survival and the number of states.
fn split_parts(text: &str) -> Result<[Option<&str>; 3]> {
    const BIRTH: usize = 0;
    const SURVIVAL: usize = 1;
    const STATES: usize = 2;
    let mut pieces = Vec::new();
    for mut field in text.split(['/', '_']) {
        while let Some((next_tag, _)) = field.match_indices(['b', 's', 'g']).find(|&(at, _)| at > 0) {
            pieces.push(&field[..next_tag]);
            field = &field[next_tag..];
        }
        pieces.push(field);
    }
    let tag_of = |piece: &str| match piece.chars().next() {
        Some('b') => Some(BIRTH),
        Some('s') => Some(SURVIVAL),
        Some('c' | 'g') => Some(STATES),
        _ => None,
    };
    if pieces.len() == 1 && tag_of(pieces[0]).is_none() {
        return Err(Error::invalid("it needs a B, an S or a slash, as in B3/S23"));
    }
    let mut parts = [None; 3];
    for piece in &pieces {
        if tag_of(piece).is_some_and(|tag| parts[tag].replace(&piece[1..]).is_some()) {
            return Err(Error::invalid("it gives birth, survival or the number of states twice"));
        }
    }
    // Without letters, survival comes first.
    for piece in pieces.into_iter().filter(|piece| tag_of(piece).is_none()) {
        let free = [SURVIVAL, BIRTH, STATES].into_iter().find(|&tag| parts[tag].is_none());
        parts[free.ok_or_else(|| Error::invalid("it has more than three parts"))?] = Some(piece);
    }
    Ok(parts)
}

/// The arrangements that a text such as `2-a3` selects, whatever their centre.
fn parse_conditions(mut text: &str, neighbourhood: Neighbourhood) -> Result<Table> {
    let mut selected = Table::default();
    while let Some(first) = text.chars().next() {
        let count = first.to_digit(10);
        let count = count.ok_or_else(|| Error::invalid(format!("`{first}` stands where a digit should")))?;
        if count > neighbourhood.size() {
            let size = neighbourhood.size();
            return Err(Error::invalid(format!("a cell has at most {size} neighbours, so {count} cannot occur")));
        }
        let letters;
        (letters, text) = text[1..].split_at(text[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(text.len() - 1));
        let (negated, letters) = letters.strip_prefix('-').map_or((false, letters), |rest| (true, rest));
        if negated && letters.is_empty() {
            return Err(Error::invalid(format!("the `-` after {count} needs letters")));
        }
        let pictures = letters.chars().map(|letter| picture_for(count, letter, neighbourhood));
        let pictures = pictures.collect::<Result<Vec<_>>>()?;
        let matches = |cells| pictures.is_empty() || pictures.contains(&picture_of(cells)) != negated;
        selected = selected | Table::from_fn(|cells| neighbourhood.count(cells) == count && matches(cells));
    }
    Ok(selected)
}

fn picture_for(count: u32, letter: char, neighbourhood: Neighbourhood) -> Result<usize> {
    if neighbourhood != Neighbourhood::Moore {
        let suffix = neighbourhood.suffix();
        return Err(Error::unsupported(format!("Lifelike does not run {suffix} rules with letters (`{letter}`)")));
    }
    let class = classes_with(count).find(|class| class.letter == Some(letter));
    class.map(|class| class.picture).ok_or_else(|| {
        let letters: Vec<String> = classes_with(count).filter_map(|class| class.letter).map(String::from).collect();
        let takes =
            if letters.is_empty() { "no letters".into() } else { format!("the letters {}", letters.join(", ")) };
        Error::invalid(format!("{count} takes {takes}, not `{letter}`"))
    })
}
