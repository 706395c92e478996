//! Delays, places that open late or close, and who is left behind.

use std::collections::BTreeMap;

use exeunt::verify::{self, Verdict};
use exeunt::{Evacuation, Map, Options, Status, Tile};
use fastrand::Rng;

use crate::drawing::verified;
use crate::oracle::flow::Building;
use crate::program::{rows, run};
use crate::random::{self, map_of, seeds};

#[test]
fn the_timed_cases_have_their_answers_and_verify() {
    for row in rows("tests/cases/timed/expected.tsv") {
        let file = format!("tests/cases/timed/{}", row[0]);
        let ran = run(&format!("evacuate {file} --json"), "");
        let result = ran.json();
        assert_eq!(
            [
                result["time"].to_string(),
                result["left_behind"].to_string()
            ],
            row[1..],
            "{file}"
        );
        assert_eq!(ran.code, i32::from(row[2] != "0"), "{file}");
        assert_eq!(run(&format!("verify {file} -"), &ran.out).code, 0, "{file}");
    }
}

#[test]
fn delays_and_timetables_agree_with_a_time_expanded_flow() {
    let mut closed_on = 0;
    for seed in seeds(400) {
        let level = random::timed_building(&mut Rng::with_seed(seed));
        let (map, oracle) = (map_of(&level), Building::new(&level));
        let context = format!("seed {seed}\n{}", level.to_toml());
        let options = Options::new().before(20.0);
        let result = exeunt::evacuate(&map, &options).unwrap();
        let verdict = verify::evacuation(&map, &result, &options);
        assert!(
            matches!(verdict, Verdict::Holds(_)),
            "{verdict:?} {context}"
        );

        let out = (result.people - result.left_behind.unwrap()) as u32;
        // All has closed after 40 s, and the slowest exit takes 6 s for one more person.
        assert_eq!(
            oracle.most_out_by(result.time.unwrap_or(0) + 120),
            out,
            "{context}"
        );
        assert_eq!(
            result.status == Status::Trapped,
            u64::from(out) < result.people,
            "{context}"
        );
        assert_eq!(result.time.is_some(), out > 0, "{context}");
        if let Some(time) = result.time {
            assert_eq!(oracle.most_out_by(time), out, "{context}");
            assert!(oracle.most_out_by(time - 1) < out, "{context}");
        }
        assert_eq!(
            result.most_out_in_time,
            Some(oracle.most_out_by(19).into()),
            "{context}"
        );
        let bare = exeunt::evacuate(&map, &options.time_only()).unwrap();
        assert_eq!(
            (bare.time, bare.left_behind),
            (result.time, result.left_behind),
            "{context}"
        );
        closed_on += usize::from(out < oracle.free_people());
    }
    assert!(closed_on > 60, "{closed_on}");
}

#[test]
fn a_span_of_delays_is_spread_evenly_over_the_whole_crowd() {
    let delays = |cells: u32, count: u32, first: u32, last: u32| {
        let mut hall = Map::builder(cells + 1, 1, 1);
        for x in 0..cells {
            hall.set(
                [x, 0],
                Tile::person().count(count).delay_between(first, last),
            );
        }
        let mut people = BTreeMap::new();
        for party in verified(&hall.set([cells, 0], Tile::exit()).build().unwrap()).plan {
            *people.entry(party.delay).or_insert(0) += party.count;
        }
        people.into_iter().collect::<Vec<_>>()
    };
    let five = [(10, 1), (20, 1), (30, 1), (40, 1), (50, 1)];
    assert_eq!(delays(1, 5, 10, 50), five);
    assert_eq!(delays(5, 1, 10, 50), five);
    assert_eq!(delays(1, 1, 10, 50), [(30, 1)]);
    assert_eq!(
        delays(3, 4000, 0, 3),
        [(0, 2000), (1, 4000), (2, 4000), (3, 2000)]
    );
}

#[test]
fn the_time_is_split_into_delay_and_movement() {
    let mut hall = Map::builder(5, 1, 1);
    hall.set([0, 0], Tile::person().count(10).delay(30))
        .set([4, 0], Tile::exit().rate(2.0));
    let result = verified(&hall.build().unwrap());
    assert_eq!(
        (result.time, result.delay, result.movement),
        (Some(38), Some(30), Some(8))
    );
}

#[test]
fn a_place_that_closes_long_after_everyone_is_out_costs_no_memory() {
    let mut hall = Map::builder(5, 1, 1);
    hall.set([0, 0], Tile::person().count(10))
        .set([4, 0], Tile::exit().rate(2.0).closes(1_000_000));
    let result = exeunt::evacuate(
        &hall.build().unwrap(),
        &Options::new().memory_limit(10 << 20),
    )
    .unwrap();
    assert_eq!((result.status, result.time), (Status::Optimal, Some(8)));
}

#[test]
fn a_result_cannot_leave_more_behind_than_it_must_or_pass_a_shut_place() {
    let room = |exit: Tile| {
        let mut room = Map::builder(3, 1, 1);
        room.set([0, 0], Tile::person().count(30))
            .set([2, 0], exit.rate(1.0))
            .build()
            .unwrap()
    };
    let fails = |map: &Map, result: &Evacuation| {
        matches!(
            verify::evacuation(map, result, &Options::new()),
            Verdict::Fails(_)
        )
    };
    let map = room(Tile::exit().closes(20));
    let honest = verified(&map);
    assert_eq!(honest.left_behind, Some(12));
    for other in [
        Tile::exit().closes(19),
        Tile::exit().closes(21),
        Tile::exit(),
        Tile::exit().opens(3).closes(20),
    ] {
        assert!(fails(&room(other), &honest));
    }
    let mut forged = honest.clone();
    forged.left_behind_proof = None;
    assert!(fails(&map, &forged));
    let mut forged = honest;
    forged.left_behind = Some(11);
    assert!(fails(&map, &forged));
}

#[test]
fn times_that_make_no_sense_are_refused() {
    for (fields, gist) in [
        ("kind = 'gate', opens = 9, closes = 9", "never open"),
        ("kind = 'person', delay = [9, 3]", "ends before it begins"),
        ("kind = 'person', delay = 1.5", "a delay is whole seconds"),
        ("kind = 'person', delay = 2000000", "limit of 1,000,000"),
    ] {
        let ran = run(
            "evacuate - --format scenario",
            format!("legend.x = {{ {fields} }}\nfloors = [{{ grid = '@x^' }}]"),
        );
        assert!(ran.code == 2 && ran.err.contains(gist), "{}", ran.err);
    }
}
