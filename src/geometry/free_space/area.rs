//! The free floor of a plan, counted in its own pixels.

use std::ops::Range;

use index_vec::IndexVec;

use super::lattice;
use super::mesh::{EnclosureId, Mesh};
use crate::algo::flood::flood;
use crate::base::{Budget, Limited, List};
use crate::geometry::{Bitmap, Point};

#[derive(Clone, Copy, PartialEq)]
enum Pixel {
    Dark,
    /// Light, in no enclosure: a corner, a crack, or the inside of something small.
    Nook,
    Sealed,
    Free,
}

pub(crate) struct FreeFloor {
    width: usize,
    pixels: List<Pixel>,
}

impl FreeFloor {
    /// The enclosures that are rooms, and the nooks that open on them.
    pub(crate) fn new(
        bitmap: &Bitmap,
        mesh: &Mesh,
        is_room: &IndexVec<EnclosureId, bool>,
        budget: &Budget,
    ) -> Limited<Self> {
        let width = bitmap.width;
        let unsorted = |&is_dark: &bool| if is_dark { Pixel::Dark } else { Pixel::Nook };
        let mut pixels = List::mapped(&bitmap.dark, unsorted, budget)?;
        for triangle in &mesh.triangles {
            let kind = if is_room[triangle.enclosure] {
                Pixel::Free
            } else {
                Pixel::Sealed
            };
            lattice::rows_in(
                triangle.corners.map(|corner| corner - Point::new(0.5, 0.5)),
                budget,
                |row, columns| {
                    for pixel in &mut pixels[row * width..][columns] {
                        if *pixel == Pixel::Nook {
                            *pixel = kind;
                        }
                    }
                },
            )?;
        }

        let count = pixels.len();
        let beside = |index: usize| {
            let left = index
                .checked_sub(1)
                .filter(|_| !index.is_multiple_of(width));
            let right = Some(index + 1).filter(|right| !right.is_multiple_of(width));
            let below = Some(index + width).filter(|&below| below < count);
            [left, right, index.checked_sub(width), below]
                .into_iter()
                .flatten()
        };
        for row in (0..count).step_by(width) {
            budget.spend(width)?;
            for first in row..row + width {
                if pixels[first] != Pixel::Nook
                    || !beside(first).any(|other| pixels[other] == Pixel::Free)
                {
                    continue;
                }
                let claim = |index: usize| {
                    let is_nook = pixels[index] == Pixel::Nook;
                    if is_nook {
                        pixels[index] = Pixel::Free;
                    }
                    is_nook
                };
                flood([first], beside, claim, budget)?;
            }
        }
        Ok(Self { width, pixels })
    }

    /// The free pixels of a rectangle or, with `counts_sealed`, all its light ones.
    pub(crate) fn count(
        &self,
        columns: Range<usize>,
        rows: Range<usize>,
        counts_sealed: bool,
    ) -> usize {
        rows.map(|y| {
            columns
                .clone()
                .filter(|&x| self.counts(x, y, counts_sealed))
                .count()
        })
        .sum()
    }

    /// Whether a pixel is one of those.
    #[inline]
    pub(crate) fn counts(&self, x: usize, y: usize, counts_sealed: bool) -> bool {
        let pixel = self.pixels[y * self.width + x];
        pixel == Pixel::Free || (counts_sealed && pixel != Pixel::Dark)
    }
}
