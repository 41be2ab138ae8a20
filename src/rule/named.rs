//! Rules that go by a name.

use std::sync::LazyLock;

use super::Rule;

/// A well-known rule, with a soup that shows it off.
pub(crate) struct NamedRule {
    pub name: &'static str,
    pub notation: &'static str,
    pub summary: &'static str,
    pub soup_side: u32,
    pub soup_density: f64,
}

impl NamedRule {
    pub fn rule(&self) -> Rule {
        self.notation.parse().expect("the tests read every named rule")
    }

    /// The name of a rule, on whatever grid.
    pub fn of(rule: &Rule) -> Option<&'static Self> {
        static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| NAMED_RULES.iter().map(NamedRule::rule).collect());
        NAMED_RULES.get(RULES.iter().position(|known| *known == rule.unbounded())?)
    }
}

const fn named(name: &'static str, notation: &'static str, soup: (u32, f64), summary: &'static str) -> NamedRule {
    NamedRule { name, notation, summary, soup_side: soup.0, soup_density: soup.1 }
}

#[rustfmt::skip]
pub(crate) const NAMED_RULES: &[NamedRule] = &[
    named("Life", "B3/S23", (64, 0.35), "Conway's rule: soups boil, throw off gliders and settle."),
    named("HighLife", "B36/S23", (96, 0.35), "Much like Life, but with a small pattern that copies itself."),
    named("Day & Night", "B3678/S34678", (192, 0.5), "Live and dead regions obey the same laws, and pool into blobs."),
    named("Seeds", "B2/S", (6, 0.4), "No cell survives, yet almost any spark explodes."),
    named("Life without Death", "B3/S012345678", (12, 0.3), "Cells never die; ladders race out of a growing blot."),
    named("Maze", "B3/S12345", (16, 0.4), "Grows outward into corridors."),
    named("Mazectric", "B3/S1234", (16, 0.4), "A maze with longer, straighter corridors."),
    named("Coral", "B3/S45678", (48, 0.45), "Creeps outward slowly, leaving a reef behind."),
    named("Diamoeba", "B35678/S5678", (160, 0.5), "Solid diamonds with restless edges."),
    named("Anneal", "B4678/S35678", (256, 0.5), "A twisted majority vote that rounds off every border."),
    named("Morley", "B368/S245", (96, 0.4), "Settles fast, and is rich in slow spaceships."),
    named("2x2", "B36/S125", (96, 0.35), "Patterns made of 2 × 2 blocks stay made of them."),
    named("34 Life", "B34/S34", (32, 0.4), "Three or four neighbours give life; large soups never calm down."),
    named("Replicator", "B1357/S1357", (8, 0.5), "Every pattern turns into copies of itself."),
    named("Gnarl", "B1/S1", (1, 1.0), "One cell grows into knotted squares."),
    named("DryLife", "B37/S23", (64, 0.35), "Life with one more birth, enough to keep a large soup growing."),
    named("Pedestrian Life", "B38/S23", (64, 0.35), "Life with a birth on eight neighbours."),
    named("tlife", "B3/S2-i34q", (96, 0.35), "An isotropic cousin of Life in which a small T is a spaceship."),
    named("Just Friends", "B2-a/S12", (64, 0.2), "Birth needs two neighbours that do not touch each other."),
    named("Brian's Brain", "/2/3", (48, 0.3), "Cells fire and then rest; spaceships swarm everywhere."),
    named("Star Wars", "345/2/4", (64, 0.4), "Fixed fortresses trade streams of fire."),
    named("Frogs", "12/34/3", (96, 0.35), "Small things that hop about among the debris."),
    named("Fireworks", "2/13/21", (8, 0.3), "Bursts with long, fading tails."),
    named("Hex Life", "B2/S34H", (96, 0.3), "Six neighbours: soups freeze into small spinning things."),
    named("Snowflake", "B1/S0123456H", (1, 1.0), "One cell grows six branching arms."),
    named("Fredkin", "B13/S13V", (8, 0.5), "Four neighbours; the parity rule, which copies any pattern."),
    named("Rule 30", "W30", (1, 1.0), "A one-dimensional automaton, drawn downward from one cell."),
    named("Rule 110", "W110", (1, 1.0), "A one-dimensional automaton that can compute anything."),
    named("LifeHistory", "B3/S23History", (48, 0.35), "Life that marks every cell that has ever been alive."),
];

const ALIASES: [(&str, &str); 8] = [
    ("Conway's Life", "B3/S23"),
    ("Conway", "B3/S23"),
    ("Game of Life", "B3/S23"),
    ("Conway's Game of Life", "B3/S23"),
    ("Day and Night", "B3678/S34678"),
    ("Move", "B368/S245"),
    ("Flakes", "B3/S012345678"),
    ("3-4 Life", "B34/S34"),
];

/// The notation for a name, in any letter case and with or without its spaces and punctuation.
pub(super) fn notation_for(name: &str) -> Option<&'static str> {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| !" '’&-_".contains(*c)).map(|c| c.to_ascii_lowercase())
    }
    let mut known = NAMED_RULES.iter().map(|rule| (rule.name, rule.notation)).chain(ALIASES);
    known.find(|(known, _)| letters(known).eq(letters(name))).map(|(_, notation)| notation)
}
