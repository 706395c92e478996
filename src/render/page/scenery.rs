//! What the script needs to take keys, move blocks, open and shut doors, fill pits and let floors fall.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::answer::Action;
use crate::answer::story::{Changed, Story};
use crate::base::Limited;
use crate::map::Cell;
use crate::render::picture::layout::{Layout, Point};
use crate::render::picture::marks::FLOOR;
use crate::render::picture::mechanics::BLOCK;
use crate::render::symbols::Colour;

#[derive(Default, Serialize)]
pub(super) struct Scenery {
    /// For each block of the picture, where it is from each frame on. One that is gone is nowhere.
    blocks: Vec<Vec<(usize, Option<Point>)>>,
    covers: Vec<Cover>,
    /// The frame at which each key is taken, and where it lay.
    taken: Vec<(usize, Point)>,
}

/// A square that is laid over a cell.
#[derive(Serialize)]
struct Cover {
    centre: Point,
    fill: &'static str,
    /// From each frame on.
    opacity: Vec<(usize, f64)>,
}

impl Scenery {
    pub(super) fn of(layout: &Layout<'_>, story: &Story) -> Limited<Self> {
        let mut scenery = Self::default();
        let mut block_at = FxHashMap::<Cell, usize>::default();
        for cell in layout.map.cells_where(|tile| tile.kind.is_block()) {
            layout.context.charge_numbers(8)?;
            block_at.insert(cell, scenery.blocks.len());
            scenery.blocks.push(vec![(0, Some(layout.centre(cell)))]);
        }
        let mut covers = BTreeMap::<Cell, Cover>::new();
        for change in &story.changes {
            layout.context.charge_numbers(8)?;
            let (fill, opacity) = match change.what {
                Changed::Block(to) => {
                    if let Some(block) = block_at.remove(&change.cell) {
                        scenery.blocks[block]
                            .push((change.frame, to.map(|cell| layout.centre(cell))));
                        block_at.extend(to.map(|cell| (cell, block)));
                    }
                    continue;
                }
                Changed::Filled => (BLOCK, 0.7),
                Changed::Fallen => (Colour::GREY.fill, 1.0),
                // An open door shows faintly, so that one can see what may shut.
                Changed::Open(true) => (FLOOR, 0.8),
                Changed::Open(false) => (FLOOR, 0.0),
            };
            let centre = layout.centre(change.cell);
            let cover = covers.entry(change.cell).or_insert(Cover {
                centre,
                fill,
                opacity: Vec::new(),
            });
            cover.opacity.push((change.frame, opacity));
        }
        for event in story
            .events
            .iter()
            .filter(|event| event.action == Action::Takes)
        {
            let cell = layout.map.cell_at(event.at);
            scenery
                .taken
                .extend(cell.map(|cell| (event.step, layout.centre(cell))));
        }
        scenery.covers = covers.into_values().collect();
        Ok(scenery)
    }
}
