//! Holds the runs of a case against its deadlines.

use rayon::prelude::*;

use super::course::Course;
use super::run::{self, Fate, Outcome};
use super::site::Site;
use super::spaces::SpaceId;
use super::widths::Widths;
use crate::answer::Status;
use crate::answer::study::Clearance;
use crate::base::{Budget, Result};
use crate::map::{TOLERANCE, Tick};
use crate::solve::flow::too_long;

/// Of a hundred runs, so many must be in time.
const PERCENTILE: usize = 95;

/// A room or a storey that has a deadline of its own.
pub(super) struct Watch {
    pub row: Clearance,
    spaces: Vec<SpaceId>,
}

pub(super) struct Deadlines<'a> {
    pub before: Option<f64>,
    pub watches: &'a [Watch],
}

/// What is kept of each run.
pub(super) struct Score {
    /// When the last who gets out is out.
    pub time: Option<u32>,
    pub left_behind: u64,
    /// For each watch.
    emptied: Vec<u32>,
}

/// The runs of a case together.
pub(super) struct Verdict {
    /// The percentile of each time, and the most who are left behind.
    pub score: Score,
    pub mean: Option<f64>,
    /// The run that has that time, and one that leaves so many behind.
    pub judged: u32,
    pub worst: u32,
    /// The run whose times decide whether the deadlines are met.
    pub decisive: u32,
}

pub(super) fn watches(site: &Site<'_>) -> Vec<Watch> {
    let row = |room: Option<usize>, floor: u32, before: f64| Clearance {
        room,
        floor,
        name: String::new(),
        time: 0,
        before,
        passes: true,
    };
    let regions = &site.spaces.regions;
    let mut watches = Vec::new();
    for (&floor, &before) in site
        .map
        .brief
        .iter()
        .flat_map(|brief| &brief.storey_deadlines)
    {
        let own = regions.iter().filter(|region| region.floor == floor);
        watches.push(Watch {
            row: row(None, floor, before),
            spaces: own.map(|region| region.space).collect(),
        });
    }
    for (id, room) in site.rooms.all.iter_enumerated() {
        if let Some(before) = room.before {
            let spaces = room
                .regions
                .iter()
                .map(|&region| regions[region].space)
                .collect();
            watches.push(Watch {
                row: row(Some(id.index()), room.floor, before),
                spaces,
            });
        }
    }
    watches
}

fn is_in_time(time: u32, before: f64) -> bool {
    Status::of_least(time.into(), Some(before)) != Status::Late
}

impl Deadlines<'_> {
    pub(super) fn score(&self, outcome: &Outcome) -> Result<Score> {
        let last_left = |watch: &Watch| {
            watch
                .spaces
                .iter()
                .map(|&space| outcome.emptied[space].0)
                .max()
                .unwrap_or(0)
        };
        let mut score = Score {
            time: None,
            left_behind: 0,
            emptied: self.watches.iter().map(last_left).collect(),
        };
        for &fate in outcome.fates.iter() {
            match fate {
                Fate::Out(tick) | Fate::Aided(_, tick) if tick <= Tick::LONGEST => {
                    score.time = score.time.max(Some(tick.0))
                }
                Fate::LeftBehind => score.left_behind += 1,
                Fate::Out(_) | Fate::Aided(..) | Fate::Undecided => return Err(too_long()),
            }
        }
        Ok(score)
    }

    /// Each time with its deadline.
    fn pairs(&self, score: &Score) -> impl Iterator<Item = (u32, f64)> {
        let watched = score
            .emptied
            .iter()
            .zip(self.watches)
            .map(|(&time, watch)| (time, watch.row.before));
        score.time.zip(self.before).into_iter().chain(watched)
    }

    pub(super) fn are_met(&self, score: &Score) -> bool {
        self.pairs(score)
            .all(|(time, before)| is_in_time(time, before))
    }

    /// The greatest ratio of a time to its deadline.
    pub(super) fn overrun(&self, score: &Score) -> f64 {
        self.pairs(score)
            .map(|(time, before)| f64::from(time) / before.max(TOLERANCE))
            .fold(0.0, f64::max)
    }

    pub(super) fn clearances(&self, score: &Score) -> Vec<Clearance> {
        let row = |(watch, &time): (&Watch, &u32)| Clearance {
            time,
            passes: is_in_time(time, watch.row.before),
            ..watch.row.clone()
        };
        self.watches.iter().zip(&score.emptied).map(row).collect()
    }

    /// Makes all the runs, on threads.
    pub(super) fn judge(
        &self,
        course: &Course<'_>,
        widths: &Widths,
        budget: &Budget,
    ) -> Result<Verdict> {
        let runs = course.site.runs;
        let one = |number: u32| {
            let share = budget.share(runs as usize);
            share.poll()?;
            let score = self.score(&run::run(course, widths, number, &share)?)?;
            Ok((score, share.spent()))
        };
        let results: Vec<Result<(Score, u64)>> = (0..runs).into_par_iter().map(one).collect();
        let mut scores = Vec::new();
        for result in results {
            let (score, spent) = result?;
            budget.count(spent as usize);
            scores.push(score);
        }

        let judged = percentile(&scores, |score| score.time);
        let worst = (0..scores.len())
            .rev()
            .max_by_key(|&run| scores[run].left_behind)
            .unwrap_or(0);
        let emptied =
            |watch: usize| scores[percentile(&scores, |score| score.emptied[watch])].emptied[watch];
        let times: Vec<f64> = scores
            .iter()
            .filter_map(|score| score.time.map(f64::from))
            .collect();
        let mean = times.iter().sum::<f64>() / times.len() as f64;
        Ok(Verdict {
            score: Score {
                time: scores[judged].time,
                left_behind: scores[worst].left_behind,
                emptied: (0..self.watches.len()).map(emptied).collect(),
            },
            mean: (!times.is_empty()).then_some((10.0 * mean).round() / 10.0),
            judged: judged as u32,
            worst: worst as u32,
            decisive: percentile(&scores, |score| self.overrun(score).to_bits()) as u32,
        })
    }
}

/// The run at the percentile, by nearest rank.
fn percentile<K: Ord>(scores: &[Score], key: impl Fn(&Score) -> K) -> usize {
    let mut runs: Vec<usize> = (0..scores.len()).collect();
    runs.sort_by_key(|&run| key(&scores[run]));
    runs[(PERCENTILE * runs.len()).div_ceil(100) - 1]
}
