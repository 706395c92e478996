//! Measured openings as answers list them.

use serde::{Deserialize, Serialize};

use super::rate::LEAST_CORRIDOR;
use super::{Map, Pos, SurveyedFloor};
use crate::base::text::decimal;
use crate::geometry::free_space::narrowings::{Narrowing, Shape};
use crate::geometry::navmesh::{Passage, PassageId};
use crate::geometry::{Point, Segment};

/// A narrowing of a plan, such as a doorway, a whole corridor or the gap beside a pillar.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Opening {
    /// `the 0.9 m opening at pixel 220,110`.
    #[serde(default)]
    pub name: String,
    /// The cell by which a plan and a proof name it.
    pub at: Pos,
    /// Its clear width in metres, where it is narrowest.
    pub width: f64,
    /// Where it meets the wall on each side there, as `[x, y]` in the plan's own pixels.
    pub ends: [[f64; 2]; 2],
    /// On a drawing, the middle of that line in the drawing's own coordinates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub point: Option<[f64; 2]>,
}

impl Opening {
    pub(crate) fn span(&self) -> Segment {
        let [from, to] = self.ends.map(|[x, y]| Point::new(x, y));
        Segment::new(from, to)
    }
}

impl Map {
    /// The doorways, corridors and gaps that were measured on its plans, but for those that a gate or exit marks.
    /// The breadth of a room and gaps outdoors limit the flow too, and are not listed.
    pub fn openings(&self) -> Vec<Opening> {
        let mut openings = Vec::new();
        for floor in self
            .survey()
            .iter()
            .flat_map(|survey| survey.floors.values())
        {
            for (id, passage) in floor.navmesh.passages.iter_enumerated() {
                if passage.is_indoors && passage.narrowest.shape > Shape::Breadth {
                    openings.push(self.opening(floor, id));
                }
            }
        }
        openings
    }

    pub(crate) fn opening(&self, floor: &SurveyedFloor, id: PassageId) -> Opening {
        let Passage {
            narrowest, is_long, ..
        } = floor.navmesh.passages[id];
        let Narrowing { span, width, .. } = narrowest;
        let point = self.in_metres(floor.number, span.middle());
        let spot = match point {
            Some([x, y]) => format!("({x:.1}, {y:.1})"),
            None => format!("pixel {:.0},{:.0}", span.middle().x, span.middle().y),
        };
        let noun = if is_long && width >= LEAST_CORRIDOR {
            "corridor"
        } else {
            "opening"
        };
        let mut name = format!("the {} m {noun} at {spot}", decimal(width));
        if self.floors() > 1 {
            name += &format!(" on {}", self.floor_title(floor.number));
        }
        Opening {
            name,
            at: self.pos(floor.passage_cells[id]),
            width,
            ends: [span.from, span.to].map(|end| [end.x, end.y]),
            point,
        }
    }

    /// Where a pixel lies in the coordinates of a floor's drawing, if it has one.
    pub(crate) fn in_metres(&self, floor: u32, pixel: Point) -> Option<[f64; 2]> {
        self.sheet(floor)?.placement.in_metres(pixel)
    }
}
