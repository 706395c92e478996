//! The pixels of some steps as a graph, and the room that there is on each. A stair may wind over itself, so they are
//! no picture.

use rustc_hash::FxHashMap;

use super::super::patches::END_STEP;
use super::Surveyor;
use crate::algo::flood::mark;
use crate::algo::queue::{Fifo, Heap};
use crate::base::{Budget, Held, Limited};
use crate::geometry::Point;
use crate::read::cad::height_field::Millimetres;

/// Right, left, down and up.
pub(super) const WAYS: [[isize; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];
/// An edge that follows a row for so many pixels lies half a pixel before the centres beyond it, on average. The nearest
/// centre beyond a slanted edge is all but on it, which leaves so much more of a pixel.
const STRAIGHT_EDGE: usize = 8;
const SLANT: f64 = 0.35;
/// A pixel, and its entries in the tables of the searches.
const BYTES_A_NODE: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Node(u32),
    /// With the span of that floor.
    Floor(u32),
    /// A wall, a handrail or a drop.
    Edge,
    /// The way on from the last step of a stair that ends on nothing.
    Open,
}

pub(super) struct Node {
    pub pixel: [usize; 2],
    pub span: usize,
    pub z: Millimetres,
    /// In the order of [`WAYS`].
    pub sides: [Side; 4],
}

pub(super) struct Pixels {
    pub nodes: Vec<Node>,
    _memory: Held,
}

impl Node {
    pub(super) fn centre(&self) -> Point {
        Point::new(self.pixel[0] as f64 + 0.5, self.pixel[1] as f64 + 0.5)
    }

    /// The pixel so many away in one of the [`WAYS`].
    pub(super) fn away(&self, way: usize, pixels: isize) -> [usize; 2] {
        [0, 1].map(|axis| {
            self.pixel[axis]
                .wrapping_add_signed(pixels * WAYS[way][axis])
                .min(u32::MAX as usize - 1)
        })
    }

    pub(super) fn neighbour(&self, way: usize) -> Option<usize> {
        match self.sides[way] {
            Side::Node(node) => Some(node as usize),
            _ => None,
        }
    }

    pub(super) fn neighbours(&self) -> impl Iterator<Item = usize> {
        (0..4).filter_map(|way| self.neighbour(way))
    }

    /// The span of a floor that is one step from it.
    pub(super) fn floor(&self) -> Option<usize> {
        self.sides.iter().find_map(|&side| match side {
            Side::Floor(span) => Some(span as usize),
            _ => None,
        })
    }
}

impl Pixels {
    /// `is_floor` is by patch.
    pub(super) fn new(
        surveyor: &Surveyor<'_>,
        spans: &[usize],
        is_floor: &[bool],
    ) -> Limited<Self> {
        let Surveyor {
            field,
            patches,
            budget,
            ..
        } = *surveyor;
        let count: usize = spans.iter().map(|&span| field.spans[span].pixels()).sum();
        let memory = budget.hold(BYTES_A_NODE * count)?;
        let mut nodes = Vec::with_capacity(count);
        let mut first_nodes = FxHashMap::default();
        for &span in spans {
            let run = field.spans[span];
            first_nodes.insert(span, nodes.len());
            let node = |x| Node {
                pixel: [x, run.row as usize],
                span,
                z: run.value.floor,
                sides: [Side::Edge; 4],
            };
            nodes.extend(run.columns().map(node));
        }
        // The span that was last found in each way, as the next pixel mostly has the same.
        let mut last = [(usize::MAX, 0); 4];
        for node in &mut nodes {
            budget.step()?;
            for (way, last) in last.iter_mut().enumerate() {
                let [x, y] = node.away(way, 1);
                let holds = |span: &usize| {
                    field.spans[*span].row as usize == y
                        && field.spans[*span].columns().contains(&x)
                };
                let known = [node.span, last.1]
                    .into_iter()
                    .take(1 + usize::from(last.0 == node.span))
                    .find(holds);
                let Some(span) = known.or_else(|| field.below([x, y], node.z + END_STEP)) else {
                    continue;
                };
                *last = (node.span, span);
                if !patches.is_step(field.spans[node.span].value, field.spans[span].value) {
                    continue;
                }
                if let Some(first) = first_nodes.get(&span) {
                    node.sides[way] =
                        Side::Node((first + x - field.spans[span].start as usize) as u32);
                } else if patches.of(span).is_some_and(|patch| is_floor[patch]) {
                    node.sides[way] = Side::Floor(span as u32);
                }
            }
        }
        Ok(Self {
            nodes,
            _memory: memory,
        })
    }

    /// The nodes that share only a corner with one.
    pub(super) fn diagonals(&self, node: usize) -> impl Iterator<Item = usize> {
        let by = move |one: usize, other: usize| {
            self.nodes[self.nodes[node].neighbour(one)?].neighbour(other)
        };
        let corners = [(0, 2), (0, 3), (1, 2), (1, 3)].into_iter();
        corners.filter_map(move |(one, other)| by(one, other).or_else(|| by(other, one)))
    }

    /// Whether the edge in one way from a node follows a row or a column for some length.
    fn is_straight(&self, node: usize, way: usize) -> bool {
        let length = |along: usize| {
            let onwards = std::iter::successors(self.nodes[node].neighbour(along), |&next| {
                self.nodes[next].neighbour(along)
            });
            onwards
                .take(STRAIGHT_EDGE)
                .take_while(|&next| self.nodes[next].sides[way] == Side::Edge)
                .count()
        };
        let along = if way < 2 { 2 } else { 0 };
        length(along) + length(along + 1) >= STRAIGHT_EDGE
    }

    /// The width of the way at each node, in pixels, if people keep `margin` from the edge in each of its ways. It is
    /// true on the middle line, and less on either side of that.
    pub(super) fn widths(
        &self,
        margin: impl Fn(&Node, usize) -> f64,
        budget: &Budget,
    ) -> Limited<Vec<f64>> {
        // The room round each node, and the centre and margin of the pixel that limits it.
        let mut room = vec![(f64::INFINITY, Point::default(), 0.0); self.nodes.len()];
        let mut queue = Fifo::new(budget);
        for (index, node) in self.nodes.iter().enumerate() {
            for way in (0..4).filter(|&way| node.sides[way] == Side::Edge) {
                let margin = margin(node, way)
                    - if self.is_straight(index, way) {
                        0.0
                    } else {
                        SLANT
                    };
                if 0.5 - margin < room[index].0 {
                    let outside =
                        node.centre() + Point::new(WAYS[way][0] as f64, WAYS[way][1] as f64);
                    room[index] = (0.5 - margin, outside, margin);
                    queue.push(index);
                }
            }
        }
        while let Some(index) = queue.pop()? {
            let (_, outside, margin) = room[index];
            for next in self.nodes[index].neighbours() {
                let offset = self.nodes[next].centre() - outside;
                let own = offset.dot(offset).sqrt() - 0.5 - margin;
                if own < room[next].0 - 0.01 {
                    room[next] = (own, outside, margin);
                    queue.push(next);
                }
            }
        }
        // The middle line passes between a node and one of its neighbours.
        let width = |(index, node): (usize, &Node)| {
            let own = room[index].0;
            let beside = |way: usize| match node.sides[way] {
                Side::Node(next) => room[next as usize].0,
                Side::Edge => own - 1.0,
                Side::Floor(_) | Side::Open => own,
            };
            own + 1.0 + beside(0).max(beside(1)).min(beside(2).max(beside(3)))
        };
        Ok(self.nodes.iter().enumerate().map(width).collect())
    }

    /// The least width on the widest way from some nodes to some others. It is 0 if there is none.
    pub(super) fn bottleneck(
        &self,
        widths: &[f64],
        from: &[usize],
        is_goal: &[bool],
        budget: &Budget,
    ) -> Limited<f64> {
        // The heap gives the least first, and the bits of numbers above 0 sort as the numbers do.
        let entry = |node: usize| (!widths[node].max(0.0).to_bits(), node);
        let mut is_seen = vec![false; self.nodes.len()];
        let mut heap = Heap::new(budget);
        for &node in from {
            is_seen[node] = true;
            heap.push(entry(node));
        }
        let mut least = f64::INFINITY;
        while let Some((_, node)) = heap.pop()? {
            least = least.min(widths[node]);
            if is_goal[node] {
                return Ok(least.max(0.0));
            }
            for next in self.nodes[node].neighbours() {
                if mark(&mut is_seen[next]) {
                    heap.push(entry(next));
                }
            }
        }
        Ok(0.0)
    }

    /// The shortest walk from some nodes to some others over those that pass a test, from its end back.
    pub(super) fn walk(
        &self,
        from: &[usize],
        is_goal: &[bool],
        is_open: impl Fn(usize) -> bool,
        budget: &Budget,
    ) -> Limited<Vec<usize>> {
        const STRAIGHT: u32 = 70;
        const DIAGONAL: u32 = 99;
        let mut before = vec![None; self.nodes.len()];
        let mut heap = Heap::new(budget);
        for &node in from.iter().filter(|&&node| is_open(node)) {
            heap.push((0, node, node));
        }
        while let Some((length, node, last)) = heap.pop()? {
            if before[node].is_some() {
                continue;
            }
            before[node] = Some(last);
            if is_goal[node] {
                let back = |&node: &usize| before[node].filter(|&last| last != node);
                return Ok(std::iter::successors(Some(node), back).collect());
            }
            let straight = self.nodes[node].neighbours().map(|next| (next, STRAIGHT));
            for (next, stride) in straight.chain(self.diagonals(node).map(|next| (next, DIAGONAL)))
            {
                if before[next].is_none() && is_open(next) {
                    heap.push((length + stride, next, node));
                }
            }
        }
        Ok(Vec::new())
    }

    /// For each of two sets of nodes, those that are nearer to it than to the other, and within so many strides.
    pub(super) fn aprons(&self, sets: [&[usize]; 2], strides: usize) -> [Vec<usize>; 2] {
        let mut is_taken = vec![false; self.nodes.len()];
        let mut aprons = [Vec::new(), Vec::new()];
        let mut fronts = sets.map(<[usize]>::to_vec);
        for _ in 0..strides {
            for (front, apron) in fronts.iter_mut().zip(&mut aprons) {
                front.retain(|&node| mark(&mut is_taken[node]));
                apron.extend(&*front);
                *front = front
                    .iter()
                    .flat_map(|&node| self.nodes[node].neighbours())
                    .collect();
            }
        }
        aprons
    }
}
