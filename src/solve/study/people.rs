//! The people one by one, and what each run draws for them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use fastrand::Rng;

use crate::base::text::{listed, quoted};
use crate::base::{Budget, Error, List, Result};
use crate::map::{Cell, Cohort, Map, Spread, TileId, scattered};

/// People who choose their ways alike.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Class {
    /// The index of the exit that they must use, among [`People::exits`].
    pub exit: Option<u16>,
    pub is_step_free: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Person {
    /// An index into [`People::starts`].
    pub start: u32,
    pub class: Class,
    crowd: u32,
    /// Their delay, unless each run draws one.
    delay: u32,
}

struct Crowd {
    speed: Spread,
    delay: Option<Spread>,
}

pub(super) struct People {
    /// In reading order.
    pub starts: List<Cell>,
    /// By start, and then by delay.
    pub all: List<Person>,
    /// For each exit that some must use, its cells.
    pub exits: Vec<Vec<Cell>>,
    crowds: Vec<Crowd>,
}

/// What one run has drawn for a person.
#[derive(Clone, Copy)]
pub(super) struct Draw {
    pub delay: u32,
    pub speed: f64,
}

/// Whether a single run would be a matter of luck.
pub(super) fn is_left_to_chance(map: &Map) -> bool {
    let mut habits = map
        .starts()
        .filter_map(|start| map.people_on(start).habits.as_deref());
    habits.any(|habits| habits.delay.is_some() || habits.speed.is_some_and(Spread::varies))
}

impl People {
    /// With one run, a span of delays is spread evenly, as it is for `evacuate`. With more, each run draws from it.
    pub(super) fn new(map: &Map, runs: u32, budget: &Budget) -> Result<Self> {
        let mut people = Self {
            starts: List::collect(map.starts(), budget)?,
            all: List::new(budget),
            exits: Vec::new(),
            crowds: Vec::new(),
        };
        let mut known = BTreeMap::<TileId, (u32, Class)>::new();
        let mut exit_names = Vec::new();
        // The members of each crowd of which some cannot take steps, and how many those are.
        let mut with_step_free = BTreeMap::<u32, (Vec<usize>, u32)>::new();
        for cohort in map.cohorts(budget)?.iter() {
            let own = map.people_on(cohort.start);
            let habits = own.habits.as_deref().cloned().unwrap_or_default();
            let family = map.tile(cohort.start).family;
            if let Entry::Vacant(new) = known.entry(family) {
                let exit = habits
                    .exit
                    .map(|name| people.exit_named(map, name, &mut exit_names))
                    .transpose()?;
                new.insert((
                    people.crowds.len() as u32,
                    Class {
                        exit,
                        is_step_free: false,
                    },
                ));
                let span = Spread::between(own.delay.first.into(), own.delay.last.into());
                people.crowds.push(Crowd {
                    speed: habits
                        .speed
                        .unwrap_or(Spread::between(map.speed, map.speed)),
                    delay: habits.delay.or((runs > 1 && span.varies()).then_some(span)),
                });
            }
            let (crowd, class) = known[&family];
            let start = people.starts.partition_point(|&start| start < cohort.start) as u32;
            let (first, end) = (people.all.len(), people.all.len() + cohort.people as usize);
            people.all.lengthen(
                end,
                Person {
                    start,
                    class,
                    crowd,
                    delay: cohort.delay,
                },
            )?;
            if habits.step_free > 0 {
                let (members, _) = with_step_free
                    .entry(crowd)
                    .or_insert((Vec::new(), habits.step_free));
                members.extend(first..end);
            }
        }
        for (mut members, count) in with_step_free.into_values() {
            members.sort_unstable_by_key(|&person| scattered(person + 1));
            for &person in members.iter().take(count as usize) {
                people.all[person].class.is_step_free = true;
            }
        }
        Ok(people)
    }

    fn exit_named(&mut self, map: &Map, name: String, names: &mut Vec<String>) -> Result<u16> {
        if let Some(known) = names.iter().position(|known| *known == name) {
            return Ok(known as u16);
        }
        let exits = || map.cells_where(|tile| tile.exit.is_some_and(|exit| exit.aid.is_none()));
        let cells: Vec<Cell> = exits().filter(|&cell| map.is_called(cell, &name)).collect();
        if cells.is_empty() && !map.was_closed(&name) {
            let mut known: Vec<String> = exits().map(|cell| quoted(&map.name(cell))).collect();
            known.sort_unstable();
            known.dedup();
            let message = format!(
                "some people must use the exit {}, and none has that name",
                quoted(&name)
            );
            return Err(Error::new(message).with_help(format!(
                "give an exit that `label`; there are {}",
                listed(known, 8)
            )));
        }
        names.push(name);
        self.exits.push(cells);
        Ok(names.len() as u16 - 1)
    }

    pub(super) fn greatest_speed(&self) -> Option<f64> {
        self.crowds
            .iter()
            .map(|crowd| crowd.speed.most)
            .reduce(f64::max)
    }

    /// The draws of one run, person by person. Every case has the same, so that cases differ only by what is closed.
    pub(super) fn draws(&self, seed: u64, run: u32) -> impl Iterator<Item = Draw> {
        let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ scattered(run as usize));
        self.all.iter().map(move |person| {
            let crowd = &self.crowds[person.crowd as usize];
            Draw {
                delay: crowd
                    .delay
                    .map_or(person.delay, |delay| delay.draw(&mut rng).round() as u32),
                speed: crowd.speed.draw(&mut rng),
            }
        })
    }

    /// One person on each start, at once. That gives the first legs of all who stand there.
    pub(super) fn one_on_each_start(&self, budget: &Budget) -> Result<List<Cohort>> {
        Ok(List::mapped(
            &self.starts,
            |&start| Cohort {
                start,
                delay: 0,
                people: 1,
            },
            budget,
        )?)
    }

    /// Those who count, each at the earliest that a run can have them set off.
    pub(super) fn at_the_earliest(
        &self,
        counts: impl Fn(usize) -> bool,
        budget: &Budget,
    ) -> List<Cohort> {
        let mut cohorts: List<Cohort> = List::new(budget);
        for (index, person) in self.all.iter().enumerate() {
            let drawn = self.crowds[person.crowd as usize].delay;
            let cohort = Cohort {
                start: self.starts[person.start as usize],
                delay: drawn.map_or(person.delay, |delay| delay.least as u32),
                people: counts(index).into(),
            };
            match cohorts.last_mut() {
                Some(last) if (last.start, last.delay) == (cohort.start, cohort.delay) => {
                    last.people += cohort.people
                }
                _ => cohorts.push(cohort),
            }
        }
        cohorts
    }
}
