//! Rectangles, polygons and lines, and the cells that they cover. All lengths are in cells.

use std::ops::Range;

use crate::geometry::{Bounds, Point, Segment, polygon};

/// Coordinates are cut to this, so that no sum of them overflows.
const FAR: f64 = 1e9;
/// A line this near the edge of a cell was meant to lie on it: two pixels of sixteen.
const SLACK: f64 = 0.125;

pub(super) fn whole(cells: f64) -> i64 {
    cells.clamp(-FAR, FAR).floor() as i64
}

/// The first cell whose centre is at an edge or past it.
fn first_centre_from(edge: f64) -> i64 {
    -whole(0.5 - edge)
}

/// Whether a length is a whole number of cells, as nearly as one draws by hand.
pub(super) fn is_whole(cells: f64) -> bool {
    (cells - cells.round()).abs() <= SLACK
}

/// The offsets of a level's layers, in cells.
#[derive(Default)]
pub(super) struct Offsets {
    pub of_terrain: Vec<[f64; 2]>,
    pub of_entities: Vec<[f64; 2]>,
}

fn are_in_line(one: [f64; 2], other: [f64; 2]) -> bool {
    [0, 1].iter().all(|&axis| is_whole(one[axis] - other[axis]))
}

impl Offsets {
    /// Terrain is moved to the nearest cell, so the entities that are in line with it are moved as far.
    pub(super) fn for_entities(&self, offset: [f64; 2]) -> [f64; 2] {
        let Some(terrain) = self
            .of_terrain
            .iter()
            .find(|&&terrain| are_in_line(terrain, offset))
        else {
            return offset;
        };
        [0, 1].map(|axis| offset[axis] - terrain[axis] + whole(terrain[axis] + 0.5) as f64)
    }

    /// Whether terrain with this offset is moved against any other layer.
    pub(super) fn is_out_of_line(&self, offset: [f64; 2]) -> bool {
        let mut all = self.of_terrain.iter().chain(&self.of_entities);
        !are_in_line(offset, [0.0; 2]) && !all.all(|&other| are_in_line(offset, other))
    }
}

/// A rectangle of cells on one floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Block {
    pub corner: [i64; 2],
    pub size: [i64; 2],
    pub floor: i64,
}

/// How an entity lies on its block. Points are counted from the block's corner.
#[derive(Clone, Debug)]
pub(super) enum Outline {
    /// It covers the whole block.
    Rectangle,
    /// A rectangle that holds no cell's centre. Its block is the cells that its middle lies in.
    Sliver,
    Polygon(Vec<Point>),
    Line(Vec<Point>),
    /// Words for whoever opens the map, on the whole block.
    Caption,
}

impl Block {
    pub(super) fn one(corner: [i64; 2], floor: i64) -> Self {
        Self {
            corner,
            size: [1, 1],
            floor,
        }
    }

    /// The cells whose centres lie in a rectangle. Along an axis where there is none, as for a thin door, it is
    /// the cell of the rectangle's centre.
    pub(super) fn covering(corner: [f64; 2], size: [f64; 2], floor: i64) -> (Self, Outline) {
        let mut block = Self::one([0, 0], floor);
        let mut outline = Outline::Rectangle;
        for axis in 0..2 {
            let start = first_centre_from(corner[axis]);
            let end = first_centre_from(corner[axis] + size[axis]);
            if end > start {
                block.corner[axis] = start;
                block.size[axis] = end - start;
            } else {
                block.corner[axis] = whole(corner[axis] + size[axis] / 2.0);
                // A point has no shape to lose.
                if size != [0.0; 2] {
                    outline = Outline::Sliver;
                }
            }
        }
        (block, outline)
    }

    /// The cells round some points and one more on each side, with the points counted from their corner.
    pub(super) fn round(points: &[Point]) -> (Self, Vec<Point>) {
        let Bounds { least, most } = Bounds::of(points.iter().copied()).unwrap_or_default();
        let corner = [whole(least.x) - 1, whole(least.y) - 1];
        let size = [whole(most.x) + 2 - corner[0], whole(most.y) + 2 - corner[1]];
        let origin = Point::new(corner[0] as f64, corner[1] as f64);
        let within = points.iter().map(|&point| point - origin).collect();
        (
            Self {
                corner,
                size,
                floor: 0,
            },
            within,
        )
    }

    pub(super) fn end(&self, axis: usize) -> i64 {
        self.corner[axis] + self.size[axis]
    }

    pub(super) fn span(&self, axis: usize) -> Range<i64> {
        self.corner[axis]..self.end(axis)
    }

    pub(super) fn union(&self, other: &Self) -> Self {
        let corner = [0, 1].map(|axis| self.corner[axis].min(other.corner[axis]));
        let size = [0, 1].map(|axis| self.end(axis).max(other.end(axis)) - corner[axis]);
        Self {
            corner,
            size,
            floor: self.floor,
        }
    }

    /// With one more cell on each side.
    pub(super) fn grown(&self) -> Self {
        Self {
            corner: self.corner.map(|start| start - 1),
            size: self.size.map(|length| length + 2),
            floor: self.floor,
        }
    }

    /// The cells that both have, if any.
    pub(super) fn overlap(&self, other: &Self) -> Option<Self> {
        let corner = [0, 1].map(|axis| self.corner[axis].max(other.corner[axis]));
        let size = [0, 1].map(|axis| self.end(axis).min(other.end(axis)) - corner[axis]);
        let has_cells = self.floor == other.floor && size[0] > 0 && size[1] > 0;
        has_cells.then_some(Self {
            corner,
            size,
            floor: self.floor,
        })
    }

    /// The same cells, counted from the corner of another block.
    pub(super) fn within(&self, other: &Self) -> Self {
        Self {
            corner: [0, 1].map(|axis| self.corner[axis] - other.corner[axis]),
            ..*self
        }
    }

    /// The reverse of [`Block::within`].
    pub(super) fn placed_in(&self, other: &Self) -> Self {
        Self {
            corner: [0, 1].map(|axis| self.corner[axis] + other.corner[axis]),
            floor: other.floor,
            ..*self
        }
    }
}

pub(super) fn segments_of_line(points: &[Point]) -> impl Iterator<Item = Segment> {
    points.windows(2).map(|pair| Segment::new(pair[0], pair[1]))
}

/// The runs of cells in a row whose centres a polygon holds.
pub(super) fn runs_in_row(polygon: &[Point], row: i64) -> Vec<Block> {
    let crossings = polygon::crossings(polygon, row as f64 + 0.5);
    let mut runs = Vec::new();
    for &[left, right] in crossings.as_chunks().0 {
        let start = first_centre_from(left);
        let length = first_centre_from(right) - start;
        if length > 0 {
            runs.push(Block {
                corner: [start, row],
                size: [length, 1],
                floor: 0,
            });
        }
    }
    runs
}

/// The pairs of neighbours between whose centres a segment passes, in the rows and columns of `window`.
pub(super) fn steps_crossed(segment: Segment, window: &Block) -> Vec<[[i64; 2]; 2]> {
    let mirrored = |point: Point| Point::new(point.y, point.x);
    let mut steps = Vec::new();
    for [x, y] in rows_crossed(segment, window.span(1)) {
        steps.push([[x - 1, y], [x, y]]);
    }
    let transposed = Segment::new(mirrored(segment.from), mirrored(segment.to));
    for [y, x] in rows_crossed(transposed, window.span(0)) {
        steps.push([[x, y - 1], [x, y]]);
    }
    steps
}

/// In each row whose middle a segment passes, the first cell on its right.
fn rows_crossed(segment: Segment, rows: Range<i64>) -> impl Iterator<Item = [i64; 2]> {
    let first = whole(segment.from.y.min(segment.to.y)).max(rows.start);
    let end = (whole(segment.from.y.max(segment.to.y)) + 1).min(rows.end);
    (first..end).filter_map(move |row| {
        let x = segment.crossing(row as f64 + 0.5)?;
        Some([first_centre_from(x), row])
    })
}

/// Whether a line keeps to the edges of cells, from corner to corner.
pub(super) fn runs_along_edges(line: &[Point]) -> bool {
    let is_upright = |Segment { from, to }: Segment| {
        from.x.round() == to.x.round() || from.y.round() == to.y.round()
    };
    line.iter()
        .all(|point| is_whole(point.x) && is_whole(point.y))
        && segments_of_line(line).all(is_upright)
}
