//! The whole graph of cell-level states: where everyone stands, what was picked up, which doors were paid.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap};

use super::level::{At, Cell, Level, beside};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Exit,
    Keys,
    All,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub at: Vec<At>,
    picked: u64,
    paid: u64,
}

#[derive(Clone)]
pub struct Game<'a> {
    level: &'a Level,
    goal: Goal,
    starts: Vec<At>,
    pickups: Vec<At>,
    doors: Vec<Vec<At>>,
    /// A door that may not be entered.
    barred: Option<usize>,
    /// Doors that need this key stand open.
    unlocked: Option<char>,
}

/// Every state that can be reached, fastest first.
pub struct Graph {
    pub states: Vec<State>,
    pub times: Vec<f64>,
    predecessors: Vec<Vec<u32>>,
}

/// What `check` should say.
#[derive(Debug, Default)]
pub struct Expected {
    pub beatable: bool,
    /// Rules and positions, softlock and unbeatable aside.
    pub findings: BTreeSet<(String, At)>,
    /// The time of a fastest walk into a softlock.
    pub softlock: Option<f64>,
}

impl<'a> Game<'a> {
    pub fn new(level: &'a Level, goal: Goal, starts: Vec<At>) -> Self {
        let pickups = level.find(|cell| matches!(cell, Cell::Key(_) | Cell::Button { .. }));
        Self {
            level,
            goal,
            starts,
            pickups,
            doors: level.parts(|cell| matches!(cell, Cell::Door { .. })),
            barred: None,
            unlocked: None,
        }
    }

    fn name(&self, pickup: At) -> char {
        match self.level.at(pickup) {
            Cell::Key(name) | Cell::Button { name, .. } => *name,
            _ => unreachable!(),
        }
    }

    fn needs(&self, door: usize) -> &[char] {
        if let Cell::Door { needs, .. } = self.level.at(self.doors[door][0]) {
            needs
        } else {
            unreachable!()
        }
    }

    fn held(&self, picked: u64, paid: u64, key: char) -> usize {
        let count = |keys: &[char]| keys.iter().filter(|&&other| other == key).count();
        let own: usize = self
            .starts
            .iter()
            .map(|&at| {
                if let Cell::Person { holds, .. } = self.level.at(at) {
                    count(holds)
                } else {
                    0
                }
            })
            .sum();
        let found = (0..self.pickups.len())
            .filter(|&index| picked >> index & 1 == 1 && self.name(self.pickups[index]) == key)
            .count();
        own + found
            - (0..self.doors.len())
                .filter(|&door| paid >> door & 1 == 1)
                .map(|door| count(self.needs(door)))
                .sum::<usize>()
    }

    fn opens(&self, picked: u64, paid: u64, door: usize) -> bool {
        let needs = self.needs(door);
        needs.iter().all(|&key| {
            self.held(picked, paid, key) >= needs.iter().filter(|&&other| other == key).count()
        })
    }

    fn enter(&self, state: &State, walker: usize, to: At) -> Option<State> {
        let mut next = state.clone();
        if let Cell::Door { needs, spends } = self.level.at(to) {
            let door = self
                .doors
                .iter()
                .position(|door| door.contains(&to))
                .unwrap();
            let is_open = state.paid >> door & 1 == 1
                || self.unlocked.is_some_and(|key| needs.contains(&key));
            if self.barred == Some(door) || !(is_open || self.opens(state.picked, state.paid, door))
            {
                return None;
            }
            next.paid |= u64::from(*spends && !is_open) << door;
        }
        next.at[walker] = self.level.landing(to);
        for entered in [to, next.at[walker]] {
            for (index, &pickup) in self.pickups.iter().enumerate() {
                let is_beside = beside(entered).contains(&pickup)
                    && matches!(self.level.at(pickup), Cell::Button { reach: 1, .. });
                next.picked |= u64::from(pickup == entered || is_beside) << index;
            }
        }
        Some(next)
    }

    /// The seconds still to wait, if the state has reached the goal.
    fn win(&self, state: &State) -> Option<f64> {
        let has_keys = || {
            (0..self.pickups.len()).all(|index| {
                state.picked >> index & 1 == 1
                    || !matches!(self.level.at(self.pickups[index]), Cell::Key(_))
            })
        };
        match self.level.at(state.at[0]) {
            _ if self.goal == Goal::Keys => has_keys().then_some(0.0),
            Cell::Exit { wait, transit, .. } => {
                (self.goal == Goal::Exit || has_keys()).then_some(f64::from(wait + transit))
            }
            _ => None,
        }
    }

    /// With `ends_at_goal`, an exit that is not crossable ends the game under every goal.
    pub fn explore(&self, ends_at_goal: bool) -> Graph {
        let first = State {
            at: self.starts.clone(),
            picked: 0,
            paid: 0,
        };
        let mut index = HashMap::from([(first.clone(), 0)]);
        let mut graph = Graph {
            states: vec![first],
            times: vec![0.0],
            predecessors: vec![vec![]],
        };
        let mut queue = BinaryHeap::from([Reverse((0u64, 0usize))]);
        while let Some(Reverse((bits, id))) = queue.pop() {
            let (time, state) = (f64::from_bits(bits), graph.states[id].clone());
            let may_go_on = self.goal != Goal::Keys
                && matches!(
                    self.level.at(state.at[0]),
                    Cell::Exit {
                        crossable: true,
                        ..
                    }
                );
            if time > graph.times[id]
                || (self.win(&state).is_some()
                    && !may_go_on
                    && (ends_at_goal || self.goal != Goal::All))
            {
                continue;
            }
            for walker in 0..state.at.len() {
                for (to, takes) in self.level.steps(state.at[walker]) {
                    let Some(next) = self.enter(&state, walker, to) else {
                        continue;
                    };
                    let next = *index.entry(next.clone()).or_insert_with(|| {
                        graph.states.push(next);
                        graph.times.push(f64::INFINITY);
                        graph.predecessors.push(vec![]);
                        graph.states.len() - 1
                    });
                    graph.predecessors[next].push(id as u32);
                    if time + takes < graph.times[next] {
                        graph.times[next] = time + takes;
                        queue.push(Reverse(((time + takes).to_bits(), next)));
                    }
                }
            }
        }
        graph
    }

    pub fn least_time(&self) -> Option<f64> {
        self.least_time_in(&self.explore(false))
    }

    pub fn least_time_in(&self, graph: &Graph) -> Option<f64> {
        graph
            .states
            .iter()
            .zip(&graph.times)
            .filter_map(|(state, time)| Some(time + self.win(state)?))
            .min_by(f64::total_cmp)
    }

    /// The time of the fastest state from which the goal cannot be reached.
    pub fn first_lost(&self, graph: &Graph) -> Option<f64> {
        let mut can_win: Vec<bool> = graph
            .states
            .iter()
            .map(|state| self.win(state).is_some())
            .collect();
        let mut open: Vec<usize> = (0..can_win.len()).filter(|&id| can_win[id]).collect();
        while let Some(id) = open.pop() {
            open.extend(
                graph.predecessors[id]
                    .iter()
                    .map(|&id| id as usize)
                    .filter(|&id| !std::mem::replace(&mut can_win[id], true)),
            );
        }
        graph
            .times
            .iter()
            .zip(can_win)
            .filter(|(_, can_win)| !can_win)
            .map(|(&time, _)| time)
            .min_by(f64::total_cmp)
    }

    pub fn check(&self) -> Expected {
        let graph = self.explore(true);
        let beatable = self.least_time_in(&graph).is_some();
        let mut findings = BTreeSet::new();
        let is_picked = |graph: &Graph, index: usize| {
            graph
                .states
                .iter()
                .any(|state| state.picked >> index & 1 == 1)
        };
        for (index, &at) in self
            .pickups
            .iter()
            .enumerate()
            .filter(|&(index, _)| !is_picked(&graph, index))
        {
            let is_locked_in = is_picked(
                &Self {
                    unlocked: Some(self.name(at)),
                    ..self.clone()
                }
                .explore(true),
                index,
            );
            findings.insert((
                if is_locked_in {
                    "locked-in-key"
                } else {
                    "unreachable"
                }
                .to_owned(),
                at,
            ));
        }
        for exit in self.level.parts(|cell| matches!(cell, Cell::Exit { .. })) {
            findings.extend(
                graph
                    .states
                    .iter()
                    .all(|state| !exit.contains(&state.at[0]))
                    .then(|| ("unreachable".to_owned(), exit[0])),
            );
        }
        for (door, cells) in self.doors.iter().enumerate() {
            findings.extend(
                (!self.opens(u64::MAX, 0, door)).then(|| ("missing-key".to_owned(), cells[0])),
            );
            let is_skippable = beatable
                && Self {
                    barred: Some(door),
                    ..self.clone()
                }
                .least_time()
                .is_some();
            findings.extend(is_skippable.then(|| ("skippable-door".to_owned(), cells[0])));
        }
        Expected {
            beatable,
            findings,
            softlock: self.first_lost(&graph).filter(|_| beatable),
        }
    }
}
