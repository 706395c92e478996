//! Bottlenecks, sweeps and the figures of floors. Each claim is checked by making the change and asking again.

use exeunt::read::Reader;
use exeunt::render::View;
use exeunt::{Evacuation, Map, Options, Pos, Remedy, Status, Tile};
use fastrand::Rng;

use crate::drawing::{CROWD_AND_EXIT, room_and_hall, verified};
use crate::oracle::flow::Building;
use crate::oracle::level::{Cell, Level};
use crate::program::{run, run_in};
use crate::properties::at;
use crate::random::{self, map_of, seeds};

const LIBRARY: &str = "examples/library/library.toml";

/// Gives the place at a position a glyph of its own, with another rate (in thousandths) or capacity.
fn change(
    level: &mut Level,
    pos: Pos,
    new_rate: impl Fn(u32, u32) -> u32,
    new_capacity: impl Fn(u32) -> u32,
) {
    let cells = level
        .parts(|cell| cell == level.at(at(pos)))
        .into_iter()
        .find(|part| part.contains(&at(pos)))
        .unwrap();
    let mut cell = level.at(at(pos)).clone();
    match &mut cell {
        Cell::Stairs {
            rate: Some(rate), ..
        } => *rate = new_rate(*rate, 1010),
        Cell::Gate(Some(rate))
        | Cell::Exit {
            rate: Some(rate), ..
        } => *rate = new_rate(*rate, 1300),
        Cell::Exit {
            capacity: Some(capacity),
            ..
        } => *capacity = new_capacity(*capacity),
        _ => {}
    }
    let glyph = ('α'..)
        .find(|glyph| !level.legend.contains_key(glyph))
        .unwrap();
    level.legend.insert(glyph, cell);
    level.timings.insert(glyph, level.timing(at(pos)));
    for [x, y, floor] in cells {
        level.glyphs[floor as usize][y as usize][x as usize] = glyph;
    }
}

fn assert_buys_what_it_says(level: &Level, remedy: &Remedy, result: &Evacuation) {
    let mut wider = level.clone();
    for place in &remedy.places {
        change(
            &mut wider,
            place.at,
            |_, _| (place.rate.unwrap() * 1000.0).round() as u32,
            |_| place.capacity.unwrap(),
        );
    }
    let oracle = Building::new(&wider);
    let context = format!("{remedy:?}\n{}", level.to_toml());
    assert_eq!(
        oracle.most_out_by(remedy.time),
        oracle.free_people(),
        "{context}"
    );
    assert!(
        oracle.most_out_by(remedy.time - 1) < oracle.free_people(),
        "{context}"
    );
    assert!(
        remedy.saves > 0 && Some(remedy.time + remedy.saves) == result.time,
        "{context}"
    );
}

#[test]
fn a_bottleneck_buys_what_it_says_and_no_single_place_would_do_for_several() {
    let (mut found, mut several) = (0, 0);
    for seed in seeds(300) {
        let level = random::building(&mut Rng::with_seed(seed));
        let result = exeunt::evacuate(&map_of(&level), &Options::new()).unwrap();
        assert!(
            result
                .places
                .iter()
                .all(|place| !place.bottleneck || place.count > 0)
        );
        if let Some(bottleneck) = &result.bottleneck {
            found += 1;
            for remedy in bottleneck.choices.iter().chain(&bottleneck.together) {
                assert_buys_what_it_says(&level, remedy, &result);
            }
            if bottleneck.choices[0].places.len() == 1 {
                continue;
            }
            several += 1;
        }
        for place in result.places.iter().filter(|place| place.count > 0) {
            let mut wider = level.clone();
            let upper = place
                .to
                .filter(|to| to.floor > place.at.floor)
                .unwrap_or(place.at);
            let a_quarter_more =
                |rate: u32, flow: u32| (5 * (rate * 100).div_ceil(flow)).div_ceil(4) * flow / 100;
            change(&mut wider, upper, a_quarter_more, |capacity| {
                (5 * capacity).div_ceil(4)
            });
            let time = exeunt::evacuate(&map_of(&wider), &Options::new().time_only())
                .unwrap()
                .time;
            assert!(
                time >= result.time,
                "seed {seed}: {}\n{}",
                place.name,
                level.to_toml()
            );
        }
    }
    assert!(found > 100 && several > 3, "{found} {several}");
}

#[test]
fn the_stairs_of_the_library_are_worth_widening_and_its_study_door_is_not() {
    let result = verified(&Reader::new().open(LIBRARY).unwrap().map);
    let flagged: Vec<&str> = result
        .places
        .iter()
        .filter(|place| place.bottleneck)
        .map(|place| place.name.as_str())
        .collect();
    assert_eq!(
        flagged,
        [
            "the east stairs from floor 1",
            "the west stairs from floor 1"
        ]
    );
    let both = result.bottleneck.unwrap().together.unwrap();
    assert_eq!(
        both.places
            .iter()
            .map(|place| place.wider_by)
            .collect::<Vec<_>>(),
        [Some(0.23), Some(0.3)]
    );

    let wider = std::fs::read_to_string(LIBRARY)
        .unwrap()
        .replace("1.2, transit", "1.43, transit")
        .replace("1.5, transit", "1.8, transit");
    assert_eq!(
        verified(&Reader::new().read(wider.as_bytes(), LIBRARY).unwrap().map).time,
        Some(both.time)
    );
}

#[test]
fn two_doorways_in_a_row_are_a_bottleneck_together() {
    let drawing = room_and_hall()
        .with([300, 10, 5, 200], true)
        .with([300, 100, 5, 20], false);
    let result = verified(&drawing.map("cell = 0.25", CROWD_AND_EXIT));
    let best = &result.bottleneck.unwrap().choices[0];
    assert_eq!(
        best.summary,
        "the 1 m opening at pixel 213,110 (0.18 m wider) and the 1 m opening at pixel 302,110 (0.18 m wider)"
    );
    assert!((30..36).contains(&best.saves));
}

fn assert_rows_are_closures(map: &Map, options: &Options) -> Evacuation {
    let result = exeunt::evacuate(map, &options.clone().sweep()).unwrap();
    for row in &result.sweep {
        let mut closed = map.clone();
        closed.close(row.at).unwrap();
        let alone = exeunt::evacuate(&closed, options).unwrap();
        assert_eq!(
            (row.status, row.time, row.left_behind, &row.trapped),
            (alone.status, alone.time, alone.left_behind, &alone.trapped),
            "{}",
            row.name
        );
        assert_eq!(
            row.change,
            alone
                .time
                .zip(result.time)
                .map(|(without, with)| i64::from(without) - i64::from(with))
        );
    }
    result
}

#[test]
fn each_row_of_a_sweep_is_the_answer_with_that_place_closed() {
    let library =
        assert_rows_are_closures(&Reader::new().open(LIBRARY).unwrap().map, &Options::new());
    assert_eq!(library.sweep.len(), 4);
    let mut widened = 0;
    for seed in seeds(150) {
        let mut rng = Rng::with_seed(seed);
        let level = if seed % 3 == 0 {
            random::timed_building(&mut rng)
        } else {
            random::building(&mut rng)
        };
        let result = assert_rows_are_closures(&map_of(&level), &Options::new().before(15.0));
        assert!(result.sweep.len() >= level.parts(|cell| matches!(cell, Cell::Exit { .. })).len());
        if let Some(remedy) = &result.to_meet_deadline {
            assert!(remedy.time < 15);
            assert_buys_what_it_says(&level, remedy, &result);
            widened += 1;
        } else if result.status == Status::Late {
            let mut boundless = level.clone();
            for place in level.parts(|cell| {
                matches!(
                    cell,
                    Cell::Exit { .. } | Cell::Gate(_) | Cell::Stairs { .. }
                )
            }) {
                change(
                    &mut boundless,
                    place[0].map(|part| part as u32).into(),
                    |_, _| 999_000,
                    |_| 999,
                );
            }
            let oracle = Building::new(&boundless);
            assert!(oracle.most_out_by(14) < oracle.free_people(), "seed {seed}");
        }
    }
    assert!(widened > 10, "{widened}");
}

#[test]
fn a_sweep_is_the_same_on_any_number_of_threads() {
    let on = |threads: u32| {
        run(
            &format!("evacuate {LIBRARY} --sweep --before 140 --json --threads {threads}"),
            "",
        )
        .out
    };
    assert!(on(1).contains("to_meet_deadline"));
    assert_eq!(on(1), on(3));
}

#[test]
fn a_what_if_says_what_was_changed_in_every_form() {
    let mut map = Reader::new().open(LIBRARY).unwrap().map;
    map.close_labelled("main").unwrap();
    let result = verified(&map);
    let view = View::new(&map).evacuation(&result);
    for shown in [view.text(), view.svg(), view.html()] {
        assert!(shown.contains("What-if, with the main exit closed."));
    }
}

#[test]
fn each_floor_has_its_people_its_time_and_its_longest_walk() {
    let scenario = "cell = 0.5\nspeed = 0.5\nlegend.s = { kind = 'stairs', transit = 10 }\nlegend.m = { kind = 'floor', cost = 9 }\n\
        floors = [{ name = '<Lobby>', grid = '^.@.s.m' }, { grid = '@...s..' }]";
    let result = run("evacuate - --format scenario --json", scenario).json();
    let figures = |floor: usize| {
        [
            "/name",
            "/people",
            "/out",
            "/longest_walk/metres",
            "/longest_walk/from",
        ]
        .map(|field| {
            result["floors"][floor]
                .pointer(field)
                .map_or(String::new(), ToString::to_string)
        })
        .join(" ")
    };
    assert_eq!(
        [figures(0), figures(1)],
        ["\"<Lobby>\" 1 2 3.0 [6,0,0]", " 1 18 2.0 [0,0,1]"]
    );
    assert!(
        run("evacuate - --format scenario", scenario)
            .out
            .contains("\n<Lobby>\n")
    );
}

#[test]
fn a_label_never_becomes_a_formula() {
    for label in ["=1+1", "+1", "-1", "@SUM(A1)", " =1"] {
        let mut hall = Map::builder(3, 1, 1);
        hall.set([0, 0], Tile::person())
            .set([2, 0], Tile::exit().label(label));
        let map = hall.build().unwrap();
        for options in [Options::new(), Options::new().sweep()] {
            let result = exeunt::evacuate(&map, &options).unwrap();
            let table = View::new(&map).evacuation(&result).csv().unwrap();
            assert!(table.contains(&format!(",\"'{label}\",")), "{table}");
        }
    }
}

#[test]
fn csv_is_written_for_evacuate_and_never_over_an_input() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hall.txt"), "^.@..^").unwrap();
    let table = |flags: &str| {
        assert_eq!(
            run_in(
                folder.path(),
                &format!("evacuate hall.txt --quiet --csv out.csv {flags}"),
                ""
            )
            .out,
            "2\n"
        );
        std::fs::read_to_string(folder.path().join("out.csv")).unwrap()
    };
    assert_eq!(
        table("").lines().nth(1),
        Some("\"the exit at 0,0\",\"\",0,0,0,\"\",1,1,0,\"false\"")
    );
    assert!(
        table("--sweep")
            .lines()
            .nth(1)
            .unwrap()
            .starts_with("\"the exit at 0,0\",\"\",0,0,0,\"optimal\",3,1,0,")
    );
    assert_eq!(
        run_in(folder.path(), "evacuate hall.txt --csv hall.txt", "").code,
        2
    );
    assert_eq!(
        run_in(folder.path(), "route hall.txt --csv out.csv", "").code,
        2
    );
}

#[test]
fn nobody_steps_into_a_doorway_that_is_as_quick_to_walk_past() {
    // By the gate at 3,1 it is 3 steps to its first cell and 3 from its last, against 6 straight on.
    for (corridor, time) in [("#@.....^", 6), ("@=.....^", 7)] {
        let scenario = format!(
            "[[floors]]\ngrid = '''\n##....E#\n###---##\n{corridor}\n'''\n[legend]\n\
             '@' = {{ kind = 'person', count = 10 }}\n'-' = {{ kind = 'gate', rate = 1.0 }}\n\
             '=' = {{ kind = 'gate' }}\nE = {{ kind = 'exit', transit = 100 }}"
        );
        let map = Reader::new().read(scenario.as_bytes(), "side.toml");
        let result = exeunt::evacuate(&map.unwrap().map, &Options::new()).unwrap();
        assert_eq!(result.time, Some(time));
        assert_eq!(result.nearest_exit_time, Some(time));
        let mut stops = result.plan.iter().flat_map(|party| &party.stops);
        assert!(stops.all(|stop| stop.at.y == 2), "{:?}", result.plan);
    }
}

#[test]
fn a_scenario_closes_what_the_flag_does() {
    let folder = tempfile::tempdir().unwrap();
    for picture in ["ground.png", "first.png"] {
        std::fs::copy(
            format!("examples/library/{picture}"),
            folder.path().join(picture),
        )
        .unwrap();
    }
    let library = Reader::new().open(LIBRARY).unwrap().map;
    let with_closed = |name: &str| {
        let scenario = format!(
            "close = [{name:?}]\n{}",
            std::fs::read_to_string(LIBRARY).unwrap()
        );
        Reader::new().read(scenario.as_bytes(), folder.path().join("closed.toml"))
    };
    let opening = library
        .openings()
        .into_iter()
        .find(|opening| opening.width < 3.0)
        .unwrap()
        .name;
    for name in ["main", "the east stairs", "61,24", &opening] {
        let mut by_flag = library.clone();
        by_flag.close_named(name).unwrap();
        let (expected, result) = (
            verified(&by_flag),
            verified(&with_closed(name).unwrap().map),
        );
        assert_eq!(
            (result.time, &result.closed),
            (expected.time, &expected.closed),
            "{name}"
        );
        assert_eq!(result.edits, exeunt::Edits::default());
    }
    assert_eq!(with_closed("mian").unwrap_err().line(), Some(1));
}
