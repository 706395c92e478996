//! Gives the rooms of one level their people, and accounts for the floor that gets none.

use toml::Spanned;

use super::areas::{self, Pixels};
use super::building::Building;
use super::exits::Way;
use super::model::Part;
use super::surroundings::Surroundings;
use super::{Floors, centimetres};
use crate::base::{Error, Result};
use crate::geometry::polygon::RotatedRect;
use crate::geometry::stencil::Stencil;
use crate::geometry::{Bounds, Figure, Point};
use crate::map::{Conduct, DrawingIssue, ElementKind, KindSpec, Spec, WhyEmpty};
use crate::read::amendments::RoomRule;
use crate::read::cad::canvas::Ink;
use crate::read::cad::height_field::STEP;
use crate::read::cad::runs::{Run, count};
use crate::read::cad::site::{Note, Site, rule_for};
use crate::read::floor_plan::{self, Marked, Outline};

/// Words that excuse a space which nobody can enter, in English, German, French, Dutch and Spanish.
const SHAFTS_AND_ROOFS: [&str; 25] = [
    "lift",
    "elev",
    "elevator",
    "shaft",
    "riser",
    "duct",
    "chase",
    "void",
    "plenum",
    "roof",
    "attic",
    "aufzug",
    "schacht",
    "luftraum",
    "dach",
    "dachboden",
    "dachraum",
    "ascenseur",
    "gaine",
    "toiture",
    "vide",
    "dak",
    "ascensor",
    "hueco",
    "cubierta",
];
/// Floor with no space that nobody can enter is a shaft, up to so many square metres.
const LARGEST_SHAFT: f64 = 10.0;
/// More square metres of covered floor than this in the open air may be a room whose wall is missing.
const LARGEST_PORCH: f64 = 30.0;

struct Room<'a> {
    /// Its space, if it has one.
    part: Option<&'a Part>,
    title: String,
    /// The floor that counts for it, and all that it has.
    own: Pixels,
    all: Pixels,
    is_open_air: bool,
    is_excused: bool,
}

pub(super) struct Rooms<'a> {
    pub building: &'a Building<'a>,
    pub surroundings: &'a Surroundings,
    pub floors: &'a Floors,
    pub level: usize,
    pub floor: usize,
}

impl<'a> Rooms<'a> {
    pub(super) fn mark(&self, ways: &[Way<'_>], site: &mut Site<'_>) -> Result<()> {
        let Building {
            model,
            frame,
            spaces,
            ..
        } = self.building;
        let budget = site.sources.budget;
        let mut doorways = Vec::new();
        for way in ways
            .iter()
            .filter(|way| way.level == self.level && !way.doorway.is_hatch)
        {
            doorways.extend(way.doorway.pixels(*frame, budget)?);
        }
        let mut own: Vec<usize> = (0..spaces.len())
            .filter(|&space| self.building.level_of_space(&spaces[space]) == self.level)
            .collect();
        own.sort_by_cached_key(|&space| count(&spaces[space].footprint));
        let footprints: Vec<Pixels> = own
            .iter()
            .map(|&space| {
                spaces[space]
                    .footprint
                    .iter()
                    .map(|run| run.with(()))
                    .collect()
            })
            .collect();
        let areas = areas::share_out(
            &site.storeys[self.floor].canvas,
            &doorways,
            &footprints,
            &self.surroundings.outdoors[self.level],
            budget,
        )?;

        let mut rooms: Vec<(usize, Room<'a>)> = Vec::new();
        for (&space, (own, all)) in own.iter().zip(areas.of_spaces) {
            let part = &model.parts[spaces[space].part];
            let is_open_air = self.surroundings.is_open_air[space];
            let is_excused =
                part.has_word(&SHAFTS_AND_ROOFS) || part.properties.is_external == Some(true);
            rooms.push((
                space,
                Room {
                    part: Some(part),
                    title: part.title(),
                    own,
                    all,
                    is_open_air,
                    is_excused,
                },
            ));
        }
        rooms.sort_by_key(|&(space, _)| space);
        let mut rooms: Vec<Room<'a>> = rooms.into_iter().map(|(_, room)| room).collect();
        self.add_unnamed(areas.without_a_space, &mut rooms, site);
        let has_spaces = !own.is_empty();
        for room in rooms {
            self.mark_room(room, has_spaces, site)?;
        }

        let account = &mut site.storeys[self.floor].account;
        account.add_floor(self.square_metres(&areas.slivers), Some(WhyEmpty::Slivers));
        account.add_floor(
            self.square_metres(&areas.outdoors),
            Some(WhyEmpty::Outdoors),
        );
        let covered: Pixels = areas
            .outdoors
            .into_iter()
            .filter(|run| self.is_covered(run))
            .collect();
        if self.square_metres(&covered) > LARGEST_PORCH && !has_spaces {
            let name = site.storeys[self.floor].account.name.clone();
            self.note(DrawingIssue::OpenToTheAir, name, None, &covered, true, site);
        }
        Ok(())
    }

    fn square_metres(&self, pixels: &[Run<()>]) -> f64 {
        count(pixels) as f64 * self.building.frame.scale.powi(2)
    }

    fn is_covered(&self, run: &Run<()>) -> bool {
        let field = &self.building.field;
        let span = field.below(
            run.middle(),
            self.building.levels.all[self.level].height + 2 * STEP,
        );
        span.is_some_and(|span| field.spans[span].value.is_covered())
    }

    /// In pixels.
    fn bounds(pixels: &[Run<()>]) -> Option<Bounds> {
        pixels.iter().map(Run::bounds).reduce(Bounds::union)
    }

    fn corners_in_metres(&self, pixels: &[Run<()>]) -> Vec<Point> {
        let corners = Self::bounds(pixels).into_iter().flat_map(Bounds::corners);
        corners
            .map(|corner| self.building.frame.point(corner))
            .collect()
    }

    fn note(
        &self,
        issue: DrawingIssue,
        name: String,
        part: Option<&Part>,
        pixels: &[Run<()>],
        bears_on_time: bool,
        site: &mut Site<'_>,
    ) {
        let bounds = part
            .map(|part| part.solid.bounds)
            .or(Bounds::of(self.corners_in_metres(pixels)));
        site.notes.push(Note {
            issue,
            name,
            global_id: part.map(|part| part.global_id.clone()),
            spot: bounds.map(|bounds| (self.floor, bounds)),
            bears_on_time,
        });
    }

    /// Adds the rooms that have no space. One under the open sky, on a level that is mostly roofed, is a roof.
    fn add_unnamed(&self, pieces: Vec<Pixels>, rooms: &mut Vec<Room<'a>>, site: &Site<'_>) {
        let covered = |pixels: &Pixels| {
            pixels
                .iter()
                .filter(|run| self.is_covered(run))
                .map(Run::pixels)
                .sum::<usize>()
        };
        let all = rooms.iter().map(|room| &room.own).chain(&pieces);
        let is_roofed = !pieces.is_empty()
            && 2 * all.clone().map(covered).sum::<usize>()
                > all.map(|pixels| count(pixels)).sum::<usize>();
        let is_all = rooms.is_empty() && pieces.len() == 1;
        let storey = &site.storeys[self.floor].account.name;
        for pixels in pieces {
            let middle = Bounds::of(self.corners_in_metres(&pixels))
                .unwrap_or_default()
                .centre();
            rooms.push(Room {
                part: None,
                title: if is_all {
                    storey.clone()
                } else {
                    format!("{storey} at ({:.1}, {:.1})", middle.x, middle.y)
                },
                is_open_air: false,
                is_excused: self.square_metres(&pixels) < LARGEST_SHAFT
                    || (is_roofed && 2 * covered(&pixels) < count(&pixels)),
                all: pixels.clone(),
                own: pixels,
            });
        }
    }

    fn rule_of<'s>(
        &self,
        room: &Room<'_>,
        has_spaces: bool,
        site: &mut Site<'s>,
    ) -> Result<Option<&'s Spanned<RoomRule>>> {
        let names = match room.part {
            Some(part) => vec![
                room.title.as_str(),
                &part.name,
                &part.long_name,
                &part.global_id,
            ],
            None => vec![room.title.as_str(), &site.storeys[self.floor].account.name],
        };
        let Some(entry) = rule_for(site.amendments.rooms, |rule| &rule.name, &names) else {
            return Ok(None);
        };
        let (rule, offset) = (entry.get_ref(), entry.span().start);
        site.used_rules.insert(offset);
        if rule.count.is_some() && rule.density.or(rule.area_per_person).is_some() {
            return Err(
                Error::new("give a count or a density, not both").at(site.amendments.text, offset)
            );
        }
        // A count for every room is for the spaces, and not for each scrap of floor between them.
        let is_meant = room.part.is_some()
            || !has_spaces
            || rule.name != "*"
            || rule.count.is_none_or(|count| count == 0);
        Ok(is_meant.then_some(entry))
    }

    fn mark_room(&self, room: Room<'_>, has_spaces: bool, site: &mut Site<'_>) -> Result<()> {
        let entry = self.rule_of(&room, has_spaces, site)?;
        let rule = entry.map(Spanned::get_ref);
        let mut density = None;
        let mut conduct = Conduct::default();
        if let Some(entry) = entry {
            let blame = |error: Error| error.at(site.amendments.text, entry.span().start);
            let rule = entry.get_ref();
            density = floor_plan::density_of(rule.density, rule.area_per_person).map_err(blame)?;
            conduct = rule.conduct();
            conduct.checked().map_err(blame)?;
        }
        let stated = room.part.and_then(|part| part.properties.occupancy);
        let count = rule
            .and_then(|rule| rule.count)
            .or(stated.filter(|_| density.is_none()));
        // An entry for every room is not meant for the shafts.
        let is_named = stated.is_some()
            || rule.is_some_and(|rule| {
                rule.name != "*" && (rule.count.is_some() || density.is_some())
            });
        let square_metres = self.square_metres(&room.own);
        let element = self.add_element(&room, site)?;
        site.entries
            .extend(rule.map(|rule| (element, rule.name.clone())));
        site.deadlines
            .extend(conduct.before.take().map(|before| (element, before)));
        let mut note = |issue, bears_on_time| {
            self.note(
                issue,
                room.title.clone(),
                room.part,
                &room.all,
                bears_on_time,
                site,
            )
        };

        let why_empty = if rule.is_some_and(|rule| rule.closed) {
            WhyEmpty::Closed
        } else if count == Some(0) || density == Some(0.0) {
            WhyEmpty::CountIsZero
        } else if room.all.is_empty() {
            note(DrawingIssue::RoomWithoutFloor, is_named || !room.is_excused);
            return Ok(());
        } else if room.is_open_air && !is_named {
            note(DrawingIssue::RoomLeftEmpty, false);
            WhyEmpty::Outdoors
        } else if count
            .or(density.or(site.amendments.density).map(|_| 0))
            .is_none()
        {
            let has_figures = !site.amendments.rooms.is_empty()
                || self
                    .building
                    .model
                    .parts
                    .iter()
                    .any(|part| part.properties.occupancy.is_some());
            if has_figures && (room.part.is_some() || !room.is_excused) {
                self.note(
                    DrawingIssue::RoomWithoutFigure,
                    room.title.clone(),
                    room.part,
                    &room.all,
                    !room.is_excused,
                    site,
                );
            }
            WhyEmpty::NoFigure
        } else if count.is_none() && square_metres < 0.5 {
            // Smaller spaces have all its floor.
            WhyEmpty::Slivers
        } else {
            if room.part.is_none() && !room.is_excused {
                self.note(
                    DrawingIssue::StoreyWithoutRooms,
                    room.title.clone(),
                    None,
                    &room.all,
                    false,
                    site,
                );
            }
            let kind = KindSpec::crowd(count, conduct);
            let stencil = Self::stencil(
                if count.is_some() {
                    &room.all
                } else {
                    &room.own
                },
                site,
            )?;
            let rect = RotatedRect::round(&Self::bounds(&room.all).unwrap_or_default().corners());
            let area = Marked::shaped(
                Outline { stencil, rect },
                Spec {
                    label: Some(room.title),
                    ..kind.into()
                },
            );
            site.storeys[self.floor].areas.push(Marked {
                density,
                rounds_up: rule.is_some_and(|rule| rule.area_per_person.is_some()),
                written_at: entry.map(|entry| entry.span().start),
                element: Some(element),
                room: Some(floor_plan::Room {
                    square_metres,
                    is_excused: room.is_excused && !is_named,
                }),
                ..area
            });
            return Ok(());
        };
        let storey = &mut site.storeys[self.floor];
        storey.account.add_floor(square_metres, Some(why_empty));
        if why_empty == WhyEmpty::Closed {
            room.all
                .iter()
                .for_each(|run| storey.canvas.paint(run, Ink::Wall));
        }
        Ok(())
    }

    fn stencil(pixels: &[Run<()>], site: &Site<'_>) -> Result<Stencil> {
        let mut stencil = Stencil::new(
            Self::bounds(pixels).unwrap_or_default(),
            site.frame.size,
            site.sources.budget,
        )?;
        for run in pixels {
            stencil.add_run(run.row as usize, run.columns());
        }
        Ok(stencil)
    }

    /// A shaft may stand on the floor of the cellar, and is still listed with the storey that the model gives it.
    fn listed_floor(&self, room: &Room<'_>) -> usize {
        let storey_of = |level: usize| self.building.levels.all[level].storey;
        let stated = room
            .part
            .and_then(|part| part.whole)
            .filter(|&storey| storey_of(self.level) != Some(storey));
        let own = self
            .floors
            .levels
            .iter()
            .position(|&level| stated.is_some() && storey_of(level) == stated);
        own.unwrap_or(self.floor)
    }

    fn add_element(&self, room: &Room<'_>, site: &mut Site<'_>) -> Result<usize> {
        let corners = room.part.map_or(self.corners_in_metres(&room.all), |part| {
            part.solid.bounds.corners().to_vec()
        });
        let global_id = room
            .part
            .map(|part| part.global_id.clone())
            .unwrap_or_default();
        let element = site.add_element(
            ElementKind::Room,
            room.title.clone(),
            global_id,
            self.listed_floor(room),
            &corners,
        );
        let square_metres = room.part.map_or(self.square_metres(&room.all), |part| {
            part.solid.square_metres()
        });
        site.elements[element].square_metres = Some(centimetres(square_metres));
        site.elements[element].people = Some(0);
        if !room.all.is_empty() {
            let figure = Figure::of_stencil(&Self::stencil(&room.all, site)?);
            site.sources.reserve(figure.bytes())?;
            site.rooms.insert(element, (self.floor as u32, figure));
        }
        Ok(element)
    }
}
