//! The engines for maps on which what a walker has done only grows: keys are picked up, and doors are paid.

pub(crate) mod check;
pub(crate) mod graph;
pub(crate) mod route;

use crate::map::{Census, Count, Features, Map};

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

/// Whether they are exact for a map. Besides [`HANDLES`], they take one walker on plain slides, which are only edges
/// that go one way. With no keys to prune by, the search over states is as good, so that is left to it.
pub(crate) fn can_take(map: &Map, census: &Census) -> bool {
    HANDLES.contains(census.features)
        || (HANDLES.union(Features::MECHANICS).contains(census.features)
            && census.features.intersects(Features::PICKUPS)
            && census.start_cells == 1
            && map.count == Count::Steps
            && map.has_only_plain_slides())
}
