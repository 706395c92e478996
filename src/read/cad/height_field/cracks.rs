//! Plugs the cracks that people step over: joints between slabs, and the gap between a stair and its floor.

use super::blocks::{Block, LIP};
use super::{Air, HEADROOM, HeightField, STEP};
use crate::base::{Budget, Limited};
use crate::read::cad::runs::Run;

/// The widest crack, in metres.
const WIDEST: f64 = 0.15;
/// That between two steps. A wider one may be the well between two flights, which is no short cut.
const WIDEST_BETWEEN_STEPS: f64 = 0.05;

struct Finder<'a, F> {
    field: &'a HeightField,
    scale: f64,
    is_stair: F,
    plugs: Vec<Run<Block>>,
}

pub(super) fn plugs(
    field: &HeightField,
    scale: f64,
    is_stair: impl Fn(usize) -> bool,
    budget: &Budget,
) -> Limited<Vec<Run<Block>>> {
    let mut finder = Finder {
        field,
        scale,
        is_stair,
        plugs: Vec::new(),
    };
    field.for_each_border(budget, |border| {
        let [edge, beyond] = border.spans.map(|index| field.spans[index]);
        if edge.value.carries() && is_drop(edge.value, beyond.value) {
            if beyond.row == edge.row {
                finder.look_along_row(edge.value, beyond.with(()));
            } else {
                finder.look_across_rows(
                    edge.value,
                    Run {
                        row: beyond.row,
                        ..border.along
                    },
                    1,
                );
            }
        }
    })?;
    Ok(finder.plugs)
}

fn is_drop(edge: Air, beyond: Air) -> bool {
    beyond.floor < edge.floor - STEP && beyond.ceiling >= edge.floor + HEADROOM
}

impl<F: Fn(usize) -> bool> Finder<'_, F> {
    fn is_narrow(&self, pixels: usize, widest: f64) -> bool {
        pixels as f64 * self.scale <= widest + 1e-9
    }

    /// The plug for a crack of so many pixels, if it has a far side that one can step on to.
    fn plug(&self, edge: Air, far_side: Air, pixels: usize) -> Option<Block> {
        let rise = (far_side.floor - edge.floor).abs();
        let is_end_of_stair =
            (self.is_stair)(edge.part as usize) != (self.is_stair)(far_side.ground()?);
        let widest = if rise <= LIP || is_end_of_stair {
            WIDEST
        } else {
            WIDEST_BETWEEN_STEPS
        };
        let lower = if far_side.floor < edge.floor {
            far_side
        } else {
            edge
        };
        let can_be_crossed = far_side.carries()
            && rise <= STEP
            && edge.opens_into(far_side)
            && self.is_narrow(pixels, widest);
        can_be_crossed.then_some(Block {
            low: lower.floor,
            high: lower.floor,
            gradient: lower.gradient,
            part: lower.part,
        })
    }

    fn look_along_row(&mut self, edge: Air, mut crack: Run<()>) {
        while self.is_narrow(crack.pixels(), WIDEST)
            && let Some(next) = self
                .field
                .below([crack.end as usize, crack.row as usize], edge.floor + STEP)
        {
            let next = self.field.spans[next];
            if !is_drop(edge, next.value) {
                let plug = self.plug(edge, next.value, crack.pixels());
                return self.plugs.extend(plug.map(|plug| crack.with(plug)));
            }
            crack.end = next.end;
        }
    }

    /// `last` is the last of so many rows of a crack.
    fn look_across_rows(&mut self, edge: Air, last: Run<()>, rows: u32) {
        let mut start = last.start;
        while start < last.end
            && let Some(next) = self
                .field
                .below([start as usize, last.row as usize + 1], edge.floor + STEP)
        {
            let next = self.field.spans[next];
            let part = Run {
                start,
                end: next.end.min(last.end),
                ..next.with(())
            };
            if let Some(plug) = self.plug(edge, next.value, rows as usize) {
                self.plugs
                    .extend((next.row - rows..next.row).map(|row| Run {
                        row,
                        ..part.with(plug)
                    }));
            } else if is_drop(edge, next.value) && self.is_narrow(rows as usize + 1, WIDEST) {
                self.look_across_rows(edge, part, rows + 1);
            }
            start = part.end;
        }
    }
}
