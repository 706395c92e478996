//! Plugs the cracks that people step over: joints between slabs, the gap between a stair and its floor, and the riser
//! or the rounded nosing that shows between two treads.

use super::blocks::{Block, LIP};
use super::{Air, DUCKING, HeightField, Millimetres, STEEPEST, STEP};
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

/// A crack, as far as it has been followed from one edge.
#[derive(Clone, Copy)]
struct Crack {
    edge: Air,
    pixels: usize,
    /// The highest floor in it, and the highest that carries.
    crest: Millimetres,
    foothold: Millimetres,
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
        if !edge.value.carries() {
            return;
        }
        let crack = Crack {
            edge: edge.value,
            pixels: 0,
            crest: Millimetres::MIN,
            foothold: Millimetres::MIN,
        };
        if beyond.row == edge.row {
            finder.follow_along_row(crack, beyond);
        } else if let Some(crack) = crack.over(beyond.value, 1) {
            finder.follow_across_rows(
                crack,
                Run {
                    row: beyond.row,
                    ..border.along
                },
            );
        }
    })?;
    Ok(finder.plugs)
}

impl Crack {
    /// It is longer by so many pixels, if those are a drop or have no foothold.
    fn over(self, air: Air, pixels: usize) -> Option<Self> {
        let is_drop = air.floor < self.edge.floor - STEP;
        let is_slippery = air.gradient > STEEPEST
            && self.edge.gradient <= STEEPEST
            && air.floor <= self.edge.floor + STEP + LIP;
        let foothold = if air.gradient <= STEEPEST {
            self.foothold.max(air.floor)
        } else {
            self.foothold
        };
        let longer = Self {
            foothold,
            pixels: self.pixels + pixels,
            crest: self.crest.max(air.floor),
            ..self
        };
        ((is_drop || is_slippery) && air.ceiling >= self.edge.floor + DUCKING).then_some(longer)
    }
}

impl<F: Fn(usize) -> bool> Finder<'_, F> {
    fn is_narrow(&self, crack: Crack, widest: f64) -> bool {
        crack.pixels as f64 * self.scale <= widest + 1e-9
    }

    /// It carries the higher side on over the crack, if one can step from each side to the other.
    fn plug(&self, crack: Crack, far_side: Air) -> Option<Block> {
        let rise = (far_side.floor - crack.edge.floor).abs();
        let are_stairs = [crack.edge.part as usize, far_side.ground()?].map(&self.is_stair);
        let is_end_of_stair = are_stairs[0] != are_stairs[1];
        // What is itself a step from one side is no crack, but the corner of the next tread.
        if crack.foothold >= far_side.floor.min(crack.edge.floor) - STEP && are_stairs != [true; 2]
        {
            return None;
        }
        let widest = if rise <= LIP || is_end_of_stair {
            WIDEST
        } else {
            WIDEST_BETWEEN_STEPS
        };
        let higher = if far_side.floor > crack.edge.floor {
            far_side
        } else {
            crack.edge
        };
        let is_step = far_side.carries()
            && rise <= STEP
            && crack.edge.opens_into(far_side)
            && crack.crest < higher.floor + LIP;
        let z = higher.floor.max(crack.crest + 1);
        (is_step && self.is_narrow(crack, widest)).then_some(Block {
            low: z,
            high: z,
            gradient: higher.gradient,
            part: higher.part,
        })
    }

    fn span_at(&self, crack: Crack, column: u32, row: u32) -> Option<Run<Air>> {
        let index = self.field.below(
            [column as usize, row as usize],
            crack.edge.floor + STEP + LIP,
        )?;
        Some(self.field.spans[index])
    }

    fn follow_along_row(&mut self, mut crack: Crack, first: Run<Air>) {
        let mut next = Some(first);
        while let Some(span) = next.filter(|_| self.is_narrow(crack, WIDEST)) {
            let Some(longer) = crack.over(span.value, span.pixels()) else {
                let plug = self.plug(crack, span.value).filter(|_| crack.pixels > 0);
                return self.plugs.extend(plug.map(|plug| Run {
                    end: span.start,
                    ..first.with(plug)
                }));
            };
            crack = longer;
            next = if self.is_narrow(crack, WIDEST) {
                self.span_at(crack, span.end, span.row)
            } else {
                None
            };
        }
    }

    /// `last` is the last row of the crack so far.
    fn follow_across_rows(&mut self, crack: Crack, last: Run<()>) {
        let mut start = last.start;
        while start < last.end
            && let Some(span) = self.span_at(crack, start, last.row + 1)
        {
            let part = Run {
                start,
                end: span.end.min(last.end),
                ..span.with(())
            };
            match crack.over(span.value, 1) {
                Some(longer) if self.is_narrow(longer, WIDEST) => {
                    self.follow_across_rows(longer, part)
                }
                Some(_) => {}
                None => {
                    let rows = self.plug(crack, span.value).into_iter().flat_map(|plug| {
                        (span.row - crack.pixels as u32..span.row).map(move |row| Run {
                            row,
                            ..part.with(plug)
                        })
                    });
                    self.plugs.extend(rows);
                }
            }
            start = part.end;
        }
    }
}
