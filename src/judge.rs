//! Answers the inputs of three online judges, in their own output formats.

use std::fmt::Write;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use crate::answer::{Status, Stopped};
use crate::error::{Error, Result};
use crate::map::Map;
use crate::options::Options;
pub use crate::read::contest::Judge;
use crate::read::contest::{Batch, Canvas};
use crate::read::source::decode;
use crate::route::small::{Outcome, Scratch};
use crate::{evacuate, route};

/// Cases that one thread takes at a time.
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
    let started = std::time::Instant::now();
    let batch = Batch::read(judge, &decode(input)?)?;
    let answer_share = |(share, cases): (usize, &[_])| {
        let (mut canvas, mut scratch, mut output) =
            (Canvas::default(), Scratch::default(), String::new());
        for (index, case) in cases.iter().enumerate() {
            // The limit is for the whole input.
            let left = || {
                options.time_limit.map_or_else(
                    || options.clone(),
                    |limit| {
                        options
                            .clone()
                            .time_limit(limit.saturating_sub(started.elapsed()))
                    },
                )
            };
            if index == 0 {
                check_limits(&left())?;
            }
            let map = canvas.draw(&batch, case)?;
            let time = if judge == Judge::Swea2383 {
                evacuation_time(map, left)?
            } else {
                steps_out(map, &mut scratch, left)?
            };
            if judge == Judge::Swea2383 {
                _ = write!(output, "#{} ", share * SHARE + index + 1);
            }
            _ = writeln!(output, "{}", time.map_or(-1, i64::from));
        }
        Ok(output)
    };
    let shares: Vec<Result<String, Halt>> = match batch.cases.len() {
        ..=SHARE => vec![answer_share((0, &batch.cases))],
        _ => batch
            .cases
            .par_chunks(SHARE)
            .enumerate()
            .map(answer_share)
            .collect(),
    };
    match shares.into_iter().collect() {
        Ok(output) => Ok(Ok(output)),
        Err(Halt::Stopped(why)) => Ok(Err(why)),
        Err(Halt::Refused(error)) => Err(error),
    }
}

enum Halt {
    Stopped(Stopped),
    Refused(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

/// The engines for small maps are too quick to look at limits themselves.
fn check_limits(options: &Options) -> Result<(), Halt> {
    if options
        .stop
        .as_deref()
        .is_some_and(|flag: &AtomicBool| flag.load(std::sync::atomic::Ordering::Relaxed))
    {
        return Err(Halt::Stopped(Stopped::Interrupted));
    }
    if options.time_limit.is_some_and(|left| left.is_zero()) {
        Err(Halt::Stopped(Stopped::TimeLimit))
    } else {
        Ok(())
    }
}

fn steps_out(
    map: &Map,
    scratch: &mut Scratch,
    options: impl Fn() -> Options,
) -> Result<Option<u32>, Halt> {
    match route::small::solve(
        map,
        map.before.map_or(u32::MAX, |before| before as u32),
        false,
        scratch,
    ) {
        Outcome::Out(steps, _) => Ok(Some(steps)),
        Outcome::NoWay => Ok(None),
        Outcome::Unsuited => {
            let route = route::route(map, &options())?;
            route.stopped.map_or(
                Ok(route
                    .time
                    .filter(|_| route.status == Status::Optimal)
                    .map(|steps| steps as u32)),
                |why| Err(Halt::Stopped(why)),
            )
        }
    }
}

fn evacuation_time(map: &Map, options: impl Fn() -> Options) -> Result<Option<u32>, Halt> {
    if let Some(time) = evacuate::small::least_time(map) {
        return Ok(Some(time));
    }
    let evacuation = evacuate::evacuate(map, &options().time_only())?;
    evacuation
        .stopped
        .map_or(Ok(evacuation.time), |why| Err(Halt::Stopped(why)))
}
