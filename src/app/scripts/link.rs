//! What passes between a script's thread and the window, which looks once a frame.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use crate::script::host::{Message, Pen, Prompt, PromptKind, Screen, Use};
use crate::script::workspace::Presentation;
use crate::script::{Ending, Host, Workspace};
use crate::support::error::{Error, Result};
use crate::support::text::{excerpt, printable_path};

/// A script that gives more orders than this in a frame, or prints more, waits for the next.
const MOST_ORDERS: usize = 64;
const MOST_OUTPUT_BYTES: usize = 1 << 16;
/// Events that a script leaves unread push the oldest out.
const MOST_EVENTS: usize = 1024;
pub(in crate::app) const WAY_TO_TRUST: &str = "if you trust it, press “Run again, trusted” in the script console";

/// Something that a script wants of the window.
pub(in crate::app) enum Order {
    Present(Presentation),
    Ask(Prompt),
    ReadClipboard,
    SetClipboard(String),
    TakeUp(Pen),
    PassOn(String),
    End(Ending),
}

/// What a script has sent since the last frame.
#[derive(Default)]
pub(super) struct Mail {
    pub orders: Vec<Order>,
    pub status: Option<Message>,
    pub title: Option<String>,
    pub output: String,
}

/// All that the two threads share.
#[derive(Default)]
struct Exchange {
    mail: Mail,
    reply: Option<Option<String>>,
    screen: Screen,
    /// `None` while the script is not listening.
    events: Option<VecDeque<String>>,
    last_event: Option<String>,
    /// What the script has put on the clipboard, until the user has had a chance to copy something else.
    clipboard: Option<String>,
}

/// The line between a script's thread and the window.
#[derive(Default)]
pub(in crate::app) struct Link {
    exchange: Mutex<Exchange>,
    change: Condvar,
    pub(super) stop: Arc<AtomicBool>,
}

impl Link {
    fn lock(&self) -> MutexGuard<'_, Exchange> {
        self.exchange.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the exchange, and wakes the script if it is waiting.
    fn change<R>(&self, change: impl FnOnce(&mut Exchange) -> R) -> R {
        let result = change(&mut self.lock());
        self.change.notify_all();
        result
    }

    /// A stop ends the wait.
    fn wait_while(&self, condition: impl Fn(&Exchange) -> bool) -> MutexGuard<'_, Exchange> {
        let must_wait = |exchange: &mut Exchange| condition(exchange) && !self.stop.load(Ordering::Relaxed);
        self.change.wait_while(self.lock(), must_wait).unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn begin(&self, screen: Screen) {
        self.stop.store(false, Ordering::Relaxed);
        *self.lock() = Exchange { screen, ..Exchange::default() };
    }

    pub(super) fn stop(&self) {
        self.change(|_| self.stop.store(true, Ordering::Relaxed));
    }

    pub(super) fn collect(&self) -> Mail {
        self.change(|exchange| std::mem::take(&mut exchange.mail))
    }

    pub fn reply(&self, answer: Option<String>) {
        self.change(|exchange| exchange.reply = Some(answer));
    }

    pub(super) fn report(&self, mut screen: Screen) {
        let mut exchange = self.lock();
        if exchange.mail.orders.iter().any(|order| matches!(order, Order::TakeUp(_))) {
            screen.pen = exchange.screen.pen;
        }
        exchange.screen = screen;
    }

    pub(super) fn is_listening(&self) -> bool {
        self.lock().events.is_some()
    }

    pub fn hear(&self, event: String) {
        let mut exchange = self.lock();
        exchange.clipboard = None;
        if let Some(events) = &mut exchange.events {
            if events.len() == MOST_EVENTS {
                events.pop_front();
            }
            events.push_back(event);
        }
    }

    /// Of two orders in a row that set the same thing, only the later is kept.
    fn order(&self, order: Order) -> MutexGuard<'_, Exchange> {
        use Order::*;
        let mut exchange = self.wait_while(|exchange| exchange.mail.orders.len() >= MOST_ORDERS);
        let orders = &mut exchange.mail.orders;
        orders.pop_if(|last| matches!((last, &order), (SetClipboard(_), SetClipboard(_)) | (TakeUp(_), TakeUp(_))));
        orders.push(order);
        exchange
    }

    pub(super) fn send(&self, order: Order) {
        drop(self.order(order));
    }

    fn request(&self, order: Order) -> Option<String> {
        let mut exchange = self.order(order);
        exchange.clipboard = None;
        drop(exchange);
        let mut exchange = self.wait_while(|exchange| exchange.reply.is_none());
        exchange.reply.take().flatten()
    }
}

impl Host for Arc<Link> {
    fn screen(&mut self) -> Screen {
        self.lock().screen
    }

    fn take_up(&mut self, pen: Pen) {
        let mut exchange = self.order(Order::TakeUp(pen));
        exchange.screen.pen = pen;
    }

    fn present(&mut self, workspace: &mut Workspace) -> Result<()> {
        self.send(Order::Present(workspace.presentation()?));
        drop(self.wait_while(|exchange| !exchange.mail.orders.is_empty()));
        Ok(())
    }

    fn tell(&mut self, message: Message) -> Result<()> {
        let mail = &mut self.wait_while(|exchange| exchange.mail.output.len() > MOST_OUTPUT_BYTES).mail;
        match message {
            Message::Status(_) | Message::Complaint(_) => mail.status = Some(message),
            Message::Title(title) => mail.title = Some(title),
            Message::Output(text) => mail.output.push_str(&text),
        }
        Ok(())
    }

    fn ask(&mut self, prompt: Prompt) -> Result<Option<String>> {
        Ok(self.request(Order::Ask(prompt)))
    }

    /// Refusing comes first, as that is what Enter does. Cancel stops the script.
    fn ask_for(&mut self, path: &Path, wanted: Use) -> Result<PathBuf, String> {
        let answers = ["Refuse", "Allow", "Allow its whole folder"];
        let text = format!("The script wants to {}:\n{}", wanted.verb(path), printable_path(path));
        let kind = PromptKind::Choice(answers.map(String::from).into());
        let answer = self.request(Order::Ask(Prompt { title: "Allow this file?".into(), text, kind }));
        let place = match answers.iter().position(|known| answer.as_deref() == Some(known)) {
            Some(0) => None,
            Some(1) => Some(path),
            Some(_) => path.parent(),
            None => {
                self.stop();
                None
            }
        };
        place.map(Path::to_owned).ok_or_else(|| "that was refused".into())
    }

    fn clipboard(&mut self) -> String {
        let own = self.lock().clipboard.clone();
        own.or_else(|| self.request(Order::ReadClipboard)).unwrap_or_default()
    }

    fn set_clipboard(&mut self, text: String) {
        let mut exchange = self.order(Order::SetClipboard(text.clone()));
        exchange.clipboard = Some(text);
    }

    fn next_event(&mut self) -> Option<String> {
        let event = self.lock().events.get_or_insert_default().pop_front();
        if event.is_some() {
            self.lock().last_event.clone_from(&event);
        }
        // Scripts wait for an event by asking again and again, and the window needs the lock too.
        if event.is_none() {
            std::thread::yield_now();
        }
        event
    }

    fn stop_listening(&mut self) {
        self.lock().events = None;
    }

    fn pass_on(&mut self, event: &str) -> Result<()> {
        // Scripts pass on whatever they have no use for, and nothing depends on that.
        let is_users = self.lock().last_event.as_deref() == Some(event);
        if self.request(Order::PassOn(event.into())).is_some() || is_users {
            return Ok(());
        }
        Err(Error::unsupported(format!("`{}` is not a key for the view, a tool or a panel", excerpt(event))))
    }

    fn way_to_trust(&self) -> &'static str {
        WAY_TO_TRUST
    }
}
