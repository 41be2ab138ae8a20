//! Moves a document's view.

use bevy::prelude::{In, Query, Res};

use super::Addressed;
use crate::app::command::{Edit, Sender, ViewCommand};
use crate::app::document::Document;
use crate::app::tools::Pointer;
use crate::app::view::{Canvas, Framing, View};
use crate::support::error::Result;
use crate::support::geometry::Rect;

pub(super) fn apply(
    In((entity, command)): Addressed<ViewCommand>,
    mut documents: Query<(&Document, &mut View)>,
    canvas: Res<Canvas>,
    pointer: Res<Pointer>,
    mut sender: Sender,
) -> Result<()> {
    let Ok((document, mut view)) = documents.get_mut(entity) else { return Ok(()) };
    let cell_size = Some(canvas.cell_size(&view.viewport));
    match command {
        ViewCommand::Pan(pixels) => view.pan(pixels),
        ViewCommand::Glide(share) => view.glide([0, 1].map(|axis| share[axis] * canvas.size()[axis])),
        ViewCommand::Zoom(factor, anchor) => view.zoom(factor, anchor.unwrap_or(canvas.centre())),
        ViewCommand::Pinch { from, to, factor } => {
            view.pan([to[0] - from[0], to[1] - from[1]]);
            view.viewport.zoom_about(to, factor);
        }
        ViewCommand::ZoomTo(size) => view.zoom_to(size * canvas.window_scale, canvas.centre()),
        ViewCommand::Frame(framing) => {
            view.set_following(false);
            view.frame(framing);
        }
        ViewCommand::FitPattern => view.frame(Framing::fitting(document.pattern().extent())),
        ViewCommand::FitSelection => view.frame(Framing::fitting(Some(document.selected_area()?))),
        ViewCommand::ShrinkAndFitSelection => {
            document.selected_area()?;
            sender.send_to(entity, Edit::ShrinkSelection);
            sender.send_to(entity, ViewCommand::FitSelection);
        }
        ViewCommand::CentreOn((x, y)) => {
            let area = Rect::spanning(view.origin, view.origin).moved(x.into(), y.into())?;
            view.set_following(false);
            view.frame(Framing { area, cell_size });
        }
        ViewCommand::FindPattern => {
            let Some(area) = document.pattern().bounds() else { return Ok(()) };
            let fits = view.viewport.scale_to_fit(area, canvas.size()) >= view.viewport.scale;
            view.frame(Framing { area, cell_size: if fits { cell_size } else { None } });
        }
        ViewCommand::ToggleFollowing => {
            let is_following = view.is_following();
            view.set_following(!is_following);
        }
        ViewCommand::MoveOrigin => {
            view.origin = pointer.hovered.unwrap_or(canvas.central_cell(&view.viewport));
            sender.inform("Coordinates are now counted from that cell.");
        }
        ViewCommand::RestoreOrigin => view.origin = (0, 0),
    }
    Ok(())
}
