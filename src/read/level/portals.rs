//! Points portals at their targets. One that leads nowhere is left out, and raises a doubt.

use super::Entity;
use super::entities::Thing;
use super::link::Targets;
use super::painter::Painter;
use super::rules::{Match, Rule};
use crate::base::Result;
use crate::map::{Cell, Delay, Kind, TileId, Unclear};

impl Painter<'_> {
    pub(super) fn aim_portals(&mut self, things: &mut [Thing<'_>]) -> Result<()> {
        for (index, thing) in things.iter_mut().enumerate() {
            let Some(
                found @ Match {
                    rule: Rule { to: Some(link), .. },
                    ..
                },
            ) = &thing.found
            else {
                continue;
            };
            let targets = self.follow(link, index, found)?;
            match (self.arrival(thing.entity, &targets)?, &mut thing.piece) {
                (Some(cell), Some(piece)) => piece.kind = Kind::Portal(cell),
                _ => thing.piece = None,
            }
        }
        Ok(())
    }

    fn arrival(&mut self, portal: &Entity, targets: &Targets) -> Result<Option<Cell>> {
        if let (true, [map]) = (targets.leaves_world, &targets.missing[..]) {
            self.doubt_class(
                Unclear::Link,
                portal,
                &format!("leads to {map}, which is not read, so it is left out"),
            )?;
            return Ok(None);
        }
        let mut blocks = targets.cells.clone();
        if blocks.is_empty() {
            blocks.extend(
                targets
                    .entities
                    .iter()
                    .map(|&index| self.level.entities[index].anchor_block()),
            );
        }
        let cell = blocks.first().and_then(|block| self.first_cell(block));
        let problem = match (cell, targets.missing.first()) {
            (Some(_), _) if blocks.iter().all(|block| *block == blocks[0]) => return Ok(cell),
            (Some(_), _) => format!(
                "leads to {} places, of which the first is taken",
                blocks.len()
            ),
            (None, Some(missing)) => {
                format!("leads to {missing}, which is not there, so it is left out")
            }
            (None, None) => "leads to nothing on the map, so it is left out".to_owned(),
        };
        self.doubt(Unclear::Link, portal, &problem)?;
        Ok(cell)
    }

    /// Once all is painted, tests that each portal leads to floor or to a portal.
    pub(super) fn check_arrivals(&mut self, portals: &[(TileId, &Entity)]) -> Result<()> {
        for &(portal, entity) in portals {
            let Some(target) = self.map.tiles[portal].kind.jump() else {
                continue;
            };
            self.clear_start_from(target)?;
            let kind = self.map.kind(target);
            if kind.is_bare_floor() || kind.jump().is_some() {
                continue;
            }
            let problem = format!(
                "leads onto {}, where no portal can, so it is left out",
                self.name_target(target)
            );
            self.doubt(Unclear::Link, entity, &problem)?;
            for tile in self
                .map
                .tiles
                .iter_mut()
                .filter(|tile| tile.family == portal)
            {
                tile.kind = Kind::PLAIN_FLOOR;
                tile.label = None;
                tile.refresh();
            }
        }
        Ok(())
    }

    /// A portal may lead to where the one walker starts. The start is then a position, and its cell is floor.
    fn clear_start_from(&mut self, target: Cell) -> Result<()> {
        let Some(people) = self.map.kind(target).people() else {
            return Ok(());
        };
        let is_plain =
            people.count == 1 && people.holds.is_empty() && people.delay == Delay::default();
        if is_plain && self.map.starts().count() == 1 {
            self.map.set_start(self.map.pos(target))?;
        }
        Ok(())
    }

    fn name_target(&self, target: Cell) -> String {
        let cell = self.in_world(target);
        let floor = self.map.pos(target).floor;
        let room = self.level.rooms.position(|room| {
            let first = self.first_cell(&room.bounds());
            let holds_it = [0, 1]
                .iter()
                .all(|&axis| room.bounds().span(axis).contains(&cell[axis]));
            holds_it && first.is_some_and(|first| self.map.pos(first).floor == floor)
        });
        match room {
            Some(room) => format!(
                "the {} at {}",
                self.map.kind(target).noun(),
                self.name_cell(room, cell)
            ),
            None => "a cell outside every level".to_owned(),
        }
    }
}
