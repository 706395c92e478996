//! Paints the entities of a level over its terrain.

use std::cmp::Reverse;

use super::doubts::{Reach, Words};
use super::painter::{Painter, is_a_thing};
use super::rules::Match;
use super::shape::{runs_along_edges, runs_in_row, segments_of_line, steps_crossed};
use super::{Block, Entity, Outline, gaps};
use crate::base::Result;
use crate::base::text::quoted;
use crate::geometry::{Point, Segment, polygon};
use crate::map::{Cell, FLOOR, Footprint, Kind, Mechanic, TileData, TileId, Unclear};

/// An entry of the table of owners, as that grows by doubling.
const BYTES_AN_OWNED_CELL: usize = 64;
/// The picture of a person or a key may be this many cells large, and still stand for one.
const LARGEST_SPRITE: i64 = 4;

/// An entity, and what the rules make of it. Its index is the entity's.
pub(super) struct Thing<'a> {
    pub entity: &'a Entity,
    pub found: Option<Match<'a>>,
    /// `None` if it takes no cell.
    pub piece: Option<TileData>,
}

impl<'a> Painter<'a> {
    pub(super) fn paint_entities(&mut self) -> Result<()> {
        let mut things = Vec::new();
        for entity in &self.level.entities {
            things.push(self.interpret(entity)?);
        }
        self.wire_buttons(&mut things)?;
        self.aim_portals(&mut things)?;

        // Later rules are painted first, so that earlier ones cover them, and so are lower entities.
        let mut order: Vec<usize> = (0..things.len()).rev().collect();
        order.sort_by_key(|&index| {
            Reverse(
                things[index]
                    .found
                    .as_ref()
                    .map_or(usize::MAX, |found| found.index),
            )
        });
        let mut portals = Vec::new();
        for index in order {
            let Thing {
                entity,
                found,
                piece,
            } = &mut things[index];
            if found.is_none() {
                self.doubt_unmatched(entity, piece.is_some())?;
            }
            let Some(piece) = piece.take() else {
                continue;
            };
            if !piece.is_plain_floor() {
                self.doubt_hidden(entity)?;
            }
            if let (Kind::Wall, Outline::Line(line)) = (&piece.kind, &entity.outline) {
                self.put_thin_wall(entity, line)?;
                continue;
            }
            let is_portal = piece.kind.jump().is_some();
            let tile = self.put(index, piece)?;
            if is_portal {
                portals.push((tile, *entity));
            }
        }
        self.keep_first_start();
        self.check_arrivals(&portals)
    }

    fn doubt_hidden(&mut self, entity: &Entity) -> Result<()> {
        let words = if self.rules.leave_open(&entity.traits.layer) {
            gaps::hidden(&entity.traits.layer, &self.describe(entity))
        } else if entity.traits.is_hidden && !self.rules.ask_about_visibility() {
            let title = quoted(entity.title());
            Words {
                rule: Some(format!(
                    "{{ entity = {title}, visible = false, kind = \"ignore\" }}"
                )),
                ..self.words_for_class(
                    Unclear::HiddenLayer,
                    entity,
                    "is hidden, and is taken to count",
                )
            }
        } else {
            return Ok(());
        };
        self.add_doubt(words, self.spot_of(entity), 1)
    }

    fn doubt_unmatched(&mut self, entity: &Entity, is_targeted: bool) -> Result<()> {
        let Some(gap) = gaps::of_entity(entity, self.rules) else {
            return Ok(());
        };
        let mut words = gap.words(&self.describe(entity));
        let mut spot = self.spot_of(entity);
        if is_targeted {
            let problem = "matches no rule, and is taken for a door because a button targets it";
            words = Words {
                rule: words.rule,
                ..self.words_for_class(Unclear::Entity, entity, problem)
            };
            // It may be a relay, which works wherever it lies.
            spot.reach = Reach::All;
        }
        self.add_doubt(words, spot, 1)
    }

    fn interpret(&mut self, entity: &'a Entity) -> Result<Thing<'a>> {
        self.budget.steps(self.rules.list.len())?;
        let found = self.rules.for_entity(entity);
        let mut piece = None;
        if let Some(found) = &found {
            piece = self
                .apply(found)
                .map_err(|error| self.misfit(found.rule, &self.describe(entity), error))?;
        }
        Ok(Thing {
            entity,
            found,
            piece,
        })
    }

    /// A world that warps join is entered by its first map. Those who stand in the others mark where one arrives.
    fn keep_first_start(&mut self) {
        let starts: Vec<Cell> = self.map.starts().collect();
        let is_first = |cell: Cell| self.map.pos(cell).floor == 0;
        if !self.level.is_tiled || !starts.first().is_some_and(|&cell| is_first(cell)) {
            return;
        }
        let others: Vec<Cell> = starts.into_iter().filter(|&cell| !is_first(cell)).collect();
        for cell in others {
            let mut ground = self.map.tile(cell).clone();
            ground.without_people();
            self.map.cells[cell] = self.map.shared_tile(ground).unwrap_or(FLOOR);
        }
    }

    fn put(&mut self, index: usize, piece: TileData) -> Result<TileId> {
        let entity = &self.level.entities[index];
        let footprint = piece.kind.footprint();
        let blocks = self.blocks_of(entity, &piece.kind)?;
        self.budget.spend(self.map.tiles.len())?;
        let tile = match footprint {
            // Each is a door or an exit of its own, even where it touches another.
            Footprint::Area => self.map.add(piece)?,
            Footprint::Terrain | Footprint::Point => self.map.shared_tile(piece)?,
        };
        let mut is_on_map = false;
        let mut last_conflict = None;
        for block in &blocks {
            // A Tiled map does not reach into the next one of its world.
            let room = self.level.rooms[entity.room].bounds();
            let Some(block) = block.overlap(if self.level.is_tiled { &room } else { block }) else {
                continue;
            };
            for covered in self.rows(&block).flatten() {
                is_on_map = true;
                self.budget.step()?;
                if let Some(conflict) = self.put_on_cell(index, tile, covered.cell)?
                    && last_conflict.as_ref() != Some(&conflict)
                {
                    self.doubt(
                        Unclear::Overlap,
                        entity,
                        &format!("covers {conflict}, and a cell holds one thing"),
                    )?;
                    last_conflict = Some(conflict);
                }
            }
        }
        // Walls are often drawn round a map.
        if !is_on_map && footprint != Footprint::Terrain {
            self.doubt(
                Unclear::OffTheMap,
                entity,
                "is off the map, and is left out",
            )?;
        }
        Ok(tile)
    }

    /// Returns what it covers there, if the level may be another for that.
    fn put_on_cell(&mut self, index: usize, tile: TileId, cell: Cell) -> Result<Option<String>> {
        let under = self.map.cells[cell];
        if let Some(both) = self.stacked(tile, under)? {
            self.map.cells[cell] = both;
            self.owners.insert(cell, index);
            return Ok(None);
        }
        self.map.cells[cell] = self.with_sides_of(tile, under)?;
        if tile == FLOOR {
            self.sources.reserve(BYTES_AN_OWNED_CELL)?;
            self.paved.insert(cell);
        }
        let [top, under] = [tile, under].map(|tile| &self.map.tiles[tile].kind);
        let hidden = if top.footprint() == Footprint::Terrain {
            self.owners.remove(&cell)
        } else {
            self.sources.reserve(BYTES_AN_OWNED_CELL)?;
            self.owners.insert(cell, index)
        };
        // Two exits or two warps to one cell are one, but two keys are not. Doors and buttons are set into walls.
        let is_twin = top == under && top.footprint() == Footprint::Area;
        let hides_a_thing = (hidden.is_some() || is_a_thing(under)) && !is_twin;
        let opens_a_wall =
            *under == Kind::Wall && is_a_thing(top) && !top.is_solid() && top.door().is_none();
        // A key on lava or on ice would make plain floor of it.
        let hides_a_rule = top.footprint() == Footprint::Point
            && !top.is_solid()
            && under.mechanic() != Mechanic::None;
        if !hides_a_thing && !opens_a_wall && !hides_a_rule {
            return Ok(None);
        }
        Ok(Some(match hidden {
            Some(other) => self.describe(&self.level.entities[other]),
            None => format!("a {}", under.noun()),
        }))
    }

    /// The cells that an entity takes as something of this kind.
    fn blocks_of(&mut self, entity: &Entity, kind: &Kind) -> Result<Vec<Block>> {
        let is_wall = *kind == Kind::Wall;
        if kind.footprint() == Footprint::Point {
            let [width, height] = entity.block.size;
            let is_an_area = matches!(entity.outline, Outline::Rectangle)
                && width.saturating_mul(height) > LARGEST_SPRITE;
            if is_an_area && kind.people().is_none() {
                self.doubt_class(
                    Unclear::Approximated,
                    entity,
                    &format!(
                        "covers many cells, and is taken for a {} on one",
                        kind.noun()
                    ),
                )?;
            }
            return Ok(vec![entity.anchor_block()]);
        }
        let (blocks, problem) = match &entity.outline {
            Outline::Rectangle | Outline::Caption => (vec![entity.block], None),
            Outline::Sliver => (
                vec![entity.block],
                is_wall.then_some("holds no cell's centre, and is taken to fill its cells"),
            ),
            Outline::Line(line) => (
                self.cells_along(entity, line)?,
                Some("is a line, and is taken to fill the cells on one side of it"),
            ),
            Outline::Polygon(polygon) => match self.cells_within(entity, polygon)? {
                blocks if blocks.is_empty() => (
                    vec![entity.anchor_block()],
                    Some("holds no cell's centre, and is taken to fill one cell"),
                ),
                blocks => {
                    let leaks = is_wall && self.is_thinner_than_a_cell(entity, polygon)?;
                    (
                        blocks,
                        leaks.then_some("has a part so thin that steps pass through it"),
                    )
                }
            },
        };
        if let Some(problem) = problem {
            self.doubt_class(Unclear::Approximated, entity, problem)?;
        }
        Ok(blocks)
    }

    /// The part of an entity's block that is on the map, counted from the block's corner as its outline is.
    fn window(&self, entity: &Entity) -> Option<Block> {
        let on_map = entity
            .block
            .overlap(&self.whole_floor(entity.block.floor))?;
        Some(on_map.within(&entity.block))
    }

    fn cells_within(&self, entity: &Entity, polygon: &[Point]) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        for row in self.window(entity).map_or(0..0, |window| window.span(1)) {
            self.budget.spend(polygon.len())?;
            let runs = runs_in_row(polygon, row);
            self.sources.reserve(size_of_val(&runs[..]))?;
            blocks.extend(runs.iter().map(|run| run.placed_in(&entity.block)));
        }
        Ok(blocks)
    }

    /// The pairs of neighbours that some segments pass between, counted as the entity's outline is.
    fn steps_across(
        &self,
        entity: &Entity,
        segments: impl Iterator<Item = Segment>,
    ) -> Result<Vec<[[i64; 2]; 2]>> {
        let mut steps = Vec::new();
        let Some(window) = self.window(entity) else {
            return Ok(steps);
        };
        for segment in segments {
            let crossed = steps_crossed(segment, &window);
            self.budget.spend(16 + 8 * crossed.len())?;
            self.sources.reserve(size_of_val(&crossed[..]))?;
            steps.extend(crossed);
        }
        Ok(steps)
    }

    fn is_thinner_than_a_cell(&self, entity: &Entity, polygon: &[Point]) -> Result<bool> {
        let holds =
            |[x, y]: [i64; 2]| polygon::holds(polygon, Point::new(x as f64 + 0.5, y as f64 + 0.5));
        for [from, to] in self.steps_across(entity, polygon::edges(polygon))? {
            self.budget.spend(polygon.len())?;
            if !holds(from) && !holds(to) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// No straight step crosses the line without entering or leaving one of these.
    fn cells_along(&self, entity: &Entity, line: &[Point]) -> Result<Vec<Block>> {
        let mut cells: Vec<[i64; 2]> = self
            .steps_across(entity, segments_of_line(line))?
            .into_iter()
            .map(|[_, cell]| cell)
            .collect();
        cells.sort_unstable();
        cells.dedup();
        if cells.is_empty() {
            return Ok(vec![entity.anchor_block()]);
        }
        Ok(cells
            .into_iter()
            .map(|cell| Block::one(cell, 0).placed_in(&entity.block))
            .collect())
    }

    /// Bars every step that crosses a line.
    fn put_thin_wall(&mut self, entity: &Entity, line: &[Point]) -> Result<()> {
        if !runs_along_edges(line) {
            self.doubt_class(
                Unclear::Approximated,
                entity,
                "is a line off the edges of cells, and is moved onto the nearest",
            )?;
        }
        for step in self.steps_across(entity, segments_of_line(line))? {
            let cells =
                step.map(|cell| self.first_cell(&Block::one(cell, 0).placed_in(&entity.block)));
            let [Some(from), Some(to)] = cells else {
                continue;
            };
            self.sources.allow_thin_walls(&mut self.map)?;
            self.map.add_thin_wall(from, to);
        }
        Ok(())
    }
}
