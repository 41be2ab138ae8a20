//! The view and the tool in hand.

use num_traits::ToPrimitive;

use super::arrays::RectArray;
use super::binding::{Binder, Text};
use super::control::{spelled, whole_number};
use crate::script::host::{Cursor, Pen};
use crate::support::error::{Error, Result};
use crate::support::geometry::{checked_coordinate, coordinate_limit_error};
use crate::support::text::excerpt;

const CURSORS: [(Cursor, &str); 6] = [
    (Cursor::Draw, "Draw"),
    (Cursor::Pick, "Pick"),
    (Cursor::Select, "Select"),
    (Cursor::Move, "Move"),
    (Cursor::ZoomIn, "Zoom In"),
    (Cursor::ZoomOut, "Zoom Out"),
];

pub(super) fn bind(g: &Binder) -> mlua::Result<()> {
    g.add("update", |session, ()| session.update())?;
    g.add("autoupdate", |session, is_on: bool| {
        session.updates_by_itself = is_on;
        Ok(())
    })?;

    g.add("getpos", |session, separator: Option<Text>| {
        let (x, y) = session.camera().centre;
        let again = separator.as_ref().map(|Text(mark)| Text(mark.clone()));
        Ok((spelled(x, separator), spelled(y, again)))
    })?;
    g.add_change("setpos", |session, (Text(x), Text(y))| {
        session.camera().centre_on((coordinate(&x)?, coordinate(&y)?));
        Ok(())
    })?;
    g.add("getmag", |session, ()| Ok(session.camera().magnification()))?;
    g.add_change("setmag", |session, magnification| {
        session.camera().magnify(magnification);
        Ok(())
    })?;
    g.add_change("fit", |session, ()| {
        let area = session.pattern()?.bounds();
        session.fit(area);
        Ok(())
    })?;
    g.add_change("fitsel", |session, ()| {
        let area = session.selected_area()?;
        session.fit(Some(area));
        Ok(())
    })?;
    g.add("visrect", |session, RectArray(area)| {
        let area = area.ok_or_else(|| Error::invalid("the rectangle is empty"))?;
        let size = session.view_size();
        Ok(session.camera().visible_area(size).encloses(area))
    })?;
    g.add("getview", |session, place: Option<i64>| {
        session.workspace.at(place.filter(|&place| place != -1))?;
        let [width, height] = session.view_size();
        Ok((width as i64, height as i64))
    })?;
    // The window keeps the size that the user gave it. What the script is told follows this one.
    g.add("setview", |session, (width, height): (i32, i32)| {
        session.options.view_size = Some([width, height].map(|side| side.max(1).into()));
        Ok(())
    })?;
    // Sizes are given in points, whatever the screen.
    g.add("getscale", |_, ()| Ok(1.0))?;

    g.add("getxy", |session, ()| {
        let grid = session.document().rule().topology.extent();
        let pointer = session.host.screen().pointer.filter(|&cell| grid.contains(cell));
        Ok(pointer.map(|(x, y)| format!("{x} {y}")).unwrap_or_default())
    })?;
    g.add("getcursor", |session, ()| Ok(name_of(session.host.screen().pen.cursor)))?;
    g.add("setcursor", |session, Text(name)| {
        let known = CURSORS.into_iter().find(|(_, known)| known.eq_ignore_ascii_case(&name));
        let (cursor, _) = known.ok_or_else(|| Error::invalid(format!("there is no cursor `{}`", excerpt(&name))))?;
        let old = session.host.screen().pen;
        session.host.take_up(Pen { cursor, ..old });
        Ok(name_of(old.cursor))
    })
}

fn name_of(cursor: Cursor) -> &'static str {
    CURSORS.into_iter().find(|&(known, _)| known == cursor).map_or("", |(_, name)| name)
}

fn coordinate(text: &str) -> Result<i64> {
    checked_coordinate(whole_number(text)?.to_i128().ok_or_else(coordinate_limit_error)?)
}
