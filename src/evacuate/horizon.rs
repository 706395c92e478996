//! Finds the least horizon by which a flow gets everyone out, and the cut that rules out one tick less.

use super::MAX_TICKS;
use super::crowd::Crowd;
use super::flow::Flow;
use super::network::Network;
use super::proof::Cut;
use crate::budget::{Budget, Limited};

/// What is known so far.
pub(super) struct Bracket<'a> {
    /// No horizon before this one is enough.
    pub least: u32,
    /// The cut at the horizon before `least`, once there is one.
    pub cut: Option<Cut>,
    /// A horizon that is enough.
    pub enough: Option<u32>,
    /// The flow that shows it, unless everyone's own way does.
    pub flow: Option<Flow<'a>>,
    /// Whether that flow was made for its horizon, and not kept from a shorter one.
    pub is_fresh: bool,
}

/// Closes the bracket, or raises `least` past the longest horizon.
pub(super) fn close<'a>(
    network: &'a Network,
    crowd: &'a Crowd,
    bracket: &mut Bracket<'a>,
    budget: &'a Budget<'a>,
) -> Limited<()> {
    if bracket.least <= crowd.longest_walk() {
        bracket.cut = bracket
            .least
            .checked_sub(1)
            .map(|horizon| Cut::of_walks(network, horizon));
    }
    let mut short: Option<Flow<'a>> = None;
    let mut horizon = if bracket.cut.is_some() {
        bracket.least
    } else {
        bracket.least.saturating_sub(1)
    };
    let (mut misses, mut overshoots) = (0u32, 0);
    while bracket.least <= MAX_TICKS
        && (bracket.enough != Some(bracket.least) || (bracket.cut.is_none() && bracket.least > 0))
    {
        budget.report(bracket.enough.map(f64::from), bracket.least.into());
        let from_scratch = short.is_none();
        let mut flow = match short.take() {
            Some(mut flow) => flow.extend_to(horizon).map(|()| flow)?,
            None => Flow::by_own_ways(network, crowd, horizon, budget)?,
        };
        let left = flow.fill()?;
        if left == 0 {
            (bracket.enough, bracket.flow, bracket.is_fresh) =
                (Some(horizon), Some(flow), from_scratch);
            overshoots += 1;
            horizon = if overshoots == 1 {
                horizon.saturating_sub(1)
            } else {
                bracket.least.midpoint(horizon)
            };
            continue;
        }
        let cut = Cut {
            horizon,
            dead_from: flow.dead_from.clone(),
        };
        // Doubling keeps a run of poor guesses short.
        let guess = cut
            .ticks_to_make_up(network, crowd, left)
            .max(1 << misses.saturating_sub(5).min(24));
        (bracket.least, bracket.cut, short, misses) =
            (horizon + 1, Some(cut), Some(flow), misses + 1);
        let ceiling = bracket.enough.map_or(MAX_TICKS, |enough| {
            if overshoots > 1 {
                bracket.least.midpoint(enough)
            } else {
                enough - 1
            }
        });
        horizon = horizon
            .saturating_add(guess)
            .min(ceiling)
            .max(bracket.least);
    }
    Ok(())
}

/// A flow that was kept from a shorter horizon has sent people round who now need not be, so this starts
/// afresh. If there is no time for that, the kept flow is optimal all the same.
pub(super) fn refresh<'a>(
    network: &'a Network,
    crowd: &'a Crowd,
    bracket: &mut Bracket<'a>,
    budget: &'a Budget<'a>,
) {
    if !bracket.is_fresh
        && let Ok(mut flow) = Flow::by_own_ways(network, crowd, bracket.least, budget)
        && flow.fill() == Ok(0)
    {
        bracket.flow = Some(flow);
    }
}
