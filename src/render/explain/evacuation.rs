//! The names, warnings and proof of an evacuation, in words.

use rustc_hash::FxHashMap;

use super::{describe, write_each};
use crate::budget::{Budget, Limited};
use crate::evacuate::audit::POINT_LIKE;
use crate::map::{Map, Pos};
use crate::text::{capitalised, counted, decimal, listed, thousands};
use crate::{Concern, Evacuation, Proof, Warning};

/// What the time is, and is not. Every report says it.
pub(crate) const CAVEAT: &str = "This is the optimum of a flow model with perfect guidance and no reaction time. It is not a prediction, and not a code-compliance result.";

/// The places or cells that one sentence names.
const MOST_NAMED: usize = 4;

pub(crate) fn evacuation(map: &Map, answer: &mut Evacuation, budget: &Budget) {
    answer.caveat = CAVEAT.to_owned();
    write_each(&mut answer.audit, budget, |warning| {
        warning.message = warning_sentence(map, warning)
    });
    answer.warnings = answer
        .audit
        .iter()
        .map(|warning| warning.message.clone())
        .collect();
    if answer.places.is_empty() {
        return;
    }
    // Without the count of labels, each name has its position, and so is still clear.
    let names = Names::of(map, budget).unwrap_or_else(|_| Names::unsure(map));
    write_each(&mut answer.places, budget, |place| {
        place.name = names.passage(place.at, place.to)
    });
    if let (Some(proof), Some(time)) = (&mut answer.proof, answer.time) {
        proof.summary = if proof.windows.is_empty() {
            distance_summary(proof, time)
        } else {
            bottleneck_summary(proof, &names)
        };
    }
}

fn warning_sentence(map: &Map, warning: &Warning) -> String {
    let subject = capitalised(&describe(map, warning.at));
    match warning.concern {
        Concern::LongPlace { metres } => format!(
            "{subject}: {} m long or deep, over {POINT_LIKE} m. A place is crossed for free, so the time may be too short.",
            decimal(metres)
        ),
        Concern::StairsLeadNowhere => format!(
            "{subject}: no stairs on the same cells of the floor above or below, so they lead nowhere."
        ),
    }
}

/// Names places by their labels, with a position where the label alone would not say which.
struct Names<'a> {
    map: &'a Map,
    /// How many places have each label, on the whole map and on each floor.
    namesakes: FxHashMap<(&'a str, Option<u32>), usize>,
}

impl<'a> Names<'a> {
    fn unsure(map: &'a Map) -> Self {
        Self {
            map,
            namesakes: FxHashMap::default(),
        }
    }

    fn of(map: &'a Map, budget: &Budget) -> Limited<Self> {
        let mut names = Self::unsure(map);
        if map.tiles.iter().all(|tile| tile.label.is_none()) {
            return Ok(names);
        }
        let places = map.places(budget)?;
        for cell in places.ids().map(|place| places.first(place)) {
            if let Some(label) = &map.tile(cell).label {
                for floor in [None, Some(map.pos(cell).floor)] {
                    *names.namesakes.entry((label, floor)).or_default() += 1;
                }
            }
        }
        Ok(names)
    }

    /// `the east exit`, `the gate at 3,4`, `the north stairs from floor 1`.
    fn passage(&self, at: Pos, to: Option<Pos>) -> String {
        let Some(cell) = self.map.cell_at(at) else {
            return String::new();
        };
        // A flight's name says its floor, so only that floor's labels can be mixed up with it.
        let floor = to.map(|_| at.floor);
        let label = self.map.tile(cell).label.as_deref();
        let is_unique = label.is_some_and(|label| self.namesakes.get(&(label, floor)) == Some(&1));
        let name = self.map.name(cell);
        let Some(to) = to else {
            return if is_unique {
                name
            } else {
                self.map.describe(cell)
            };
        };
        let position = if is_unique {
            String::new()
        } else {
            format!(" at {},{}", at.x, at.y)
        };
        let up = if to.floor > at.floor { "up " } else { "" };
        format!("{name}{position} {up}from floor {}", at.floor)
    }
}

fn bottleneck_summary(proof: &Proof, names: &Names<'_>) -> String {
    let windows = &proof.windows;
    let subject = listed(
        windows
            .iter()
            .map(|window| names.passage(window.at, window.to)),
        MOST_NAMED,
    );
    let first = windows.iter().map(|window| window.first).min().unwrap_or(0);
    let last = windows.iter().map(|window| window.last).max().unwrap_or(0);
    let is_plural = windows.len() > 1 || windows[0].to.is_some();
    let (is, it, them) = if is_plural {
        ("are", "they", "them")
    } else {
        ("is", "it", "it")
    };
    let need = if proof.people == 1 { "needs" } else { "need" };
    format!(
        "{} {is} the bottleneck: between {} s and {} s {it} can pass only {} of the {} who {need} {them}.",
        capitalised(&subject),
        thousands(first.into()),
        thousands(last.into()),
        thousands(proof.capacity),
        counted(proof.people, "person", "people"),
    )
}

fn distance_summary(proof: &Proof, time: u32) -> String {
    let starts = &proof.starts;
    let cells = if starts.len() > MOST_NAMED {
        format!(
            "{} cells, the first at {},",
            thousands(starts.len() as u64),
            starts[0]
        )
    } else {
        listed(starts.iter().map(|at| format!("({at})")), MOST_NAMED)
    };
    format!(
        "Distance sets the time: from {cells} even the fastest way out, with no queue, takes {} s.",
        thousands(time.into())
    )
}
