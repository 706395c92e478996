//! Where a node lies: its position, rotation and scale as one map of the plane.

use crate::geometry::Point;

/// Points are rounded to this many parts of a cell, so that a quarter turn is exact.
const PARTS_A_CELL: f64 = 1e4;

#[derive(Clone, Copy)]
pub(super) struct Transform {
    pub x: Point,
    pub y: Point,
    pub origin: Point,
}

impl Transform {
    pub(super) const IDENTITY: Self = Self {
        x: Point::new(1.0, 0.0),
        y: Point::new(0.0, 1.0),
        origin: Point::new(0.0, 0.0),
    };

    pub(super) fn new(position: Point, radians: f64, scale: Point) -> Self {
        let (sin, cos) = radians.sin_cos();
        Self {
            x: Point::new(cos, sin) * scale.x,
            y: Point::new(-sin, cos) * scale.y,
            origin: position,
        }
    }

    /// From the six numbers of a `Transform2D`.
    pub(super) fn of(numbers: &[f64]) -> Option<Self> {
        let &[xx, xy, yx, yy, x, y] = numbers else {
            return None;
        };
        Some(Self {
            x: Point::new(xx, xy),
            y: Point::new(yx, yy),
            origin: Point::new(x, y),
        })
    }

    fn turn(self, point: Point) -> Point {
        self.x * point.x + self.y * point.y
    }

    pub(super) fn apply(self, point: Point) -> Point {
        self.origin + self.turn(point)
    }

    /// That of a child, as seen from outside this one.
    pub(super) fn holding(self, inner: Self) -> Self {
        Self {
            x: self.turn(inner.x),
            y: self.turn(inner.y),
            origin: self.apply(inner.origin),
        }
    }

    /// What a square of side 1 becomes. It is negative for a mirror image.
    pub(super) fn area(self) -> f64 {
        self.x.cross(self.y)
    }

    /// `None` if it flattens the plane.
    pub(super) fn inverse(self) -> Option<Self> {
        let factor = Some(1.0 / self.area()).filter(|factor| factor.is_normal())?;
        let turned = Self {
            x: Point::new(self.y.y, -self.x.y) * factor,
            y: Point::new(-self.y.x, self.x.x) * factor,
            origin: Point::new(0.0, 0.0),
        };
        Some(Self {
            origin: turned.turn(self.origin) * -1.0,
            ..turned
        })
    }

    pub(super) fn is_upright(self) -> bool {
        let [x, y] = [self.x, self.y].map(|axis| rounded(axis * (1.0 / axis.length())));
        x.x * x.y == 0.0 && y.x * y.y == 0.0
    }
}

/// A point that is too far to have a number is put at 0.
pub(super) fn rounded(point: Point) -> Point {
    let round = |cells: f64| {
        Some((cells * PARTS_A_CELL).round() / PARTS_A_CELL)
            .filter(|cells| cells.is_finite())
            .unwrap_or(0.0)
    };
    Point::new(round(point.x), round(point.y))
}
