//! What Identify has to say about a pattern, as JSON and in words.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::periodic::PeriodMap;
use crate::analysis::objects::ash::Object;
use crate::analysis::objects::names::{CommonName, known_name, object_name};
use crate::analysis::speed;
use crate::rule::Rule;
use crate::support::geometry::{Bounds, Position, Rect};
use crate::support::text::grouped;

/// What a pattern is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It comes back in the same place.
    Oscillator,
    /// It comes back in another place.
    Spaceship,
    /// It stays in place and makes objects for ever.
    Gun,
    /// It moves and makes objects for ever.
    Puffer,
    /// All its cells die.
    Dies,
    /// It ends as still lifes, oscillators and spaceships that leave each other alone.
    Stabilises,
    /// Nothing was proved within a [`Limit`].
    #[default]
    Unknown,
}

/// The limit that ended the search for an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Limit {
    /// It had run for as many generations as it was allowed.
    Generations,
    /// It had run for as long as it was allowed.
    Time,
    /// It had grown past 2^30 cells.
    Cells,
}

/// So many of one object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct ObjectCount {
    /// Catagolue's code for the object.
    pub apgcode: String,
    /// Its common name, if it has one.
    #[serde(deserialize_with = "known_name")]
    pub name: Option<CommonName>,
    /// How many there are.
    pub count: u64,
}

impl ObjectCount {
    /// Most common first.
    pub(crate) fn of(objects: impl IntoIterator<Item = Object>, rule: &Rule) -> Vec<Self> {
        let mut counts = BTreeMap::new();
        for object in objects {
            *counts.entry(object.apgcode().to_string()).or_insert(0) += 1;
        }
        let named = |(apgcode, count): (String, u64)| Self { name: object_name(&apgcode, rule), apgcode, count };
        let mut counts: Vec<_> = counts.into_iter().map(named).collect();
        counts.sort_by_key(|object| std::cmp::Reverse(object.count));
        counts
    }
}

/// What [`Pattern::identify`](crate::Pattern::identify) has proved. A fact that does not apply is `None`.
///
/// It is displayed in a few words, and serialised as `lifelike identify` prints it in JSON.
#[derive(Clone, Debug, Default, Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// What the pattern is.
    pub kind: Kind,
    /// The generations until it comes back.
    pub period: Option<u64>,
    /// The generations until it comes back in any orientation.
    #[serde(rename = "mod")]
    pub modulus: Option<u64>,
    /// How far right it moves in a period.
    pub dx: Option<i64>,
    /// How far down it moves in a period.
    pub dy: Option<i64>,
    /// Catagolue's code for it.
    pub apgcode: Option<String>,
    /// Its common name.
    #[serde(deserialize_with = "known_name")]
    pub name: Option<CommonName>,
    /// When it dies or stabilises, counted from the pattern as given.
    pub generation: Option<u64>,
    /// As the community writes it, such as `c/4 diagonal`.
    pub speed: Option<String>,
    /// The fewest cells that it was seen to have.
    pub min_population: Option<u128>,
    /// The most cells that it was seen to have.
    pub max_population: Option<u128>,
    /// The mean number of cells that change in a generation.
    pub heat: Option<f64>,
    /// The cells of an oscillator that change.
    pub rotor: Option<u128>,
    /// The cells of an oscillator that are alive throughout.
    pub stator: Option<u128>,
    /// The rotor's share of the rotor and the stator, to two decimals.
    pub volatility: Option<f64>,
    /// The share of those cells that have the whole period, to two decimals.
    pub strict_volatility: Option<f64>,
    /// Of the isotropic rules in which it runs just the same, the one with the fewest transitions.
    #[serde(serialize_with = "as_text", deserialize_with = "from_text")]
    pub min_rule: Option<Rule>,
    /// Of those rules, the one with the most transitions.
    #[serde(serialize_with = "as_text", deserialize_with = "from_text")]
    pub max_rule: Option<Rule>,
    /// The box around all its phases.
    #[serde(serialize_with = "as_corner_and_size", deserialize_with = "from_corner_and_size")]
    pub bounds: Option<Rect>,
    /// What a gun or a puffer makes in a period.
    pub emits: Option<Vec<ObjectCount>>,
    /// What a pattern that stabilises leaves, most common first.
    pub objects: Option<Vec<ObjectCount>>,
    /// How many generations were run without an answer.
    pub bound: Option<u64>,
    /// What ended the search early.
    pub limit: Option<Limit>,
    /// What else is known, or why more is not.
    pub note: Option<String>,
    /// Of an oscillator that is not too large.
    #[serde(skip)]
    pub(crate) period_map: Option<PeriodMap>,
}

impl std::fmt::Display for Finding {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.pad(&self.headline())
    }
}

fn as_text<S: Serializer>(rule: &Option<Rule>, serializer: S) -> Result<S::Ok, S::Error> {
    rule.map(|rule| rule.to_string()).serialize(serializer)
}

fn from_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Rule>, D::Error> {
    Option::<String>::deserialize(deserializer)?.map(|text| text.parse().map_err(serde::de::Error::custom)).transpose()
}

fn from_corner_and_size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Rect>, D::Error> {
    let far = |near: i64, length: u64| near.wrapping_add_unsigned(length).wrapping_sub(1);
    let rect = |Bounds { x, y, width, height }| Rect::spanning((x, y), (far(x, width), far(y, height)));
    Ok(Option::deserialize(deserializer)?.map(rect))
}

fn as_corner_and_size<S: Serializer>(rect: &Option<Rect>, serializer: S) -> Result<S::Ok, S::Error> {
    rect.map(Bounds::from).serialize(serializer)
}

impl Finding {
    pub(crate) fn repeating(kind: Kind, period: u64, displacement: Position) -> Self {
        let mut finding = Self { kind, period: Some(period), ..Self::default() };
        if displacement != (0, 0) {
            finding.dx = Some(displacement.0);
            finding.dy = Some(displacement.1);
            finding.speed = Some(speed(displacement, period));
        }
        finding
    }

    /// The answer in a few words.
    pub(crate) fn headline(&self) -> String {
        let period = grouped(self.period.unwrap_or(0));
        let generation = grouped(self.generation.unwrap_or(0));
        match self.kind {
            Kind::StillLife => "Still life".into(),
            Kind::Oscillator => format!("Oscillator of period {period}"),
            Kind::Spaceship => format!("Spaceship of period {period}"),
            Kind::Gun => format!("Gun of period {period}"),
            Kind::Puffer => format!("Puffer of period {period}"),
            Kind::Dies => format!("Dies at generation {generation}"),
            Kind::Stabilises => format!("Stabilises at generation {generation}"),
            Kind::Unknown => format!("Unknown after {} generations", grouped(self.bound.unwrap_or(0))),
        }
    }

    /// The facts that apply, each with its label.
    pub(crate) fn details(&self) -> Vec<(&'static str, String)> {
        let range =
            |(min, max)| if min == max { grouped(min) } else { format!("{} to {}", grouped(min), grouped(max)) };
        let list = |objects: &Vec<ObjectCount>| {
            let item = |object: &ObjectCount| format!("{} × {}", object.count, object.name.unwrap_or(&object.apgcode));
            objects.iter().map(item).collect::<Vec<_>>().join(", ")
        };
        let limit = |limit| match limit {
            Limit::Generations => "the limit on generations".into(),
            Limit::Time => "the limit on time".into(),
            Limit::Cells => "the limit of 2^30 cells".into(),
        };
        let final_period = if self.kind == Kind::Stabilises { self.period } else { None };
        let modulus = if self.kind == Kind::StillLife { None } else { self.modulus };
        let facts = [
            ("Name", self.name.map(String::from)),
            ("Speed", self.speed.clone()),
            ("Moves", self.dx.zip(self.dy).map(|(dx, dy)| format!("({dx}, {dy}) each period"))),
            ("Mod", modulus.map(grouped)),
            ("Final period", final_period.map(grouped)),
            ("Population", self.min_population.zip(self.max_population).map(range)),
            ("Box", self.bounds.map(|bounds| format!("{} × {}", grouped(bounds.width()), grouped(bounds.height())))),
            ("Heat", self.heat.map(|heat| format!("{heat:.1}"))),
            ("Rotor", self.rotor.map(grouped)),
            ("Stator", self.stator.map(grouped)),
            ("Volatility", self.volatility.map(|share| format!("{share:.2}"))),
            ("Strict volatility", self.strict_volatility.map(|share| format!("{share:.2}"))),
            ("Minimum rule", self.min_rule.map(|rule| rule.to_string())),
            ("Maximum rule", self.max_rule.map(|rule| rule.to_string())),
            ("apgcode", self.apgcode.clone()),
            ("Emits", self.emits.as_ref().map(list)),
            ("Leaves", self.objects.as_ref().map(list)),
            ("Ended by", self.limit.map(limit)),
            ("Note", self.note.clone()),
        ];
        facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }
}
