//! The parts of the panel that tell how a map was read: its warnings, its legend and its ledger.

use maud::{Markup, html};

use super::{chip, spot};
use crate::base::Limited;
use crate::base::text::{printable, thousands};
use crate::map::Warning;
use crate::render::explain::{ledger, warning};
use crate::render::legend::legend;
use crate::render::picture::layout::Layout;
use crate::render::picture::{marks, warnings};

/// Past so many, a list of warnings is no longer read.
const MOST_WARNINGS: usize = 200;

/// Those that bear on the time, each in full.
pub(super) fn grave_warnings(layout: &Layout<'_>) -> Limited<Markup> {
    let all = layout.context.warnings();
    let grave = &all[..all.partition_point(|warning| warning.bears_on_time)];
    Ok(html! {
        @if !grave.is_empty() {
            h2 { "Warnings that bear on the time" }
            ul.findings.grave {
                @for (index, warning) in grave.iter().enumerate().take(MOST_WARNINGS) {
                    (row(layout, index, warning, &warning.message)?)
                }
            }
            (left_out(grave.len()))
        }
    })
}

/// The others. Of those of one kind, only the first has its whole sentence.
pub(super) fn other_warnings(layout: &Layout<'_>) -> Limited<Markup> {
    let all = layout.context.warnings();
    let first = all.partition_point(|warning| warning.bears_on_time);
    let shown = &all[first..all.len().min(first + MOST_WARNINGS)];
    Ok(html! {
        @if !shown.is_empty() {
            h2 { "Warnings that do not bear on the time" }
            ul.findings {
                @for group in warning::groups(layout.map, shown) {
                    (row(layout, first + group[0], &shown[group[0]], &shown[group[0]].message)?)
                    @for &index in &group[1..] {
                        @let text = format!("Likewise {}", warning::subject(layout.map, &shown[index]));
                        (row(layout, first + index, &shown[index], &text)?)
                    }
                }
            }
            (left_out(all.len() - first))
        }
    })
}

fn left_out(count: usize) -> Markup {
    html! {
        @if count > MOST_WARNINGS {
            p { "There are " (count - MOST_WARNINGS) " more; --json has them all." }
        }
    }
}

fn row(layout: &Layout<'_>, index: usize, warning: &Warning, text: &str) -> Limited<Markup> {
    layout.context.charge_elements(1, text)?;
    let sign = warnings::sign(index);
    let content = html! { (chip(warnings::colour(warning), &sign)) (printable(text)) };
    Ok(html! {
        li data-warning=(index) {
            @match warnings::point(layout, warning) {
                Some(point) => (spot(point, &sign, &content)),
                None => (content),
            }
        }
    })
}

pub(super) fn contents(layout: &Layout<'_>) -> Limited<Markup> {
    let context = layout.context;
    Ok(html! {
        h2 { "On the map" }
        ul.findings.legend {
            @for entry in legend(context.map, &context.symbols) {
                li { (marks::sample(layout, entry.first)?) (entry.meaning) " (" (thousands(entry.cells)) ")" }
            }
        }
    })
}

pub(super) fn ledger(layout: &Layout<'_>) -> Limited<Markup> {
    let map = layout.map;
    for account in map.ledger() {
        let lines = account.doors.len() + account.stairs.len() + account.classes.len();
        layout.context.charge_elements(lines, "")?;
    }
    Ok(html! {
        @for account in map.ledger() {
            h2 { "Ledger: " (printable(&map.floor_heading(account.floor))) }
            ul.ledger {
                @for line in ledger::lines(map, account) {
                    li { (printable(&line)) }
                }
            }
        }
    })
}
