//! Answers `study`: what people would take left to themselves in each case, beside the least time, and the checks of
//! the rooms and storeys.

mod case;
mod closings;
mod course;
mod mend;
mod people;
mod rooms;
mod routes;
mod run;
mod site;
mod spaces;
mod storeys;
mod travel;
mod turning_back;
mod verdict;
mod widths;

use std::borrow::Cow;

use rayon::prelude::*;

use super::flow::model::building::Building;
use super::flow::model::leg_cache::LegCache;
use super::flow::{self, Effort};
use crate::answer::study::{Case, Study};
use crate::base::text::thousands;
use crate::base::{Budget, Error, Options, Result, Stopped, stop_or_error};
use crate::map::{Concern, Map, Opening, valid_runs};
use case::Setting;
use closings::Closings;
use people::People;
use rooms::Rooms;
use site::Site;
use spaces::Spaces;
use verdict::{Deadlines, Watch};

/// Each is followed on their own.
const MAX_PEOPLE: u64 = 10_000_000;
/// The runs of a case in which speeds or delays are left to chance.
const DEFAULT_RUNS: u32 = 100;
const DEFAULT_SEED: u64 = 1;
/// The flow is greatest at this density, by the SFPE Handbook.
const DEFAULT_MAX_DENSITY: f64 = 1.9;

/// The answer with its sentences and names still empty, and the openings that its warnings name.
pub(crate) fn answer(
    map: &Map,
    people: u64,
    options: &Options,
    before: Option<f64>,
    budget: &Budget,
) -> Result<(Study, Vec<Opening>)> {
    if people > MAX_PEOPLE {
        let limit = thousands(MAX_PEOPLE);
        return Err(Error::too_large(format!(
            "the crowd passes a study's limit of {limit} people"
        )));
    }
    let brief = map.brief.as_deref().cloned().unwrap_or_default();
    let by_default = if people::is_left_to_chance(map) {
        DEFAULT_RUNS
    } else {
        1
    };
    let mut study = Study {
        people,
        runs: valid_runs(options.runs.or(brief.runs).unwrap_or(by_default))?,
        seed: options.seed.or(brief.seed).unwrap_or(DEFAULT_SEED),
        max_density: brief.max_density.unwrap_or(DEFAULT_MAX_DENSITY),
        greatest_speed: map.speed,
        limits: brief.limits,
        cases: vec![Case {
            before,
            ..Case::default()
        }],
        audit: map
            .plans
            .iter()
            .flat_map(|plans| plans.warnings.clone())
            .collect(),
        ..Study::undecided()
    };
    let mut openings = Vec::new();
    study.stopped = stop_or_error(fill_in(map, &mut study, &mut openings, budget))?;
    let has_failed = study.cases.iter().any(|case| case.passes == Some(false))
        || study.rooms.iter().any(|room| !room.passes)
        || study.storeys.iter().any(|storey| !storey.passes);
    study.passes = (has_failed || study.stopped.is_none()).then_some(!has_failed);
    Ok((study, openings))
}

fn fill_in(
    as_read: &Map,
    study: &mut Study,
    openings: &mut Vec<Opening>,
    budget: &Budget,
) -> Result<()> {
    let people = People::new(as_read, study.runs, budget)?;
    study.greatest_speed = people.greatest_speed().unwrap_or(as_read.speed);
    let _copy = budget.hold(as_read.bytes_of_a_copy())?;
    let mut map = Cow::Borrowed(as_read);
    if map.speed != study.greatest_speed {
        map.to_mut().speed = study.greatest_speed;
    }
    let mut cache = LegCache::new(true);
    let building =
        Building::with_cohorts(&map, people.one_on_each_start(budget)?, &mut cache, budget)?;
    let spaces = Spaces::new(&map, &building.surveyed, budget)?;
    let site = Site {
        map: &map,
        usual_speed: as_read.speed,
        max_density: study.max_density,
        runs: study.runs,
        seed: study.seed,
        people: &people,
        rooms: &Rooms::new(&map, &spaces, budget)?,
        spaces: &spaces,
    };
    let closings = list_cases(&site, &mut study.cases, budget)?;
    study.passages = storeys::passages(&building);
    let (ways_out, inner_flights) = storeys::ways(&site, &building, budget)?;
    study.storeys = storeys::rows(&site, &building, &ways_out);
    study.rooms = travel::rows(
        &site,
        &building.places,
        &ways_out,
        &inner_flights,
        &budget.share(2),
    )?;

    let cases = Cases {
        site: &site,
        building: &building,
        cache: &cache,
        watches: &verdict::watches(&site),
        count: closings.len(),
    };
    let rows = study.cases.par_iter_mut().zip(&closings).enumerate();
    let results: Vec<_> = rows
        .map(|(index, (row, closings))| cases.study(index, closings, row, budget))
        .collect();
    let mut stopped = None;
    for (index, mut result) in results.into_iter().enumerate() {
        // Cases on threads share the memory. Their number must not decide the answer, so this one goes again alone.
        if result
            .as_ref()
            .is_err_and(|error| error.stopped() == Some(Stopped::MemoryLimit))
        {
            let row = &mut study.cases[index];
            *row = Case {
                name: row.name.clone(),
                lost: row.lost,
                before: row.before,
                ..Case::default()
            };
            result = cases.study(index, &closings[index], row, budget);
        }
        match result {
            Ok(least) if index == 0 => (study.audit, *openings) = (least.audit, least.openings),
            Ok(_) => {}
            Err(error) => stopped = stopped.or(stop_or_error(Err(error))?),
        }
    }
    // Here a queue takes up room.
    study
        .audit
        .retain(|warning| !matches!(warning.concern, Concern::QueueDoesNotFit { .. }));
    stopped.map_or(Ok(()), |why| Err(why.into()))
}

/// Adds a row for each loss and each fire. Returns what closes in every case.
fn list_cases(site: &Site<'_>, rows: &mut Vec<Case>, budget: &Budget) -> Result<Vec<Closings>> {
    let before = rows[0].before;
    let brief = site.map.brief.as_deref();
    if brief.is_none_or(|brief| !brief.skips_losses) {
        for at in flow::closable(site.map, budget)? {
            rows.push(Case {
                lost: Some(at),
                before,
                ..Case::default()
            });
        }
    }
    let mut closings: Vec<Closings> = rows.iter().map(|_| Closings::default()).collect();
    for fire in brief.iter().flat_map(|brief| &brief.fires) {
        closings.push(Closings::of(fire, site)?);
        rows.push(Case {
            name: fire.name.clone(),
            before: fire.before.or(before),
            ..Case::default()
        });
    }
    Ok(closings)
}

struct Cases<'a> {
    site: &'a Site<'a>,
    /// As built.
    building: &'a Building<'a>,
    cache: &'a LegCache,
    watches: &'a [Watch],
    count: usize,
}

impl Cases<'_> {
    fn study(
        &self,
        index: usize,
        closings: &Closings,
        row: &mut Case,
        budget: &Budget,
    ) -> Result<crate::answer::Evacuation> {
        let budget = &budget.share(self.count);
        budget.poll()?;
        let mut setting = Setting {
            building: self.building,
            closings,
            deadlines: Deadlines {
                before: row.before,
                watches: self.watches,
            },
            cache: self.cache.clone(),
            effort: if index == 0 {
                Effort::Row
            } else {
                Effort::TimeOnly
            },
        };
        let Some(lost) = row.lost else {
            return case::study(self.site, setting, row, budget);
        };
        let _copy = budget.hold(self.site.map.bytes_of_a_copy())?;
        let mut map = self.site.map.clone();
        map.close(lost)?;
        let cohorts = self.site.people.one_on_each_start(budget)?;
        let building = Building::with_cohorts(&map, cohorts, &mut setting.cache, budget)?;
        case::study(
            self.site,
            Setting {
                building: &building,
                ..setting
            },
            row,
            budget,
        )
    }
}
