//! The engines for maps on which what a walker has done only grows: keys are picked up, and doors are paid.

pub(crate) mod check;
pub(crate) mod graph;
pub(crate) mod route;

use crate::map::Features;

/// What they handle. Their pruning rests on one fact, that having
/// picked up more never closes a way, so they cannot take on a map whose state shrinks.
pub(crate) const HANDLES: Features = Features::GROUND
    .union(Features::STAIRS)
    .union(Features::GATES)
    .union(Features::PICKUPS)
    .union(Features::DOORS)
    .union(Features::EXITS)
    .union(Features::EXIT_ON_OTHER_KIND)
    .union(Features::TIMED);
