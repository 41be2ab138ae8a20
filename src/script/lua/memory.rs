//! A confined script's memory. Lua counts its own values, and what the script has Lifelike hold for it is added here.

use std::cell::Cell;
use std::rc::Rc;

use mlua::Lua;

use crate::rule;

/// Lua's words for it, which [`Interpreter`](super::Interpreter) explains.
pub(super) const EXHAUSTED: &str = "not enough memory";
/// The most that a script's values and rules take, unless the engines' cap is less.
const MOST_BYTES: usize = 2 << 30;

/// The limits. They hold once this is among Lua's own data, which for a trusted script it never is.
pub(super) struct Memory {
    /// For what is held only during a call, on top of the values and the rules.
    pub cap: usize,
    /// What rules took on this thread before the script began.
    rules_before: usize,
    /// What it has added to that. A rule is never freed.
    rules: Cell<usize>,
}

fn exhausted() -> mlua::Error {
    mlua::Error::MemoryError(EXHAUSTED.into())
}

impl Memory {
    pub fn new(cap: usize) -> Self {
        Self { cap, rules_before: rule::bytes_interned(), rules: Cell::new(0) }
    }

    pub fn limit(&self) -> usize {
        self.cap.min(MOST_BYTES)
    }

    /// Takes the rules that have been loaded meanwhile from what Lua may have. Once they do not fit, it always fails.
    pub fn count_rules(&self, lua: &Lua) -> mlua::Result<()> {
        let rules = rule::bytes_interned() - self.rules_before;
        if rules != self.rules.get() && lua.app_data_ref::<Rc<Self>>().is_some() {
            fit_into(lua, self.limit(), rules)?;
            lua.set_memory_limit(self.limit() - rules)?;
            self.rules.set(rules);
        }
        Ok(())
    }
}

/// Fails unless so many more bytes fit. It may run finalisers, so the session must not be borrowed.
pub(super) fn make_room(lua: &Lua, bytes: usize) -> mlua::Result<()> {
    let room = lua.app_data_ref::<Rc<Memory>>().map(|memory| memory.cap - memory.rules.get());
    room.map_or(Ok(()), |room| fit_into(lua, room, bytes))
}

fn fit_into(lua: &Lua, room: usize, bytes: usize) -> mlua::Result<()> {
    let fits = || lua.used_memory().saturating_add(bytes) < room;
    if !fits() {
        lua.gc_collect()?;
    }
    if fits() { Ok(()) } else { Err(exhausted()) }
}
