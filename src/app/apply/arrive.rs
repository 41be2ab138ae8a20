//! Gives a pattern a tab. Nothing that is worth saving is ever replaced, so there is never a question to ask.

use bevy::prelude::{Commands, Has, In, MessageWriter, Query, Res};

use super::Addressed;
use super::new::SoupRecipe;
use super::tabs::TabRow;
use crate::app::command::{Arrival, Edit, Placement, Sender, SettingCommand, TabCommand, ToolCommand};
use crate::app::document::{Closed, Document, EngineOptions};
use crate::app::jobs::Jobs;
use crate::app::notices::{Announcement, Offer};
use crate::app::playback::ScriptPlayback;
use crate::app::view::{Framing, View};
use crate::editor::{Editor, Origin};
use crate::support::error::Result;

fn gives_way(document: &Document, placement: Placement) -> bool {
    match placement {
        Placement::NewTab => false,
        Placement::Open => document.is_untouched_scratch(),
        Placement::StartOver => document.is_untouched_scratch() || document.is_doodle(),
    }
}

pub(super) fn apply(
    In((entity, arrival)): Addressed<Box<Arrival>>,
    mut documents: Query<(&mut Document, &mut View, &Jobs, Has<Closed>)>,
    options: Res<EngineOptions>,
    mut row: TabRow,
    mut commands: Commands,
    mut announcements: MessageWriter<Announcement>,
    mut sender: Sender,
) -> Result<()> {
    let Arrival { label, opening, placement, framing, pace, runs, warnings, soup } = *arrival;
    let path = opening.file.as_ref().map(|file| file.path.clone());
    let script = ScriptPlayback::arriving(framing.is_some_and(|framing| framing.cell_size.is_some()));
    let framing = framing.unwrap_or_else(|| Framing::fitting(opening.pattern.extent()));
    let home = match documents.get_mut(entity) {
        // A pattern that is being saved has to be there when the name for it comes.
        Ok((mut document, mut view, jobs, false)) if !jobs.is_writing() && gives_way(&document, placement) => {
            let is_next_lesson = document.origin() == Origin::Lesson && opening.origin == Origin::Lesson;
            let was_doodle = document.is_doodle() && !is_next_lesson;
            document.replace(label, opening)?;
            view.turn_to_pattern(document.pattern_id());
            view.frame(framing);
            if was_doodle {
                announcements.write(Announcement::offering("Your drawing has been replaced.", Offer::Undo));
            }
            entity
        }
        present => {
            let options = present.as_ref().map_or(**options, |(document, ..)| document.options());
            let mut editor = Editor::new(opening, options)?;
            if let Ok((document, ..)) = present {
                editor.pace.speed = document.pace.speed;
            }
            editor.pace = pace.unwrap_or(editor.pace);
            let view = View::new(framing, editor.pattern_id());
            row.add(editor, view)
        }
    };
    commands.entity(home).insert(script);
    if let Some(soup) = soup {
        commands.insert_resource(SoupRecipe(soup));
    }
    sender.send_to(home, TabCommand::Show);
    sender.send(ToolCommand::Mirror(None));
    if runs {
        sender.send_to(home, Edit::RunFromOpening);
    }
    if let Some(path) = path {
        sender.send(SettingCommand::NoteRecent(path));
    }
    sender.warn_of(warnings);
    Ok(())
}
