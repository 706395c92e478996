//! An object of a Tiled map, with what it leaves out filled in from its template and its tile.

use super::document::Object;
use super::files::Base;
use super::grid::{Grid, turned};
use super::properties::FieldMaker;
use super::tiles::{TileRef, Tilesets};
use crate::base::Result;
use crate::geometry::Point;
use crate::read::level::figure::{Figure, Placed, rectangle, rounded_rectangle};
use crate::read::level::{Fields, Outline, Turn, Value};

pub(super) struct Resolved<'a> {
    own: &'a Object,
    base: &'a Object,
    pub tile: Option<TileRef<'a>>,
    /// The template's tile, which an instance may have changed.
    base_tile: Option<TileRef<'a>>,
}

impl<'a> Resolved<'a> {
    pub(super) fn new(own: &'a Object, base: &'a Base, tilesets: &'a Tilesets) -> Self {
        let base_tile = base.object.gid.and_then(|gid| base.tilesets.look_up(gid));
        let tile = own.gid.map_or(base_tile, |gid| tilesets.look_up(gid));
        Self {
            own,
            base: &base.object,
            tile,
            base_tile,
        }
    }

    pub(super) fn class(&self) -> &'a str {
        let classes = [
            self.own.class.as_deref(),
            self.base.class.as_deref(),
            self.base_tile.map(TileRef::class),
            self.tile.map(TileRef::class),
        ];
        classes
            .into_iter()
            .flatten()
            .find(|class| !class.is_empty())
            .unwrap_or_default()
    }

    pub(super) fn name(&self) -> &'a str {
        self.own
            .name
            .as_deref()
            .or(self.base.name.as_deref())
            .unwrap_or_default()
    }

    pub(super) fn is_hidden(&self) -> bool {
        self.own.visible.or(self.base.visible) == Some(false)
    }

    /// Adds its class's defaults, its tile's properties, its template's and its own, in that order.
    pub(super) fn add_fields(&self, maker: &FieldMaker<'_>, fields: &mut Fields) -> Result<()> {
        maker.add_defaults(self.class(), fields)?;
        if let Some(tile) = self.tile.and_then(|tile| tile.tile) {
            maker.add(&tile.properties.0, fields)?;
        }
        for object in [self.base, self.own] {
            maker.add(&object.properties.0, fields)?;
            for (name, kind) in &object.propertytypes {
                let Some(values) = fields.get_mut(name) else {
                    continue;
                };
                if let [Value::Untyped(number)] = &values[..] {
                    *values = match (kind.as_str(), number.as_str()) {
                        ("object", "0") => Vec::new(),
                        ("object", _) => vec![Value::Reference(number.clone())],
                        _ => vec![Value::Text(number.clone())],
                    };
                }
            }
        }
        Ok(())
    }

    fn degrees(&self) -> f64 {
        self.own.rotation.or(self.base.rotation).unwrap_or(0.0)
    }

    /// A tile's flips, and then its rotation to the nearest quarter.
    pub(super) fn turn(&self, grid: Grid) -> Turn {
        let Some(gid) = self.own.gid.or(self.base.gid) else {
            return Turn::default();
        };
        let mut turn = grid.turn_of(gid);
        for _ in 0..(self.degrees() / 90.0).round().rem_euclid(4.0) as u32 {
            turn = turn.then(Turn::CLOCKWISE);
        }
        turn
    }

    fn size(&self) -> [f64; 2] {
        [
            self.own.width.or(self.base.width),
            self.own.height.or(self.base.height),
        ]
        .map(Option::unwrap_or_default)
    }

    /// `offset` is that of its layer, in cells.
    pub(super) fn place(&self, grid: Grid, offset: Point) -> Placed {
        let degrees = self.degrees();
        let (figure, points) = match self.tile {
            Some(tile) => (Figure::Rectangle, self.corners_of_tile(tile, grid)),
            None => {
                let own = self.own;
                let has_shape = own.point
                    || own.ellipse
                    || own.capsule
                    || own.polygon.is_some()
                    || own.polyline.is_some();
                let (figure, points) =
                    figure_of(if has_shape { own } else { self.base }, self.size());
                (
                    figure,
                    points
                        .into_iter()
                        .map(|point| grid.cells_turned(point, degrees))
                        .collect(),
                )
            }
        };
        let position = grid.cells_of_object(Point::new(self.own.x, self.own.y)) + offset;
        let points: Vec<Point> = points.into_iter().map(|point| position + point).collect();
        let is_upright = degrees % if grid.is_isometric { 180.0 } else { 90.0 } == 0.0;
        let mut placed = Placed::of(figure, &points, is_upright);
        if (self.own.text.is_some() || self.base.text.is_some())
            && matches!(placed.outline, Outline::Rectangle | Outline::Sliver)
        {
            placed.outline = Outline::Caption;
        }
        placed
    }

    /// The corners of a tile object, in cells from its position.
    fn corners_of_tile(&self, tile: TileRef<'_>, grid: Grid) -> Vec<Point> {
        let natural = tile.size();
        let given = self.size();
        let [width, height] = [0, 1].map(|axis| {
            if given[axis] > 0.0 {
                given[axis]
            } else {
                natural[axis]
            }
        });
        let [left, top] = alignment(&tile.tileset.objectalignment, grid);
        if grid.is_isometric {
            // It stands on a square as wide as its picture, whose near corner is the middle of the picture's foot.
            let foot = grid.cells_of_screen(Point::new((0.5 - left) * width, (1.0 - top) * height));
            let side = width / grid.width;
            return rectangle([side, side])
                .into_iter()
                .map(|corner| foot - corner)
                .collect();
        }
        // The tileset's offset grows with the object.
        let scaled = |pixels: f64, size: f64, natural: f64| {
            if natural > 0.0 {
                pixels * size / natural
            } else {
                pixels
            }
        };
        let offset = tile.tileset.tileoffset;
        let corner = Point::new(
            scaled(offset.x, width, natural[0]) - left * width,
            scaled(offset.y, height, natural[1]) - top * height,
        );
        let corners = rectangle([width, height]).into_iter();
        corners
            .map(|point| grid.cells_of_screen(turned(corner + point, self.degrees())))
            .collect()
    }
}

/// An object's outline before it is turned, in pixels from its position.
pub(super) fn figure_of(shape: &Object, size @ [width, height]: [f64; 2]) -> (Figure, Vec<Point>) {
    for (figure, points) in [
        (Figure::Polygon, &shape.polygon),
        (Figure::Line, &shape.polyline),
    ] {
        if let Some(points @ [_, ..]) = points.as_deref() {
            return (
                figure,
                points
                    .iter()
                    .map(|point| Point::new(point.x, point.y))
                    .collect(),
            );
        }
    }
    if shape.point {
        (Figure::Rectangle, rectangle([0.0; 2]))
    } else if (width == 0.0) != (height == 0.0) {
        (
            Figure::Line,
            vec![Point::new(0.0, 0.0), Point::new(width, height)],
        )
    } else if shape.ellipse {
        (
            Figure::Polygon,
            rounded_rectangle(size, [width / 2.0, height / 2.0]),
        )
    } else if shape.capsule {
        (
            Figure::Polygon,
            rounded_rectangle(size, [width.min(height) / 2.0; 2]),
        )
    } else {
        (Figure::Rectangle, rectangle(size))
    }
}

/// The point of a tile object that its position gives, as shares of its width and height.
fn alignment(name: &str, grid: Grid) -> [f64; 2] {
    match name {
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottomleft" => [0.0, 1.0],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        _ if grid.is_isometric => [0.5, 1.0],
        _ => [0.0, 1.0],
    }
}
