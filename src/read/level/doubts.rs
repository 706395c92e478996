//! Collects what the reading of a level is unsure of, and says where each thing is.

use rustc_hash::FxHashSet;

use super::painter::Painter;
use super::shape::is_whole;
use super::{Block, Entity, RoomId, zones};
use crate::base::Result;
use crate::map::{Doubt, Location, Pos, Suspicion, Suspicions, Unclear, ZoneId};

/// A doubt with its words, here and again as a finding.
const BYTES_A_DOUBT: usize = 1024;

/// Where a doubt arises.
#[derive(Clone)]
pub(super) struct Spot {
    pub at: Option<Pos>,
    pub location: Location,
    pub reach: Reach,
}

/// Which walks a doubt bears on.
#[derive(Clone)]
pub(super) enum Reach {
    All,
    /// Those that come near these cells.
    Near(Block),
    Within(ZoneId),
}

/// What is said of a doubt.
#[derive(Clone)]
pub(super) struct Words {
    pub cause: Unclear,
    pub message: String,
    /// Those of one topic are told once.
    pub topic: String,
    pub rule: Option<String>,
}

impl Words {
    /// For a doubt that is a topic of its own, and that no rule settles.
    pub(super) fn plain(cause: Unclear, message: String) -> Self {
        Self {
            cause,
            topic: message.clone(),
            message,
            rule: None,
        }
    }
}

impl Painter<'_> {
    pub(super) fn add_doubt(&mut self, words: Words, spot: Spot, times: u64) -> Result<()> {
        self.sources
            .reserve(BYTES_A_DOUBT + 2 * words.message.len())?;
        let doubt = Doubt {
            cause: words.cause,
            at: spot.at,
            location: spot.location,
            message: words.message,
            rule: words.rule,
        };
        let suspicion = Suspicion {
            doubt,
            topic: words.topic,
            times,
            zones: None,
        };
        self.doubts.push((suspicion, spot.reach));
        Ok(())
    }

    /// A doubt about an entity, whose description begins the message.
    pub(super) fn doubt(&mut self, cause: Unclear, entity: &Entity, problem: &str) -> Result<()> {
        let mut spot = self.spot_of(entity);
        // A relay works wherever it lies, and what is off the map was meant to be on it.
        let is_relay = self
            .rules
            .for_entity(entity)
            .is_some_and(|found| found.rule.is_relay());
        if is_relay || cause == Unclear::OffTheMap {
            spot.reach = Reach::All;
        }
        let words = match cause {
            Unclear::OffTheMap => self.words_for_class(cause, entity, problem),
            _ => Words::plain(cause, format!("{} {problem}", self.describe(entity))),
        };
        self.add_doubt(words, spot, 1)
    }

    /// As [`Painter::doubt`], but told once for all the entities of its class that have the same problem.
    pub(super) fn doubt_class(
        &mut self,
        cause: Unclear,
        entity: &Entity,
        problem: &str,
    ) -> Result<()> {
        self.add_doubt(
            self.words_for_class(cause, entity, problem),
            self.spot_of(entity),
            1,
        )
    }

    pub(super) fn words_for_class(&self, cause: Unclear, entity: &Entity, problem: &str) -> Words {
        Words {
            topic: format!("{} {problem}", entity.title()),
            ..Words::plain(cause, format!("{} {problem}", self.describe(entity)))
        }
    }

    /// What the reader has remarked on, and levels that lie on each other or meet between cells.
    pub(super) fn doubt_rooms(&mut self) -> Result<()> {
        let level = self.level;
        for remark in &level.remarks {
            let words = Words::plain(remark.cause, remark.message.clone());
            self.add_doubt(words, self.spot_in(remark.room, None), 1)?;
        }
        let bounds: Vec<Block> = level.rooms.iter().map(|room| room.bounds()).collect();
        for (id, room) in level.rooms.iter_enumerated() {
            self.budget.spend(id.index())?;
            let own = bounds[id.index()];
            for (other, other_bounds) in level.rooms.iter().zip(&bounds[..id.index()]) {
                let is_aligned = [0, 1]
                    .iter()
                    .all(|&axis| is_whole(room.shift[axis] - other.shift[axis]));
                let (cause, problem, cell) = match own.overlap(other_bounds) {
                    Some(both) => (
                        Unclear::Overlap,
                        "overlap at one depth, and are read as one",
                        Some(both.corner),
                    ),
                    None if !is_aligned && own.grown().overlap(other_bounds).is_some() => (
                        Unclear::Approximated,
                        "meet with their cells out of line, and are moved to the nearest",
                        None,
                    ),
                    None => continue,
                };
                let message = format!("the levels {} and {} {problem}", other.name, room.name);
                let spot = Spot {
                    reach: Reach::Near(own.union(other_bounds)),
                    ..self.spot_in(id, cell)
                };
                self.add_doubt(Words::plain(cause, message), spot, 1)?;
            }
        }
        Ok(())
    }

    /// Finds the zones of the finished map, unless that is done.
    pub(super) fn find_zones(&mut self) -> Result<()> {
        if self.zones.is_empty() {
            self.zones = zones::of(&self.map, self.sources)?;
        }
        Ok(())
    }

    /// All the doubts, each with the zones that it bears on.
    pub(super) fn take_suspicions(&mut self) -> Result<Suspicions> {
        let mut list = Vec::new();
        for (mut suspicion, reach) in std::mem::take(&mut self.doubts) {
            suspicion.zones = match reach {
                Reach::All => None,
                Reach::Within(zone) => Some(vec![zone]),
                Reach::Near(block) => Some(self.zones_near(&block)?),
            };
            list.push(suspicion);
        }
        let zones = if list.is_empty() {
            Default::default()
        } else {
            std::mem::take(&mut self.zones)
        };
        Ok(Suspicions { list, zones })
    }

    fn zones_near(&mut self, block: &Block) -> Result<Vec<ZoneId>> {
        self.find_zones()?;
        let mut near = FxHashSet::default();
        for row in self.rows(block) {
            self.budget.steps(1 + row.len())?;
            for covered in row {
                near.extend(zones::near(&self.map, &self.zones, covered.cell));
            }
        }
        Ok(near.into_iter().collect())
    }

    /// A room, or a cell of the editor's world in it.
    pub(super) fn spot_in(&self, room: RoomId, cell: Option<[i64; 2]>) -> Spot {
        let room = &self.level.rooms[room];
        let floor = room.blocks[0].floor;
        let is_named = !self.level.is_tiled || self.level.rooms.len() > 1;
        Spot {
            at: cell.and_then(|cell| self.pos_of(cell, floor)),
            location: Location {
                file: room.file.to_string_lossy().into_owned(),
                level: Some(room.name.clone()).filter(|name| is_named && !name.is_empty()),
                cell: cell.map(|cell| [0, 1].map(|axis| cell[axis] - room.zero[axis])),
                ..Location::default()
            },
            reach: cell.map_or(Reach::All, |cell| Reach::Near(Block::one(cell, floor))),
        }
    }

    pub(super) fn spot_of(&self, entity: &Entity) -> Spot {
        let mut spot = self.spot_in(entity.room, Some(entity.anchor));
        spot.location.entity = Some(entity.id.clone()).filter(|id| !id.is_empty());
        spot.location.line = entity.line;
        spot.reach = Reach::Near(entity.block.union(&entity.anchor_block()));
        spot
    }

    /// `3,0`, or `3,0 in Cellar` where there are several levels.
    pub(super) fn name_cell(&self, room: RoomId, [x, y]: [i64; 2]) -> String {
        let room = &self.level.rooms[room];
        let cell = format!("{},{}", x - room.zero[0], y - room.zero[1]);
        if self.level.rooms.len() > 1 {
            format!("{cell} in {}", room.name)
        } else {
            cell
        }
    }

    pub(super) fn describe(&self, entity: &Entity) -> String {
        format!(
            "{} at {}",
            entity.title(),
            self.name_cell(entity.room, entity.anchor)
        )
    }
}
