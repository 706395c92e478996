//! Drops legs that no plan needs. Each rule swaps a stretch of a way for one that is no slower and passes no new
//! limit, so plans and cuts of the thinner network hold for the whole.

use index_vec::{IndexVec, index_vec};

use super::network::{Link, LinkId, Network, NodeId};
use crate::base::{Budget, Limited, Lists};
use crate::map::Tick;

/// From the start of a leg, the time to each node by one leg.
type Direct = IndexVec<NodeId, Tick>;

impl Network {
    pub(crate) fn drop_needless_legs(&mut self, budget: &Budget) -> Limited<()> {
        let leads_out = self
            .links
            .iter()
            .map(|link| self.nodes[link.to].to_go != Tick::NEVER)
            .collect();
        self.keep_links(&leads_out, budget)?;
        self.drop_legs_where(Self::gate_leads_nowhere_new, budget)?;
        let from_landings = self.legs_from_landings(budget)?;
        let is_needless = |network: &Self, leg: &Link, direct: &Direct| {
            network.is_as_fast_by_a_landing(leg, direct, from_landings.of(leg.to))
        };
        self.drop_legs_where(is_needless, budget)
    }

    /// The legs into each node that begin where others end, which is at a landing. Those from gates are left out, as
    /// an exit may have thousands.
    fn legs_from_landings(&self, budget: &Budget) -> Limited<Lists<NodeId, LinkId>> {
        let mut into = Lists::new(self.nodes.len(), budget)?;
        for (id, link) in self.links.iter_enumerated() {
            if link.is_leg && link.from == NodeId::of_station(self.nodes[link.from].station) {
                into.push(link.to, id);
            }
        }
        Ok(into)
    }

    /// A leg to a gate is needless if all that lies beyond is no further by a leg straight there.
    fn gate_leads_nowhere_new(&self, leg: &Link, direct: &Direct) -> bool {
        let Some(&passage) = self.outgoing[leg.to].first() else {
            return false;
        };
        let far_side = self.links[passage].to;
        if self.nodes[far_side].station != self.nodes[leg.to].station {
            return false;
        }
        let home = NodeId::of_station(self.nodes[leg.from].station);
        for next in self.legs_from(far_side) {
            if next.to != home && direct[next.to] > leg.delay + next.delay {
                return false;
            }
        }
        true
    }

    /// A leg is needless if it is no faster than two shorter ones by way of a landing, which has no limit.
    fn is_as_fast_by_a_landing(&self, leg: &Link, direct: &Direct, last_legs: &[LinkId]) -> bool {
        last_legs.iter().any(|&last| {
            let last = &self.links[last];
            let first = direct[last.from];
            let are_both_shorter = last.delay > Tick::ZERO && first > Tick::ZERO;
            are_both_shorter && first.saturating_add(last.delay) <= leg.delay
        })
    }

    fn legs_from(&self, node: NodeId) -> impl Iterator<Item = &Link> {
        let links = self.outgoing.of(node).iter().map(|&link| &self.links[link]);
        links.filter(|link| link.is_leg)
    }

    /// Fastest ways stay.
    fn drop_legs_where(
        &mut self,
        is_needless: impl Fn(&Self, &Link, &Direct) -> bool,
        budget: &Budget,
    ) -> Limited<()> {
        let mut is_kept: IndexVec<LinkId, bool> = index_vec![true; self.links.len()];
        let mut direct = self.table(Tick::NEVER);
        for (id, node) in self.nodes.iter_enumerated() {
            for leg in self.legs_from(id) {
                direct[leg.to] = leg.delay;
            }
            for &link in &self.outgoing[id] {
                if link != node.fastest && self.links[link].is_leg {
                    is_kept[link] = !is_needless(self, &self.links[link], &direct);
                    budget.step()?;
                }
            }
            for leg in self.legs_from(id) {
                direct[leg.to] = Tick::NEVER;
            }
        }
        self.keep_links(&is_kept, budget)
    }
}
