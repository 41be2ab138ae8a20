//! Makes Rust functions callable from Lua.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{FromLua, FromLuaMulti, IntoLuaMulti, Lua, LuaString, Table, Value};

use super::session::Session;
use crate::support::error::{Error, Result};

/// Fills a table with functions that work on the session.
pub(super) struct Binder<'a> {
    pub lua: &'a Lua,
    pub table: Table,
    session: &'a Rc<RefCell<Session>>,
    /// What errors put before a function's name. If it is empty, the functions are for Lua's own library: errors
    /// leave the name out, and the functions still work after `g.exit`.
    prefix: &'static str,
}

impl<'a> Binder<'a> {
    pub fn new(lua: &'a Lua, session: &'a Rc<RefCell<Session>>, prefix: &'static str) -> mlua::Result<Self> {
        Ok(Self { lua, table: lua.create_table()?, session, prefix })
    }

    /// Adds a function that is not called once the script is ending.
    pub fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        function: impl Fn(&mut Session, A) -> Result<R> + 'static,
    ) -> mlua::Result<()> {
        let session = self.session.clone();
        let halt = session.borrow().halt.clone();
        let memory = session.borrow().memory.clone();
        let prefix = self.prefix;
        let check = move |lua: &Lua| match prefix {
            "" => halt.check_in_loop(),
            _ => halt.check_in_call().and_then(|()| memory.count_rules(lua)),
        };
        let bound = self.lua.create_function(move |lua, arguments: A| {
            check(lua)?;
            // Arguments and results are converted outside this borrow, so no Lua code runs within it.
            let outcome = function(&mut session.borrow_mut(), arguments);
            check(lua)?;
            outcome.map_err(|error| match prefix {
                "" => mlua::Error::runtime(error),
                _ => mlua::Error::runtime(format!("{prefix}{name}: {error}")),
            })
        })?;
        self.table.raw_set(name, bound)
    }

    /// Adds a function that changes what is on the screen, and so is followed by an update under `g.autoupdate`.
    pub fn add_change<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        function: impl Fn(&mut Session, A) -> Result<R> + 'static,
    ) -> mlua::Result<()> {
        self.add(name, move |session, arguments| {
            let result = function(session, arguments)?;
            if session.updates_by_itself {
                session.update()?;
            }
            Ok(result)
        })
    }

    pub fn session(&self) -> &Rc<RefCell<Session>> {
        self.session
    }
}

/// A string or a number, as text. Older scripts are not always in UTF-8.
#[derive(Default)]
pub(super) struct Text(pub String);

impl FromLua for Text {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        Ok(Self(LuaString::from_lua(value, lua)?.to_string_lossy()))
    }
}

/// An argument that may be left out.
pub(super) fn or_empty(text: Option<Text>) -> String {
    text.unwrap_or_default().0
}

/// An argument that picks one of two things by 0 or 1.
pub(super) fn one_of<T>(choice: i64, first: T, second: T) -> Result<T> {
    match choice {
        0 => Ok(first),
        1 => Ok(second),
        _ => Err(Error::invalid(format!("expected 0 or 1, not {choice}"))),
    }
}

/// What went wrong, without the traceback and the labels that mlua adds.
pub(super) fn cause_of(error: &mlua::Error) -> String {
    use mlua::Error::*;
    match error {
        CallbackError { cause, .. } => cause_of(cause),
        RuntimeError(message) | MemoryError(message) | SyntaxError { message, .. } => {
            message.split("\nstack traceback:").next().unwrap_or_default().into()
        }
        BadArgument { pos, cause, .. } => format!("bad argument #{pos} ({})", cause_of(cause)),
        FromLuaConversionError { from, to, .. } if to.starts_with(['i', 'u', 'f']) => match *from {
            "number" | "integer" => "expected a whole number within range".into(),
            _ => format!("expected a number, not {from}"),
        },
        FromLuaConversionError { to, .. } if to.starts_with('[') => "expected a table of two numbers".into(),
        FromLuaConversionError { from, to, .. } if to == "BString" => format!("expected a string, not {from}"),
        FromLuaConversionError { from, to, .. } => format!("expected a {}, not {from}", to.to_lowercase()),
        other => other.to_string(),
    }
}
