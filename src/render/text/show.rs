//! A map alone, as text.

use super::board::{self, Crop, Overlay};
use super::{BOLD, LIST_LENGTH, lines_of, list, paragraph};
use crate::base::Limited;
use crate::base::text::{counted, decimal, printable};
use crate::map::Map;
use crate::render::context::Context;
use crate::render::explain::{ledger, warning};
use crate::render::legend::legend;

/// The most columns and rows that are drawn. More would be of no use in any terminal or pager.
const SHOW_SIZE: u32 = 500;

pub(super) fn headline(map: &Map) -> String {
    let mut line = format!("{} × {} cells", map.width(), map.height());
    if map.floors() > 1 {
        line += &format!(" on each of {} floors", map.floors());
    }
    line += &format!(", steps to {} neighbours", map.moves());
    if map.cell_size != 1.0 || map.speed != 1.0 {
        line += &format!(
            ", {} m a cell, {} m a second",
            decimal(map.cell_size),
            decimal(map.speed)
        );
    }
    if let Some(before) = map.before {
        line += &format!(", out before {}", decimal(before));
    }
    line + "."
}

pub(super) fn write(context: &Context<'_>, out: &mut String) -> Limited<()> {
    let map = context.map;
    let crop = Crop {
        columns: 0..map.width().min(SHOW_SIZE),
        rows: 0..map.height().min(SHOW_SIZE),
        has_rulers: true,
        ..Crop::whole(map)
    };
    out.push('\n');
    board::draw(context, &crop, &Overlay::default(), out)?;
    if map.width().max(map.height()) > SHOW_SIZE {
        *out += &format!(
            "Only the first {SHOW_SIZE} columns and rows are drawn; --svg FILE and --json have them all.\n"
        );
    }
    let legend = legend(map, &context.symbols);
    if !legend.is_empty() {
        out.push('\n');
    }
    for entry in legend {
        *out += &format!(
            "{}  {} ({})\n",
            entry.glyph,
            entry.meaning,
            counted(entry.cells, "cell", "cells")
        );
    }
    if !map.thin_walls.is_empty() {
        *out += "| _  floor with a thin wall on its right, or below it\n";
    }
    if map.is_measured() {
        let mut openings = map.openings();
        openings.sort_by(|a, b| a.width.total_cmp(&b.width));
        *out += &format!(
            "\n{}, narrowest first\n",
            counted(
                openings.len() as u64,
                "measured opening",
                "measured openings"
            )
        );
        *out += &list(openings.into_iter().map(|opening| opening.name));
    }
    for account in map.ledger() {
        *out += &format!(
            "\n{}\n",
            context.paint(BOLD, &printable(&map.floor_heading(account.floor)))
        );
        for line in ledger::lines(map, account) {
            *out += &format!("  {}\n", lines_of(&line).join("\n    "));
        }
    }
    for warning in warnings(context) {
        *out += &paragraph(&warning);
    }
    Ok(())
}

/// The reader's doubts about a plan.
pub(in crate::render) fn warnings(context: &Context<'_>) -> Vec<String> {
    let sentences = warning::grouped(context.map, context.warnings());
    let shown = sentences.into_iter().take(LIST_LENGTH);
    shown
        .map(|(_, sentence)| format!("Warning: {sentence}"))
        .collect()
}
