//! What a global tile id stands for.

use std::rc::Rc;

use super::document::{Object, Tile, Tileset};
use super::object::figure_of;
use crate::geometry::Point;
use crate::read::level::Collision;
use crate::read::level::figure::Figure;

/// The top four bits of a global tile id flip and rotate the tile.
const TILE_BITS: u32 = 0x0fff_ffff;
/// Each with its first global id.
#[derive(Default)]
pub(super) struct Tilesets(Vec<(u32, Rc<Tileset>)>);

#[derive(Clone, Copy)]
pub(super) struct TileRef<'a> {
    pub tileset: &'a Tileset,
    /// Within the tileset.
    pub id: u32,
    pub tile: Option<&'a Tile>,
}

/// The id with its flips left out. It is 0 for no tile.
pub(super) fn without_flips(gid: u32) -> u32 {
    gid & TILE_BITS
}

impl Tilesets {
    pub(super) fn add(&mut self, first_gid: u32, tileset: Rc<Tileset>) {
        self.0.push((first_gid, tileset));
    }

    pub(super) fn look_up(&self, gid: u32) -> Option<TileRef<'_>> {
        let gid = Some(without_flips(gid)).filter(|&gid| gid != 0)?;
        let candidates = self.0.iter().filter(|(first_gid, _)| *first_gid <= gid);
        let (first_gid, tileset) = candidates.max_by_key(|(first_gid, _)| *first_gid)?;
        let id = gid - first_gid;
        Some(TileRef {
            tileset,
            id,
            tile: tileset.tiles.0.get(&id),
        })
    }
}

impl<'a> TileRef<'a> {
    pub(super) fn class(self) -> &'a str {
        self.tile.map_or("", |tile| &tile.class)
    }

    /// The ids of a collection of images may pass its count, and all of them are listed.
    pub(super) fn is_missing(self) -> bool {
        self.tile.is_none() && self.tileset.tilecount.is_some_and(|count| self.id >= count)
    }

    /// In pixels.
    pub(super) fn size(self) -> [f64; 2] {
        let own =
            |part: Option<f64>, image: Option<f64>| part.or(image).filter(|&pixels| pixels > 0.0);
        [
            self.tile
                .and_then(|tile| own(tile.width, tile.imagewidth))
                .unwrap_or(self.tileset.tilewidth),
            self.tile
                .and_then(|tile| own(tile.height, tile.imageheight))
                .unwrap_or(self.tileset.tileheight),
        ]
    }

    pub(super) fn collision(self) -> Option<Collision> {
        let shapes = &self.tile?.objectgroup.as_ref()?.objects;
        if shapes.is_empty() {
            return None;
        }
        let names = shapes
            .iter()
            .flat_map(|shape| [&shape.class, &shape.name])
            .flatten();
        let mut polygons: Vec<Vec<Point>> = shapes.iter().filter_map(polygon_of).collect();
        let [width, height] = self.size();
        for point in polygons.iter_mut().flatten() {
            *point = Point::new(point.x / width, point.y / height);
        }
        Some(Collision::new(
            names.filter(|name| !name.is_empty()).cloned().collect(),
            &polygons,
        ))
    }
}

/// A collision shape in the pixels of its tile, unless it is a line.
fn polygon_of(shape: &Object) -> Option<Vec<Point>> {
    let size = [shape.width, shape.height].map(Option::unwrap_or_default);
    let (figure, points) = figure_of(shape, size);
    let position = Point::new(shape.x, shape.y);
    let placed = points
        .into_iter()
        .map(|point| position + super::grid::turned(point, shape.rotation.unwrap_or(0.0)));
    (figure != Figure::Line).then(|| placed.collect())
}
