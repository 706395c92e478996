//! Verifies routes, and the witnesses of checks.

use std::rc::Rc;

use super::walker::{Bag, Game};
use super::{Checked, Halt, check_deadline, require};
use crate::budget::Budget;
use crate::map::{Cell, Kind, Map, Pos};
use crate::text::{counted, decimal};
use crate::{Goal, Options, Report, Route, Rule, Status};

/// Walks a path, and calls `before_step` with each state that a step leaves. Returns the seconds.
fn replay(
    game: &Game<'_>,
    path: &[Pos],
    cell: &mut Cell,
    bag: &mut Rc<Bag>,
    mut before_step: impl FnMut(Cell, &Rc<Bag>),
) -> Checked<f64> {
    let map = game.map;
    require!(
        path.first() == Some(&map.pos(*cell)),
        "the path does not begin at {}, where the walker stands",
        map.pos(*cell)
    );
    let mut seconds = 0.0;
    let mut rest = path.iter().enumerate().skip(1);
    while let Some((index, &at)) = rest.next() {
        let refuse = |why: &str| {
            Halt::False(format!(
                "position {index} of the path goes from {} to {at}: {why}",
                path[index - 1]
            ))
        };
        let to = map
            .cell_at(at)
            .ok_or_else(|| refuse("that is off the map"))?;
        before_step(*cell, bag);
        let (landing, takes) = game.step(*cell, to, bag).map_err(refuse)?;
        if matches!(map.kind(to), Kind::Portal { .. })
            && rest.next().map(|(_, &next)| next) != Some(map.pos(landing))
        {
            return Err(refuse(
                "that is a portal, and its target does not come next",
            ));
        }
        (*cell, seconds) = (landing, seconds + takes);
    }
    Ok(seconds)
}

fn is_same_time(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-6 + 1e-10 * a.abs()
}

pub(super) fn route(
    map: &Map,
    route: &Route,
    options: &Options,
    budget: &Budget<'_>,
) -> Checked<String> {
    let (game, mut cells) = (Game::new(map, route.goal), map.starts());
    require!(
        options.goal.is_none_or(|goal| goal == route.goal),
        "the result is for another goal"
    );
    require!(
        cells.len() == 1 || (cells.len() > 1 && route.goal == Goal::Keys),
        "this goal does not fit the {} people on the map",
        cells.len()
    );
    let mut bag = game.first_bag(&cells);
    let turns: Vec<_> = route
        .turns()
        .into_iter()
        .filter(|(_, path)| !path.is_empty())
        .collect();
    let Some(claimed) = route.time else {
        require!(
            matches!(route.status, Status::Impossible | Status::Unknown) && turns.is_empty(),
            "the result has no time, but a path or a status that needs one"
        );
        let can_win = if route.status == Status::Impossible {
            game.can_win(&cells, &bag, budget)?
        } else {
            None
        };
        require!(
            can_win != Some(true),
            "the result says impossible, but a walk reaches the goal"
        );
        let nothing = || {
            Halt::Open(
                "The result has no route to replay, and there are too many states to try them all."
                    .to_owned(),
            )
        };
        return can_win
            .map(|_| "Every state was tried, and none reaches the goal.".to_owned())
            .ok_or_else(nothing);
    };
    require!(
        matches!(
            route.status,
            Status::Optimal | Status::Late | Status::Feasible
        ),
        "the result has a time, but a status that has none"
    );
    require!(
        cells.len() > 1 || turns.len() == 1,
        "the result has a time, but not one path"
    );
    let mut seconds = 0.0;
    for (person, path) in turns {
        require!(person < cells.len(), "there is no person {person}");
        seconds += replay(&game, path, &mut cells[person], &mut bag, |_, _| {})?;
    }
    require!(
        game.is_won(cells[0], &bag),
        "the walk ends at {} without reaching the goal",
        map.pos(cells[0])
    );
    let exit = map.tile(cells[0]).exit.filter(|_| route.goal != Goal::Keys);
    seconds += exit.map_or(0.0, |exit| f64::from(exit.wait + exit.transit));
    require!(
        is_same_time(seconds, claimed),
        "the walk takes {}, not {}",
        decimal(seconds),
        decimal(claimed)
    );
    let fits = |bound: f64| {
        is_same_time(bound, claimed) || (route.status == Status::Feasible && bound < claimed)
    };
    require!(
        route.lower_bound.is_none_or(fits),
        "the lower bound does not fit the time and the status"
    );
    check_deadline(map, options, route.before, route.status, claimed)?;
    Ok(format!(
        "The walk keeps every rule, reaches the goal and takes {}. This checks the walk and its time, not that it is least.",
        decimal(claimed)
    ))
}

pub(super) fn report(
    map: &Map,
    report: &Report,
    options: &Options,
    budget: &Budget<'_>,
) -> Checked<String> {
    let goal = report.goal.or(options.goal).unwrap_or(if map.has_exit() {
        Goal::Exit
    } else {
        Goal::Keys
    });
    require!(
        options.goal.is_none_or(|asked| asked == goal),
        "the result is for another goal"
    );
    let (game, starts) = (Game::new(map, goal), map.starts());
    require!(
        starts.len() == 1,
        "a check is for one walker, and the map has {}",
        starts.len()
    );
    let first_bag = game.first_bag(&starts);
    let (mut witnesses, mut is_settled) = (0, true);
    let mut confirm = |cell: Cell, bag: &Rc<Bag>, expected: bool, otherwise: &str| {
        let found = game.can_win(&[cell], bag, budget)?;
        is_settled &= found.is_some();
        require!(found != Some(!expected), "{otherwise}");
        Ok(())
    };
    for finding in &report.findings {
        require!(
            finding.rule != Rule::Unbeatable || report.beatable == Some(false),
            "the level is called unbeatable, and also not"
        );
        require!(
            finding.rule != Rule::Softlock || finding.witness.is_some() || report.stopped.is_some(),
            "a softlock has no witness"
        );
        let Some(witness) = finding
            .witness
            .as_ref()
            .filter(|_| finding.rule == Rule::Softlock)
        else {
            continue;
        };
        let (mut cell, mut bag) = (starts[0], Rc::clone(&first_bag));
        let (mut previous, mut passes_goal) = (None, false);
        replay(&game, witness, &mut cell, &mut bag, |cell, bag| {
            passes_goal |= game.is_won(cell, bag)
                && !(goal != Goal::Keys && map.tile(cell).exit.is_some_and(|exit| exit.crossable));
            previous = Some((cell, Rc::clone(bag)));
        })?;
        require!(
            !passes_goal,
            "the witness reaches the goal, which ends the game"
        );
        let (before, bag_before) =
            previous.ok_or_else(|| Halt::False("the witness has no step".to_owned()))?;
        confirm(
            cell,
            &bag,
            false,
            "the goal can still be reached where the witness ends",
        )?;
        confirm(
            before,
            &bag_before,
            true,
            "the game is lost before the last step of the witness",
        )?;
        witnesses += 1;
    }
    let Some(beatable) = report.beatable else {
        return Err(Halt::Open("The result has no verdict to check.".to_owned()));
    };
    confirm(
        starts[0],
        &first_bag,
        beatable,
        if beatable {
            "no walk reaches the goal"
        } else {
            "a walk reaches the goal"
        },
    )?;
    let replayed = counted(witnesses, "witness was", "witnesses were");
    let confirmed = match (is_settled, witnesses) {
        (true, 0) => "a search of the states agrees on whether the level can be won",
        (true, _) => {
            "a search of the states agrees that the level can be won and that the last step loses it"
        }
        (false, 0) => {
            return Err(Halt::Open(
                "The result has no witness to replay, and there are too many states to try them all.".to_owned(),
            ));
        }
        (false, _) => "there are too many states to confirm that the last step loses the game",
    };
    Ok(format!(
        "{replayed} replayed, and {confirmed}. This does not check the time, the warnings and notes, or that no finding is missing."
    ))
}
