//! Gzip and zip, unpacked within the size limit.

pub(crate) mod zip_contents;

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{Cursor, Read};

use super::MOST_BYTES;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::progress::Progress;

/// Browsers sometimes gzip a download a second time. Far more layers than that is a loop.
const MOST_GZIP_LAYERS: usize = 4;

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

/// A zip, and how much of it has been unpacked. All its entries share the size limit.
pub(super) struct Zip<'a> {
    archive: zip::ZipArchive<Cursor<&'a [u8]>>,
    /// The index of the first entry of each file name.
    by_file_name: HashMap<String, usize>,
    unpacked_bytes: u64,
}

/// A file in a zip.
pub(super) struct Member {
    index: usize,
    /// With its folders.
    pub name: String,
}

impl Member {
    pub fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

impl<'a> Zip<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged("zip", cause))?;
        let mut zip = Self { archive, by_file_name: HashMap::new(), unpacked_bytes: 0 };
        zip.by_file_name = zip.members().iter().rev().map(|member| (member.file_name().into(), member.index)).collect();
        Ok(zip)
    }

    /// The entry of this file name, in whatever folder.
    pub fn file_named(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(&index) = self.by_file_name.get(name) else { return Ok(None) };
        let mut alone = Self { archive: self.archive.clone(), by_file_name: HashMap::new(), unpacked_bytes: 0 };
        alone.unpack(&Member { index, name: name.into() }, &Progress::default()).map(Some)
    }

    pub fn members(&self) -> Vec<Member> {
        let mut members = Vec::new();
        for index in 0..self.archive.len() {
            if let Some(Ok(name)) = self.archive.name_for_index(index) {
                members.push(Member { index, name: name.into_owned() });
            }
        }
        members
    }

    pub fn unpack(&mut self, member: &Member, progress: &Progress) -> Result<Vec<u8>> {
        if self.archive.by_index_raw(member.index).is_ok_and(|entry| entry.encrypted()) {
            return Err(Error::unsupported("the entry is encrypted"));
        }
        let entry = self.archive.by_index(member.index).map_err(|cause| damaged("zip", cause))?;
        let size = entry.size();
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
        check_size(self.unpacked_bytes)?;
        let bytes = unpack(entry.take(size + 1), "zip", progress)?;
        if bytes.len() as u64 > size {
            return Err(damaged("zip", "an entry is longer than it says"));
        }
        let bytes = gunzip(bytes.into(), progress)?.into_owned();
        self.unpacked_bytes += (bytes.len() as u64).saturating_sub(size);
        Ok(bytes)
    }
}
