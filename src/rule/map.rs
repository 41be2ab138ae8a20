//! Rules given as a bare table: MAP strings and Wolfram numbers.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::table::{Arrangement, CENTRE, Neighbourhood, Table, square};
use super::{LifeLike, Variant};
use crate::support::error::{Error, Result};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The number of characters that follow `MAP` for each neighbourhood.
const LENGTHS: [(usize, Neighbourhood); 3] =
    [(86, Neighbourhood::Moore), (22, Neighbourhood::Hexagonal), (6, Neighbourhood::VonNeumann)];

/// The bit of the MAP data that holds the answer for an arrangement.
fn bit_index(cells: Arrangement, neighbourhood: Neighbourhood, variant: Variant) -> usize {
    let order: Vec<Arrangement> = match (neighbourhood, variant) {
        // Golly's two-state engines list the rows of a hexagonal neighbourhood from the bottom.
        (Neighbourhood::Hexagonal, Variant::TwoState) => vec![2, 1, 32, 16, 8, 256, 128],
        _ => square().map(|(_, bit)| bit).filter(|bit| bit & (neighbourhood.mask() | CENTRE) != 0).collect(),
    };
    order.iter().fold(0, |index, bit| index << 1 | usize::from(cells & bit != 0))
}

/// Splits what follows `MAP` into its data and the text of a Generations state count.
pub(super) fn split_states(text: &str) -> (&str, Option<&str>) {
    let is_whole = |data: &str| LENGTHS.iter().any(|&(length, _)| data.trim_end_matches('=').len() == length);
    match text.rsplit_once('/') {
        Some((data, states)) if !is_whole(text) && is_whole(data) => (data, Some(states)),
        _ => (text, None),
    }
}

pub(super) fn decode(data: &str, variant: Variant) -> Result<(Table, Neighbourhood)> {
    let data = data.trim_end_matches('=');
    let Some(&(_, neighbourhood)) = LENGTHS.iter().find(|(length, _)| *length == data.len()) else {
        return Err(Error::invalid(format!("MAP takes 86, 22 or 6 characters, not {}", data.len())));
    };
    let bytes = BASE64.decode(data).map_err(|_| Error::invalid("MAP takes only A-Z, a-z, 0-9, + and /"))?;
    let table = Table::from_fn(|cells| {
        let index = bit_index(cells, neighbourhood, variant);
        bytes[index / 8] & (0x80 >> (index % 8)) != 0
    });
    Ok((table, neighbourhood))
}

pub(super) fn encode(rule: &LifeLike) -> String {
    let mut bytes = vec![0u8; (2 << rule.neighbourhood.size()) / 8];
    for cells in (0..512).filter(|&cells| rule.table.holds(cells)) {
        let index = bit_index(cells, rule.neighbourhood, rule.variant);
        bytes[index / 8] |= 0x80 >> (index % 8);
    }
    format!("MAP{}", BASE64.encode(bytes))
}

/// Live cells stay, and the three cells above a dead one decide its birth.
pub(super) fn wolfram_table(number: u8) -> Table {
    Table::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 != 0)
}

pub(super) fn wolfram_number(table: &Table) -> Option<u8> {
    let number = (1..8).map(|above| u8::from(table.holds(above << 6)) << above).sum();
    (wolfram_table(number) == *table).then_some(number)
}
