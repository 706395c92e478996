//! Measures the ways that lead over steps and ramps from one floor to another. A *flight* here is all of such a way,
//! with its half landings, and passes what its narrowest point does.

mod ends;
mod pixels;

use std::collections::BTreeMap;

use super::model::{Matter, Model};
use super::patches::{Patches, Slope};
use crate::algo::flood::groups;
use crate::base::{Budget, Limited};
use crate::geometry::Point;
use crate::geometry::polygon::RotatedRect;
use crate::read::cad::height_field::blocks::LIP;
use crate::read::cad::height_field::{HEADROOM, HeightField, Millimetres, STEP, metres};
use crate::read::cad::site::Margins;
use ends::Rim;
use pixels::{Node, Pixels, Side};

/// In metres. Nobody passes where it is narrower.
const NARROWEST: f64 = 0.39;
/// So many metres at each end are drawn on the floor there, and marked as its landing.
const APRON: f64 = 0.5;
/// In pixels.
const DOORSTEP: isize = 3;
/// A level patch that is deeper than so many metres is a landing, and no tread.
const DEEPEST_TREAD: f64 = 0.6;
/// The square metres of the least landing at which a stair can fork.
const LEAST_FORK: f64 = 0.6;

#[derive(Clone, Copy)]
pub(super) struct Surveyor<'a> {
    pub model: &'a Model,
    pub field: &'a HeightField,
    pub patches: &'a Patches,
    /// Metres a pixel.
    pub scale: f64,
    pub margins: Margins,
    pub budget: &'a Budget,
}

/// Lengths are in metres.
pub(super) struct Flight {
    /// The upper one first.
    pub ends: [End; 2],
    /// Where it is narrowest: the clear width, and that less what people keep from its edges.
    pub width: f64,
    pub width_in_use: f64,
    /// Along the walk.
    pub length: f64,
    /// Riser over tread. A ramp has none.
    pub slope: Option<f64>,
    /// The element that most of the walk is on.
    pub part: usize,
    pub spans: Vec<usize>,
}

pub(super) struct End {
    /// That of the floor there, if there is one.
    pub patch: Option<usize>,
    pub z: Millimetres,
    /// Where the walk ends, in pixels.
    pub point: Point,
    /// Its first pixels, and the last ones of the floor before them.
    pub apron: Vec<[usize; 2]>,
    pub doorstep: Vec<[usize; 2]>,
}

#[derive(Default)]
pub(super) struct Survey {
    pub flights: Vec<Flight>,
    /// The landings at which a stair forks. Once they are floor, each arm is a flight of its own.
    pub forks: Vec<usize>,
}

impl Surveyor<'_> {
    /// Finds the flights among some spans that hang together. `is_floor` is by patch.
    pub(super) fn survey(&self, spans: &[usize], is_floor: &[bool]) -> Limited<Survey> {
        let mut survey = Survey::default();
        let mut pixels = Pixels::new(self, spans, is_floor)?;
        let widths = pixels.widths(|_, _| 0.0, self.budget)?;
        let rims = ends::rims(self, &pixels)?;
        let is_wide = |node: usize| widths[node] * self.scale >= NARROWEST;
        for core in groups(
            widths.len(),
            is_wide,
            |node| pixels.nodes[node].neighbours(),
            self.budget,
        )? {
            self.budget.steps(pixels.nodes.len())?;
            let mut is_core = vec![false; pixels.nodes.len()];
            core.iter().for_each(|&node| is_core[node] = true);
            let mut ends = ends::ends_of(&is_core, &rims, &pixels, self.scale);
            ends.retain(|end| end.length(&pixels) * self.scale >= NARROWEST);
            if ends.len() > 2 {
                survey.forks.extend(self.largest_landing(&core, &pixels));
            }
            let (Some(lower), upper) = (ends.pop(), ends.into_iter().next()) else {
                continue;
            };
            let flight = match upper {
                Some(upper) => self.measure(&pixels, [upper, lower], &widths, spans)?,
                None => self.measure_dead_end(&mut pixels, &core, lower, spans)?,
            };
            survey.flights.extend(flight);
        }
        Ok(survey)
    }

    fn largest_landing(&self, core: &[usize], pixels: &Pixels) -> Option<usize> {
        let all = &self.patches.all;
        let patches = core
            .iter()
            .filter_map(|&node| self.patches.of(pixels.nodes[node].span));
        let landings = patches.filter(|&patch| {
            all[patch].slope == Slope::Level && all[patch].square_metres >= LEAST_FORK
        });
        landings.max_by(|&a, &b| all[a].square_metres.total_cmp(&all[b].square_metres))
    }

    /// Its last step is left open, for it may lead on to ground that the model does not have.
    fn measure_dead_end(
        &self,
        pixels: &mut Pixels,
        core: &[usize],
        near: Rim,
        spans: &[usize],
    ) -> Limited<Option<Flight>> {
        let heights = core.iter().map(|&node| pixels.nodes[node].z);
        let z = heights.max_by_key(|z| (z - near.z).abs()).unwrap_or(near.z);
        if (z - near.z).abs() <= STEP {
            return Ok(None);
        }
        let nodes: Vec<usize> = (0..pixels.nodes.len())
            .filter(|&node| (pixels.nodes[node].z - z).abs() <= LIP)
            .collect();
        for &node in &nodes {
            for side in pixels.nodes[node]
                .sides
                .iter_mut()
                .filter(|side| **side == Side::Edge)
            {
                *side = Side::Open;
            }
        }
        let far = Rim {
            nodes,
            patch: None,
            z,
        };
        let widths = pixels.widths(|_, _| 0.0, self.budget)?;
        self.measure(
            pixels,
            if z > near.z { [far, near] } else { [near, far] },
            &widths,
            spans,
        )
    }

    /// `clear` are the widths with no margins.
    fn measure(
        &self,
        pixels: &Pixels,
        [upper, lower]: [Rim; 2],
        clear: &[f64],
        spans: &[usize],
    ) -> Limited<Option<Flight>> {
        let mut is_goal = vec![false; pixels.nodes.len()];
        lower.nodes.iter().for_each(|&node| is_goal[node] = true);
        let in_use = pixels.widths(|node, way| self.margin(node, way) / self.scale, self.budget)?;
        let least_in_use = pixels.bottleneck(&in_use, &upper.nodes, &is_goal, self.budget)?;
        let is_near_middle = |node: usize| in_use[node] >= least_in_use - 2.0;
        let walk = pixels.walk(&upper.nodes, &is_goal, is_near_middle, self.budget)?;
        let (Some(&last), Some(&first), true) = (walk.first(), walk.last(), least_in_use > 0.0)
        else {
            return Ok(None);
        };

        let widest = upper.length(pixels).min(lower.length(pixels)) * self.scale;
        let width = (pixels.bottleneck(clear, &upper.nodes, &is_goal, self.budget)? * self.scale)
            .min(widest);
        let mut width_in_use = least_in_use * self.scale;
        if width_in_use > widest {
            // A single step has floor all round it, and no edge to measure from.
            width_in_use = widest - 2.0 * self.margins.stair;
        }
        let rise = metres(upper.z - lower.z);
        let slope = self.slope(pixels, &walk, rise);
        if slope.is_none() {
            width_in_use -= 2.0 * (self.margins.ramp - self.margins.stair);
        }
        let strides = walk.windows(2).map(|pair| {
            pixels.nodes[pair[0]]
                .centre()
                .distance(pixels.nodes[pair[1]].centre())
        });
        let on_plan = (strides.sum::<f64>() + 1.0) * self.scale;
        let climbing = slope.map_or(on_plan, |slope| (rise / slope).min(on_plan));

        let aprons = pixels.aprons([&upper.nodes, &lower.nodes], (APRON / self.scale) as usize);
        let end = |rim: &Rim, node: usize, apron: &[usize]| End {
            patch: rim.patch,
            z: rim.z,
            point: pixels.nodes[node].centre(),
            doorstep: self.doorstep(pixels, rim),
            apron: apron.iter().map(|&node| pixels.nodes[node].pixel).collect(),
        };
        let mut pixels_on_parts: BTreeMap<usize, usize> = BTreeMap::new();
        for &node in &walk {
            let part = self.field.spans[pixels.nodes[node].span].value.part;
            *pixels_on_parts
                .entry(self.model.assembly(part as usize))
                .or_default() += 1;
        }
        let main_part = pixels_on_parts.into_iter().max_by_key(|&(_, count)| count);
        Ok(main_part
            .filter(|_| width_in_use > 0.0)
            .map(|(part, _)| Flight {
                ends: [
                    end(&upper, first, &aprons[0]),
                    end(&lower, last, &aprons[1]),
                ],
                width,
                width_in_use,
                length: climbing.hypot(rise) + on_plan - climbing,
                slope,
                part,
                spans: spans.to_vec(),
            }))
    }

    /// The landing takes these in, or the plan would measure the mouth of the stair again, as a doorway. A last tread
    /// that is flush with the floor is among them.
    fn doorstep(&self, pixels: &Pixels, rim: &Rim) -> Vec<[usize; 2]> {
        let floor_at = |pixel: [usize; 2]| {
            let air = self.field.spans[self.field.below(pixel, rim.z + STEP)?].value;
            (air.carries() && air.floor >= rim.z - STEP).then_some(air)
        };
        let deepest = (DEEPEST_TREAD / self.scale) as isize;
        let mut doorstep = Vec::new();
        for node in rim.nodes.iter().map(|&node| &pixels.nodes[node]) {
            let own = self.field.spans[node.span].value.part;
            for way in (0..4).filter(|&way| matches!(node.sides[way], Side::Floor(_))) {
                let is_tread = |&pixels: &isize| {
                    floor_at(node.away(way, pixels)).is_some_and(|air| air.part == own)
                };
                let tread = (1..=deepest).take_while(is_tread).count() as isize;
                // A deeper one is a landing, and is measured with the floor.
                let depth = if tread < deepest {
                    tread + DOORSTEP
                } else {
                    DOORSTEP
                };
                let onwards = (1..=depth).map(|pixels| node.away(way, pixels));
                doorstep.extend(onwards.take_while(|&pixel| floor_at(pixel).is_some()));
            }
        }
        doorstep
    }

    /// The metres that people keep from the edge in one way from a node. They come nearer to a handrail, but no nearer
    /// to the wall or the drop behind it than they would without it.
    fn margin(&self, node: &Node, way: usize) -> f64 {
        let Margins {
            stair, handrail, ..
        } = self.margins;
        let air_at = |pixels: isize, height: Millimetres| {
            Some(self.field.spans[self.field.below(node.away(way, pixels), height)?].value)
        };
        let is_handrail = |pixels: isize| {
            let top = air_at(pixels, node.z + HEADROOM).and_then(|air| air.ground());
            top.is_some_and(|part| self.model.is(part, Matter::Railing))
        };
        let is_tread = |pixels: isize| {
            air_at(pixels, node.z + STEP)
                .is_some_and(|air| air.carries() && air.floor >= node.z - STEP)
        };
        if !is_handrail(1) {
            return stair;
        }
        let reach = (stair / self.scale) as isize;
        let behind = (1..=reach)
            .take_while(|&pixels| is_handrail(pixels) || is_tread(pixels))
            .count();
        (stair - behind as f64 * self.scale).max(handrail.min(stair))
    }

    /// The mean riser over the mean tread on a walk, unless it is a ramp all the way.
    fn slope(&self, pixels: &Pixels, walk: &[usize], rise: f64) -> Option<f64> {
        let patch_of = |node: usize| self.patches.of(pixels.nodes[node].span);
        let mut points: BTreeMap<usize, Vec<Point>> = walk
            .iter()
            .filter_map(|&node| Some((patch_of(node)?, Vec::new())))
            .collect();
        for (index, node) in pixels.nodes.iter().enumerate() {
            let is_on_rim = (0..4).any(|way| {
                node.neighbour(way)
                    .is_none_or(|next| patch_of(next) != patch_of(index))
            });
            if let Some(points) = patch_of(index)
                .and_then(|patch| points.get_mut(&patch))
                .filter(|_| is_on_rim)
            {
                points.push(node.centre());
            }
        }
        let mut goings = Vec::new();
        let mut has_ramp = false;
        for (&patch, points) in &points {
            let patch = &self.patches.all[patch];
            let rect = RotatedRect::round(points);
            // The outermost centres of a tread that follows the rows are half a pixel in, and those of a slanted one are not.
            let is_slanted = rect.axis.x.abs().min(rect.axis.y.abs()) > 0.1;
            let going = patch.square_metres
                / ((rect.length + if is_slanted { 0.3 } else { 1.0 }) * self.scale);
            match patch.slope {
                Slope::Level if going <= DEEPEST_TREAD => goings.push(going),
                Slope::Level => {}
                Slope::Ramp => has_ramp = true,
                Slope::Steep => {
                    let steepest = walk
                        .iter()
                        .map(|&node| self.field.spans[pixels.nodes[node].span].value.gradient)
                        .max();
                    return steepest.map(|percent| f64::from(percent) / 100.0);
                }
            }
        }
        let steps = walk
            .windows(2)
            .map(|pair| (pixels.nodes[pair[0]].z - pixels.nodes[pair[1]].z).abs());
        let mut risers: Vec<Millimetres> = steps.filter(|&riser| riser > LIP).collect();
        if has_ramp && risers.is_empty() {
            return None;
        }
        risers.sort_unstable();
        let riser = risers
            .get(risers.len() / 2)
            .map_or(rise / 2.0, |&riser| metres(riser));
        // The first and last tread may lie partly under the floors.
        goings.sort_by(f64::total_cmp);
        let median = goings
            .get(goings.len() / 2)
            .copied()
            .unwrap_or(DEEPEST_TREAD);
        goings.retain(|going| (going - median).abs() <= 1.5 * self.scale);
        let going = if goings.is_empty() {
            median
        } else {
            goings.iter().sum::<f64>() / goings.len() as f64
        };
        Some(riser / going)
    }
}
