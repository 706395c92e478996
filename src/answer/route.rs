//! The answer of `route`, as plain data.

use serde::{Deserialize, Serialize};

use super::story::{Story, Turn};
use super::{Event, Status, whole_if_possible};
use crate::base::{Budget, Goal, Stopped};
use crate::map::{Edits, Map, Pos};

/// The fastest way, or why there is none. It serialises to the JSON of `exeunt route --json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Route {
    /// How the search ended.
    pub status: Status,
    /// The seconds that the route takes, if one was found.
    #[serde(serialize_with = "whole_if_possible")]
    pub time: Option<f64>,
    /// No route is faster. It is `None` when there is no route at all.
    #[serde(default, serialize_with = "whole_if_possible")]
    pub lower_bound: Option<f64>,
    /// What the route does.
    pub goal: Goal,
    /// The deadline in force.
    #[serde(
        default,
        serialize_with = "whole_if_possible",
        skip_serializing_if = "Option::is_none"
    )]
    pub before: Option<f64>,
    /// For one walker: every position stood on, the start first. A jump lists the portal and then its target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<Vec<Pos>>,
    /// On a map with blocks: the chosen steps as Sokoban players write them. `l`, `u`, `r` and `d` are left, up, right
    /// and down, and a capital is a push. A route that takes a flight of stairs has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lurd: Option<String>,
    /// For several people: who walks where, in order of play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<Move>>,
    /// When there is no route: what stands in the way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<Obstacle>,
    /// Why the search ended early, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stopped>,
    /// Whether the map has a plan that was measured.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub measured: bool,
    /// How the map was changed after it was read.
    #[serde(default, skip_serializing_if = "Edits::is_empty")]
    pub edits: Edits,
}

/// One person's turn in a team.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Move {
    /// Who moves, counted from 0 in reading order of the starts.
    pub person: usize,
    /// Every position stood on, beginning where the person was.
    pub path: Vec<Pos>,
}

/// A reason why the goal cannot be reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Obstacle {
    /// The door or key, if it is about one.
    pub at: Option<Pos>,
    /// The reason, in words.
    pub message: String,
    /// The reason, as data. A result of 0.1.0 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
}

impl Obstacle {
    /// One whose message is still to be written.
    pub(crate) fn new(at: Option<Pos>, cause: Cause) -> Self {
        Self {
            at,
            message: String::new(),
            cause: Some(cause),
        }
    }
}

/// What an [`Obstacle`] is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// The map has no exit.
    NoExit,
    /// No walk leads to an exit, even with every door open.
    ExitOutOfReach,
    /// The goal asks for this key, and no walk reaches it.
    KeyOutOfReach,
    /// This door never opens.
    #[non_exhaustive]
    DoorStaysShut {
        /// The first key of which a walker has too few.
        key: String,
        /// The most of that key that a walker can have.
        available: u64,
        /// The first four cells that give that key, and that no walk reaches.
        out_of_reach: Vec<Pos>,
        /// How many more such cells there are.
        more_out_of_reach: usize,
    },
    /// Each part can be reached, but in every order the keys run out, or a step that cannot be undone comes
    /// too soon.
    KeysRunOut,
    /// Each part can be reached, but not all in one walk: a step cannot be undone.
    NoWayBack,
    /// On a map with blocks, ice, switches or the like: every state was tried, or proven lost.
    EveryWalkFails,
    /// Too few blocks can be pushed to the plates.
    TooFewBlocks,
    /// On such a map, this door or exit never opens.
    #[non_exhaustive]
    NameFallsShort {
        /// The first key, switch or plate of which a walker has too few.
        name: String,
        /// The most of it that a walker can have.
        available: u64,
    },
}

impl Route {
    /// The answer before anything is known.
    pub(crate) fn undecided(map: &Map, goal: Goal, before: Option<f64>) -> Self {
        Self {
            status: Status::Unknown,
            time: None,
            lower_bound: Some(0.0),
            goal,
            before,
            path: Some(Vec::new()),
            lurd: None,
            moves: None,
            obstacles: Vec::new(),
            stopped: None,
            measured: map.is_measured(),
            edits: map.edits.clone(),
        }
    }

    /// What happens along the route, in order. `map` is the one that it was found on.
    ///
    /// ```
    /// use exeunt::{Action, Map, Options};
    ///
    /// let map: Map = "a.@A^".parse()?;
    /// let events = exeunt::route(&map, &Options::new())?.events(&map);
    /// assert_eq!((events[0].action, events[0].step), (Action::Takes, 2));
    /// # Ok::<(), exeunt::Error>(())
    /// ```
    pub fn events(&self, map: &Map) -> Vec<Event> {
        Budget::unlimited(|budget| Story::of(map, &self.turns(), budget))
            .events
            .into_vec()
    }

    /// Each stretch that is walked: one for a lone walker.
    pub(crate) fn turns(&self) -> Vec<Turn<'_>> {
        let mut turns = Vec::new();
        if let Some(path) = &self.path {
            turns.push(Turn { person: 0, path });
        }
        for Move { person, path } in self.moves.iter().flatten() {
            turns.push(Turn {
                person: *person,
                path,
            });
        }
        turns
    }
}
