//! The tool in hand, and the edits that depend on it.

use bevy::prelude::{In, Query, Res, ResMut};

use super::Addressed;
use crate::app::command::{Edit, Sender, ToolCommand};
use crate::app::document::Document;
use crate::app::tools::{Pointer, Tool, Tools};
use crate::app::view::{Canvas, View};
use crate::editor::drawing::Mirror;
use crate::support::error::Result;
use crate::support::geometry::Rect;

pub(super) fn apply(
    In((entity, command)): Addressed<ToolCommand>,
    documents: Query<(&Document, &View)>,
    canvas: Res<Canvas>,
    mut tools: ResMut<Tools>,
    mut pointer: ResMut<Pointer>,
    mut sender: Sender,
) -> Result<()> {
    let Ok((document, view)) = documents.get(entity) else { return Ok(()) };
    let middle = canvas.central_cell(&view.viewport);
    match command {
        ToolCommand::Choose(tool) => tools.tool = tool,
        ToolCommand::Next => {
            let later = Tool::ALL.into_iter().skip_while(|&tool| tool != tools.tool).nth(1);
            tools.tool = later.unwrap_or(Tool::ALL[0]);
        }
        ToolCommand::DrawState(state) => {
            tools.state = state;
            if !tools.tool.paints() || tools.tool == Tool::Erase {
                tools.tool = Tool::Draw;
            }
        }
        ToolCommand::ToggleFilledShapes => tools.fills_shapes = !tools.fills_shapes,
        ToolCommand::Mirror(mirroring) => {
            let area = document.selection().unwrap_or(Rect::spanning(middle, middle));
            tools.mirror = mirroring.map(|mirroring| Mirror::about(area, mirroring));
        }
        ToolCommand::SetPasteMode(mode) => tools.paste_mode = mode,
        ToolCommand::NextPasteMode => {
            tools.paste_mode = tools.paste_mode.next();
            if document.floating().is_none() {
                sender.inform(format!("Paste mode: {:?}", tools.paste_mode));
            }
        }
        ToolCommand::Paste(pattern) => {
            pointer.grip = pointer.hovered;
            sender.send_to(entity, Edit::Paste(pattern, pointer.hovered.unwrap_or(middle)));
        }
        ToolCommand::LandOrRun if document.floating().is_none() => sender.send_to(entity, Edit::RunOrPause),
        ToolCommand::Land | ToolCommand::LandOrRun => {
            pointer.drag = None;
            sender.send_to(entity, Edit::Land(tools.paste_mode));
        }
        ToolCommand::SelectAll => {
            tools.tool = Tool::Select;
            sender.send_to(entity, Edit::SelectAll);
        }
    }
    Ok(())
}
