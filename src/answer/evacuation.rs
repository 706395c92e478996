//! The answer of `evacuate`, as plain data. Times are ticks: whole seconds from 0.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::{Bottleneck, Closure, Remedy, Status, whole_if_possible};
use crate::base::Stopped;
use crate::map::{Account, Edits, Element, Map, Opening, Pos, Warning};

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
    /// The least number of people who must stay: those with no way out, and those whom it closes on. `None` only
    /// if the search was stopped before that was known.
    #[serde(default)]
    pub left_behind: Option<u64>,
    /// Why no more can leave, if places close on some.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left_behind_proof: Option<Proof>,
    /// The seconds before the last person out set off.
    #[serde(default)]
    pub delay: Option<u32>,
    /// The rest of the time, in which that person walked and queued.
    #[serde(default)]
    pub movement: Option<u32>,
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
    /// What is worth widening. `None` if nothing is, as when distance sets the time, or if people are left behind
    /// by a place that closes.
    #[serde(default)]
    pub bottleneck: Option<Bottleneck>,
    /// With [`Options::sweep`](crate::Options::sweep): a row for each exit and each stair.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sweep: Vec<Closure>,
    /// With a sweep, if the status is late: a widening that meets the deadline, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to_meet_deadline: Option<Remedy>,
    /// The figures of each floor.
    #[serde(default)]
    pub floors: Vec<FloorSummary>,
    /// How each gate, flight and exit is used.
    #[serde(default)]
    pub places: Vec<PlaceUse>,
    /// `(tick, people out by then)` for each tick at which somebody gets out.
    #[serde(default)]
    pub out_over_time: Vec<(u32, u64)>,
    /// The same, if everyone took their own fastest way.
    #[serde(default)]
    pub nearest_out_over_time: Vec<(u32, u64)>,
    /// Whether the map's plans were measured, so that every narrowing limits the flow.
    #[serde(default)]
    pub measured: bool,
    /// For a map with a plan, the edition of the rules by which that was read. A result of another is to be run again.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub reading: u32,
    /// The density that the map was read with, if that was not the scenario's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub density: Option<f64>,
    /// For a drawing, why those who are `trapped` have no way out: a sentence for each cause.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub why_trapped: Vec<String>,
    /// For a drawing, the account of each floor.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ledger: Vec<Account>,
    /// The measured openings that hold people up, and so are among the `places`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub openings: Vec<Opening>,
    /// The parts of the IFC model that the map was read from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub elements: Vec<Element>,
    /// Where the model fits the map badly, with what bears on the time first.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// The same warnings, as data.
    #[serde(default)]
    pub audit: Vec<Warning>,
    /// What the time is, and is not.
    #[serde(default)]
    pub caveat: String,
    /// Every figure and rule that the answer takes for granted, in words.
    #[serde(default)]
    pub assumptions: Vec<String>,
    /// The limit that has left the bottleneck, the floors or the sweep unfinished, once the time was proven.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<Stopped>,
    /// What was closed for this answer, by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub closed: Vec<String>,
    /// Why the search ended early, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stopped>,
    /// How the map was changed after it was read.
    #[serde(default, skip_serializing_if = "Edits::is_empty")]
    pub edits: Edits,
    /// Who goes which way and when, in reading order of the starts.
    pub plan: Vec<Party>,
}

impl Evacuation {
    /// The answer before anything is known.
    pub(crate) fn undecided(map: &Map, people: u64, before: Option<f64>) -> Self {
        Self {
            status: Status::Unknown,
            time: None,
            lower_bound: Some(0),
            people,
            trapped: Vec::new(),
            left_behind: None,
            left_behind_proof: None,
            delay: None,
            movement: None,
            nearest_exit_time: None,
            before,
            out_in_time: None,
            most_out_in_time: None,
            proof: None,
            bottleneck: None,
            sweep: Vec::new(),
            to_meet_deadline: None,
            floors: Vec::new(),
            places: Vec::new(),
            out_over_time: Vec::new(),
            nearest_out_over_time: Vec::new(),
            measured: map.is_measured(),
            reading: map.reading(),
            density: map.given_density(),
            why_trapped: Vec::new(),
            ledger: Vec::new(),
            openings: Vec::new(),
            elements: Vec::new(),
            warnings: Vec::new(),
            audit: Vec::new(),
            caveat: String::new(),
            assumptions: Vec::new(),
            unfinished: None,
            closed: map.closed.clone(),
            stopped: None,
            edits: map.edits.clone(),
            plan: Vec::new(),
        }
    }
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

/// People who start on one cell and stay together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Party {
    /// Their start.
    pub from: Pos,
    /// How many they are.
    pub count: u32,
    /// The seconds before they set off.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub delay: u32,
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

/// A gate, measured opening, stairs landing or exit on somebody's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stop {
    /// A cell of the place.
    pub at: Pos,
    /// At a gate or opening of a measured plan: which of its floor's crossings they take. A corridor has many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crossing: Option<NonZeroU32>,
    /// The tick at which they get there.
    #[serde(default)]
    pub arrive: u32,
    /// The tick at which they leave it; at an exit, that at which its transit starts.
    pub tick: u32,
}

/// A minimum cut. To be out one tick sooner, each of these people must pass in one of these windows, and the
/// windows let too few through. With no window, they have too far to walk or find their way shut.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Proof {
    /// The proof in words.
    #[serde(default)]
    pub summary: String,
    /// The people on the cells of `starts`, but for any who set off early enough to avoid the windows.
    pub people: u64,
    /// The most that the windows let through, all together.
    pub capacity: u64,
    /// The largest comes first.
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
    /// At a gate or opening of a measured plan: which of its floor's crossings, as in a [`Stop`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crossing: Option<NonZeroU32>,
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
    /// Whether it is in one of the smallest sets of places whose widening shortens the time.
    pub bottleneck: bool,
    /// That of its door or stair in an IFC model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub global_id: Option<String>,
}

impl PlaceUse {
    /// A cell of the gate or exit, or of a flight's upper landing.
    pub(crate) fn owner(&self) -> Pos {
        self.to
            .filter(|to| to.floor > self.at.floor)
            .unwrap_or(self.at)
    }
}

/// The people of one floor, and its longest walk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FloorSummary {
    /// Counted from 0, the lowest.
    pub floor: u32,
    /// The name that the scenario gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The people who start on it.
    pub people: u64,
    /// The tick at which this plan has the last of them out.
    pub out: Option<u32>,
    /// A cell of each exit on it, and of each landing whose fastest way out begins with a flight.
    pub ways_out: Vec<Pos>,
    /// From the spot indoors that is furthest from all of those. `None` on a map with doors.
    pub longest_walk: Option<LongestWalk>,
}

/// A figure to compare with, and no pass or fail.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LongestWalk {
    /// From cell to cell, to a tenth of a metre.
    pub metres: f64,
    /// Where it starts.
    pub from: Pos,
    /// On a plan, that spot in its own pixels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pixel: Option<[u32; 2]>,
    /// On a drawing, that spot in its own coordinates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub point: Option<[f64; 2]>,
}
