//! The strongly connected components of a directed graph, by Kosaraju's two searches.

use index_vec::{Idx, IndexVec, index_vec};

/// For each vertex, one member of its component, which stands for them all.
pub(crate) fn leaders<I: Idx>(edges: &IndexVec<I, Vec<I>>) -> IndexVec<I, I> {
    let mut reversed: IndexVec<I, Vec<I>> = index_vec![Vec::new(); edges.len()];
    for (from, heads) in edges.iter_enumerated() {
        for &to in heads {
            reversed[to].push(from);
        }
    }
    let mut leaders: IndexVec<I, I> = edges.indices().collect();
    let mut is_placed: IndexVec<I, bool> = index_vec![false; edges.len()];
    let mut open = Vec::new();
    for leader in finishing_order(edges).into_iter().rev() {
        open.push(leader);
        while let Some(vertex) = open.pop() {
            if !is_placed[vertex] {
                is_placed[vertex] = true;
                leaders[vertex] = leader;
                open.extend(&reversed[vertex]);
            }
        }
    }
    leaders
}

/// The vertices as a depth-first search is done with them.
fn finishing_order<I: Idx>(edges: &IndexVec<I, Vec<I>>) -> Vec<I> {
    let mut order = Vec::with_capacity(edges.len());
    let mut is_met: IndexVec<I, bool> = index_vec![false; edges.len()];
    let mut path = Vec::new();
    for root in edges.indices() {
        if !is_met[root] {
            is_met[root] = true;
            path.push((root, edges[root].iter()));
        }
        while let Some((vertex, heads)) = path.last_mut() {
            match heads.find(|&&head| !is_met[head]) {
                Some(&head) => {
                    is_met[head] = true;
                    path.push((head, edges[head].iter()));
                }
                None => {
                    order.push(*vertex);
                    path.pop();
                }
            }
        }
    }
    order
}
