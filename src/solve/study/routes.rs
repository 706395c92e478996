//! The fastest way on from each node, for one class of people who know what has closed by some tick.

use super::course::Course;
use super::people::Class;
use super::spaces::SpaceId;
use crate::base::{Budget, Limited, List, Lists, Table};
use crate::map::{Aid, Tick};
use crate::solve::flow::model::crowd::Arrival;
use crate::solve::flow::model::network::{Link, LinkId, Network, NodeId};

/// A refuge counts as so many ticks away, so that it is chosen only by who has no way out.
const TO_A_REFUGE: Tick = Tick(Tick::LONGEST.0 / 2);

/// What a walker does from one queue to the next: a passage, a leg, or a gate and the leg beyond it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Move {
    pub passage: Option<LinkId>,
    pub to: NodeId,
    /// The space that it is made in. Through an exit there is none.
    pub space: Option<SpaceId>,
    pub gait: Gait,
    /// What it takes with no crowd: those ticks that go by the gait, and those that do not.
    pub ticks: u32,
    pub fixed: u32,
    pub closes: Tick,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gait {
    Level,
    Stairs,
}

pub(super) struct Routes {
    /// The fastest from each node, and then those to the other lanes of the same opening. There is none where there is
    /// no way out.
    pub moves: Lists<NodeId, Move>,
    /// The time to go, the exit and the gates on the way: the order in which ways are preferred.
    ranks: Table<NodeId, (Tick, NodeId, u32)>,
}

impl Routes {
    /// `is_full` tells the refuges that are known to have no room.
    pub(super) fn new(
        course: &Course<'_>,
        class: Class,
        known_by: Tick,
        is_full: impl Fn(LinkId) -> bool,
        budget: &Budget,
    ) -> Limited<Self> {
        let built = &course.building.network;
        let weighed = built.links.iter_enumerated().map(|(id, &link)| Link {
            delay: link.delay
                + if is_full(id) {
                    Tick::TOO_LONG
                } else {
                    penalty(course, class, known_by, id)
                },
            ..link
        });
        let network = built.with_links(List::collect(weighed, budget)?.into(), budget)?;
        let ranks = network
            .nodes
            .iter()
            .map(|node| (node.to_go, node.exit, node.gates));
        let mut routes = Self {
            moves: Lists::new(network.nodes.len(), budget)?,
            ranks: List::collect(ranks, budget)?.into(),
        };
        for node in network.nodes.indices().take(course.building.stations.len()) {
            if routes.to_go(node).is_some() {
                routes.add_moves(course, &network, node);
                budget.step()?;
            }
        }
        Ok(routes)
    }

    fn add_moves(&mut self, course: &Course<'_>, network: &Network, node: NodeId) {
        let first = network.nodes[node].fastest;
        let (passage, from) = match network.links[first] {
            Link { is_leg: true, .. } => (None, node),
            Link { to, .. } if network.nodes[to].station == network.nodes[node].station => {
                (Some(first), to)
            }
            _ => return self.moves.push(node, Move::by_passage(course, first)),
        };
        let fastest = network.nodes[from].fastest;
        self.moves
            .push(node, Move::by_leg(course, passage, fastest));
        let opening = course.abreast[network.links[fastest].to];
        for &id in network.outgoing.of(from) {
            let leg = &network.links[id];
            // As each move leaves less to go, nobody walks in a ring.
            let is_progress = network.nodes[leg.to].to_go < network.nodes[node].to_go;
            if id != fastest
                && course.abreast[leg.to] == opening
                && is_progress
                && leg.delay < Tick::LONGEST
            {
                self.moves.push(node, Move::by_leg(course, passage, id));
            }
        }
    }

    /// `None` if there is no way out.
    #[inline]
    pub(super) fn to_go(&self, node: NodeId) -> Option<Tick> {
        Some(self.ranks[node].0).filter(|&to_go| to_go < Tick::TOO_LONG)
    }

    /// Of some legs from one spot, the one that begins the fastest way out.
    pub(super) fn fastest_of(&self, legs: impl Iterator<Item = Arrival>) -> Option<Arrival> {
        let leading_out = legs.filter(|leg| self.to_go(leg.node).is_some());
        leading_out.min_by_key(|leg| {
            let (to_go, exit, gates) = self.ranks[leg.node];
            (leg.tick + to_go, exit, gates)
        })
    }
}

/// What a link counts for beyond its time.
fn penalty(course: &Course<'_>, class: Class, known_by: Tick, id: LinkId) -> Tick {
    let network = &course.building.network;
    let ground = course.ground[id];
    let is_other_exit = class.exit.is_some_and(|exit| {
        let cells = &course.site.people.exits[usize::from(exit)];
        network.links[id].to == network.outside()
            && cells.binary_search(&course.owner(id).cell()).is_err()
    });
    let is_for_others = if class.is_step_free {
        ground.has_steps
    } else {
        ground.aid.is_some()
    };
    if ground.closes <= known_by || is_other_exit || is_for_others {
        Tick::TOO_LONG
    } else if let Some(Aid::Refuge(_)) = ground.aid {
        TO_A_REFUGE
    } else {
        Tick::ZERO
    }
}

impl Move {
    /// A flight or an exit.
    fn by_passage(course: &Course<'_>, id: LinkId) -> Self {
        let (link, ground) = (course.building.network.links[id], course.ground[id]);
        let is_walked = ground.space.is_some() || ground.has_steps;
        Self {
            passage: Some(id),
            to: link.to,
            space: ground.space,
            gait: Gait::Stairs,
            ticks: if is_walked { link.delay.0 } else { 0 },
            fixed: if is_walked { 0 } else { link.delay.0 },
            closes: ground.closes,
        }
    }

    fn by_leg(course: &Course<'_>, gate: Option<LinkId>, id: LinkId) -> Self {
        let (link, ground) = (course.building.network.links[id], course.ground[id]);
        let arrival = Arrival {
            node: link.to,
            tick: link.delay,
        };
        Self {
            passage: gate,
            closes: gate.map_or(ground.closes, |gate| {
                course.ground[gate].closes.min(ground.closes)
            }),
            ..Self::walk(course, arrival, ground.space)
        }
    }

    /// One that nothing holds up. The time of the arrival includes the wait at an exit.
    #[inline]
    pub(super) fn walk(course: &Course<'_>, arrival: Arrival, space: Option<SpaceId>) -> Self {
        let wait = course.building.network.nodes[arrival.node].wait;
        Self {
            passage: None,
            to: arrival.node,
            space,
            gait: Gait::Level,
            ticks: (arrival.tick - wait).0,
            fixed: wait.0,
            closes: Tick::NEVER,
        }
    }
}
