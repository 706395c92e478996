//! The page's panel for an evacuation.

use maud::{Markup, html};

use super::chart::chart;
use super::replay::{middle_of, one_in};
use super::{chip, reading, spot};
use crate::answer::{Evacuation, PlaceUse};
use crate::base::Limited;
use crate::base::text::{capitalised, printable, thousands};
use crate::render::context::Context;
use crate::render::explain::{CAVEAT, assumptions};
use crate::render::picture::heat;
use crate::render::picture::layout::Layout;
use crate::render::symbols::Colour;
use crate::render::text::evacuation::tables::{self, Table};
use crate::render::text::evacuation::{conclusions, why_trapped};

pub(super) fn panel(layout: &Layout<'_>, result: &Evacuation) -> Limited<Markup> {
    let context = layout.context;
    Ok(html! {
        @for cause in why_trapped(result) {
            p { (printable(cause)) }
        }
        (reading::grave_warnings(layout)?)
        @for remark in conclusions(context.map, result) {
            p { (printable(&remark)) }
        }
        @if !result.plan.is_empty() {
            (plan(layout, result)?)
        }
        @if !result.sweep.is_empty() {
            h2 { "Sweep" }
            (table(context, &tables::sweep(result))?)
            @for remark in tables::sweep_remarks(context.map, result) {
                p { (printable(&remark)) }
            }
        }
        @if !result.floors.is_empty() && !result.plan.is_empty() {
            h2 { "Floors" }
            (table(context, &tables::floors(context.map, result, usize::MAX))?)
        }
        (reading::other_warnings(layout)?)
        @if !result.assumptions.is_empty() {
            h2 { "Assumptions" }
            table.assumptions {
                @for assumption in assumptions::table(context.map) {
                    tr {
                        th scope="row" { (printable(&assumption.subject)) }
                        td { (printable(&assumption.value)) }
                    }
                }
            }
        }
        (reading::ledger(layout)?)
        p.small.caveat { (CAVEAT) }
    })
}

fn plan(layout: &Layout<'_>, result: &Evacuation) -> Limited<Markup> {
    Ok(html! {
        p.small {
            "A dot has the colour of its exit. "
            @if one_in(result) > 1 {
                "The dots are an even sample of the people; all numbers count everyone. "
            }
            "A grey disc grows with a queue. A red ring on the map, and a red row with ! below, mark the bottleneck. "
            (heat::key(layout.map, result).unwrap_or_default())
        }
        h2 { "People out: " output #count {} }
        (chart(result))
        h2 { "Places" }
        table #places {
            thead {
                tr {
                    th { "Click a place to see it" }
                    th { "People" }
                    th { "Busy (s)" }
                    th { "Longest queue" }
                    th { "Queue now" }
                }
            }
            tbody {
                @for place in &result.places {
                    (row(layout, place)?)
                }
            }
        }
    })
}

fn table(context: &Context<'_>, table: &Table) -> Limited<Markup> {
    context.charge_elements(table.rows.len(), "")?;
    Ok(html! {
        div.table {
            table {
                thead {
                    tr {
                        @for title in table.head {
                            th { (capitalised(title)) }
                        }
                    }
                }
                tbody {
                    @for row in &table.rows {
                        tr {
                            @for cell in row {
                                td { (printable(cell)) }
                            }
                        }
                    }
                }
            }
        }
    })
}

fn row(layout: &Layout<'_>, place: &PlaceUse) -> Limited<Markup> {
    layout.context.charge_elements(1, &place.name.repeat(3))?;
    let name = printable(&place.name);
    let title = html! {
        @if place.bottleneck {
            b aria-label="bottleneck" { "! " }
        }
        @if let Some(exit) = layout.context.exit_at(place.at)? {
            (chip(Colour::of_exit(exit), &format!("E{}", exit.index() + 1)))
        }
        // The article would take room from what tells one row from the next.
        (name.strip_prefix("the ").unwrap_or(&name))
    };
    Ok(html! {
        tr.bottleneck[place.bottleneck] {
            td { (spot(middle_of(layout, place)?, &name, &title)) }
            td { (thousands(place.count)) }
            td { (thousands(place.busy.into())) }
            td { (thousands(place.longest_queue)) }
            td.queue {}
        }
    })
}
