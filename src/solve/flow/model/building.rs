//! A map in the form that the flows work on.

use std::borrow::Cow;

use super::crowd::Crowd;
use super::leg_cache::LegCache;
use super::legs::{self, Approaches};
use super::network::{Link, Network};
use super::{gather, keyed};
use crate::base::{Budget, Held, List, Result};
use crate::map::{Cell, Features, Map, Opening, Parts, PlaceId, Pos};
use crate::solve::flow::question::Question;
use crate::solve::keys::graph::locks::Locks;

pub(crate) struct Building<'a> {
    /// With a gate on each of the openings.
    pub map: Cow<'a, Map>,
    pub openings: Vec<Opening>,
    pub places: Parts<PlaceId>,
    pub network: Network,
    pub crowd: Crowd,
    _map_memory: Held,
}

impl<'a> Building<'a> {
    pub(crate) fn new(
        question: Question<'a>,
        mut openings: Vec<Opening>,
        cache: &mut LegCache,
        budget: &Budget,
    ) -> Result<Self> {
        let memory = budget.hold(if openings.is_empty() {
            0
        } else {
            question.map.bytes_of_a_copy()
        })?;
        let map = question.map.with_openings(&mut openings, budget)?;
        let mut locks = None;
        if map.uses(Features::DOORS) {
            locks = Some(Locks::new(&map, false, &[], budget)?);
        }
        let places = map.places(budget)?;
        let starts = List::collect(question.map.starts(), budget)?;
        let approaches = match locks {
            Some(locks) => keyed::approaches(&map, &places, &starts, locks, budget)?,
            None => legs::approaches(&map, &places, &starts, cache, budget)?,
        };
        let network = Network::new(&map, &places, &approaches, budget)?;
        let cohorts = question.map.cohorts(budget)?;
        let crowd = gather::gather(&cohorts, &approaches, &network, budget)?;
        Ok(Self {
            map,
            openings,
            places,
            network,
            crowd,
            _map_memory: memory,
        })
    }

    /// One with no openings, in which people have only these legs.
    pub(crate) fn with_legs(
        question: Question<'a>,
        places: Parts<PlaceId>,
        approaches: &Approaches,
        budget: &Budget,
    ) -> Result<Self> {
        let map = question.map;
        let network = Network::new(map, &places, approaches, budget)?;
        let crowd = gather::gather(&map.cohorts(budget)?, approaches, &network, budget)?;
        Ok(Self {
            map: Cow::Borrowed(map),
            openings: Vec::new(),
            places,
            network,
            crowd,
            _map_memory: budget.hold_nothing(),
        })
    }

    /// The first cell of the place whose fields a passage goes by: its gate or exit, or a flight's upper landing.
    pub(crate) fn owner(&self, passage: &Link) -> Cell {
        let (from, to) = self.network.ends(passage);
        self.places.first(to.map_or(from, |to| to.max(from)))
    }

    /// A cell of a passage's place and, for a flight, of the landing that it leads to.
    pub(crate) fn ends(&self, passage: &Link) -> (Pos, Option<Pos>) {
        let position = |place: PlaceId| self.map.pos(self.places.first(place));
        let (from, to) = self.network.ends(passage);
        (position(from), to.map(position))
    }
}
