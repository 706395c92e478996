//! The answer of `evacuate`, as plain data. Times are ticks: whole seconds from 0.

use serde::{Deserialize, Serialize};

use crate::answer::{Status, Stopped, whole_if_possible};
use crate::map::{Edits, Pos};

/// The least time to get everyone out, with a plan and a proof. It serialises to the JSON of
/// `exeunt evacuate --json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evacuation {
    /// How the search ended.
    pub status: Status,
    /// The tick at which the last person who can get out is out.
    pub time: Option<u32>,
    /// No plan is faster.
    #[serde(default)]
    pub lower_bound: Option<u32>,
    /// Everyone on the map, the trapped too.
    pub people: u64,
    /// The start cells with no way out.
    pub trapped: Vec<Pos>,
    /// The time if everyone took their own fastest way and queued in order of arrival.
    #[serde(default)]
    pub nearest_exit_time: Option<u32>,
    /// The deadline in force.
    #[serde(
        default,
        serialize_with = "whole_if_possible",
        skip_serializing_if = "Option::is_none"
    )]
    pub before: Option<f64>,
    /// With a deadline: the people whom this plan has out before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub out_in_time: Option<u64>,
    /// With a deadline: the most people whom any plan has out before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most_out_in_time: Option<u64>,
    /// Why one tick less is impossible.
    #[serde(default)]
    pub proof: Option<Proof>,
    /// How each gate, flight and exit is used.
    #[serde(default)]
    pub places: Vec<PlaceUse>,
    /// `(tick, people out by then)` for each tick at which somebody gets out.
    #[serde(default)]
    pub out_over_time: Vec<(u32, u64)>,
    /// The same, if everyone took their own fastest way.
    #[serde(default)]
    pub nearest_out_over_time: Vec<(u32, u64)>,
    /// Where the model fits the map badly.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// The same warnings, as data.
    #[serde(default)]
    pub audit: Vec<Warning>,
    /// What the time is, and is not.
    #[serde(default)]
    pub caveat: String,
    /// Why the search ended early, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stopped>,
    /// How the map was changed after it was read.
    #[serde(default, skip_serializing_if = "Edits::is_empty")]
    pub edits: Edits,
    /// Who goes which way and when, in reading order of the starts.
    pub plan: Vec<Party>,
}

/// People who start on one cell and stay together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Party {
    /// Their start.
    pub from: Pos,
    /// How many they are.
    pub count: u32,
    /// Each place on their way. The last is the exit.
    pub stops: Vec<Stop>,
    /// The tick at which they are out.
    pub out: u32,
}

impl Party {
    /// The memory that it takes, with what the allocator adds to its list of stops.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.stops[..]) + 24
    }
}

/// A gate, stairs landing or exit on somebody's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stop {
    /// A cell of the place.
    pub at: Pos,
    /// The tick at which they get there.
    #[serde(default)]
    pub arrive: u32,
    /// The tick at which they leave it; at an exit, that at which its transit starts.
    pub tick: u32,
}

/// A minimum cut. To be out one tick sooner, each of these people must pass in one of these windows, and the
/// windows let fewer through. With no window, they have too far to walk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Proof {
    /// The proof in words.
    #[serde(default)]
    pub summary: String,
    /// The people on the cells of `starts`.
    pub people: u64,
    /// The most that the windows let through, all together.
    pub capacity: u64,
    /// The bottleneck.
    pub windows: Vec<Window>,
    /// Where the people start.
    pub starts: Vec<Pos>,
}

/// Some ticks at a gate, an exit or a flight of stairs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Window {
    /// A cell of the gate or exit, or of the landing that the flight leaves.
    pub at: Pos,
    /// For a flight, a cell of the landing that it leads to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Pos>,
    /// The first tick.
    pub first: u32,
    /// The last tick.
    pub last: u32,
    /// The most people who can start through in those ticks.
    pub capacity: u64,
}

/// How the plan uses a gate, an exit, or a flight of stairs in one direction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlaceUse {
    /// Its label, or its kind and position.
    pub name: String,
    /// A cell of the gate or exit, or of the landing that the flight leaves.
    pub at: Pos,
    /// For a flight, a cell of the landing that it leads to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Pos>,
    /// The people who pass.
    pub count: u64,
    /// The ticks at which somebody queues for it, starts through it, or takes up its capacity.
    pub busy: u32,
    /// The most people who are left waiting at one tick.
    pub longest_queue: u64,
    /// Whether the proof has a window here.
    pub bottleneck: bool,
}

/// A spot at which the model fits the map badly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Warning {
    /// What is wrong.
    #[serde(flatten)]
    pub concern: Concern,
    /// A cell of the place.
    pub at: Pos,
    /// The warning in words.
    #[serde(default)]
    pub message: String,
}

/// What a [`Warning`] is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Concern {
    /// A gate or landing is too large to count as a point that is crossed for free.
    #[non_exhaustive]
    LongPlace {
        /// Its length or depth, whichever is more.
        metres: f64,
    },
    /// Stairs have none on the same cells of the floor above or below.
    StairsLeadNowhere,
}
