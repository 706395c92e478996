//! Ice and conveyors that have no state of their own. A step onto them is then one long step, to where the walker
//! comes to rest.

use rustc_hash::FxHashMap;

use super::{Cell, Direction, Features, Map, Mechanic, Step};

impl Map {
    /// Whether every mechanic is such ice or such a conveyor: each slide ends, does nothing on its way, and ends
    /// where it does whatever the walker has.
    pub(crate) fn has_only_plain_slides(&self) -> bool {
        let mut mechanics = self.cells_where(|tile| tile.features.intersects(Features::MECHANICS));
        !self.diagonals
            && mechanics.all(|cell| self.is_plain_slide(cell))
            && self.portals().all(|(_, target)| !self.is_slippery(target))
            && !self.has_ring_of_conveyors()
    }

    #[inline]
    pub(crate) fn is_slippery(&self, cell: Cell) -> bool {
        self.ground(cell).is_slippery()
    }

    /// A chosen step with all the forced ones after it, on a map that has only plain slides. `pass` gets each cell
    /// that is entered. There is none if they end in a hazard.
    pub(crate) fn slide(
        &self,
        from: Cell,
        mut step: Step,
        mut pass: impl FnMut(Cell),
    ) -> Option<Step> {
        pass(step.neighbour);
        let mut heading = self.heading(from, step.neighbour);
        while let Mechanic::Slippery { dir, .. } = self.ground(step.neighbour).mechanic() {
            heading = dir.or(heading);
            let Some(next) = self.step_towards(step.neighbour, heading?) else {
                return self
                    .hazard_towards(step.neighbour, heading?)
                    .is_none()
                    .then_some(step);
            };
            step.neighbour = next.neighbour;
            step.takes += next.takes;
            pass(step.neighbour);
        }
        Some(step)
    }

    fn is_plain_slide(&self, cell: Cell) -> bool {
        let tile = self.tile(cell);
        let works_button = |cell: Cell| self.pickups_from(cell).any(|pickup| pickup != cell);
        let is_plain_end = |side: Cell| {
            let kind = self.kind(side);
            kind.is_solid()
                || (self.tile(side).lock().is_none()
                    && kind.jump().is_none()
                    && !works_button(side))
        };
        matches!(
            tile.ground().mechanic(),
            Mechanic::Slippery { unless: [], .. }
        ) && tile.drops.is_empty()
            && !tile.kind.is_block()
            && tile.exit.is_none()
            && !works_button(cell)
            && self.sides(cell).into_iter().all(is_plain_end)
    }

    /// Ice keeps its heading, so a slide that never ends comes back to a conveyor. Each is followed once.
    fn has_ring_of_conveyors(&self) -> bool {
        let mut followed_from = FxHashMap::default();
        for first in self.cells_where(|tile| tile.ground().is_slippery()) {
            let mut next = self.conveyor_at(first);
            while let Some((cell, heading)) = next {
                match followed_from.insert(cell, first) {
                    Some(earlier) if earlier == first => return true,
                    Some(_) => break,
                    None => next = self.next_conveyor(cell, heading),
                }
            }
        }
        false
    }

    fn conveyor_at(&self, cell: Cell) -> Option<(Cell, Direction)> {
        match self.ground(cell).mechanic() {
            Mechanic::Slippery { dir, .. } => Some((cell, dir?)),
            _ => None,
        }
    }

    fn next_conveyor(&self, mut cell: Cell, heading: Direction) -> Option<(Cell, Direction)> {
        loop {
            cell = self.step_towards(cell, heading)?.neighbour;
            if !self.ground(cell).is_ice() {
                return self.conveyor_at(cell);
            }
        }
    }
}
