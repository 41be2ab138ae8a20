//! What the library's patterns do.

use serde::Deserialize;

use crate::analysis::speed;
use crate::support::text::counted;

/// What an entry claims to do. The tests hold it to that.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum Behaviour {
    StillLife,
    Oscillator {
        period: u64,
    },
    Spaceship {
        period: u64,
        dx: i64,
        dy: i64,
    },
    Gun {
        period: u64,
    },
    Puffer {
        period: u64,
        dx: i64,
        dy: i64,
    },
    Dies {
        generation: u64,
    },
    Stabilises {
        generation: u64,
    },
    Quadratic,
    Replicator {
        period: u64,
    },
    /// A copy appears beside the original, which goes on working.
    Reproduces {
        period: u64,
    },
    /// In the long run it gains so many cells in each period.
    Grows {
        period: u64,
        cells: u64,
    },
    /// It turns the glider that is on its way in.
    Reflector {
        degrees: u16,
        period: u64,
    },
    /// It destroys the gliders that are on their way in.
    Eater {
        gliders: u64,
    },
    /// It makes a Herschel of the signal that is on its way in.
    Conduit {
        generations: u64,
    },
}

impl std::fmt::Display for Behaviour {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::StillLife => write!(out, "still life"),
            Self::Oscillator { period } => write!(out, "oscillator, period {period}"),
            Self::Spaceship { period, dx, dy } => write!(out, "spaceship, {}", speed((dx, dy), period)),
            Self::Gun { period } => write!(out, "gun, period {period}"),
            Self::Puffer { period, dx, dy } => write!(out, "puffer, {}", speed((dx, dy), period)),
            Self::Dies { generation } => write!(out, "dies at generation {generation}"),
            Self::Stabilises { generation } => write!(out, "stabilises at generation {generation}"),
            Self::Quadratic => write!(out, "grows quadratically"),
            Self::Replicator { period } | Self::Reproduces { period } => {
                write!(out, "copies itself in {period} generations")
            }
            Self::Grows { period, cells } => write!(out, "gains {} every {period} generations", counted(cells, "cell")),
            Self::Reflector { degrees, period: 1 } => write!(out, "stable reflector, {degrees}°"),
            Self::Reflector { degrees, period } => write!(out, "reflector, {degrees}°, period {period}"),
            Self::Eater { gliders } => write!(out, "eats {}", counted(gliders, "glider")),
            Self::Conduit { generations } => write!(out, "gives a Herschel at generation {generations}"),
        }
    }
}
