//! Other people's puzzles, levels and plans. They are not in the repository, so these tests are ignored
//! unless asked for, with `EXEUNT_DATA` naming their folder.

use std::path::{Path, PathBuf};

use exeunt::Options;
use exeunt::read::{Format, Reader};

use crate::mutation::refusals;
use crate::program::{rows, run_in};

pub fn data(path: &str) -> PathBuf {
    Path::new(
        &std::env::var_os("EXEUNT_DATA")
            .expect("EXEUNT_DATA names the folder of third-party files"),
    )
    .join(path)
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

fn levels() -> Vec<PathBuf> {
    let is_level = |path: &PathBuf| {
        let is_a_map =
            path.ends_with("exploration.tscn") || path.ends_with("navigation_astar/game.tscn");
        is_a_map
            || ![Format::Grid, Format::World, Format::Godot].contains(&Format::of(path))
                && (path.extension().unwrap() != "json" || path.ends_with("map.json"))
    };
    files_under(&data("levels"))
        .into_iter()
        .filter(is_level)
        .collect()
}

#[test]
#[ignore = "needs EXEUNT_DATA"]
fn published_puzzles_have_their_answers() {
    for row in rows(data("puzzles/expected.tsv"))
        .iter()
        .filter(|row| !row[0].starts_with("movingai"))
    {
        let ran = run_in(
            &data("puzzles"),
            &format!("{} {} --quiet", row[1], row[0]),
            "",
        );
        assert_eq!(
            ran.out
                .lines()
                .map(|line| line.rsplit(' ').next().unwrap())
                .collect::<Vec<_>>()
                .join(" "),
            row[2],
            "{}",
            row[0]
        );
    }
}

#[test]
#[ignore = "needs EXEUNT_DATA"]
fn moving_ai_scenarios_match() {
    let mut count = 0;
    let options = Options::new();
    for name in [
        "arena.map",
        "random-32-32-10-random-1",
        "den520d.map",
        "Berlin_1_256.map",
        "AcrosstheCape.map",
    ] {
        let path = data("puzzles/movingai").join(format!("{name}.scen"));
        let cases = Reader::new()
            .cases(&std::fs::read(&path).unwrap(), &path)
            .unwrap();
        let (map, ends) = cases.questions().unwrap();
        let router = exeunt::Router::new(map.clone(), &options);
        for (index, row) in rows(&path).iter().enumerate() {
            let [from, to] = ends[index];
            let time = router.route(from, to, &options).unwrap().time;
            let published: f64 = row[8].parse().unwrap();
            assert!(
                (time.unwrap() - published).abs() < 1e-4 + 1e-5 * published,
                "{row:?}"
            );
            if index % 10 == 0 {
                let alone = cases.get(index + 1).unwrap().map;
                assert_eq!(exeunt::route(&alone, &options).unwrap().time, time);
            }
            count += 1;
        }
    }
    assert_eq!(count, 5561);
}
#[test]
#[ignore = "needs EXEUNT_DATA"]
fn real_levels_are_sound_and_have_their_times() {
    for (level, rules, time) in [
        ("bevy-jam-5/tile-based-game.ldtk", "bevy-jam-5", 397.0),
        ("ldtk/Typical_TopDown_example.ldtk", "ldtk-top-down", 150.0),
        ("dungeon-racer/dungeon1.tmx", "dungeon-racer", 113.0),
        (
            "godot/role_playing_game/grid_movement/exploration.tscn",
            "godot-rpg",
            12.0,
        ),
    ] {
        let reader = Reader::new().rules(format!("examples/rules/{rules}.toml"));
        let loaded = reader.open(data("levels").join(level)).unwrap();
        let report = exeunt::check(&loaded.map, &Options::new()).unwrap();
        assert!(report.is_sound() && report.time == Some(time), "{report:?}");
        assert_eq!([loaded.notes, reader.unused_rules()].concat(), [""; 0]);
    }
}

#[test]
#[ignore = "needs EXEUNT_DATA"]
fn every_level_opens_and_twins_give_one_map() {
    // Each tile gets a cost of its own, so that two maps are equal only if all their tiles are.
    let folder = tempfile::tempdir().unwrap();
    let tiles: String = (0..48)
        .map(|tile| format!("{{ tile = {tile}, kind = 'floor', cost = {} }},", tile + 2))
        .collect();
    std::fs::write(
        folder.path().join("rules.toml"),
        format!("rules = [{{ entity = '*', kind = 'wall' }}, {tiles}]"),
    )
    .unwrap();
    let (reader, mut twins) = (Reader::new().rules(folder.path().join("rules.toml")), 0);
    for path in levels() {
        Reader::new().open(&path).unwrap();
        if path.ends_with("map.json") {
            assert_eq!(
                reader.open(&path).unwrap().map,
                reader.open(path.with_extension("tmx")).unwrap().map,
                "{path:?}"
            );
            twins += 1;
        }
    }
    // The folder may gain files.
    assert!(levels().len() >= 26 && twins >= 8);
}

#[test]
#[ignore = "needs EXEUNT_DATA"]
fn damaged_levels_never_make_a_reader_panic() {
    // The maps of one game are all written alike.
    let is_wanted = |path: &PathBuf| {
        !path.starts_with(data("levels/tuxemon")) || path.ends_with("spyder_paper_town.tmx")
    };
    for path in levels().into_iter().filter(is_wanted) {
        assert!(
            refusals(
                &Reader::new(),
                &path,
                if path.metadata().unwrap().len() > 40_000 {
                    60
                } else {
                    400
                }
            ) > 0,
            "{path:?}"
        );
    }
}

#[test]
#[ignore = "needs EXEUNT_DATA"]
fn the_hotel_is_emptied_by_its_one_stair() {
    let map = Reader::new()
        .read(
            &std::fs::read("tests/levels/hotel.toml").unwrap(),
            data("plans/hotel.toml"),
        )
        .unwrap()
        .map;
    let result = exeunt::evacuate(&map, &Options::new()).unwrap();
    assert_eq!(
        (result.status, &result.warnings[..]),
        (exeunt::Status::Optimal, &[][..])
    );
    assert!(
        result.places[0].bottleneck && result.places[0].name == "the stairs from floor 1",
        "{:?}",
        result.places
    );
    assert!(matches!(
        exeunt::verify::evacuation(&map, &result, &Options::new()),
        exeunt::verify::Verdict::Holds(_)
    ));
}

/// Six levels of Microban have no published answer, and are only read.
#[test]
#[ignore = "needs EXEUNT_DATA"]
fn sokoban_levels_take_their_published_moves() {
    for (file, table) in [
        ("microban.xsb", "microban.tsv"),
        ("boxoban-hard-000.txt", "boxoban-hard-000.tsv"),
    ] {
        let path = data("puzzles/sokoban").join(file);
        let cases = Reader::new()
            .format(Format::Sokoban)
            .cases(&std::fs::read(&path).unwrap(), &path)
            .unwrap();
        let rows = rows(path.with_file_name(table));
        assert_eq!(cases.count(), rows.len());
        for row in rows {
            let map = cases.get(row[0].parse().unwrap()).unwrap().map;
            let Ok(moves) = row[1].parse::<usize>() else {
                continue;
            };
            let route = exeunt::route(&map, &Options::new()).unwrap();
            assert_eq!(
                route.lurd.as_ref().map(String::len),
                Some(moves),
                "{file}, case {}",
                row[0]
            );
            let verdict = exeunt::verify::route(&map, &route, &Options::new());
            assert!(
                matches!(verdict, exeunt::verify::Verdict::Holds(_)),
                "{verdict:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs EXEUNT_DATA"]
fn tuxemon_has_its_walks_and_checks_as_one_world() {
    let reader = Reader::new().rules("examples/rules/tuxemon.toml");
    let maps = data("levels/tuxemon/maps");
    for row in rows(data("levels/tuxemon/routes.tsv")) {
        let mut map = reader
            .clone()
            .level(&row[0])
            .open(maps.join(&row[0]))
            .unwrap()
            .map;
        map.set_start(row[1].parse::<exeunt::Pos>().unwrap())
            .unwrap();
        map.set_exit(row[2].parse::<exeunt::Pos>().unwrap())
            .unwrap();
        let time = exeunt::route(&map, &Options::new()).unwrap().time;
        assert_eq!(time.unwrap_or(-1.0).to_string(), row[3], "{row:?}");
    }
    let mut world = reader.open(maps.join("spyder_paper_town.tmx")).unwrap().map;
    world.set_start([10, 7]).unwrap();
    let options = Options::new().goal(exeunt::Goal::Return);
    let report = exeunt::check(&world, &options).unwrap();
    // The bedroom's file has no warp out of it.
    let stuck_in = report.findings[0].location.clone().unwrap().level;
    assert_eq!(
        (world.floors(), stuck_in.as_deref()),
        (91, Some("spyder_bedroom.tmx"))
    );
    assert!(matches!(
        exeunt::verify::check(&world, &report, &options),
        exeunt::verify::Verdict::Holds(_)
    ));
}

#[test]
#[ignore = "needs EXEUNT_DATA"]
fn ldtks_sample_of_entities_is_wired_through_its_repeaters() {
    let reader = Reader::new().rules("examples/rules/ldtk-entities.toml");
    let map = reader.open(data("levels/ldtk/Entities.ldtk")).unwrap().map;
    let unclear = [
        exeunt::Unclear::Link,
        exeunt::Unclear::Entity,
        exeunt::Unclear::UnusedRule,
    ];
    assert!(
        map.doubts()
            .iter()
            .all(|doubt| !unclear.contains(&doubt.cause)),
        "{:?}",
        map.doubts()
    );
    let report = exeunt::check(&map, &Options::new().goal(exeunt::Goal::Return)).unwrap();
    assert!(
        report
            .findings
            .iter()
            .all(|finding| finding.rule != exeunt::Rule::MissingKey),
        "{report:?}"
    );
}
