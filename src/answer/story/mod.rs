//! What happens along a walk: keys taken, doors opened, jumps, drops and flights.

mod lurd;
mod mechanics;

pub(crate) use lurd::lurd;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::base::{Budget, Limited, List};
use crate::map::{Cell, DoorId, ExactTime, Features, KeyId, Map, Parts, Pos, Undo};
use mechanics::Follower;

pub(crate) use mechanics::{Change, Changed};

/// What a walker does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Action {
    /// Takes a key.
    Takes,
    /// Presses a button.
    Presses,
    /// Enters a door for the first time, and keeps its keys.
    Opens,
    /// Enters a door for the first time, and spends its keys.
    Pays,
    /// Enters a portal.
    Jumps,
    /// Enters a run of one-way cells.
    Drops,
    /// Comes to another floor.
    Climbs,
    /// Pushes a block, for one step or several in a row.
    Pushes,
    /// Pushes a block into a pit.
    Fills,
    /// Comes to the end of a run of forced steps, on ice or conveyors.
    Slides,
    /// Turns a switch on.
    SwitchesOn,
    /// Turns a switch off.
    SwitchesOff,
    /// Loses keys to a cell that drops them.
    Loses,
    /// Leaves a crumbling floor, which falls.
    Crumbles,
}

/// Something that happens along a route or a witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// What happens.
    pub action: Action,
    /// The key, button, door, portal, one-way cell, landing, switch or floor; or where a block or a slide began.
    pub at: Pos,
    /// Where a block or a slide ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Pos>,
    /// Who does it, counted from 0 in reading order of the starts.
    pub person: usize,
    /// The index in the path. The paths of a team count as one, in order of play.
    pub step: usize,
}

/// A stretch that one person walks.
#[derive(Clone, Copy)]
pub(crate) struct Turn<'a> {
    pub person: usize,
    pub path: &'a [Pos],
}

/// A position stood on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub person: usize,
    pub cell: Cell,
    pub seconds: f64,
}

/// From a frame on, the walkers have so many more of a key, or fewer.
pub(crate) struct KeyChange {
    pub frame: usize,
    pub key: KeyId,
    pub by: i64,
}

pub(crate) struct Story {
    pub frames: List<Frame>,
    pub events: List<Event>,
    pub key_changes: List<KeyChange>,
    /// How the map itself changes, if it has blocks, switches or the like.
    pub changes: List<Change>,
}

impl Story {
    /// Positions that are not on the map are passed over.
    pub(crate) fn of(map: &Map, turns: &[Turn<'_>], budget: &Budget) -> Limited<Self> {
        let story = Self {
            frames: List::new(budget),
            events: List::new(budget),
            key_changes: List::new(budget),
            changes: List::new(budget),
        };
        if turns.is_empty() {
            return Ok(story);
        }
        let mut narrator = Narrator {
            map,
            doors: map.doors(budget)?,
            opened: FxHashSet::default(),
            taken: FxHashSet::default(),
            elapsed: ExactTime::default(),
            story,
        };
        narrator.hand_out_held_keys();
        for &turn in turns {
            narrator.follow(turn, budget)?;
        }
        let mut story = narrator.story;
        if turns.len() == 1 && map.uses(Features::MECHANICS) && !story.frames.is_empty() {
            Follower::add_to(&mut story, map, budget)?;
        }
        Ok(story)
    }
}

struct Narrator<'a> {
    map: &'a Map,
    doors: Parts<DoorId>,
    opened: FxHashSet<DoorId>,
    taken: FxHashSet<Cell>,
    elapsed: ExactTime,
    story: Story,
}

impl Narrator<'_> {
    fn hand_out_held_keys(&mut self) {
        for start in self.map.starts() {
            for &(key, count) in &self.map.people_on(start).holds {
                self.story.key_changes.push(KeyChange {
                    frame: 0,
                    key,
                    by: count.into(),
                });
            }
        }
    }

    fn follow(&mut self, turn: Turn<'_>, budget: &Budget) -> Limited<()> {
        let map = self.map;
        let mut previous = None;
        let mut is_jump = false;
        for cell in turn.path.iter().filter_map(|&at| map.cell_at(at)) {
            budget.step()?;
            if let Some(previous) = previous
                && !is_jump
            {
                self.elapsed += map.step_between(previous, cell).unwrap_or_default();
            }
            self.story.frames.push(Frame {
                person: turn.person,
                cell,
                seconds: map.seconds(self.elapsed),
            });
            self.open_door(cell);
            let mut action = None;
            if let Some(previous) = previous
                && !is_jump
            {
                action = action_of_step(map, previous, cell);
            }
            if let Some(action) = action {
                self.note(action, cell);
            }
            for pickup in map.pickups_from(cell) {
                // To start beside a button is not to press it.
                if previous.is_some() || pickup == cell {
                    self.take(pickup);
                }
            }
            is_jump = action == Some(Action::Jumps);
            previous = Some(cell);
        }
        Ok(())
    }

    fn open_door(&mut self, cell: Cell) {
        let (Some(door), Some(id)) = (self.map.kind(cell).door(), self.doors.at(cell)) else {
            return;
        };
        if !self.opened.insert(id) {
            return;
        }
        if !door.spends {
            return self.note(Action::Opens, cell);
        }
        for &(key, count) in door.condition.needs() {
            self.change_keys(key, -i64::from(count));
        }
        self.note(Action::Pays, cell);
    }

    fn take(&mut self, pickup: Cell) {
        if !self.taken.insert(pickup) {
            return;
        }
        for &key in self.map.gifts(pickup) {
            self.change_keys(key, 1);
        }
        let action = if self.map.kind(pickup).is_key() {
            Action::Takes
        } else {
            Action::Presses
        };
        self.note(action, pickup);
    }

    fn change_keys(&mut self, key: KeyId, by: i64) {
        let frame = self.story.frames.len() - 1;
        self.story.key_changes.push(KeyChange { frame, key, by });
    }

    /// Adds an event at the last frame.
    fn note(&mut self, action: Action, cell: Cell) {
        let step = self.story.frames.len() - 1;
        let event = Event {
            action,
            at: self.map.pos(cell),
            to: None,
            person: self.story.frames[step].person,
            step,
        };
        self.story.events.push(event);
    }
}

/// What is worth telling of the step itself, keys and doors aside.
fn action_of_step(map: &Map, from: Cell, to: Cell) -> Option<Action> {
    match map.kind(to).undo() {
        Undo::JumpedTo(_) => Some(Action::Jumps),
        Undo::NoStepBack if map.kind(from).undo() != Undo::NoStepBack => Some(Action::Drops),
        Undo::NoStepBack | Undo::CostsKeys => None,
        Undo::Possible
            if map.stairs_above(from) == Some(to) || map.stairs_below(from) == Some(to) =>
        {
            Some(Action::Climbs)
        }
        Undo::Possible => None,
    }
}
