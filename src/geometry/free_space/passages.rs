//! Joins chains of narrowings into passages. Each door in a corridor's side ends a chain, but not the corridor.

use super::narrowings::{self, Chain, are_alike};
use crate::algo::union_find::UnionFind;
use crate::base::{Budget, Limited};
use crate::geometry::{Bitmap, Point, Segment};

/// A passage is long if it stays as narrow for this many metres, and for more than its width. That is 2 m, less
/// what sampling the walls may lose.
const LONG: f64 = 1.95;
/// A passage goes on past a gap in its side, or round a bend, of up to this many metres.
const WIDEST_GAP: f64 = 2.5;
/// Going straight on, it may shift sideways by this share of its width.
const MOST_SHIFT: f64 = 0.25;
/// A bend is at most this many widths long.
const LONGEST_BEND: f64 = 1.5;

/// The chains of one passage, by their indexes.
pub(crate) struct Run {
    pub chains: Vec<usize>,
    pub is_long: bool,
}

/// The first or last narrowing of a chain, with the chain on its left.
#[derive(Clone, Copy)]
struct End {
    chain: usize,
    span: Segment,
}

/// Each chain is in just one. `scale` is metres a pixel.
pub(crate) fn runs(
    chains: &[Chain],
    bitmap: &Bitmap,
    scale: f64,
    budget: &Budget,
) -> Limited<Vec<Run>> {
    let mut joined = join(chains, bitmap, scale, budget)?;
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

/// A passage goes straight on where it can, and else round a bend.
fn join(chains: &[Chain], bitmap: &Bitmap, scale: f64, budget: &Budget) -> Limited<UnionFind> {
    let mut ends = Vec::new();
    for (chain, narrowings) in chains.iter().enumerate() {
        for span in [
            narrowings[0].span,
            narrowings[narrowings.len() - 1].span.reversed(),
        ] {
            ends.push(End { chain, span });
        }
    }
    let mut joined = UnionFind::new(chains.len(), budget)?;
    let mut goes_straight = vec![false; ends.len()];
    let mut bends = Vec::new();
    for pair in near_pairs(&ends, WIDEST_GAP / scale, budget)? {
        let [a, b] = pair.map(|end| ends[end].span);
        let gap = Segment::new(a.middle(), b.middle());
        let are_facing = a.has_on_right(gap.to) && b.has_on_right(gap.from);
        if !are_facing || !are_alike(a.length(), b.length()) || !bitmap.is_clear(gap) {
            continue;
        }
        if a.is_parallel_to(b) && (a.share_of(gap.to) - 0.5).abs() <= MOST_SHIFT {
            joined.join(ends[pair[0]].chain, ends[pair[1]].chain);
            pair.into_iter().for_each(|end| goes_straight[end] = true);
        } else if gap.length() <= LONGEST_BEND * a.length() {
            bends.push(pair);
        }
    }
    for [a, b] in bends {
        if !goes_straight[a] && !goes_straight[b] {
            joined.join(ends[a].chain, ends[b].chain);
        }
    }
    Ok(joined)
}

/// The indexes of ends whose middles lie within so many pixels of each other.
fn near_pairs(ends: &[End], reach: f64, budget: &Budget) -> Limited<Vec<[usize; 2]>> {
    let square_of = |point: Point| [point.y, point.x].map(|pixels| (pixels / reach) as i64);
    let middles = ends.iter().map(|end| end.span.middle());
    let mut sorted: Vec<([i64; 2], usize)> = middles.map(square_of).zip(0..).collect();
    sorted.sort_unstable();
    let mut pairs = Vec::new();
    for &([row, column], end) in &sorted {
        for row in row - 1..=row + 1 {
            let first = sorted.partition_point(|&(square, _)| square < [row, column - 1]);
            for &(_, other) in sorted[first..]
                .iter()
                .take_while(|&&(square, _)| square <= [row, column + 1])
            {
                budget.step()?;
                if other < end
                    && ends[other].span.middle().distance(ends[end].span.middle()) <= reach
                {
                    pairs.push([other, end]);
                }
            }
        }
    }
    Ok(pairs)
}
