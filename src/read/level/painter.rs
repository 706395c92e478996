//! Turns a level into a map by a list of rules.

use std::sync::Arc;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use toml::Spanned;

use super::doubts::Reach;
use super::rules::{Match, Rule, Rules};
use super::{Block, Level};
use crate::base::{Budget, Error, Result};
use crate::map::{
    Cell, Doubt, Drawing, DrawnEntity, DrawnLevel, Edits, FLOOR, Features, Footprint, Kind,
    Location, Map, Pos, Provenance, Size, Suspicion, TileData, TileId, ZoneId,
};
use crate::read::source::Sources;

pub(super) struct Painter<'a> {
    pub rules: &'a Rules,
    pub level: &'a Level,
    pub map: Map,
    pub doubts: Vec<(Suspicion, Reach)>,
    /// Empty until the map is finished and a doubt needs them.
    pub zones: IndexVec<Cell, ZoneId>,
    /// The index of the entity that stands on each cell.
    pub owners: FxHashMap<Cell, usize>,
    /// The line of each tile that is no wall or plain floor.
    pub tile_lines: FxHashMap<Cell, usize>,
    /// The cells that an entity makes plain floor.
    pub paved: FxHashSet<Cell>,
    pub sources: &'a Sources<'a>,
    pub budget: &'a Budget,
    /// For each rule, whether it has matched.
    is_used: Vec<bool>,
    /// What a tile becomes with the sides of another.
    fenced: FxHashMap<[TileId; 2], TileId>,
    /// The cell of the editor's world that becomes 0,0, and the depth that becomes floor 0.
    origin: [i64; 2],
    lowest_floor: i64,
}

/// A cell of the map, and where it lies in a block.
#[derive(Clone, Copy)]
pub(super) struct Covered {
    pub cell: Cell,
    pub column: i64,
    pub row: i64,
}

/// The map, whose doubts are still to be selected, and a doubt for each rule that matches nothing in it.
pub(in crate::read) fn paint(
    rules: &Rules,
    level: &Level,
    sources: &Sources<'_>,
) -> Result<(Map, Vec<Doubt>)> {
    let mut painter = Painter::new(rules, level, sources)?;
    painter.doubt_rooms()?;
    let canvas = painter.paint_terrain()?;
    painter.paint_entities()?;
    painter.doubt_terrain(&canvas)?;
    let unused = rules
        .unused(|index| painter.is_used[index] || !rules.list[index].selector.is_for_any(level));
    let mut map = painter.finish()?;
    map.count = rules.count;
    map.set_moves(rules.moves)?;
    if let Some(written) = &rules.start {
        position(written)
            .and_then(|at| map.set_start(at))
            .map_err(|error| rules.blame(error, written.span().start))?;
    }
    if let Some(written) = &rules.exit {
        position(written)
            .and_then(|at| map.set_exit(at))
            .map_err(|error| rules.blame(error, written.span().start))?;
    }
    // The rules are part of how the file is read, not a change to it.
    map.edits = Edits::default();
    Ok((map, unused))
}

fn position(written: &Spanned<Vec<u32>>) -> Result<Pos> {
    match written.get_ref()[..] {
        [x, y] => Ok(Pos::from([x, y])),
        [x, y, floor] => Ok(Pos::from([x, y, floor])),
        _ => Err(Error::new("a position is [x, y] or [x, y, floor]")),
    }
}

/// Whether a level is another level if one of these is lost under something else. Ground is not.
pub(super) fn is_a_thing(kind: &Kind) -> bool {
    match kind.footprint() {
        Footprint::Terrain => false,
        Footprint::Point => true,
        Footprint::Area => kind.door().is_some() || kind.jump().is_some() || kind.place().is_some(),
    }
}

impl<'a> Painter<'a> {
    /// Starts a map that just holds the level's rooms, as floor.
    fn new(rules: &'a Rules, level: &'a Level, sources: &'a Sources<'a>) -> Result<Self> {
        let blocks = || level.rooms.iter().flat_map(|room| &room.blocks);
        let mut low = [i64::MAX; 3];
        let mut high = [i64::MIN; 3];
        for block in blocks() {
            let starts = [block.corner[0], block.corner[1], block.floor];
            let ends = [block.end(0), block.end(1), block.floor + 1];
            for axis in 0..3 {
                low[axis] = low[axis].min(starts[axis]);
                high[axis] = high[axis].max(ends[axis]);
            }
        }
        let extent = [0, 1, 2].map(|axis| high[axis].saturating_sub(low[axis]).max(0) as usize);
        // The table that says which rule has painted each cell is counted first, so that a level that cannot
        // fit is refused before anything is allocated.
        let size = Size::new(extent[0] as u64, extent[1] as u64, extent[2] as u64)?;
        sources.reserve(size_of::<u32>() * size.stored_cells())?;
        let mut painter = Self {
            rules,
            level,
            map: Map::empty(),
            doubts: Vec::new(),
            zones: IndexVec::new(),
            tile_lines: FxHashMap::default(),
            paved: FxHashSet::default(),
            owners: FxHashMap::default(),
            sources,
            budget: sources.budget,
            is_used: vec![false; rules.list.len()],
            fenced: FxHashMap::default(),
            origin: [low[0], low[1]],
            lowest_floor: low[2],
        };
        sources.shape(&mut painter.map, extent)?;
        for block in blocks() {
            for row in painter.rows(block) {
                sources.budget.spend(1 + row.len())?;
                for covered in row {
                    painter.map.cells[covered.cell] = FLOOR;
                }
            }
        }
        Ok(painter)
    }

    fn finish(mut self) -> Result<Map> {
        let suspicions = self.take_suspicions()?;
        let level = self.level;
        let mut drawing = Drawing::default();
        for (id, room) in level.rooms.iter_enumerated() {
            let bounds = room.bounds();
            let Location {
                file, level: name, ..
            } = self.spot_in(id, None).location;
            drawing.levels.push(DrawnLevel {
                file,
                name,
                first: self
                    .pos_of(bounds.corner, bounds.floor)
                    .unwrap_or(Pos::from([0, 0])),
                size: bounds.size.map(|cells| cells as u32),
                first_in_editor: [0, 1].map(|axis| bounds.corner[axis] - room.zero[axis]),
            });
        }
        for entity in &level.entities {
            drawing.entities.push(DrawnEntity {
                id: entity.id.clone(),
                line: entity.line,
                level: entity.room.index(),
            });
        }
        drawing.owners = self.owners;
        drawing.tile_lines = self.tile_lines;
        self.map.floor_names = (0..).zip(level.floor_names.iter().cloned()).collect();
        if level.is_tiled && self.map.floors() > 1 {
            for tile in &mut self.map.tiles {
                if let Kind::Stairs(stairs) = &mut tile.kind {
                    stairs.leads_down = false;
                }
            }
        }
        self.map.provenance = Provenance {
            drawing: Some(Arc::new(drawing)),
            suspicions: Arc::new(suspicions),
            doubts: Vec::new(),
            is_strict: self.rules.is_strict,
        };
        Ok(self.map)
    }

    pub(super) fn apply(&mut self, found: &Match<'_>) -> Result<Option<TileData>> {
        self.is_used[found.index] = true;
        found.apply(&mut self.map)
    }

    /// All the cells of the map on one floor.
    pub(super) fn whole_floor(&self, floor: i64) -> Block {
        Block {
            corner: self.origin,
            size: [self.map.width().into(), self.map.height().into()],
            floor,
        }
    }

    /// The cells of the map that a block covers, a row at a time.
    pub(super) fn rows(
        &self,
        block: &Block,
    ) -> impl Iterator<Item = impl ExactSizeIterator<Item = Covered> + use<>> + use<> {
        let left = block.corner[0] - self.origin[0];
        let top = block.corner[1] - self.origin[1];
        let clip = |start: i64, length: i64, limit: u32| {
            start.max(0) as usize..(start + length).clamp(0, limit.into()) as usize
        };
        let columns = clip(left, block.size[0], self.map.width());
        let rows = clip(top, block.size[1], self.map.height());
        let first = self
            .map
            .cell(0, 0, (block.floor - self.lowest_floor) as usize);
        let stride = self.map.stride();
        rows.map(move |y| {
            columns.clone().map(move |x| Covered {
                cell: first + (y * stride + x),
                column: x as i64 - left,
                row: y as i64 - top,
            })
        })
    }

    /// The first cell of the map that a block covers.
    pub(super) fn first_cell(&self, block: &Block) -> Option<Cell> {
        Some(self.rows(block).next()?.next()?.cell)
    }

    pub(super) fn pos_of(&self, cell: [i64; 2], floor: i64) -> Option<Pos> {
        Some(self.map.pos(self.first_cell(&Block::one(cell, floor))?))
    }

    /// The cell of the editor's world that a cell of the map is.
    pub(super) fn in_world(&self, cell: Cell) -> [i64; 2] {
        let at = self.map.pos(cell);
        [
            self.origin[0] + i64::from(at.x),
            self.origin[1] + i64::from(at.y),
        ]
    }

    /// One tile for a block or a person and the ground that it stands on, if two tiles are that, in either order.
    pub(super) fn stacked(&mut self, a: TileId, b: TileId) -> Result<Option<TileId>> {
        for (top, ground) in [(a, b), (b, a)] {
            let (top, ground) = (&self.map.tiles[top], &self.map.tiles[ground]);
            // A person covers ordinary floor, whatever that costs.
            let counts = top.kind.is_block()
                || ground
                    .features
                    .intersects(Features::MECHANICS | Features::SIDES);
            if top.kind.stands_on_ground()
                && ground.kind.can_lie_beneath()
                && !ground.is_plain_floor()
                && counts
            {
                let mut both = top.clone();
                both.stand_on(ground);
                self.budget.spend(self.map.tiles.len())?;
                return self.map.shared_tile(both).map(Some);
            }
        }
        Ok(None)
    }

    /// A tile that covers another, and keeps its fences. It is still one door or exit with the rest of its cells.
    pub(super) fn with_sides_of(&mut self, top: TileId, under: TileId) -> Result<TileId> {
        let mut both = &self.map.tiles[top];
        let sides = both.sides.with(self.map.tiles[under].sides);
        if sides == both.sides || both.kind.is_solid() {
            return Ok(top);
        }
        if let Some(&known) = self.fenced.get(&[top, under]) {
            return Ok(known);
        }
        let mut fenced = TileData {
            sides,
            ..both.clone()
        };
        fenced.refresh();
        let id = self.map.add(fenced)?;
        both = &self.map.tiles[top];
        if is_a_thing(&both.kind) {
            self.map.tiles[id].family = both.family;
        }
        self.fenced.insert([top, under], id);
        Ok(id)
    }

    pub(super) fn misfit(&self, rule: &Rule, what: &str, cause: Error) -> Error {
        if cause.stopped().is_some() {
            return cause;
        }
        let error = Error::of_kind(
            cause.kind(),
            format!("this rule does not fit {what}: {}", cause.message()),
        )
        .with_help("narrow the rule, as with fields = { NAME = \"*\" }, or give it defaults = { NAME = VALUE }");
        self.rules.blame(error.caused_by(cause), rule.offset)
    }
}
