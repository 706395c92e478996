//! Paints the layers of a level.

use std::collections::BTreeMap;
use std::rc::Rc;

use index_vec::IndexVec;

use super::doubts::Words;
use super::gaps::{self, Gap};
use super::painter::{Painter, is_a_thing};
use super::rules::{Match, Priority};
use super::{Layer, Misfit, Patch, RoomId, Terrain, TerrainId, Traits};
use crate::base::{Error, Result};
use crate::map::{Cell, FLOOR, Footprint, Kind, TileId, Unclear, WALL};

/// An entry of the table of lines, as that grows by doubling.
const BYTES_A_LINE: usize = 48;

/// What the rules make of a terrain.
#[derive(Default)]
pub(super) struct Meaning {
    /// `None` if it leaves the cell as it is.
    pub tile: Option<TileId>,
    /// Higher for an earlier rule, and never 0 if there is a tile.
    priority: u32,
    paint: Paint,
    /// It is on a hidden layer, and no rule says whether that counts.
    pub is_unsure: bool,
    /// It is a spending door, and this rule for it does not say `separate`.
    pub joins_by_default: Option<usize>,
    /// It is a wall or a hazard, by this rule.
    bars_by: Option<usize>,
}

/// The most that the layers say of a cell.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Paint {
    #[default]
    Nothing,
    /// It has only tiles that are ignored, or that dress others.
    Decoration,
    /// It is something other than plain floor, or a rule says what its being empty means.
    Ruled,
    /// It has a tile of plain floor.
    Ground,
}

pub(super) struct Canvas {
    pub meanings: IndexVec<TerrainId, Meaning>,
    pub gaps: IndexVec<TerrainId, Vec<Gap>>,
    /// The priority of what is painted on each cell. Zeros cost no memory until they are used.
    priorities: Vec<u32>,
    pub paint: Vec<Paint>,
    /// The indices of the patches that are painted.
    pub patches: Vec<usize>,
    /// The cells that hidden layers have changed, in order.
    pub changed_by_hidden: Vec<Cell>,
}

/// A square of a layer, on the map.
#[derive(Clone, Copy)]
pub(super) struct Square {
    pub cell: Cell,
    pub terrain: TerrainId,
    /// Within its patch.
    pub index: usize,
}

fn bars(kind: &Kind) -> bool {
    *kind == Kind::Wall || kind.is_hazard()
}

fn is_ground(kind: &Kind) -> bool {
    !bars(kind) && !is_a_thing(kind)
}

fn overruling(kept: &Kind, lost: &Kind) -> String {
    let [kept, lost] = [kept, lost].map(Kind::noun);
    format!("the earlier rule for a {kept} tile overrules that for a {lost} tile")
}

impl<'a> Painter<'a> {
    pub(super) fn paint_terrain(&mut self) -> Result<Canvas> {
        let level = self.level;
        self.sources.reserve(self.map.cells.len())?;
        let mut canvas = Canvas {
            meanings: IndexVec::new(),
            gaps: gaps::of_terrains(self.rules, level, self.budget)?,
            priorities: vec![0; self.map.cells.len()],
            paint: vec![Paint::Nothing; self.map.cells.len()],
            patches: Vec::new(),
            changed_by_hidden: Vec::new(),
        };
        for terrain in &level.terrains {
            canvas.meanings.push(self.meaning(terrain)?);
        }
        for (index, patch) in level.patches.iter().enumerate() {
            let terrains = || patch.squares.terrains();
            let is_used = terrains().any(|terrain| canvas.meanings[terrain].tile.is_some());
            let is_in_doubt = terrains().any(|terrain| !canvas.gaps[terrain].is_empty());
            if self.doubt_misfit(patch, is_used, is_in_doubt)? {
                canvas.patches.push(index);
            }
        }
        let mut shown_alone = None;
        if canvas.meanings.iter().any(|meaning| meaning.is_unsure) {
            shown_alone = Some(self.try_without_hidden(&mut canvas)?);
        }
        self.paint_patches(&mut canvas, true)?;
        if let Some(shown) = shown_alone {
            let changed = shown
                .indices()
                .filter(|&cell| shown[cell] != self.map.cells[cell]);
            canvas.changed_by_hidden = changed.collect();
        }
        if self.rules.priority == Priority::Rule && canvas.patches.len() > 1 {
            self.doubt_buried_rules(&canvas)?;
        }
        self.paint_empty_cells(&mut canvas)?;
        Ok(canvas)
    }

    /// The cells as they would be if the hidden layers that no rule speaks of did not count. It leaves no trace.
    fn try_without_hidden(&mut self, canvas: &mut Canvas) -> Result<IndexVec<Cell, TileId>> {
        self.sources
            .reserve(2 * size_of::<TileId>() * self.map.cells.len())?;
        let blank = self.map.cells.rewrite().clone();
        let doubts = self.doubts.len();
        self.paint_patches(canvas, false)?;
        self.doubts.truncate(doubts);
        self.tile_lines.clear();
        canvas.priorities.fill(0);
        Ok(std::mem::replace(self.map.cells.rewrite(), blank))
    }

    /// Returns whether the patch can be painted.
    fn doubt_misfit(&mut self, patch: &Patch, is_used: bool, is_in_doubt: bool) -> Result<bool> {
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
            Some(_) if !is_used && !is_in_doubt => return Ok(false),
            Some(Misfit::LeftOut(problem) | Misfit::Refused(problem)) => {
                (format!("{problem}, so it is left out"), false)
            }
        };
        let terrain = patch.squares.terrains().next().filter(|_| !is_used);
        let words = Words {
            rule: terrain.map(|terrain| gaps::ignoring(&self.level.terrains[terrain].traits.layer)),
            ..Words::plain(Unclear::Approximated, message)
        };
        self.add_doubt(words, self.spot_in(patch.room, None), 1)?;
        Ok(fits)
    }

    fn meaning(&mut self, terrain: &Terrain) -> Result<Meaning> {
        let rules = self.rules;
        self.budget.steps(rules.list.len())?;
        let is_hidden = terrain.traits.layer.is_hidden;
        let Some(found) = rules.for_terrain(terrain) else {
            let paint = match terrain.value {
                Some(_) if terrain.is_automatic() => Paint::Decoration,
                Some(_) if is_hidden => Paint::Nothing,
                Some(_) if terrain.is_bare() => Paint::Ground,
                Some(_) => Paint::Ruled,
                None => Paint::Nothing,
            };
            return Ok(Meaning {
                paint,
                ..Meaning::default()
            });
        };
        let tile = self
            .tile_for(&found)
            .map_err(|error| self.misfit(found.rule, &terrain.title(), error))?;
        let paint = match (tile, terrain.value) {
            (Some(FLOOR), Some(_)) => Paint::Ground,
            (None, Some(_)) if is_hidden => Paint::Nothing,
            (None, Some(_)) => Paint::Decoration,
            _ => Paint::Ruled,
        };
        let door = tile.and_then(|tile| self.map.tiles[tile].kind.door());
        let joins_by_default = door.is_some_and(|door| door.spends) && !found.rule.says("separate");
        Ok(Meaning {
            tile,
            priority: match rules.priority {
                Priority::Rule => (rules.list.len() - found.index) as u32,
                Priority::Layer => 1,
            },
            paint,
            is_unsure: tile.is_some() && rules.leave_open(&terrain.traits.layer),
            joins_by_default: joins_by_default.then_some(found.index),
            bars_by: tile
                .filter(|&tile| bars(&self.map.tiles[tile].kind))
                .map(|_| found.index),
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

    /// The squares of a patch, a row at a time. A layer ends where its level does.
    pub(super) fn squares(
        &self,
        patch: &'a Patch,
    ) -> impl Iterator<Item = impl Iterator<Item = Square> + use<'a>> + use<'a> {
        let visible = patch.block.overlap(&self.level.rooms[patch.room].bounds());
        let [left, top] = visible.map_or([0, 0], |visible| visible.within(&patch.block).corner);
        let rows = visible
            .map(|visible| self.rows(&visible))
            .into_iter()
            .flatten();
        rows.map(move |row| {
            row.filter_map(move |covered| {
                let index = patch.square_at(left + covered.column, top + covered.row);
                Some(Square {
                    cell: covered.cell,
                    terrain: patch.squares.get(index)?,
                    index,
                })
            })
        })
    }

    fn paint_patches(&mut self, canvas: &mut Canvas, hidden_count: bool) -> Result<()> {
        for &patch in &canvas.patches {
            let patch = &self.level.patches[patch];
            for row in self.squares(patch) {
                self.budget.spend(1 + 4 * patch.block.size[0] as usize)?;
                for Square {
                    cell,
                    terrain,
                    index,
                } in row
                {
                    let meaning = &canvas.meanings[terrain];
                    if meaning.paint > canvas.paint[cell.index()] {
                        canvas.paint[cell.index()] = meaning.paint;
                    }
                    let Some(tile) = meaning.tile.filter(|_| hidden_count || !meaning.is_unsure)
                    else {
                        continue;
                    };
                    let before = self.map.cells[cell];
                    let painted = &mut canvas.priorities[cell.index()];
                    if *painted != 0 {
                        self.paint_under(tile, meaning.priority > *painted, cell, patch, index)?;
                        *painted = meaning.priority.max(*painted);
                    } else if before != WALL {
                        self.map.cells[cell] = tile;
                        *painted = meaning.priority;
                    }
                    if tile > FLOOR
                        && self.map.cells[cell] != before
                        && let Some(line) = patch.lines.of(index)
                    {
                        self.sources.reserve(BYTES_A_LINE)?;
                        self.tile_lines.insert(cell, line);
                    }
                }
            }
        }
        Ok(())
    }

    /// Gives the cells on which no layer has anything to a rule with `empty = true`, if there is one.
    fn paint_empty_cells(&mut self, canvas: &mut Canvas) -> Result<()> {
        for room in &self.level.rooms {
            let layer = Layer {
                level: room.name.clone(),
                ..Layer::default()
            };
            let traits = Traits {
                layer: Rc::new(layer),
                ..Traits::default()
            };
            let Some(found) = self.rules.for_empty_cells(&traits) else {
                continue;
            };
            let tile = self
                .tile_for(&found)
                .map_err(|error| self.misfit(found.rule, "an empty cell", error))?;
            for block in &room.blocks {
                for covered in self.rows(block).flatten() {
                    self.budget.spend(2)?;
                    let paint = &mut canvas.paint[covered.cell.index()];
                    if *paint == Paint::Nothing {
                        *paint = Paint::Ruled;
                        self.map.cells[covered.cell] = tile.unwrap_or(FLOOR);
                    }
                }
            }
        }
        Ok(())
    }

    /// Paints a cell that an upper layer has painted too.
    fn paint_under(
        &mut self,
        tile: TileId,
        wins: bool,
        cell: Cell,
        patch: &Patch,
        square: usize,
    ) -> Result<()> {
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
        let lies_in_a_wall =
            lost.is_solid() && kept.footprint() == Footprint::Point && !kept.is_solid();
        if (is_a_thing(lost) && kept != lost) || lies_in_a_wall {
            let topic = format!("a {} tile covers a {} tile", kept.noun(), lost.noun());
            self.doubt_overlap(topic, patch.room, cell, patch.lines.of(square))?;
        } else if wins && bars(lost) && is_ground(kept) {
            let topic = overruling(kept, lost);
            self.doubt_overlap(topic, patch.room, cell, patch.lines.of(square))?;
        }
        Ok(())
    }

    /// Ground over some of a wall is a bridge. Over all that a rule makes walls of, it is rules in the wrong order.
    fn doubt_buried_rules(&mut self, canvas: &Canvas) -> Result<()> {
        let mut shows = vec![false; self.rules.list.len()];
        let mut buried = BTreeMap::new();
        for &patch in &canvas.patches {
            let patch = &self.level.patches[patch];
            self.budget
                .spend((patch.block.size[0] * patch.block.size[1]) as usize)?;
            for square in self.squares(patch).flatten() {
                let Some(rule) = canvas.meanings[square.terrain].bars_by else {
                    continue;
                };
                if is_ground(self.map.kind(square.cell)) {
                    buried.entry(rule).or_insert((patch, square));
                } else {
                    shows[rule] = true;
                }
            }
        }
        for (rule, (patch, square)) in buried {
            if let Some(lost) = canvas.meanings[square.terrain].tile
                && !shows[rule]
            {
                let topic = overruling(self.map.kind(square.cell), &self.map.tiles[lost].kind);
                let line = patch.lines.of(square.index);
                self.doubt_overlap(topic, patch.room, square.cell, line)?;
            }
        }
        Ok(())
    }

    fn doubt_overlap(
        &mut self,
        topic: String,
        room: RoomId,
        cell: Cell,
        line: Option<usize>,
    ) -> Result<()> {
        let at = self.in_world(cell);
        let message = format!(
            "{topic} at {}, and a cell holds one thing",
            self.name_cell(room, at)
        );
        let mut spot = self.spot_in(room, Some(at));
        spot.location.line = line;
        let words = Words {
            topic,
            ..Words::plain(Unclear::Overlap, message)
        };
        self.add_doubt(words, spot, 1)
    }
}
