//! The earliest time at which everyone is out, with a plan and a proof.

mod answer;
pub(crate) mod audit;
mod bottleneck;
mod building;
mod cover;
mod crowd;
mod cut;
mod deadline;
pub(crate) mod floors;
mod flow;
mod gather;
mod horizon;
mod keyed;
mod leg_cache;
mod legs;
mod limit;
mod max_flow;
mod model;
mod nearest;
mod needless_legs;
mod network;
mod overload;
mod schedule;
mod search;
mod side_rooms;
pub(crate) mod small;
mod static_flow;
mod stopgap;
mod stranded;
mod sweep;
mod tick;
pub(crate) mod trace;
mod usage;
mod walks;
mod what_if;
mod widen;

pub use answer::{Evacuation, FloorSummary, LongestWalk, Party, PlaceUse, Proof, Stop, Window};
use audit::Audit;
use leg_cache::LegCache;
use model::Model;
use rustc_hash::FxHashSet;
use search::Found;
use tick::Tick;
pub use what_if::{Bottleneck, Closure, Remedy, Widening};

use crate::answer::Status;
use crate::budget::Budget;
use crate::engine::Engine;
use crate::error::{Error, Result, stop_or_error};
use crate::map::{Features, Map, Pos};
use crate::text::thousands;

/// What the flow handles. It assumes that everyone at a place can go on alike, whatever way they came. Keys do
/// not matter where there is no door.
pub(crate) const HANDLES: Features = Features::GROUND
    .union(Features::STAIRS)
    .union(Features::GATES)
    .union(Features::PICKUPS)
    .union(Features::EXITS)
    .union(Features::TIMED);

/// With doors, people at a place differ by their keys. That is no matter at an exit, so those are the only places.
pub(crate) const HANDLES_WITH_KEYS: Features = Features::GROUND
    .union(Features::PICKUPS)
    .union(Features::DOORS)
    .union(Features::EXITS)
    .union(Features::TIMED);

/// A question that is known to fit its map.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub map: &'a Map,
    pub people: u64,
    pub before: Option<f64>,
    pub effort: Effort,
    pub wants_sweep: bool,
    pub engine: Engine,
}

/// How much of an answer is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    TimeOnly,
    /// What a row of a sweep shows.
    Row,
    Full,
}

impl Question<'_> {
    /// On a measured plan, only a plan shows which narrowings count.
    fn needs_plan(self) -> bool {
        self.effort != Effort::TimeOnly || self.map.is_measured()
    }

    /// For the time alone, with other widths than the map's.
    fn as_trial(self) -> Self {
        // The engine for a small room reads its capacities from the map.
        let engine = if self.engine == Engine::SmallRoom {
            Engine::Flow
        } else {
            self.engine
        };
        Self {
            effort: Effort::TimeOnly,
            engine,
            ..self
        }
    }
}

/// The answer, with its sentences and names still empty.
pub(crate) fn solve(question: Question<'_>, budget: &Budget) -> Result<Evacuation> {
    let builds_again = question.wants_sweep || question.map.is_measured();
    solve_from(question, LegCache::new(builds_again), budget)
}

fn solve_from(question: Question<'_>, cache: LegCache, budget: &Budget) -> Result<Evacuation> {
    let mut answer = Evacuation::undecided(question);
    let mut audit = Audit::new(question.map, budget);
    let solved = find_least_time(question, cache, &mut audit, budget, &mut answer);
    if solved
        .as_ref()
        .is_err_and(|error| error.stopped().is_some())
        && answer.time.is_none()
        && question.effort == Effort::Full
    {
        // If there is no time or room for this either, the answer stays as it is.
        let silent = budget.share(1);
        stop_or_error(
            silent.finishing(|| stopgap::add(question, &mut audit, &silent, &mut answer)),
        )?;
    }
    answer.audit = audit.take();
    if answer.lower_bound > Some(Tick::LONGEST.0) {
        let limit = thousands(Tick::LONGEST.0.into());
        return Err(Error::too_large(format!(
            "the evacuation passes the limit of {limit} seconds"
        ))
        .with_help("check the counts, rates and units: rates are people a second"));
    }
    let (model, found) = match solved {
        Ok(solved) => solved,
        Err(error) => {
            answer.stopped = stop_or_error(Err(error))?;
            answer.status = if answer.time.is_some() {
                Status::Feasible
            } else {
                Status::Unknown
            };
            return Ok(answer);
        }
    };
    answer.status = match answer.time {
        Some(time) if answer.left_behind == Some(0) => Status::of_least(time.into(), answer.before),
        _ => Status::Trapped,
    };
    if question.effort == Effort::TimeOnly {
        answer.plan = Vec::new();
        answer.proof = None;
        answer.places = Vec::new();
        return Ok(answer);
    }
    // The time is proven by now, and stays so if a limit ends the rest.
    let looked_further = look_further(question, model, found, &budget.share(1), &mut answer);
    answer.unfinished = stop_or_error(looked_further)?.or(answer.unfinished);
    Ok(answer)
}

fn find_least_time<'a>(
    question: Question<'a>,
    cache: LegCache,
    audit: &mut Audit,
    budget: &Budget,
    answer: &mut Evacuation,
) -> Result<(Model<'a>, Found)> {
    let mut model = Model::new(question, cache, budget)?;
    let found = model.solve(budget, answer);
    // A time that is given must come with its warnings, so they may run past the limit as its plan may.
    let examined = budget.finishing(|| audit.examine(&model, answer, found.as_ref().ok(), budget));
    let found = found?;
    examined?;
    Ok((model, found))
}

/// Adds all that follows from a proven time.
fn look_further(
    question: Question<'_>,
    mut model: Model<'_>,
    mut found: Found,
    budget: &Budget,
    answer: &mut Evacuation,
) -> Result<()> {
    let is_full = question.effort == Effort::Full;
    if is_full {
        if let Some(before) = question.before {
            answer.most_out_in_time = Some(search::most_out_before(
                &model.building,
                &found,
                before,
                answer.time,
                budget,
            )?);
        }
        answer.floors = floors::summaries(question.map, &model.building, &answer.plan, budget)?;
    }
    // Where a place closes on people, more width gets more of them out, and the times are not to be compared.
    if let Some(cut) = found.cut.take()
        && found.stranded == 0
    {
        answer.bottleneck = bottleneck::find(&mut model, answer, cut, is_full, budget)?;
        flag_bottleneck(answer);
    }
    if let (true, Status::Late, Some(time)) = (question.wants_sweep, answer.status, answer.time)
        && let Some(horizon) = question.before.and_then(Tick::last_before)
    {
        answer.to_meet_deadline = deadline::widening(&mut model, horizon, time, budget)?;
    }
    if is_full && question.wants_sweep {
        let cache = model.cache.clone();
        drop((model, found));
        sweep::run(question, &cache, budget, answer)?;
    }
    Ok(())
}

/// Marks its places in the table, and moves them to the top.
fn flag_bottleneck(answer: &mut Evacuation) {
    let choices = answer
        .bottleneck
        .iter()
        .flat_map(|bottleneck| &bottleneck.choices);
    let widened: FxHashSet<Pos> = choices
        .flat_map(|remedy| &remedy.places)
        .map(|place| place.at)
        .collect();
    for place in &mut answer.places {
        place.bottleneck = place.count > 0 && widened.contains(&place.owner());
    }
    answer.places.sort_by_key(|place| !place.bottleneck);
}
