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
