//! Picks the fewest places whose widening makes up for what each of some cuts lacks.

/// The most sets that are looked at before a greedy choice has to do. That takes a few milliseconds.
const MOST_NODES: usize = 20_000;

/// What a cut asks of a widening. Places are numbered from 0.
pub(crate) struct Demand {
    /// The people whom its windows do not pass.
    pub lacking: i64,
    /// How many more each place passes once it is wider, the most first. Rounding can make it fewer.
    pub gains: Vec<(usize, i64)>,
}

impl Demand {
    pub(crate) fn still_lacking(&self, chosen: &[usize]) -> i64 {
        let gained = self
            .gains
            .iter()
            .filter(|(place, _)| chosen.contains(place));
        self.lacking - gained.map(|&(_, gain)| gain).sum::<i64>()
    }

    fn helpers<'a>(&'a self, chosen: &'a [usize]) -> impl Iterator<Item = (usize, i64)> + 'a {
        self.gains
            .iter()
            .copied()
            .filter(|&(place, gain)| gain > 0 && !chosen.contains(&place))
    }
}

pub(crate) struct Cover {
    /// In order.
    pub places: Vec<usize>,
    pub is_smallest: bool,
}

struct CoverSearch<'a> {
    demands: &'a [Demand],
    known: &'a [Vec<usize>],
    chosen: Vec<usize>,
    nodes: usize,
}

/// A set that meets every demand, with as few places as can be found. It is `None` if there is none.
pub(crate) fn smallest(demands: &[Demand]) -> Option<Cover> {
    let greedy = greedy(demands)?;
    let mut search = CoverSearch {
        demands,
        known: &[],
        chosen: Vec::new(),
        nodes: 0,
    };
    for size in 1..greedy.len() {
        if search.extend_to(size) {
            return Some(Cover {
                places: sorted(&search.chosen),
                is_smallest: true,
            });
        }
    }
    Some(Cover {
        places: greedy,
        is_smallest: search.nodes <= MOST_NODES,
    })
}

/// Another set that meets every demand, and is as small as the known ones.
pub(crate) fn another(demands: &[Demand], known: &[Vec<usize>]) -> Option<Vec<usize>> {
    let mut search = CoverSearch {
        demands,
        known,
        chosen: Vec::new(),
        nodes: 0,
    };
    search
        .extend_to(known[0].len())
        .then(|| sorted(&search.chosen))
}

fn sorted(places: &[usize]) -> Vec<usize> {
    let mut places = places.to_vec();
    places.sort_unstable();
    places
}

fn first_unmet<'a>(demands: &'a [Demand], chosen: &[usize]) -> Option<&'a Demand> {
    demands
        .iter()
        .find(|demand| demand.still_lacking(chosen) > 0)
}

fn greedy(demands: &[Demand]) -> Option<Vec<usize>> {
    let mut chosen = Vec::new();
    while let Some(demand) = first_unmet(demands, &chosen) {
        let (place, _) = demand.helpers(&chosen).next()?;
        chosen.push(place);
    }
    Some(sorted(&chosen))
}

impl CoverSearch<'_> {
    /// Any set that meets a demand has one more of the places that help it, so it is enough to try those.
    fn extend_to(&mut self, size: usize) -> bool {
        self.nodes += 1;
        let Some(demand) = first_unmet(self.demands, &self.chosen) else {
            return !self.known.contains(&sorted(&self.chosen));
        };
        let helpers: Vec<(usize, i64)> = demand.helpers(&self.chosen).collect();
        // Even the best that there is still room for may not be enough.
        let best: i64 = helpers
            .iter()
            .take(size - self.chosen.len())
            .map(|&(_, gain)| gain)
            .sum();
        if best < demand.still_lacking(&self.chosen) {
            return false;
        }
        for (place, _) in helpers {
            if self.nodes > MOST_NODES {
                return false;
            }
            self.chosen.push(place);
            if self.extend_to(size) {
                return true;
            }
            self.chosen.pop();
        }
        false
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn it_finds_fewer_places_than_a_greedy_choice() {
        let demand = |gains: &[(usize, i64)]| Demand {
            lacking: 2,
            gains: gains.to_vec(),
        };
        let demands = [demand(&[(0, 3), (2, 2)]), demand(&[(1, 3), (2, 2), (3, 2)])];
        assert_eq!(greedy(&demands), Some(vec![0, 1]));
        let cover = smallest(&demands).unwrap();
        assert_eq!((cover.places, cover.is_smallest), (vec![2], true));
        assert_eq!(another(&demands, &[vec![2]]), None);
        assert!(smallest(&[demand(&[(0, 1)])]).is_none());
    }
}
