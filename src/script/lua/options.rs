//! Golly's preferences. Those of its own window can be set and read back, and no result depends on them.

use super::binding::{Binder, Text};
use super::layers::checked_colour;
use super::session::Session;
use crate::script::algorithm::Algorithm;
use crate::script::host::Pen;
use crate::support::error::{Error, Result};
use crate::support::text::excerpt;
use crate::view::theme::Rgb;

/// The options that start at 0, and then those that start at 1.
const SWITCHES: [&str; 2] = [
    "fullscreen hyperspeed showallstates showcellborders showexact showfiles showhashinfo showicons \
     showoverlay showtimeline smartscale stacklayers swapcolors syncviews tilelayers",
    "restoreview savexrle showboldlines showeditbar showgrid showlayerbar showpopulation showprogress showscrollbars \
     showstatusbar showtoolbar switchlayers synccursors",
];
/// With the first value, the least and the greatest.
const AMOUNTS: [(&str, [i64; 3]); 5] = [
    ("boldspacing", [10, 2, 1000]),
    ("maxdelay", [2000, 0, 5000]),
    ("mindelay", [250, 0, 5000]),
    ("opacity", [80, 1, 100]),
    ("showbuttons", [0, 0, 4]),
];
/// Each algorithm has one too.
const COLOURS: [&str; 3] = ["border", "paste", "select"];
const GREY: Rgb = [128; 3];

pub(super) fn bind(g: &Binder) -> mlua::Result<()> {
    g.add("getoption", |session, Text(name)| option(session, &name))?;
    g.add("setoption", |session, (Text(name), value): (_, i64)| {
        let old = option(session, &name)?;
        match name.as_str() {
            "autofit" => session.options.fits_by_itself = value != 0,
            "drawingstate" => {
                let state = value.clamp(0, i64::from(session.document().states()) - 1) as u8;
                let pen = session.host.screen().pen;
                session.host.take_up(Pen { state, ..pen });
            }
            _ => {
                let value = amount(&name).map_or((value != 0).into(), |[_, least, most]| value.clamp(least, most));
                session.options.numbers.insert(name, value);
            }
        }
        Ok(old)
    })?;
    g.add("getcolor", |session, Text(name)| {
        check_colour_name(&name)?;
        Ok(<(u8, u8, u8)>::from(session.options.colours.get(&name).copied().unwrap_or(GREY)))
    })?;
    g.add("setcolor", |session, (Text(name), red, green, blue)| {
        check_colour_name(&name)?;
        let old = session.options.colours.insert(name, checked_colour(&[red, green, blue])?);
        Ok(<(u8, u8, u8)>::from(old.unwrap_or(GREY)))
    })
}

fn check_colour_name(name: &str) -> Result<()> {
    if COLOURS.contains(&name) || Algorithm::named(name).is_ok() {
        return Ok(());
    }
    Err(Error::invalid(format!("there is no colour `{}`; `setcolors` is for the cells", excerpt(name))))
}

fn amount(name: &str) -> Option<[i64; 3]> {
    AMOUNTS.iter().find(|&&(known, _)| known == name).map(|&(_, values)| values)
}

pub(super) fn is_on(session: &mut Session, name: &str) -> bool {
    option(session, name).is_ok_and(|value| value != 0)
}

fn option(session: &mut Session, name: &str) -> Result<i64> {
    match name {
        "autofit" => Ok(session.options.fits_by_itself.into()),
        "drawingstate" => Ok(u16::from(session.host.screen().pen.state).min(session.document().states() - 1).into()),
        _ => {
            let of_switch = SWITCHES.iter().position(|names| names.split(' ').any(|known| known == name));
            let of_amount = amount(name).map(|[first, ..]| first);
            let value =
                session.options.numbers.get(name).copied().or(of_amount).or(of_switch.map(|value| value as i64));
            value.ok_or_else(|| Error::invalid(format!("there is no option `{}`", excerpt(name))))
        }
    }
}
