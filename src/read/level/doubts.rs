//! Collects what the reading of a level is unsure of. Doubts of one sort are counted, and told once.

use rustc_hash::FxHashMap;

use crate::base::text::thousands;
use crate::base::{Held, Limited};
use crate::map::{Doubt, Location, Pos, Unclear};

/// A doubt with its words, here and again as a finding.
const BYTES_A_DOUBT: usize = 1024;

/// Where a doubt arises.
#[derive(Clone)]
pub(super) struct Spot {
    pub at: Option<Pos>,
    pub location: Location,
}

pub(super) struct Doubts {
    /// Each with the times that it has come up.
    list: Vec<(Doubt, u64)>,
    by_topic: FxHashMap<(Unclear, String), usize>,
    memory: Held,
}

impl Doubts {
    pub(super) fn new(memory: Held) -> Self {
        Self {
            list: Vec::new(),
            by_topic: FxHashMap::default(),
            memory,
        }
    }

    pub(super) fn add(&mut self, cause: Unclear, spot: Spot, message: String) -> Limited<()> {
        self.memory.grow(BYTES_A_DOUBT + message.len())?;
        self.list.push((
            Doubt {
                cause,
                at: spot.at,
                location: spot.location,
                message,
            },
            1,
        ));
        Ok(())
    }

    /// Adds the first doubt of a topic, and only counts the others.
    pub(super) fn count(
        &mut self,
        cause: Unclear,
        topic: &str,
        times: u64,
        spot: Spot,
        message: String,
    ) -> Limited<()> {
        let key = (cause, topic.to_owned());
        if let Some(&index) = self.by_topic.get(&key) {
            self.list[index].1 += times;
            return Ok(());
        }
        let index = self.list.len();
        self.add(cause, spot, message)?;
        self.list[index].1 = times;
        self.by_topic.insert(key, index);
        Ok(())
    }

    pub(super) fn into_list(self) -> Vec<Doubt> {
        let mut list = Vec::new();
        for (mut doubt, times) in self.list {
            if times > 1 {
                doubt.message += &format!(" ({} more like it)", thousands(times - 1));
            }
            list.push(doubt);
        }
        list.sort_by_key(|doubt| (doubt.cause, doubt.at.map(Pos::reading_order)));
        list
    }
}
