//! Spaces as crowds.

use super::doors::Door;
use super::model::Part;
use super::outdoors::Outdoors;
use super::{Level, centimetres};
use crate::base::{Error, Result};
use crate::geometry::polygon::RotatedRect;
use crate::geometry::stencil::Stencil;
use crate::geometry::{Bounds, Point};
use crate::map::{DrawingIssue, ElementKind, KindSpec, Spec};
use crate::read::cad::canvas::{Frame, Ink};
use crate::read::cad::site::{Site, rule_for};
use crate::read::floor_plan::{Marked, Outline};

/// Words that make a space one in which nobody stays, in English, German, French, Dutch and Spanish.
const UNOCCUPIED: [&str; 17] = [
    "lift",
    "elevator",
    "shaft",
    "riser",
    "duct",
    "void",
    "roof",
    "aufzug",
    "schacht",
    "luftraum",
    "dach",
    "ascenseur",
    "gaine",
    "toiture",
    "dak",
    "ascensor",
    "cubierta",
];
/// Words that make it outdoors.
const OPEN_AIR: [&str; 8] = [
    "terrace", "balcony", "porch", "patio", "terrasse", "balkon", "balcon", "terraza",
];
/// With one of these it is a room all the same, such as a lift lobby.
const OCCUPIED: [&str; 8] = [
    "lobby",
    "hall",
    "bar",
    "cafe",
    "café",
    "restaurant",
    "vorraum",
    "flur",
];

struct Room<'a> {
    part: &'a Part,
    stencil: Stencil,
}

pub(super) struct Rooms<'a>(Vec<Room<'a>>);

/// German joins its words, so a long one counts at the end of another too.
fn has_word(part: &Part, words: &[&str]) -> bool {
    let title = part.title().to_lowercase();
    let is_one = |own: &str| {
        words
            .iter()
            .any(|word| own == *word || (word.len() >= 6 && own.ends_with(word)))
    };
    title.split(|c: char| !c.is_alphabetic()).any(is_one)
}

fn is_open_air(part: &Part) -> bool {
    part.is_external == Some(true) || (has_word(part, &OPEN_AIR) && !has_word(part, &OCCUPIED))
}

impl<'a> Rooms<'a> {
    pub(super) fn new(level: &Level<'a>, site: &Site<'_>) -> Result<Self> {
        let mut rooms = Vec::new();
        for &part in &level.spaces {
            rooms.push(Room {
                part,
                stencil: site
                    .frame
                    .stencil(&part.solid.footprint(), site.sources.budget)?,
            });
        }
        Ok(Self(rooms))
    }

    pub(super) fn indoors(&self) -> impl Iterator<Item = &Stencil> {
        self.0
            .iter()
            .filter(|room| !is_open_air(room.part))
            .map(|room| &room.stencil)
    }

    /// The name of the smaller of the rooms that a door joins. The larger is mostly a corridor.
    pub(super) fn beside(&self, door: &Door<'_>, frame: Frame) -> Option<String> {
        let points = [0.5, -0.5].map(|metres| frame.pixel(door.before(metres)));
        let joined = self
            .0
            .iter()
            .filter(|room| points.iter().any(|&point| room.stencil.holds(point)));
        let smaller = joined.min_by(|a, b| {
            a.part
                .solid
                .square_metres()
                .total_cmp(&b.part.solid.square_metres())
        });
        smaller.map(|room| room.part.title())
    }

    pub(super) fn mark(
        mut self,
        level: &Level<'a>,
        floor: usize,
        outdoors: &Outdoors,
        site: &mut Site<'_>,
    ) -> Result<()> {
        if self.0.is_empty() {
            site.note(level.storey, DrawingIssue::StoreyWithoutRooms, None, true);
            self.0.push(Room {
                part: level.storey,
                stencil: all_indoors(floor, outdoors, site)?,
            });
        }
        for room in self.0 {
            room.mark(floor, site)?;
        }
        Ok(())
    }
}

fn all_indoors(floor: usize, outdoors: &Outdoors, site: &Site<'_>) -> Result<Stencil> {
    let [width, height] = site.frame.size;
    let whole = Bounds::round(Point::default(), Point::new(width as f64, height as f64));
    let mut stencil = Stencil::new(whole, site.frame.size, site.sources.budget)?;
    for y in 0..height {
        site.sources.budget.spend(width)?;
        for x in (0..width).filter(|&x| {
            site.storeys[floor].canvas.get([x, y]) == Ink::Floor && !outdoors.holds([x, y])
        }) {
            stencil.set(x, y);
        }
    }
    Ok(stencil)
}

impl Room<'_> {
    fn mark(self, floor: usize, site: &mut Site<'_>) -> Result<()> {
        let Self { part, stencil } = self;
        let points = part.solid.points();
        let element = site.add_element(part, ElementKind::Room, floor, &points);
        let square_metres = if points.is_empty() {
            stencil.pixels().count() as f64 * site.frame.scale.powi(2)
        } else {
            part.solid.square_metres()
        };
        site.elements[element].square_metres = Some(centimetres(square_metres));
        site.elements[element].people = Some(0);

        let entry = rule_for(
            site.amendments.rooms,
            |rule| &rule.name,
            &[&part.title(), &part.name, &part.long_name, &part.global_id],
        );
        let written_at = entry.map(|entry| entry.span().start);
        site.used_rules.extend(written_at);
        let (count, density, delay) = entry
            .map(toml::Spanned::get_ref)
            .map_or((None, None, None), |rule| {
                (rule.count, rule.density, rule.delay)
            });
        if let (Some(_), Some(_), Some(offset)) = (count, density, written_at) {
            return Err(
                Error::new("give a count or a density, not both").at(site.amendments.text, offset)
            );
        }
        // An entry for every room is not meant for the shafts.
        let is_named = (count.is_some() || density.is_some())
            && entry.is_some_and(|entry| entry.get_ref().name != "*");
        let is_unoccupied =
            is_open_air(part) || (has_word(part, &UNOCCUPIED) && !has_word(part, &OCCUPIED));
        if is_unoccupied && !is_named {
            site.note(
                part,
                DrawingIssue::RoomLeftEmpty,
                Some((floor, &points)),
                false,
            );
        } else if count.is_none() && density.or(site.amendments.density).is_none() {
            if !site.amendments.rooms.is_empty() {
                site.note(
                    part,
                    DrawingIssue::RoomWithoutFigure,
                    Some((floor, &points)),
                    true,
                );
            }
        } else if count == Some(0) || density == Some(0.0) || stencil.pixels().next().is_none() {
            return Ok(());
        } else if stencil
            .pixels()
            .all(|pixel| site.storeys[floor].canvas.get(pixel) != Ink::Floor)
        {
            site.note(
                part,
                DrawingIssue::RoomWithoutFloor,
                Some((floor, &points)),
                true,
            );
        } else {
            let kind = KindSpec::Person {
                count,
                holds: None,
                delay,
                on: None,
            };
            let outline = Outline {
                stencil,
                rect: site.frame.rect(RotatedRect::round(&points)),
            };
            let area = Marked::shaped(
                outline,
                Spec {
                    label: Some(part.title()),
                    ..kind.into()
                },
            );
            site.storeys[floor].areas.push(Marked {
                density,
                written_at,
                element: Some(element),
                ..area
            });
        }
        Ok(())
    }
}
