//! One walker's game, a step at a time: conditions, pushes, pickups, switches and forced steps.

use super::{
    Cell, ColourId, Direction, DoorId, ExactTime, Features, KeyId, Map, Mechanic, Parts, Plate,
    Sets, Step, Stock, TakesBlocks,
};
use crate::algo::sets::{self, Bit};
use crate::base::{Budget, Limited, Table};

const NO_FLAG: Bit = Bit::from_raw_unchecked(u32::MAX);

/// All that a walk has changed.
#[derive(Clone, PartialEq)]
pub(crate) struct State {
    pub walker: Cell,
    /// The direction of the next step, if that is forced. It may turn out that it cannot be made.
    pub forced: Option<Direction>,
    /// What has happened for good: keys taken, doors paid, pits filled and floors fallen.
    pub flags: Vec<u64>,
    /// The count of each name. That of a plate is of blocks alone.
    pub stock: Stock,
    /// In order.
    pub blocks: Vec<Cell>,
    /// That of each block. It is empty on a map with no colours.
    pub colours: Vec<Option<ColourId>>,
}

impl State {
    /// As `clone_from`, which a derived `Clone` does by allocating afresh.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.walker = other.walker;
        self.forced = other.forced;
        self.flags.clone_from(&other.flags);
        self.stock.raw.clone_from(&other.stock.raw);
        self.blocks.clone_from(&other.blocks);
        self.colours.clone_from(&other.colours);
    }

    #[inline]
    pub(crate) fn has_block(&self, cell: Cell) -> bool {
        self.blocks.binary_search(&cell).is_ok()
    }

    /// The colour of the block that has this index.
    #[inline]
    pub(crate) fn colour(&self, block: usize) -> Option<ColourId> {
        self.colours.get(block).copied().flatten()
    }

    /// The plate that the block of this index weighs down.
    #[inline]
    pub(crate) fn plate_under(&self, block: usize, map: &Map) -> Option<Plate> {
        let plate = map.ground(self.blocks[block]).plate()?;
        plate.feels(self.colour(block)).then_some(plate)
    }
}

/// What comes after a step.
#[derive(Clone, Copy)]
pub(crate) enum Next {
    /// The walker is at rest.
    Choice,
    Forced(Step),
    /// The forced step is into a hazard.
    Death,
}

impl Next {
    pub(crate) fn is_forced(self) -> bool {
        !matches!(self, Self::Choice)
    }
}

/// A block's move. If it ends in a pit, the block is gone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Push {
    pub from: Cell,
    pub to: Cell,
    pub sinks: bool,
}

/// What a step has changed, beside where the walker stands.
#[derive(Clone, Copy, Default)]
pub(crate) struct Effects {
    pub push: Option<Push>,
    /// Anything but blocks and what they weigh down or fill.
    pub changes_more: bool,
}

pub(crate) struct Game<'a> {
    pub map: &'a Map,
    pub doors: Parts<DoorId>,
    /// The flag that says that a cell is taken, paid, filled or fallen.
    flag_of: Table<Cell, Bit>,
    flag_count: usize,
    has_wall_buttons: bool,
    /// To ask "what if": doors that need any of these names stand open.
    pub unlocked: &'a [KeyId],
}

/// The units of work of a step under all the rules.
const ONE_STEP: usize = 24;

impl<'a> Game<'a> {
    /// A key or button for which `matters` is false is plain floor, which spares a search its states.
    pub(crate) fn new(
        map: &'a Map,
        matters: impl Fn(Cell) -> bool,
        budget: &Budget,
    ) -> Limited<Self> {
        let mut game = Self {
            map,
            doors: map.doors(budget)?,
            flag_of: map.table(budget, |_| NO_FLAG)?,
            flag_count: 0,
            has_wall_buttons: map.uses(Features::BUTTONS),
            unlocked: &[],
        };
        for cell in map.special_cells() {
            budget.step()?;
            let kind = map.kind(cell);
            let first_of_door = game.doors.at(cell).map(|door| game.doors.first(door));
            let happens_once = match kind.door() {
                Some(door) => door.spends,
                None => {
                    matches!(kind.mechanic(), Mechanic::Pit { .. } | Mechanic::Crumble)
                        || (kind.pickup().is_some() && matters(cell))
                }
            };
            if let Some(first) = first_of_door.filter(|&first| first != cell) {
                game.flag_of[cell] = game.flag_of[first];
            } else if happens_once {
                game.flag_of[cell] = Bit::new(game.flag_count);
                game.flag_count += 1;
            }
        }
        Ok(game)
    }

    #[inline]
    pub(crate) fn flag(&self, cell: Cell) -> Option<Bit> {
        Some(self.flag_of[cell]).filter(|&flag| flag != NO_FLAG)
    }

    /// Whether a cell is taken, paid, filled or fallen.
    #[inline]
    pub(crate) fn is_done(&self, state: &State, cell: Cell) -> bool {
        self.flag(cell)
            .is_some_and(|flag| sets::has(&state.flags, flag))
    }

    /// Returns whether it was not done before.
    fn mark_done(&self, state: &mut State, cell: Cell) -> bool {
        let flag = self
            .flag(cell)
            .filter(|&flag| !sets::has(&state.flags, flag));
        if let Some(flag) = flag {
            sets::add(&mut state.flags, flag);
        }
        flag.is_some()
    }

    /// Starting on a cell is not entering it, but a walker who is put on a key has it.
    pub(crate) fn first_state(&self, start: Cell) -> State {
        let map = self.map;
        let mut state = State {
            walker: start,
            forced: None,
            flags: vec![0; self.flag_count.div_ceil(64)],
            stock: map.key_names.table(0),
            blocks: map.cells_where(|tile| tile.kind.is_block()).collect(),
            colours: Vec::new(),
        };
        if !map.colours.is_empty() {
            state
                .colours
                .extend(state.blocks.iter().map(|&block| map.kind(block).colour()));
        }
        for &(key, count) in &map.people_on(start).holds {
            state.stock[key] += i64::from(count);
        }
        self.count_plates(&mut state);
        self.take(&mut state, start);
        state
    }

    /// Adds the plates that have blocks on them to a stock that has none.
    pub(crate) fn count_plates(&self, state: &mut State) {
        for block in 0..state.blocks.len() {
            if let Some(plate) = state.plate_under(block, self.map) {
                state.stock[plate.name] += 1;
            }
        }
    }

    /// How many of a name the walker has.
    #[inline]
    pub(crate) fn count(&self, state: &State, name: KeyId) -> i64 {
        let plate = self.map.ground(state.walker).plate();
        state.stock[name]
            + i64::from(plate.is_some_and(|plate| plate.feels_walker && plate.name == name))
    }

    fn has_any(&self, state: &State, names: &[KeyId]) -> bool {
        names.iter().any(|&name| self.count(state, name) > 0)
    }

    /// Whether a door or an exit lets the walker in, perhaps against payment.
    #[inline]
    pub(crate) fn is_unlocked(&self, state: &State, cell: Cell) -> bool {
        self.map.tile(cell).lock().is_none_or(|lock| {
            self.stands_open(state, cell) || lock.condition.holds(|name| self.count(state, name))
        })
    }

    /// Whether a door is open with nothing to pay.
    pub(crate) fn is_open_for_free(&self, state: &State, cell: Cell) -> bool {
        let door = self.map.kind(cell).door();
        if door.is_some_and(|door| door.spends && !door.condition.needs().is_empty()) {
            self.stands_open(state, cell)
        } else {
            self.is_unlocked(state, cell)
        }
    }

    /// Whether a door is open whatever the walker has.
    fn stands_open(&self, state: &State, cell: Cell) -> bool {
        let is_lifted = self
            .map
            .tile(cell)
            .lock()
            .is_some_and(|lock| lock.condition.mentions_any(self.unlocked));
        is_lifted || self.is_done(state, cell)
    }

    /// Whether the walker could enter a cell if no block were on it.
    #[inline]
    fn can_enter(&self, state: &State, cell: Cell) -> bool {
        let is_passable = match self.map.ground(cell).mechanic() {
            Mechanic::Pit { unless } => self.is_done(state, cell) || self.has_any(state, unless),
            Mechanic::Hazard { unless } => self.has_any(state, unless),
            Mechanic::Crumble => !self.is_done(state, cell),
            Mechanic::None
            | Mechanic::Slippery { .. }
            | Mechanic::Switch(_)
            | Mechanic::Plate(_) => true,
        };
        let lands_on_block = self
            .map
            .kind(cell)
            .jump()
            .is_some_and(|target| state.has_block(target));
        is_passable && !lands_on_block && self.is_unlocked(state, cell)
    }

    fn block_can_enter(&self, state: &State, cell: Cell) -> bool {
        let is_free = match self.map.takes_blocks(cell) {
            TakesBlocks::Never => false,
            TakesBlocks::Always => true,
            TakesBlocks::OnceTaken => self.is_done(state, cell),
            TakesBlocks::WhileOpen => self.is_open_for_free(state, cell),
        };
        is_free && !state.has_block(cell)
    }

    /// Where a block would end up, if it can be moved.
    fn slide(&self, state: &State, from: Cell, heading: Direction) -> Option<Push> {
        let mut to = from;
        while let Some(step) = self.map.step_towards(to, heading)
            && self.block_can_enter(state, step.neighbour)
        {
            to = step.neighbour;
            if !self.map.ground(to).is_ice() {
                break;
            }
        }
        let sinks = matches!(self.map.ground(to).mechanic(), Mechanic::Pit { .. })
            && !self.is_done(state, to);
        (to != from).then_some(Push { from, to, sinks })
    }

    /// Whether the walker must take another step. If that cannot be made, the walker is free, and `state` says so.
    #[inline]
    pub(crate) fn next(&self, state: &mut State) -> Next {
        let Some(heading) = state.forced else {
            return Next::Choice;
        };
        if let Some(ahead) = self.map.hazard_towards(state.walker, heading)
            && !self.can_enter(state, ahead)
        {
            return Next::Death;
        }
        match self.map.step_towards(state.walker, heading) {
            Some(step)
                if self.can_enter(state, step.neighbour) && !state.has_block(step.neighbour) =>
            {
                Next::Forced(step)
            }
            _ => {
                state.forced = None;
                Next::Choice
            }
        }
    }

    /// The time of a walk, less that of its forced steps.
    pub(crate) fn time_of_choices(&self, path: &[Cell]) -> ExactTime {
        let mut state = self.first_state(path[0]);
        let mut total = ExactTime::default();
        let mut cells = path[1..].iter();
        while let Some(&to) = cells.next() {
            if !self.next(&mut state).is_forced() {
                total += self.map.step_between(state.walker, to).unwrap_or_default();
            }
            self.step(&mut state, to);
            if self.map.kind(to).jump().is_some() {
                cells.next();
            }
        }
        total
    }

    /// Takes a step that the map's own cells allow, with the jump if it is into a portal. If the state forbids
    /// it, that stays as it was.
    pub(crate) fn step(&self, state: &mut State, to: Cell) -> Option<Effects> {
        self.flag_of.budget().count(ONE_STEP);
        let map = self.map;
        let heading = map.heading(state.walker, to);
        if !self.can_enter(state, to) {
            return None;
        }
        let mut effects = Effects::default();
        if state.has_block(to) {
            let push = self.slide(state, to, heading?)?;
            self.move_block(state, push);
            effects.push = Some(push);
        }

        if map.ground(state.walker).mechanic() == Mechanic::Crumble {
            effects.changes_more |= self.mark_done(state, state.walker);
        }
        if let Some(door) = map.kind(to).door()
            && !self.stands_open(state, to)
            && self.mark_done(state, to)
        {
            for &(key, count) in door.condition.needs() {
                state.stock[key] -= i64::from(count);
            }
            effects.changes_more = true;
        }
        effects.changes_more |= self.arrive(state, to);
        if let Some(target) = map.kind(to).jump() {
            effects.changes_more |= self.arrive(state, target);
        }
        state.forced = match map.ground(state.walker).mechanic() {
            Mechanic::Slippery { dir, unless } if !self.has_any(state, unless) => dir.or(heading),
            _ => None,
        };
        Some(effects)
    }

    fn move_block(&self, state: &mut State, push: Push) {
        let has_colours = !state.colours.is_empty();
        let old = state.blocks.partition_point(|&block| block < push.from);
        if let Some(plate) = state.plate_under(old, self.map) {
            state.stock[plate.name] -= 1;
        }
        state.blocks.remove(old);
        let colour = has_colours.then(|| state.colours.remove(old));
        if push.sinks {
            self.mark_done(state, push.to);
            return;
        }
        let new = state.blocks.partition_point(|&block| block < push.to);
        state.blocks.insert(new, push.to);
        if let Some(colour) = colour {
            state.colours.insert(new, colour);
        }
        if let Some(plate) = state.plate_under(new, self.map) {
            state.stock[plate.name] += 1;
        }
    }

    /// Puts the walker on a cell. Returns whether that changes anything else.
    fn arrive(&self, state: &mut State, cell: Cell) -> bool {
        let map = self.map;
        state.walker = cell;
        let mut has_changed = if map.kind(cell).pickup().is_some() {
            self.take(state, cell)
        } else {
            self.drop_names(state, cell)
        };
        if let Mechanic::Switch(switch) = map.kind(cell).mechanic() {
            let was = state.stock[switch.name];
            state.stock[switch.name] = match switch.sets {
                Sets::Flip => 1 - was,
                Sets::On => 1,
                Sets::Off => 0,
            };
            has_changed |= state.stock[switch.name] != was;
        }
        if self.has_wall_buttons {
            for button in map.pickups_from(cell).filter(|&pickup| pickup != cell) {
                has_changed |= self.take(state, button);
            }
        }
        has_changed
    }

    fn take(&self, state: &mut State, pickup: Cell) -> bool {
        if self.map.kind(pickup).pickup().is_none() || !self.mark_done(state, pickup) {
            return false;
        }
        self.drop_names(state, pickup);
        for &key in self.map.gifts(pickup) {
            state.stock[key] += 1;
        }
        true
    }

    fn drop_names(&self, state: &mut State, cell: Cell) -> bool {
        let mut has_changed = false;
        for &name in &self.map.tile(cell).drops {
            has_changed |= state.stock[name] != 0;
            state.stock[name] = 0;
        }
        has_changed
    }
}

impl Map {
    /// No block enters an exit, even one that was named on a cell of another kind.
    #[inline]
    pub(crate) fn takes_blocks(&self, cell: Cell) -> TakesBlocks {
        let tile = self.tile(cell);
        if tile.exit.is_some() {
            TakesBlocks::Never
        } else {
            tile.ground().takes_blocks()
        }
    }
}
