//! The signs that pictures are made of. Their proportions are shares of their size.

use std::f64::consts::TAU;

use maud::{Markup, html};

use super::layout::{Layout, Point, short};
use crate::base::text::printable;
use crate::render::symbols::Colour;

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Disc,
    Square,
}

/// A letter or number on a disc or a square.
pub(super) fn badge([x, y]: Point, size: f64, colour: Colour, shape: Shape, text: &str) -> Markup {
    // Longer texts are set smaller, to fit.
    let font = match text.chars().count() {
        0 | 1 => 0.66 * size,
        2 => 0.52 * size,
        _ => 0.36 * size,
    };
    let corner = match shape {
        Shape::Disc => 0.5 * size,
        Shape::Square => 0.12 * size,
    };
    let rim = if colour == Colour::WHITE {
        Colour::DARK
    } else {
        Colour::WHITE
    };
    html! {
        rect
            x=(short(x - size / 2.0))
            y=(short(y - size / 2.0))
            width=(short(size))
            height=(short(size))
            rx=(short(corner))
            fill=(colour.fill)
            stroke=(rim.fill)
            stroke-width=(short(0.06 * size)) {}
        (label([x, y], font, colour.ink, text))
    }
}

/// Bold text, centred on a point.
pub(super) fn label([x, y]: Point, font: f64, ink: &str, text: &str) -> Markup {
    // Browsers round small font sizes, so text is set at this size and scaled down.
    const FONT_SIZE: f64 = 20.0;
    // Half the height of a capital, from the middle down to the baseline.
    const BASELINE: f64 = 7.0;
    let scale = (font / FONT_SIZE * 1e4).round() / 1e4;
    let transform = format!("translate({} {}) scale({scale})", short(x), short(y));
    html! {
        text
            transform=(transform)
            y=(BASELINE)
            font-size=(FONT_SIZE)
            font-weight="700"
            text-anchor="middle"
            fill=(ink)
        {
            (text)
        }
    }
}

/// A ring round a finding or a bottleneck, with a sign at its upper right. If there are `earlier` rings on this point,
/// the sign stands further round, and the ring is theirs.
pub(super) fn ring(
    [x, y]: Point,
    radius: f64,
    colour: Colour,
    sign: &str,
    title: &str,
    earlier: usize,
) -> Markup {
    // A wider white ring under it sets it off from any ground.
    let strokes = if earlier == 0 {
        vec![(Colour::WHITE, 0.3), (colour, 0.17)]
    } else {
        Vec::new()
    };
    // Seven signs go round without touching.
    let (down, right) = (earlier as f64 * TAU / 7.0 - TAU / 8.0).sin_cos();
    let corner = [x + 1.13 * radius * right, y + 1.13 * radius * down];
    html! {
        g {
            title { (printable(title)) }
            @for (stroke, width) in strokes {
                circle
                    cx=(short(x))
                    cy=(short(y))
                    r=(short(radius))
                    fill="none"
                    stroke=(stroke.fill)
                    stroke-width=(short(width * radius)) {}
            }
            (badge(corner, 0.85 * radius, colour, Shape::Disc, sign))
        }
    }
}

/// A ring, with a dashed line to a dot on its target.
pub(super) fn portal(layout: &Layout<'_>, [x, y]: Point, [to_x, to_y]: Point, size: f64) -> Markup {
    const VIOLET: &str = "#7b61a8";
    let line = html! {
        path d=(format!("M{x} {y}L{to_x} {to_y}")) stroke=(VIOLET) stroke-dasharray=(short(0.2 * size)) {}
    };
    let dot = html! { circle cx=(to_x) cy=(to_y) r=(short(0.14 * size)) fill=(VIOLET) {} };
    let mouth = html! {
        circle cx=(x) cy=(y) r=(short(0.4 * size)) fill="#fff" stroke=(VIOLET) stroke-width=(short(0.16 * size)) {}
    };
    html! {
        (layout.lines(0.05 * size, line))
        (layout.sign([to_x, to_y], dot))
        (layout.sign([x, y], mouth))
    }
}
