//! Joins chains of narrowings into passages. Each door in a corridor's side ends a chain, but not the corridor.

use index_vec::{IndexVec, index_vec};

use super::mesh::{Mesh, TriangleId};
use super::narrowings::{self, Chain, Narrowing, are_alike};
use crate::algo::flood::flood;
use crate::algo::union_find::UnionFind;
use crate::base::{Budget, Limited};

/// A passage is long if it stays as narrow for this many metres, and for more than its width. That is 2 m, less
/// what sampling the walls may lose.
const LONG: f64 = 1.95;
/// A passage goes straight on past a gap in its side of up to this many metres.
const WIDEST_SIDE_GAP: f64 = 2.5;
/// It may then shift sideways by this share of its width.
const MOST_SHIFT: f64 = 0.25;
/// A passage goes round a bend of up to this many widths.
const LONGEST_BEND: f64 = 1.5;

/// The chains of one passage, by their indexes.
pub(crate) struct Run {
    pub chains: Vec<usize>,
    pub is_long: bool,
}

/// The first or last narrowing of a chain.
#[derive(Clone, Copy)]
struct End {
    chain: usize,
    narrowing: Narrowing,
}

/// Each chain is in just one. `scale` is metres a pixel.
pub(crate) fn runs(
    mesh: &Mesh,
    chains: &[Chain],
    scale: f64,
    budget: &Budget,
) -> Limited<Vec<Run>> {
    let mut joined = UnionFind::new(chains.len(), budget)?;
    for ends in junctions(mesh, chains, budget)? {
        for (index, a) in ends.iter().enumerate() {
            budget.steps(index)?;
            for b in &ends[..index] {
                if goes_on(a.narrowing, b.narrowing, ends.len() == 2, scale) {
                    joined.join(a.chain, b.chain);
                }
            }
        }
    }
    let mut groups = vec![Vec::new(); chains.len()];
    for chain in 0..chains.len() {
        groups[joined.find(chain)].push(chain);
    }

    let mut runs = Vec::new();
    for group in groups {
        let mut metres = 0.0;
        let mut width = f64::INFINITY;
        for &chain in &group {
            metres += scale * narrowings::length(&chains[chain]);
            width = width.min(narrowings::narrowest(&chains[chain]).width);
        }
        if metres >= LONG && metres > width {
            runs.push(Run {
                chains: group,
                is_long: true,
            });
            continue;
        }
        // Two doors that face each other across a corridor are two openings.
        runs.extend(group.into_iter().map(|chain| Run {
            chains: vec![chain],
            is_long: false,
        }));
    }
    Ok(runs)
}

fn goes_on(a: Narrowing, b: Narrowing, is_only_way: bool, scale: f64) -> bool {
    let gap = a.span.middle().distance(b.span.middle());
    let is_straight = gap * scale <= WIDEST_SIDE_GAP
        && a.span.is_parallel_to(b.span)
        && (a.span.share_of(b.span.middle()) - 0.5).abs() <= MOST_SHIFT;
    let is_bend = is_only_way && gap <= LONGEST_BEND * a.span.length();
    (is_straight || is_bend) && are_alike(a.span.length(), b.span.length())
}

/// For each stretch of floor between chains, the ends that it joins.
fn junctions(mesh: &Mesh, chains: &[Chain], budget: &Budget) -> Limited<Vec<Vec<End>>> {
    let mut beyond: IndexVec<TriangleId, _> = mesh
        .triangles
        .iter()
        .map(|triangle| triangle.beyond)
        .collect();
    let mut ends = Vec::new();
    for (chain, narrowings) in chains.iter().enumerate() {
        for (narrowing, outside) in [(narrowings[0], 0), (narrowings[narrowings.len() - 1], 1)] {
            let triangle = narrowing.between[outside];
            for next in &mut beyond[triangle] {
                next.take_if(|next| *next == narrowing.between[1 - outside]);
            }
            ends.push((triangle, End { chain, narrowing }));
        }
    }

    let mut numbers: IndexVec<TriangleId, Option<u32>> = index_vec![None; mesh.triangles.len()];
    let mut junctions: Vec<Vec<End>> = Vec::new();
    for (first, end) in ends {
        let number = numbers[first].unwrap_or(junctions.len() as u32);
        if numbers[first].is_none() {
            junctions.push(Vec::new());
            let claim = |id: TriangleId| numbers[id].replace(number).is_none();
            flood(
                [first],
                |id| beyond[id].into_iter().flatten(),
                claim,
                budget,
            )?;
        }
        junctions[number as usize].push(end);
    }
    Ok(junctions)
}
