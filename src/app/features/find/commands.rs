//! "What came before?", "Make it stable" and "Shrink the stator". Each puts its answer on the board as one edit.

use super::Search;
use crate::analysis::find::search::{DEFAULT_TIME, Patience};
use crate::analysis::find::{Goal, Problem, Verdict};
use crate::app::shell::prelude::*;
use crate::pattern::Cells;

/// A first answer should come at once. Asking for fewer cells takes its time.
const BRIEF_POLISH: Duration = Duration::from_millis(600);
const LONG_POLISH: Duration = Duration::from_secs(8);
/// An ancestor may reach so much further with each generation.
const MARGIN_PER_GENERATION: u32 = 3;
const WATCHED_GENERATION: Duration = Duration::from_millis(700);

actions! { now;
    FIND_PARENT   Select 51 "What came before?" ["Q"] => FindCommand::Ask(Quest::Parent);
    MAKE_STABLE   Select 52 "Make it stable"    ["J"] => FindCommand::Ask(Quest::Stable);
    SHRINK_STATOR Select 53 "Shrink the stator" ["Shift+J"] => FindCommand::Ask(Quest::Stator);
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS).add_command(apply).add_part(Zone::Cards, 50, show).add_part(Zone::Marks, 57, mark);
    app.add_systems(Update, watch.in_set(AppSet::React));
    app.add_way_out(10, |now| now.find::<Inquiry>()?.search.is_running().then(|| FindCommand::Stop.into()));
    app.add_way_out(65, |now| now.has::<Inquiry>().then(|| FindCommand::Close.into()));
}

#[derive(Clone, Copy, PartialEq)]
enum Quest {
    Parent,
    Stable,
    Stator,
}

impl Quest {
    /// That of its edit.
    fn label(self) -> &'static str {
        match self {
            Self::Parent => "Go back to a parent",
            Self::Stable => "Make it stable",
            Self::Stator => "Shrink the stator",
        }
    }
}

/// What has been asked about a document's cells. It ends when they change by anything but its own answers.
#[derive(Component)]
pub(super) struct Inquiry {
    quest: Quest,
    search: Search,
    /// For making cells stable: the problem in which some may also die, unless that is the one in hand.
    freer: Option<Problem>,
    /// The cells that were asked about. After further steps back, these are still the first ones.
    subject: Pattern,
    /// The board without the cells that an answer takes the place of, and those cells.
    rest: Cells,
    replaced: Cells,
    /// The answer that is on the board, and those that have been.
    placed: Option<Cells>,
    earlier: Vec<Cells>,
    /// The document's revision and selection, once the last answer has been put down.
    basis: Option<(u64, Option<Rect>)>,
    /// While the subject is shown coming back: the generations to go, and when the next is due.
    watching: Option<(usize, Duration)>,
}

impl Inquiry {
    #[cfg(test)]
    pub(super) fn is_running(&self) -> bool {
        self.search.is_running()
    }

    fn is_current(&self, document: &Document) -> bool {
        let is_same_revision = self.basis.is_none_or(|(revision, _)| revision == document.revision());
        is_same_revision
            && document.floating().is_none()
            && document.pattern().rule == self.subject.rule
            && document.pattern().cells == self.rest.overlaid(self.placed.as_ref().unwrap_or(&self.replaced))
    }

    fn new(quest: Quest, document: &Document, last: Option<&Self>) -> Result<Self> {
        let whole = Pattern::new(document.snapshot().resting_cells(), document.pattern().rule);
        let part = document.selection().unwrap_or(Rect::EVERYTHING);
        let mut subject = whole.cropped(part);
        let mut replaced = subject.cells.clone();
        let mut freer = None;
        let goes_on = |last: &&Self| {
            last.quest == Quest::Parent
                && last.is_current(document)
                && last.basis.is_some_and(|(_, area)| area == document.selection())
        };
        let problem = match (quest, last.filter(goes_on)) {
            // A parent often has none itself. So this asks for an ancestor of the subject, which tries that parent first.
            (Quest::Parent, Some(last @ Self { placed: Some(parent), .. })) => {
                let depth = last.search.problem.length() as u32 + 1;
                (subject, replaced) = (last.subject.clone(), parent.clone());
                let problem = Problem::parent(&subject, depth, depth * MARGIN_PER_GENERATION)?;
                Problem { hint: Some(parent.clone()), ..problem }
            }
            (Quest::Parent, _) => Problem::parent(&subject, 1, MARGIN_PER_GENERATION)?,
            (Quest::Stator, _) => Problem::smaller_stator(&subject)?,
            (Quest::Stable, _) => {
                let problem = Problem::stable(&whole, part, false)?;
                (freer, replaced) = (Some(Problem::stable(&whole, part, true)?), problem.nearest_to.clone());
                problem
            }
        };
        let rest = whole.cells.without(&replaced);
        let polishing = if quest == Quest::Parent { BRIEF_POLISH } else { LONG_POLISH };
        let patience = Patience { polishing, ..Patience::of(DEFAULT_TIME) };
        let search = Search::start(problem.clear_of(&rest).with_goal(Goal::Fewest), patience, document.options());
        let earlier = Vec::new();
        Ok(Self { quest, search, freer, subject, rest, replaced, placed: None, earlier, basis: None, watching: None })
    }

    fn search_for(&mut self, problem: Problem, polishing: Duration, document: &Document) {
        self.search = Search::start(problem, Patience { polishing, ..Patience::of(DEFAULT_TIME) }, document.options());
    }

    /// Puts the best answer down, in place of any earlier one, so that one undo takes all back.
    fn place(&mut self, document: Entity, sender: &mut Sender) {
        let Some(answer) = self.search.answers.results.first().map(|answer| answer.pattern.cells.clone()) else {
            return;
        };
        if self.placed.is_some() {
            sender.send_to(document, Edit::Undo);
        }
        let (old, new) = (self.replaced.clone().into(), answer.clone().into());
        sender.send_to(document, Edit::Swap { label: self.quest.label(), old, new });
        sender.send_to(document, FindCommand::Placed(answer));
    }

    fn status(&self) -> String {
        let (search, problem) = (&self.search, &self.search.problem);
        let is_improving = problem.to_beat.is_some() && problem.excluded.is_empty();
        let Some(answer) = search.answers.results.first().filter(|_| !search.is_running()) else {
            return match search.answers.outcome {
                Verdict::None if is_improving => "Proved: none in this box has fewer.".into(),
                Verdict::None if !problem.excluded.is_empty() => "Proved: there is no other in this box.".into(),
                Verdict::Unknown if is_improving && !search.is_running() && !search.was_stopped => {
                    "Out of time: none with fewer was found, and none is ruled out.".into()
                }
                _ => search.status(),
            };
        };
        let cells = &answer.pattern.cells;
        let what = match self.quest {
            Quest::Parent => format!("{}, {} earlier", answer.caption(), counted(problem.length(), "generation")),
            Quest::Stator => format!("{}, down from {}", answer.caption(), self.replaced.population()),
            Quest::Stable => {
                let (added, removed) = (cells.without(&self.replaced), self.replaced.without(cells));
                format!("{} added, {} removed", counted(added.population(), "cell"), removed.population())
            }
        };
        let best = match (search.answers.complete && problem.excluded.is_empty(), self.quest) {
            (false, _) => "",
            (true, Quest::Stable) if self.freer.is_some() => " No fewer will do, unless some are removed.",
            (true, _) => " No fewer will do in this box.",
        };
        format!("Found: {what}.{best}")
    }
}

enum FindCommand {
    Ask(Quest),
    Another,
    Fewer,
    Stop,
    Placed(Cells),
    /// Steps slowly on to the subject.
    Watch,
    Close,
}

impl Command for FindCommand {
    fn reach(&self) -> Reach {
        Reach::Documents
    }
}

fn apply(
    In(command): In<FindCommand>,
    addressed: Addressed<(Entity, &Document, &View, Option<&mut Inquiry>)>,
    canvas: Res<Canvas>,
    mut commands: Commands,
    mut sender: Sender,
) -> Result<()> {
    let (entity, document, view, inquiry) = addressed.into_inner();
    match (command, inquiry) {
        (FindCommand::Ask(quest), _) if document.is_active() => {
            sender.send(Edit::Pause);
            sender.send(FindCommand::Ask(quest));
        }
        // Asking again while it is polishing takes what there is.
        (FindCommand::Ask(quest), Some(inquiry)) if inquiry.search.is_running() && inquiry.quest == quest => {
            let has_answer = !inquiry.search.answers.results.is_empty();
            [FindCommand::Stop, FindCommand::Ask(quest)]
                .into_iter()
                .filter(|_| has_answer)
                .for_each(|it| sender.send(it));
        }
        (FindCommand::Ask(_), _) if document.floating().is_some() => {
            return Err(Error::invalid("Put the floating cells down first."));
        }
        (FindCommand::Ask(quest), last) => {
            _ = commands.entity(entity).insert(Inquiry::new(quest, document, last.as_deref())?)
        }
        (FindCommand::Another, Some(mut inquiry)) => {
            let to_beat = (inquiry.quest == Quest::Stator).then(|| inquiry.replaced.clone());
            let problem = Problem { to_beat, excluded: inquiry.earlier.clone(), ..inquiry.search.problem.clone() };
            inquiry.search_for(problem, 2 * BRIEF_POLISH, document);
        }
        (FindCommand::Fewer, Some(mut inquiry)) => {
            let problem = inquiry.freer.take().unwrap_or_else(|| inquiry.search.problem.clone());
            let problem = Problem { to_beat: inquiry.placed.clone(), excluded: Vec::new(), ..problem };
            inquiry.search_for(problem, LONG_POLISH, document);
        }
        (FindCommand::Stop, Some(mut inquiry)) if inquiry.search.is_running() => {
            inquiry.search.stop();
            inquiry.place(entity, &mut sender);
        }
        (FindCommand::Placed(answer), Some(mut inquiry)) => {
            let seen = canvas.cells(&view.viewport);
            if let Some(bounds) = answer.bounds().filter(|&bounds| !seen.encloses(bounds)) {
                sender.send(ViewCommand::Frame(Framing::fitting(Some(bounds.grown(4)))));
            }
            inquiry.basis = Some((document.revision(), document.selection()));
            inquiry.earlier.push(answer.clone());
            inquiry.placed = Some(answer);
        }
        (FindCommand::Watch, Some(mut inquiry)) => {
            inquiry.watching = Some((inquiry.search.problem.length(), Duration::ZERO))
        }
        (FindCommand::Close, _) => _ = commands.entity(entity).remove::<Inquiry>(),
        _ => {}
    }
    Ok(())
}

fn watch(
    time: Res<Time<Real>>,
    mut inquiries: Query<(Entity, &Document, &mut Inquiry, Has<Active>)>,
    mut wake: ResMut<Wake>,
    mut sender: Sender,
) {
    for (entity, document, mut inquiry, is_shown) in &mut inquiries {
        let is_unedited = inquiry.basis.is_some_and(|(revision, _)| revision == document.revision());
        match inquiry.watching {
            Some((left @ 1.., due)) if is_shown && is_unedited => {
                if time.elapsed() >= due {
                    sender.send_to(entity, Edit::Advance(1u8.into()));
                    inquiry.watching = Some((left - 1, time.elapsed() + WATCHED_GENERATION));
                }
                wake.within(Wake::POLLING);
            }
            None if inquiry.is_current(document) => match inquiry.search.update(&mut wake) {
                Ok(true) if inquiry.search.answers.outcome == Verdict::Found => inquiry.place(entity, &mut sender),
                // Adding alone will not do.
                Ok(true)
                    if inquiry.search.answers.outcome == Verdict::None
                        && let Some(freer) = inquiry.freer.take() =>
                {
                    let excluded = inquiry.earlier.clone();
                    inquiry.search_for(Problem { excluded, ..freer }, LONG_POLISH, document);
                }
                Ok(_) => {}
                Err(error) => {
                    sender.send_to(entity, error);
                    sender.send_to(entity, FindCommand::Close);
                }
            },
            _ => sender.send_to(entity, FindCommand::Close),
        }
    }
}

/// The box that is being searched, and the best answer so far.
fn mark(InMut(ui): InMut<Ui>, shown: Shown<(&View, &Inquiry)>, look: Res<Look>) {
    let (view, Inquiry { search, .. }) = *shown;
    let cells = CellPainter::new(ui, &view.viewport);
    if search.is_running() || search.answers.results.is_empty() {
        cells.outline(search.problem.area, Color32::TRANSPARENT, Stroke::new(1.0, ui.visuals().weak_text_color()));
    }
    if let Some(best) = search.answers.results.first().filter(|_| search.is_running()) {
        cells.fill_cells(best.pattern.cells().map(|(cell, _)| (cell, translucent(look.colours.birth, 0.5))));
    }
}

fn show(InMut(ui): InMut<Ui>, inquiry: Shown<&Inquiry>, mut controls: Controls) {
    if inquiry.watching.is_some() {
        return;
    }
    full_card(ui, |ui| {
        inquiry.search.show_status(ui, &inquiry.status());
        card_buttons(ui, "find", &mut controls, |ui, controls| {
            let (is_running, has_answer) = (inquiry.search.is_running(), inquiry.placed.is_some());
            let goes_back = inquiry.quest == Quest::Parent && has_answer && !is_running;
            let buttons = [
                (is_running, "Stop", "Keeps the best so far    Esc", FindCommand::Stop),
                (
                    goes_back,
                    "And before that?",
                    &*controls.tip(&FIND_PARENT, "One more generation back"),
                    FindCommand::Ask(Quest::Parent),
                ),
                (goes_back, "Watch it", "Steps slowly on to what you started from", FindCommand::Watch),
                (has_answer && !is_running, "Another", "A different answer in place of this one", FindCommand::Another),
                (has_answer && !is_running, "Fewer cells", "Looks for longer", FindCommand::Fewer),
                (!is_running, "Close", "Esc", FindCommand::Close),
            ];
            for (_, text, tip, command) in buttons.into_iter().filter(|(is_shown, ..)| *is_shown) {
                if ui.add(plain_button(text)).on_hover_text(tip).clicked() {
                    controls.send(command);
                }
            }
        });
    });
}
