//! Spreads a crowd evenly over the free floor of an area.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Result};
use crate::map::{Cell, Keys, Kind, KindSpec, Map, Spec};

/// Sealed floor under this many square metres is the inside of a letter or a bed, not a room.
const POCKET_AREA: f64 = 4.0;

pub(super) fn spread(
    map: &mut Map,
    mut cells: Vec<Cell>,
    spec: &Spec,
    density: Option<f64>,
) -> Result<()> {
    let Kind::Person { count, holds } = map.kind_of(&spec.kind)? else {
        return Ok(());
    };
    // People with the same keys can share a cell, so crowds may overlap.
    cells.retain(|&cell| present(map.kind(cell), &holds).is_some());
    let roomy = outside_pockets(map, &cells);
    let cells = if roomy.is_empty() { cells } else { roomy };
    if cells.is_empty() {
        return Err(Error::new("this crowd has no free floor to stand on")
            .with_help("widen the rectangle, or erase what is drawn there"));
    }
    let people = match (density, &spec.kind) {
        (None, _) => u64::from(count),
        (Some(_), KindSpec::Person { count: Some(_), .. }) => {
            return Err(Error::new("give a count or a density, not both"));
        }
        (Some(density), _) if density > 0.0 && density <= 10.0 => {
            ((density * cells.len() as f64 * map.cell_size.powi(2)).round() as u64)
                .clamp(1, u32::MAX.into())
        }
        _ => {
            return Err(Error::new(
                "the density must be above 0 and at most 10 people a square metre",
            ));
        }
    };
    let total = cells.len() as u64;
    // Those left over after an equal share go by multiples of the golden ratio, which form no stripes.
    let mut cells: Vec<(u64, Cell)> = (0u64..)
        .zip(cells)
        .map(|(index, cell)| (index.wrapping_mul(0x9e37_79b9_7f4a_7c15), cell))
        .collect();
    cells.sort_unstable();
    let mut tiles = FxHashMap::default();
    for (rank, (_, cell)) in (0..).zip(cells) {
        let share = (people / total) as u32 + u32::from(rank < people % total);
        if share > 0 {
            let count = share.saturating_add(present(map.kind(cell), &holds).unwrap_or(0));
            let tile = match tiles.get(&count) {
                Some(&tile) => tile,
                None => map.add_tile(
                    Kind::Person {
                        count,
                        holds: holds.clone(),
                    },
                    spec.label.clone(),
                    None,
                )?,
            };
            tiles.insert(count, tile);
            map.cells[cell as usize] = tile;
        }
    }
    Ok(())
}

/// The people already on a cell, or `None` if people with these keys cannot be put there.
fn present(kind: &Kind, keys: &Keys) -> Option<u32> {
    match kind {
        Kind::Floor { cost: 1 } => Some(0),
        Kind::Person { count, holds } if holds == keys => Some(*count),
        _ => None,
    }
}

fn outside_pockets(map: &Map, cells: &[Cell]) -> Vec<Cell> {
    let most = (POCKET_AREA / map.cell_size.powi(2)).ceil() as usize;
    let mut roomy = FxHashSet::default();
    let mut is_roomy = |first: Cell| {
        let (mut seen, mut open) = (FxHashSet::from_iter([first]), vec![first]);
        while let Some(cell) = open.pop() {
            if seen.len() >= most
                || roomy.contains(&cell)
                || matches!(map.kind(cell), Kind::Stairs { .. } | Kind::Exit(_))
            {
                roomy.extend(seen);
                return true;
            }
            open.extend(
                map.sides(cell)
                    .into_iter()
                    .filter(|&side| !map.tile(side).is_solid() && seen.insert(side)),
            );
        }
        false
    };
    cells
        .iter()
        .copied()
        .filter(|&cell| is_roomy(cell))
        .collect()
}
