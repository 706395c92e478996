//! How a map's pixels lie on its cells. An isometric map is the same grid as an orthogonal one, drawn at a slant.

use super::document::Document;
use super::tiles::TileRef;
use crate::base::{Error, ErrorKind, Result};
use crate::geometry::Point;
use crate::read::level::Turn;

/// Points are rounded to this many parts of a pixel, which keeps a quarter turn exact.
const PARTS_A_PIXEL: f64 = 1e6;

/// The bits of a global tile id that flip its picture, in the order in which they apply: in the diagonal, from
/// side to side, and from top to bottom.
const FLIPS: [u32; 3] = [1 << 29, 1 << 31, 1 << 30];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Grid {
    pub is_isometric: bool,
    /// The size of a cell on the screen, in pixels.
    pub width: f64,
    pub height: f64,
}

/// Clockwise on the screen.
pub(super) fn turned(Point { x, y }: Point, degrees: f64) -> Point {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let rounded = |pixels: f64| (pixels * PARTS_A_PIXEL).round() / PARTS_A_PIXEL;
    Point::new(rounded(x * cos - y * sin), rounded(x * sin + y * cos))
}

impl Grid {
    pub(super) fn of(map: &Document) -> Result<Self> {
        let orientation = map.orientation.as_str();
        if !matches!(orientation, "orthogonal" | "isometric") {
            let why = match orientation {
                "hexagonal" => "its cells have six neighbours",
                "staggered" => "its rows are shifted against each other",
                _ => "that is no orientation that is known here",
            };
            return Err(Error::of_kind(
                ErrorKind::Unsupported,
                format!("the map's orientation is `{orientation}`, and {why}"),
            )
            .with_help("only orthogonal and isometric maps can be read"));
        }
        if map.tilewidth == 0 || map.tileheight == 0 {
            return Err(Error::new("the map's tiles have no size"));
        }
        Ok(Self {
            is_isometric: orientation == "isometric",
            width: map.tilewidth.into(),
            height: map.tileheight.into(),
        })
    }

    /// For a position or a point of an object. An isometric map counts those along its own axes, in tile heights.
    pub(super) fn cells_of_object(self, Point { x, y }: Point) -> Point {
        let width = if self.is_isometric {
            self.height
        } else {
            self.width
        };
        Point::new(x / width, y / self.height)
    }

    /// For a distance on the screen.
    pub(super) fn cells_of_screen(self, Point { x, y }: Point) -> Point {
        let (across, down) = (x / self.width, y / self.height);
        if self.is_isometric {
            Point::new(down + across, down - across)
        } else {
            Point::new(across, down)
        }
    }

    /// A point of an object, once the object is turned on the screen, in cells from its position.
    pub(super) fn cells_turned(self, point: Point, degrees: f64) -> Point {
        let Point { x, y } = self.cells_of_object(point);
        if degrees == 0.0 {
            return Point::new(x, y);
        }
        let on_screen = if self.is_isometric {
            Point::new((x - y) * self.width / 2.0, (x + y) * self.height / 2.0)
        } else {
            point
        };
        self.cells_of_screen(turned(on_screen, degrees))
    }

    /// What the flips of a global tile id do to the sides of its cell.
    pub(super) fn turn_of(self, gid: u32) -> Turn {
        Turn::of_flips(FLIPS.map(|flip| gid & flip != 0), self.is_isometric)
    }

    /// Whether a tile of a layer is drawn over the centre of another cell. An isometric tile may be as tall as it likes.
    pub(super) fn is_overhung_by(self, tile: TileRef<'_>) -> bool {
        let [width, height] = if tile.tileset.tilerendersize == "grid" {
            [self.width, self.height]
        } else {
            tile.size()
        };
        let offset = tile.tileset.tileoffset;
        let sideways = offset.x.abs().max(width - self.width + offset.x) > self.width / 2.0;
        let upwards = offset.y.abs().max(height - self.height - offset.y) > self.height / 2.0;
        sideways || (upwards && !self.is_isometric)
    }
}
