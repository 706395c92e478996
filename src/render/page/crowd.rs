//! The page's panel for an evacuation.

use maud::{Markup, html};

use super::BYTES_A_ROW;
use super::replay::Replay;
use crate::budget::Limited;
use crate::render::context::Context;
use crate::render::explain::CAVEAT;
use crate::render::picture::heat;
use crate::render::picture::layout::short;
use crate::render::symbols::Colour;
use crate::render::text::evacuation::remarks;
use crate::render::text::evacuation::tables::{self, Table};
use crate::text::{capitalised, printable, thousands};
use crate::{Evacuation, PlaceUse};

/// The size of the chart's plot, in its own units. The script knows the width too.
const CHART_WIDTH: f64 = 300.0;
const CHART_HEIGHT: f64 = 120.0;
const PLAN_COLOUR: &str = "#0072b2";
const NEAREST_COLOUR: &str = "#d55e00";

pub(super) fn panel(
    context: &Context<'_>,
    result: &Evacuation,
    replay: &Replay,
) -> Limited<Markup> {
    Ok(html! {
        @for remark in remarks(context.map, result) {
            p { (printable(&remark)) }
        }
        p.small {
            "A dot has the colour of its exit. "
            "A grey disc grows with a queue, and a red ring marks the bottleneck. "
            (heat::key(context.map, result).unwrap_or_default())
        }
        h2 { "People out: " output #count {} }
        (chart(result, replay))
        @if !result.sweep.is_empty() {
            h2 { "Sweep" }
            (table(context, &tables::sweep(result))?)
            @for remark in tables::sweep_remarks(context.map, result) {
                p { (printable(&remark)) }
            }
        }
        h2 { "Places" }
        table #places {
            thead {
                tr {
                    th { "Place" }
                    th { "People" }
                    th { "Busy (s)" }
                    th { "Longest queue" }
                    th { "Queue now" }
                }
            }
            tbody {
                @for place in &result.places {
                    (row(context, place)?)
                }
            }
        }
        @if !result.floors.is_empty() {
            h2 { "Floors" }
            (table(context, &tables::floors(context.map, result, usize::MAX))?)
            h2 { "Assumptions" }
            ul.findings {
                @for assumption in &result.assumptions {
                    li { (printable(assumption)) }
                }
            }
        }
        p.small {
            @if replay.is_sample {
                "The dots are an even sample of the people; all numbers count everyone. "
            }
            (CAVEAT)
        }
    })
}

fn table(context: &Context<'_>, table: &Table) -> Limited<Markup> {
    context.charge(2 * BYTES_A_ROW * table.rows.len())?;
    Ok(html! {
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
    })
}

fn row(context: &Context<'_>, place: &PlaceUse) -> Limited<Markup> {
    context.charge(BYTES_A_ROW + place.name.len())?;
    Ok(html! {
        tr.bottleneck[place.bottleneck] {
            td {
                @if let Some(exit) = context.exit_at(place.at)? {
                    @let colour = Colour::of_exit(exit);
                    span.chip style={ "background:" (colour.fill) ";color:" (colour.ink) } {
                        "E" (exit.index() + 1)
                    }
                }
                (printable(&place.name))
                @if place.bottleneck {
                    " " b { "bottleneck" }
                }
            }
            td { (thousands(place.count)) }
            td { (thousands(place.busy.into())) }
            td { (thousands(place.longest_queue)) }
            td.queue {}
        }
    })
}

/// People out against time, for the plan and for everyone's own fastest way.
fn chart(result: &Evacuation, replay: &Replay) -> Markup {
    let ticks = result
        .time
        .max(result.nearest_exit_time)
        .unwrap_or(0)
        .max(1);
    let curve = |points: &[(u32, u64)]| {
        let mut data = format!("M0 {CHART_HEIGHT}");
        for &(tick, out) in points {
            let x = CHART_WIDTH * f64::from(tick) / f64::from(ticks);
            let y = CHART_HEIGHT - CHART_HEIGHT * out as f64 / result.people.max(1) as f64;
            data += &format!("H{}V{}", short(x), short(y));
        }
        format!("{data}H{CHART_WIDTH}")
    };
    html! {
        svg #chart viewBox="-56 -10 370 170" data-ticks=(ticks) role="img" aria-label="People out over time" {
            path d=(format!("M0 0V{CHART_HEIGHT}H{CHART_WIDTH}")) fill="none" stroke=(Colour::GREY.fill) {}
            path
                d=(curve(&replay.nearest))
                fill="none"
                stroke=(NEAREST_COLOUR)
                stroke-width="2"
                stroke-dasharray="5 3" {}
            path d=(curve(&replay.out)) fill="none" stroke=(PLAN_COLOUR) stroke-width="2" {}
            path #cursor d=(format!("M0 0V{CHART_HEIGHT}")) stroke=(Colour::DARK.fill) {}

            text x="-5" y="4" text-anchor="end" { (thousands(result.people)) }
            text x="-5" y="124" text-anchor="end" { "0" }
            text x="300" y="134" text-anchor="end" { (thousands(ticks.into())) " s" }

            path d="M0 150h22" stroke=(PLAN_COLOUR) stroke-width="2" {}
            text x="27" y="154" { "this plan" }
            path d="M110 150h22" stroke=(NEAREST_COLOUR) stroke-width="2" stroke-dasharray="5 3" {}
            text x="137" y="154" { "nearest exits" }
        }
    }
}
