//! Adds to a story what only a replay of the game can tell: pushes, slides, switches, and how the map changes.

use index_vec::IndexVec;

use super::{KeyChange, Story};
use crate::answer::{Action, Event};
use crate::base::{Budget, Limited, List};
use crate::map::game::{Game, Push, State};
use crate::map::{Cell, DoorId, ExactTime, Map, Mechanic, Stock};

/// Something on the map is otherwise from a frame on.
pub(crate) struct Change {
    pub frame: usize,
    pub cell: Cell,
    pub what: Changed,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Changed {
    /// The block goes to that cell, or is gone.
    Block(Option<Cell>),
    Filled,
    Fallen,
    /// Whether a walker can pass the door with nothing to pay.
    Open(bool),
}

pub(super) struct Follower<'a> {
    game: Game<'a>,
    state: State,
    budget: &'a Budget,
    /// The count of each name, and the state of each door, as the story has them so far.
    counts: Stock,
    is_open: IndexVec<DoorId, bool>,
    /// Where the forced steps in hand began.
    slide: Option<Cell>,
    /// The index of the latest push among the events.
    last_push: Option<usize>,
    story: &'a mut Story,
    frame: usize,
}

impl<'a> Follower<'a> {
    /// It counts the names again, for it knows of switches, plates and drops.
    pub(super) fn add_to(story: &'a mut Story, map: &'a Map, budget: &'a Budget) -> Limited<()> {
        let game = Game::new(map, |_| true, budget)?;
        story.key_changes.clear();
        let told = std::mem::replace(&mut story.events, List::new(budget));
        let mut follower = Self {
            state: game.first_state(story.frames[0].cell),
            counts: map.key_names.table(0),
            is_open: game.doors.table(false),
            slide: None,
            last_push: None,
            frame: 0,
            game,
            budget,
            story,
        };
        follower.note_names_and_doors()?;
        let mut is_jump = false;
        let mut chosen = ExactTime::default();
        for frame in 1..follower.story.frames.len() {
            let cell = follower.story.frames[frame].cell;
            if map.forced_steps_are_free() {
                if !is_jump && follower.slide.is_none() {
                    chosen += map
                        .step_between(follower.state.walker, cell)
                        .unwrap_or_default();
                }
                follower.story.frames[frame].seconds = map.seconds(chosen);
            }
            follower.frame = frame;
            if !is_jump {
                follower.step(cell)?;
            }
            is_jump = !is_jump && map.kind(cell).jump().is_some();
        }
        let events = &mut follower.story.events;
        events.extend(told.iter().copied());
        events.sort_by_key(|event| event.step);
        Ok(())
    }

    fn step(&mut self, to: Cell) -> Limited<()> {
        let map = self.game.map;
        let from = self.state.walker;
        self.budget.step()?;
        let Some(effects) = self.game.step(&mut self.state, to) else {
            // The path is not one of this map's.
            self.state.walker = to;
            return Ok(());
        };
        if map.ground(from).mechanic() == Mechanic::Crumble {
            self.tell(Action::Crumbles, from, None);
            self.change(from, Changed::Fallen);
        }
        if let Some(push) = effects.push {
            self.note_push(push);
        }
        if self.game.next(&mut self.state).is_forced() {
            self.slide.get_or_insert(self.state.walker);
        } else if let Some(first) = self.slide.take() {
            self.tell(Action::Slides, first, Some(to));
        }
        let meets_plate = [from, self.state.walker]
            .iter()
            .any(|&cell| map.ground(cell).plate().is_some());
        if effects.changes_more || effects.push.is_some() || meets_plate {
            self.note_switch_or_loss(self.state.walker);
            self.note_names_and_doors()?;
        }
        Ok(())
    }

    fn note_push(&mut self, push: Push) {
        let map = self.game.map;
        self.change(
            push.from,
            Changed::Block(Some(push.to).filter(|_| !push.sinks)),
        );
        if push.sinks {
            self.change(push.to, Changed::Filled);
        }
        let action = if push.sinks {
            Action::Fills
        } else {
            Action::Pushes
        };
        if let Some(index) = self.last_push
            && let event = &mut self.story.events[index]
            && event.step + 1 == self.frame
            && event.action == Action::Pushes
            && event.to == Some(map.pos(push.from))
        {
            event.action = action;
            event.to = Some(map.pos(push.to));
            event.step = self.frame;
            return;
        }
        self.last_push = Some(self.story.events.len());
        self.tell(action, push.from, Some(push.to));
    }

    fn note_switch_or_loss(&mut self, cell: Cell) {
        let tile = self.game.map.tile(cell);
        let stock = &self.state.stock;
        if let Mechanic::Switch(switch) = tile.kind.mechanic()
            && stock[switch.name] != self.counts[switch.name]
        {
            let action = if stock[switch.name] > 0 {
                Action::SwitchesOn
            } else {
                Action::SwitchesOff
            };
            self.tell(action, cell, None);
        } else if tile
            .drops
            .iter()
            .any(|&name| stock[name] < self.counts[name])
        {
            self.tell(Action::Loses, cell, None);
        }
    }

    fn note_names_and_doors(&mut self) -> Limited<()> {
        self.budget.steps(self.counts.len() + self.is_open.len())?;
        for key in self.counts.indices() {
            let by = self.game.count(&self.state, key) - self.counts[key];
            if by != 0 {
                self.counts[key] += by;
                let change = KeyChange {
                    frame: self.frame,
                    key,
                    by,
                };
                self.story.key_changes.push(change);
            }
        }
        for door in self.is_open.indices() {
            let cell = self.game.doors.first(door);
            let is_open = self.game.is_open_for_free(&self.state, cell);
            if is_open != self.is_open[door] {
                self.is_open[door] = is_open;
                for cell in self.game.doors.cells(door).to_vec() {
                    self.change(cell, Changed::Open(is_open));
                }
            }
        }
        Ok(())
    }

    fn tell(&mut self, action: Action, at: Cell, to: Option<Cell>) {
        let map = self.game.map;
        let event = Event {
            action,
            at: map.pos(at),
            to: to.map(|cell| map.pos(cell)),
            person: 0,
            step: self.frame,
        };
        self.story.events.push(event);
    }

    fn change(&mut self, cell: Cell, what: Changed) {
        let change = Change {
            frame: self.frame,
            cell,
            what,
        };
        self.story.changes.push(change);
    }
}
