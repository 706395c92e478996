//! Answers the inputs of three online judges, in their own output formats.

use std::fmt::Write;
use std::time::Instant;

use rayon::prelude::*;

use crate::answer::Status;
use crate::ask;
use crate::base::{Budget, Goal, Options, Result, Stopped, decode_within};
use crate::map::Map;
use crate::read::text::contest::{Batch, Canvas, Case};
use crate::solve::evacuate::EvacuationEngine;
use crate::solve::fast::small_maze::{self, Scratch};
use crate::solve::fast::small_room;
use crate::solve::route::RouteEngine;

pub use crate::base::Judge;

/// Cases that one thread takes at a time: enough to spread the cost of a canvas and its buffers.
const SHARE: usize = 256;

/// Answers every case of an input, on threads. The outer error is bad input; the inner one is a limit that
/// ended the work. Either way there is no partial output.
///
/// ```
/// use exeunt::judge::{Judge, answer};
///
/// let output = answer(Judge::Boj1194, b"1 7\nf0.F..1\n", &exeunt::Options::new())?;
/// assert_eq!(output.as_deref(), Ok("7\n"));
/// # Ok::<(), exeunt::Error>(())
/// ```
///
/// # Errors
/// If the input is not in the judge's format, or a case passes a limit on size.
pub fn answer(judge: Judge, input: &[u8], options: &Options) -> Result<Result<String, Stopped>> {
    match answer_all(judge, input, options) {
        Ok(output) => Ok(Ok(output)),
        Err(error) => match error.stopped() {
            Some(why) => Ok(Err(why)),
            None => Err(error),
        },
    }
}

fn answer_all(judge: Judge, input: &[u8], options: &Options) -> Result<String> {
    // The limits are for the whole input.
    let mut options = options.clone().time_only();
    options.limits.started.get_or_insert_with(Instant::now);
    let budget = Budget::for_io(&options.limits, input.len());
    let mut memory = budget.hold_nothing();
    let batch = Batch::read(judge, &decode_within(input, &mut memory)?, &budget)?;
    options.limits.memory = options
        .limits
        .memory
        .saturating_sub(input.len() + batch.bytes());
    budget.poll()?;

    let judging = Judging {
        judge,
        batch: &batch,
        options: &options,
        budget: &budget,
    };
    if batch.cases.len() <= SHARE {
        return judging.answer_share(0, &batch.cases, 1);
    }
    let threads = rayon::current_num_threads();
    let shares = batch.cases.par_chunks(SHARE).enumerate();
    let outputs: Vec<Result<String>> = shares
        .map(|(share, cases)| judging.answer_share(share, cases, threads))
        .collect();
    let mut whole = String::new();
    for (share, (output, cases)) in outputs
        .into_iter()
        .zip(batch.cases.chunks(SHARE))
        .enumerate()
    {
        whole += &match output {
            // A case that outgrew one thread's memory gets all of it, so threads never change an answer.
            Err(error) if error.stopped() == Some(Stopped::MemoryLimit) => {
                judging.answer_share(share, cases, 1)?
            }
            other => other?,
        };
    }
    Ok(whole)
}

struct Judging<'a> {
    judge: Judge,
    batch: &'a Batch,
    options: &'a Options,
    budget: &'a Budget,
}

impl Judging<'_> {
    /// The memory is shared out among `threads`.
    fn answer_share(&self, share: usize, cases: &[Case], threads: usize) -> Result<String> {
        let options = self
            .options
            .clone()
            .memory_limit(self.options.limits.memory / threads);
        let budget = self.budget.fork();
        let mut canvas = Canvas::new(&budget);
        let mut scratch = Scratch::default();
        let mut output = String::new();
        for (index, case) in cases.iter().enumerate() {
            let map = canvas.draw(self.batch, case)?;
            let time = if self.judge == Judge::Swea2383 {
                _ = write!(output, "#{} ", share * SHARE + index + 1);
                self.evacuation_time(map, case, &options, &budget)?
            } else {
                self.steps_out(map, &mut scratch, &options)?
            };
            _ = writeln!(output, "{}", time.map_or(-1, i64::from));
        }
        Ok(output)
    }

    fn steps_out(
        &self,
        map: &Map,
        scratch: &mut Scratch,
        options: &Options,
    ) -> Result<Option<u32>> {
        // The engine for small mazes takes no budget, so the clock is read between its cases.
        self.budget.poll()?;
        if RouteEngine::pick(&RouteEngine::ALL, map, &map.census(), Goal::Exit)?
            == RouteEngine::SmallMaze
        {
            let deadline = map.before.map_or(u32::MAX, |before| before as u32);
            return Ok(small_maze::fewest_steps(map, deadline, scratch));
        }
        let route = ask::route(map, options)?;
        if let Some(why) = route.stopped {
            return Err(why.into());
        }
        Ok(route
            .time
            .filter(|_| route.status == Status::Optimal)
            .map(|steps| steps as u32))
    }

    fn evacuation_time(
        &self,
        map: &Map,
        case: &Case,
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        let census = map.census_of(self.batch.marked_cells(case));
        if EvacuationEngine::pick(&EvacuationEngine::ALL, map, &census)?
            == EvacuationEngine::SmallRoom
        {
            // A room takes microseconds, which reading the clock would add to.
            budget.steps(census.start_cells)?;
            let time = small_room::least_time(map, self.batch.marked_cells(case));
            return Ok(Some(time.0));
        }
        self.budget.poll()?;
        let evacuation = ask::evacuate(map, options)?;
        match evacuation.stopped {
            Some(why) => Err(why.into()),
            None => Ok(evacuation.time),
        }
    }
}
