//! Turns a level into a map by a list of rules.

use toml::Spanned;

use super::rules::{Rule, Rules};
use super::{Block, Entity, Level};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::map::{Cell, Edits, FLOOR, Features, Kind, Map, Pos, Size, TileId};
use crate::read::source::Sources;

pub(super) struct Painter<'a> {
    pub rules: &'a Rules,
    pub level: &'a Level,
    pub map: Map,
    pub notes: Vec<String>,
    pub budget: &'a Budget,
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

/// The map, and what was passed over.
pub(in crate::read) fn paint(
    rules: &Rules,
    level: &Level,
    sources: &Sources<'_>,
) -> Result<(Map, Vec<String>)> {
    let mut painter = Painter::new(rules, level, sources)?;
    painter.paint_terrain()?;
    painter.paint_entities()?;
    let mut map = painter.map;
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
    Ok((map, painter.notes))
}

fn position(written: &Spanned<Vec<u32>>) -> Result<Pos> {
    match written.get_ref()[..] {
        [x, y] => Ok(Pos::from([x, y])),
        [x, y, floor] => Ok(Pos::from([x, y, floor])),
        _ => Err(Error::new("a position is [x, y] or [x, y, floor]")),
    }
}

impl<'a> Painter<'a> {
    /// Starts a map that just holds the level's rooms, as floor.
    fn new(rules: &'a Rules, level: &'a Level, sources: &'a Sources<'_>) -> Result<Self> {
        let mut low = [i64::MAX; 3];
        let mut high = [i64::MIN; 3];
        for room in &level.rooms {
            let starts = [room.corner[0], room.corner[1], room.floor];
            let ends = [room.end(0), room.end(1), room.floor + 1];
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
            notes: level.notes.clone(),
            budget: sources.budget,
            origin: [low[0], low[1]],
            lowest_floor: low[2],
        };
        sources.shape(&mut painter.map, extent)?;
        for room in &level.rooms {
            painter.fill(room, FLOOR)?;
        }
        Ok(painter)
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

    pub(super) fn fill(&mut self, block: &Block, tile: TileId) -> Result<()> {
        for row in self.rows(block) {
            self.budget.spend(1 + row.len())?;
            for covered in row {
                self.map.cells[covered.cell] = tile;
            }
        }
        Ok(())
    }

    /// One tile for a block or a person and the ground that it stands on, if two tiles are that, in either order.
    pub(super) fn stacked(&mut self, a: TileId, b: TileId) -> Result<Option<TileId>> {
        for (top, ground) in [(a, b), (b, a)] {
            let (top, ground) = (&self.map.tiles[top], &self.map.tiles[ground]);
            // A person covers ordinary floor, whatever that costs.
            let counts = top.kind == Kind::Block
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

    pub(super) fn misfit(&self, rule: &Rule, what: &str, cause: Error) -> Error {
        if cause.stopped().is_some() {
            return cause;
        }
        let error = Error::of_kind(
            cause.kind(),
            format!("this rule does not fit {what}: {}", cause.message()),
        )
        .with_help("narrow the rule, for instance with fields = { NAME = \"*\" }");
        self.rules.blame(error.caused_by(cause), rule.offset)
    }

    pub(super) fn describe(&self, entity: &Entity) -> String {
        let x = entity.anchor[0] - self.origin[0];
        let y = entity.anchor[1] - self.origin[1];
        format!("{} at {x},{y}", entity.title())
    }
}
