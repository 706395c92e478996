//! Paints the layers of a level.

use index_vec::IndexVec;

use super::painter::Painter;
use super::rules::Rule;
use super::{Patch, Terrain, TerrainId};
use crate::error::{Error, Result};
use crate::map::{TileId, WALL};

/// What a rule makes of a terrain.
#[derive(Clone, Copy)]
struct Meaning {
    /// Higher for an earlier rule, and never 0.
    priority: u32,
    tile: TileId,
}

impl Painter<'_> {
    /// Where layers overlap, the earliest rule wins, and among equals the topmost layer.
    pub(super) fn paint_terrain(&mut self) -> Result<()> {
        let mut meanings = IndexVec::<TerrainId, Option<Meaning>>::new();
        for terrain in &self.level.terrains {
            meanings.push(self.meaning(terrain)?);
        }
        // The priority of what is painted on each cell. Zeros cost no memory until they are used.
        let mut priorities = vec![0; self.map.cells.len()];
        for patch in &self.level.patches {
            if patch
                .squares
                .terrains()
                .any(|terrain| meanings[terrain].is_some())
            {
                self.paint_patch(patch, &meanings, &mut priorities)?;
            }
        }
        Ok(())
    }

    fn meaning(&mut self, terrain: &Terrain) -> Result<Option<Meaning>> {
        let rules = self.rules;
        self.budget
            .spend(Rule::WORK_TO_MATCH * rules.list.len() + self.map.tiles.len())?;
        let Some(index) = rules.for_terrain(terrain) else {
            return Ok(None);
        };
        let rule = &rules.list[index];
        let priority = (rules.list.len() - index) as u32;
        match self.tile_for(rule, terrain) {
            Ok(tile) => Ok(tile.map(|tile| Meaning { priority, tile })),
            Err(error) => {
                let what = format!(
                    "value {} of layer {}",
                    terrain.value.unwrap_or(0),
                    terrain.layer
                );
                Err(self.misfit(rule, &what, error))
            }
        }
    }

    /// Equal kinds share a tile, so that a door of several tiles is one door.
    fn tile_for(&mut self, rule: &Rule, terrain: &Terrain) -> Result<Option<TileId>> {
        if rule.opens.is_some() || rule.to.is_some() {
            return Err(Error::new("only an entity can point at another"));
        }
        match rule.apply(&terrain.fields, &mut self.map)? {
            Some(piece) => self.map.shared_tile(piece).map(Some),
            None => Ok(None),
        }
    }

    fn paint_patch(
        &mut self,
        patch: &Patch,
        meanings: &IndexVec<TerrainId, Option<Meaning>>,
        priorities: &mut [u32],
    ) -> Result<()> {
        let squares_a_row = patch.block.size[0] / patch.scale;
        for row in self.rows(&patch.block) {
            self.budget.spend(1 + 4 * row.len())?;
            for covered in row {
                let square =
                    covered.row / patch.scale * squares_a_row + covered.column / patch.scale;
                let Some(meaning) = meanings[patch.squares.get(square as usize)] else {
                    continue;
                };
                let painted = &mut priorities[covered.cell.index()];
                let is_in_a_room = *painted != 0 || self.map.cells[covered.cell] != WALL;
                if *painted != 0
                    && let Some(both) = self.stacked(meaning.tile, self.map.cells[covered.cell])?
                {
                    *painted = meaning.priority.max(*painted);
                    self.map.cells[covered.cell] = both;
                } else if is_in_a_room && meaning.priority > *painted {
                    *painted = meaning.priority;
                    self.map.cells[covered.cell] = meaning.tile;
                }
            }
        }
        Ok(())
    }
}
