//! Prim's minimum spanning tree of a complete graph.

use std::hint::select_unpredictable;

use crate::base::Budget;

/// A vertex, with its shortest edge into the tree.
#[derive(Clone, Copy)]
pub(crate) struct Tie<V> {
    pub vertex: V,
    pub nearest: V,
    pub length: f64,
}

/// Moves all the vertices of `outside` to `joined`, nearest first. They may have edges into a tree already, to which
/// `newest` has just been added. `lengths_from` gives the lengths of a vertex's edges.
///
/// No processor can predict its comparisons, so they select and do not branch.
#[inline]
pub(crate) fn grow<V: Copy, F: Fn(V) -> f64>(
    mut newest: V,
    outside: &mut Vec<Tie<V>>,
    joined: &mut Vec<Tie<V>>,
    lengths_from: impl Fn(V) -> F,
    budget: &Budget,
) {
    budget.count(outside.len().pow(2) / 4);
    while !outside.is_empty() {
        let length_to = lengths_from(newest);
        let mut closest = 0;
        let mut shortest = f64::INFINITY;
        for (index, tie) in outside.iter_mut().enumerate() {
            let length = length_to(tie.vertex);
            let is_shorter = length < tie.length;
            tie.nearest = select_unpredictable(is_shorter, newest, tie.nearest);
            tie.length = if is_shorter { length } else { tie.length };
            closest = select_unpredictable(tie.length < shortest, index, closest);
            shortest = if tie.length < shortest {
                tie.length
            } else {
                shortest
            };
        }
        let tie = outside.swap_remove(closest);
        joined.push(tie);
        newest = tie.vertex;
    }
}

impl<V: Copy> Tie<V> {
    /// A vertex with no edge yet.
    pub(crate) fn loose(vertex: V) -> Self {
        Self {
            vertex,
            nearest: vertex,
            length: f64::INFINITY,
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::algo::union_find::UnionFind;

    #[test]
    fn it_agrees_with_kruskal() {
        let budget = Budget::ample();
        for seed in 0..100 {
            let mut rng = Rng::with_seed(seed);
            let points: Vec<[i32; 2]> = (0..8)
                .map(|_| [rng.i32(..9), rng.i32(..9)].map(|at| at.rem_euclid(9)))
                .collect();
            let length = |a: usize, b: usize| {
                f64::from((points[a][0] - points[b][0]).abs() + (points[a][1] - points[b][1]).abs())
            };
            let mut pairs: Vec<_> = (0..64).map(|pair| (pair / 8, pair % 8)).collect();
            pairs.sort_by_key(|&(a, b)| length(a, b) as i32);
            let mut trees = UnionFind::new(8, &budget).unwrap();
            let mut expected = 0.0;
            for (a, b) in pairs {
                if trees.find(a) != trees.find(b) {
                    trees.join(a, b);
                    expected += length(a, b);
                }
            }
            let mut joined = Vec::new();
            grow(
                0,
                &mut (1..8).map(Tie::loose).collect(),
                &mut joined,
                |a| move |b| length(a, b),
                &budget,
            );
            let total: f64 = joined
                .iter()
                .map(|tie| length(tie.vertex, tie.nearest))
                .sum();
            assert_eq!(total, expected, "seed {seed}");
        }
    }
}
