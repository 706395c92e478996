//! The strongly connected components of a directed graph, by Kosaraju's two searches.

use index_vec::Idx;

use super::flood::{flood, mark};
use super::queue::Stack;
use crate::base::{Budget, Limited, List, Lists, Table};

/// For each vertex, one member of its component, which stands for them all.
pub(crate) fn leaders<I: Idx>(
    vertices: usize,
    edges: &[[I; 2]],
    budget: &Budget,
) -> Limited<Table<I, I>> {
    let mut forwards = Lists::new(vertices, budget)?;
    let mut backwards = Lists::new(vertices, budget)?;
    for &[from, to] in edges {
        forwards.push(from, to);
        backwards.push(to, from);
        budget.step()?;
    }
    let mut leaders = Table::filled(vertices, I::from_usize(0), budget)?;
    let mut is_placed: Table<I, bool> = Table::filled(vertices, false, budget)?;
    for &leader in finishing_order(vertices, &forwards, budget)?.iter().rev() {
        let claim = |vertex: I| {
            let is_new = mark(&mut is_placed[vertex]);
            if is_new {
                leaders[vertex] = leader;
            }
            is_new
        };
        flood(
            [leader],
            |vertex| backwards.of(vertex).iter().copied(),
            claim,
            budget,
        )?;
    }
    Ok(leaders)
}

/// The vertices as a depth-first search is done with them.
fn finishing_order<I: Idx>(
    vertices: usize,
    edges: &Lists<I, I>,
    budget: &Budget,
) -> Limited<List<I>> {
    let mut order = List::with_capacity(vertices, budget)?;
    let mut is_met: Table<I, bool> = Table::filled(vertices, false, budget)?;
    let mut path = Stack::of([], budget);
    for root in is_met.indices() {
        if mark(&mut is_met[root]) {
            path.push((root, edges.of(root).iter()));
        }
        while let Some((vertex, mut heads)) = path.pop()? {
            match heads.find(|&&head| mark(&mut is_met[head])) {
                Some(&head) => {
                    path.push((vertex, heads));
                    path.push((head, edges.of(head).iter()));
                }
                None => order.push(vertex),
            }
        }
    }
    Ok(order)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::base::index_type;

    index_type!(Vertex);

    #[test]
    fn two_vertices_share_a_leader_just_if_each_leads_to_the_other() {
        let budget = Budget::ample();
        for seed in 0..200 {
            let mut rng = Rng::with_seed(seed);
            let edges: Vec<[Vertex; 2]> = (0..rng.usize(..16))
                .map(|_| [(); 2].map(|()| Vertex::new(rng.usize(..8))))
                .collect();
            let mut leads_to: [u8; 8] = std::array::from_fn(|vertex| 1 << vertex);
            for [from, to] in edges.iter().cycle().take(8 * edges.len()) {
                leads_to[from.index()] |= leads_to[to.index()];
            }
            let leaders = leaders(8, &edges, &budget).unwrap();
            for (a, b) in (0..64).map(|pair| (pair / 8, pair % 8)) {
                assert_eq!(
                    leaders[a] == leaders[b],
                    leads_to[a] == leads_to[b],
                    "seed {seed}"
                );
            }
        }
    }
}
