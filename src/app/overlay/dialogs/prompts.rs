//! The questions that a line of text answers.

use bevy::prelude::{InMut, Local, Query, Res};
use bevy_egui::egui::Ui;
use num_bigint::{BigInt, BigUint};

use super::layout::{Dialog, Draft, buttons, main_field};
use crate::app::command::{Command, Edit, ViewCommand};
use crate::app::document::Document;
use crate::app::overlay::widgets::error_label;
use crate::app::questions::Question;
use crate::app::view::{Canvas, View};
use crate::editor::bookmarks::Bookmark;
use crate::support::error::{Error, Result};
use crate::support::geometry::{Position, checked_coordinate, coordinate_limit_error};
use crate::support::quantity::parse_count;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    documents: Query<(&Document, &View)>,
    canvas: Res<Canvas>,
    mut draft: Local<Draft<String>>,
    mut dialog: Dialog,
) {
    let asked = dialog.asked();
    let Ok((document, view)) = documents.get(asked.document) else { return ui.close() };
    let middle = canvas.central_cell(&view.viewport);
    let (title, hint, verb, suggestion) = match asked.question {
        Question::Generation => ("Go to generation", "1000, 1e9, 2^30, or +500 or -500 from here", "Go", String::new()),
        Question::Coordinates => ("Go to a coordinate", "x, y", "Go", String::new()),
        Question::TileGap => {
            ("Repeat the selected cells across the selection", "The gap between copies", "Tile", "2".into())
        }
        Question::BookmarkName => ("Bookmark this place", "Its name", "Add", format!("{}, {}", middle.0, middle.1)),
        _ => return,
    };
    ui.heading(title);
    if let Question::TileGap = asked.question {
        ui.weak("How many empty cells should lie between the copies?");
    }
    let (text, is_new) = draft.for_question(asked, || suggestion);
    main_field(ui, text, hint, is_new);
    let text = text.trim();
    let answer: Result<Command> = match asked.question {
        _ if text.is_empty() => Err(Error::invalid("")),
        Question::Generation => generation(text, document).map(|goal| Edit::GoTo(goal).into()),
        Question::Coordinates => coordinates(text).map(|cell| ViewCommand::CentreOn(cell).into()),
        Question::TileGap => match text.parse() {
            Ok(gap) => Ok(Edit::Tile { gap }.into()),
            Err(_) => Err(Error::invalid("The gap is a whole number of cells.")),
        },
        Question::BookmarkName => {
            let bookmark = Bookmark { name: text.into(), cell: middle, zoom: canvas.cell_size(&view.viewport) };
            Ok(Edit::AddBookmark(bookmark).into())
        }
        _ => return,
    };
    let is_pressed = buttons(ui, &[verb]).is_some();
    match answer {
        Ok(command) if is_pressed => dialog.answer(command),
        Err(error) if !text.is_empty() => error_label(ui, Some(&error.to_string())),
        _ => {}
    }
}

fn generation(text: &str, document: &Document) -> Result<BigUint> {
    let count = BigInt::from(parse_count(text.trim_start_matches(['+', '-']))?);
    let now = BigInt::from(document.pattern().generation.clone());
    let goal = match text.chars().next() {
        Some('+') => now + count,
        Some('-') => now - count,
        _ => count,
    };
    document.check_within_timeline(&goal)?;
    Ok(goal.into_parts().1)
}

fn coordinates(text: &str) -> Result<Position> {
    let is_separator = |character: char| character.is_whitespace() || ",;()".contains(character);
    let words: Vec<_> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
    let [x, y] = words[..] else { return Err(Error::invalid("Give two numbers, such as 120, -45.")) };
    let coordinate = |word: &str| {
        let size = parse_count(word.trim_start_matches(['-', '−', '+']))?;
        let size = i128::try_from(size).map_err(|_| coordinate_limit_error())?;
        checked_coordinate(if word.starts_with(['-', '−']) { -size } else { size })
    };
    Ok((coordinate(x)?, coordinate(y)?))
}
