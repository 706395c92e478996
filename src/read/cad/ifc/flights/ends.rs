//! Where steps meet floors.

use super::Surveyor;
use super::pixels::Pixels;
use crate::algo::flood::groups;
use crate::base::Limited;
use crate::geometry::Bounds;
use crate::geometry::polygon::RotatedRect;
use crate::read::cad::height_field::{Millimetres, STEP};

/// Rims at one height that come within so many metres are one end, which a post or a handrail divides.
const ONE_END: f64 = 0.6;

/// The nodes from which one steps on to one floor.
pub(super) struct Rim {
    pub nodes: Vec<usize>,
    /// The patch of that floor. At the far end of a stair that ends on nothing, there is none.
    pub patch: Option<usize>,
    pub z: Millimetres,
}

impl Rim {
    pub(super) fn bounds(&self, pixels: &Pixels) -> Bounds {
        Bounds::of(self.nodes.iter().map(|&node| pixels.nodes[node].centre())).unwrap_or_default()
    }

    /// In pixels. No way through it is wider.
    pub(super) fn length(&self, pixels: &Pixels) -> f64 {
        let points: Vec<_> = self
            .nodes
            .iter()
            .map(|&node| pixels.nodes[node].centre())
            .collect();
        RotatedRect::round(&points).length + 1.0
    }
}

pub(super) fn rims(surveyor: &Surveyor<'_>, pixels: &Pixels) -> Limited<Vec<Rim>> {
    let z_of = |node: usize| {
        pixels.nodes[node]
            .floor()
            .map(|span| surveyor.field.spans[span].value.floor)
    };
    let are_alike = |one: usize, other: usize| {
        z_of(one)
            .zip(z_of(other))
            .is_some_and(|(one, other)| (one - other).abs() <= STEP)
    };
    let alike = |node: usize| {
        pixels.nodes[node]
            .neighbours()
            .chain(pixels.diagonals(node))
            .filter(move |&next| are_alike(node, next))
    };
    let mut rims = Vec::new();
    for nodes in groups(
        pixels.nodes.len(),
        |node| z_of(node).is_some(),
        alike,
        surveyor.budget,
    )? {
        let patch = pixels.nodes[nodes[0]]
            .floor()
            .and_then(|span| surveyor.patches.of(span));
        rims.push(Rim {
            z: z_of(nodes[0]).unwrap_or(0),
            patch,
            nodes,
        });
    }
    Ok(rims)
}

/// The ends of the nodes that are marked, the highest first.
pub(super) fn ends_of(is_member: &[bool], rims: &[Rim], pixels: &Pixels, scale: f64) -> Vec<Rim> {
    let mut ends: Vec<Rim> = Vec::new();
    for rim in rims
        .iter()
        .filter(|rim| rim.nodes.iter().any(|&node| is_member[node]))
    {
        let mut end = Rim {
            nodes: rim.nodes.clone(),
            ..*rim
        };
        let near = rim.bounds(pixels).grown(ONE_END / scale);
        let is_same = |other: &mut Rim| {
            (other.z - rim.z).abs() <= STEP && other.bounds(pixels).overlaps(near)
        };
        for other in ends.extract_if(.., is_same) {
            end.nodes.extend(other.nodes);
        }
        ends.push(end);
    }
    ends.sort_by_key(|end| std::cmp::Reverse(end.z));
    ends
}
