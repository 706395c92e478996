//! Marks the ends of each flight as landings, or its one end as an exit, with the rate and the time of the flight.

use std::collections::{BTreeMap, BTreeSet};

use super::building::Building;
use super::exits::FlightUse;
use super::flights::Flight;
use super::model::{Matter, Part, Role};
use super::{Floors, centimetres};
use crate::algo::union_find::UnionFind;
use crate::base::text::decimal;
use crate::base::{Budget, Limited, Result};
use crate::geometry::polygon::RotatedRect;
use crate::geometry::stencil::Stencil;
use crate::geometry::{Bounds, Point};
use crate::map::{DrawingIssue, ElementKind, KindSpec, Spec, SpecificFlow, StairLink};
use crate::read::amendments::StairRule;
use crate::read::cad::height_field::{metres, millimetres};
use crate::read::cad::site::{Site, rule_for};
use crate::read::floor_plan::flights::{SHARE_DOWN, SHARE_UP};
use crate::read::floor_plan::{self, Marked, Outline};

/// The SFPE Handbook's people a second and metre on stairs, by riser over tread.
const FLOWS: [(f64, f64); 4] = [
    (165.0 / 330.0, 1.16),
    (165.0 / 305.0, 1.09),
    (178.0 / 279.0, 1.01),
    (190.0 / 254.0, 0.94),
];
/// A stair that nobody can use is worth a warning if it rises so many metres.
const FEW_STEPS: f64 = 1.0;

fn flow_at(slope: f64) -> f64 {
    let slope = slope.clamp(FLOWS[0].0, FLOWS[3].0);
    let steeper = FLOWS.partition_point(|&(own, _)| own < slope).max(1);
    let ((from, more), (to, less)) = (FLOWS[steeper - 1], FLOWS[steeper]);
    more + (less - more) * (slope - from) / (to - from)
}

struct Marker<'a> {
    building: &'a Building<'a>,
    floors: &'a Floors,
}

/// What a flight has in common with those that go on from it.
struct Stairwell {
    number: usize,
    label: String,
}

pub(super) fn mark(
    building: &Building<'_>,
    uses: &[FlightUse],
    floors: &Floors,
    site: &mut Site<'_>,
) -> Result<()> {
    let marker = Marker { building, floors };
    let flights = &building.terraces.flights;
    let bounds: Vec<Bounds> = flights.iter().map(|flight| marker.bounds(flight)).collect();
    for (number, stairwell) in marker.stairwells(uses, &bounds, site.sources.budget)? {
        marker.mark(number, uses[number], &stairwell, bounds[number], site)?;
    }
    marker.account_for_the_rest(uses, &bounds, site);
    if flights
        .iter()
        .zip(uses)
        .any(|(flight, &usage)| usage != FlightUse::Idle && flight.slope.is_some())
    {
        let [down, up] =
            [SHARE_DOWN, SHARE_UP].map(|share| decimal(centimetres(share * site.amendments.speed)));
        let by_slope = if site.amendments.has_stair_flow {
            ""
        } else {
            " What a metre of it passes goes by its slope."
        };
        site.assumptions.push(format!(
            "Along a stair, people go {down} m a second down and {up} up.{by_slope}"
        ));
    }
    Ok(())
}

fn label_of(part: &Part, is_ramp: bool) -> String {
    format!(
        "{} {}",
        if is_ramp { "ramp" } else { "stairs" },
        part.short_name()
    )
}

impl Marker<'_> {
    /// In metres.
    fn bounds(&self, flight: &Flight) -> Bounds {
        let Building { field, frame, .. } = self.building;
        let corners = flight
            .spans
            .iter()
            .flat_map(|&span| field.spans[span].bounds().corners());
        Bounds::of(corners.map(|corner| frame.point(corner))).unwrap_or_default()
    }

    /// That of each flight in use. One goes on from another if it begins on the same level, and over it or beside it.
    fn stairwells(
        &self,
        uses: &[FlightUse],
        bounds: &[Bounds],
        budget: &Budget,
    ) -> Limited<BTreeMap<usize, Stairwell>> {
        let flights = &self.building.terraces.flights;
        let in_use: Vec<usize> = (0..flights.len())
            .filter(|&flight| uses[flight] != FlightUse::Idle)
            .collect();
        let level = |flight: usize, end: usize| {
            self.building
                .level_of_patch(flights[flight].ends[end].patch)
        };
        let mut joined = UnionFind::new(flights.len(), budget)?;
        for &upper in &in_use {
            budget.spend(in_use.len())?;
            for &lower in &in_use {
                let is_near = flights[upper].part == flights[lower].part
                    || bounds[upper].grown(0.5).overlaps(bounds[lower]);
                if is_near
                    && level(upper, 1) == level(lower, 0)
                    && level(upper, 0) != level(lower, 1)
                {
                    joined.join(upper, lower);
                }
            }
        }
        let own_label = |flight: usize| {
            label_of(
                &self.building.model.parts[flights[flight].part],
                flights[flight].slope.is_none(),
            )
        };
        let mut namesakes: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
        for &flight in &in_use {
            namesakes
                .entry(own_label(flight))
                .or_default()
                .insert(joined.find(flight));
        }
        let stairwell = |&flight: &usize| {
            let (number, mut label) = (joined.find(flight), own_label(flight));
            if namesakes[&label].len() > 1 {
                let middle = bounds[number].centre();
                label += &format!(" at ({:.1}, {:.1})", middle.x, middle.y);
            }
            (flight, Stairwell { number, label })
        };
        Ok(in_use.iter().map(stairwell).collect())
    }

    /// Its specific flow, its clear width and its rate.
    fn capacity(
        flight: &Flight,
        rule: Option<&StairRule>,
        site: &Site<'_>,
    ) -> (SpecificFlow, f64, f64) {
        let flows = site.amendments.flows;
        let flow = match flight.slope {
            None => flows.corridor(),
            Some(_) if site.amendments.has_stair_flow => flows.stair,
            Some(slope) => flows.stair.passing(centimetres(flow_at(slope))),
        };
        let given = rule.and_then(|rule| rule.width);
        let between_walls = given.unwrap_or(centimetres(flight.width_in_use) + flow.boundary());
        (
            flow,
            given.unwrap_or(centimetres(flight.width)),
            flow.rate_of_measured(between_walls).per_second(),
        )
    }

    fn mark(
        &self,
        number: usize,
        usage: FlightUse,
        stairwell: &Stairwell,
        bounds: Bounds,
        site: &mut Site<'_>,
    ) -> Result<()> {
        let flight = &self.building.terraces.flights[number];
        let part = &self.building.model.parts[flight.part];
        let entry = rule_for(
            site.amendments.stairs,
            |rule| &rule.name,
            &[
                &part.name,
                part.short_name(),
                &part.global_id,
                &stairwell.label,
            ],
        );
        let written_at = entry.map(|entry| entry.span().start);
        site.used_rules.extend(written_at);
        let rule = entry.map(toml::Spanned::get_ref);
        let (flow, width, rate) = Self::capacity(flight, rule, site);
        let (opens, closes) = rule.map_or((0, None), |rule| (rule.opens, rule.closes));
        let shares = if flight.slope.is_some() {
            [SHARE_DOWN, SHARE_UP]
        } else {
            [1.0; 2]
        };
        let times =
            shares.map(|share| (flight.length / (share * site.amendments.speed)).ceil() as u32);
        let landing = |end: usize| KindSpec::Stairs {
            transit: Some(times[0]),
            transit_up: Some(times[1]),
            down: Some(end == 0),
            ramp: flight.slope.is_none(),
            rate: Some(rate),
            width: None,
            opens,
            closes,
        };
        let marks = match usage {
            FlightUse::LeadsOut(end) => vec![(
                end,
                KindSpec::timed_exit(
                    times[end],
                    flight.slope.is_some(),
                    Some(rate),
                    None,
                    opens,
                    closes,
                ),
            )],
            FlightUse::Joins | FlightUse::Idle => vec![(0, landing(0)), (1, landing(1))],
        };

        let floor_of = |end: usize| {
            self.floors
                .of(self.building.level_of_end(&flight.ends[end]))
        };
        let floor = floor_of(marks[0].0);
        let element = site.add_element(
            ElementKind::Stairs,
            part.title(),
            part.global_id.clone(),
            floor,
            &bounds.corners(),
        );
        site.entries
            .extend(rule.map(|rule| (element, rule.name.clone())));
        site.elements[element].width = Some(width);
        site.elements[element].length = Some(centimetres(flight.length));
        site.elements[element].height =
            Some(centimetres(metres(flight.ends[0].z - flight.ends[1].z)));
        site.storeys[floor].account.stairs.push(StairLink {
            name: stairwell.label.clone(),
            is_ramp: flight.slope.is_none(),
            joins: marks.iter().map(|&(end, _)| floor_of(end) as u32).collect(),
            width: Some(width),
            rate: Some(rate),
        });
        for (end, kind) in marks {
            let apron = [&flight.ends[end].apron[..], &flight.ends[end].doorstep].concat();
            let points: Vec<Point> = apron
                .iter()
                .map(|&[x, y]| Point::new(x as f64 + 0.5, y as f64 + 0.5))
                .collect();
            let Some(bounds) = Bounds::of(points.iter().copied()) else {
                continue;
            };
            let mut stencil = Stencil::new(bounds, site.frame.size, site.sources.budget)?;
            apron
                .iter()
                .for_each(|&[x, y]| stencil.add_run(y, x..x + 1));
            let area = Marked::shaped(
                Outline {
                    stencil,
                    rect: RotatedRect::round(&points),
                },
                Spec {
                    label: Some(stairwell.label.clone()),
                    ..kind.into()
                },
            );
            let flight = Some(floor_plan::Flight {
                number,
                stairwell: stairwell.number,
                flow,
            });
            site.storeys[floor_of(end)].areas.push(Marked {
                element: Some(element),
                written_at,
                flight,
                ..area
            });
        }
        Ok(())
    }

    /// Lists the model's own flights, and its stairs and ramps that are part of no way.
    fn account_for_the_rest(&self, uses: &[FlightUse], bounds: &[Bounds], site: &mut Site<'_>) {
        let Building {
            model,
            terraces,
            levels,
            ..
        } = self.building;
        let mut assemblies: BTreeMap<usize, Vec<&Part>> = BTreeMap::new();
        for (index, part) in
            model.bodies(|role| matches!(role, Role::Matter(Matter::Stair | Matter::Ramp)))
        {
            if !part.class.starts_with("IfcStair") && !part.class.starts_with("IfcRamp") {
                continue;
            }
            assemblies
                .entry(model.assembly(index))
                .or_default()
                .push(part);
            if part.class.starts_with("IfcStair") {
                let (points, heights) = (part.solid.points(), &part.solid.heights);
                let floor = self.floors.of(levels.at(millimetres(heights.end)));
                let element = site.add_element(
                    ElementKind::Flight,
                    part.title(),
                    part.global_id.clone(),
                    floor,
                    &points,
                );
                let rect = RotatedRect::round(&points);
                site.elements[element].width = Some(centimetres(rect.breadth));
                site.elements[element].length = Some(centimetres(rect.length));
                site.elements[element].height = Some(centimetres(heights.end - heights.start));
            }
        }
        for (assembly, parts) in assemblies {
            let is_in = |part: &Part, flight: usize| {
                let [head, foot] = &terraces.flights[flight].ends;
                let middle = millimetres(part.solid.heights.start.midpoint(part.solid.heights.end));
                bounds[flight].contains(part.solid.bounds.centre())
                    && (foot.z - 300..=head.z + 300).contains(&middle)
            };
            let in_use = (0..uses.len()).filter(|&flight| uses[flight] != FlightUse::Idle);
            if in_use.into_iter().any(|flight| {
                terraces.flights[flight].part == assembly
                    || parts.iter().any(|part| is_in(part, flight))
            }) {
                continue;
            }
            let top = parts
                .iter()
                .map(|part| part.solid.heights.end)
                .fold(f64::NEG_INFINITY, f64::max);
            let foot = parts
                .iter()
                .map(|part| part.solid.heights.start)
                .fold(f64::INFINITY, f64::min);
            let floor = self.floors.of(levels.at(millimetres(top)));
            let is_ramp = model.is(assembly, Matter::Ramp);
            let name = label_of(&model.parts[assembly], is_ramp);
            site.storeys[floor].account.stairs.push(StairLink {
                name,
                is_ramp,
                joins: Vec::new(),
                width: None,
                rate: None,
            });
            if top - foot >= FEW_STEPS {
                let points: Vec<Point> = parts
                    .iter()
                    .flat_map(|part| part.solid.bounds.corners())
                    .collect();
                site.note(
                    &model.parts[assembly],
                    DrawingIssue::StairJoinsNothing,
                    Some((floor, &points)),
                    true,
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flow_on_stairs_follows_the_table_and_stays_within_it() {
        let flows = [0.3, 165.0 / 305.0, 0.693, 0.9].map(|slope| centimetres(flow_at(slope)));
        assert_eq!(flows, [1.16, 1.09, 0.98, 0.94]);
    }
}
