//! Gzip and zip, unpacked within the size limit.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use super::{MOST_BYTES, decode, detect};
use crate::error::{Error, ErrorKind, Result};
use crate::progress::Progress;
use crate::text::{excerpt, printable};

/// Browsers sometimes gzip a download a second time. Far more layers than that is a loop.
const MOST_GZIP_LAYERS: usize = 4;

/// Golly's zips carry scripts, rules and help pages that quote patterns without being any.
const COMPANIONS: [&str; 8] = [".py", ".lua", ".pl", ".rule", ".table", ".tree", ".html", ".htm"];

pub(super) fn check_size(bytes: u64) -> Result<()> {
    if bytes > MOST_BYTES as u64 {
        return Err(Error::limit(format!("the data is past the limit of {} MiB", MOST_BYTES >> 20)));
    }
    Ok(())
}

pub(crate) fn read_limited(mut input: impl Read, progress: &Progress) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while input.by_ref().take(4 << 20).read_to_end(&mut bytes).map_err(Error::io)? > 0 {
        check_size(bytes.len() as u64)?;
        progress.poll()?;
    }
    Ok(bytes)
}

fn unpack(input: impl Read, wrapper: &str, progress: &Progress) -> Result<Vec<u8>> {
    read_limited(input, progress).map_err(|error| match error.kind() {
        ErrorKind::Io => damaged(wrapper, error),
        _ => error,
    })
}

fn damaged(wrapper: &str, cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the {wrapper} data is cut short, damaged or unreadable ({cause})"))
}

pub(super) fn gunzip<'a>(mut bytes: Cow<'a, [u8]>, progress: &Progress) -> Result<Cow<'a, [u8]>> {
    for _ in 0..=MOST_GZIP_LAYERS {
        if !bytes.starts_with(&[0x1F, 0x8B]) {
            return Ok(bytes);
        }
        bytes = unpack(flate2::read::MultiGzDecoder::new(&*bytes), "gzip", progress)?.into();
    }
    Err(Error::limit(format!("the file is past the limit of {MOST_GZIP_LAYERS} layers of gzip")))
}

pub(super) fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// The name and bytes of each entry that holds a pattern, or only of the one that is wanted. Never empty.
pub(super) fn patterns_in_zip(
    bytes: &[u8],
    wanted: Option<&str>,
    progress: &Progress,
) -> Result<Vec<(String, Vec<u8>)>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged("zip", cause))?;
    let (mut patterns, mut unpacked) = (Vec::new(), 0);
    for index in 0..archive.len() {
        let Some(name) = archive.name_for_index(index) else { continue };
        let name = name.map_err(|cause| damaged("zip", cause))?.into_owned();
        let file_name = name.rsplit('/').next().unwrap_or_default();
        let is_companion =
            file_name.starts_with("._") || COMPANIONS.iter().any(|end| file_name.to_lowercase().ends_with(end));
        if wanted.map_or(is_companion, |wanted| wanted != name) {
            continue;
        }
        let mut contents = || {
            let entry = archive.by_index(index).map_err(|cause| damaged("zip", cause))?;
            check_size(entry.size().saturating_add(unpacked))?;
            gunzip(unpack(entry, "zip", progress)?.into(), progress).map(Cow::into_owned)
        };
        let contents = contents().map_err(|error| error.at(printable(&name)))?;
        unpacked += contents.len() as u64;
        if wanted.is_some() || decode(&contents).is_ok_and(|text| detect::holds_pattern(&text)) {
            patterns.push((name, contents));
        }
    }
    match wanted {
        _ if !patterns.is_empty() => Ok(patterns),
        Some(name) => Err(Error::invalid(format!("the zip has no entry `{}`", excerpt(name)))),
        None => Err(Error::invalid("the zip holds no pattern")),
    }
}
