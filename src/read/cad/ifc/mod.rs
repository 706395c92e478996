//! An IFC model as floors. Its solids decide where one can stand and walk, and its words only name things.
//!
//! The bodies become a height field. Its spans join into patches, the patches into terraces and the flights between
//! them, and the terraces into levels. Each level is then drawn as a picture, with its doors, stairs and rooms as areas.

mod archways;
mod areas;
mod bodies;
mod building;
mod classes;
mod doors;
mod doorways;
mod exits;
mod fabric;
mod file;
mod flights;
mod levels;
mod model;
mod paint;
mod patches;
mod properties;
mod records;
mod rooms;
mod stairs;
mod surroundings;
mod terraces;

pub(super) use model::Model;
pub(super) use records::Choices;

use super::outdoors::Square;
use super::site::{NamePattern, Note, Site, Storey, centimetres};
use crate::base::Result;
use crate::base::text::decimal;
use crate::geometry::{Bounds, Point};
use crate::map::{DrawingIssue, ElementKind};
use building::Building;
use exits::{FlightUse, Judge, Use, Way};
use model::Part;
use surroundings::Surroundings;

pub(super) fn draw(model: &Model, site: &mut Site<'_>) -> Result<()> {
    let budget = site.sources.budget;
    for entry in site.amendments.ignore {
        let pattern = NamePattern::new(entry.get_ref());
        if model.parts.iter().any(|part| part.fits(&pattern)) {
            site.used_rules.insert(entry.span().start);
        }
    }
    let mut doorways = doorways::find(model, budget)?;
    let building = &Building::new(model, &doorways, site)?;
    doorways::drop_doubles(&mut doorways, budget)?;
    let surroundings = &Surroundings::find(building, &mut doorways, budget)?;
    let (ways, uses) = Judge {
        building,
        surroundings,
        budget,
    }
    .decide(doorways, site)?;

    let floors = Floors::new(building, surroundings, &ways, &uses);
    let names = building.levels.names(&floors.levels, model);
    let canvases = paint::canvases(building, &uses, &floors, site.sources)?;
    for (floor, (name, canvas)) in names.into_iter().zip(canvases).enumerate() {
        let level = floors.levels[floor];
        let storey = building.levels.all[level]
            .storey
            .map(|storey| &model.parts[storey]);
        let global_id = storey
            .map(|storey| storey.global_id.clone())
            .unwrap_or_default();
        site.add_element(
            ElementKind::Storey,
            name.clone(),
            global_id,
            floor,
            &site.frame.in_metres().corners(),
        );
        site.storeys.push(Storey::new(Some(name), floor, canvas));
        rooms::Rooms {
            building,
            surroundings,
            floors: &floors,
            level,
            floor,
        }
        .mark(&ways, site)?;
        if !is_outdoors_walked(building, surroundings, level, &ways, &uses) {
            paint::drop_outdoors(
                &surroundings.outdoors[level],
                &mut site.storeys[floor].canvas,
                budget,
            )?;
        }
    }
    stairs::mark(building, &uses, &floors, site)?;
    for way in &ways {
        way.mark(building, floors.of(way.level), site)?;
    }
    classes::count(building, &floors, site);
    note_unjoined(building, &floors, site);
    site.assumptions.push(format!(
        "Every element with a body is in the way. A door that states no clear width loses its linings, and {} m at least.",
        decimal(site.amendments.door_allowance)
    ));
    Ok(())
}

/// Whether a way out may lead over the floor outdoors of a level.
fn is_outdoors_walked(
    building: &Building<'_>,
    surroundings: &Surroundings,
    level: usize,
    ways: &[Way<'_>],
    uses: &[FlightUse],
) -> bool {
    let flights = building
        .terraces
        .flights
        .iter()
        .zip(uses)
        .filter(|&(_, &usage)| usage != FlightUse::Idle);
    let mut ends = flights
        .flat_map(|(flight, _)| &flight.ends)
        .filter(|end| building.level_of_patch(end.patch) == Some(level));
    let has_people_outdoors = |(space, &is_open_air): (&building::Space, &bool)| {
        is_open_air && building.level_of_space(space) == level
    };
    ways.iter().any(|way| {
        way.level == level
            && way.usage != Use::Shut
            && !way.is_indoors
            && (way.usage == Use::Through || way.outward.is_none())
    }) || ends
        .any(|end| surroundings.outdoors[level].holds([end.point.x as usize, end.point.y as usize]))
        || building
            .spaces
            .iter()
            .zip(&surroundings.is_open_air)
            .any(has_people_outdoors)
}

/// The levels that become floors of the map. The others are roofs and pavements.
struct Floors {
    /// Lowest first. There is one at least.
    levels: Vec<usize>,
}

impl Floors {
    fn new(
        building: &Building<'_>,
        surroundings: &Surroundings,
        ways: &[Way<'_>],
        uses: &[FlightUse],
    ) -> Self {
        let is_indoors = |square: &Square| {
            square.contains(Square::FLOOR) && !square.intersects(Square::OUTDOORS | Square::WALL)
        };
        let mut is_kept: Vec<bool> = surroundings
            .outdoors
            .iter()
            .map(|outdoors| outdoors.squares.iter().any(is_indoors))
            .collect();
        for space in &building.spaces {
            is_kept[building.level_of_space(space)] = true;
        }
        for way in ways.iter().filter(|way| way.usage != Use::Shut) {
            is_kept[way.level] = true;
        }
        for (flight, &usage) in building.terraces.flights.iter().zip(uses) {
            for end in
                (0..2).filter(|&end| usage == FlightUse::Joins || usage == FlightUse::LeadsOut(end))
            {
                is_kept[building.level_of_end(&flight.ends[end])] = true;
            }
        }
        let has_none = !is_kept.contains(&true);
        Self {
            levels: (0..is_kept.len())
                .filter(|&level| is_kept[level] || has_none)
                .collect(),
        }
    }

    /// The floor that a level is, if it is one.
    fn only(&self, level: usize) -> Option<usize> {
        self.levels.binary_search(&level).ok()
    }

    /// That, or else the next one down.
    fn of(&self, level: usize) -> usize {
        self.levels
            .partition_point(|&other| other <= level)
            .saturating_sub(1)
    }
}

fn note_unjoined(building: &Building<'_>, floors: &Floors, site: &mut Site<'_>) {
    for &index in &building.terraces.unjoined {
        let patch = &building.patches.all[index];
        let floor = floors.of(building
            .level_of_patch(Some(index))
            .unwrap_or(building.levels.at(patch.height)));
        let corners = patch
            .bounds
            .corners()
            .map(|corner| building.frame.point(corner));
        site.notes.push(Note {
            issue: DrawingIssue::FloorsNotJoined,
            name: site.storeys[floor].account.name.clone(),
            global_id: None,
            spot: Bounds::of(corners).map(|bounds| (floor, bounds)),
            bears_on_time: true,
        });
    }
}

impl Site<'_> {
    /// `spot` is a floor, and the points of the thing on it.
    fn note(
        &mut self,
        part: &Part,
        issue: DrawingIssue,
        spot: Option<(usize, &[Point])>,
        bears_on_time: bool,
    ) {
        let spot =
            spot.and_then(|(floor, points)| Some((floor, Bounds::of(points.iter().copied())?)));
        self.notes.push(Note {
            issue,
            name: part.title(),
            global_id: Some(part.global_id.clone()),
            spot,
            bears_on_time,
        });
    }
}
