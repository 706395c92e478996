//! Makes sure that a drawing's blocks can be written out, before any is.

use acadrust::tables::BlockRecord;
use acadrust::{CadDocument, EntityType};
use rustc_hash::FxHashMap;

use crate::base::text::thousands;
use crate::base::{Budget, Error, Result};
use crate::read::cad::damaged;

/// Blocks within blocks. Any deeper, and one holds itself.
const DEEPEST: usize = 32;
/// Arrays and blocks within blocks multiply, so a few lines can stand for any number.
const MAX_ENTITIES: u64 = 5_000_000;

pub(super) fn check(document: &CadDocument, budget: &Budget) -> Result<()> {
    let mut counter = Counter {
        document,
        budget,
        of_blocks: FxHashMap::default(),
    };
    if counter.count(&mut document.model_space_entities(), 0)? > MAX_ENTITIES {
        let limit = thousands(MAX_ENTITIES);
        let message = format!(
            "with its blocks and arrays written out, the drawing passes the limit of {limit} entities"
        );
        return Err(Error::too_large(message).with_help("export the floor plan alone"));
    }
    Ok(())
}

pub(super) fn named<'a>(document: &'a CadDocument, name: &str) -> Result<&'a BlockRecord> {
    let Some(block) = document.block_records.get(name) else {
        return Err(damaged(format!(
            "it refers to a block {name}, which it does not have"
        )));
    };
    if !block.xref_path.is_empty() && block.entity_handles.is_empty() {
        let message = format!(
            "part of the drawing is in another file, {}",
            block.xref_path
        );
        return Err(
            Error::new(message).with_help("bind the external references, and export it again")
        );
    }
    Ok(block)
}

struct Counter<'a> {
    document: &'a CadDocument,
    budget: &'a Budget,
    /// By name and depth, so that no chain of blocks is deeper than it was counted.
    of_blocks: FxHashMap<(&'a str, usize), u64>,
}

impl<'a> Counter<'a> {
    fn count(
        &mut self,
        entities: &mut dyn Iterator<Item = &'a EntityType>,
        depth: usize,
    ) -> Result<u64> {
        let mut total: u64 = 0;
        for entity in entities.filter(|entity| !entity.common().invisible) {
            self.budget.step()?;
            let mut own = 1;
            if let EntityType::Insert(insert) = entity {
                let copies =
                    u64::from(insert.row_count.max(1)) * u64::from(insert.column_count.max(1));
                own = copies
                    .saturating_mul(self.of_block(&insert.block_name, depth)?.saturating_add(1));
            }
            total = total.saturating_add(own);
        }
        Ok(total)
    }

    fn of_block(&mut self, name: &'a str, depth: usize) -> Result<u64> {
        if let Some(&known) = self.of_blocks.get(&(name, depth)) {
            return Ok(known);
        }
        if depth == DEEPEST {
            return Err(damaged(format!("the block {name} holds itself")));
        }
        let count = self.count(&mut self.document.entities_in_block(name), depth + 1)?;
        self.of_blocks.insert((name, depth), count);
        Ok(count)
    }
}
