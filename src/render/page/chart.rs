//! The chart of people out against time, for the plan and for everyone's own fastest way.

use maud::{Markup, html};

use crate::answer::Evacuation;
use crate::base::text::thousands;
use crate::render::picture::layout::short;
use crate::render::symbols::Colour;

/// The size of the plot, in its own units.
const WIDTH: f64 = 300.0;
const HEIGHT: f64 = 120.0;
/// Finer than the pixels of the plot. Both curves are read at the same ticks, so that neither seems to lead.
const MOST_READINGS: u32 = 1000;
const PLAN_COLOUR: &str = "#2b8cca";
const NEAREST_COLOUR: &str = "#d55e00";

pub(super) fn chart(result: &Evacuation) -> Markup {
    let ticks = result
        .time
        .max(result.nearest_exit_time)
        .unwrap_or(0)
        .max(1);
    let plan = curve(&result.out_over_time, ticks, result.people);
    let nearest = curve(&result.nearest_out_over_time, ticks, result.people);
    html! {
        svg #chart viewBox="-62 -10 376 170" role="img" aria-label="People out over time" {
            path d=(format!("M0 0V{HEIGHT}H{WIDTH}")) fill="none" stroke=(Colour::GREY.fill) {}
            text x="-5" y="4" text-anchor="end" { (thousands(result.people)) }
            text x="-5" y="124" text-anchor="end" { "0" }
            text x="300" y="134" text-anchor="end" { (thousands(ticks.into())) " s" }

            @if !result.nearest_out_over_time.is_empty() {
                path d={ (nearest) "M110 150h22" } fill="none" stroke=(NEAREST_COLOUR) stroke-width="2" stroke-dasharray="5 3" {}
                text x="137" y="154" { "nearest exits" }
            }
            path d={ (plan) "M0 150h22" } fill="none" stroke=(PLAN_COLOUR) stroke-width="2" {}
            text x="27" y="154" { "this plan" }

            path #cursor d=(format!("M0 0V{HEIGHT}")) data-units-a-tick=(WIDTH / f64::from(ticks)) {}
        }
    }
}

fn curve(out_over_time: &[(u32, u64)], ticks: u32, people: u64) -> String {
    let mut data = format!("M0 {HEIGHT}");
    let stride = ticks.div_ceil(MOST_READINGS) as usize;
    for tick in (0..ticks).step_by(stride).chain([ticks]) {
        let passed = out_over_time.partition_point(|&(at, _)| at <= tick);
        let out = out_over_time[..passed].last().map_or(0, |&(_, out)| out);
        let x = WIDTH * f64::from(tick) / f64::from(ticks);
        let y = HEIGHT - HEIGHT * out as f64 / people.max(1) as f64;
        data += &format!("H{}V{}", short(x), short(y));
    }
    data
}
