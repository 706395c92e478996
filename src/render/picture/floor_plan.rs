//! Draws what a building has beyond its cells: the original plans, their openings, and a scale bar.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{Markup, html};

use super::layout::{Layout, SCALE_BAR_HEIGHT, short};
use super::shapes::label;
use crate::base::Limited;
use crate::base::text::{decimal, printable};
use crate::geometry::Point;
use crate::map::Opening;
use crate::render::context::Context;
use crate::render::symbols::Colour;

const OPENING: &str = "#005a8f";
/// The figure of a width is at most this many metres high, so that those of one corridor stay apart.
const WIDTH_FONT: f64 = 0.45;

pub(super) fn images(layout: &Layout<'_>) -> Limited<Markup> {
    let Some(plans) = &layout.map.plans else {
        return Ok(html! {});
    };
    let mut images = Vec::new();
    for (&floor, sheet) in &plans.sheets {
        let url = png_url(layout.context, &plans.source.pngs[&floor])?;
        let [x, y] = layout.of_pixel(floor, Point::default()).unwrap_or_default();
        let [width, height] = sheet
            .placement
            .pixels
            .map(|pixels| pixels as f64 * sheet.placement.cells_a_pixel);
        images.push(html! {
            image data-floor=(floor) x=(short(x)) y=(short(y)) width=(short(width)) height=(short(height)) opacity="0.75"
                href=(url) {}
        });
    }
    Ok(html! {
        @for image in images {
            (image)
        }
    })
}

pub(in crate::render) fn png_url(context: &Context<'_>, png: &[u8]) -> Limited<String> {
    context.charge(png.len() / 3 * 4)?;
    Ok(format!("data:image/png;base64,{}", STANDARD.encode(png)))
}

pub(super) fn thin_walls(layout: &Layout<'_>) -> Limited<Markup> {
    let mut data = String::new();
    for [cell, other] in layout.map.thin_walls() {
        layout.context.charge_numbers(2)?;
        let [x, y] = layout.centre(other).map(f64::floor);
        data += &format!("M{x} {y}{}1", if other == cell + 1 { 'v' } else { 'h' });
    }
    Ok(html! {
        @if !data.is_empty() {
            path d=(data) stroke=(Colour::GREY.fill) stroke-width="0.15" {}
        }
    })
}

/// A line across each, with its width in metres.
pub(super) fn openings(layout: &Layout<'_>, openings: &[Opening]) -> Limited<Markup> {
    let font = (WIDTH_FONT / layout.map.cell_size).min(1.5 * layout.mark);
    let mut lines = Vec::new();
    for opening in openings {
        layout.context.charge_elements(1, "")?;
        let span = opening.span();
        let [Some(from), Some(to)] =
            [span.from, span.to].map(|end| layout.of_pixel(opening.at.floor, end))
        else {
            continue;
        };
        let middle = [0, 1].map(|axis| from[axis].midpoint(to[axis]));
        lines.push(html! {
            g.opening {
                title { (printable(&opening.name)) }
                line x1=(short(from[0])) y1=(short(from[1])) x2=(short(to[0])) y2=(short(to[1]))
                    stroke=(OPENING) stroke-width=(short(0.12 * font)) {}
                g stroke="#fff" stroke-width="5" paint-order="stroke" {
                    (layout.sign(middle, label(middle, font, OPENING, &decimal(opening.width))))
                }
            }
        });
    }
    Ok(html! {
        @for line in lines {
            (line)
        }
    })
}

/// The greatest of 1, 2 and 5 times a power of ten that is no more than `most`.
pub(in crate::render) fn round_length(most: f64) -> f64 {
    let power = 10f64.powf(most.log10().floor());
    let mut lengths = [5.0, 2.0].into_iter().map(|digit| digit * power);
    lengths.find(|&length| length <= most).unwrap_or(power)
}

/// A round number of metres, up to a quarter of a floor's width, under the first floor of the last row.
pub(super) fn scale_bar(layout: &Layout<'_>) -> Markup {
    let cell_size = layout.map.cell_size;
    let most = (f64::from(layout.map.width()) / 4.0).max(1.0) * cell_size;
    let metres = round_length(most);
    let length = short(metres / cell_size);
    let y = short(layout.size[1] - 0.4 * SCALE_BAR_HEIGHT * layout.mark);
    let font = layout.mark * if layout.is_wide() { 1.3 } else { 0.4 };
    let tick = short(0.4 * font);
    html! {
        g.scale {
            path d=(format!("M0 {y}m0 -{tick}v{tick}h{length}v-{tick}")) fill="none" stroke=(Colour::DARK.fill) stroke-width=(short(0.12 * font)) {}
            (label([length + 2.0 * font, y - 0.2 * font], font, Colour::DARK.fill, &format!("{} m", decimal(metres))))
        }
    }
}
