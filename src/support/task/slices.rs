//! Background work on a page's one thread. The lanes take turns whenever somebody has time to spare.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::Poll;
use std::time::Duration;

use web_time::Instant;

use super::Deadline;

type Work<S> = Box<dyn FnMut(&mut S, Deadline) -> Poll<()> + Send>;

/// Works on a lane until a deadline, and is ready when the lane has nothing left.
type Turn = Box<dyn FnMut(Instant) -> Poll<()>>;

thread_local! {
    /// One for each lane that has work.
    static TURNS: RefCell<VecDeque<Turn>> = RefCell::default();
}

/// A lane's state, and the work that waits for it.
#[derive(Default)]
struct Backlog<S> {
    state: S,
    waiting: VecDeque<Work<S>>,
}

impl<S> Backlog<S> {
    fn work_until(&mut self, deadline: Instant) -> Poll<()> {
        while let Some(work) = self.waiting.front_mut() {
            std::task::ready!(work(&mut self.state, Some(deadline)));
            self.waiting.pop_front();
        }
        Poll::Ready(())
    }
}

/// Does pieces of work one after another, on a state of its own. The state goes when the lane and its work have.
pub(crate) struct Lane<S>(Arc<Mutex<Backlog<S>>>);

impl<S: Default + Send + 'static> Lane<S> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    /// `work` is called until it is ready.
    pub fn add(&self, work: impl FnMut(&mut S, Deadline) -> Poll<()> + Send + 'static) {
        let mut backlog = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if backlog.waiting.is_empty() {
            let shared = self.0.clone();
            let turn = move |deadline| shared.lock().unwrap_or_else(PoisonError::into_inner).work_until(deadline);
            TURNS.with_borrow_mut(|turns| turns.push_back(Box::new(turn)));
        }
        backlog.waiting.push_back(Box::new(work));
    }
}

pub(crate) fn has_work() -> bool {
    TURNS.with_borrow(|turns| !turns.is_empty())
}

fn give_one_turn(deadline: Instant) {
    let Some(mut turn) = TURNS.with_borrow_mut(VecDeque::pop_front) else { return };
    if turn(deadline).is_pending() {
        TURNS.with_borrow_mut(|turns| turns.push_back(turn));
    }
}

pub(crate) fn work_until(deadline: Instant) {
    while has_work() && Instant::now() < deadline {
        give_one_turn(deadline);
    }
}

/// Waits for a message from background work, by doing that work.
pub(crate) fn receive<T>(receiver: &Receiver<T>, patience: Duration) -> Result<T, RecvTimeoutError> {
    let deadline = Instant::now() + patience;
    loop {
        match receiver.try_recv() {
            Ok(message) => return Ok(message),
            Err(TryRecvError::Disconnected) => return Err(RecvTimeoutError::Disconnected),
            Err(TryRecvError::Empty) if has_work() && Instant::now() < deadline => give_one_turn(deadline),
            Err(TryRecvError::Empty) => return Err(RecvTimeoutError::Timeout),
        }
    }
}
