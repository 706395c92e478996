//! Visits all that can be reached.

use super::queue::Stack;
use crate::base::{Budget, Limited};

/// Floods from some sources. `claim` is asked about each of them and each successor, and says whether to go on from
/// it. It marks what it has seen, so as to say yes only once.
pub(crate) fn flood<N: Copy, S: IntoIterator<Item = N>>(
    sources: impl IntoIterator<Item = N>,
    mut successors: impl FnMut(N) -> S,
    mut claim: impl FnMut(N) -> bool,
    budget: &Budget,
) -> Limited<()> {
    let mut open = Stack::of(sources.into_iter().filter(|&source| claim(source)), budget);
    while let Some(node) = open.pop()? {
        for next in successors(node) {
            if claim(next) {
                open.push(next);
            }
        }
    }
    Ok(())
}

/// The groups that the numbers below `count` which pass a test fall into, if each hangs together with its successors.
#[cfg(feature = "cad")]
pub(crate) fn groups<S: IntoIterator<Item = usize>>(
    count: usize,
    is_member: impl Fn(usize) -> bool,
    successors: impl Fn(usize) -> S,
    budget: &Budget,
) -> Limited<Vec<Vec<usize>>> {
    let mut is_seen = vec![false; count];
    let mut groups = Vec::new();
    for first in 0..count {
        if is_seen[first] || !is_member(first) {
            continue;
        }
        let mut group = Vec::new();
        let claim = |node: usize| {
            let is_new = is_member(node) && mark(&mut is_seen[node]);
            if is_new {
                group.push(node);
            }
            is_new
        };
        flood([first], &successors, claim, budget)?;
        groups.push(group);
    }
    Ok(groups)
}

/// Sets a mark, and says whether it was clear.
#[inline]
pub(crate) fn mark(is_marked: &mut bool) -> bool {
    !std::mem::replace(is_marked, true)
}
