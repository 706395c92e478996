//! What the reader of an editor's level was unsure of, and which of that a walk can come near.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Cell, Location, Map, Pos};
use crate::base::index_type;
use crate::base::text::thousands;

index_type!(
    /// Cells that hang together if every door is open and every step and jump can be made both ways.
    pub(crate) ZoneId
);

/// That of a wall.
pub(crate) const NO_ZONE: ZoneId = ZoneId::from_raw_unchecked(u32::MAX);

/// Something in an editor's level that an answer may rest on unseen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Doubt {
    /// What sort of thing it is.
    pub cause: Unclear,
    /// Its cell on the map, or the first of several.
    pub at: Option<Pos>,
    /// Where the editor shows it.
    pub location: Location,
    /// The doubt in words.
    pub message: String,
    /// A rule that settles it, as a rules file has it. Its kind is a guess.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
}

/// What a [`Doubt`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Unclear {
    /// There are no rules, so the level was read by guesses.
    Guessed,
    /// No rule matches an entity.
    Entity,
    /// No rule matches an IntGrid value, a glyph, or a tile that has a class or that only its number tells apart.
    Terrain,
    /// A tile has a collision shape that no rule asks about.
    CollisionShape,
    /// A rule matches nothing.
    UnusedRule,
    /// A portal or a button points at nothing, at several things, or at a cell that nobody can arrive on.
    Link,
    /// Two things, or two levels, cover each other.
    Overlap,
    /// A shape, a tile or a layer does not fit the cells.
    Approximated,
    /// An entity lies outside its level.
    OffTheMap,
    /// The defaults of a class, or the nodes of a scene, are in a file that was not found.
    ClassDefaults,
    /// No rule touches a layer of tiles.
    Layer,
    /// No rule asks about the value of a tile's property.
    Property,
    /// A hidden layer changes a cell, and no rule says whether it counts.
    HiddenLayer,
    /// A walk can leave the painted ground, and no rule says what an empty cell is.
    Unpainted,
    /// Tiles of a spending door touch, and their rule does not say whether they are one door.
    TouchingDoors,
}

/// A doubt, before it is known where the walker starts.
#[derive(Clone, Debug)]
pub(crate) struct Suspicion {
    pub doubt: Doubt,
    /// Those of one cause and topic are told once.
    pub topic: String,
    pub times: u64,
    /// Those that it lies in or beside. `None` if it may matter from anywhere.
    pub zones: Option<Vec<ZoneId>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Suspicions {
    pub list: Vec<Suspicion>,
    /// Empty if they are not known, or no suspicion has any.
    pub zones: IndexVec<Cell, ZoneId>,
}

impl Suspicions {
    pub(crate) fn add_for_all_zones(&mut self, doubt: Doubt) {
        self.list.push(Suspicion {
            topic: format!("{:?} {}", doubt.location.line, doubt.message),
            doubt,
            times: 1,
            zones: None,
        });
    }
}

impl Map {
    /// What the reader of an editor's level did not understand, but for what no walk from the start can come near.
    /// [`check`](fn@crate::check) makes a finding of each.
    pub fn doubts(&self) -> &[Doubt] {
        &self.provenance.doubts
    }

    /// Works the doubts out again, for the starts as they now are. No walk leaves the zone of its start, and what
    /// lies neither in it nor beside it could open no way into another.
    pub(crate) fn select_doubts(&mut self) {
        let Suspicions { list, zones } = &*self.provenance.suspicions;
        if list.is_empty() {
            return;
        }
        let mut walked: Vec<ZoneId> = self
            .starts()
            .filter_map(|start| zones.get(start).copied())
            .collect();
        walked.sort_unstable();
        let is_near = |suspicion: &&Suspicion| match &suspicion.zones {
            Some(zones) if !walked.is_empty() => {
                zones.iter().any(|zone| walked.binary_search(zone).is_ok())
            }
            _ => true,
        };
        let mut told: Vec<(&Doubt, u64)> = Vec::new();
        let mut by_topic = FxHashMap::default();
        for Suspicion {
            doubt,
            topic,
            times,
            ..
        } in list.iter().filter(is_near)
        {
            let index = *by_topic.entry((doubt.cause, topic)).or_insert(told.len());
            if index == told.len() {
                told.push((doubt, 0));
            }
            told[index].1 += times;
        }
        let mut doubts = Vec::new();
        for (doubt, times) in told {
            let mut doubt = doubt.clone();
            if times > 1 {
                doubt.message += &format!(" ({} more like it)", thousands(times - 1));
            }
            doubts.push(doubt);
        }
        doubts.sort_by_key(|doubt| (doubt.cause, doubt.at.map(Pos::reading_order)));
        self.provenance.doubts = doubts;
    }

    /// After a change that may have joined two zones, every doubt counts.
    pub(super) fn forget_zones(&mut self) {
        if !self.provenance.suspicions.zones.is_empty() {
            std::sync::Arc::make_mut(&mut self.provenance.suspicions).zones = IndexVec::new();
            self.select_doubts();
        }
    }
}
