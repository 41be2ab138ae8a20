//! From a rule's name to its definition: in the pattern's own file, in folders, or built in.

pub(super) mod definitions;

use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use super::archive::Zip;
use super::text::Source;
use super::{decode, read_limited};
use crate::pattern::Pattern;
use crate::rule::file::{LONGEST_TEXT, RuleFile};
use crate::rule::{Rule, Topology};
use crate::support::disk;
use crate::support::error::{Error, Result};
use crate::support::folders;
use crate::support::progress::Progress;
use crate::support::text::{printable, printable_path};

/// A rule file's, and those of the two kinds of file that came before it.
pub(crate) const RULE_EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

static GIVEN_FOLDERS: RwLock<Vec<PathBuf>> = RwLock::new(Vec::new());
static OPENED: RwLock<Vec<RuleSource>> = RwLock::new(Vec::new());

/// Sets the folders that the user has named, for the rest of the process.
#[cfg_attr(target_family = "wasm", allow(dead_code))]
pub(crate) fn use_rule_folders(folders: Vec<PathBuf>) {
    *GIVEN_FOLDERS.write().unwrap_or_else(PoisonError::into_inner) = folders;
}

/// A place to find a rule by its name, besides those that are always searched.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(any(not(feature = "gui"), target_family = "wasm"), allow(dead_code))]
pub(crate) enum RuleSource {
    /// The rule of the pattern in hand. It comes before any file.
    Own(Rule),
    /// Searched after the pattern's folder.
    Folder(PathBuf),
    /// A rule file that was opened, and the name of its rule. It is read anew each time.
    File(String, PathBuf),
    /// A definition that was given without a file. It comes after the user's files, and before the built-in rules.
    Given(Rule),
    /// A rule that has been in use. It only serves a name that nothing else has.
    Spare(Rule),
}

impl RuleSource {
    /// For a rule that was opened by itself, and not with a pattern.
    pub fn opened(rule: Rule, file: Option<&Path>) -> Self {
        match file.filter(|file| is_rule_file(file)).and_then(|file| disk::absolute(file).ok()) {
            Some(file) => Self::File(rule.unbounded().to_string(), file),
            None => Self::Given(rule.unbounded()),
        }
    }

    /// For a change of a pattern's rule by name. What its file brought stays its own, so a grid can be added to that.
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub fn of(pattern: &Pattern) -> Vec<Self> {
        let present = pattern.rule.unbounded();
        let is_replaced = |brought: &Rule| *brought != present && brought.to_string() == present.to_string();
        let brought = pattern.notes.embedded_rule.filter(|brought| !is_replaced(brought));
        brought.map(Self::Own).into_iter().chain([Self::Spare(present)]).collect()
    }

    /// Puts it ahead of the others of its kind.
    pub fn add_to(self, sources: &mut Vec<Self>) {
        sources.retain(|source| *source != self);
        sources.insert(0, self);
    }
}

/// Lets a rule that the user has opened by itself serve the patterns that name it, for the rest of the process.
pub(crate) fn remember_rule(rule: Rule, file: Option<&Path>) {
    RuleSource::opened(rule, file).add_to(&mut OPENED.write().unwrap_or_else(PoisonError::into_inner));
}

/// What `remember_rule` has been given, for a reader that has a memory of its own.
#[cfg(feature = "gui")]
pub(crate) fn remembered_rules() -> Vec<RuleSource> {
    OPENED.read().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Reads what a user has typed: a notation, a name, or the path of a rule file, each perhaps with a grid.
pub(crate) fn find_rule(text: &str, pattern_file: Option<&Path>, sources: &[RuleSource]) -> Result<Rule> {
    RuleSearch { file: pattern_file, sources, ..RuleSearch::default() }.typed(text)
}

/// What a user has typed for a rule, cut at its grid. A path may have colons of its own, as on Windows.
pub(crate) fn split_grid(text: &str) -> (&str, Option<&str>) {
    let text = text.trim();
    match text.rsplit_once(':') {
        Some((rule, grid)) if !is_rule_file(text.as_ref()) => (rule, Some(grid)),
        _ => (text, None),
    }
}

/// The rule file that a typed rule is the path of.
pub(crate) fn rule_path(text: &str) -> Option<&Path> {
    Some(Path::new(split_grid(text).0)).filter(|path| is_rule_file(path))
}

/// The rule that a file defines, on the unbounded plane. Errors name the file.
pub(crate) fn open_rule_file(path: &Path) -> Result<Rule> {
    let attempt = || {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let file = parse(&read_rule_file(path)?, &stem)?;
        RuleSearch { file: Some(path), ..RuleSearch::default() }.rule_of(file)
    };
    attempt().map_err(|error| error.in_file(path))
}

/// The folders that come before the built-in rules.
fn own_folders() -> Vec<PathBuf> {
    let mut all = GIVEN_FOLDERS.read().unwrap_or_else(PoisonError::into_inner).clone();
    if let Some(listed) = std::env::var_os("LIFELIKE_RULES") {
        all.extend(std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty()));
    }
    all.extend(folders::user_rules());
    all
}

/// A folder, and the names of the rule files in it.
pub(crate) struct RuleFolder {
    pub path: PathBuf,
    pub names: Vec<String>,
}

/// Every folder that is searched, in order.
pub(crate) fn rule_folders() -> Vec<RuleFolder> {
    let mut listed: Vec<RuleFolder> = Vec::new();
    for path in own_folders().into_iter().chain(folders::of_golly("Rules")) {
        let files = std::fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path());
        let stems = files.filter(|file| is_rule_file(file)).filter_map(|file| Some(file.file_stem()?.to_str()?.into()));
        let mut names: Vec<String> = stems.collect();
        names.retain(|name| !name.starts_with('.') && !name.ends_with("-shared"));
        names.sort_by_key(|name| (name.to_lowercase(), name.clone()));
        names.dedup();
        if listed.iter().all(|folder| folder.path != path) {
            listed.push(RuleFolder { path, names });
        }
    }
    listed
}

pub(crate) fn is_rule_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| RULE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Whether only a pattern's own file can give the name another meaning. Files such as `Life.rule` and `B3_S23.rule`
/// only stand in for those rules in Golly's table engine, or colour them.
fn is_standard(name: &str, in_notation: Option<Rule>) -> bool {
    let is_life = ["Life", "LifeHistory", "LifeSuper"].iter().any(|known| known.eq_ignore_ascii_case(name));
    in_notation.is_some() && (name.contains('/') || is_life)
}

/// Somewhere that a definition may be.
enum RuleLocation<'a> {
    Text(&'a str),
    Zip(&'a Zip<'a>),
    Rule(Rule),
    /// With the name of its rule.
    File(String, PathBuf),
    Folder(PathBuf),
}

/// A rule file, and its path if it has one.
struct Located {
    file: RuleFile,
    origin: Option<PathBuf>,
}

impl RuleLocation<'_> {
    fn title(&self) -> Option<String> {
        match self {
            Self::Text(_) => Some("the pattern's own text".into()),
            Self::Zip(_) => Some("its zip".into()),
            Self::Rule(_) | Self::File(..) => None,
            Self::Folder(folder) => Some(printable_path(folder)),
        }
    }

    fn find(&self, name: &str) -> Result<Option<Located>> {
        let unnamed = |file| Located { file, origin: None };
        match self {
            Self::Text(text) => {
                let mut file = embedded(text, name)?;
                if file.is_none() && text.contains(definitions::APPENDIX) {
                    file = embedded(&Source::whole(text).unquoted(definitions::APPENDIX), name)?;
                }
                Ok(file.map(unnamed))
            }
            Self::Rule(rule) => {
                let text = rule.definition().filter(|_| rule.unbounded().to_string() == name);
                text.map(|text| RuleFile::parse(text, name).map(unnamed)).transpose()
            }
            Self::File(known, path) if known == name && disk::is_file(path) => {
                let file = read_rule_file(path).and_then(|bytes| parse(&bytes, name));
                let file = file.map_err(|error| error.in_file(path))?;
                Ok((file.name() == name).then(|| Located { file, origin: Some(path.clone()) }))
            }
            Self::File(..) => Ok(None),
            Self::Zip(zip) => from_files(name, |file_name| (file_name.into(), zip.file_named(file_name))),
            Self::Folder(folder) => from_files(name, |file_name| {
                let path = folder.join(file_name);
                let bytes = disk::is_file(&path).then(|| read_rule_file(&path)).transpose();
                (path, bytes)
            }),
        }
    }
}

fn embedded(text: &str, name: &str) -> Result<Option<RuleFile>> {
    let definitions = definitions::all_in(Source::whole(text));
    definitions.iter().find(|definition| definition.name == name).map(|definition| definition.file(name)).transpose()
}

fn read_rule_file(path: &Path) -> Result<Vec<u8>> {
    let file = disk::open(path).map_err(Error::io)?;
    // One byte too many is enough for the parser to refuse it.
    read_limited(std::io::Read::take(file, LONGEST_TEXT as u64 + 1), &Progress::default())
}

/// `Name.rule`, or else an old table or tree with the `Name.colors` beside it. `read` gives a file's path and bytes.
fn from_files(name: &str, read: impl Fn(&str) -> (PathBuf, Result<Option<Vec<u8>>>)) -> Result<Option<Located>> {
    let stem = name.replace(['/', '\\'], "_");
    for extension in RULE_EXTENSIONS {
        let (path, bytes) = read(&format!("{stem}.{extension}"));
        let Some(bytes) = bytes.map_err(|error| error.in_file(&path))? else { continue };
        let mut file = parse(&bytes, &stem).map_err(|error| error.in_file(&path))?;
        if extension != "rule"
            && let (_, Ok(Some(colours))) = read(&format!("{stem}.colors"))
            && let Ok(colours) = decode(&colours)
        {
            file = file.completed_by(&old_colours(&colours)?);
        }
        return Ok(Some(Located { file, origin: Some(path) }));
    }
    Ok(None)
}

fn parse(bytes: &[u8], stem: &str) -> Result<RuleFile> {
    let text = decode(bytes)?;
    if text.trim().is_empty() {
        return Err(Error::invalid("there is no rule: the file is empty"));
    }
    RuleFile::parse(&text, stem)
}

/// A `.colors` file has the lines of `@COLORS`, each behind `color =` or `gradient =`.
fn old_colours(text: &str) -> Result<RuleFile> {
    let lines = text.lines().filter(|line| line.starts_with("color") || line.starts_with("gradient"));
    let numbers: Vec<_> = lines.map(|line| line.trim_start_matches(|c: char| !c.is_ascii_digit())).collect();
    RuleFile::parse(&format!("@RULE colours\n@COLORS\n{}", numbers.join("\n")), "")
}

/// Where the pattern that needs a rule has come from.
#[derive(Clone, Copy, Default)]
pub(crate) struct RuleSearch<'a> {
    pub text: Option<&'a str>,
    pub zip: Option<&'a Zip<'a>>,
    pub file: Option<&'a Path>,
    pub sources: &'a [RuleSource],
}

impl RuleSearch<'_> {
    /// A rule as a pattern's file gives it.
    pub fn named(&self, text: &str) -> Result<Rule> {
        Rule::parse_with(text, |name, in_notation| self.look_up(name, in_notation))
    }

    /// A rule as a user gives it, which may also be a path.
    pub fn typed(&self, text: &str) -> Result<Rule> {
        let Some(path) = rule_path(text) else {
            // Someone who asks for Life means Conway's, whatever the file calls by that name.
            let elsewhere = Self { text: None, zip: None, ..*self };
            return Rule::parse_with(text, |name, in_notation| {
                if is_standard(name, in_notation) { &elsewhere } else { self }.look_up(name, in_notation)
            });
        };
        let rule = open_rule_file(path)?;
        let on_grid = match split_grid(text).1 {
            Some(grid) => rule.with_grid(grid),
            None => rule.on_grid(Topology::default()),
        };
        on_grid.map_err(|error| error.in_file(path))
    }

    /// The rule of a file that is in hand, with whatever it lacks taken from its namesakes.
    pub fn rule_of(&self, file: RuleFile) -> Result<Rule> {
        let name = file.name().to_owned();
        let mut found = Some(Located { file: file.clone(), origin: None });
        self.search(&name, &self.all_places(), &mut found)?.map_or_else(|| file.rule(), Ok)
    }

    /// Whether the pattern's own text or zip defines the rule.
    pub fn has_brought(&self, rule: Rule) -> bool {
        let name = rule.unbounded().to_string();
        self.own_places().iter().any(|place| matches!(place.find(&name), Ok(Some(own)) if own.file.has_transitions()))
    }

    /// The caller's sources and then the opened rules, as far as `place_of` takes them.
    fn places_of(&self, place_of: fn(RuleSource) -> Option<RuleLocation<'static>>) -> Vec<RuleLocation<'static>> {
        let opened = OPENED.read().unwrap_or_else(PoisonError::into_inner);
        self.sources.iter().chain(&*opened).cloned().filter_map(place_of).collect()
    }

    fn own_places(&self) -> Vec<RuleLocation<'_>> {
        let in_hand = self.places_of(|source| match source {
            RuleSource::Own(rule) => Some(RuleLocation::Rule(rule)),
            _ => None,
        });
        self.text.map(RuleLocation::Text).into_iter().chain(self.zip.map(RuleLocation::Zip)).chain(in_hand).collect()
    }

    fn places_before_built_in(&self) -> Vec<RuleLocation<'_>> {
        let mut places = self.own_places();
        let beside = self.file.and_then(|file| Some(disk::absolute(file).ok()?.parent()?.to_owned()));
        places.extend(beside.map(RuleLocation::Folder));
        places.extend(self.places_of(|source| match source {
            RuleSource::Folder(folder) => Some(RuleLocation::Folder(folder)),
            RuleSource::File(name, path) => Some(RuleLocation::File(name, path)),
            _ => None,
        }));
        places.extend(own_folders().into_iter().map(RuleLocation::Folder));
        places.extend(self.places_of(|source| match source {
            RuleSource::Given(rule) => Some(RuleLocation::Rule(rule)),
            _ => None,
        }));
        places
    }

    fn places_after_built_in(&self) -> Vec<RuleLocation<'_>> {
        let spare = self.places_of(|source| match source {
            RuleSource::Spare(rule) => Some(RuleLocation::Rule(rule)),
            _ => None,
        });
        folders::of_golly("Rules").into_iter().map(RuleLocation::Folder).chain(spare).collect()
    }

    fn all_places(&self) -> Vec<RuleLocation<'_>> {
        self.places_before_built_in().into_iter().chain(self.places_after_built_in()).collect()
    }

    /// `in_notation` is what the name means if no file defines it.
    fn look_up(&self, name: &str, in_notation: Option<Rule>) -> Result<Rule> {
        let first = if is_standard(name, in_notation) { self.own_places() } else { self.places_before_built_in() };
        let mut found = None;
        if let Some(rule) = self.search(name, &first, &mut found)?.or(in_notation).or_else(|| Rule::built_in(name)) {
            return Ok(rule);
        }
        let last = self.places_after_built_in();
        if let Some(rule) = self.search(name, &last, &mut found)? {
            return Ok(rule);
        }
        if let Some(without_transitions) = found {
            return without_transitions.rule();
        }
        let mut titles: Vec<_> = first.iter().filter_map(RuleLocation::title).collect();
        titles.push("the built-in rules".into());
        titles.extend(last.iter().filter_map(RuleLocation::title));
        let hint = self.near_miss(name).unwrap_or_default();
        let name = printable(name);
        Err(Error::unsupported(format!("no rule has this name; looked for {name}.rule in {}{hint}", titles.join(", "))))
    }

    fn near_miss(&self, name: &str) -> Option<String> {
        let in_text = definitions::all_in(Source::whole(self.text.unwrap_or("")));
        if let Some(definition) = in_text.first() {
            return Some(format!("; the text defines `{}`", printable(definition.name)));
        }
        let mut known = rule_folders().into_iter().flat_map(|folder| folder.names);
        known
            .find(|known| known.eq_ignore_ascii_case(name))
            .map(|known| format!("; `{}` has other capitals", printable(&known)))
    }

    /// Adds each file of this name to `found`, until that has transitions.
    fn search(&self, name: &str, places: &[RuleLocation], found: &mut Option<Located>) -> Result<Option<Rule>> {
        let is_complete = |found: &Option<Located>| found.as_ref().is_some_and(|found| found.file.has_transitions());
        for place in places {
            if !is_complete(found)
                && let Some(next) = place.find(name)?
            {
                *found = Some(match found.take() {
                    Some(earlier) => Located { file: earlier.file.completed_by(&next.file), ..next },
                    None => next,
                });
            }
        }
        let Some(mut found) = found.take_if(|found| found.file.has_transitions()) else { return Ok(None) };
        // A shared file only supplies looks, so a bad one is passed over.
        if let Some(name) = found.file.shared_name()
            && let Some(shared) = self.all_places().iter().find_map(|place| place.find(&name).ok()?)
        {
            found.file = found.file.completed_by(&shared.file);
        }
        found.rule().map(Some)
    }
}

impl Located {
    fn rule(&self) -> Result<Rule> {
        self.file.rule().map_err(|error| match &self.origin {
            Some(path) => error.in_file(path),
            None => error.at("its definition"),
        })
    }
}
