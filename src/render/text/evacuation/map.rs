//! The map of an evacuation, in characters.

use std::collections::BTreeMap;

use anstyle::AnsiColor;

use crate::answer::Evacuation;
use crate::base::Limited;
use crate::map::{Cell, ExitId};
use crate::render::context::Context;
use crate::render::symbols::Colour;
use crate::render::text::board::{self, Crop, Look, Overlay, TOO_LARGE};
use crate::render::text::paragraph;

/// An exit's number is one digit on the map.
const NUMBERED_EXITS: usize = 9;

/// Each start, and the exit that most of its people take.
pub(in crate::render) fn main_exits(
    context: &Context<'_>,
    result: &Evacuation,
) -> Limited<Vec<(Cell, ExitId)>> {
    let mut starts = Vec::new();
    for parties in result.plan.chunk_by(|a, b| a.from == b.from) {
        context.charge(size_of::<(Cell, ExitId)>() * parties.len())?;
        let mut takers = BTreeMap::<ExitId, u64>::new();
        for party in parties {
            if let Some(last) = party.stops.last()
                && let Some(exit) = context.exit_at(last.at)?
            {
                *takers.entry(exit).or_default() += u64::from(party.count);
            }
        }
        let busiest = takers.into_iter().max_by_key(|&(_, count)| count);
        if let (Some(start), Some((exit, _))) = (context.map.cell_at(parties[0].from), busiest) {
            starts.push((start, exit));
        }
    }
    Ok(starts)
}

/// The map, with each start showing the number of the exit that most of its people take.
pub(super) fn draw(context: &Context<'_>, result: &Evacuation, out: &mut String) -> Limited<()> {
    let map = context.map;
    let Some(crop) = Crop::for_report(map, []) else {
        *out += TOO_LARGE;
        return Ok(());
    };
    let exits = context.exits()?;
    let mut overlay = Overlay::default();
    // An exit's own glyph may be a digit too, so all exits are drawn alike.
    for exit in exits.ids() {
        for &cell in exits.cells(exit) {
            overlay.insert(
                cell,
                Look {
                    glyph: '^',
                    style: Colour::of_exit(exit).style(),
                },
            );
        }
    }
    for (start, exit) in main_exits(context, result)? {
        let glyph = char::from_digit(exit.raw() + 1, 10).unwrap_or('+');
        overlay.insert(
            start,
            Look {
                glyph,
                style: Colour::of_exit(exit).style(),
            },
        );
    }
    for cell in result.trapped.iter().filter_map(|&at| map.cell_at(at)) {
        overlay.insert(
            cell,
            Look {
                glyph: '!',
                style: AnsiColor::Red.on_default().bold(),
            },
        );
    }
    board::draw(context, &crop, &overlay, out)?;

    let mut key = Vec::new();
    if !result.plan.is_empty() {
        for exit in exits.ids().take(NUMBERED_EXITS) {
            key.push(format!(
                "{} goes to {}",
                exit.index() + 1,
                map.describe(exits.first(exit))
            ));
        }
    }
    if exits.len() > NUMBERED_EXITS {
        key.push("+ goes to another".to_owned());
    }
    if !result.trapped.is_empty() {
        key.push("! is trapped".to_owned());
    }
    *out += &paragraph(&key.join("; "));
    Ok(())
}
