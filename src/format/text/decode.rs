//! From bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::support::error::{Error, Result};

/// The detector is slow, and has made up its mind long before this many bytes.
const SAMPLE_BYTES: usize = 1 << 16;

/// Text in UTF-8, in UTF-16 with a byte-order mark, or in any older encoding that a browser reads.
///
/// Its lines end in `\n`. Fails on what is not text.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let sample = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(SAMPLE_BYTES / 2)..];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample[..sample.len().min(SAMPLE_BYTES)], sample.len() <= SAMPLE_BYTES);
    // A few signs such as ± are too little to go by, and most patterns are written in English.
    let (text, ..) = detector.guess(Some(b"uk"), Utf8Detection::Allow).decode(bytes);
    let is_tidy = text.is_ascii() && !text.contains('\r') && !text.ends_with(['\x1a', '\0']);
    let text = if is_tidy { text } else { tidy(&text).into() };
    if text.contains('\0') {
        let cause = "this is binary data in no known format, or text in UTF-32 or in UTF-16 with no byte-order mark";
        return Err(Error::invalid(format!("{cause}; save text as UTF-8")));
    }
    Ok(text)
}

/// One kind of line ending, and none of the invisible characters that editors and web pages slip in.
fn tidy(text: &str) -> String {
    let text = text.trim_end_matches(['\x1a', '\0']).replace("\r\r\n", "\n").replace("\r\n", "\n");
    let tidied = text.chars().filter_map(|c| match c {
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{ad}' | '\u{200e}' | '\u{200f}' => None,
        _ => Some(c),
    });
    tidied.collect()
}
