//! The heat map of the walk from each spot to the nearest way out of its floor.

use maud::{Markup, html};

use super::layout::Layout;
use crate::answer::Evacuation;
use crate::base::text::decimal;
use crate::base::{Limited, List};
use crate::distance::ways_out::{read_walks, walk_from};
use crate::map::Map;

/// One hue that darkens, which reads the same to colour-blind readers and in print.
const BANDS: [&str; 5] = ["#f7f5fb", "#e6e1f2", "#d0c8e6", "#b5a9d6", "#9887c2"];
/// Past this many cells the bands' outlines would outweigh the rest of the picture.
const MOST_CELLS: usize = 2_000_000;

/// The metres that a band spans: a round number, such that the bands hold the longest walk.
fn band_metres(map: &Map, result: &Evacuation) -> Option<f64> {
    let walks = result.floors.iter().filter_map(|floor| floor.longest_walk);
    let longest = walks.map(|walk| walk.metres).reduce(f64::max)?;
    let least = (longest / BANDS.len() as f64).max(0.1);
    let power = 10f64.powf(least.log10().floor());
    (map.cells.len() <= MOST_CELLS).then(|| (least / power).ceil() * power)
}

pub(in crate::render) fn key(map: &Map, result: &Evacuation) -> Option<String> {
    Some(format!(
        "The floor is shaded by the walk to an exit, or to stairs that lead out: one shade darker each {} m. L marks where a floor's longest walk starts.",
        decimal(band_metres(map, result)?)
    ))
}

pub(super) fn bands(layout: &Layout<'_>, result: &Evacuation) -> Limited<Markup> {
    let map = layout.map;
    let budget = layout.context.budget;
    let Some(metres) = band_metres(map, result) else {
        return Ok(html! {});
    };
    let bands = read_walks(
        map,
        layout.context.places()?,
        &result.floors,
        budget,
        |field| {
            let mut bands = BANDS.map(|_| List::new(budget));
            for cell in map.grid_cells() {
                budget.step()?;
                if let Some(steps) = walk_from(map, field, cell) {
                    let band = (steps.0 * map.cell_size / metres) as usize;
                    bands[band.min(BANDS.len() - 1)].push(cell);
                }
            }
            Ok(bands)
        },
    )?;
    Ok(html! {
        g.heat shape-rendering="crispEdges" opacity="0.6" {
            @for (cells, fill) in bands.into_iter().zip(BANDS) {
                path d=(layout.outline(cells.iter().copied())?) fill=(fill) {}
            }
        }
    })
}
