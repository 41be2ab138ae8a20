//! Speed as a count of generations that are due. The clock itself never changes speed.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::support::text::abbreviated;

pub(crate) const HIGHEST_STEP_POWER: u32 = 100;

/// An accelerating run doubles its stride this often.
const SECONDS_PER_DOUBLING: f64 = 0.5;
/// Guidelines on photosensitivity allow three flashes a second.
const CALM_INTERVAL: f64 = 1.0 / 3.0;

/// How often a running pattern takes a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Speed {
    StepsPerSecond(f64),
    FlatOut,
    /// The strides keep doubling, from one step at the start of the run.
    Accelerating,
}

impl Speed {
    /// The speeds that Faster and Slower go through. From 60 on, each is a whole power of two of steps in a tick.
    pub const LADDER: [Self; 16] = {
        use Speed::StepsPerSecond as Rate;
        [
            Rate(0.2),
            Rate(0.5),
            Rate(1.0),
            Rate(2.0),
            Rate(5.0),
            Rate(10.0),
            Rate(15.0),
            Rate(30.0),
            Rate(60.0),
            Rate(120.0),
            Rate(240.0),
            Rate(480.0),
            Rate(960.0),
            Rate(3840.0),
            Self::FlatOut,
            Self::Accelerating,
        ]
    };

    /// The place on the ladder, or the next one up.
    pub fn rung(self) -> usize {
        let reaches = |rung: &Self| match (*rung, self) {
            (Self::StepsPerSecond(rung), Self::StepsPerSecond(rate)) => rung >= rate,
            (rung, speed) => rung == speed || matches!(speed, Self::StepsPerSecond(_)),
        };
        Self::LADDER.iter().position(reaches).unwrap_or(0)
    }

    pub fn faster(self) -> Self {
        let is_on_rung = Self::LADDER[self.rung()] == self;
        Self::LADDER[(self.rung() + usize::from(is_on_rung)).min(Self::LADDER.len() - 1)]
    }

    pub fn slower(self) -> Self {
        Self::LADDER[self.rung().saturating_sub(1)]
    }
}

impl std::fmt::Display for Speed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::StepsPerSecond(rate) if rate < 1.0 => write!(out, "1 every {:.0} s", 1.0 / rate),
            Self::StepsPerSecond(rate) => write!(out, "{} a second", (rate * 10.0).round() / 10.0),
            Self::FlatOut => write!(out, "flat out"),
            Self::Accelerating => write!(out, "accelerating"),
        }
    }
}

/// How fast a run goes, and how far.
#[derive(Clone, Debug)]
pub(crate) struct Pace {
    pub speed: Speed,
    /// The generations in a step.
    step_size: BigUint,
    /// A run pauses on reaching this generation.
    pub stop_at: Option<BigUint>,
    /// A run goes back to the start on reaching this generation.
    pub loop_at: Option<BigUint>,
    /// Changes the picture at most three times a second, in longer strides.
    pub calm: bool,
    owed_steps: f64,
    since_last_stride: f64,
    accelerating_seconds: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self::at(Speed::StepsPerSecond(15.0))
    }
}

impl Pace {
    pub fn at(speed: Speed) -> Self {
        Self {
            speed,
            step_size: 1u8.into(),
            stop_at: None,
            loop_at: None,
            calm: false,
            owed_steps: 0.0,
            since_last_stride: 0.0,
            accelerating_seconds: 0.0,
        }
    }

    pub fn step_size(&self) -> BigUint {
        self.step_size.clone()
    }

    pub fn set_step_size(&mut self, generations: impl Into<BigUint>) {
        self.step_size = generations.into().clamp(1u8.into(), BigUint::from(1u8) << HIGHEST_STEP_POWER);
    }

    /// Doubles the step so many times, or halves it.
    pub fn scale_step(&mut self, doublings: i32) {
        let shift = doublings.unsigned_abs();
        self.set_step_size(if doublings < 0 { &self.step_size >> shift } else { &self.step_size << shift });
    }

    pub(super) fn stop_accelerating(&mut self) {
        self.accelerating_seconds = 0.0;
    }

    /// The step in a few characters: `64`, or `2^40`.
    pub fn spelled_step(&self) -> String {
        match self.step_size.bits() - 1 {
            power @ 14.. if self.step_size.count_ones() == 1 => format!("2^{power}"),
            _ => abbreviated(&self.step_size, 6),
        }
    }

    /// The least time between two pictures.
    pub(super) fn frame_interval(&self) -> f64 {
        if self.calm { CALM_INTERVAL } else { 0.0 }
    }

    /// The generations due after so many more seconds. Little of the time spent waiting for a slow step is
    /// passed in, so acceleration eases off as steps grow slow.
    pub(super) fn due_after(&mut self, seconds: f64) -> Option<BigUint> {
        let rate = if let Speed::StepsPerSecond(rate) = self.speed { rate } else { 60.0 };
        self.owed_steps += rate * seconds;
        self.since_last_stride += seconds;
        let is_accelerating = self.speed == Speed::Accelerating;
        self.accelerating_seconds = if is_accelerating { self.accelerating_seconds + seconds } else { 0.0 };
        // A tick is a whole number of nanoseconds, so it is a hair more or less than a sixtieth.
        let steps = (self.owed_steps + 1e-3).floor();
        if steps < 1.0 || self.since_last_stride < self.frame_interval() {
            return None;
        }
        let remainder = self.owed_steps - steps;
        self.owed_steps = if remainder.abs() < 1e-3 { 0.0 } else { remainder };
        self.since_last_stride = 0.0;
        let doublings = ((self.accelerating_seconds / SECONDS_PER_DOUBLING) as u32).min(HIGHEST_STEP_POWER);
        Some((self.step_size() * steps as u64) << doublings)
    }
}
