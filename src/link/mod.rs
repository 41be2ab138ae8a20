//! Links that carry a pattern, its rule and a view, all in the address's fragment, which no server sees.
//!
//! The format is described in `docs/browser.md`.

use std::io::{Read, Write};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use percent_encoding::percent_decode_str;

use crate::format::{self, Format, Loaded, ReadOptions};
use crate::library;
use crate::pattern::Pattern;
use crate::support::error::{Error, Result};
use crate::support::geometry::{COORDINATE_LIMIT, Position};
use crate::support::progress::Progress;
use crate::support::text::{excerpt, grouped};

const VERSION: u32 = 1;
/// Every current browser takes an address of this many characters.
const LONGEST_LINK: usize = 500_000;
const MOST_UNPACKED_BYTES: usize = 16 << 20;
/// RLE packs better, but a larger pattern may be far longer in it than as a macrocell.
const MOST_CELLS_AS_RLE: u128 = 100_000;

/// Where a pattern is looked at from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub centre: Position,
    /// The side of a cell, in logical pixels.
    pub cell_size: f64,
}

/// What a link holds.
pub(crate) struct Linked {
    pub loaded: Loaded,
    pub camera: Option<Camera>,
    pub runs: bool,
}

/// Whether a text is one address with a fragment, and nothing else.
pub(crate) fn is_link(text: &str) -> bool {
    let text = text.trim();
    let has_scheme = ["https://", "http://", "file://"].iter().any(|scheme| text.starts_with(scheme));
    has_scheme && text.contains('#') && !text.contains(char::is_whitespace)
}

/// The items of an address's fragment, still escaped.
fn items_of(address: &str) -> impl Iterator<Item = &str> {
    let fragment = address.trim().split_once('#').map_or("", |(_, fragment)| fragment);
    fragment.split('&').filter(|item| !item.is_empty())
}

/// Whether the page should show only the board and a play bar. That holds even if the rest of the link is broken.
#[cfg(any(target_family = "wasm", test))]
pub(crate) fn is_embedded(address: &str) -> bool {
    items_of(address).any(|item| item == "embed")
}

/// Whether there is anything to read in an address.
#[cfg(any(target_family = "wasm", test))]
pub(crate) fn names_a_pattern(address: &str) -> bool {
    items_of(address).any(|item| item != "embed")
}

/// `page` is the address of Lifelike's page.
#[cfg_attr(not(feature = "gui"), allow(dead_code))]
pub(crate) fn write(page: &str, pattern: &Pattern, camera: Camera, progress: &Progress) -> Result<String> {
    let too_large = || {
        let most = grouped(LONGEST_LINK);
        Error::limit(format!("This pattern is too large for a link, which has at most {most} characters. Save a file."))
    };
    let format = if pattern.population() <= MOST_CELLS_AS_RLE { Format::Rle } else { Format::Macrocell };
    let text = format::to_text(pattern, format, progress)?;
    if text.len() > MOST_UNPACKED_BYTES {
        return Err(too_large());
    }
    let cells = packed(&text)?;
    let page = page.split_once('#').map_or(page, |(page, _)| page);
    let (x, y) = camera.centre;
    let zoom = rounded(camera.cell_size);
    // The cells come last, so that a link that has been cut short fails their checksum.
    let link = format!("{page}#v={VERSION}&x={x}&y={y}&zoom={zoom}&cells={cells}");
    if link.len() > LONGEST_LINK { Err(too_large()) } else { Ok(link) }
}

/// A text as it stands in a link.
pub(crate) fn packed(text: &str) -> Result<String> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::default());
    packer.write_all(text.as_bytes()).map_err(Error::io)?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(packer.finish().map_err(Error::io)?))
}

/// The code of the puzzle that an address leads to, if it leads to one.
#[cfg(feature = "gui")]
pub(crate) fn puzzle_in(address: &str) -> Option<&str> {
    items_of(address).find_map(|item| item.strip_prefix("puzzle=")).filter(|_| address.len() <= LONGEST_LINK)
}

/// To four figures.
fn rounded(number: f64) -> f64 {
    format!("{number:.3e}").parse().unwrap_or(number)
}

/// `rule` replaces the link's own.
pub(crate) fn read(address: &str, rule: Option<&str>, progress: &Progress) -> Result<Linked> {
    let attempt = || {
        if address.len() > LONGEST_LINK {
            return Err(Error::limit(format!("it is longer than the limit of {} characters", grouped(LONGEST_LINK))));
        }
        let mut fields = Fields::default();
        for item in items_of(address) {
            fields.take(item)?;
        }
        fields.into_linked(rule, progress)
    };
    attempt().map_err(|error| error.at("The link"))
}

/// Where a link's cells come from.
enum LinkedCells {
    /// A name from the library, or an apgcode.
    Name(String),
    Packed(String),
}

/// The items of a fragment, as they are met.
#[derive(Default)]
struct Fields {
    source: Option<LinkedCells>,
    rule: Option<String>,
    x: Option<i64>,
    y: Option<i64>,
    zoom: Option<f64>,
    runs: bool,
    warnings: Vec<String>,
}

impl Fields {
    fn take(&mut self, item: &str) -> Result<()> {
        let Some((key, value)) = item.split_once('=') else {
            match item {
                "embed" => {}
                "run" => self.runs = true,
                name => self.set_source(LinkedCells::Name(unescaped(name)?))?,
            }
            return Ok(());
        };
        let value = unescaped(value)?;
        let malformed = |kind: &str| Error::invalid(format!("its {key}, `{}`, is not {kind}", excerpt(&value)));
        let coordinate = || match value.parse::<i64>() {
            Ok(at) if (-COORDINATE_LIMIT..=COORDINATE_LIMIT).contains(&at) => Ok(at),
            _ => Err(malformed("a coordinate")),
        };
        match key {
            "v" => match value.parse::<u32>() {
                Ok(version) if version > VERSION => return Err(Error::unsupported("it is from a newer Lifelike")),
                Ok(_) => {}
                Err(_) => return Err(malformed("a version")),
            },
            "x" => self.x = Some(coordinate()?),
            "y" => self.y = Some(coordinate()?),
            "zoom" => match value.parse::<f64>() {
                Ok(zoom) if zoom.is_finite() && zoom > 0.0 => self.zoom = Some(zoom),
                _ => return Err(malformed("a size above 0")),
            },
            // A stranger's link is not to make the desktop app open a path.
            "rule" if names_a_file(&value) => return Err(malformed("a rule's name")),
            "rule" => self.rule = Some(value),
            "puzzle" => return Err(Error::unsupported("it holds a puzzle, which only the window opens")),
            "cells" => self.set_source(LinkedCells::Packed(value))?,
            _ => self.warnings.push(format!("The link's `{}` means nothing here, and was skipped.", excerpt(key))),
        }
        Ok(())
    }

    fn set_source(&mut self, source: LinkedCells) -> Result<()> {
        match self.source.replace(source) {
            Some(_) => Err(Error::invalid("it names more than one pattern")),
            None => Ok(()),
        }
    }

    fn into_linked(self, rule: Option<&str>, progress: &Progress) -> Result<Linked> {
        /// A link of nothing but unknown items must not bury the board in warnings.
        const MOST_WARNINGS: usize = 3;
        /// For a link that gives a place and no zoom.
        const USUAL_CELL: f64 = 8.0;

        let options = ReadOptions { rule: rule.or(self.rule.as_deref()), ..ReadOptions::default() };
        let mut loaded = match &self.source {
            None => return Err(Error::invalid("it holds no pattern")),
            Some(LinkedCells::Packed(cells)) => format::read(&unpacked(cells)?, options, progress)?.single()?,
            Some(LinkedCells::Name(name)) => library::read_named(name, options, progress)?.ok_or_else(|| {
                Error::invalid(format!("`{}` is neither a pattern of the library nor an apgcode", excerpt(name)))
            })?,
        };
        loaded.warnings.extend(self.warnings.into_iter().take(MOST_WARNINGS));
        let mut camera = None;
        if self.x.is_some() || self.y.is_some() || self.zoom.is_some() {
            let middle = loaded.pattern.bounds().map_or((0, 0), |bounds| bounds.centre());
            let centre = (self.x.unwrap_or(middle.0), self.y.unwrap_or(middle.1));
            camera = Some(Camera { centre, cell_size: self.zoom.unwrap_or(USUAL_CELL) });
        }
        Ok(Linked { loaded, camera, runs: self.runs })
    }
}

fn names_a_file(rule: &str) -> bool {
    let rule = rule.to_lowercase();
    format::RULE_EXTENSIONS.iter().any(|extension| rule.contains(&format!(".{extension}")))
}

fn unescaped(text: &str) -> Result<String> {
    match percent_decode_str(text).decode_utf8() {
        Ok(text) => Ok(text.into_owned()),
        Err(_) => Err(Error::invalid(format!("`{}` is not text", excerpt(text)))),
    }
}

pub(crate) fn unpacked(cells: &str) -> Result<Vec<u8>> {
    let damaged = || Error::invalid("its cells are damaged; was it cut short?");
    let packed = BASE64_URL_SAFE_NO_PAD.decode(cells).map_err(|_| damaged())?;
    let mut bytes = Vec::new();
    let mut unpacker = ZlibDecoder::new(packed.as_slice()).take(MOST_UNPACKED_BYTES as u64 + 1);
    unpacker.read_to_end(&mut bytes).map_err(|_| damaged())?;
    if bytes.len() > MOST_UNPACKED_BYTES {
        return Err(Error::limit(format!("its cells unpack to more than {} MiB", MOST_UNPACKED_BYTES >> 20)));
    }
    // An archive within could unpack to any size.
    if std::str::from_utf8(&bytes).is_err() || bytes.starts_with(b"PK") {
        return Err(Error::invalid("its cells are not text"));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests;
