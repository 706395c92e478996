//! An object of a Tiled map, with what it leaves out filled in from its template and its tile.

use super::document::{Object, Point, Property, Template, Tile, Tileset};
use super::{TileRef, look_up};

/// Corners are rounded to this many parts of a pixel, which keeps a quarter turn exact.
const PARTS_A_PIXEL: f64 = 1e6;

pub(super) struct Resolved<'a> {
    own: &'a Object,
    base: &'a Object,
    tile: Option<TileRef<'a>>,
}

impl<'a> Resolved<'a> {
    pub(super) fn new(own: &'a Object, template: &'a Template, tilesets: &'a [Tileset]) -> Self {
        let base = &template.object;
        let tile = match (own.gid, base.gid) {
            (Some(gid), _) => look_up(tilesets, gid),
            // A template numbers its tile by a tileset of its own.
            (None, Some(gid)) => look_up(template.tileset.as_slice(), gid),
            (None, None) => None,
        };
        Self { own, base, tile }
    }

    fn listed_tile(&self) -> Option<&'a Tile> {
        self.tile?.tile
    }

    pub(super) fn class(&self) -> &'a str {
        let of_tile = self.listed_tile().map(|tile| &tile.class);
        let classes = [self.own.class.as_ref(), self.base.class.as_ref(), of_tile];
        classes
            .into_iter()
            .flatten()
            .find(|class| !class.is_empty())
            .map_or("", String::as_str)
    }

    pub(super) fn name(&self) -> &'a str {
        self.own
            .name
            .as_deref()
            .or(self.base.name.as_deref())
            .unwrap_or_default()
    }

    /// The tile's, the template's and its own, in that order.
    pub(super) fn properties(&self) -> impl Iterator<Item = &'a Property> {
        let of_tile = self
            .listed_tile()
            .into_iter()
            .flat_map(|tile| &tile.properties);
        of_tile
            .chain(&self.base.properties)
            .chain(&self.own.properties)
    }

    fn points(&self) -> Option<&'a [Point]> {
        let shapes = [
            &self.own.polygon,
            &self.own.polyline,
            &self.base.polygon,
            &self.base.polyline,
        ];
        shapes.into_iter().find_map(Option::as_deref)
    }

    fn degrees(&self) -> f64 {
        self.own.rotation.or(self.base.rotation).unwrap_or(0.0)
    }

    pub(super) fn is_upright_rectangle(&self) -> bool {
        self.points().is_none()
            && !self.own.ellipse
            && !self.base.ellipse
            && self.degrees() % 90.0 == 0.0
    }

    /// Its corners before it is turned, in pixels from its position.
    fn outline(&self) -> Vec<Point> {
        if let Some(points @ [_, ..]) = self.points() {
            return points.to_vec();
        }
        let (tile_size, pivot) = match self.tile {
            Some(TileRef { tileset, .. }) => (
                [tileset.tilewidth, tileset.tileheight],
                alignment(&tileset.objectalignment),
            ),
            None => ([0.0; 2], [0.0; 2]),
        };
        let width = self.own.width.or(self.base.width).unwrap_or(tile_size[0]);
        let height = self.own.height.or(self.base.height).unwrap_or(tile_size[1]);
        let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
        corners
            .map(|[x, y]| Point {
                x: (x - pivot[0]) * width,
                y: (y - pivot[1]) * height,
            })
            .to_vec()
    }

    /// The least and greatest corners of the upright rectangle round it, in pixels from its position.
    pub(super) fn bounds(&self) -> [[f64; 2]; 2] {
        let (sin, cos) = self.degrees().to_radians().sin_cos();
        let mut low = [f64::MAX; 2];
        let mut high = [f64::MIN; 2];
        for Point { x, y } in self.outline() {
            let turned = [x * cos - y * sin, x * sin + y * cos];
            for axis in 0..2 {
                let pixels = (turned[axis] * PARTS_A_PIXEL).round() / PARTS_A_PIXEL;
                low[axis] = low[axis].min(pixels);
                high[axis] = high[axis].max(pixels);
            }
        }
        [low, high]
    }
}

/// The point of a tile object that its position gives, as shares of its width and height.
fn alignment(name: &str) -> [f64; 2] {
    match name {
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        // Bottom left is also the default.
        _ => [0.0, 1.0],
    }
}
