//! Decides what each doorway and each flight is for: a way through, a way out, or neither.

use toml::Spanned;

use super::building::Building;
use super::doors;
use super::doorways::{BEFORE, Doorway, NARROWEST};
use super::flights::Flight;
use super::model::Role;
use super::surroundings::{AT_GROUND, Ground, Surroundings};
use super::terraces::{Sign, Terraces};
use crate::algo::union_find::UnionFind;
use crate::base::{Budget, Limited};
use crate::geometry::polygon::RotatedRect;
use crate::map::WhyExit;
use crate::read::amendments::DoorRule;
use crate::read::cad::height_field::{Millimetres, millimetres};
use crate::read::cad::outdoors::{SQUARE, Square};
use crate::read::cad::site::{Site, rule_for};

/// What lies before a doorway is looked for at these metres from its wall.
const PROBES: [f64; 4] = [0.2, 0.4, 0.6, 0.8];
/// Floor of up to so many square metres before a door is only the landing of its steps, if they go down so far.
const LARGEST_LANDING: f64 = 20.0;
const LEAST_DROP: Millimetres = 500;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Shut,
    Through,
    Exit,
}

pub(super) struct Way<'a> {
    pub doorway: Doorway,
    pub level: usize,
    pub label: String,
    pub rule: Option<&'a Spanned<DoorRule>>,
    /// The part of its hole that nothing stands in.
    pub free: RotatedRect,
    /// If it leads outside, the side on which that is: 1 or -1.
    pub outward: Option<f64>,
    /// Whether both its sides are indoors.
    pub is_indoors: bool,
    pub usage: Use,
    /// For one that leads outside, or that the scenario makes an exit.
    pub why: Option<WhyExit>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FlightUse {
    /// It ends on nothing, only joins open ground, or is reached from no building.
    Idle,
    Joins,
    /// From this one of its ends.
    LeadsOut(usize),
}

pub(super) struct Judge<'a> {
    pub building: &'a Building<'a>,
    pub surroundings: &'a Surroundings,
    pub budget: &'a Budget,
}

impl Judge<'_> {
    pub(super) fn decide<'s>(
        &self,
        doorways: Vec<Doorway>,
        site: &mut Site<'s>,
    ) -> Limited<(Vec<Way<'s>>, Vec<FlightUse>)> {
        let mut ways = Vec::new();
        for doorway in doorways {
            self.budget.spend(self.building.spaces.len() + 1000)?;
            ways.extend(self.place(doorway, site));
        }
        doors::tell_apart(&mut ways);
        let parts = &self.building.model.parts;
        let has_fire_exits = parts
            .iter()
            .any(|part| part.role == Role::Door && part.properties.is_fire_exit == Some(true));

        let to_the_open = ways
            .iter()
            .filter(|way| way.usage != Use::Shut && self.is_open_beyond(way));
        let sills: Vec<_> = to_the_open
            .filter_map(|way| {
                Some((
                    self.terrace_of(way)?,
                    millimetres(way.doorway.heights.start),
                ))
            })
            .collect();
        let ground = Ground::find(self.building, self.surroundings, &sills, self.budget)?;
        let flights = &self.building.terraces.flights;
        let mut uses: Vec<FlightUse> = flights
            .iter()
            .map(|flight| self.use_of(flight, &ground))
            .collect();
        self.drop_unreached(&mut uses, &ground)?;
        for way in &mut ways {
            way.why = way
                .outward
                .map(|side| self.why(way, side, has_fire_exits, &ground));
            let steps = if way.why == Some(WhyExit::OpenGround) {
                self.steps_before(way, &ground)?
            } else {
                Vec::new()
            };
            for &flight in &steps {
                (way.why, uses[flight]) = (Some(WhyExit::OutsideStair), FlightUse::LeadsOut(0));
            }
            let has_floor_beyond = way.outward.is_some_and(|side| {
                self.building
                    .floor_at(way.doorway.before(side, 2.0 * BEFORE), &way.doorway)
                    .is_some()
            });
            let stated = way
                .rule
                .and_then(|rule| rule.get_ref().exit)
                .filter(|&is_exit| !is_exit || way.usage != Use::Shut);
            if stated == Some(true) || (stated == Some(false) && way.why.is_some()) {
                way.why = Some(WhyExit::Scenario);
            }
            way.usage = match way.why {
                None => way.usage,
                Some(WhyExit::OpenGround) => Use::Exit,
                Some(WhyExit::Scenario) if stated == Some(true) => Use::Exit,
                Some(WhyExit::OffTheGround | WhyExit::FencedIn | WhyExit::OutsideStair)
                    if has_floor_beyond =>
                {
                    Use::Through
                }
                Some(_) => Use::Shut,
            };
        }
        Ok((ways, uses))
    }

    /// An empty opening that one cannot walk through is only a window or a niche.
    fn place<'s>(&self, doorway: Doorway, site: &mut Site<'s>) -> Option<Way<'s>> {
        let level = self.building.level_of_doorway(&doorway);
        let free = self.free_part(&doorway);
        let is_passable = !doorway.is_hatch && free.length >= NARROWEST;
        let outdoors = &self.surroundings.outdoors[level];
        let is_outdoors = |side: f64| {
            self.square_before(&doorway, level, side)
                .is_some_and(|square| outdoors.squares[square].contains(Square::OUTDOORS))
        };
        let (outward, is_indoors) = match [1.0, -1.0].map(is_outdoors) {
            [true, false] => (Some(1.0), false),
            [false, true] => (Some(-1.0), false),
            [both, _] => (None, !both),
        };
        let is_archway = is_passable && outward.is_some();
        if !doorway.is_door && !is_archway {
            return None;
        }
        let label = doors::label(self.building, &doorway);
        let part = doorway.part.map(|part| &self.building.model.parts[part]);
        let placed = doors::placed(&label, &doorway);
        let mut names = vec![label.as_str(), &placed];
        names.extend(
            part.into_iter()
                .flat_map(|part| [&part.name, part.short_name(), &part.global_id]),
        );
        let rule = rule_for(site.amendments.doors, |rule| &rule.name, &names);
        site.used_rules.extend(rule.map(|rule| rule.span().start));
        let usage = if is_passable { Use::Through } else { Use::Shut };
        Some(Way {
            doorway,
            level,
            label,
            rule,
            free,
            outward,
            is_indoors,
            usage,
            why: None,
        })
    }

    /// The widest part of a doorway through which a body fits from one face of the wall to the other.
    fn free_part(&self, doorway: &Doorway) -> RotatedRect {
        let Building { field, frame, .. } = self.building;
        let (hole, sill) = (doorway.hole, millimetres(doorway.heights.start));
        let [across, deep] = [hole.length, hole.breadth]
            .map(|metres| ((metres / frame.scale) as usize).clamp(1, 2000));
        let share = |index: usize, count: usize| (index as f64 + 0.5) / count as f64;
        let is_free = |place: usize| {
            (0..deep).all(|depth| {
                let point = hole.middle_line().at(share(place, across))
                    + hole.axis.normal() * ((share(depth, deep) - 0.5) * hole.breadth);
                field.has_room(frame.pixel(point), sill)
            })
        };
        let (mut widest, mut start) = (0..0, 0);
        for place in 0..across {
            if !is_free(place) {
                start = place + 1;
            } else if place + 1 - start > widest.len() {
                widest = start..place + 1;
            }
        }
        // The jambs of a slanted wall jut into it by a pixel.
        if widest.len() + 2 >= across {
            return hole;
        }
        let centre = hole
            .middle_line()
            .at((widest.start + widest.end) as f64 / 2.0 / across as f64);
        RotatedRect {
            centre,
            length: hole.length * widest.len() as f64 / across as f64,
            ..hole
        }
    }

    fn square_before(&self, doorway: &Doorway, level: usize, side: f64) -> Option<usize> {
        let probes = PROBES.map(|metres| self.building.frame.pixel(doorway.before(side, metres)));
        self.surroundings.outdoors[level].beyond(probes)
    }

    fn is_open_beyond(&self, way: &Way<'_>) -> bool {
        let square = way
            .outward
            .and_then(|side| self.square_before(&way.doorway, way.level, side));
        square.is_some_and(|square| self.surroundings.outdoors[way.level].is_near_the_open(square))
    }

    /// That on its inner side.
    fn terrace_of(&self, way: &Way<'_>) -> Option<usize> {
        let inside = way.doorway.before(-way.outward?, BEFORE);
        let spans =
            [inside, way.free.centre].map(|point| self.building.floor_at(point, &way.doorway));
        spans
            .into_iter()
            .find_map(|span| self.building.terrace_of(span?))
    }

    fn why(&self, way: &Way<'_>, outward: f64, has_fire_exits: bool, ground: &Ground) -> WhyExit {
        let doorway = &way.doorway;
        let Some(terrace) = self.terrace_of(way).filter(|_| way.usage != Use::Shut) else {
            return if doorway.is_hatch {
                WhyExit::Hatch
            } else {
                WhyExit::Blocked
            };
        };
        if let Some(door) = doorway
            .part
            .map(|part| &self.building.model.parts[part])
            .filter(|_| doorway.is_door)
        {
            let operation = door.properties.operation.as_deref().unwrap_or_default();
            let is_named = |words: &[&str]| operation.is_empty() && door.has_word(words);
            if operation.starts_with("REVOLVING") || is_named(&["revolving", "karusselltür"]) {
                return WhyExit::Revolving;
            }
            if operation == "ROLLINGUP"
                || operation.starts_with("LIFTING")
                || is_named(&["roller", "rolling", "overhead", "rolltor", "sektionaltor"])
            {
                return WhyExit::RollerGate;
            }
            if has_fire_exits && door.properties.is_fire_exit == Some(false) {
                return WhyExit::NoFireExit;
            }
        }
        let height = ground.height_above(
            self.building,
            terrace,
            doorway.before(outward, PROBES[3]),
            millimetres(doorway.heights.start),
        );
        if height.abs() > AT_GROUND {
            WhyExit::OffTheGround
        } else if self.is_open_beyond(way) {
            WhyExit::OpenGround
        } else {
            WhyExit::FencedIn
        }
    }

    /// Whether each end of a flight is on the open ground.
    fn grounded_ends(&self, flight: &Flight, ground: &Ground) -> [bool; 2] {
        let terrace = flight
            .ends
            .iter()
            .find_map(|end| self.building.terraces.of_patches[end.patch?]);
        flight.ends.each_ref().map(|end| {
            terrace.is_some_and(|terrace| {
                ground.is_reached(self.building, self.surroundings, end, terrace)
            })
        })
    }

    fn use_of(&self, flight: &Flight, ground: &Ground) -> FlightUse {
        match (
            self.grounded_ends(flight, ground),
            flight.ends.each_ref().map(|end| end.patch.is_some()),
        ) {
            ([false, true], [true, _]) => FlightUse::LeadsOut(0),
            ([true, false], [_, true]) => FlightUse::LeadsOut(1),
            ([false, false], [true, true]) => FlightUse::Joins,
            _ => FlightUse::Idle,
        }
    }

    /// Steps between two roofs lead nobody anywhere.
    fn drop_unreached(&self, uses: &mut [FlightUse], ground: &Ground) -> Limited<()> {
        let Terraces {
            all,
            flights,
            of_patches,
            ..
        } = &self.building.terraces;
        let terraces_of =
            |flight: &Flight| flight.ends.each_ref().map(|end| of_patches[end.patch?]);
        let mut joined = UnionFind::new(all.len() + 1, self.budget)?;
        let occupied = all.len();
        for terrace in (0..all.len())
            .filter(|&terrace| ground.is_indoors[terrace] || all[terrace].sign > Sign::Nothing)
        {
            joined.join(terrace, occupied);
        }
        for (flight, &usage) in flights.iter().zip(&*uses) {
            if let ([Some(one), Some(other)], FlightUse::Joins) = (terraces_of(flight), usage) {
                joined.join(one, other);
            }
        }
        for (flight, usage) in flights.iter().zip(uses) {
            let end = if let FlightUse::LeadsOut(end) = *usage {
                end
            } else {
                0
            };
            if terraces_of(flight)[end]
                .is_none_or(|terrace| joined.find(terrace) != joined.find(occupied))
            {
                *usage = FlightUse::Idle;
            }
        }
        Ok(())
    }

    /// The flights that lead down from the landing before a door, if that is all that there is before it.
    fn steps_before(&self, way: &Way<'_>, ground: &Ground) -> Limited<Vec<usize>> {
        let outdoors = &self.surroundings.outdoors[way.level];
        let leads_down = |flight: &Flight| {
            let [head, foot] = &flight.ends;
            self.building.level_of_patch(head.patch) == Some(way.level)
                && head.z - foot.z >= LEAST_DROP
                && self.grounded_ends(flight, ground) == [true; 2]
        };
        let flights = &self.building.terraces.flights;
        let mut found: Vec<usize> = (0..flights.len())
            .filter(|&index| leads_down(&flights[index]))
            .collect();
        if found.is_empty() {
            return Ok(found);
        }
        let before = way
            .outward
            .and_then(|side| self.square_before(&way.doorway, way.level, side));
        let is_paved =
            |index: usize| outdoors.squares[index].contains(Square::FLOOR | Square::OPEN);
        let landing = outdoors.reached(before, is_paved, self.budget)?;
        let is_small =
            landing.iter().filter(|&&is_on_it| is_on_it).count() as f64 * SQUARE * SQUARE
                <= LARGEST_LANDING;
        found.retain(|&index| {
            is_small
                && outdoors
                    .beside(outdoors.index_of(flights[index].ends[0].point))
                    .iter()
                    .any(|&square| landing[square])
        });
        Ok(found)
    }
}
