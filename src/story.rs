//! What happens along a walk: keys taken, doors opened, jumps, drops and flights.

use rustc_hash::FxHashSet;

use crate::map::{Cell, Duration, Kind, Map, Parts, Pos};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Deed {
    /// Took a key or pressed a button.
    Takes,
    /// Entered a door for the first time.
    Opens,
    /// Entered a portal.
    Jumps,
    /// Entered a run of one-way cells.
    Drops,
    /// Came to another floor.
    Climbs,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    pub deed: Deed,
    /// The key, button, door, portal or stairs.
    pub cell: Cell,
    pub person: usize,
    /// The index in [`Story::frames`].
    pub frame: usize,
}

/// A position stood on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub person: usize,
    pub cell: Cell,
    pub seconds: f64,
}

#[derive(Default)]
pub(crate) struct Story {
    pub frames: Vec<Frame>,
    pub events: Vec<Event>,
}

impl Story {
    /// Positions that are not on the map are passed over.
    pub(crate) fn of(map: &Map, turns: &[(usize, &[Pos])]) -> Self {
        let doors = Parts::of(map, |tile| matches!(tile.kind, Kind::Door { .. }));
        let mut story = Self::default();
        let (mut done, mut elapsed) = (FxHashSet::default(), Duration::default());
        for &(person, path) in turns {
            let cells: Vec<Cell> = path.iter().filter_map(|&at| map.cell_at(at)).collect();
            let mut times = map.durations(&cells);
            let mut has_jumped = false;
            for (index, &cell) in cells.iter().enumerate() {
                let previous = index.checked_sub(1).map(|index| cells[index]);
                elapsed += previous.and_then(|_| times.next()).unwrap_or_default();
                let frame = story.frames.len();
                story.frames.push(Frame {
                    person,
                    cell,
                    seconds: map.seconds(elapsed),
                });
                let mut note = |deed: Deed, cell: Cell| {
                    story.events.push(Event {
                        deed,
                        cell,
                        person,
                        frame,
                    })
                };
                let has_landed = std::mem::take(&mut has_jumped);
                match (map.kind(cell), previous) {
                    (Kind::Door { .. }, _)
                        if doors
                            .index_of(cell)
                            .is_some_and(|door| done.insert(doors.all[door].first())) =>
                    {
                        note(Deed::Opens, cell)
                    }
                    (Kind::Portal { .. }, Some(_)) if !has_landed => {
                        has_jumped = true;
                        note(Deed::Jumps, cell);
                    }
                    (Kind::Oneway { .. }, Some(previous))
                        if !matches!(map.kind(previous), Kind::Oneway { .. }) =>
                    {
                        note(Deed::Drops, cell)
                    }
                    (Kind::Stairs { .. }, Some(previous))
                        if map.pos(previous).floor != map.pos(cell).floor =>
                    {
                        note(Deed::Climbs, cell)
                    }
                    _ => {}
                }
                let pickups = map
                    .pickups_from(cell)
                    .filter(|&pickup| previous.is_some() || pickup == cell);
                pickups
                    .filter(|&pickup| done.insert(pickup))
                    .for_each(|pickup| note(Deed::Takes, pickup));
            }
        }
        story
    }
}
