//! Golly's algorithms. Lifelike picks its own engine, but scripts go by the name, and the base of the step follows it.

use crate::rule::range::RangeRule;
use crate::rule::{Rule, Variant};
use crate::support::error::{Error, Result};
use crate::support::text::excerpt;

/// In the order in which Golly tries them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Algorithm {
    QuickLife,
    HashLife,
    Generations,
    LargerThanLife,
    JvN,
    Super,
    RuleLoader,
}

use Algorithm::*;

impl Algorithm {
    pub const ALL: [Self; 7] = [QuickLife, HashLife, Generations, LargerThanLife, JvN, Super, RuleLoader];

    pub fn name(self) -> &'static str {
        ["QuickLife", "HashLife", "Generations", "Larger than Life", "JvN", "Super", "RuleLoader"][self as usize]
    }

    pub fn named(name: &str) -> Result<Self> {
        let name = if name == "RuleTable" || name == "RuleTree" { "RuleLoader" } else { name };
        Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::invalid(format!("`{}` is none of {}", excerpt(name), Self::ALL.map(Self::name).join(", ")))
        })
    }

    /// The first that runs a rule. The last also stands in for the families that Golly lacks.
    pub fn first_for(rule: Rule) -> Self {
        let name = rule.unbounded().to_string();
        match rule.life_like().map(|rule| rule.variant) {
            _ if rule.definition().is_some() => RuleLoader,
            Some(Variant::TwoState) => QuickLife,
            Some(Variant::Generations(_)) => Generations,
            _ if ["History", "Super", "Investigator"].iter().any(|end| name.ends_with(end)) => Super,
            _ if rule.family::<RangeRule>().is_some() => LargerThanLife,
            _ if ["JvN29", "Nobili32", "Hutton32"].contains(&name.as_str()) => JvN,
            _ => RuleLoader,
        }
    }

    pub fn runs(self, rule: Rule) -> bool {
        match (self, Self::first_for(rule)) {
            (HashLife, QuickLife) => !rule.strobes(),
            // Golly comes with tables for these.
            (RuleLoader, QuickLife | Super) => ["B3/S23", "LifeHistory"].contains(&&*rule.unbounded().to_string()),
            (_, first) => first == self,
        }
    }

    /// What Golly switches to when it meets a rule, perhaps in a file.
    pub fn after_meeting(self, rule: Rule, file: Option<&std::path::Path>) -> Self {
        let name = file.map(|path| path.to_string_lossy().to_lowercase()).unwrap_or_default();
        let is_macrocell = name.ends_with(".mc") || name.ends_with(".mc.gz");
        match if self.runs(rule) { self } else { Self::first_for(rule) } {
            QuickLife if is_macrocell && HashLife.runs(rule) => HashLife,
            algorithm => algorithm,
        }
    }

    /// The rule that a pattern gets if this algorithm is chosen and does not run its own.
    pub fn default_rule(self) -> &'static str {
        match self {
            QuickLife | HashLife => "B3/S23",
            Generations => "12/34/3",
            LargerThanLife => "R1,C0,M0,S2..3,B3..3,NM",
            JvN => "JvN29",
            Super => "LifeSuper",
            RuleLoader => "Langtons-Loops",
        }
    }

    /// Those that hash are quickest with steps that are powers of two.
    pub fn default_base(self) -> u32 {
        if matches!(self, QuickLife | LargerThanLife) { 10 } else { 8 }
    }
}
