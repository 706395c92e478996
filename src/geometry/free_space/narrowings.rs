//! Finds where the free space narrows.
//!
//! A rung is a side that two free triangles share, and a sleeve is a row of rungs with no branch between them.
//! Along a corridor nearly every rung is a narrowing, so those that are about as wide make one chain.

use index_vec::{IndexVec, index_vec};

use super::mesh::{Mesh, TriangleId};
use crate::base::{Budget, Limited};
use crate::geometry::{Bitmap, Bounds, Segment};

/// Rungs within this factor and a pixel of each other are one chain. Rough walls vary by less.
const ALIKE: f64 = 1.1;
/// A chain of up to this many metres is one gap, such as a doorway in a thick wall.
const SHORT_CHAIN: f64 = 1.0;
/// A doorway opens on both sides to at least this many times its width.
const OPENS_OUT: f64 = 1.25;

/// A line from wall to wall, at which the free space is narrower than it is just beside it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Narrowing {
    /// In pixels.
    pub span: Segment,
    /// The triangle that has the span as a side, and the one beyond it.
    pub between: [TriangleId; 2],
    /// In metres, to the centimetre.
    pub width: f64,
    /// That of its chain.
    pub shape: Shape,
}

/// Narrowings of about one width, in the order in which they follow each other with no branch between.
pub(crate) type Chain = Vec<Narrowing>;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Shape {
    /// The breadth of a room or niche, beside its dead end.
    Breadth,
    /// The end of a corridor, or a gap that is little narrower than the way to it.
    Passage,
    /// A short gap with clearly more room on both sides.
    Doorway,
}

#[derive(Clone, Copy)]
struct Rung {
    span: Segment,
    between: [TriangleId; 2],
    length: f64,
    is_narrowing: bool,
}

struct Sleeve {
    rungs: Vec<Rung>,
    /// At each end, the longest side by which the way goes on, or 0.
    beyond: [f64; 2],
}

struct Finder<'a> {
    mesh: &'a Mesh,
    scale: f64,
    /// For each side of each triangle.
    is_walked: IndexVec<TriangleId, [bool; 3]>,
    chains: Vec<Chain>,
}

/// `scale` is metres a pixel. They take less memory than the mesh.
pub(crate) fn find(mesh: &Mesh, scale: f64, budget: &Budget) -> Limited<Vec<Chain>> {
    let mut finder = Finder {
        mesh,
        scale,
        is_walked: index_vec![[false; 3]; mesh.triangles.len()],
        chains: Vec::new(),
    };
    // Sleeves begin at branches and dead ends. What is left after those are rings, which begin anywhere.
    for takes_rings in [false, true] {
        for (id, triangle) in mesh.triangles.iter_enumerated() {
            if triangle.open_sides().count() == 2 && !takes_rings {
                continue;
            }
            for side in triangle.open_sides() {
                if !finder.is_walked[id][side] {
                    let sleeve = finder.walk(id, side);
                    budget.steps(sleeve.rungs.len())?;
                    finder.add_chains(&sleeve);
                }
            }
        }
    }
    Ok(finder.chains)
}

impl Finder<'_> {
    fn walk(&mut self, mut id: TriangleId, mut side: usize) -> Sleeve {
        let mut sleeve = Sleeve {
            rungs: Vec::new(),
            beyond: [self.longest_other_side(id, side), 0.0],
        };
        loop {
            let (next_id, back) = self.mesh.across(id, side);
            self.is_walked[id][side] = true;
            self.is_walked[next_id][back] = true;

            let span = self.mesh.triangles[id].side(side);
            let is_narrowing = self.mesh.is_narrowing(id, side);
            sleeve.rungs.push(Rung {
                span,
                between: [id, next_id],
                length: span.length(),
                is_narrowing,
            });

            match self.mesh.triangles[next_id].only_other_side(back) {
                Some(only) if !self.is_walked[next_id][only] => {
                    id = next_id;
                    side = only;
                }
                _ => {
                    sleeve.beyond[1] = self.longest_other_side(next_id, back);
                    return sleeve;
                }
            }
        }
    }

    fn longest_other_side(&self, id: TriangleId, side: usize) -> f64 {
        let triangle = &self.mesh.triangles[id];
        let others = triangle.open_sides().filter(|&other| other != side);
        others
            .map(|other| triangle.side(other).length())
            .fold(0.0, f64::max)
    }

    fn add_chains(&mut self, sleeve: &Sleeve) {
        let rungs = &sleeve.rungs;
        let longest = |rungs: &[Rung]| rungs.iter().map(|rung| rung.length).fold(0.0, f64::max);
        let mut done = 0;
        while let Some(first) = (done..rungs.len()).find(|&index| rungs[index].is_narrowing) {
            let end = first + chain_length(&rungs[first..]);
            let next = (end..rungs.len()).find(|&index| rungs[index].is_narrowing);
            let mut before = longest(&rungs[done..first]);
            let mut after = longest(&rungs[end..next.unwrap_or(rungs.len())]);
            before = before.max(if done == 0 {
                sleeve.beyond[0]
            } else {
                rungs[done - 1].length
            });
            after = after.max(next.map_or(sleeve.beyond[1], |next| rungs[next].length));
            self.add_chain(&rungs[first..end], [before, after]);
            done = end;
        }
    }

    /// `beside` is how wide the way gets before the chain, and after it.
    fn add_chain(&mut self, rungs: &[Rung], beside: [f64; 2]) {
        let mut chain = Chain::new();
        for rung in rungs.iter().filter(|rung| rung.is_narrowing) {
            chain.push(Narrowing {
                span: rung.span,
                between: rung.between,
                width: (100.0 * rung.length * self.scale).round() / 100.0,
                shape: Shape::Breadth,
            });
        }
        let [before, after] = beside.map(|length| length / narrowest(&chain).span.length());
        let is_short = length(&chain) * self.scale <= SHORT_CHAIN;
        let shape = if is_short && before.min(after) >= OPENS_OUT {
            Shape::Doorway
        } else if before.min(after) >= 1.0 || (!is_short && before.max(after) >= 1.0) {
            Shape::Passage
        } else {
            Shape::Breadth
        };
        for narrowing in &mut chain {
            narrowing.shape = shape;
        }
        self.chains.push(chain);
    }
}

/// Of several, the one nearest the middle.
pub(crate) fn narrowest(chain: &[Narrowing]) -> Narrowing {
    let last = chain.len() - 1;
    let key = |index: &usize| (chain[*index].width.to_bits(), (2 * index).abs_diff(last));
    chain[(0..=last).min_by_key(key).unwrap_or(0)]
}

pub(crate) fn bounds(chain: &[Narrowing]) -> Bounds {
    let spans = chain.iter().map(|narrowing| narrowing.span.bounds());
    spans.reduce(Bounds::union).unwrap_or_default()
}

/// Along its middle line, in pixels.
pub(crate) fn length(chain: &[Narrowing]) -> f64 {
    let step = |pair: &[Narrowing]| pair[0].span.middle().distance(pair[1].span.middle());
    chain.windows(2).map(step).sum()
}

/// Whether two lengths in pixels count as one width.
pub(crate) fn are_alike(a: f64, b: f64) -> bool {
    a.max(b) <= ALIKE * a.min(b) + 1.0
}

/// Whether two lines run across one opening. `scale` is metres a pixel.
pub(crate) fn is_same_opening(span: Segment, other: Segment, bitmap: &Bitmap, scale: f64) -> bool {
    let between = Segment::new(span.middle(), other.middle());
    // Pixels make two readings of one width differ a little. A clearly narrower line is an opening of its own.
    let is_as_wide = || (span.length() - 0.5..=1.25 * span.length()).contains(&other.length());
    between.length() * scale <= SHORT_CHAIN
        && is_as_wide()
        && span.is_parallel_to(other)
        && (0.0..=1.0).contains(&span.share_of(other.middle()))
        && bitmap.is_clear(between)
}

/// The rungs of the chain that begins with the first, up to its last narrowing.
fn chain_length(rungs: &[Rung]) -> usize {
    let mut shortest = rungs[0].length;
    let mut longest = shortest;
    let mut length = 0;
    for (index, rung) in rungs.iter().enumerate() {
        shortest = shortest.min(rung.length);
        longest = longest.max(rung.length);
        if !are_alike(shortest, longest) {
            break;
        }
        if rung.is_narrowing {
            length = index + 1;
        }
    }
    length
}
