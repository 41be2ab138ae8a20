//! What one feature may ask of another. The shell only names these commands, so that neither imports the other.
//!
//! For anything that has an action, [`Perform`] does the same by the action's id.

use super::prelude::*;
use crate::format::{self, ReadOptions, RuleSource, apgcode};
use crate::pattern::soup::fresh_seed;

/// Opens files that were picked or dropped together.
pub struct Open(pub Vec<PathBuf>);

impl Open {
    pub fn file(path: PathBuf) -> Self {
        Self(vec![path])
    }
}

impl Command for Open {
    fn reach(&self) -> Reach {
        Reach::Documents
    }
}

/// Writes the document to its file, or asks for one.
pub struct Save;

impl Command for Save {}

/// Opens the pattern of a link.
pub struct FollowLink(pub String, pub Origin);

impl Command for FollowLink {}

/// The address that links begin with.
#[derive(Resource, Clone)]
pub struct PageAddress(pub String);

impl Default for PageAddress {
    #[cfg(target_family = "wasm")]
    fn default() -> Self {
        Self(crate::app::platform::page::address())
    }

    /// A package knows the page that was published with it. Otherwise it is where `web/build --serve` puts one.
    #[cfg(not(target_family = "wasm"))]
    fn default() -> Self {
        let published = option_env!("LIFELIKE_PAGE").filter(|address| !address.is_empty());
        Self(std::env::var("LIFELIKE_PAGE").unwrap_or_else(|_| published.unwrap_or("http://localhost:8080/").into()))
    }
}

impl PageAddress {
    pub fn without_fragment(&self) -> &str {
        self.0.split('#').next().unwrap_or_default()
    }

    pub fn news_of_link(&self, subject: &str) -> String {
        let page = printable(self.without_fragment());
        if matches!(page.split(['/', ':']).nth(3), Some("localhost" | "127.0.0.1")) {
            format!(
                "Copied a link to paste into Lifelike. A browser opens it only on this computer, if {page} is served."
            )
        } else {
            format!("Copied a link to {subject}. It opens at {page}")
        }
    }
}

/// Starts a random soup.
pub struct NewSoup {
    pub recipe: Soup,
    /// `None` is the present rule.
    pub rule: Option<Rule>,
    pub runs: bool,
}

impl Command for NewSoup {
    fn reach(&self) -> Reach {
        Reach::Documents
    }
}

/// The recipe of the last soup that arrived. One that was cancelled leaves it as it was.
#[derive(Resource, Deref)]
pub(crate) struct SoupRecipe(pub Soup);

impl Default for SoupRecipe {
    fn default() -> Self {
        Self(Soup { size: Soup::DEFAULT_SIZE, density: Soup::DEFAULT_DENSITY, seed: fresh_seed() })
    }
}

/// An object as a census names it.
pub struct CodedObject {
    pub rule: Rule,
    pub apgcode: String,
}

impl CodedObject {
    pub fn pattern(&self) -> Result<Pattern> {
        if !apgcode::is_code(&self.apgcode) {
            return Err(Error::invalid("The code of a kind of growth, or of an oversized object, holds no cells."));
        }
        let name = self.rule.unbounded().to_string();
        let options = ReadOptions { rule: Some(&name), rule_sources: &[RuleSource::Own(self.rule)], ..default() };
        Ok(format::read(self.apgcode.as_bytes(), options, &default())?.single()?.pattern)
    }
}

/// Opens an object in a new tab.
pub struct OpenObject(pub CodedObject);

impl Command for OpenObject {}

/// Asks for a note, and keeps the object with it.
pub struct StarObject(pub CodedObject);

impl Command for StarObject {}

/// The rules in which the object that was last identified in a document runs the same.
#[derive(Component)]
pub struct RuleRange {
    pub object: String,
    pub least: Rule,
    pub most: Rule,
    /// It holds until another pattern takes this one's place.
    pub pattern_id: u64,
}

/// Puts text on the clipboard, and tells the user.
pub struct CopyText {
    pub text: String,
    pub news: String,
}

impl Command for CopyText {}

/// The kind of job that ends in a [`CopyText`]. A paste waits for it.
pub const COPYING: JobKind = JobKind::Latest("Copying");

pub(super) fn copy_text(In(copy): In<CopyText>, mut clipboard: Clipboard, mut sender: Sender) -> Result<()> {
    clipboard.set_text(copy.text);
    sender.inform(copy.news);
    Ok(())
}
