//! What Golly lacks: identifying, the census, collisions, solving, finding and replacing, apgcodes, the library and pictures.

use std::time::Duration;

use mlua::{FromLua, IntoLua, Lua, Table, Value};
use serde_json::json;

use super::arrays::{CellArray, RectArray};
use super::{Binder, Text, or_empty};
use crate::analysis::find::search::{DEFAULT_TIME, Patience, solve};
use crate::analysis::find::template::Heading;
use crate::analysis::find::{Goal, Problem};
use crate::analysis::identify::{DEFAULT_GENERATIONS, Finding, Limits, identify_within};
use crate::analysis::objects::copies::Copies;
use crate::analysis::objects::inventory::Inventory;
use crate::analysis::reactions::collisions::collide;
use crate::format::apgcode;
use crate::library;
use crate::pattern::{Cells, Pattern};
use crate::script::host::Use;
use crate::script::lua::session::Session;
use crate::support::error::{Error, Result};
use crate::support::geometry::{Position, Rect};
use crate::support::text::excerpt;
use crate::view::export::{Export, Style};
use crate::view::theme::Theme;

pub(super) fn bind(g: &Binder) -> mlua::Result<()> {
    g.add("identify", |session, (array, generations)| {
        serde_json::to_value(identify(session, array, generations)?).map(Record).map_err(Error::io)
    })?;
    g.add("apgcode", |session, array| Ok(identify(session, array, None)?.apgcode))?;
    g.add("census", census)?;
    g.add("collide", collisions)?;
    g.add("solve", solutions)?;
    g.add("find", |session, object| {
        Ok(copies(session, object)?.places().into_iter().map(|place| RectArray(Some(place))).collect::<Vec<_>>())
    })?;
    g.add_change("replace", |session, (object, replacement): (_, CellArray)| {
        let found = copies(session, object)?;
        let replacement = replacement.into_pattern(session.document().rule().unbounded(), session.memory.cap)?;
        let cells = found.replaced_by(&replacement.cells, &session.progress)?;
        session.document().set_cells(cells)?;
        Ok(found.places().len())
    })?;
    g.add("object", |session, Text(name)| {
        let pattern = match library::find(&name) {
            Some(entry) => entry.pattern(),
            None if apgcode::is_code(&name) => {
                Pattern::new(Cells::from_positions(apgcode::decode(&name)?)?, session.document().rule())
            }
            None => {
                return Err(Error::invalid(format!("`{}` is neither an apgcode nor in the library", excerpt(&name))));
            }
        };
        Ok((CellArray::at_origin(&pattern, session.memory.cap)?, pattern.rule.to_string()))
    })?;
    g.add("library", |_, words| {
        let record = |entry: &library::LibraryEntry| {
            let library::LibraryEntry { id, name, category, rule, description, .. } = entry;
            let category = category.title();
            Record(json!({"id": id, "name": name, "category": category, "rule": rule, "description": description}))
        };
        Ok(library::search(&or_empty(words)).into_iter().map(record).collect::<Vec<_>>())
    })?;
    g.add("export", |session, (Text(name), style): (_, Option<PictureStyle>)| {
        let path = session.path(name, Use::Write)?;
        let export = Export::new(&path, style.map(|style| style.0).unwrap_or_default())?;
        let options = session.document().options();
        export.write(session.workspace.document().pattern()?, options, &session.progress)?;
        session.permissions.saved(&path)
    })
}

/// The cells that are given, or else the whole pattern.
fn subject(session: &mut Session, array: Option<CellArray>) -> Result<Pattern> {
    match array {
        Some(array) => array.into_pattern(session.document().rule().unbounded(), session.memory.cap),
        None => session.pattern().cloned(),
    }
}

/// There is no limit on time, so that a script gives the same answer on any machine.
fn identify(session: &mut Session, array: Option<CellArray>, generations: Option<u64>) -> Result<Finding> {
    let limits = Limits { generations: generations.unwrap_or(DEFAULT_GENERATIONS).min(1 << 62), time: None };
    identify_within(&subject(session, array)?, limits, session.document().options(), &session.progress)
}

fn census(session: &mut Session, array: Option<CellArray>) -> Result<(Vec<Record>, usize)> {
    let inventory = Inventory::of(&subject(session, array)?, &session.progress)?;
    let as_array = |place: &Rect| json!([place.left, place.top, place.width(), place.height()]);
    let mut records = Vec::new();
    for kind in &inventory.kinds {
        let places: Vec<_> = kind.places.iter().map(as_array).collect();
        let count = places.len();
        records.push(Record(json!({"apgcode": kind.apgcode, "name": kind.name, "count": count, "places": places})));
    }
    Ok((records, inventory.unsettled_cells))
}

fn collisions(session: &mut Session, (a, b, leaves): (CellArray, CellArray, Option<Text>)) -> Result<Vec<Record>> {
    let (a, b) = (subject(session, Some(a))?, subject(session, Some(b))?);
    let collisions = collide(&a, &b, leaves.as_ref().map(|name| &*name.0), &session.progress)?;
    collisions.iter().map(|collision| collision.to_json().map(Record)).collect()
}

fn solutions(session: &mut Session, question: Question) -> Result<Record> {
    let Question { size, template, parent, length, moves, margin, symmetry, goal, time } = question;
    let period = length.map(|(generations, _)| generations);
    let rule = session.document().rule().unbounded();
    let problem = match (size, template, parent) {
        (Some(size), None, None) => {
            Problem::spaceship(rule, size.into(), period.unwrap_or(1), moves.unwrap_or_default())
        }
        (None, Some(text), None) => {
            let heading = Heading { rule: None, usual_rule: rule, length, moves, symmetry: symmetry.clone() };
            Problem::read_template(text.as_bytes(), heading)
        }
        (None, None, Some(cells)) => Problem::parent(&subject(session, Some(cells))?, period.unwrap_or(1), margin),
        _ => Err(Error::invalid("a problem has exactly one of `size`, `template` and `parent`")),
    }?;
    let problem = symmetry.iter().try_fold(problem.with_goal(goal), |problem, name| problem.with_symmetry(name))?;
    let answers = solve(&problem, Patience::of(time), session.document().options(), &session.progress, &|_| {})?;
    session.progress.poll()?;
    let mut record = answers.to_json()?;
    for (index, answer) in answers.results.iter().enumerate() {
        record["results"][index]["cells"] = answer.pattern.cells().flat_map(|((x, y), _)| [x, y]).collect();
    }
    Ok(Record(record))
}

/// A table that is named as the flags of `lifelike find` are.
#[derive(Default)]
struct Question {
    size: Option<[u32; 2]>,
    template: Option<String>,
    parent: Option<CellArray>,
    /// The generations, and whether they are a period.
    length: Option<(u32, bool)>,
    moves: Option<Position>,
    margin: u32,
    symmetry: Option<String>,
    goal: Goal,
    time: Duration,
}

impl FromLua for Question {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let mut question = Self { margin: 2, time: DEFAULT_TIME, ..Self::default() };
        for pair in Table::from_lua(value, lua)?.pairs::<String, Value>() {
            let (key, value) = pair?;
            match key.as_str() {
                "size" => question.size = FromLua::from_lua(value, lua)?,
                "template" => question.template = FromLua::from_lua(value, lua)?,
                "parent" => question.parent = FromLua::from_lua(value, lua)?,
                "period" | "generations" => question.length = Some((u32::from_lua(value, lua)?, key == "period")),
                "moves" => question.moves = Some(<[i64; 2]>::from_lua(value, lua)?.into()),
                "margin" => question.margin = FromLua::from_lua(value, lua)?,
                "symmetry" => question.symmetry = FromLua::from_lua(value, lua)?,
                "goal" => {
                    question.goal =
                        serde_json::from_value(String::from_lua(value, lua)?.into()).map_err(mlua::Error::runtime)?
                }
                "seconds" => {
                    question.time =
                        Duration::try_from_secs_f64(f64::from_lua(value, lua)?).map_err(mlua::Error::runtime)?
                }
                _ => return Err(mlua::Error::runtime(format!("a problem has no setting `{}`", excerpt(&key)))),
            }
        }
        Ok(question)
    }
}

fn copies(session: &mut Session, object: CellArray) -> Result<Copies> {
    let object = subject(session, Some(object))?;
    Copies::find(session.workspace.document().pattern()?, &object.cells, &session.progress)
}

/// Facts on their way into tables. What is `null` is left out.
struct Record(serde_json::Value);

impl IntoLua for Record {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        use serde_json::Value::*;
        match self.0 {
            Null => Ok(Value::Nil),
            Bool(truth) => truth.into_lua(lua),
            Number(number) => {
                number.as_i64().map_or_else(|| number.as_f64().into_lua(lua), |whole| whole.into_lua(lua))
            }
            String(text) => text.into_lua(lua),
            Array(items) => lua.create_sequence_from(items.into_iter().map(Self)).map(Value::Table),
            Object(fields) => {
                lua.create_table_from(fields.into_iter().map(|(key, value)| (key, Self(value)))).map(Value::Table)
            }
        }
    }
}

/// A table of settings, named as the flags of `lifelike render` are.
struct PictureStyle(Style);

impl FromLua for PictureStyle {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let mut style = Style::default();
        for pair in Table::from_lua(value, lua)?.pairs::<String, Value>() {
            let (key, value) = pair?;
            match key.as_str() {
                "area" => style.area = RectArray::from_lua(value, lua)?.0,
                "size" => style.size = Some(<[u32; 2]>::from_lua(value, lua)?.map(|side| side.max(1)).into()),
                "frames" => style.frames = Some(u32::from_lua(value, lua)?.max(1)),
                "every" => style.every = u64::from_lua(value, lua)?.max(1).into(),
                "delay" => {
                    style.seconds_per_frame = f64::from_lua(value, lua)?;
                    if !(0.0..=1e6).contains(&style.seconds_per_frame) {
                        return Err(mlua::Error::runtime("a delay is from 0 to 1000000 seconds"));
                    }
                }
                "grid" => style.grid_lines = bool::from_lua(value, lua)?,
                "trails" => style.effects = bool::from_lua(value, lua)?,
                "theme" => {
                    let name = String::from_lua(value, lua)?;
                    let theme: Theme = serde_json::from_value(name.into()).map_err(mlua::Error::runtime)?;
                    style.colours = theme.colours();
                }
                _ => return Err(mlua::Error::runtime(format!("a picture has no setting `{}`", excerpt(&key)))),
            }
        }
        Ok(Self(style))
    }
}
