//! What a fire closes, found by name.

use std::collections::{BTreeMap, BTreeSet};

use wildmatch::WildMatch;

use super::rooms::Draft;
use super::site::Site;
use super::spaces::RegionId;
use crate::base::text::{nearest, quoted};
use crate::base::{Error, Result};
use crate::map::{Cell, Fire, Map, Tick, is_same_name};

/// Each with the tick from which nobody enters it.
#[derive(Default)]
pub(super) struct Closings {
    /// Gates, exits, landings and measured openings, by the cells that name them.
    pub passages: BTreeMap<Cell, Tick>,
    pub regions: BTreeMap<RegionId, Tick>,
}

impl Closings {
    pub(super) fn of(fire: &Fire, site: &Site<'_>) -> Result<Self> {
        let mut closings = Self::default();
        for closing in &fire.closes {
            let (name, at) = (closing.name.as_str(), Tick(closing.at));
            let rooms = site
                .rooms
                .all
                .iter()
                .filter(|room| is_called(site.map, room, name));
            let regions: Vec<RegionId> = rooms.flat_map(|room| room.regions.clone()).collect();
            let passages = passages_called(site.map, name);
            if regions.is_empty() && passages.is_empty() && !site.map.was_closed(name) {
                return Err(unknown(fire, name, site));
            }
            for region in regions {
                let tick = closings.regions.entry(region).or_insert(at);
                *tick = at.min(*tick);
            }
            for cell in passages {
                let tick = closings.passages.entry(cell).or_insert(at);
                *tick = at.min(*tick);
            }
        }
        closings.require_rooms_cut_off(fire, site)?;
        Ok(closings)
    }

    /// A room closes at the openings round it. Others who start within those would walk through the fire.
    fn require_rooms_cut_off(&self, fire: &Fire, site: &Site<'_>) -> Result<()> {
        let is_closed = |room: &Draft| {
            fire.closes
                .iter()
                .any(|closing| is_called(site.map, room, &closing.name))
        };
        let are_closed: Vec<bool> = site.rooms.all.iter().map(is_closed).collect();
        for &start in site.people.starts.iter() {
            let is_own = site.rooms.of_cell[start].is_none_or(|room| are_closed[room.index()]);
            let Some(region) = site.spaces.of_cell[start]
                .filter(|region| !is_own && self.regions.contains_key(region))
            else {
                continue;
            };
            let closed = site
                .rooms
                .all
                .iter()
                .find(|room| room.regions.contains(&region) && is_closed(room));
            let message = format!(
                "the fire {} closes {}, but no doorway parts that from the people at {}, who could walk through it",
                quoted(&fire.name),
                quoted(
                    closed
                        .and_then(|room| room.name.as_deref())
                        .unwrap_or_default()
                ),
                site.map.spot(site.map.pos(start)),
            );
            return Err(Error::new(message).with_help("mark a gate across each way into it, close the exits that it cuts off, or close their room too"));
        }
        Ok(())
    }
}

fn is_called(map: &Map, room: &Draft, name: &str) -> bool {
    let pattern = WildMatch::new_case_insensitive(name);
    room.name.as_ref().is_some_and(|own| pattern.matches(own))
        || room
            .element
            .is_some_and(|element| map.elements()[element].is_room_called(name))
}

/// A name of a landing stands for its whole stair, as it does for `--close`.
fn passages_called(map: &Map, name: &str) -> BTreeSet<Cell> {
    let openings = map
        .openings()
        .into_iter()
        .filter(|opening| is_same_name(&opening.name, name));
    let mut cells: BTreeSet<Cell> = openings
        .filter_map(|opening| map.cell_at(opening.at))
        .collect();
    let places = || map.cells_where(|tile| tile.kind.place().is_some());
    let mut without = map.clone();
    for cell in places() {
        if without.kind(cell).place().is_some() && map.is_called(cell, name) {
            // A place is neither wall nor a start, so it can be closed.
            _ = without.close(map.pos(cell));
        }
    }
    cells.extend(places().filter(|&cell| without.kind(cell).place().is_none()));
    cells
}

fn unknown(fire: &Fire, name: &str, site: &Site<'_>) -> Error {
    let rooms = site
        .rooms
        .all
        .iter()
        .filter_map(|room| room.name.as_deref());
    let labels = site
        .map
        .tiles
        .iter()
        .filter_map(|tile| tile.label.as_deref());
    let help = match nearest(name, rooms.chain(labels)) {
        Some(other) => format!("perhaps {}", quoted(other)),
        None => "give a door, a stair or the crowd of a room that `label`".to_owned(),
    };
    let (fire, name) = (quoted(&fire.name), quoted(name));
    Error::new(format!(
        "the fire {fire} closes {name}, and no room, door or stair has that name"
    ))
    .with_help(help)
}
