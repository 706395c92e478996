//! An evacuation as text.

mod map;
mod summary;
pub(in crate::render) mod tables;
mod ways;

pub(in crate::render) use map::main_exits;
pub(super) use summary::headline;
pub(in crate::render) use summary::{conclusions, remarks, why_trapped};

use super::{BOLD, LIST_LENGTH, list, paragraph};
use crate::answer::Evacuation;
use crate::base::Limited;
use crate::base::text::{printable, seconds, thousands};
use crate::render::context::Context;
use crate::render::explain::CAVEAT;
use tables::Table;

pub(super) fn write(context: &Context<'_>, result: &Evacuation, out: &mut String) -> Limited<()> {
    for remark in remarks(context.map, result) {
        *out += &paragraph(&remark);
    }
    // The caveat belongs to the answer, so it stays even if a limit cuts the rest.
    let details = write_details(context, result, out);
    out.push('\n');
    *out += &paragraph(CAVEAT);
    details
}

fn write_details(context: &Context<'_>, result: &Evacuation, out: &mut String) -> Limited<()> {
    if !result.sweep.is_empty() {
        *out += &aligned(context, &tables::sweep(result));
        for remark in tables::sweep_remarks(context.map, result) {
            *out += &paragraph(&remark);
        }
    }
    if !result.out_over_time.is_empty() {
        *out += &aligned(context, &tables::places(result, LIST_LENGTH));
    }
    if !result.floors.is_empty() {
        *out += &aligned(context, &tables::floors(context.map, result, LIST_LENGTH));
    }
    if !result.out_over_time.is_empty() {
        *out += &format!("\nOut over time: {}.\n", quartiles(&result.out_over_time));
        *out += &format!("\n{}\n", context.paint(BOLD, "Who goes which way"));
        if result.plan.len() <= LIST_LENGTH {
            *out += &list(
                result
                    .plan
                    .iter()
                    .map(|party| ways::party_line(context.map, &result.openings, party)),
            );
        } else {
            *out += &ways::summed_up(context, &result.plan)?;
        }
    }
    out.push('\n');
    map::draw(context, result, out)
}

/// The first and last columns are words, and those between them figures.
fn aligned(context: &Context<'_>, table: &Table) -> String {
    let mut rows: Vec<Vec<String>> =
        vec![table.head.iter().map(|&title| title.to_owned()).collect()];
    for row in &table.rows {
        let mut cells: Vec<String> = row.iter().map(|cell| printable(cell)).collect();
        cells[0].insert_str(0, "  ");
        rows.push(cells);
    }
    let last = table.head.len() - 1;
    let widths: Vec<usize> = (0..last)
        .map(|column| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0)
        })
        .collect();

    let mut out = "\n".to_owned();
    for (index, row) in rows.iter().enumerate() {
        let mut line = format!("{:1$}", row[0], widths[0]);
        for column in 1..last {
            line += &format!("   {:>1$}", row[column], widths[column]);
        }
        line += &format!("   {}", row[last]);
        let line = line.trim_end();
        out += &if index == 0 {
            context.paint(BOLD, line)
        } else {
            line.to_owned()
        };
        out.push('\n');
    }
    if table.left_out > 0 {
        out += &format!("  … and {} more; --json has them all\n", table.left_out);
    }
    out
}

/// `95 by 36 s, 187 by 64 s, …`
fn quartiles(curve: &[(u32, u64)]) -> String {
    let total = curve.last().map_or(0, |&(_, out)| out);
    let mut phrases = Vec::new();
    for quarters in 1..=4 {
        if let Some(&(tick, out)) = curve.iter().find(|&&(_, out)| 4 * out >= quarters * total) {
            phrases.push(format!("{} by {}", thousands(out), seconds(tick)));
        }
    }
    phrases.dedup();
    phrases.join(", ")
}
