//! The account of a drawing: what became of all its floor, its doors to the outside, its stairs and its elements.

use serde::{Deserialize, Serialize};

use super::Map;

/// How one floor of a drawing was read. Lengths are in metres, in the drawing's own coordinates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Account {
    /// The floor.
    pub floor: u32,
    /// The name of its storey.
    pub name: String,
    /// All its floor. That is the sum of `with_people` and `without_people`.
    pub square_metres: f64,
    /// The square metres that have people.
    pub with_people: f64,
    /// How many they are.
    pub people: u64,
    /// The rest of its floor, by the reason.
    pub without_people: Vec<EmptyFloor>,
    /// Each door and archway that leads outside.
    pub doors: Vec<OutsideDoor>,
    /// Each stair and ramp that has its upper end here.
    pub stairs: Vec<StairLink>,
    /// The elements that stand here, by their IFC class or their layer.
    pub classes: Vec<ClassCount>,
}

/// Floor on which nobody starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EmptyFloor {
    /// The reason.
    pub why: WhyEmpty,
    /// How much it is.
    pub square_metres: f64,
}

/// Why nobody starts on some floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WhyEmpty {
    /// It is in the open air.
    Outdoors,
    /// It is a shaft, a roof or a cupboard that nobody can enter.
    CannotBeEntered,
    /// It lies in a doorway, or is a sliver between a room and its walls.
    Slivers,
    /// No count or density is given for it.
    NoFigure,
    /// Its count or density is 0.
    CountIsZero,
    /// The scenario closes its room.
    Closed,
}

/// A door or archway between indoors and outdoors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OutsideDoor {
    /// Its name in reports.
    pub name: String,
    /// Its `GlobalId`, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub global_id: Option<String>,
    /// A point just inside it.
    pub point: [f64; 2],
    /// Its clear width.
    pub width: f64,
    /// Whether it is an exit.
    pub is_exit: bool,
    /// The reason for that.
    pub why: WhyExit,
}

/// Why a door to the outside is an exit, or is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WhyExit {
    /// It leads to the open ground.
    OpenGround,
    /// The scenario says so.
    Scenario,
    /// It is drawn on a layer of exits.
    Layer,
    /// It is on a layer of exits, but lies in no opening.
    InNoOpening,
    /// It is above or below the ground.
    OffTheGround,
    /// It leads into a yard, or on to a balcony, that is fenced in.
    FencedIn,
    /// It leads to an outside stair, whose foot is the exit.
    OutsideStair,
    /// It is a revolving door.
    Revolving,
    /// It is a roller gate.
    RollerGate,
    /// It is too low, too narrow or too far above the floor to walk through.
    Hatch,
    /// Something stands in it.
    Blocked,
    /// Its `FireExit` is false, and that of another door is true.
    NoFireExit,
}

/// A stair or ramp, and what it joins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StairLink {
    /// Its name in reports.
    pub name: String,
    /// Whether it is a ramp.
    pub is_ramp: bool,
    /// The floors at its two ends, the upper first. It has one if it leads out, and none if nobody can use it.
    pub joins: Vec<u32>,
    /// Its clear width where it is narrowest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<f64>,
    /// The people a second whom it passes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rate: Option<f64>,
}

/// What became of the elements of one class. `count` is the sum of the others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClassCount {
    /// Such as `IfcWall`, or the name of a layer.
    pub class: String,
    /// All of them.
    pub count: u64,
    /// Those that stand in the way.
    pub block: u64,
    /// Those that people walk on.
    pub carry: u64,
    /// Those that only name, mark or cut something: spaces, doors, openings, and wholes that are made of parts.
    pub mark: u64,
    /// Those that are ignored, hidden, or have no body that could be read.
    pub left_out: u64,
}

impl Account {
    /// The sums are made from rounded figures, so that they add up as they are printed.
    pub(crate) fn add_floor(&mut self, square_metres: f64, why_empty: Option<WhyEmpty>) {
        let add = |sum: &mut f64| {
            *sum = ((100.0 * *sum).round() + (100.0 * square_metres).round()) / 100.0;
        };
        add(&mut self.square_metres);
        let Some(why) = why_empty else {
            return add(&mut self.with_people);
        };
        let index = self.without_people.partition_point(|empty| empty.why < why);
        let known = self.without_people.get(index);
        if known.is_none_or(|empty| empty.why != why) {
            let square_metres = 0.0;
            self.without_people
                .insert(index, EmptyFloor { why, square_metres });
        }
        add(&mut self.without_people[index].square_metres);
        self.without_people
            .retain(|empty| empty.square_metres > 0.0);
    }
}

impl Map {
    /// An account of each floor of the drawing that it was read from, if it was.
    pub fn ledger(&self) -> &[Account] {
        self.plans.as_ref().map_or(&[], |plans| &plans.ledger)
    }
}
