//! From commands to a script. One that is unknown or malformed is listed as skipped, and never an error.

use super::commands::{MOST_COMMANDS, ViewerCommand, commands_in};
use super::{CHANGING_CELLS, Interval, Label, Spot, ViewerScript};
use crate::pattern::Anchor;
use crate::support::geometry::clamped_coordinate;
use crate::support::text::{excerpt, printable};

const MOST_LABELS: usize = 20_000;
const LONGEST_LABEL: usize = 1000;
const MOST_SKIPPED: usize = 100;
const DEFAULT_LABEL_SIZE: f64 = 18.0;

/// The point so many thousandths of a cell from the middle of the anchor's corner cell.
fn spot(anchor: &Anchor, [x, y]: [i128; 2]) -> Spot {
    let cell = |corner: i64, thousandths: i128| clamped_coordinate(i128::from(corner) + thousandths / 1000);
    let near = Spot { cell: (cell(anchor.corner.0, x), cell(anchor.corner.1, y)), offset: [0.0; 2] };
    near.plus([x, y].map(|thousandths| (thousandths % 1000) as f64 / 1000.0))
}

/// The middle of the anchor's box, in thousandths of a cell from the middle of its corner cell.
pub(super) fn middle(anchor: &Anchor) -> [i128; 2] {
    anchor.size.map(|side| (i128::from(side) - 1) * 500)
}

/// Pixels a cell. A negative zoom gives cells a pixel.
fn zoom(number: f64) -> Option<f64> {
    let zoom = if number < 0.0 { -1.0 / number } else { number };
    (1e-9..=1000.0).contains(&zoom).then_some(zoom)
}

/// `Some(None)` for `OFF`.
fn count_or_off(command: &ViewerCommand) -> Option<Option<u64>> {
    if command.word(0) == "OFF" { Some(None) } else { count(command).map(Some) }
}

fn count(command: &ViewerCommand) -> Option<u64> {
    let [count] = command.numbers()?;
    (1.0..=1e15).contains(&count).then_some(count as u64)
}

fn colour(command: &ViewerCommand) -> Option<[u8; 3]> {
    if let [_, red, green, blue, ..] = command.arguments[..] {
        return Some([red.text.parse().ok()?, green.text.parse().ok()?, blue.text.parse().ok()?]);
    }
    let colour = color::parse_color(&command.word(1).to_lowercase()).ok()?.to_alpha_color::<color::Srgb>().to_rgba8();
    Some([colour.r, colour.g, colour.b])
}

/// `Some(None)` for `ALL`.
pub(super) fn span(command: &ViewerCommand) -> Option<Option<Interval>> {
    if command.word(0) == "ALL" {
        return Some(None);
    }
    let [from, to] = command.numbers()?;
    let fade = command.numbers().map_or(0.0, |[_, _, fade]| fade);
    Some(Some(Interval { from, to, fade }))
}

/// The speed of `LABELTRACK`, `TRACK` or `TRACKLOOP`.
pub(super) fn track(command: &ViewerCommand) -> Option<[f64; 2]> {
    let speed = match command.name {
        _ if command.word(0) == "FIXED" => [0.0; 2],
        "TRACKLOOP" => command.numbers().map(|[_, dx, dy]| [dx, dy])?,
        _ => command.numbers()?,
    };
    speed.iter().all(|speed| speed.abs() <= 1000.0).then_some(speed)
}

fn unquoted(text: &str) -> Option<String> {
    let text = text.strip_prefix('"')?.strip_suffix('"')?;
    let text: String = text.chars().take(LONGEST_LABEL).collect();
    let text = text.replace(['\n', '\t'], " ").replace("\\\"", "\"");
    Some(text.split("\\n").map(printable).collect::<Vec<_>>().join("\n"))
}

/// A script as far as it has been read.
struct ScriptParser<'a> {
    script: ViewerScript,
    anchor: &'a Anchor,
    /// The settings for the labels that follow.
    style: Label,
    /// In thousandths of a cell from the pattern's middle.
    camera: Option<[i128; 2]>,
    past_waypoint: bool,
}

impl ScriptParser<'_> {
    /// `None` if the command has no effect.
    fn take(&mut self, command: &ViewerCommand) -> Option<()> {
        let ViewerScript { view, playback, .. } = &mut self.script;
        let is_on = command.word(0) != "OFF";
        match command.name {
            "LABEL" => self.add_label(command)?,
            "LABELSIZE" => self.style.size = command.numbers::<1>()?[0].clamp(1.0, 128.0),
            "LABELALPHA" => self.style.alpha = command.numbers::<1>()?[0].clamp(0.0, 1.0),
            "LABELTRACK" => self.style.track = track(command)?,
            "LABELT" => self.style.span = span(command)?,
            "COLOR" | "COLOUR" if command.word(0) == "LABEL" => self.style.colour = Some(colour(command)?),
            "AUTOSTART" => playback.autostart = is_on,
            "STARTFROM" => playback.start_from = if command.word(0) == "0" { None } else { Some(count(command)?) },
            name if CHANGING_CELLS.contains(&name) => {}
            "STOP" => playback.stop_after = count_or_off(command)?,
            "LOOP" => playback.loop_after = count_or_off(command)?,
            "TRACK" => view.track = Some(track(command)?),
            "TRACKLOOP" => {
                view.track = Some(track(command)?);
                playback.loop_after = Some(count(command)?);
            }
            "T" | "PAUSE" | "POI" => {
                self.past_waypoint = true;
                return None;
            }
            "GRID" => view.grid = Some(is_on),
            _ if self.past_waypoint => return None,
            "ZOOM" | "Z" => view.zoom = Some(zoom(command.numbers::<1>()?[0])?),
            "X" | "Y" => {
                let offset = command.arguments.first()?.thousandths()?;
                self.camera.get_or_insert_default()[usize::from(command.name == "Y")] = offset;
            }
            "AUTOFIT" => view.autofit = is_on,
            "GPS" => playback.steps_per_second = Some(command.numbers::<1>()?[0].clamp(0.01, 1000.0)),
            "STEP" => playback.step = Some(count(command)?),
            _ => return None,
        }
        Some(())
    }

    fn add_label(&mut self, command: &ViewerCommand) -> Option<()> {
        let [x, y, nominal_zoom, rest @ ..] = &command.arguments[..] else { return None };
        if self.script.labels.len() == MOST_LABELS {
            return None;
        }
        self.script.labels.push(Label {
            text: rest.iter().find_map(|token| unquoted(token.text))?,
            spot: spot(self.anchor, [x.thousandths()?, y.thousandths()?]),
            zoom: zoom(nominal_zoom.number()?)?,
            ..self.style.clone()
        });
        Some(())
    }

    fn skip(&mut self, name: String) {
        if self.script.skipped.len() < MOST_SKIPPED && !self.script.skipped.contains(&name) {
            self.script.skipped.push(name);
        }
    }
}

pub(super) fn script(text: &str, anchor: &Anchor) -> ViewerScript {
    let style = Label {
        text: String::new(),
        spot: Spot::default(),
        zoom: 1.0,
        size: DEFAULT_LABEL_SIZE,
        alpha: 1.0,
        colour: None,
        track: [0.0; 2],
        span: None,
    };
    let script = ViewerScript { start: anchor.generation.clone(), ..ViewerScript::default() };
    let mut parser = ScriptParser { script, anchor, style, camera: None, past_waypoint: false };
    let commands = commands_in(text);
    for command in &commands {
        if parser.take(command).is_none() {
            let element = if command.name.starts_with("COLO") { command.word(0) } else { "" };
            parser.skip(excerpt(format!("{} {element}", command.name).trim_end()));
        }
    }
    if commands.len() == MOST_COMMANDS {
        parser.skip(format!("all after the first {MOST_COMMANDS}"));
    }
    let mut script = parser.script;
    if parser.camera.is_some() || script.view.zoom.is_some() {
        let middle = middle(anchor);
        let camera = parser.camera.unwrap_or_default();
        script.view.centre = Some(spot(anchor, [0, 1].map(|axis| middle[axis] + camera[axis])));
    }
    script
}
