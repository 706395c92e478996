//! Points, polygons and pixels, and the free space of a floor plan with its regions and narrowings.

mod bitmap;
mod figure;
mod fittings;
pub(crate) mod free_space;
pub(crate) mod navmesh;
mod point;
pub(crate) mod polygon;
pub(crate) mod stencil;

pub(crate) use bitmap::Bitmap;
pub(crate) use figure::Figure;
pub(crate) use fittings::Fittings;
pub(crate) use point::{Bounds, Point, Segment};
