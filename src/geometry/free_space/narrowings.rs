//! Finds where the free space narrows.
//!
//! A rung is a side that two free triangles share, and a sleeve is a row of rungs with no branch between them.
//! Along a corridor nearly every rung is a narrowing, so a chain of them that are about as wide keeps only its
//! ends and its narrowest.

use index_vec::{IndexVec, index_vec};

use super::mesh::{Mesh, TriangleId};
use crate::base::{Budget, Limited};
use crate::geometry::Segment;

/// Rungs within this factor and a pixel of each other are one chain. Rough walls vary by less.
const ALIKE: f64 = 1.1;
/// A chain of up to this many metres is one gap, such as a doorway in a thick wall.
const SHORT_CHAIN: f64 = 1.0;
/// A doorway opens on both sides to at least this many times its width.
const OPENS_OUT: f64 = 1.25;

/// A line from wall to wall, at which the free space is narrower than it is just beside it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Narrowing {
    pub floor: u32,
    /// In pixels.
    pub span: Segment,
    /// In metres, to the centimetre.
    pub width: f64,
    pub shape: Shape,
    /// It is neither outdoors nor inside something that is sealed.
    pub is_indoors: bool,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Shape {
    /// The breadth of a room or niche, beside its dead end.
    Breadth,
    /// The end of a corridor, or a gap that is little narrower than the way to it.
    Passage,
    /// A short gap with clearly more room on both sides.
    Doorway,
}

pub(crate) struct Narrowings {
    /// The ends and the narrowest of each chain.
    pub notable: Vec<Narrowing>,
    /// Every one, with the shape of its chain. A mark takes the one that it lies on.
    pub all: Vec<Narrowing>,
}

#[derive(Clone, Copy)]
struct Rung {
    span: Segment,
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
    floor: u32,
    scale: f64,
    /// For each side of each triangle.
    is_walked: IndexVec<TriangleId, [bool; 3]>,
    found: Narrowings,
}

/// `scale` is metres a pixel. The mesh has counted the memory: there are fewer narrowings than triangles.
pub(crate) fn find(mesh: &Mesh, floor: u32, scale: f64, budget: &Budget) -> Limited<Narrowings> {
    let mut finder = Finder {
        mesh,
        floor,
        scale,
        is_walked: index_vec![[false; 3]; mesh.triangles.len()],
        found: Narrowings {
            notable: Vec::new(),
            all: Vec::new(),
        },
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
    Ok(finder.found)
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
        let mut chain: Vec<Narrowing> = Vec::new();
        for rung in rungs.iter().filter(|rung| rung.is_narrowing) {
            let width = (100.0 * rung.length * self.scale).round() / 100.0;
            chain.push(Narrowing {
                floor: self.floor,
                span: rung.span,
                width,
                shape: Shape::Breadth,
                is_indoors: true,
            });
        }
        let last = chain.len() - 1;
        let key = |index: &usize| (chain[*index].width.to_bits(), index.abs_diff(last / 2));
        let narrowest = chain[(0..=last).min_by_key(key).unwrap_or(0)];
        let ratios = beside.map(|length| length / narrowest.span.length());

        let shape;
        if chain[0].span.middle().distance(chain[last].span.middle()) * self.scale <= SHORT_CHAIN {
            shape = match ratios[0].min(ratios[1]) {
                OPENS_OUT.. => Shape::Doorway,
                1.0.. => Shape::Passage,
                _ => Shape::Breadth,
            };
            self.found.notable.push(Narrowing { shape, ..narrowest });
        } else {
            let of_end = |ratio: f64| {
                if ratio >= 1.0 {
                    Shape::Passage
                } else {
                    Shape::Breadth
                }
            };
            shape = of_end(ratios[0].max(ratios[1]));
            self.found.notable.push(Narrowing {
                shape: of_end(ratios[0]),
                ..chain[0]
            });
            if narrowest.width < chain[0].width.min(chain[last].width) {
                self.found.notable.push(Narrowing { shape, ..narrowest });
            }
            self.found.notable.push(Narrowing {
                shape: of_end(ratios[1]),
                ..chain[last]
            });
        }
        for narrowing in chain {
            self.found.all.push(Narrowing { shape, ..narrowing });
        }
    }
}

/// The rungs of the chain that begins with the first, up to its last narrowing.
fn chain_length(rungs: &[Rung]) -> usize {
    let mut shortest = rungs[0].length;
    let mut longest = shortest;
    let mut length = 0;
    for (index, rung) in rungs.iter().enumerate() {
        shortest = shortest.min(rung.length);
        longest = longest.max(rung.length);
        if longest > ALIKE * shortest + 1.0 {
            break;
        }
        if rung.is_narrowing {
            length = index + 1;
        }
    }
    length
}
