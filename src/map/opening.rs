//! Measured openings as answers list them, and the gates that they become.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Anchors, Gate, Kind, Map, Narrowing, Origin, Pos, Shape, Timetable};
use crate::base::text::decimal;
use crate::base::{Budget, Error, Result};
use crate::geometry::{Point, Segment};

/// A narrowing of a plan, such as a doorway, a corridor or the gap beside a pillar.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Opening {
    /// `the 0.9 m opening at pixel 220,110`.
    #[serde(default)]
    pub name: String,
    /// A cell of it. In an answer, the one by which the plan and the proof name it.
    pub at: Pos,
    /// Its clear width in metres.
    pub width: f64,
    /// Where it meets the wall on each side, as `[x, y]` in the plan's own pixels.
    pub ends: [[f64; 2]; 2],
    /// On a drawing, its middle in the drawing's own coordinates.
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
        let narrowings = self
            .survey()
            .into_iter()
            .flat_map(|survey| &survey.narrowings);
        let notable =
            narrowings.filter(|narrowing| narrowing.is_indoors && narrowing.shape > Shape::Breadth);
        notable.map(|narrowing| self.opening(narrowing)).collect()
    }

    pub(crate) fn opening(&self, narrowing: &Narrowing) -> Opening {
        let Narrowing {
            floor, span, width, ..
        } = *narrowing;
        let middle = self
            .sheet(floor)
            .map(|sheet| sheet.placement.to_cells(span.middle()))
            .unwrap_or_default();
        Opening {
            name: format!("the {}", self.opening_label(floor, span, width)),
            at: Pos::from([middle.x as u32, middle.y as u32, floor]),
            width,
            ends: [span.from, span.to].map(|end| [end.x, end.y]),
            point: self.in_metres(floor, span.middle()),
        }
    }

    /// Where a pixel lies in the coordinates of a floor's drawing, if it has one.
    pub(crate) fn in_metres(&self, floor: u32, pixel: Point) -> Option<[f64; 2]> {
        self.sheet(floor)?.placement.in_metres(pixel)
    }

    fn opening_label(&self, floor: u32, span: Segment, width: f64) -> String {
        let Point { x, y } = span.middle();
        let spot = match self.in_metres(floor, span.middle()) {
            Some([x, y]) => format!("({x:.1}, {y:.1})"),
            None => format!("pixel {x:.0},{y:.0}"),
        };
        let label = format!("{} m opening at {spot}", decimal(width));
        if self.floors() > 1 {
            format!("{label} on {}", self.floor_title(floor))
        } else {
            label
        }
    }

    /// The map with a gate on each of these openings, in their order. Also sets each one's `at` to the first cell
    /// of its gate, and drops those that find no cell.
    ///
    /// A gate may take cells on which people start. They are then on `self` alone.
    pub(crate) fn with_openings(
        &self,
        openings: &mut Vec<Opening>,
        budget: &Budget,
    ) -> Result<Cow<'_, Self>> {
        if openings.is_empty() {
            return Ok(Cow::Borrowed(self));
        }
        let mut map = self.clone();
        budget.spend(map.cells.len() / 8)?;
        for mut opening in std::mem::take(openings) {
            let floor = opening.at.floor;
            let (Some(survey), Some(sheet)) = (self.survey(), self.sheet(floor)) else {
                return Err(Error::new(format!("floor {floor} has no measured plan")));
            };
            let anchors = Anchors {
                floor,
                placement: sheet.placement,
                moved: &survey.anchors,
            };
            let crossings = anchors.crossings(&map, opening.span());
            budget.poll()?;
            let cells = map.cells_to_bar(&crossings, |_| false);
            let Some(&first) = cells.first() else {
                continue;
            };
            let gate = Gate {
                rate: Some(self.flows.door.rate_of_measured(opening.width)),
                timetable: Timetable::default(),
            };
            let label = self.opening_label(floor, opening.span(), opening.width);
            let tile = map.add_tile(Kind::Gate(gate), Some(label))?;
            map.tiles[tile].origin = Origin::Opening;
            for cell in cells {
                map.cells[cell] = tile;
            }
            opening.at = map.pos(first);
            openings.push(opening);
        }
        Ok(Cow::Owned(map))
    }
}
