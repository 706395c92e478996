//! The engines against the oracles, on seeded maps.

use std::collections::BTreeSet;

use exeunt::judge::{self, Judge};
use exeunt::verify::{self, Verdict};
use exeunt::{Options, Pos, Rule, Status};
use fastrand::Rng;

use crate::oracle::flow::{Building, every_assignment};
use crate::oracle::level::{At, Cell, Level};
use crate::oracle::states::{Game, Goal};
use crate::random::{self, map_of, seeds};

pub const GOALS: [(Goal, exeunt::Goal); 3] = [
    (Goal::Exit, exeunt::Goal::Exit),
    (Goal::Keys, exeunt::Goal::Keys),
    (Goal::All, exeunt::Goal::All),
];

pub fn game(level: &Level, goal: Goal) -> Game<'_> {
    Game::new(
        level,
        goal,
        level.find(|cell| matches!(cell, Cell::Person { .. })),
    )
}

pub fn at(pos: Pos) -> At {
    [pos.x as i32, pos.y as i32, pos.floor as i32]
}

pub fn is_close(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() < 1e-7)
}

/// Returns whether there is a route.
pub fn assert_route(level: &Level, (goal, ours): (Goal, exeunt::Goal), seed: u64) -> bool {
    let (map, options) = (map_of(level), Options::new().goal(ours));
    let (route, expected) = (
        exeunt::route(&map, &options).unwrap(),
        game(level, goal).least_time(),
    );
    let context = || {
        format!(
            "seed {seed}, {goal:?}, expected {expected:?}, {route:?}\n{}",
            level.to_toml()
        )
    };
    assert!(is_close(route.time, expected), "{}", context());
    assert_eq!(
        route.status,
        if expected.is_some() {
            Status::Optimal
        } else {
            Status::Impossible
        },
        "{}",
        context()
    );
    assert_eq!(
        route.obstacles.is_empty(),
        expected.is_some(),
        "{}",
        context()
    );
    let verdict = verify::route(&map, &route, &options);
    assert!(
        matches!(verdict, Verdict::Holds(_)),
        "{verdict:?} {}",
        context()
    );
    expected.is_some()
}

#[test]
fn routes_under_mixed_rules_are_least() {
    let solved = seeds(1500).filter(|&seed| {
        assert_route(
            &random::level(&mut Rng::with_seed(seed), 1),
            GOALS[seed as usize % 3],
            seed,
        )
    });
    assert!(solved.count() > 500);
}

#[test]
fn team_routes_under_mixed_rules_are_least() {
    let solved = seeds(300)
        .filter(|&seed| assert_route(&random::level(&mut Rng::with_seed(seed), 2), GOALS[1], seed));
    assert!(solved.count() > 100);
}

#[test]
fn routes_through_rooms_with_many_keys_are_least() {
    for seed in seeds(45) {
        let mut level = random::rooms(
            &mut Rng::with_seed(seed),
            5,
            3,
            if seed % 2 == 0 {
                "abcdefghi"
            } else {
                "aabbccdef"
            },
        );
        level.legend.insert(
            'A',
            Cell::Door {
                needs: vec!['a'],
                spends: seed % 4 == 1,
            },
        );
        // Costly floor keeps the map from the engine for small plain ones.
        level.legend.insert('.', Cell::Floor(2));
        assert_route(&level, GOALS[seed as usize % 3], seed);
    }
}

#[test]
fn routes_past_many_optional_keys_are_least() {
    for seed in seeds(20) {
        assert_route(
            &random::rooms(&mut Rng::with_seed(seed), 6, 2, "abcdefghijklm"),
            GOALS[0],
            seed,
        );
    }
}

#[test]
fn routes_on_maps_large_enough_to_be_cut_at_doorways_are_least() {
    for seed in seeds(2) {
        let mut level = random::rooms(&mut Rng::with_seed(seed), 6, 43, "a");
        level.diagonals = seed % 2 == 1;
        assert_route(&level, GOALS[2], seed);
    }
}

#[test]
fn a_team_passes_a_door_before_its_key_is_spent() {
    // The top walker must be through U before the other spends the key on S, and has nothing to fetch till then.
    let mut level = Level::new(vec![
        ["@UBc", "####", "@sSb"]
            .map(|row| row.chars().collect())
            .to_vec(),
    ]);
    level.legend.extend([
        (
            'S',
            Cell::Door {
                needs: vec!['s'],
                spends: true,
            },
        ),
        (
            'U',
            Cell::Door {
                needs: vec!['s'],
                spends: false,
            },
        ),
    ]);
    assert!(assert_route(&level, GOALS[1], 0));
}

#[test]
fn a_walker_who_lands_on_a_portal_steps_off_and_on_again() {
    let mut level = Level::new(vec![vec!["@1^#2.".chars().collect()]]);
    level
        .legend
        .extend([('1', Cell::Portal('2')), ('2', Cell::Portal('1'))]);
    assert!(assert_route(&level, GOALS[0], 0));
}

#[test]
fn checks_agree_with_the_whole_state_graph() {
    let mut rules_met = BTreeSet::new();
    for seed in seeds(1500) {
        let level = random::level(&mut Rng::with_seed(seed), 1);
        let report = assert_check(&level, GOALS[seed as usize % 3], seed);
        rules_met.extend(report.findings.iter().map(|finding| finding.rule));
    }
    assert_eq!(rules_met.len(), 6);
}

pub fn assert_check(
    level: &Level,
    (goal, ours): (Goal, exeunt::Goal),
    seed: u64,
) -> exeunt::Report {
    let (map, options, game) = (map_of(level), Options::new().goal(ours), game(level, goal));
    let (report, expected) = (exeunt::check(&map, &options).unwrap(), game.check());
    let context = || {
        format!(
            "seed {seed}, {goal:?}, {expected:?}, {report:?}\n{}",
            level.to_toml()
        )
    };
    assert_eq!(report.beatable, Some(expected.beatable), "{}", context());
    assert!(is_close(report.time, game.least_time()), "{}", context());
    let minor = report
        .findings
        .iter()
        .filter(|finding| !matches!(finding.rule, Rule::Softlock | Rule::Unbeatable));
    assert_eq!(
        minor
            .map(|finding| (finding.rule.to_string(), at(finding.at.unwrap())))
            .collect::<BTreeSet<_>>(),
        expected.findings,
        "{}",
        context()
    );
    assert_eq!(
        report
            .findings
            .iter()
            .any(|finding| finding.rule == Rule::Unbeatable),
        !expected.beatable
    );
    let witness = report
        .findings
        .iter()
        .find_map(|finding| finding.witness.as_deref());
    assert!(
        is_close(witness.map(|path| time_of(level, path)), expected.softlock),
        "{}",
        context()
    );
    let verdict = verify::check(&map, &report, &options);
    assert!(
        matches!(verdict, Verdict::Holds(_)),
        "{verdict:?} {}",
        context()
    );
    report
}

fn time_of(level: &Level, path: &[Pos]) -> f64 {
    let (mut time, mut index) = (0.0, 0);
    while let Some(&next) = path.get(index + 1) {
        time += level
            .steps(at(path[index]))
            .into_iter()
            .find(|&(to, _)| to == at(next))
            .unwrap()
            .1;
        index += 1 + usize::from(matches!(level.at(at(next)), Cell::Portal(_)));
    }
    time
}

#[test]
fn evacuations_agree_with_a_time_expanded_flow_and_verify() {
    let mut rerouted = 0;
    for seed in seeds(700) {
        let level = random::building(&mut Rng::with_seed(seed));
        let (map, options, building) = (
            map_of(&level),
            Options::new().before(8.0),
            Building::new(&level),
        );
        let result = exeunt::evacuate(&map, &options).unwrap();
        let context = || format!("seed {seed}, {result:?}\n{}", level.to_toml());
        let free = building.free_people();
        assert_eq!(
            result.status == Status::Trapped,
            u64::from(free) < result.people,
            "{}",
            context()
        );
        assert_eq!(result.time.is_some(), free > 0, "{}", context());
        if let Some(time) = result.time {
            assert_eq!(building.most_out_by(time), free, "{}", context());
            assert!(building.most_out_by(time - 1) < free, "{}", context());
            rerouted += usize::from(result.nearest_exit_time.unwrap() > time);
        }
        let bare = exeunt::evacuate(&map, &options.clone().time_only()).unwrap();
        assert_eq!(
            (bare.status, bare.time),
            (result.status, result.time),
            "{}",
            context()
        );
        assert_eq!(
            result.most_out_in_time,
            Some(building.most_out_by(7).into()),
            "{}",
            context()
        );
        let verdict = verify::evacuation(&map, &result, &options);
        assert!(
            matches!(verdict, Verdict::Holds(_)),
            "{verdict:?} {}",
            context()
        );
        assert_nobody_waits_at_a_free_gate_or_exit(&level, &result);
    }
    assert!(rerouted > 100);
}

fn assert_nobody_waits_at_a_free_gate_or_exit(level: &Level, result: &exeunt::Evacuation) {
    let visits: Vec<_> = result
        .plan
        .iter()
        .flat_map(|party| party.stops.iter().map(|stop| (stop, party.count)))
        .collect();
    for (stop, _) in &visits {
        let starting = |first: u32, last: u32| {
            visits
                .iter()
                .filter(|(other, _)| other.at == stop.at && (first..=last).contains(&other.tick))
                .map(|(_, count)| count)
                .sum::<u32>()
        };
        let (wait, transit, rate, capacity) = match *level.at(at(stop.at)) {
            Cell::Gate(rate) => (0, 0, rate, None),
            Cell::Exit {
                wait,
                transit,
                rate,
                capacity,
                ..
            } => (wait, transit, rate, capacity),
            _ => continue,
        };
        for tick in stop.arrive + wait..stop.tick {
            let is_full = match (rate, capacity) {
                (Some(rate), _) => {
                    starting(tick, tick) == (tick + 1) * rate / 1000 - tick * rate / 1000
                }
                (_, capacity) => {
                    Some(starting((tick + 1).saturating_sub(transit), tick)) == capacity
                }
            };
            assert!(
                is_full,
                "{stop:?} waits at tick {tick}\n{}",
                level.to_toml()
            );
        }
    }
}

/// The oracle is too slow for these, but a plan and a cut that both verify are a proof.
#[test]
fn crowded_evacuations_verify() {
    for seed in seeds(60) {
        let mut rng = Rng::with_seed(seed);
        let mut level = if seed % 2 == 0 {
            random::building(&mut rng)
        } else {
            random::terrain(&mut rng, 1, 30..=50, 0.1)
        };
        level.legend.insert(
            '&',
            Cell::Person {
                count: rng.u32(50..900),
                holds: vec![],
            },
        );
        level.legend.insert(
            '$',
            Cell::Exit {
                wait: 1,
                transit: rng.u32(1..9),
                rate: None,
                capacity: Some(rng.u32(1..30)),
                crossable: true,
            },
        );
        level.legend.insert(
            '^',
            Cell::Exit {
                wait: 0,
                transit: 0,
                rate: Some(rng.u32(900..9000)),
                capacity: None,
                crossable: false,
            },
        );
        random::scatter(
            &mut rng,
            &mut level,
            &if seed % 2 == 0 {
                "&&".to_owned()
            } else {
                "$$$^^".to_owned() + &"@".repeat(700)
            },
        );
        let (map, options) = (map_of(&level), Options::new());
        let verdict =
            verify::evacuation(&map, &exeunt::evacuate(&map, &options).unwrap(), &options);
        assert!(
            matches!(verdict, Verdict::Holds(_)),
            "seed {seed}, {verdict:?}\n{}",
            level.to_toml()
        );
    }
}

#[test]
fn hdu1429_agrees_with_a_search_over_cells_and_keys() {
    let (mut input, mut expected) = (String::new(), String::new());
    for seed in seeds(400) {
        let mut rng = Rng::with_seed(seed);
        let (most, walls) = (if seed % 16 == 0 { 36 } else { 9 }, rng.f64() * 0.3);
        let mut level = random::terrain(&mut rng, 1, 3..=most, walls);
        let pieces = rng
            .choice(["@^abcAABBCC", "@^^aabAAABBB", "@^abcdABCDABCDEE", "@aA"])
            .unwrap();
        random::scatter(&mut rng, &mut level, pieces);
        let (rows, deadline) = (&level.glyphs[0], rng.u32(..40));
        input += &format!(
            "{} {} {deadline}\n{}\n",
            rows.len(),
            rows[0].len(),
            rows.iter()
                .map(|row| String::from_iter(row).replace('#', "*") + "\n")
                .collect::<String>()
        );
        expected += &format!(
            "{}\n",
            game(&level, Goal::Exit)
                .least_time()
                .filter(|&time| time < f64::from(deadline))
                .unwrap_or(-1.0)
        );
        if pieces.contains('^') {
            assert_route(&level, GOALS[0], seed);
        }
    }
    assert_eq!(
        judge::answer(Judge::Hdu1429, input.as_bytes(), &Options::new()).unwrap(),
        Ok(expected)
    );
}

#[test]
fn swea2383_agrees_with_every_assignment() {
    let (mut input, mut expected) = (format!("{}\n", seeds(600).end), String::new());
    for seed in seeds(600) {
        let mut rng = Rng::with_seed(seed);
        // The largest rooms are past the engine for small ones.
        let (side, stair_count) = (
            if seed % 20 == 0 { 66 } else { rng.i32(4..8) },
            rng.usize(1..4),
        );
        let mut cells: Vec<[i32; 2]> = (0..side * side)
            .map(|index| [index % side, index / side])
            .collect();
        rng.shuffle(&mut cells);
        let stairs: Vec<_> = cells
            .drain(..stair_count)
            .map(|at| (at, rng.i32(2..11)))
            .collect();
        let people = &cells[..rng.usize(..if stair_count == 3 { 8 } else { 11 })];
        let value = |at: [i32; 2]| {
            stairs
                .iter()
                .find(|stair| stair.0 == at)
                .map_or(i32::from(people.contains(&at)), |stair| stair.1)
        };
        let case = format!(
            "{side}\n{}",
            (0..side * side)
                .map(|index| format!("{} ", value([index % side, index / side])))
                .collect::<String>()
        );
        let time = every_assignment(people, &stairs);
        let reader =
            exeunt::read::Reader::new().format(exeunt::read::Format::Judge(Judge::Swea2383));
        let map = reader
            .read(format!("1 {case}").as_bytes(), "case")
            .unwrap()
            .map;
        assert_eq!(
            exeunt::evacuate(&map, &Options::new()).unwrap().time,
            Some(time as u32),
            "{case}"
        );
        input += &case;
        expected += &format!("#{} {time}\n", seed + 1);
    }
    assert_eq!(
        judge::answer(Judge::Swea2383, input.as_bytes(), &Options::new()).unwrap(),
        Ok(expected)
    );
}
