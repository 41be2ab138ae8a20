//! Patterns and text, to and from the clipboard.

use super::arrays::{CellArray, check_count};
use super::binding::{Binder, Text};
use super::editing::{Mode, put};
use super::session::{Clip, Session};
use crate::editor::Edit;
use crate::format::{self, ReadOptions, RuleSource};
use crate::pattern::Pattern;
use crate::support::error::{Error, Result};
use crate::support::geometry::Rect;

impl Clip {
    fn of(pattern: &Pattern, area: Rect) -> Result<Self> {
        let dx = -i128::from(area.left);
        let dy = -i128::from(area.top);
        let cells = pattern.cells.inside(area).moved(dx, dy)?;
        Ok(Self { pattern: Pattern::new(cells, pattern.rule), area: area.moved(dx, dy)? })
    }
}

pub(super) fn bind(g: &Binder) -> mlua::Result<()> {
    g.add("getclipstr", |session, ()| Ok(session.host.clipboard()))?;
    g.add("setclipstr", |session, Text(text)| {
        session.host.set_clipboard(text);
        Ok(())
    })?;
    g.add("copy", |session, ()| copy(session))?;
    g.add_change("cut", |session, ()| {
        copy(session)?;
        session.apply(Edit::ClearInside)
    })?;
    g.add("getclip", |session, ()| {
        let Clip { pattern, area } = clip(session)?;
        Ok((area.width(), area.height(), CellArray::of(&pattern.cells, &pattern.rule, session.memory.cap)?))
    })?;
    g.add_change("paste", |session, (x, y, Text(mode)): (i64, i64, _)| paste(session, x, y, Mode::named(&mode)?))
}

fn copy(session: &mut Session) -> Result<()> {
    let area = session.selected_area()?;
    let pattern = session.pattern()?;
    let clip = Clip::of(pattern, area)?;
    let text = Pattern::new(pattern.cells.inside(area), pattern.rule).to_plain_rle(&session.progress)?;
    session.host.set_clipboard(text.clone());
    session.copied = Some((text, clip));
    Ok(())
}

fn clip(session: &mut Session) -> Result<Clip> {
    let text = session.host.clipboard();
    // The text leaves out the empty borders of the selection.
    if let Some((copied, clip)) = &session.copied
        && *copied == text
    {
        return Ok(clip.clone());
    }
    let mut sources = session.rule_sources();
    sources.push(RuleSource::Own(session.document().rule()));
    let options = ReadOptions { rule_sources: &sources, ..ReadOptions::default() };
    let opened = format::read(text.as_bytes(), options, &session.progress);
    let opened = session.discreetly(opened);
    let pattern = opened.and_then(|opened| opened.single()).map_err(|error| error.at("the clipboard"))?.pattern;
    let area = match (stated_box(&text), pattern.bounds()) {
        (Some(stated), Some(bounds)) if !stated.encloses(bounds) => bounds,
        (stated, bounds) => stated.or(bounds).ok_or_else(|| Error::invalid("the clipboard holds no cells"))?,
    };
    Clip::of(&pattern, area)
}

/// The box that the header of an RLE gives, if the cells count from the origin.
fn stated_box(text: &str) -> Option<Rect> {
    if text.contains("Pos=") {
        return None;
    }
    let header = text.lines().find(|line| !line.starts_with('#') && !line.trim().is_empty())?;
    let mut fields = header.split(',');
    let mut last_along = |axis: &str| {
        let side: u32 = fields.next()?.trim().strip_prefix(axis)?.trim().strip_prefix('=')?.trim().parse().ok()?;
        side.checked_sub(1).map(i64::from)
    };
    Some(Rect::spanning((0, 0), (last_along("x")?, last_along("y")?)))
}

/// What reaches out of a bounded grid is cut off, and a state past the rule's last becomes that one.
fn paste(session: &mut Session, x: i64, y: i64, mode: Mode) -> Result<()> {
    let clip = clip(session)?;
    let document = session.document();
    let last_state = document.rule().last_state();
    let area = clip.area.moved(x.into(), y.into())?;
    let above = clip.pattern.cells.moved(x.into(), y.into())?.inside(document.rule().topology.extent());
    let above = above.with_states(|state| state.min(last_state));
    let below = &document.pattern()?.cells;
    let cells = match mode {
        Mode::Or => below.overlaid(&above),
        Mode::Not => below.without(&above),
        Mode::Copy => below.outside(area).overlaid(&above),
        Mode::And => below.without(&below.inside(area).differences(&above)),
        Mode::Xor if last_state == 1 => below.toggled(&above),
        Mode::Xor => {
            check_count(above.population(), usize::MAX)?;
            return put(document, above.iter(), mode);
        }
    };
    document.set_cells(cells)
}
