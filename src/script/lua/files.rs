//! Pattern files, folders and file dialogs.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::access::{Use, golly_home, made};
use super::arrays::CellArray;
use super::binding::{Binder, Text, or_empty};
use super::control::change_rule;
use super::session::Session;
use crate::disk::Stamp;
use crate::editor::file_link::FileLink;
use crate::editor::{Opening, Origin};
use crate::error::{Error, Result};
use crate::format::{self, Format, Loaded, Opened, ReadOptions, RuleSource, Target};
use crate::pattern::Pattern;
use crate::script::host::{Message, PathUse, Prompt, PromptKind};
use crate::script::workspace::Step;
use crate::text::{excerpt, printable_path};

/// The arguments that both file dialogs begin with: a title, the kinds of file, a folder and a name.
type DialogArguments = (Option<Text>, Option<Text>, Option<Text>, Option<Text>, Option<bool>);

pub(super) fn bind(g: &Binder) -> mlua::Result<()> {
    g.add_change("open", |session, Text(name)| open(session, &name))?;
    g.add("load", |session, Text(name)| {
        let path = session.access.path(name, Use::Read)?;
        CellArray::at_origin(&read(session, &path)?.single()?.pattern)
    })?;
    g.add("save", |session, (Text(name), format)| {
        let format = match or_empty(format).to_lowercase().as_str() {
            "" => None,
            "rle" | "rle.gz" => Some(Format::Rle),
            "mc" | "mc.gz" => Some(Format::Macrocell),
            other => return Err(Error::invalid(format!("`{}` is not rle, rle.gz, mc or mc.gz", excerpt(other)))),
        };
        let pattern = session.pattern()?.clone();
        save(session, &pattern, &name, format)
    })?;
    g.add("store", |session, (array, Text(name)): (CellArray, _)| {
        let pattern = array.into_pattern(session.document().rule())?;
        save(session, &pattern, &name, Some(Format::Rle))
    })?;
    g.add("getpath", |session, ()| {
        let path = session.document().outline().path().and_then(|path| std::path::absolute(path).ok());
        Ok(path.unwrap_or_default())
    })?;
    g.add("getinfo", |session, ()| {
        let pattern = session.document().outline().pattern();
        let heading = [("#N", pattern.name()), ("#O", pattern.author())].into_iter().filter(|line| !line.1.is_empty());
        let lines = heading.chain(pattern.comments().map(|comment| ("#C", comment)));
        Ok(lines.map(|(mark, text)| format!("{mark} {text}\n")).collect::<String>())
    })?;

    g.add("getdir", |session, Text(name)| Ok(with_separator(&folder(session, &name)?)))?;
    g.add("setdir", |session, (Text(name), Text(path))| {
        if !["rules", "files", "download"].contains(&name.as_str()) {
            return Err(Error::invalid(format!("the folder `{}` cannot be changed", excerpt(&name))));
        }
        let path = session.access.path(path, Use::Read)?;
        session.options.folders.insert(name, path);
        Ok(())
    })?;
    g.add("getfiles", |session, Text(name)| names_in(&session.access.path(name, Use::Read)?))?;
    g.add("opendialog", |session, arguments: DialogArguments| {
        let wanted = match &arguments {
            (_, Some(Text(kinds)), ..) if kinds == "dir" => PathUse::Folder,
            (.., Some(false)) => PathUse::Save,
            _ => PathUse::Open,
        };
        choose(session, arguments, wanted)
    })?;
    g.add("savedialog", |session, arguments| choose(session, arguments, PathUse::Save))
}

fn read(session: &Session, path: &Path) -> Result<Opened> {
    let options = ReadOptions { rule_sources: &session.rule_sources(), ..ReadOptions::default() };
    format::open(path, options, &session.progress)
}

fn open(session: &mut Session, name: &str) -> Result<()> {
    let path = session.access.path(name, Use::Read)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if ["htm", "html", "doc"].contains(&extension.as_str()) {
        let news = format!("The script would show {}, which is for a browser to open.\n", printable_path(&path));
        return session.host.tell(Message::Output(news));
    }
    // Taken first, so that a write during the reading counts as a change.
    let stamp = Stamp::of(&path);
    let Loaded { pattern, left_behind, warnings } = match read(session, &path)? {
        Opened::Rule(rule) => {
            RuleSource::opened(rule, Some(&path)).add_to(&mut session.opened_rules);
            return change_rule(session, rule);
        }
        other => other.single()?,
    };
    for warning in warnings {
        session.host.tell(Message::Complaint(warning))?;
    }
    session.note_rule(pattern.rule);
    let area = pattern.bounds();
    let generation = Some(pattern.generation.clone());
    let mut opening = Opening::untitled(pattern, Origin::Work);
    if session.access.is_temporary(&path) {
        opening.is_unsaved = true;
    } else {
        opening.file = Some(FileLink { path, stamp, generation, left_behind });
    }
    session.document().replace(opening)?;
    let tab = session.workspace.tab();
    tab.name = None;
    tab.step = Step::ONE;
    tab.algorithm = None;
    tab.colours = None;
    session.fit(area);
    Ok(())
}

fn save(session: &mut Session, pattern: &Pattern, name: &str, format: Option<Format>) -> Result<()> {
    let path = session.access.path(name, Use::Write)?;
    Target::new(&path, format)?.save(pattern, &session.progress).map(drop)
}

fn folder(session: &mut Session, name: &str) -> Result<PathBuf> {
    if let Some(chosen) = session.options.folders.get(name) {
        return Ok(chosen.clone());
    }
    let access = &mut session.access;
    match name {
        "app" | "files" => Ok(golly_home().unwrap_or_else(|| access.folder.clone())),
        "data" => access.data_folder(),
        "temp" => access.temporary_folder(),
        "download" => made(access.data_folder()?.join("downloads")),
        "rules" => access.data_folder().and_then(|_| made(access.rule_folder())),
        _ => Err(Error::invalid(format!("`{}` is not app, data, temp, rules, files or download", excerpt(name)))),
    }
}

fn with_separator(folder: &Path) -> String {
    format!("{}{MAIN_SEPARATOR}", folder.to_string_lossy().trim_end_matches(MAIN_SEPARATOR))
}

/// The files, and then the folders. Hidden ones are left out.
fn names_in(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(|error| Error::io(error).in_file(folder))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            names.push(if entry.path().is_dir() { with_separator(name.as_ref()) } else { name });
        }
    }
    names.sort_by_key(|name| (name.ends_with(MAIN_SEPARATOR), name.clone()));
    Ok(names)
}

/// Whatever the user chooses, the script may use from then on.
fn choose(session: &mut Session, arguments: DialogArguments, wanted: PathUse) -> Result<String> {
    let (title, _, folder, name, _) = arguments;
    let suggestion = session.access.folder.join(or_empty(folder)).join(or_empty(name));
    let prompt = Prompt { title: or_empty(title), text: String::new(), kind: PromptKind::Path { suggestion, wanted } };
    let Some(answer) = session.ask(prompt)?.filter(|answer| !answer.is_empty()) else { return Ok(String::new()) };
    let path = std::path::absolute(answer).map_err(Error::io)?;
    session.access.grant(&path, if wanted == PathUse::Open { Use::Read } else { Use::Write });
    Ok(if wanted == PathUse::Folder { with_separator(&path) } else { path.to_string_lossy().into_owned() })
}
