//! The rules of the game, one cell at a time, written out again from the manual.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::SQRT_2;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::budget::{Budget, Limited};
use crate::map::{Cell, Direction, KeyId, Kind, Map, Parts, Pos};
use crate::options::Goal;

/// The most states that are tried to settle whether a goal can be reached.
const MAX_STATES: usize = 3_000_000;

/// What the walkers have, and have done.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Bag {
    taken: BTreeSet<Cell>,
    paid: BTreeSet<usize>,
    keys: BTreeMap<KeyId, u64>,
}

pub(super) struct Game<'a> {
    pub map: &'a Map,
    pub goal: Goal,
    doors: Parts,
    keys: Vec<Cell>,
}

fn offset(map: &Map, at: Pos, [dx, dy, up]: [i32; 3]) -> Option<Cell> {
    map.cell_at(
        [
            at.x.checked_add_signed(dx)?,
            at.y.checked_add_signed(dy)?,
            at.floor.checked_add_signed(up)?,
        ]
        .into(),
    )
}

/// The cells that a step from a cell might go to, or come from.
pub(super) fn around(map: &Map, cell: Cell) -> impl Iterator<Item = Cell> {
    const OFFSETS: [[i32; 3]; 10] = [
        [0, -1, 0],
        [1, 0, 0],
        [0, 1, 0],
        [-1, 0, 0],
        [0, 0, 1],
        [0, 0, -1],
        [1, 1, 0],
        [1, -1, 0],
        [-1, 1, 0],
        [-1, -1, 0],
    ];
    let at = map.pos(cell);
    OFFSETS[..if map.diagonals { 10 } else { 6 }]
        .iter()
        .filter_map(move |&by| offset(map, at, by))
}

/// The seconds that a step takes, doors aside, or why it is not allowed.
pub(super) fn step_time(map: &Map, from: Cell, to: Cell) -> Result<f64, &'static str> {
    let (a, b) = (map.pos(from), map.pos(to));
    let [dx, dy, up] =
        [(a.x, b.x), (a.y, b.y), (a.floor, b.floor)].map(|(a, b)| b as i32 - a as i32);
    if [from, to].iter().any(|&cell| {
        matches!(
            map.kind(cell),
            Kind::Wall | Kind::Button { in_wall: true, .. }
        )
    }) {
        return Err("that is a wall");
    }
    let heading = match (dx, dy, up, map.kind(from), map.kind(to)) {
        (0, 0, 1, Kind::Stairs { .. }, Kind::Stairs { transit, .. })
        | (0, 0, -1, Kind::Stairs { transit, .. }, Kind::Stairs { .. }) => {
            return Ok(f64::from(*transit));
        }
        (0, -1, 0, ..) => Some(Direction::North),
        (1, 0, 0, ..) => Some(Direction::East),
        (0, 1, 0, ..) => Some(Direction::South),
        (-1, 0, 0, ..) => Some(Direction::West),
        (-1 | 1, -1 | 1, 0, ..) if map.diagonals => None,
        _ => return Err("no step joins those cells"),
    };
    if [from, to]
        .iter()
        .any(|&cell| matches!(map.kind(cell), Kind::Oneway { dir } if Some(*dir) != heading))
    {
        return Err("that goes against a one-way cell");
    }
    let is_clear = |by| offset(map, a, by).is_some_and(|cell| map.tile(cell).is_open_ground());
    if heading.is_none() && !(is_clear([dx, 0, 0]) && is_clear([0, dy, 0])) {
        return Err("that cuts a corner");
    }
    let cost = if let Kind::Floor { cost } = map.kind(to) {
        f64::from(*cost)
    } else {
        1.0
    };
    Ok(cost * if heading.is_none() { SQRT_2 } else { 1.0 } * map.cell_size / map.speed)
}

impl<'a> Game<'a> {
    pub(super) fn new(map: &'a Map, goal: Goal) -> Self {
        let doors = Parts::of(map, |tile| matches!(tile.kind, Kind::Door { .. }));
        Self {
            map,
            goal,
            doors,
            keys: map
                .cells_where(|tile| matches!(tile.kind, Kind::Key { .. }))
                .collect(),
        }
    }

    pub(super) fn first_bag(&self, starts: &[Cell]) -> Rc<Bag> {
        let mut bag = Rc::<Bag>::default();
        for &start in starts {
            for &(key, count) in self.map.people_on(start).1 {
                *Rc::make_mut(&mut bag).keys.entry(key).or_default() += u64::from(count);
            }
            self.take(start, &mut bag);
        }
        bag
    }

    fn take(&self, cell: Cell, bag: &mut Rc<Bag>) {
        if !self.map.gifts(cell).is_empty() && !bag.taken.contains(&cell) {
            let bag = Rc::make_mut(bag);
            bag.taken.insert(cell);
            self.map
                .gifts(cell)
                .iter()
                .for_each(|&key| *bag.keys.entry(key).or_default() += 1);
        }
    }

    fn arrive(&self, cell: Cell, bag: &mut Rc<Bag>) {
        self.take(cell, bag);
        let buttons = self
            .map
            .sides(cell)
            .into_iter()
            .filter(|&side| matches!(self.map.kind(side), Kind::Button { in_wall: true, .. }));
        buttons.for_each(|button| self.take(button, bag));
    }

    /// Takes one step, and the jump if it is into a portal. Returns where the walker stands, and the seconds.
    pub(super) fn step(
        &self,
        from: Cell,
        to: Cell,
        bag: &mut Rc<Bag>,
    ) -> Result<(Cell, f64), &'static str> {
        if self.goal == Goal::Exit && self.map.tile(from).exit.is_some_and(|exit| !exit.crossable) {
            return Err("that exit cannot be walked across");
        }
        let seconds = step_time(self.map, from, to)?;
        if let (Kind::Door { needs, spends }, Some(door)) =
            (self.map.kind(to), self.doors.index_of(to))
            && !bag.paid.contains(&door)
        {
            if needs.iter().any(|(key, count)| {
                bag.keys
                    .get(key)
                    .is_none_or(|held| *held < u64::from(*count))
            }) {
                return Err("that door needs a key that is not held");
            }
            if *spends {
                let bag = Rc::make_mut(bag);
                bag.paid.insert(door);
                needs.iter().for_each(|&(key, count)| {
                    *bag.keys.entry(key).or_default() -= u64::from(count)
                });
            }
        }
        self.arrive(to, bag);
        let &Kind::Portal { to: target } = self.map.kind(to) else {
            return Ok((to, seconds));
        };
        self.arrive(target, bag);
        Ok((target, seconds))
    }

    pub(super) fn is_won(&self, cell: Cell, bag: &Bag) -> bool {
        (self.goal == Goal::Keys || self.map.tile(cell).exit.is_some())
            && (self.goal == Goal::Exit || self.keys.iter().all(|key| bag.taken.contains(key)))
    }

    /// Whether the goal can still be reached, or `None` if there are too many states to tell.
    pub(super) fn can_win(
        &self,
        cells: &[Cell],
        bag: &Rc<Bag>,
        budget: &Budget<'_>,
    ) -> Limited<Option<bool>> {
        let mut open = vec![(cells.to_vec(), Rc::clone(bag))];
        let mut seen = FxHashSet::from_iter(open.clone());
        let mut memory = budget.hold(0)?;
        while let Some((cells, bag)) = open.pop() {
            if self.is_won(cells[0], &bag) {
                return Ok(Some(true));
            }
            budget.spend(256)?;
            if seen.len() > MAX_STATES {
                return Ok(None);
            }
            for (walker, to) in (0..cells.len())
                .flat_map(|walker| around(self.map, cells[walker]).map(move |to| (walker, to)))
            {
                let mut next = (cells.clone(), Rc::clone(&bag));
                if let Ok((cell, _)) = self.step(cells[walker], to, &mut next.1) {
                    next.0[walker] = cell;
                    if seen.insert(next.clone()) {
                        let new_bag = if Rc::ptr_eq(&bag, &next.1) {
                            0
                        } else {
                            512 + 32 * bag.taken.len()
                        };
                        if memory.grow(200 + 8 * cells.len() + new_bag).is_err() {
                            return Ok(None);
                        }
                        open.push(next);
                    }
                }
            }
        }
        Ok(Some(false))
    }
}
