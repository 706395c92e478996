//! Joins the spans that one can stand on into patches: a floor, a tread, a landing, a ramp, the top of a wall.

use std::collections::BTreeMap;

use super::model::{Matter, Model};
use crate::algo::union_find::UnionFind;
use crate::base::{Budget, Limited, List};
use crate::geometry::Bounds;
use crate::read::cad::height_field::blocks::LIP;
use crate::read::cad::height_field::{Air, HeightField, Millimetres, STEEPEST, STEP};

/// A gradient of up to so many percent is level.
const LEVEL: u8 = 4;
/// The first and last step of a stair may be this high, as stairs are often drawn to the bare slab. So may all the steps
/// of one that is drawn coarsely.
pub(super) const END_STEP: Millimetres = 400;
/// Fewer square metres at one height are the top of a post or a handrail, and no tread.
const LEAST_TREAD: f64 = 0.08;
/// A steep patch of fewer metres across is the top of a string, and no part of the way.
const NARROWEST_SLOPE: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slope {
    Level,
    Ramp,
    /// A stair that is drawn with no steps.
    Steep,
}

pub(super) struct Patch {
    pub slope: Slope,
    pub square_metres: f64,
    /// In metres. It is that of a strip with the same area and perimeter.
    pub breadth: f64,
    pub heights: Heights,
    /// The mean of its heights.
    pub height: Millimetres,
    /// In pixels.
    pub bounds: Bounds,
}

#[derive(Clone, Copy)]
pub(super) struct Heights {
    pub low: Millimetres,
    pub high: Millimetres,
}

pub(super) struct Patches {
    pub all: Vec<Patch>,
    /// For each two that are a step apart, the heights at which they meet. The lesser comes first.
    pub steps: BTreeMap<[usize; 2], Heights>,
    of_spans: List<Option<u32>>,
    /// For each element that is a stair.
    treads: Vec<Option<Treads>>,
}

#[derive(Clone, Copy)]
struct Treads {
    /// Those of the lowest and the highest.
    heights: Heights,
    /// The usual step between two.
    riser: Millimetres,
}

impl Slope {
    fn of(air: Air) -> Self {
        match air.gradient {
            ..=LEVEL => Self::Level,
            gradient if gradient <= STEEPEST => Self::Ramp,
            _ => Self::Steep,
        }
    }
}

impl Heights {
    pub(super) fn at(height: Millimetres) -> Self {
        Self {
            low: height,
            high: height,
        }
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    pub(super) fn rise(self) -> Millimetres {
        self.high - self.low
    }
}

/// The sums over the spans of a patch, in pixels.
#[derive(Clone, Copy, Default)]
struct Sums {
    area: usize,
    perimeter: usize,
    height: i64,
}

fn treads_of_stairs(field: &HeightField, model: &Model, scale: f64) -> Vec<Option<Treads>> {
    let mut pixels: BTreeMap<(usize, Millimetres), usize> = BTreeMap::new();
    for span in field
        .spans
        .iter()
        .filter(|span| span.value.carries() && model.is(span.value.part as usize, Matter::Stair))
    {
        *pixels
            .entry((span.value.part as usize, span.value.floor))
            .or_default() += span.pixels();
    }
    pixels.retain(|_, pixels| *pixels as f64 * scale * scale >= LEAST_TREAD);
    let mut treads = vec![None; model.parts.len()];
    for own in Vec::from_iter(pixels.into_keys()).chunk_by(|a, b| a.0 == b.0) {
        let mut risers: Vec<Millimetres> =
            own.windows(2).map(|pair| pair[1].1 - pair[0].1).collect();
        risers.sort_unstable();
        treads[own[0].0] = Some(Treads {
            heights: Heights {
                low: own[0].1,
                high: own[own.len() - 1].1,
            },
            riser: risers.get(risers.len() / 2).copied().unwrap_or(0),
        });
    }
    treads
}

impl Patches {
    pub(super) fn find(
        field: &HeightField,
        model: &Model,
        scale: f64,
        budget: &Budget,
    ) -> Limited<Self> {
        let mut patches = Self {
            all: Vec::new(),
            steps: BTreeMap::new(),
            of_spans: List::filled(field.spans.len(), None, budget)?,
            treads: treads_of_stairs(field, model, scale),
        };
        let mut joined = UnionFind::new(field.spans.len(), budget)?;
        let mut shared = List::filled(field.spans.len(), 0_u32, budget)?;
        let mut steps = List::new(budget);
        field.for_each_border(budget, |border| {
            let [one, other] = border.spans.map(|span| field.spans[span].value);
            if !patches.is_step(one, other) {
                return;
            }
            if (one.floor - other.floor).abs() <= LIP && Slope::of(one) == Slope::of(other) {
                joined.join(border.spans[0], border.spans[1]);
                shared[border.spans[0]] += border.along.pixels() as u32;
            } else {
                steps.push(border.spans);
            }
        })?;
        patches.gather(field, &mut joined, &shared, scale);
        budget.spend(8 * field.spans.len())?;
        for &spans in &steps {
            if let [Some(one), Some(other)] = spans.map(|span| patches.of(span)) {
                let [first, second] = spans.map(|span| Heights::at(field.spans[span].value.floor));
                let known = patches
                    .steps
                    .entry([one.min(other), one.max(other)])
                    .or_insert(first);
                *known = known.with(first).with(second);
            }
        }
        Ok(patches)
    }

    /// `shared` is the length of the borders of each span with later ones of its patch.
    fn gather(&mut self, field: &HeightField, joined: &mut UnionFind, shared: &[u32], scale: f64) {
        let mut sums: Vec<Sums> = Vec::new();
        for (index, span) in field
            .spans
            .iter()
            .enumerate()
            .filter(|(_, span)| span.value.carries())
        {
            let bounds = span.bounds();
            let heights = Heights::at(span.value.floor);
            let id = self.of(joined.find(index)).unwrap_or(self.all.len());
            if id == self.all.len() {
                let slope = Slope::of(span.value);
                self.all.push(Patch {
                    slope,
                    square_metres: 0.0,
                    breadth: 0.0,
                    heights,
                    height: 0,
                    bounds,
                });
                sums.push(Sums::default());
            }
            self.of_spans[index] = Some(id as u32);
            let (patch, sums) = (&mut self.all[id], &mut sums[id]);
            patch.heights = patch.heights.with(heights);
            patch.bounds = patch.bounds.union(bounds);
            sums.area += span.pixels();
            sums.perimeter += 2 * (span.pixels() + 1 - shared[index] as usize);
            sums.height += span.pixels() as i64 * i64::from(span.value.floor);
        }
        for (patch, sums) in self.all.iter_mut().zip(sums) {
            patch.square_metres = sums.area as f64 * scale * scale;
            patch.breadth = 2.0 * sums.area as f64 / sums.perimeter as f64 * scale;
            patch.height = (sums.height / sums.area as i64) as Millimetres;
        }
        let is_string =
            |patch: &Patch| patch.slope == Slope::Steep && patch.breadth < NARROWEST_SLOPE;
        for patch in self.of_spans.iter_mut() {
            *patch = patch.filter(|&id| !is_string(&self.all[id as usize]));
        }
    }

    pub(super) fn of(&self, span: usize) -> Option<usize> {
        self.of_spans[span].map(|patch| patch as usize)
    }

    /// Whether one can step between two spans that lie side by side.
    pub(super) fn is_step(&self, one: Air, other: Air) -> bool {
        if !one.carries() || !other.carries() || !one.opens_into(other) {
            return false;
        }
        let (lower, upper) = if one.floor < other.floor {
            (one, other)
        } else {
            (other, one)
        };
        let is_step_of_stair = || match [lower, upper].map(|air| self.treads[air.part as usize]) {
            [Some(treads), None] => lower.floor >= treads.heights.high - LIP,
            [None, Some(treads)] => upper.floor <= treads.heights.low + LIP,
            [Some(treads), Some(_)] => {
                lower.part == upper.part && upper.floor - lower.floor <= treads.riser + LIP
            }
            _ => false,
        };
        let rise = upper.floor - lower.floor;
        rise <= STEP || (rise <= END_STEP && is_step_of_stair())
    }
}
