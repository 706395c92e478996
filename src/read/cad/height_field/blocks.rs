//! Solid matter over a pixel, from one height to another.

use super::Millimetres;
use crate::base::{Budget, Limited};
use crate::read::cad::runs::{Joiner, Run, overlay};

/// A lip of up to this height is walked over as if it were level: a threshold, a rug, the foot of a post.
pub(in crate::read::cad) const LIP: Millimetres = 50;
/// The gradient of a top that nobody can stand on.
pub(in crate::read::cad) const CANNOT_CARRY: u8 = u8::MAX;
/// An opening that ends flush with its host cuts through it, though rounding may leave so much.
const FLUSH: Millimetres = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::read::cad) struct Block {
    pub low: Millimetres,
    pub high: Millimetres,
    /// That of its top, in percent.
    pub gradient: u8,
    /// The element that its top belongs to.
    pub part: u32,
}

/// Makes one of blocks with less than `least_gap` between them. They come lowest first.
pub(super) fn merged(mut blocks: &[Block], least_gap: Millimetres) -> impl Iterator<Item = Block> {
    std::iter::from_fn(move || {
        let mut whole = *blocks.first()?;
        let mut carrier: Option<Block> = None;
        while let [block, higher @ ..] = blocks
            && block.low - whole.high < least_gap
        {
            if block.high > whole.high {
                whole = Block {
                    low: whole.low,
                    ..*block
                };
            }
            if block.gradient != CANNOT_CARRY && carrier.is_none_or(|known| block.high > known.high)
            {
                carrier = Some(*block);
            }
            blocks = higher;
        }
        Some(match carrier {
            Some(carrier) if whole.high - carrier.high <= LIP => Block {
                low: whole.low,
                ..carrier
            },
            _ => whole,
        })
    })
}

/// The same matter in fewer runs, of which no two overlap.
pub(in crate::read::cad) fn union(
    mut blocks: Vec<Run<Block>>,
    budget: &Budget,
) -> Limited<Vec<Run<Block>>> {
    let mut joiner = Joiner::new();
    overlay(&mut blocks, budget, |stretch, blocks| {
        joiner.add(stretch, merged(blocks, LIP))
    })?;
    Ok(joiner.runs)
}

/// What is left of some matter once holes are cut out of it.
pub(in crate::read::cad) fn difference(
    matter: &[Run<Block>],
    holes: &[Run<Block>],
    budget: &Budget,
) -> Limited<Vec<Run<Block>>> {
    let mut both: Vec<Run<(bool, Block)>> = Vec::with_capacity(matter.len() + holes.len());
    both.extend(matter.iter().map(|run| run.with((false, run.value))));
    both.extend(holes.iter().map(|run| run.with((true, run.value))));
    let mut joiner = Joiner::new();
    let mut left = Vec::new();
    overlay(&mut both, budget, |stretch, blocks| {
        let (matter, holes) = blocks.split_at(blocks.partition_point(|&(is_hole, _)| !is_hole));
        for &(_, block) in matter {
            cut(block, holes.iter().map(|&(_, hole)| hole), &mut left);
        }
        joiner.add(stretch, left.drain(..));
    })?;
    Ok(joiner.runs)
}

/// The holes come lowest first.
fn cut(mut block: Block, holes: impl Iterator<Item = Block>, left: &mut Vec<Block>) {
    for hole in holes {
        let is_within = hole.low - FLUSH <= block.low && block.high <= hole.high + FLUSH;
        if is_within {
            return;
        }
        if hole.high <= block.low || hole.low >= block.high {
            continue;
        }
        if hole.low - FLUSH > block.low {
            let gradient = if block.gradient == CANNOT_CARRY {
                CANNOT_CARRY
            } else {
                0
            };
            left.push(Block {
                high: hole.low,
                gradient,
                ..block
            });
        }
        if hole.high + FLUSH >= block.high {
            return;
        }
        block.low = hole.high;
    }
    left.push(block);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(low: Millimetres, high: Millimetres) -> Block {
        Block {
            low,
            high,
            gradient: 0,
            part: 0,
        }
    }

    #[test]
    fn a_hole_leaves_what_is_below_and_above_it() {
        let mut left = Vec::new();
        cut(
            block(0, 3000),
            [block(1, 500), block(900, 2000)].into_iter(),
            &mut left,
        );
        assert_eq!(left, [block(500, 900), block(2000, 3000)]);
    }

    #[test]
    fn a_rug_is_walked_over_and_a_stool_is_not() {
        let lying = |high| Block {
            gradient: CANNOT_CARRY,
            ..block(0, high)
        };
        let top = |high| merged(&[block(-200, 0), lying(high)], LIP).collect::<Vec<_>>();
        assert_eq!(top(20), [block(-200, 0)]);
        assert_eq!(
            top(200),
            [Block {
                low: -200,
                ..lying(200)
            }]
        );
    }
}
