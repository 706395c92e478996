//! Marks the warnings about a building. Their numbers are those of the page's list.

use maud::{Markup, html};

use super::layout::{Layout, Point};
use super::marks::MOST_MARKERS;
use super::shapes::{Shape, badge};
use crate::base::Limited;
use crate::base::text::printable;
use crate::geometry;
use crate::map::{Concern, Warning};
use crate::render::symbols::Colour;

/// Seven badges go round a spot without touching. The first stands at its upper left, clear of a ring's own.
const PLACES_ROUND: f64 = 7.0;
const FIRST_ANGLE: f64 = -0.375;

pub(in crate::render) fn sign(index: usize) -> String {
    format!("W{}", index + 1)
}

pub(in crate::render) fn colour(warning: &Warning) -> Colour {
    if warning.bears_on_time {
        Colour::AMBER
    } else {
        Colour::SLATE
    }
}

/// `None` for one about a whole drawing or layer.
pub(in crate::render) fn point(layout: &Layout<'_>, warning: &Warning) -> Option<Point> {
    match (warning.rect, &warning.concern) {
        (Some(rect), _) => {
            let [x, y, width, height] = rect.map(f64::from);
            let middle = geometry::Point::new(x + width / 2.0, y + height / 2.0);
            layout.of_pixel(warning.at.floor, middle)
        }
        (None, Concern::Drawing { .. } | Concern::NotMeasured { .. }) => None,
        (None, _) => Some(layout.centre(layout.map.cell_at(warning.at)?)),
    }
}

/// A badge beside the spot of each that bears on the time. The others would only hide the plan.
pub(super) fn badges(layout: &Layout<'_>) -> Limited<Markup> {
    let size = layout.mark * if layout.is_wide() { 2.0 } else { 0.7 };
    let mut marked: Vec<Point> = Vec::new();
    let mut badges = Vec::new();
    let warnings = layout.context.warnings().iter().enumerate();
    for (index, warning) in warnings.take(MOST_MARKERS) {
        let Some([x, y]) = point(layout, warning).filter(|_| warning.bears_on_time) else {
            continue;
        };
        layout.context.charge_elements(2, &warning.message)?;
        let is_near = |other: &&Point| (other[0] - x).hypot(other[1] - y) < size;
        let earlier = marked.iter().filter(is_near).count();
        marked.push([x, y]);
        let turns = FIRST_ANGLE - earlier as f64 / PLACES_ROUND;
        let (down, right) = (turns * std::f64::consts::TAU).sin_cos();
        let centre = [x + 1.2 * size * right, y + 1.2 * size * down];
        let marker = html! {
            g.warning {
                title { (printable(&warning.message)) }
                path d=(format!("M{x:.2} {y:.2}L{:.2} {:.2}", centre[0], centre[1]))
                    stroke=(Colour::AMBER.fill) stroke-width=(format!("{:.2}", 0.15 * size)) stroke-linecap="round" {}
                (badge(centre, size, Colour::AMBER, Shape::Disc, &sign(index)))
            }
        };
        badges.push(layout.sign([x, y], marker));
    }
    Ok(html! {
        @for badge in badges {
            (badge)
        }
    })
}
