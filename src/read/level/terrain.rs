//! Paints the layers of a level.

use index_vec::{IndexVec, index_vec};

use super::painter::{Painter, is_a_thing};
use super::rules::{Match, Priority, Rule};
use super::{Misfit, Patch, RoomId, Terrain, TerrainId};
use crate::base::{Error, Result};
use crate::map::{Cell, TileId, Unclear, WALL};

/// What the rules make of a terrain.
#[derive(Default)]
struct Meaning {
    /// `None` if it leaves the cell as it is.
    tile: Option<TileId>,
    /// Higher for an earlier rule, and never 0 if there is a tile.
    priority: u32,
    doubt: Option<TerrainDoubt>,
}

struct TerrainDoubt {
    cause: Unclear,
    /// Those of one topic are told once.
    topic: String,
    problem: &'static str,
}

/// The first square of a terrain that is in doubt, and how many it has.
#[derive(Clone, Copy)]
struct Sighting {
    room: RoomId,
    cell: Cell,
    squares: u64,
}

struct Canvas {
    meanings: IndexVec<TerrainId, Meaning>,
    /// The priority of what is painted on each cell. Zeros cost no memory until they are used.
    priorities: Vec<u32>,
    sightings: IndexVec<TerrainId, Option<Sighting>>,
}

impl Painter<'_> {
    pub(super) fn paint_terrain(&mut self) -> Result<()> {
        let level = self.level;
        let mut canvas = Canvas {
            meanings: IndexVec::new(),
            priorities: vec![0; self.map.cells.len()],
            sightings: index_vec![None; level.terrains.len()],
        };
        for terrain in &level.terrains {
            canvas.meanings.push(self.meaning(terrain)?);
        }
        for patch in &level.patches {
            let meanings = || {
                patch
                    .squares
                    .terrains()
                    .map(|terrain| &canvas.meanings[terrain])
            };
            let is_used = meanings().any(|meaning| meaning.tile.is_some());
            let is_in_doubt = meanings().any(|meaning| meaning.doubt.is_some());
            if is_used || is_in_doubt {
                let fits = self.doubt_misfit(patch, is_used)?;
                if fits {
                    self.paint_patch(patch, &mut canvas)?;
                }
            }
        }
        for (id, terrain) in level.terrains.iter_enumerated() {
            if let (Some(doubt), Some(seen)) = (&canvas.meanings[id].doubt, canvas.sightings[id]) {
                let cell = self.in_world(seen.cell);
                let message = format!(
                    "{} at {} {}",
                    terrain.title(),
                    self.name_cell(seen.room, cell),
                    doubt.problem
                );
                let spot = self.spot_in(seen.room, Some(cell));
                self.doubts
                    .count(doubt.cause, &doubt.topic, seen.squares, spot, message)?;
            }
        }
        Ok(())
    }

    /// Returns whether the patch can be painted.
    fn doubt_misfit(&mut self, patch: &Patch, is_used: bool) -> Result<bool> {
        let (message, fits) = match &patch.misfit {
            None => return Ok(true),
            Some(Misfit::Shifted(_)) if !is_used => return Ok(true),
            Some(Misfit::Shifted(problem)) => {
                (format!("{problem}, so it is moved to the nearest"), true)
            }
            Some(Misfit::Refused(problem)) if is_used => {
                return Err(
                    Error::new(problem).with_help("give the IntGrid layers grids that nest")
                );
            }
            Some(Misfit::LeftOut(problem) | Misfit::Refused(problem)) => {
                (format!("{problem}, so it is left out"), false)
            }
        };
        let spot = self.spot_in(patch.room, None);
        self.doubts
            .count(Unclear::Approximated, &message, 1, spot, message.clone())?;
        Ok(fits)
    }

    fn meaning(&mut self, terrain: &Terrain) -> Result<Meaning> {
        let rules = self.rules;
        self.budget.steps(rules.list.len())?;
        let Some(found) = rules.for_terrain(terrain) else {
            return Ok(Meaning {
                doubt: doubt_unmatched(terrain),
                ..Meaning::default()
            });
        };
        let tile = self
            .tile_for(&found)
            .map_err(|error| self.misfit(found.rule, &terrain.title(), error))?;
        let priority = match rules.priority {
            Priority::Rule => (rules.list.len() - found.index) as u32,
            Priority::Layer => 1,
        };
        let doubt = tile.and_then(|tile| {
            doubt_matched(terrain, found.rule, self.map.tiles[tile].is_plain_floor())
        });
        Ok(Meaning {
            tile,
            priority,
            doubt,
        })
    }

    /// Equal kinds share a tile, so that a door of several tiles is one door.
    fn tile_for(&mut self, found: &Match<'_>) -> Result<Option<TileId>> {
        if found.rule.opens.is_some() || found.rule.to.is_some() {
            return Err(Error::new("only an entity can point at another"));
        }
        let Some(piece) = self.apply(found)? else {
            return Ok(None);
        };
        self.budget.spend(self.map.tiles.len())?;
        self.map.shared_tile(piece).map(Some)
    }

    /// A layer ends where its level does.
    fn paint_patch(&mut self, patch: &Patch, canvas: &mut Canvas) -> Result<()> {
        let Some(visible) = patch.block.overlap(&self.level.rooms[patch.room].bounds()) else {
            return Ok(());
        };
        let [left, top] = visible.within(&patch.block).corner;
        let squares_a_row = patch.block.size[0] / patch.scale;
        for row in self.rows(&visible) {
            self.budget.spend(1 + 4 * row.len())?;
            for covered in row {
                let square = (top + covered.row) / patch.scale * squares_a_row
                    + (left + covered.column) / patch.scale;
                let Some(terrain) = patch.squares.get(square as usize) else {
                    continue;
                };
                let meaning = &canvas.meanings[terrain];
                if meaning.doubt.is_some() {
                    let first = Sighting {
                        room: patch.room,
                        cell: covered.cell,
                        squares: 0,
                    };
                    canvas.sightings[terrain].get_or_insert(first).squares += 1;
                }
                let Some(tile) = meaning.tile else {
                    continue;
                };
                let painted = &mut canvas.priorities[covered.cell.index()];
                if *painted != 0 {
                    self.paint_under(tile, meaning.priority > *painted, covered.cell, patch.room)?;
                    *painted = meaning.priority.max(*painted);
                } else if self.map.cells[covered.cell] != WALL {
                    self.map.cells[covered.cell] = tile;
                    *painted = meaning.priority;
                }
            }
        }
        Ok(())
    }

    /// Paints a cell that an upper layer has painted too.
    fn paint_under(&mut self, tile: TileId, wins: bool, cell: Cell, room: RoomId) -> Result<()> {
        let upper = self.map.cells[cell];
        if let Some(both) = self.stacked(tile, upper)? {
            self.map.cells[cell] = both;
            return Ok(());
        }
        let [winner, loser] = if wins { [tile, upper] } else { [upper, tile] };
        self.map.cells[cell] = match self.rules.priority {
            Priority::Rule => self.with_sides_of(winner, loser)?,
            Priority::Layer => winner,
        };
        let [kept, lost] = [winner, loser].map(|tile| &self.map.tiles[tile].kind);
        if is_a_thing(lost) && kept != lost {
            let at = self.in_world(cell);
            let topic = format!("a {} tile covers a {} tile", kept.noun(), lost.noun());
            let message = format!(
                "{topic} at {}, and a cell holds one thing",
                self.name_cell(room, at)
            );
            self.doubts.count(
                Unclear::Overlap,
                &topic,
                1,
                self.spot_in(room, Some(at)),
                message,
            )?;
        }
        Ok(())
    }
}

/// A tile with no class and no collision shape is taken to be decoration. An IntGrid value never is.
fn doubt_unmatched(terrain: &Terrain) -> Option<TerrainDoubt> {
    terrain.value?;
    if terrain.traits.collision.is_some() {
        return Some(unasked_shape(terrain));
    }
    let topic = match &terrain.tileset {
        None => terrain.title(),
        Some(_) if !terrain.name.is_empty() => terrain.name.clone(),
        Some(_) => return None,
    };
    Some(TerrainDoubt {
        cause: Unclear::Terrain,
        topic,
        problem: "matches no rule, so it is taken for floor",
    })
}

fn doubt_matched(terrain: &Terrain, rule: &Rule, is_plain_floor: bool) -> Option<TerrainDoubt> {
    let selector = &rule.selector;
    let approximated = |problem: &'static str| {
        let topic = format!("{:?} {problem}", terrain.tileset);
        Some(TerrainDoubt {
            cause: Unclear::Approximated,
            topic,
            problem,
        })
    };
    match &terrain.traits.collision {
        Some(_) if is_plain_floor && !selector.asks_about_shape() && !selector.names_tiles() => {
            Some(unasked_shape(terrain))
        }
        _ if is_plain_floor => None,
        Some(collision)
            if !collision.fills_tile && selector.asks_about_shape() && rule.makes_wall() =>
        {
            approximated("has a collision shape on a part of it, and is taken for wall as a whole")
        }
        _ if terrain.overhangs => {
            approximated("is drawn over other squares than its own, and counts only for that")
        }
        _ => None,
    }
}

fn unasked_shape(terrain: &Terrain) -> TerrainDoubt {
    TerrainDoubt {
        cause: Unclear::CollisionShape,
        topic: terrain.tileset.clone().unwrap_or_default(),
        problem: "has a collision shape that no rule asks about, and is taken for floor",
    }
}
