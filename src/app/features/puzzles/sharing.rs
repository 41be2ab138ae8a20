//! Turns the present pattern into a puzzle, as a link or as HTML that embeds it.

use std::sync::{Arc, Mutex};

use super::begin;
use crate::app::shell::prelude::*;
use crate::puzzle::{LONGEST_TEXT, LONGEST_TITLE, Puzzle};

actions! { now;
    SHARE_PUZZLE File 27 "Share as a puzzle…" [] => Share;
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS).add_command(share);
}

struct Share;

impl Command for Share {}

/// The title and the idea outlast the dialog, so that a puzzle can be tried and then shared.
fn share(
    _: In<Share>,
    document: Addressed<&Document>,
    page: Res<PageAddress>,
    words: Local<Arc<Mutex<[String; 2]>>>,
    mut sender: Sender,
) -> Result<()> {
    let choices = Puzzle::all_from(document.pattern(), document.selection())?;
    if choices.is_empty() {
        return Err(Error::invalid("This pattern dies at once. Select the cells that the pupil is to add."));
    }
    let (page, has_selection) = (page.clone(), document.selection().is_some());
    let (words, mut chosen) = (words.clone(), 0);
    sender.send(Edit::Pause);
    sender.send(Dialog::new(move |ui, _| {
        let [title, text] = &mut *words.lock().ok()?;
        ui.heading("Share as a puzzle");
        ui.weak(if has_selection {
            "The live cells of the selection are taken out, for the pupil to find."
        } else {
            "For other goals, first select the part that the pupil is to draw."
        });
        for (index, choice) in choices.iter().enumerate() {
            ui.radio_value(&mut chosen, index, choice.task());
        }
        row(ui, "Title", |ui| text_field(ui, "Title of the puzzle", title, "A puzzle"));
        row(ui, "Idea", |ui| text_field(ui, "Idea of the puzzle", text, "A sentence or two"));
        for (words, most) in [(&mut *title, LONGEST_TITLE), (&mut *text, LONGEST_TEXT)] {
            *words = words.chars().take(most).collect();
        }
        let pressed = buttons(ui, &["Copy link", "Copy HTML", "Try it"])?;
        let title = if title.trim().is_empty() { "A puzzle".into() } else { title.clone() };
        let puzzle = Puzzle { title, text: text.clone(), ..choices[chosen].clone() };
        let link = puzzle.to_code().map(|code| format!("{}#puzzle={code}", page.without_fragment()));
        Some(match (pressed, link) {
            (_, Err(error)) => error.into(),
            ("Copy link", Ok(text)) => CopyText { text, news: page.news_of_link("this puzzle") }.into(),
            ("Copy HTML", Ok(link)) => {
                let source = link.replace('&', "&amp;").replace('"', "%22");
                let text = format!(
                    r#"<iframe src="{source}&amp;embed" title="A Life puzzle" width="720" height="420"></iframe>"#
                );
                CopyText { text, news: "Copied HTML that puts this puzzle in a web page.".into() }.into()
            }
            _ => begin(&puzzle).into(),
        })
    }));
    Ok(())
}
