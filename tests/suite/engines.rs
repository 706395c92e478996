//! All the engines that can take a map give one answer, though only the fastest is asked in use.

use std::collections::BTreeMap;

use exeunt::engines::{
    CheckEngine, EvacuationEngine, RouteEngine, check_by, evacuate_by, route_by,
};
use exeunt::read::Reader;
use exeunt::verify::{self, Verdict};
use exeunt::{ErrorKind, Goal, Map, Options, Report, Tile};
use fastrand::Rng;

use crate::properties::is_close;
use crate::random::{self, map_of, seeds};
use crate::random_games;

/// A map of each family that some engine is special to.
fn maps(seed: u64) -> Vec<Map> {
    let mut rng = Rng::with_seed(seed);
    let mut maps = vec![map_of(&random::level(&mut rng, 1))];
    for glyphs in ["@^", "@^^aAbBbc"] {
        let mut plain = random::terrain(&mut rng, 1, 4..=9, 0.25);
        if random::scatter(&mut rng, &mut plain, glyphs) {
            maps.push(map_of(&plain));
        }
    }
    let mut open = Map::builder(9, 9, 1);
    for _ in 0..16 {
        open.set([rng.u32(..9), rng.u32(..9)], Tile::wall());
    }
    open.moves(8)
        .set([0, rng.u32(..9)], Tile::person())
        .set([8, rng.u32(..9)], Tile::exit());
    maps.push(open.build().unwrap());
    let sokoban = random_games::sokoban(&mut rng).to_toml();
    maps.push(
        Reader::new()
            .read(sokoban.as_bytes(), "map.toml")
            .unwrap()
            .map,
    );
    maps
}

/// The answer, unless the engine cannot take the map.
fn if_taken<T>(answer: exeunt::Result<T>) -> Option<T> {
    match answer {
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::NoGoal) => None,
        other => Some(other.unwrap()),
    }
}

#[test]
fn every_engine_finds_the_same_route_time() {
    let mut taken = BTreeMap::new();
    for seed in seeds(150) {
        for (map, goal) in maps(seed)
            .iter()
            .flat_map(|map| [Goal::Exit, Goal::All, Goal::Plates].map(|goal| (map, goal)))
        {
            let options = Options::new().goal(goal);
            let Some(usual) = if_taken(exeunt::route(map, &options)) else {
                continue;
            };
            for engine in RouteEngine::ALL {
                let Some(route) = if_taken(route_by(&[engine], map, &options)) else {
                    continue;
                };
                assert!(
                    route.status == usual.status && is_close(route.time, usual.time),
                    "seed {seed}, {engine:?}: {route:?} {usual:?}"
                );
                let verdict = verify::route(map, &route, &options);
                assert!(
                    matches!(verdict, Verdict::Holds(_)),
                    "seed {seed}, {engine:?}: {verdict:?}"
                );
                *taken.entry(format!("{engine:?}")).or_insert(0) +=
                    usize::from(route.time.is_some());
            }
        }
    }
    assert!(
        taken.len() == RouteEngine::ALL.len() && taken.values().all(|&routes| routes >= 10),
        "{taken:?}"
    );
}

#[test]
fn both_engines_find_the_same_faults_in_a_level() {
    // Witnesses of equal time may end at different mistakes.
    let verdict = |report: &Report| {
        let findings = report.findings.iter().map(|finding| {
            (
                finding.rule,
                finding.at.filter(|_| finding.witness.is_none()),
            )
        });
        (report.beatable, findings.collect::<Vec<_>>())
    };
    let mut compared = 0;
    for seed in seeds(200) {
        for map in maps(seed) {
            let reports =
                CheckEngine::ALL.map(|engine| if_taken(check_by(&[engine], &map, &Options::new())));
            if let [Some(by_keys), Some(by_states)] = reports {
                assert_eq!(verdict(&by_keys), verdict(&by_states), "seed {seed}");
                compared += 1;
            }
        }
    }
    assert!(compared > 200);
}

#[test]
fn a_stopped_check_says_the_same_by_both_engines() {
    let map: Map = "a.@A..b.B^".parse().unwrap();
    for engine in CheckEngine::ALL {
        for work in (0..3000).step_by(10) {
            let report = check_by(&[engine], &map, &Options::new().work_limit(work)).unwrap();
            let may_have_a_softlock = report.unsettled.contains(&exeunt::Rule::Softlock);
            assert_eq!(
                report.beatable.is_none(),
                may_have_a_softlock,
                "{engine:?} {work}"
            );
        }
    }
}

#[test]
fn the_matching_and_the_flow_empty_a_small_room_in_the_same_time() {
    for seed in seeds(200) {
        let mut rng = Rng::with_seed(seed);
        let mut room = Map::builder(7, 7, 1);
        for _ in 0..rng.usize(1..12) {
            room.set([rng.u32(..7), rng.u32(1..6)], Tile::person());
        }
        for y in [0, 6] {
            room.set(
                [rng.u32(..7), y],
                Tile::exit()
                    .capacity(rng.u32(1..4))
                    .transit(rng.u32(1..9))
                    .wait(1)
                    .crossable(),
            );
        }
        let room = room.build().unwrap();
        let [matched, flowed] = EvacuationEngine::ALL
            .map(|engine| evacuate_by(&[engine], &room, &Options::new()).unwrap().time);
        assert_eq!(matched, flowed, "seed {seed}");
    }
}
