//! The one error type of the library.

use std::any::Any;
use std::fmt::{self, Display};
use std::io;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::support::text::printable_path;

/// What went wrong, in a sentence that can be shown to a user.
///
/// The sentence includes the file, the line and the system's reason. A program gets them apart from
/// [`path`](Self::path), [`line`](Self::line) and [`source`](std::error::Error::source), which is a [`std::io::Error`].
#[derive(Clone, Debug)]
pub struct Error(Box<ErrorDetails>);

/// Boxed, so that a `Result` in an inner loop is one word.
#[derive(Clone, Debug)]
struct ErrorDetails {
    kind: ErrorKind,
    message: String,
    path: Option<PathBuf>,
    line: Option<u64>,
    source: Option<Arc<AssertUnwindSafe<io::Error>>>,
    remedy: Option<Remedy>,
}

/// What the user can do about an error. Each front end offers it in its own way, such as by naming a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Remedy {
    RaiseMemoryCap,
    /// The rule that the message speaks of has to be given beside the pattern.
    GiveRule,
    GiveOneRuleForAll,
    ChooseEntry,
    ChooseNoEntry,
    /// The pattern can be had without what its script does to the cells.
    SkipScript,
    /// The save can go ahead if the user agrees to the loss.
    AcceptLoss,
    GiveCensus,
    GiveUnfilteredCensus,
}

/// The sort of an [`Error`], for programs that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A rule, a pattern or an argument is malformed.
    Invalid,
    /// The input is well formed, but this version or this engine does not run it.
    Unsupported,
    /// A stated limit on coordinates or sizes was passed.
    Limit,
    /// The pattern does not fit under the memory cap.
    Memory,
    /// The caller cancelled the work.
    Cancelled,
    /// A file could not be read or written.
    Io,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The sort of error that this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file that is at fault, if one is. For a fault in a pattern's rule file, it is the rule file.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The line of that file, or of the text, that is at fault. The first line is 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    pub(crate) fn remedy(&self) -> Option<Remedy> {
        self.0.remedy
    }

    /// Whether the reader of our output has gone, which is no fault.
    #[cfg_attr(target_family = "wasm", allow(dead_code))]
    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.0.source.as_ref().is_some_and(|source| source.kind() == io::ErrorKind::BrokenPipe)
    }

    pub(crate) fn needs_an_entry(&self) -> bool {
        self.remedy() == Some(Remedy::ChooseEntry)
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(ErrorDetails {
            kind,
            message: message.into(),
            path: None,
            line: None,
            source: None,
            remedy: None,
        }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "cancelled")
    }

    /// A cause that is an [`io::Error`] is kept as the source.
    pub(crate) fn io(cause: impl Display + 'static) -> Self {
        let mut error = Self::new(ErrorKind::Io, cause.to_string());
        let cause: Box<dyn Any> = Box::new(cause);
        if let Ok(source) = cause.downcast::<io::Error>() {
            error.0.source = Some(Arc::new(AssertUnwindSafe(*source)));
        }
        error
    }

    pub(crate) fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.0.remedy = Some(remedy);
        self
    }

    /// Puts the place of the fault before the cause.
    pub(crate) fn at(mut self, place: impl Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// A fault that has its place already, as in the rule file that this line names, keeps that one.
    pub(crate) fn at_line(mut self, line: u64) -> Self {
        if self.0.path.is_none() {
            self.0.line.get_or_insert(line);
        }
        self.at(format_args!("line {line}"))
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.0.path.get_or_insert_with(|| path.to_owned());
        self.at(printable_path(path))
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.0.source.as_ref()?.0)
    }
}

/// What a web worker sends of an error.
#[cfg(target_family = "wasm")]
pub(crate) type ErrorParts = (ErrorKind, String, Option<Remedy>);

#[cfg(target_family = "wasm")]
impl Error {
    pub(crate) fn into_parts(self) -> ErrorParts {
        (self.0.kind, self.0.message, self.0.remedy)
    }

    pub(crate) fn from_parts((kind, message, remedy): ErrorParts) -> Self {
        remedy.into_iter().fold(Self::new(kind, message), Self::with_remedy)
    }
}

/// The message says all that the other parts do.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.0.kind == other.0.kind && self.0.message == other.0.message
    }
}

impl Eq for Error {}
