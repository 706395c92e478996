//! A building that gains gates as plans call for them.
//!
//! A measured plan has thousands of narrowings, and few of them hold anybody up. So it is solved with none, those
//! that the plan overloads become gates, and it is solved again, until a plan overloads none.

use std::collections::BTreeSet;

use super::overload;
use super::search::{LeastTime, search};
use super::walks::Walks;
use crate::answer::Evacuation;
use crate::base::{Budget, Result};
use crate::map::NarrowingId;
use crate::solve::flow::model::building::Building;
use crate::solve::flow::model::leg_cache::LegCache;
use crate::solve::flow::model::widen::Extra;
use crate::solve::flow::question::Question;

pub(crate) struct Rounds<'a> {
    question: Question<'a>,
    pub building: Building<'a>,
    /// Those of the last plan, and of earlier ones for the same building.
    pub walks: Walks,
    pub cache: LegCache,
    /// The narrowings that are gates, or for which no cell was free.
    gated: BTreeSet<NarrowingId>,
}

impl<'a> Rounds<'a> {
    pub(crate) fn new(
        question: Question<'a>,
        mut cache: LegCache,
        budget: &Budget,
    ) -> Result<Self> {
        let building = Building::new(question, Vec::new(), &mut cache, budget)?;
        Ok(Self {
            cache,
            ..Self::of_building(question, building, budget)
        })
    }

    pub(crate) fn of_building(
        question: Question<'a>,
        building: Building<'a>,
        budget: &Budget,
    ) -> Self {
        Self {
            question,
            building,
            cache: LegCache::new(false),
            walks: Walks::new(budget),
            gated: BTreeSet::new(),
        }
    }

    /// Fills in `answer` with the least time. If a limit ends the work, that holds no plan but one that is valid.
    pub(crate) fn solve(&mut self, budget: &Budget, answer: &mut Evacuation) -> Result<LeastTime> {
        self.solve_with(self.question, &[], budget, answer)
    }

    /// The least time if some places were wider. The answer has a plan only if the map is measured, and no time if a
    /// place closes on somebody.
    pub(crate) fn try_widening(&mut self, extras: &[Extra], budget: &Budget) -> Result<Evacuation> {
        let question = self.question.as_trial();
        let mut answer = question.undecided();
        let found = self.solve_with(question, extras, budget, &mut answer)?;
        if found.stranded > 0 {
            answer.time = None;
        }
        Ok(answer)
    }

    fn solve_with(
        &mut self,
        question: Question<'a>,
        extras: &[Extra],
        budget: &Budget,
        answer: &mut Evacuation,
    ) -> Result<LeastTime> {
        let map = question.map;
        let Some(survey) = map.survey() else {
            self.building.widen(extras);
            return Ok(search(question, &self.building, budget, answer)?);
        };
        loop {
            self.building.widen(extras);
            let mut draft = question.undecided();
            draft.openings.clone_from(&self.building.openings);
            // The best plan of an early round is none that the building allows, so it is not reported.
            let round = budget.share(1);
            let searched = search(question, &self.building, &round, &mut draft);
            answer.openings.clone_from(&draft.openings);
            answer.lower_bound = draft.lower_bound;
            let found = searched?;
            budget.spend(round.spent() as usize)?;
            budget.report(None, draft.lower_bound.unwrap_or(0).into());

            self.walks.follow(&self.building, &draft.plan, budget)?;
            let overloaded = overload::find(
                &self.building,
                survey,
                &draft.plan,
                &self.walks,
                &self.gated,
                budget,
            )?;
            if overloaded.is_empty() {
                *answer = draft;
                return Ok(found);
            }
            drop((draft, found));
            let mut openings = self.building.openings.clone();
            for narrowing in overloaded {
                self.gated.insert(narrowing);
                openings.push(map.opening(&survey.narrowings[narrowing]));
            }
            self.walks = Walks::new(budget);
            self.building = Building::new(question, openings, &mut self.cache, budget)?;
        }
    }
}
