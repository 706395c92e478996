//! Finds the ways into a building that are neither doors nor openings, but gaps between its walls.
//!
//! Air that is too broad for any gap is let in from all sides. A gap is where it stops short of a floor.

use super::doorways::{Doorway, NARROWEST};
use crate::algo::flood::groups;
use crate::base::{Budget, Limited};
use crate::geometry::polygon::RotatedRect;
use crate::geometry::{Point, Segment};
use crate::read::cad::canvas::Frame;
use crate::read::cad::height_field::{HEADROOM, HeightField, Millimetres, metres};
use crate::read::cad::outdoors::{Outdoors, SQUARE, Square};

/// In metres. A wider gap with no lintel is a missing wall, which is no exit.
const WIDEST: f64 = 2.5;
/// The squares from the middle of the broad air to its sides.
const REACH: usize = (WIDEST / SQUARE / 2.0) as usize + 1;
/// The square metres of floor behind a gap, for it to lead into anything.
const LEAST_BEHIND: f64 = 4.0;
/// A jamb is looked for within so many metres of each end of a gap.
const JAMB_WITHIN: f64 = 0.7;

pub(super) struct Finder<'a> {
    pub field: &'a HeightField,
    pub frame: Frame,
    /// That of the level.
    pub height: Millimetres,
    pub budget: &'a Budget,
}

impl Finder<'_> {
    /// Shuts the gaps, and returns those that one can walk through.
    pub(super) fn shut_gaps(&self, outdoors: &mut Outdoors) -> Limited<Vec<Doorway>> {
        let is_aired = broad_air(outdoors, self.budget)?;
        let is_behind: Vec<bool> = (0..is_aired.len())
            .map(|index| !is_aired[index] && !outdoors.squares[index].contains(Square::WALL))
            .collect();
        let is_front = |index: usize| {
            is_behind[index] && outdoors.beside(index).iter().any(|&next| is_aired[next])
        };
        let around = |index: usize| {
            let sides = outdoors.beside(index);
            let corners = [0, 1, 2, 3].map(|side| outdoors.beside(sides[side])[(side + 1) % 4]);
            sides.into_iter().chain(corners)
        };
        let fronts = groups(is_aired.len(), is_front, around, self.budget)?;
        if fronts.is_empty() {
            return Ok(Vec::new());
        }
        let mut leads_in = vec![false; is_aired.len()];
        for pocket in groups(
            is_aired.len(),
            |index| is_behind[index],
            |index| outdoors.beside(index),
            self.budget,
        )? {
            let floor = pocket
                .iter()
                .filter(|&&index| outdoors.squares[index].contains(Square::FLOOR))
                .count();
            let is_room =
                floor as f64 * SQUARE * SQUARE >= LEAST_BEHIND && 2 * floor >= pocket.len();
            pocket
                .into_iter()
                .for_each(|index| leads_in[index] = is_room);
        }
        let mut archways = Vec::new();
        for front in fronts.into_iter().filter(|front| leads_in[front[0]]) {
            self.budget.poll()?;
            let centres: Vec<Point> = front.iter().map(|&index| outdoors.centre(index)).collect();
            let line = RotatedRect::round(&centres).middle_line();
            let lintels = front
                .iter()
                .filter(|&&index| outdoors.squares[index].contains(Square::LINTEL))
                .count();
            let gap = if front.len() > 1 {
                self.between_jambs(line)
            } else {
                None
            };
            let width = gap.map_or(line.length(), Segment::length) * self.frame.scale;
            if width > WIDEST && 2 * lintels < front.len() {
                continue;
            }
            archways.extend(
                gap.filter(|_| width >= NARROWEST)
                    .map(|gap| self.doorway(gap)),
            );
            for index in front {
                outdoors.squares[index].insert(Square::WALL);
            }
        }
        Ok(archways)
    }

    /// The shortest line from matter near one end of a line to matter near the other, in pixels.
    fn between_jambs(&self, line: Segment) -> Option<Segment> {
        let is_matter = |x: usize, y: usize| {
            !self
                .field
                .has_room(Point::new(x as f64, y as f64), self.height)
        };
        let reach = (JAMB_WITHIN / self.frame.scale) as usize;
        let jamb = |end: Point, is_last: bool| {
            let around =
                |pixel: f64| (pixel as usize).saturating_sub(reach).max(1)..pixel as usize + reach;
            let mut points = Vec::new();
            for (x, y) in around(end.y).flat_map(|y| around(end.x).map(move |x| (x, y))) {
                let centre = Point::new(x as f64 + 0.5, y as f64 + 0.5);
                let is_on_face = || {
                    [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
                        .iter()
                        .any(|&(x, y)| !is_matter(x, y))
                };
                if (line.share_of(centre) > 0.5) == is_last && is_matter(x, y) && is_on_face() {
                    points.push(centre);
                }
            }
            points
        };
        let (firsts, lasts) = (jamb(line.from, false), jamb(line.to, true));
        let lines = firsts
            .iter()
            .flat_map(|&from| lasts.iter().map(move |&to| Segment::new(from, to)));
        Some(
            lines
                .min_by(|a, b| a.length().total_cmp(&b.length()))?
                .extended(-0.5),
        )
    }

    fn doorway(&self, gap: Segment) -> Doorway {
        let ends = [gap.from, gap.to].map(|end| self.frame.point(end));
        let foot = metres(self.height);
        Doorway {
            part: None,
            is_door: false,
            hole: RotatedRect::round(&ends).grown(0.0, 0.05),
            heights: foot..foot + metres(HEADROOM),
            is_hatch: false,
            has_threshold: false,
            walls: Vec::new(),
        }
    }
}

/// Whether each square is reached from the picture's edge by a square of air that fits through no gap.
fn broad_air(outdoors: &Outdoors, budget: &Budget) -> Limited<Vec<bool>> {
    let is_barrier: Vec<bool> = outdoors
        .squares
        .iter()
        .map(|square| square.intersects(Square::WALL | Square::LINTEL))
        .collect();
    let is_near_barrier = widened(outdoors, is_barrier.clone(), |_| true, REACH - 1, budget)?;
    let is_on_edge = |index: usize| outdoors.beside(index).contains(&index);
    let middles = outdoors.reached(
        outdoors.edge(),
        |index| !is_near_barrier[index] || is_on_edge(index),
        budget,
    )?;
    widened(
        outdoors,
        middles,
        |index| !is_barrier[index],
        REACH - 1,
        budget,
    )
}

/// Spreads some squares so far along the rows, and then along the columns, over those that pass a test.
fn widened(
    outdoors: &Outdoors,
    mut is_marked: Vec<bool>,
    is_open: impl Fn(usize) -> bool,
    reach: usize,
    budget: &Budget,
) -> Limited<Vec<bool>> {
    let (columns, rows) = (outdoors.columns, is_marked.len() / outdoors.columns);
    budget.spend(8 * is_marked.len())?;
    for (lines, length, line_stride, stride) in
        [(rows, columns, columns, 1), (columns, rows, 1, columns)]
    {
        let before = is_marked.clone();
        for (line, is_backwards) in (0..lines).flat_map(|line| [(line, false), (line, true)]) {
            let mut left = 0;
            for place in 0..length {
                let index = line * line_stride
                    + stride
                        * if is_backwards {
                            length - 1 - place
                        } else {
                            place
                        };
                if before[index] {
                    left = reach;
                } else if left > 0 && is_open(index) {
                    is_marked[index] = true;
                    left -= 1;
                } else {
                    left = 0;
                }
            }
        }
    }
    Ok(is_marked)
}
