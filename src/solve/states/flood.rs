//! Floods the cells that a walker can come to rest on with no event, and reports every move that is not plain.

use super::puzzle::{HAS_OTHER_STEPS, Puzzle};
use super::rooms::Commitment;
use crate::algo::queue::Fifo;
use crate::base::{Limited, List, Table};
use crate::map::game::{Effects, Next, State};
use crate::map::{Cell, Direction, Step, Steps, TimeQueue};

/// A step that the walker chooses.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub from: Cell,
    pub to: Cell,
}

/// A chosen step, with all the steps that it forces. Times count from the start of the flood.
pub(crate) struct Move<'a> {
    pub choice: Choice,
    /// Just after the chosen step, and once the walker is at rest.
    pub chosen_at: Steps,
    pub time: Steps,
    pub after: &'a State,
    pub effects: Effects,
    pub end: End,
    /// If it reaches the goal: when the walker is out.
    pub wins_at: Option<Steps>,
    pub commitment: Option<Commitment>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    AtRest,
    GameOver,
    /// It is carried into a hazard.
    Death,
    /// A ring of conveyors holds the walker for ever.
    Never,
}

impl Move<'_> {
    /// Whether it leads to a state that the flood does not hold.
    pub(crate) fn is_event(&self) -> bool {
        self.end == End::AtRest && (self.effects.push.is_some() || self.effects.changes_more)
    }
}

pub(crate) struct EventFlood {
    /// [`Steps::NEVER`] where the last flood has not been.
    times: Table<Cell, Steps>,
    came_by: Table<Cell, Choice>,
    has_block: Table<Cell, bool>,
    /// The cells that any flood has entered by a step that is not plain, if only in passing. All keys and exits are
    /// entered so.
    pub ever_entered: Table<Cell, bool>,
    /// Those of the last flood, its start first.
    cells: List<Cell>,
    /// Plain steps come in order of time, so only the others need a heap.
    plain_queue: Fifo<(Steps, Cell)>,
    other_queue: TimeQueue<Cell>,
    scratch: State,
    steps: Vec<Step>,
}

/// What a flood starts from.
#[derive(Clone, Copy)]
struct Origin<'a> {
    puzzle: &'a Puzzle<'a>,
    state: &'a State,
    commitment: Option<Commitment>,
    /// The port that the walker may not leave by.
    shut_port: Option<Cell>,
}

impl EventFlood {
    pub(crate) fn new(puzzle: &Puzzle<'_>) -> Limited<Self> {
        let Puzzle { map, budget, .. } = puzzle;
        let nowhere = Choice {
            from: Cell::new(0),
            to: Cell::new(0),
        };
        Ok(Self {
            times: map.table(budget, |_| Steps::NEVER)?,
            came_by: map.table(budget, |_| nowhere)?,
            has_block: map.table(budget, |_| false)?,
            ever_entered: map.table(budget, |_| false)?,
            cells: List::new(budget),
            plain_queue: Fifo::new(budget),
            other_queue: TimeQueue::new(budget),
            scratch: puzzle.first.clone(),
            steps: Vec::new(),
        })
    }

    /// `visit` is called with each move that is not a plain step.
    pub(crate) fn run(
        &mut self,
        puzzle: &Puzzle<'_>,
        state: &State,
        commitment: Option<Commitment>,
        mut visit: impl FnMut(&Move<'_>) -> Limited<()>,
    ) -> Limited<()> {
        let holds =
            |commitment: &Commitment| !puzzle.rooms.has_gained(puzzle.map, *commitment, state);
        let origin = Origin {
            puzzle,
            state,
            commitment,
            shut_port: commitment.filter(holds).map(|commitment| commitment.port),
        };
        for &cell in &self.cells {
            self.times[cell] = Steps::NEVER;
        }
        self.cells.clear();
        self.plain_queue.clear();
        self.other_queue.clear();
        self.scratch.copy_from(state);
        for &block in &state.blocks {
            self.has_block[block] = true;
        }
        self.improve(
            Choice {
                from: state.walker,
                to: state.walker,
            },
            state.walker,
            Steps::ZERO,
        );
        self.plain_queue.push((Steps::ZERO, state.walker));
        let spread = self.spread(origin, &mut visit);
        for &block in &state.blocks {
            self.has_block[block] = false;
        }
        spread
    }

    fn spread(
        &mut self,
        origin: Origin<'_>,
        visit: &mut impl FnMut(&Move<'_>) -> Limited<()>,
    ) -> Limited<()> {
        let puzzle = origin.puzzle;
        while let Some((time, from)) = self.pop()? {
            if time > self.times[from] {
                continue;
            }
            let steps = puzzle.steps[from];
            let is_shut_port = origin.shut_port == Some(from);
            let may_go = |to: Cell| !is_shut_port || puzzle.rooms.of(to) == puzzle.rooms.of(from);
            for (side, to) in puzzle.map.sides(from).into_iter().enumerate() {
                if steps >> side & 1 == 0 || !may_go(to) {
                    continue;
                }
                let later = time + Steps(1.0);
                if self.has_block[to] {
                    self.make_move(origin, Choice { from, to }, later, visit)?;
                } else if self.improve(Choice { from, to }, to, later) {
                    self.plain_queue.push((later, to));
                }
            }
            if steps & HAS_OTHER_STEPS != 0 {
                self.steps.clear();
                puzzle.map.steps_from(from, |step| self.steps.push(step));
                for index in 0..self.steps.len() {
                    let Step {
                        neighbour: to,
                        takes,
                    } = self.steps[index];
                    if may_go(to) && !puzzle.is_plain_step(from, puzzle.map.heading(from, to)) {
                        self.make_move(
                            origin,
                            Choice { from, to },
                            time + puzzle.map.steps(takes),
                            visit,
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn pop(&mut self) -> Limited<Option<(Steps, Cell)>> {
        match (self.plain_queue.peek(), self.other_queue.least_cost()) {
            (Some(&(plain, _)), Some(other)) if other < plain => self.other_queue.pop(),
            (Some(_), _) => self.plain_queue.pop(),
            (None, _) => self.other_queue.pop(),
        }
    }

    /// Returns whether that is the fastest way to the cell so far.
    #[inline]
    fn improve(&mut self, choice: Choice, cell: Cell, time: Steps) -> bool {
        if time >= self.times[cell] {
            return false;
        }
        if !self.times[cell].is_finite() {
            self.cells.push(cell);
        }
        self.times[cell] = time;
        self.came_by[cell] = choice;
        true
    }

    fn make_move(
        &mut self,
        origin: Origin<'_>,
        choice: Choice,
        chosen_at: Steps,
        visit: &mut impl FnMut(&Move<'_>) -> Limited<()>,
    ) -> Limited<()> {
        let puzzle = origin.puzzle;
        self.scratch.walker = choice.from;
        let Some(mut effects) = puzzle.game.step(&mut self.scratch, choice.to) else {
            return Ok(());
        };
        let mut time = chosen_at;
        let end = self.follow_forced_steps(puzzle, choice.to, &mut time, &mut effects);
        let mut visited = Ok(());
        if let Some(end) = end {
            let is_quiet_push = effects.push.is_some() && !effects.changes_more;
            let made = Move {
                choice,
                chosen_at,
                time,
                after: &self.scratch,
                effects,
                end,
                wins_at: puzzle.win(&self.scratch).map(|rest| time + rest),
                commitment: if is_quiet_push {
                    self.commitment_after(origin, choice)
                } else {
                    None
                },
            };
            visited = visit(&made);
            let rests_on = self.scratch.walker;
            if end == End::AtRest && !made.is_event() && self.improve(choice, rests_on, time) {
                self.other_queue.push(time, rests_on);
            }
        }
        if effects.push.is_some() || effects.changes_more {
            puzzle
                .budget
                .count(origin.state.blocks.len() + origin.state.stock.len());
            self.scratch.copy_from(origin.state);
        }
        visited
    }

    /// `None` if the move enters a barred door.
    fn follow_forced_steps(
        &mut self,
        puzzle: &Puzzle<'_>,
        mut entered: Cell,
        time: &mut Steps,
        effects: &mut Effects,
    ) -> Option<End> {
        // Brent's test for a cycle: where the walker was after the last power of two of steps.
        let mut marker: Option<(Cell, Option<Direction>)> = None;
        let mut steps: u64 = 0;
        loop {
            if puzzle.is_barred(entered) {
                return None;
            }
            let state = &mut self.scratch;
            self.ever_entered[entered] = true;
            self.ever_entered[state.walker] = true;
            if puzzle.win(state).is_some() && (puzzle.ends_game(state) || state.forced.is_some()) {
                return Some(End::GameOver);
            }
            if marker == Some((state.walker, state.forced)) {
                return Some(End::Never);
            }
            steps += 1;
            if steps.is_power_of_two() {
                marker = Some((state.walker, state.forced));
            }
            let step = match puzzle.game.next(state) {
                Next::Choice => return Some(End::AtRest),
                Next::Death => return Some(End::Death),
                Next::Forced(step) => step,
            };
            entered = step.neighbour;
            if !puzzle.map.forced_steps_are_free() {
                *time += puzzle.map.steps(step.takes);
            }
            if puzzle.game.step(state, entered)?.changes_more {
                effects.changes_more = true;
                marker = None;
            }
        }
    }

    /// After a push that has changed nothing but blocks.
    fn commitment_after(&self, origin: Origin<'_>, choice: Choice) -> Option<Commitment> {
        let rooms = &origin.puzzle.rooms;
        let room = rooms.of(choice.to)?;
        if rooms.of(choice.from) != Some(room) || rooms.of(self.scratch.walker) != Some(room) {
            return None;
        }
        let mut cell = choice.from;
        while cell != origin.state.walker {
            let came_by = self.came_by[cell];
            if rooms.of(came_by.from) != Some(room) {
                return rooms.commitment(origin.puzzle.map, cell, origin.state);
            }
            cell = came_by.from;
        }
        origin.commitment
    }

    /// Whether the last flood could bring the walker to rest on a cell.
    pub(crate) fn reaches(&self, cell: Cell) -> bool {
        self.times[cell].is_finite()
    }

    /// The cells that the walker chose to step into, on the last flood's way to a choice and at that.
    pub(crate) fn choices_up_to(&self, last: Choice) -> Vec<Cell> {
        let mut choices = vec![last.to];
        let mut cell = last.from;
        while cell != self.cells[0] {
            choices.push(self.came_by[cell].to);
            cell = self.came_by[cell].from;
        }
        choices.reverse();
        choices
    }
}
