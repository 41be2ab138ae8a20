//! Keeps `Rule` small and `Copy`, however large its definition is.

use std::any::Any;
use std::cell::Cell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::{Automaton, LifeLike};

thread_local! {
    static BYTES_INTERNED: Cell<usize> = const { Cell::new(0) };
}

/// What the automata that this thread has added take, which is never given back.
#[cfg(feature = "lua")]
pub(crate) fn bytes_interned() -> usize {
    BYTES_INTERNED.get()
}

/// An automaton of any family. Two handles are equal just when their automata are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Handle {
    /// Held in place, so that a search through millions of rules leaves nothing behind.
    LifeLike(LifeLike),
    Interned(&'static Interned),
}

impl Default for Handle {
    fn default() -> Self {
        Self::LifeLike(LifeLike::default())
    }
}

impl Handle {
    pub(super) fn new<A: Automaton + Eq + Hash>(automaton: A) -> Self {
        static KNOWN: LazyLock<Mutex<HashTable<&'static Interned>>> = LazyLock::new(Mutex::default);
        if let Some(&life_like) = (&automaton as &dyn Any).downcast_ref() {
            return Self::LifeLike(life_like);
        }
        let hash = FixedState::default().hash_one(&automaton);
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |other: &&Interned| (&*other.automaton as &dyn Any).downcast_ref() == Some(&automaton);
        let entry = known.entry(hash, is_same, |other| other.hash);
        let entry = entry.or_insert_with(|| {
            BYTES_INTERNED.set(BYTES_INTERNED.get() + size_of::<(A, Interned)>() + automaton.heap_bytes());
            Box::leak(Box::new(Interned { automaton: Box::new(automaton), hash }))
        });
        Self::Interned(entry.get())
    }

    pub(super) fn automaton(&self) -> &dyn Automaton {
        match self {
            Self::LifeLike(life_like) => life_like,
            Self::Interned(interned) => &*interned.automaton,
        }
    }
}

/// The one copy of an automaton, so that its address identifies it.
pub(crate) struct Interned {
    automaton: Box<dyn Automaton>,
    hash: u64,
}

impl PartialEq for Interned {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Interned {}

impl Hash for Interned {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}
