//! Lua's functions that search strings, on a [`Search`]. Those that call back into the script are in `stopping.lua`.

use std::rc::Rc;

use mlua::{BorrowedBytes, Error, FromLuaMulti, IntoLuaMulti, Lua, LuaString, MultiValue, Result, Table, Value};

use super::halt::Halt;
use super::memory;
use super::search::{Capture, Search};

/// A pattern with none of these is plain text.
const MAGIC: &[u8] = b"^$*+?.([%-";

pub(super) fn bind(lua: &Lua, native: &Table, halt: &Rc<Halt>) -> Result<()> {
    fn bound<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        lua: &Lua,
        halt: &Rc<Halt>,
        function: fn(&Lua, &Halt, A) -> Result<R>,
    ) -> Result<mlua::Function> {
        let halt = halt.clone();
        lua.create_function(move |lua, arguments| {
            halt.check_in_loop()?;
            function(lua, &halt, arguments)
        })
    }
    native.set("find", bound(lua, halt, find)?)?;
    native.set("match", bound(lua, halt, first_match)?)?;
    native.set("next_match", bound(lua, halt, next_match)?)?;
    native.set("substitute", bound(lua, halt, substitute)?)
}

/// Lua's positions count from 1, or back from the end.
fn offset_of(position: Option<i64>, subject: &[u8]) -> usize {
    let size = |number: i64| usize::try_from(number.unsigned_abs()).unwrap_or(usize::MAX);
    match position.unwrap_or(1) {
        from_end @ ..0 => subject.len().saturating_sub(size(from_end)),
        position => size(position).saturating_sub(1),
    }
}

fn unfinished() -> Error {
    Error::runtime("unfinished capture")
}

/// Some positions, and then the captures. `whole` stands in for those if the pattern has none.
fn results(lua: &Lua, positions: &[usize], search: &Search, whole: Option<(usize, usize)>) -> Result<MultiValue> {
    let whole = whole.filter(|_| search.captures.is_empty()).map(|(start, end)| Capture::Text(start, end));
    let captures = search.captures.iter().copied().chain(whole).map(|capture| match capture {
        Capture::Text(start, end) => lua.create_string(&search.subject[start..end]).map(Value::String),
        Capture::Position(offset) => Ok(Value::Integer(offset as i64 + 1)),
        Capture::Open(_) => Err(unfinished()),
    });
    positions.iter().map(|&position| Ok(Value::Integer(position as i64))).chain(captures).collect()
}

fn find(lua: &Lua, halt: &Halt, arguments: (BorrowedBytes, BorrowedBytes, Option<i64>, bool)) -> Result<MultiValue> {
    let (subject, pattern, position, is_plain) = arguments;
    let offset = offset_of(position, &subject);
    let mut search = Search::new(&subject, &pattern, true, halt);
    let found = if is_plain || !pattern.iter().any(|byte| MAGIC.contains(byte)) {
        let start = subject.get(offset..).and_then(|rest| memchr::memmem::find(rest, &pattern));
        start.map(|start| (offset + start, offset + start + pattern.len()))
    } else {
        search.first_from(offset, false)?
    };
    match found {
        Some((start, end)) => results(lua, &[start + 1, end], &search, None),
        None => Value::Nil.into_lua_multi(lua),
    }
}

fn first_match(lua: &Lua, halt: &Halt, arguments: (BorrowedBytes, BorrowedBytes, Option<i64>)) -> Result<MultiValue> {
    let (subject, pattern, position) = arguments;
    let mut search = Search::new(&subject, &pattern, true, halt);
    match search.first_from(offset_of(position, &subject), false)? {
        None => Value::Nil.into_lua_multi(lua),
        whole => results(lua, &[], &search, whole),
    }
}

/// One step of `gmatch` or `gsub`: the first and the last position of a match, and what it has caught.
fn next_match(
    lua: &Lua,
    halt: &Halt,
    arguments: (BorrowedBytes, BorrowedBytes, Option<i64>, bool, bool),
) -> Result<MultiValue> {
    let (subject, pattern, position, is_again, can_anchor) = arguments;
    let mut search = Search::new(&subject, &pattern, can_anchor, halt);
    match search.first_from(offset_of(position, &subject), is_again)? {
        Some((start, end)) => results(lua, &[start + 1, end], &search, Some((start, end))),
        None => Ok(MultiValue::new()),
    }
}

/// `gsub` with a text for the replacement.
fn substitute(
    lua: &Lua,
    halt: &Halt,
    arguments: (BorrowedBytes, BorrowedBytes, BorrowedBytes, Option<i64>),
) -> Result<(LuaString, i64)> {
    let (subject, pattern, replacement, most) = arguments;
    let mut search = Search::new(&subject, &pattern, true, halt);
    let mut text = Vec::new();
    let mut offset = 0;
    let mut count = 0;
    while most.is_none_or(|most| count < most)
        && let Some((start, end)) = search.first_from(offset, count > 0)?
    {
        append(lua, &mut text, &subject[offset..start])?;
        search.count_work(replacement.len())?;
        let mut rest = &*replacement;
        while let Some(escape) = rest.iter().position(|&byte| byte == b'%') {
            append(lua, &mut text, &rest[..escape])?;
            let capture = match rest.get(escape + 1) {
                Some(b'%') => None,
                Some(b'0') => Some(Capture::Text(start, end)),
                Some(b'1') if search.captures.is_empty() => Some(Capture::Text(start, end)),
                Some(digit @ b'1'..=b'9') => {
                    let unknown = || Error::runtime(format!("invalid capture index %{}", digit - b'0'));
                    Some(*search.captures.get(usize::from(digit - b'1')).ok_or_else(unknown)?)
                }
                _ => return Err(Error::runtime("invalid use of '%' in replacement string")),
            };
            match capture {
                None => append(lua, &mut text, b"%"),
                Some(Capture::Text(start, end)) => append(lua, &mut text, &subject[start..end]),
                Some(Capture::Position(offset)) => append(lua, &mut text, (offset + 1).to_string().as_bytes()),
                Some(Capture::Open(_)) => Err(unfinished()),
            }?;
            rest = &rest[escape + 2..];
        }
        append(lua, &mut text, rest)?;
        offset = end;
        count += 1;
    }
    append(lua, &mut text, &subject[offset..])?;
    Ok((lua.create_string(text)?, count))
}

/// There has to be room for the text, and for Lua's copy of it.
fn append(lua: &Lua, text: &mut Vec<u8>, piece: &[u8]) -> Result<()> {
    let length = text.len() + piece.len();
    if length > text.capacity().max(1 << 16) {
        memory::make_room(lua, 2 * length)?;
    }
    text.extend_from_slice(piece);
    Ok(())
}
