//! Verifies routes, and the witnesses of checks.

use super::walker::{Game, State};
use super::{Checked, Halt, check_deadline, require, rules};
use crate::answer::{Report, Route, Rule, Status};
use crate::base::text::{counted, decimal};
use crate::base::{Budget, Goal, List, Options};
use crate::map::{Direction, Map, Pos};

/// Walks a path, and calls `before_step` with each state that a step leaves. Returns the seconds.
fn replay(
    game: &Game<'_>,
    state: &mut State,
    walker: usize,
    path: &[Pos],
    mut before_step: impl FnMut(&State),
) -> Checked<f64> {
    let map = game.map;
    let standing = map.pos(state.cells[walker]);
    require!(
        path.first() == Some(&standing),
        "the path does not begin at {standing}, where the walker stands"
    );
    let mut seconds = 0.0;
    let mut index = 1;
    while let Some(&at) = path.get(index) {
        let refuse = |why: &str| {
            Halt::False(format!(
                "position {index} of the path goes from {} to {at}: {why}",
                path[index - 1]
            ))
        };
        let to = map
            .cell_at(at)
            .ok_or_else(|| refuse("that is off the map"))?;
        before_step(state);
        seconds += game.step(state, walker, to).map_err(refuse)?;
        if let Some(target) = rules::at(map, to).jumps_to {
            if path.get(index + 1) != Some(&map.pos(target)) {
                return Err(refuse(
                    "that is a portal, and its target does not come next",
                ));
            }
            index += 1;
        }
        index += 1;
    }
    Ok(seconds)
}

fn ends_at_an_exit(goal: Goal) -> bool {
    match goal {
        Goal::Exit | Goal::All => true,
        Goal::Keys | Goal::Plates | Goal::Return => false,
    }
}

/// The chosen steps of a path that is known to keep the rules, in Sokoban's letters. A flight of stairs has none.
fn lurd_of(game: &Game<'_>, mut state: State, path: &[Pos]) -> Option<String> {
    let map = game.map;
    let mut letters = String::new();
    let mut cells = path.iter().skip(1).filter_map(|&at| map.cell_at(at));
    while let Some(to) = cells.next() {
        let letter = match rules::heading(map, state.cells[0], to)? {
            Direction::West => 'l',
            Direction::North => 'u',
            Direction::East => 'r',
            Direction::South => 'd',
        };
        if state.has_block(to) {
            letters.push(letter.to_ascii_uppercase());
        } else if !state.is_forced() {
            letters.push(letter);
        }
        game.step(&mut state, 0, to).ok()?;
        if rules::at(map, to).jumps_to.is_some() {
            cells.next();
        }
    }
    Some(letters)
}

/// A result from another program may have six decimals, and a long sum its own rounding.
fn is_same_time(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-6 + 1e-10 * a.abs()
}

pub(super) fn route(
    map: &Map,
    route: &Route,
    options: &Options,
    budget: &Budget,
) -> Checked<String> {
    require!(
        options.goal.is_none_or(|goal| goal == route.goal),
        "the result is for another goal"
    );
    require!(route.goal != Goal::Return, "no route has that goal");
    let starts = List::collect(map.starts(), budget)?;
    let people = starts.len();
    require!(
        people == 1 || (people > 1 && route.goal == Goal::Keys),
        "this goal does not fit the {people} people on the map"
    );
    let game = Game::new(map, route.goal, budget)?;
    let mut state = game.first_state(&starts);
    let mut turns = route.turns();
    turns.retain(|turn| !turn.path.is_empty());
    let Some(claimed) = route.time else {
        require!(
            matches!(route.status, Status::Impossible | Status::Unknown) && turns.is_empty(),
            "the result has no time, but a path or a status that needs one"
        );
        return no_route(&game, &state, route.status, budget);
    };
    require!(
        matches!(
            route.status,
            Status::Optimal | Status::Late | Status::Feasible
        ),
        "the result has a time, but a status that has none"
    );
    require!(
        people > 1 || turns.len() == 1,
        "the result has a time, but not one path"
    );

    let mut seconds = 0.0;
    for turn in turns {
        require!(turn.person < people, "there is no person {}", turn.person);
        budget.steps(turn.path.len())?;
        seconds += replay(&game, &mut state, turn.person, turn.path, |_| {})?;
    }
    let end = state.cells[0];
    require!(
        game.is_won(&state),
        "the walk ends at {} without reaching the goal",
        map.pos(end)
    );
    seconds += game.time_to_leave(&state);
    require!(
        is_same_time(seconds, claimed),
        "the walk takes {}, not {}",
        decimal(seconds),
        decimal(claimed)
    );
    if let (Some(lurd), Some(path)) = (&route.lurd, &route.path) {
        require!(
            lurd_of(&game, game.first_state(&starts), path).as_ref() == Some(lurd),
            "the LURD text is not that of the path"
        );
    }
    let fits = |bound: f64| {
        is_same_time(bound, claimed) || (route.status == Status::Feasible && bound < claimed)
    };
    require!(
        route.lower_bound.is_none_or(fits),
        "the lower bound does not fit the time and the status"
    );
    check_deadline(map, options, route.before, route.status, claimed)?;
    Ok(format!(
        "The walk keeps every rule, reaches the goal and takes {}. This checks the walk and its time, not that it is least or that its lower bound holds.",
        decimal(claimed)
    ))
}

fn no_route(game: &Game<'_>, first: &State, status: Status, budget: &Budget) -> Checked<String> {
    let can_win = if status == Status::Impossible {
        game.can_win(first, budget)?
    } else {
        None
    };
    match can_win {
        Some(true) => Err(Halt::False(
            "the result says impossible, but a walk reaches the goal".to_owned(),
        )),
        Some(false) => Ok("Every state was tried, and none reaches the goal.".to_owned()),
        None => Err(Halt::Open(
            "The result has no route to replay, and there are too many states to try them all."
                .to_owned(),
        )),
    }
}

/// Confirms the claims of a check by trying states.
struct ClaimChecker<'a> {
    game: Game<'a>,
    budget: &'a Budget,
    /// Whether the states have been few enough each time.
    is_settled: bool,
}

impl ClaimChecker<'_> {
    fn confirm(&mut self, state: &State, can_win: bool, otherwise: &str) -> Checked<()> {
        match self.game.can_win(state, self.budget)? {
            Some(found) => require!(found == can_win, "{otherwise}"),
            None => self.is_settled = false,
        }
        Ok(())
    }

    fn confirm_par(&mut self, first: &State, before: f64, is_late: bool) -> Checked<()> {
        let par = decimal(before);
        match self.game.can_win_before(first, before, self.budget)? {
            Some(true) => require!(!is_late, "a walk reaches the goal before {par}"),
            Some(false) => require!(is_late, "no walk reaches the goal before {par}"),
            None => self.is_settled = false,
        }
        Ok(())
    }

    /// A search that was cut short claims only that its witness ends in a lost state, and not that it `is_first`.
    fn confirm_witness(&mut self, first: &State, witness: &[Pos], is_first: bool) -> Checked<()> {
        let game = &self.game;
        let mut state = first.clone();
        let mut previous = None;
        let mut passes_goal = false;
        replay(game, &mut state, 0, witness, |state| {
            let exit = game.map.tile(state.cells[0]).exit;
            let may_walk_on = ends_at_an_exit(game.goal) && exit.is_some_and(|exit| exit.crossable);
            passes_goal |= game.is_won(state) && !may_walk_on && game.goal != Goal::Return;
            previous = Some(state.clone());
        })?;
        require!(
            !passes_goal,
            "the witness reaches the goal, which ends the game"
        );
        require!(
            !game.is_doomed(&state),
            "the witness ends in a death, which is no softlock"
        );
        let previous = previous.ok_or_else(|| Halt::False("the witness has no step".to_owned()))?;
        self.confirm(
            &state,
            false,
            "the goal can still be reached where the witness ends",
        )?;
        if !is_first {
            self.is_settled = false;
            return Ok(());
        }
        self.confirm(
            &previous,
            true,
            "the game is lost before the last step of the witness",
        )
    }
}

pub(super) fn report(
    map: &Map,
    report: &Report,
    options: &Options,
    budget: &Budget,
) -> Checked<String> {
    let default_goal = if map.has_exit() {
        Goal::Exit
    } else if !map.has_key()
        && map
            .cells_where(|tile| rules::of_tile(tile).plate.is_some())
            .next()
            .is_some()
    {
        Goal::Plates
    } else {
        Goal::Keys
    };
    let goal = report.goal.or(options.goal).unwrap_or(default_goal);
    require!(
        options.goal.is_none_or(|asked| asked == goal),
        "the result is for another goal"
    );
    let people = map.starts().count();
    require!(
        people == 1,
        "a check is for one walker, and the map has {people}"
    );
    let mut checker = ClaimChecker {
        game: Game::new(map, goal, budget)?,
        budget,
        is_settled: true,
    };
    let first = checker.game.first_state(&map.starts().collect::<Vec<_>>());

    let mut witnesses = 0;
    for finding in &report.findings {
        match (finding.rule, &finding.witness) {
            (Rule::Unbeatable, _) => require!(
                report.beatable == Some(false),
                "the level is called unbeatable, and also not"
            ),
            (Rule::Softlock, None) => {
                require!(report.stopped.is_some(), "a softlock has no witness")
            }
            (Rule::Softlock, Some(witness)) => {
                checker.confirm_witness(
                    &first,
                    witness,
                    !report.unsettled.contains(&Rule::Softlock),
                )?;
                witnesses += 1;
            }
            _ => {}
        }
    }
    let Some(beatable) = report.beatable else {
        return Err(Halt::Open("The result has no verdict to check.".to_owned()));
    };
    let otherwise = if beatable {
        "no walk reaches the goal"
    } else {
        "a walk reaches the goal"
    };
    checker.confirm(&first, beatable, otherwise)?;
    if let Some(before) = options.before.or(report.before)
        && beatable
        && !report.unsettled.contains(&Rule::Late)
    {
        let is_late = report
            .findings
            .iter()
            .any(|finding| finding.rule == Rule::Late);
        checker.confirm_par(&first, before, is_late)?;
    }

    let confirmed = match (checker.is_settled, witnesses) {
        (true, 0) => "a search of the states agrees on whether the level can be won",
        (true, _) => {
            "a search of the states agrees that the level can be won and that the last step loses it"
        }
        (false, 0) => return Err(Halt::Open(
            "The result has no witness to replay, and there are too many states to try them all."
                .to_owned(),
        )),
        (false, _) => "there are too many states to confirm that the last step loses the game",
    };
    let replayed = counted(witnesses, "witness was", "witnesses were");
    Ok(format!(
        "{replayed} replayed, and {confirmed}. This does not check the time, the warnings and notes, or that no finding is missing."
    ))
}
