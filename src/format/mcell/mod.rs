//! Mirek Wójtowicz's MCell format.

pub(super) mod rules;

use super::life;
use super::reader::Reader;
use super::text::header::Header;
use super::text::runs::{Dialect, RunDecoder};
use super::text::source::{Line, Source};
use crate::pattern::Cells;
use crate::rule::Topology;
use crate::support::error::{Error, Remedy, Result};
use crate::support::text::excerpt;
use rules::Translation;

const DISPLAY_SETTINGS: [&str; 4] = ["#SPEED", "#CCOLORS", "#COLORING", "#PALETTE"];

/// The lines that say what rule the cells are in.
#[derive(Default)]
struct RuleLines<'a> {
    game: Option<(Line<'a>, &'a str)>,
    rule: Option<(Line<'a>, String)>,
    golly_rule: Option<(Line<'a>, &'a str)>,
    board: Option<(Line<'a>, String)>,
    wraps: bool,
    /// The first active diversity, which adds or removes cells as the pattern runs, and the switch for them all.
    diversity: Option<(Line<'a>, &'a str)>,
    diversities_are_off: bool,
}

impl<'a> RuleLines<'a> {
    fn take(&mut self, line: Line<'a>, reader: &mut Reader) {
        let short_rule = line.after_tag("#R").filter(|text| reader.is_rule_line(&line, text, false));
        if let Some(game) = line.after_tag("#GAME") {
            self.game = Some((line, game));
        } else if let Some(part) = line.after_tag("#RULE").or(short_rule) {
            let (_, text) = self.rule.get_or_insert((line, String::new()));
            text.push_str(part);
        } else if let Some(name) = line.after_tag("#GOLLY") {
            self.golly_rule = Some((line, name));
        } else if let Some(size) = line.after_tag("#BOARD") {
            self.board = Some((line, size.replace(['x', 'X'], ",").replace(' ', "")));
        } else if let Some(wraps) = line.after_tag("#WRAP") {
            self.wraps = wraps != "0";
        } else if let Some(diversity) = line.after_tag("#DIV") {
            let mut fields = diversity.split(',').map(str::trim);
            let name = fields.next().unwrap_or_default();
            let is_off = fields.any(|field| field.replace(' ', "").eq_ignore_ascii_case("act=0"));
            if name.eq_ignore_ascii_case("#SYSTEM") {
                self.diversities_are_off = is_off;
            } else if !is_off {
                self.diversity.get_or_insert((line, name));
            }
            reader.leave_behind("MCell's diversities");
        } else if DISPLAY_SETTINGS.iter().any(|tag| line.after_tag(tag).is_some()) {
            reader.leave_behind("MCell's display settings");
        } else if Header::of(&line) != Some(Header::MCell) && line.text != "#N" {
            reader.note(&line);
        }
    }

    /// Sets the rule, and says how the cells are written.
    fn apply(self, reader: &mut Reader) -> Result<Dialect> {
        if let Some((line, name)) = self.diversity.filter(|_| !self.diversities_are_off && !reader.no_script) {
            let cause =
                format!("MCell's `#DIV {}` changes the cells, and Lifelike does not carry it out", excerpt(name));
            return Err(line.locate(Error::unsupported(cause).with_remedy(Remedy::SkipScript)));
        }
        let mut dialect = Dialect::MCell;
        let rule_line = self.rule.as_ref().map(|(line, _)| *line);
        let game_line = self.game.map(|(line, _)| line);
        if let Some((line, name)) = self.golly_rule {
            reader.set_rule(&line, name)?;
        } else if let Some(line) = rule_line.or(game_line) {
            let rule = self.rule.as_ref().map_or("23/3", |(_, rule)| rule);
            match rules::translate(self.game.map_or("Life", |(_, game)| game), rule) {
                Ok(Translation::Notation(text)) => reader.set_rule(&line, &text)?,
                Ok(Translation::MarkedHistory) => {
                    reader.set_rule(&line, "LifeHistory")?;
                    dialect = Dialect::MCellMarkedHistory;
                }
                Ok(Translation::Table(rule)) => reader.take_rule(&line, Ok(rule))?,
                Err(error) => reader.take_rule(&line, Err(error))?,
            }
        }
        if let Some((line, size)) = self.board {
            let surface = if self.wraps { 'T' } else { 'P' };
            let rule = Topology::parse(&format!("{surface}{size}")).and_then(|grid| reader.rule.on_grid(grid));
            reader.take_rule(&line, rule)?;
        }
        Ok(dialect)
    }
}

pub(super) fn read(source: Source, reader: &mut Reader) -> Result<Cells> {
    reader.default_to_life();
    let lines = || source.filter(|line| !line.text.is_empty());
    let has_data = |line: &Line<'_>| line.text.starts_with("#L");
    // The earliest files have the body of Life 1.05.
    if !lines().any(|line| has_data(&line)) && lines().any(|line| line.text.starts_with(['.', '*'])) {
        return life::read(source, reader);
    }
    let mut settings = RuleLines::default();
    for line in lines().filter(|line| !has_data(line)) {
        reader.reach(&line)?;
        if !line.text.starts_with('#') {
            return Err(line.error("every line of an MCell file starts with `#`"));
        }
        settings.take(line, reader);
    }
    let mut decoder = RunDecoder::new(settings.apply(reader)?);
    let mut last_line = None;
    for line in lines().filter(has_data) {
        decoder.feed(&line.text[2..], &line, reader)?;
        last_line = Some(line);
    }
    let last_line = last_line.ok_or_else(|| Error::invalid("there is no `#L` line; the file is cut short"))?;
    let cells = decoder.finish(&last_line, (0, 0))?;
    let Some(bounds) = cells.bounds() else { return Ok(cells) };
    let grid = reader.rule.topology;
    let centring = |side: u32, span: u64| match i128::from(side) {
        0 => 0,
        side => (side + 1 - i128::from(span)).div_euclid(2) - side / 2,
    };
    cells.moved(centring(grid.width, bounds.width()), centring(grid.height, bounds.height()))
}
