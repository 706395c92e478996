//! Answers `evacuate` and `study`: tests the question against its map, and picks the engine.

use super::fast::small_room;
use super::flow::{self, Effort};
use super::question::deadline_for;
use super::refusal::{require_somebody, require_straight_pushes, unsupported};
use crate::answer::Evacuation;
use crate::answer::study::Study;
use crate::base::text::thousands;
use crate::base::{Budget, Error, ErrorKind, Options, Result};
use crate::map::{Brief, Census, Concern, Features, Map, Opening, TileData};

/// The people of any part of the crowd then fit a signed 32-bit count.
const MAX_PEOPLE: u64 = 1_000_000_000;

/// The engines that find the time of an evacuation, the fastest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EvacuationEngine {
    /// A matching of a few people to the slots of exits. The flow then makes the schedule.
    SmallRoom,
    /// A flow over time.
    Flow,
}

impl EvacuationEngine {
    /// Each of them.
    pub const ALL: [Self; 2] = [Self::SmallRoom, Self::Flow];

    /// The fastest of `allowed` that is exact.
    pub(crate) fn pick(allowed: &[Self], map: &Map, census: &Census) -> Result<Self> {
        require_straight_pushes(census)?;
        let can_take = |engine: &Self| match engine {
            Self::SmallRoom => small_room::can_take(map, census),
            Self::Flow => {
                flow::HANDLES.contains(census.features)
                    || flow::HANDLES_WITH_KEYS.contains(census.features)
            }
        };
        allowed
            .iter()
            .copied()
            .find(can_take)
            .ok_or_else(|| not_evacuable(map))
    }
}

/// The answer by one of `engines`, with its sentences and names still empty.
pub(crate) fn answer(
    map: &Map,
    options: &Options,
    engines: &[EvacuationEngine],
    budget: &Budget,
) -> Result<Evacuation> {
    let census = census_of_building(map)?;
    require_no_habits(map)?;
    let known_time = match EvacuationEngine::pick(engines, map, &census)? {
        EvacuationEngine::SmallRoom => Some(small_room::least_time(map, map.special_cells())),
        EvacuationEngine::Flow => None,
    };
    let question = flow::Question {
        map,
        people: census.people,
        known_time,
        before: deadline_for(map, options)?,
        effort: if options.wants_schedule || options.wants_sweep {
            Effort::Full
        } else {
            Effort::TimeOnly
        },
        wants_sweep: options.wants_sweep,
    };
    flow::solve(question, budget)
}

/// The answer of `study` with its sentences and names still empty, and the openings that its warnings name.
pub(crate) fn study(
    map: &Map,
    options: &Options,
    budget: &Budget,
) -> Result<(Study, Vec<Opening>)> {
    let mut census = census_of_building(map)?;
    require_somebody(&census)?;
    census.features.remove(Features::AIDS);
    EvacuationEngine::pick(&[EvacuationEngine::Flow], map, &census)?;
    super::study::answer(
        map,
        census.people,
        options,
        deadline_for(map, options)?,
        budget,
    )
}

/// Refuses what only a study can answer, as to pass over it could give a time that is too short.
fn require_no_habits(map: &Map) -> Result<()> {
    let has_habits = |tile: &TileData| {
        tile.kind
            .people()
            .is_some_and(|people| people.habits.is_some())
    };
    let has_deadlines =
        |brief: &Brief| !brief.storey_deadlines.is_empty() || !brief.room_deadlines.is_empty();
    let what = if let Some(cell) = map.cells_where(has_habits).next() {
        let field = map
            .people_on(cell)
            .habits
            .as_ref()
            .map_or("", |habits| habits.field());
        format!("the crowd at {} has {field}", map.spot(map.pos(cell)))
    } else if let Some(cell) = map
        .cells_where(|tile| tile.features.contains(Features::AIDS))
        .next()
    {
        format!(
            "{} is only for people who are `step_free`",
            map.describe(cell)
        )
    } else if map.brief.as_deref().is_some_and(has_deadlines) {
        "a room or storey has a `before` of its own".to_owned()
    } else {
        return Ok(());
    };
    let message = format!("{what}, which `evacuate` cannot answer exactly");
    Err(Error::of_kind(ErrorKind::Unsupported, message)
        .with_help("`exeunt study` takes it, and gives the least time too"))
}

fn census_of_building(map: &Map) -> Result<Census> {
    let census = map.census();
    // A judge's room may be empty.
    if census.start_cells == 0 && map.is_from_drawing() {
        let has_density = map
            .plans
            .as_ref()
            .is_some_and(|plans| plans.source.density.is_some());
        let (kind, help) = if has_density {
            (
                ErrorKind::NoStart,
                "the density finds no floor to fill: mark a crowd with `areas`, or give a layer the kind person",
            )
        } else {
            (
                ErrorKind::DensityNeeded,
                "give a density, or a count for some rooms",
            )
        };
        return Err(Error::of_kind(kind, "nobody is in the building").with_help(help));
    }
    if !map.expects_exit {
        require_somebody(&census)?;
    }
    if census.people > MAX_PEOPLE {
        return Err(Error::too_large(format!(
            "the crowd passes the limit of {} people",
            thousands(MAX_PEOPLE)
        )));
    }
    require_plans_understood(map)?;
    Ok(census)
}

/// Refuses a plan on which people would walk through something that holds them up.
fn require_plans_understood(map: &Map) -> Result<()> {
    let mut warnings = map.plans.iter().flat_map(|plans| &plans.warnings);
    if warnings.any(|warning| warning.concern == Concern::NotMeasured { has_keys: true }) {
        let message = "a picture with keys, buttons or doors cannot be measured, so its doorways would hold nobody up";
        return Err(Error::of_kind(ErrorKind::Unsupported, message).with_help(
            "mark each door as a gate or a wall, or set `measure = false` so that only what is marked limits the flow",
        ));
    }
    if !map.is_measured() || !map.uses(Features::SIDES) {
        return Ok(());
    }
    let mut with_sides = map.cells_where(|tile| tile.sides.is_given);
    match with_sides.find(|&cell| map.is_surveyed(map.pos(cell).floor)) {
        None => Ok(()),
        Some(cell) => {
            let message = format!(
                "{} has `walls`, `enter` or `leave`, which are rules for cells, and a measured plan is not evacuated on those",
                map.describe(cell)
            );
            Err(Error::of_kind(ErrorKind::Unsupported, message)
                .with_help("use areas of the kinds `wall` and `oneway`, or set `measure = false`"))
        }
    }
}

fn not_evacuable(map: &Map) -> Error {
    if !map.uses(Features::MECHANICS)
        && map.uses(Features::DOORS)
        && map.uses(Features::GATES | Features::STAIRS)
    {
        let message = "a map with doors and also gates or stairs cannot be evacuated exactly";
        return Error::of_kind(ErrorKind::Unsupported, message).with_help(
            "draw each door as floor, a gate or a wall, or leave out the gates and stairs",
        );
    }
    if let Some(cell) = map.first_with(Features::EXIT_ON_OTHER_KIND) {
        return Error::of_kind(
            ErrorKind::Unsupported,
            format!("the exit is on {}", map.describe(cell)),
        )
        .with_help("for an evacuation, put it on plain floor");
    }
    unsupported("evacuated", map, flow::HANDLES | flow::HANDLES_WITH_KEYS)
}
