//! Cells written in a script. These are bare bodies with no rule, and as in Golly, whatever is not a cell is passed over.

use super::arrays::{CellArray, check_count};
use crate::support::error::{Error, Result};

/// RLE, or else a picture in `.` and `*`.
pub(super) fn parse(text: &str, cap: usize) -> Result<CellArray> {
    match text.matches('*').count() {
        0 => runs(text, cap),
        cells => check_count(cells as u128, cap).map(|()| picture(text)),
    }
}

fn picture(text: &str) -> CellArray {
    let mut array = CellArray::default();
    let rows = text.lines().filter(|line| line.contains(['.', '*']));
    for (row, y) in rows.zip(0..) {
        let marks = row.matches(['.', '*']).zip(0..);
        array.cells.extend(marks.filter(|&(mark, _)| mark == "*").map(|(_, x)| ((x, y), 1)));
    }
    array
}

fn runs(text: &str, cap: usize) -> Result<CellArray> {
    let is_state = |byte: &u8| matches!(byte, b'A'..=b'X');
    let has_states = text.bytes().any(|byte| is_state(&byte) || matches!(byte, b'.' | b'p'..=b'y'));
    let mut array = CellArray { cells: Vec::new(), has_states };
    let mut bytes = text.bytes().take_while(|&byte| byte != b'!').peekable();
    let mut x = 0i64;
    let mut y = 0i64;
    let mut count = 0i64;
    while let Some(byte) = bytes.next() {
        if byte.is_ascii_digit() {
            count = count.saturating_mul(10).saturating_add((byte - b'0').into());
            continue;
        }
        let length = std::mem::take(&mut count).max(1);
        let state = match byte {
            b'b' | b'.' => 0,
            b'o' => 1,
            b'A'..=b'X' => byte - b'A' + 1,
            b'p'..=b'y' => match bytes.next_if(is_state) {
                Some(letter) => ((byte - b'o') * 24)
                    .checked_add(letter - b'A' + 1)
                    .ok_or_else(|| Error::invalid("the cells have a state past 255"))?,
                None => 1,
            },
            b'$' => {
                x = 0;
                y = y.saturating_add(length);
                continue;
            }
            _ => continue,
        };
        let end = x.saturating_add(length);
        if state > 0 {
            check_count(array.cells.len() as u128 + length as u128, cap)?;
            array.cells.extend((x..end).map(|x| ((x, y), state)));
        }
        x = end;
    }
    Ok(array)
}
