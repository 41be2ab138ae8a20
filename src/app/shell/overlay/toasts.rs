//! What the user has been told, for as long as it is on show.

use crate::app::shell::prelude::*;

/// A notice stays at least this long, even if its pattern goes.
const LEAST_TIME: Duration = Duration::from_millis(1500);

const MOST_SHOWN: usize = 3;

pub fn plugin(app: &mut App) {
    app.init_resource::<Toasts>().add_command(announce).add_part(Zone::Cards, 10, show);
    app.add_command(|In(notice): In<Notice>, toasts: ResMut<Toasts>| announce(In(Announcement::plain(notice)), toasts));
    app.add_systems(Update, (retire_toasts, gather_notices).chain().in_set(AppSet::Housekeeping));
}

/// A button that goes with a notice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer {
    pub label: &'static str,
    /// The id of what it does.
    pub action: &'static str,
    /// Whether it stays when another pattern comes.
    pub is_lasting: bool,
}

impl Offer {
    pub const UNDO: Self = Self { label: "Undo", action: "undo", is_lasting: false };
    pub const REOPEN_TAB: Self = Self { label: "Reopen", action: "reopen_tab", is_lasting: false };
}

impl Command for Notice {
    fn can_overtake_a_step(&self) -> bool {
        true
    }
}

impl Command for Announcement {
    fn can_overtake_a_step(&self) -> bool {
        true
    }
}

fn announce(In(announcement): In<Announcement>, mut toasts: ResMut<Toasts>) -> Result<()> {
    toasts.incoming.push(announcement);
    Ok(())
}

/// A notice with its button, if it has one. Both this and a bare [`Notice`] are commands.
#[derive(PartialEq)]
pub struct Announcement {
    pub notice: Notice,
    pub offer: Option<Offer>,
}

impl Announcement {
    fn plain(notice: Notice) -> Self {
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
struct Toast {
    announcement: Announcement,
    posted: Duration,
    expiry: Duration,
}

impl Toast {
    fn retire_soon(&mut self) {
        self.expiry = self.expiry.min(self.posted + LEAST_TIME);
    }
}

/// The notices.
#[derive(Resource, Default)]
pub struct Toasts {
    /// Oldest first.
    shown: Vec<Toast>,
    /// Those of this frame, which go with the pattern that this frame has brought.
    incoming: Vec<Announcement>,
}

impl Toasts {
    #[cfg(feature = "lua")]
    pub fn withdraw(&mut self, notice: &Notice) {
        self.shown.retain(|toast| toast.announcement.notice != *notice);
    }

    fn post(&mut self, announcement: Announcement, now: Duration) {
        let seconds = match (announcement.is_news(), announcement.offer) {
            (true, None) => 5,
            (true, Some(Offer { is_lasting: false, .. })) => 10,
            _ => 20,
        };
        // Plain news is out of date once there is anything else to say.
        self.shown.retain(|toast| !toast.announcement.is_news() || toast.announcement.offer.is_some());
        self.shown.retain(|toast| toast.announcement != announcement);
        self.shown.push(Toast { announcement, posted: now, expiry: now + Duration::from_secs(seconds) });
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
        toasts.shown.retain(|toast| toast.announcement.offer != Some(Offer::UNDO));
    }
    let is_another_pattern = earlier.document != present.document || earlier.pattern_id != present.pattern_id;
    for toast in &mut toasts.shown {
        match (&toast.announcement.notice, toast.announcement.offer) {
            (_, Some(Offer { is_lasting: true, .. })) => {}
            (Notice::Info(_), _) if is_another_pattern => toast.expiry = Duration::ZERO,
            (Notice::Warning(_), _) if is_another_pattern => toast.retire_soon(),
            (Notice::Error(_), _) if earlier != present => toast.retire_soon(),
            _ => {}
        }
    }
    toasts.shown.retain(|toast| toast.expiry > time.elapsed());
}

fn gather_notices(
    time: Res<Time<Real>>,
    mut wake: ResMut<Wake>,
    mut documents: Query<&mut Document, Changed<Document>>,
    mut toasts: ResMut<Toasts>,
) {
    for mut document in &mut documents {
        for notice in std::mem::take(&mut document.bypass_change_detection().notices) {
            toasts.post(Announcement::plain(notice), time.elapsed());
        }
    }
    for announcement in std::mem::take(&mut toasts.incoming) {
        toasts.post(announcement, time.elapsed());
    }
    toasts.shown.iter().for_each(|toast| wake.within(toast.expiry.saturating_sub(time.elapsed())));
}

fn show(InMut(ui): InMut<Ui>, mut toasts: ResMut<Toasts>, mut sender: Sender) {
    let latest_error = toasts.shown.iter().rposition(|toast| matches!(toast.announcement.notice, Notice::Error(_)));
    let mut dismissed = None;
    for (index, toast) in toasts.shown.iter().enumerate() {
        // An error never waits behind a queue of warnings.
        let is_shown = index < MOST_SHOWN || Some(index) == latest_error;
        if !is_shown {
            continue;
        }
        let is_dismissed = full_card(ui, |ui| notice(ui, &toast.announcement, &mut sender));
        if is_dismissed {
            dismissed = Some(index);
        }
    }
    if let Some(index) = dismissed {
        toasts.shown.remove(index);
    }
}

/// Says whether it was dismissed.
fn notice(ui: &mut Ui, announcement: &Announcement, sender: &mut Sender) -> bool {
    let (text, ink) = match &announcement.notice {
        Notice::Info(text) => (text, ui.visuals().text_color()),
        Notice::Warning(text) => (text, ui.visuals().warn_fg_color),
        Notice::Error(text) => (text, ui.visuals().error_fg_color),
    };
    let buttons = |ui: &mut Ui| {
        let is_dismissed = small_icon(ui, icons::X, "Dismiss");
        let Some(offer) = announcement.offer else { return is_dismissed };
        let is_taken = ui.button(offer.label).clicked();
        if is_taken {
            sender.send(Perform(offer.action));
        }
        is_dismissed || is_taken
    };
    let words = |ui: &mut Ui| spoken(ui.colored_label(ink, with_quotation_marks(text)));
    let (_, is_dismissed) = egui::Sides::new().shrink_left().wrap().show(ui, words, buttons);
    is_dismissed
}
