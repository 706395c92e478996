//! The answer of `route`, as plain data.

use serde::{Deserialize, Serialize};

use crate::answer::{Status, Stopped, whole_if_possible};
use crate::map::{Edits, Pos};
use crate::options::Goal;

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
    /// For several people: who walks where, in order of play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<Move>>,
    /// When there is no route: what stands in the way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<Obstacle>,
    /// Why the search ended early, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stopped>,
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
}

impl Route {
    /// Each stretch that is walked, with who walks it: one for a lone walker.
    pub(crate) fn turns(&self) -> Vec<(usize, &[Pos])> {
        let team = self
            .moves
            .iter()
            .flatten()
            .map(|turn| (turn.person, &turn.path[..]));
        self.path
            .iter()
            .map(|path| (0, &path[..]))
            .chain(team)
            .collect()
    }
}
