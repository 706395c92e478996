//! Follows the legs of a plan over a measured map: which narrowings they cross, and where they go outdoors.

use crate::answer::{Party, Stop};
use crate::base::{Budget, Dictionary, Limited};
use crate::distance::legs::{Leg, follow_legs};
use crate::map::{Cell, ExactTime, Map, NarrowingId, PlaceId, Pos, Survey};
use crate::solve::flow::model::building::Building;

#[derive(Default)]
pub(crate) struct Walk {
    pub seconds: f64,
    /// Each narrowing that it ends up beyond, and the seconds from its start to there.
    pub crossings: Vec<(NarrowingId, f64)>,
    /// The step by which it first goes from indoors to outdoors.
    pub leaves_building: Option<[Cell; 2]>,
    /// The cell from which it steps into its place.
    pub approach: Option<Cell>,
}

/// A party on one of its walks.
#[derive(Clone, Copy)]
pub(crate) struct Trip<'a> {
    pub party: &'a Party,
    pub sets_off: u32,
    pub leg: Leg,
    pub stop: &'a Stop,
}

pub(crate) struct Walks {
    of_legs: Dictionary<Leg, Walk>,
}

/// Flights are left out.
pub(crate) fn trips<'a>(
    building: &'a Building<'_>,
    plan: &'a [Party],
) -> impl Iterator<Item = Trip<'a>> {
    let cell = |at: Pos| building.map.cell_at(at);
    plan.iter().flat_map(move |party| {
        let later = party.stops.iter().map(|stop| (stop.at, stop.tick));
        let departures = [(party.from, party.delay)].into_iter().chain(later);
        departures
            .zip(&party.stops)
            .filter_map(move |((from, sets_off), stop)| {
                let leg = Leg {
                    from: cell(from)?,
                    to: building.places.at(cell(stop.at)?)?,
                };
                (from.floor == stop.at.floor).then_some(Trip {
                    party,
                    sets_off,
                    leg,
                    stop,
                })
            })
    })
}

impl Walks {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self {
            of_legs: Dictionary::new(budget),
        }
    }

    /// Adds those of a plan's legs that are new. All are of one building.
    pub(crate) fn follow(
        &mut self,
        building: &Building<'_>,
        plan: &[Party],
        budget: &Budget,
    ) -> Limited<()> {
        let Building { map, places, .. } = building;
        let Some(survey) = map.survey() else {
            return Ok(());
        };
        let mut legs = Vec::new();
        let mut longest = places.table(0);
        for Trip {
            leg,
            sets_off,
            stop,
            ..
        } in trips(building, plan)
        {
            budget.step()?;
            if !self.of_legs.contains_key(&leg) {
                self.of_legs.insert(leg, Walk::default());
                legs.push(leg);
                longest[leg.to] = longest[leg.to].max(stop.arrive - sets_off);
            }
        }
        let reach = |place: PlaceId| map.steps(ExactTime::seconds(longest[place] + 1));
        let walks = follow_legs(map, places, &legs, reach, budget, |_, cells| {
            Walk::along(map, survey, cells)
        })?;
        for (leg, walk) in legs.into_iter().zip(walks) {
            self.of_legs.insert(leg, walk);
        }
        Ok(())
    }

    pub(crate) fn of(&self, trip: Trip<'_>) -> &Walk {
        &self.of_legs[&trip.leg]
    }
}

impl Walk {
    fn along(map: &Map, survey: &Survey, cells: &[Cell]) -> Self {
        let mut walk = Self {
            approach: cells.iter().rev().nth(1).copied(),
            ..Self::default()
        };
        for pair in cells.windows(2) {
            let [from, to] = [pair[0], pair[1]];
            for step in map.straight_steps(from, to) {
                for narrowing in survey.crossed_by(step) {
                    walk.cross(narrowing);
                }
            }
            if walk.leaves_building.is_none()
                && survey.outdoors.contains(&to)
                && !survey.outdoors.contains(&from)
            {
                walk.leaves_building = Some([from, to]);
            }
            walk.seconds += map.seconds(map.step_between(from, to).unwrap_or_default());
        }
        walk
    }

    /// A walk that runs along a line may step over it and back, which is no passing.
    fn cross(&mut self, narrowing: NarrowingId) {
        match self
            .crossings
            .iter()
            .position(|&(known, _)| known == narrowing)
        {
            Some(index) => {
                self.crossings.remove(index);
            }
            None => self.crossings.push((narrowing, self.seconds)),
        }
    }
}
