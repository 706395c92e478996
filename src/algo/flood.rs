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

/// Sets a mark, and says whether it was clear.
#[inline]
pub(crate) fn mark(is_marked: &mut bool) -> bool {
    !std::mem::replace(is_marked, true)
}
