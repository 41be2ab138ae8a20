//! What the user has been told, for as long as it is on show.

use std::time::Duration;

use bevy::prelude::*;

use super::document::{Active, Document};
use super::schedule::AppSet;
use crate::editor::Notice;

/// A notice stays at least this long, even if its pattern goes.
const LEAST_TIME: Duration = Duration::from_millis(1500);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Toasts>().add_message::<Announcement>();
    app.add_systems(Update, (retire_toasts, gather_notices).chain().in_set(AppSet::Housekeeping));
}

/// A button that goes with a notice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Offer {
    Undo,
    ReopenTab,
    ReopenLastTabs,
}

/// A notice on its way to the user.
#[derive(Message, Clone, PartialEq)]
pub(super) struct Announcement {
    pub notice: Notice,
    pub offer: Option<Offer>,
}

impl Announcement {
    pub fn plain(notice: Notice) -> Self {
        Self { notice, offer: None }
    }

    pub fn offering(text: impl Into<String>, offer: Offer) -> Self {
        Self { notice: Notice::Info(text.into()), offer: Some(offer) }
    }

    fn is_news(&self) -> bool {
        matches!(self.notice, Notice::Info(_))
    }
}

/// A notice on show. Times are from the start of the app.
pub(super) struct Toast {
    pub announcement: Announcement,
    posted: Duration,
    expiry: Duration,
}

impl Toast {
    fn retire_soon(&mut self) {
        self.expiry = self.expiry.min(self.posted + LEAST_TIME);
    }
}

/// The notices on show, oldest first.
#[derive(Resource, Default)]
pub(super) struct Toasts(pub Vec<Toast>);

impl Toasts {
    /// How soon one goes away.
    pub fn next_due(&self, now: Duration) -> Option<Duration> {
        self.0.iter().map(|toast| toast.expiry.saturating_sub(now)).min()
    }

    fn post(&mut self, announcement: Announcement, now: Duration) {
        let seconds = match (announcement.is_news(), announcement.offer) {
            (true, None) => 5,
            (true, Some(Offer::Undo | Offer::ReopenTab)) => 10,
            _ => 20,
        };
        // Plain news is out of date once there is anything else to say.
        self.0.retain(|toast| !toast.announcement.is_news() || toast.announcement.offer.is_some());
        self.0.retain(|toast| toast.announcement != announcement);
        self.0.push(Toast { announcement, posted: now, expiry: now + Duration::from_secs(seconds) });
    }
}

/// What was on show when the toasts were last looked at.
#[derive(Clone, Copy, PartialEq)]
struct Seen {
    document: Entity,
    pattern_id: u64,
    revision: u64,
}

/// A notice does not outlive the pattern that it came with, nor an offer of undo the command that it would undo.
fn retire_toasts(
    time: Res<Time<Real>>,
    shown: Single<(Entity, &Document), With<Active>>,
    mut toasts: ResMut<Toasts>,
    mut seen: Local<Option<Seen>>,
) {
    let (entity, document) = *shown;
    let present = Seen { document: entity, pattern_id: document.pattern_id(), revision: document.revision() };
    let earlier = seen.unwrap_or(present);
    *seen = Some(present);
    if earlier != present {
        toasts.0.retain(|toast| toast.announcement.offer != Some(Offer::Undo));
    }
    let is_another_pattern = earlier.document != present.document || earlier.pattern_id != present.pattern_id;
    for toast in &mut toasts.0 {
        match (&toast.announcement.notice, toast.announcement.offer) {
            (_, Some(Offer::ReopenLastTabs)) => {}
            (Notice::Info(_), _) if is_another_pattern => toast.expiry = Duration::ZERO,
            (Notice::Warning(_), _) if is_another_pattern => toast.retire_soon(),
            (Notice::Error(_), _) if earlier != present => toast.retire_soon(),
            _ => {}
        }
    }
    toasts.0.retain(|toast| toast.expiry > time.elapsed());
}

fn gather_notices(
    time: Res<Time<Real>>,
    mut announcements: MessageReader<Announcement>,
    mut documents: Query<&mut Document, Changed<Document>>,
    mut toasts: ResMut<Toasts>,
) {
    for mut document in &mut documents {
        for notice in std::mem::take(&mut document.bypass_change_detection().notices) {
            toasts.post(Announcement::plain(notice), time.elapsed());
        }
    }
    for announcement in announcements.read() {
        toasts.post(announcement.clone(), time.elapsed());
    }
}
