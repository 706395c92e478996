//! The doubts about layers, once the map is finished and it is known which squares lie near which zones.

use std::collections::BTreeMap;

use super::doubts::{Reach, Words};
use super::painter::Painter;
use super::terrain::{Canvas, Paint, Square};
use super::{Patch, RoomId, TerrainId, gaps, zones};
use crate::base::Result;
use crate::map::{Cell, FLOOR, NO_ZONE, Unclear, ZoneId};

/// The first square of something that is in doubt, and how many it has.
#[derive(Clone, Copy)]
struct Sighting {
    room: RoomId,
    cell: Cell,
    line: Option<usize>,
    squares: u64,
}

/// What is in doubt about a square.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Matter {
    /// The rules leave gaps in its terrain.
    Gaps,
    Hidden,
    /// The index of the rule for its door.
    Touching(usize),
}

/// How the cells of one zone are painted.
#[derive(Default)]
struct Cover {
    has_ground: bool,
    decorated: u64,
    unpainted: u64,
    /// An unpainted cell: the first that lies beside a painted one, if any does.
    sighting: Option<(RoomId, Cell)>,
    is_beside_paint: bool,
}

impl<'a> Painter<'a> {
    pub(super) fn doubt_terrain(&mut self, canvas: &Canvas) -> Result<()> {
        let mut sightings = BTreeMap::new();
        for &patch in &canvas.patches {
            self.look_over(&self.level.patches[patch], canvas, &mut sightings)?;
        }
        let mut sightings: Vec<_> = sightings.into_iter().collect();
        sightings.sort_by_key(|(_, seen)| seen.cell);
        for ((terrain, matter, zone), seen) in sightings {
            for words in self.words_for(terrain, matter, seen, canvas) {
                self.doubt_square(words, seen, zone)?;
            }
        }
        self.doubt_unpainted(canvas)
    }

    fn look_over(
        &mut self,
        patch: &'a Patch,
        canvas: &Canvas,
        sightings: &mut BTreeMap<(TerrainId, Matter, ZoneId), Sighting>,
    ) -> Result<()> {
        let may_be_in_doubt = |terrain: TerrainId| {
            let meaning = &canvas.meanings[terrain];
            meaning.is_unsure
                || meaning.joins_by_default.is_some()
                || !canvas.gaps[terrain].is_empty()
        };
        if !patch.squares.terrains().any(may_be_in_doubt) {
            return Ok(());
        }
        self.find_zones()?;
        for square in self
            .squares(patch)
            .flatten()
            .filter(|square| may_be_in_doubt(square.terrain))
        {
            self.budget.step()?;
            let first = Sighting {
                room: patch.room,
                cell: square.cell,
                line: patch.lines.of(square.index),
                squares: 0,
            };
            // What is walled in still counts while there is no start.
            let mut near = zones::near(&self.map, &self.zones, square.cell).peekable();
            let nowhere = near.peek().is_none().then_some(NO_ZONE);
            for zone in near.chain(nowhere) {
                for matter in self.matters(square, canvas).into_iter().flatten() {
                    sightings
                        .entry((square.terrain, matter, zone))
                        .or_insert(first)
                        .squares += 1;
                }
            }
        }
        Ok(())
    }

    fn matters(
        &self,
        Square { cell, terrain, .. }: Square,
        canvas: &Canvas,
    ) -> [Option<Matter>; 3] {
        let map = &self.map;
        let meaning = &canvas.meanings[terrain];
        let is_door_of = |other: Cell| {
            meaning
                .tile
                .is_some_and(|tile| map.tiles[tile].family == map.tile(other).family)
        };
        let [_, east, south, _] = map.sides(cell);
        let touches = |_: &usize| is_door_of(cell) && (is_door_of(east) || is_door_of(south));
        let changes_it = meaning.is_unsure && canvas.changed_by_hidden.binary_search(&cell).is_ok();
        [
            (!canvas.gaps[terrain].is_empty()).then_some(Matter::Gaps),
            changes_it.then_some(Matter::Hidden),
            meaning
                .joins_by_default
                .filter(touches)
                .map(Matter::Touching),
        ]
    }

    fn words_for(
        &self,
        id: TerrainId,
        matter: Matter,
        seen: Sighting,
        canvas: &Canvas,
    ) -> Vec<Words> {
        let terrain = &self.level.terrains[id];
        let subject = format!(
            "{} at {}",
            terrain.title(),
            self.name_cell(seen.room, self.in_world(seen.cell))
        );
        match matter {
            Matter::Gaps => canvas.gaps[id]
                .iter()
                .map(|gap| gap.words(&subject))
                .collect(),
            Matter::Hidden => vec![gaps::hidden(&terrain.traits.layer, &subject)],
            Matter::Touching(rule) => vec![Words {
                cause: Unclear::TouchingDoors,
                message: format!(
                    "{subject} touches another tile of its spending door, and both are taken for one door"
                ),
                topic: rule.to_string(),
                rule: Some(self.rules.list[rule].written_with("separate = true")),
            }],
        }
    }

    fn doubt_square(&mut self, words: Words, seen: Sighting, zone: ZoneId) -> Result<()> {
        let mut spot = self.spot_in(seen.room, Some(self.in_world(seen.cell)));
        spot.location.line = seen.line;
        spot.reach = Reach::Within(zone);
        self.add_doubt(words, spot, seen.squares)
    }

    /// Where only the walls are painted, an empty cell is plainly floor. Where the ground is too, it may be a void.
    fn doubt_unpainted(&mut self, canvas: &Canvas) -> Result<()> {
        let has = |paint: Paint| canvas.paint.contains(&paint);
        if !has(Paint::Ground) && !has(Paint::Decoration) && !self.level.is_unbounded {
            return Ok(());
        }
        self.find_zones()?;
        for (zone, cover) in self.covers(canvas)? {
            let is_on_paint = cover.has_ground || cover.decorated > cover.unpainted;
            let Some((room, cell)) = cover.sighting.filter(|_| is_on_paint) else {
                continue;
            };
            let at = self.name_cell(room, self.in_world(cell));
            let words = Words {
                cause: Unclear::Unpainted,
                message: format!(
                    "the cell at {at} has no tile and can be walked to, so it is taken for floor"
                ),
                topic: String::new(),
                rule: Some("{ empty = true, kind = \"wall\" }".to_owned()),
            };
            let seen = Sighting {
                room,
                cell,
                line: None,
                squares: cover.unpainted,
            };
            self.doubt_square(words, seen, zone)?;
        }
        Ok(())
    }

    fn covers(&self, canvas: &Canvas) -> Result<BTreeMap<ZoneId, Cover>> {
        let map = &self.map;
        let mut covers = BTreeMap::<ZoneId, Cover>::new();
        for (id, room) in self.level.rooms.iter_enumerated() {
            for cell in self
                .rows(&room.bounds())
                .flatten()
                .map(|covered| covered.cell)
            {
                self.budget.spend(4)?;
                if self.zones[cell] == NO_ZONE {
                    continue;
                }
                let cover = covers.entry(self.zones[cell]).or_default();
                match canvas.paint[cell.index()] {
                    Paint::Ground => cover.has_ground = true,
                    Paint::Decoration => {
                        cover.decorated += 1;
                        cover.has_ground |= map.is_start(cell);
                    }
                    Paint::Nothing if map.cells[cell] == FLOOR && !self.paved.contains(&cell) => {
                        cover.unpainted += 1;
                        // Past the edge of such a level lies more of the same, round any wall.
                        cover.has_ground |= self.level.is_unbounded && self.is_on_the_edge(cell);
                        let is_painted = |side: &Cell| {
                            self.zones[*side] != NO_ZONE
                                && canvas.paint[side.index()] != Paint::Nothing
                        };
                        if !cover.is_beside_paint {
                            cover.is_beside_paint = map.sides(cell).iter().any(is_painted);
                            if cover.is_beside_paint || cover.sighting.is_none() {
                                cover.sighting = Some((id, cell));
                            }
                        }
                    }
                    Paint::Nothing | Paint::Ruled => {}
                }
            }
        }
        Ok(covers)
    }

    fn is_on_the_edge(&self, cell: Cell) -> bool {
        let at = self.map.pos(cell);
        at.x == 0 || at.y == 0 || at.x + 1 == self.map.width() || at.y + 1 == self.map.height()
    }
}
