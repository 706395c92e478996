//! Limits and signals: what a stopped run says is true.

use std::fs;

use exeunt::read::Reader;
use exeunt::verify::{self, Verdict};
use exeunt::{ErrorKind, Options, Status, Stopped};
use fastrand::Rng;

use crate::oracle::flow::Building;
use crate::oracle::level::Cell;
use crate::program::{command, run, run_in};
use crate::properties::{GOALS, game};
use crate::random::{self, map_of, seeds};

/// Far too many keys in the open to prove a route in a test's time.
fn hard_map() -> String {
    let mut rng = Rng::with_seed(1);
    let mut level = random::terrain(&mut rng, 1, 60..=60, 0.0);
    random::scatter(&mut rng, &mut level, &format!("@{}", "k".repeat(256)));
    level.to_toml()
}

fn assert_stopped_with_a_route(result: &serde_json::Value, map: &str, why: &str) {
    assert_eq!(
        (&result["status"], &result["stopped"]),
        (&"feasible".into(), &why.into())
    );
    assert!(
        0.0 < result["lower_bound"].as_f64().unwrap()
            && result["lower_bound"].as_f64() < result["time"].as_f64()
    );
    let map = exeunt::read::Reader::new()
        .read(map.as_bytes(), "hard.toml")
        .unwrap()
        .map;
    let verdict =
        exeunt::verify::json(&map, result.to_string().as_bytes(), &exeunt::Options::new()).unwrap();
    assert!(
        matches!(verdict, exeunt::verify::Verdict::Holds(_)),
        "{verdict:?}"
    );
}

#[test]
fn a_memory_limit_gives_the_best_so_far() {
    let ran = run(
        "route - --format scenario --json --memory-limit 11M",
        hard_map(),
    );
    assert_eq!(ran.code, 3);
    assert_stopped_with_a_route(&ran.json(), &hard_map(), "memory-limit");
}

#[test]
fn a_stop_flag_gives_the_best_so_far() {
    let map = exeunt::read::Reader::new()
        .read(hard_map().as_bytes(), "hard.toml")
        .unwrap()
        .map;
    let stop = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    let flag = stop.clone();
    let options = exeunt::Options::new()
        .stop_on(stop)
        .on_progress(move |progress| {
            flag.store(
                progress.best.is_some(),
                std::sync::atomic::Ordering::Relaxed,
            )
        });
    assert_stopped_with_a_route(
        &serde_json::to_value(exeunt::route(&map, &options).unwrap()).unwrap(),
        &hard_map(),
        "interrupted",
    );
}

#[test]
fn a_time_limit_is_undecided() {
    let ran = run(
        "route - --format scenario --quiet --time-limit 0",
        hard_map(),
    );
    assert_eq!((ran.code, ran.out.as_str()), (3, "?\n"));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_is_undecided() {
    let mut child = command()
        .args(["route", "-", "--format", "scenario", "--json"])
        .spawn()
        .unwrap();
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), hard_map().as_bytes()).unwrap();
    let catches_it = || {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        u64::from_str_radix(
            status
                .lines()
                .find_map(|line| line.strip_prefix("SigCgt:"))
                .unwrap()
                .trim(),
            16,
        )
        .unwrap()
            & 2
            != 0
    };
    while !catches_it() {
        std::thread::yield_now();
    }
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let done = child.wait_with_output().unwrap();
    assert_eq!(done.status.code(), Some(3));
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&done.stdout).unwrap()["stopped"],
        "interrupted"
    );
}

#[test]
fn a_limit_never_passes_a_level_or_a_building() {
    let ran = run(
        "check tests/cases/check/sound.toml --json --memory-limit 1M",
        "",
    );
    assert_eq!(
        (ran.code, &ran.json()["beatable"]),
        (3, &serde_json::Value::Null)
    );
    let ran = run(
        "evacuate tests/cases/evacuate/slow-door.toml --json --memory-limit 1M",
        "",
    );
    assert_eq!((ran.code, &ran.json()["status"]), (3, &"unknown".into()));
}

#[test]
fn stated_limits_are_refused_by_name() {
    let crowd = |count: u32, rate: f64| {
        format!(
            "[legend]\n'&' = {{ kind = 'person', count = {count} }}\n'-' = {{ kind = 'gate', rate = {rate} }}\n[[floors]]\ngrid = '&-^'"
        )
    };
    for (line, input, limit) in [
        (
            "route -",
            format!("@{}", "a".repeat(1025)),
            "limit of 1,024 key",
        ),
        (
            "route -",
            format!("a{}", "@".repeat(65)),
            "limit of 64 people",
        ),
        (
            "evacuate - --format scenario",
            crowd(1_000_000, 0.001),
            "limit of 10,000,000 seconds",
        ),
        (
            "evacuate - --format scenario",
            crowd(2_000_000_000, 1.0),
            "limit of 1,000,000,000 people",
        ),
        (
            "evacuate - --format scenario",
            crowd(1, 1.0).replace("&-^", "&aA-^"),
            "doors and also gates or stairs",
        ),
    ] {
        let ran = run(line, input);
        assert!(ran.code == 2 && ran.err.contains(limit), "{}", ran.err);
    }
    assert_eq!(
        run(
            "evacuate - --format scenario --quiet",
            crowd(1_000_000, 100.0)
        )
        .out,
        "10001\n"
    );
}

/// From no work at all, each a little more than the last.
fn work_limits() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(0), |units| Some(units + units / 16 + 50))
}

#[test]
fn a_stopped_route_brackets_the_optimum() {
    let (mut bounded, mut feasible) = (0, 0);
    for seed in seeds(24) {
        let mut level = random::rooms(&mut Rng::with_seed(seed), 5, 3, "abcdefghi");
        level.legend.insert('.', Cell::Floor(2));
        let (goal, ours) = GOALS[seed as usize % 3];
        let least = game(&level, goal).least_time().unwrap_or(f64::INFINITY);
        let map = map_of(&level);
        for units in work_limits() {
            let route = exeunt::route(&map, &Options::new().goal(ours).work_limit(units)).unwrap();
            if route.stopped.is_none() {
                assert_eq!(route.time.unwrap_or(f64::INFINITY), least, "seed {seed}");
                break;
            }
            assert_eq!(route.stopped, Some(Stopped::WorkLimit));
            let bound = route.lower_bound.unwrap();
            assert!(
                bound <= least,
                "seed {seed}, {units} units: {bound} > {least}"
            );
            bounded += usize::from(bound > 0.0);
            if let Some(time) = route.time {
                assert!(
                    route.status == Status::Feasible && time >= least,
                    "seed {seed}"
                );
                let verdict = verify::route(&map, &route, &Options::new());
                assert!(matches!(verdict, Verdict::Holds(_)), "{verdict:?}");
                feasible += 1;
            }
        }
    }
    assert!(bounded > 10 && feasible > 0, "{bounded}, {feasible}");
}

#[test]
fn a_stopped_evacuation_brackets_the_optimum() {
    let (mut bounded, mut feasible) = (0, 0);
    for seed in seeds(120) {
        let level = random::building(&mut Rng::with_seed(seed));
        let (map, building) = (map_of(&level), Building::new(&level));
        let free = building.free_people();
        for units in work_limits() {
            let result = exeunt::evacuate(&map, &Options::new().work_limit(units)).unwrap();
            if result.stopped.is_none() {
                break;
            }
            let context = || format!("seed {seed}, {units} units, {result:?}");
            let bound = result.lower_bound.unwrap();
            if bound > 0 {
                assert!(building.most_out_by(bound - 1) < free, "{}", context());
                bounded += 1;
            }
            if let Some(time) = result.time {
                assert_eq!(result.status, Status::Feasible, "{}", context());
                assert_eq!(building.most_out_by(time), free, "{}", context());
                let verdict = verify::evacuation(&map, &result, &Options::new());
                // A bound that meets the time claims that it is least, which takes a proof.
                let is_as_expected = match verdict {
                    Verdict::Holds(_) => bound < time || time == 0 || result.proof.is_some(),
                    Verdict::Undecided(_) => bound == time && result.proof.is_none(),
                    _ => false,
                };
                assert!(is_as_expected, "{verdict:?} {}", context());
                feasible += 1;
            }
        }
    }
    assert!(bounded > 100 && feasible > 50, "{bounded}, {feasible}");
}

#[test]
fn a_judge_that_is_stopped_prints_nothing() {
    let ran = run(
        "judge hdu1429 tests/cases/judge/hdu1429-edges.in --time-limit 0",
        "",
    );
    assert_eq!((ran.code, ran.out.as_str()), (3, ""));
}

#[test]
fn reading_keeps_the_memory_limit() {
    let grid = format!("@{}\n", ".".repeat(2999)) + &(".".repeat(3000) + "\n").repeat(999);
    let reader = Reader::new().limits(&Options::new().memory_limit(10 << 20));
    let error = reader.read(grid.as_bytes(), "wide.txt").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Stopped(Stopped::MemoryLimit));

    let ran = run("evacuate - --json --memory-limit 10M", &grid);
    assert_eq!((ran.code, &ran.json()["unread"]), (3, &true.into()));
}

#[test]
fn a_size_that_a_level_only_declares_takes_no_memory() {
    let folder = tempfile::tempdir().unwrap();
    let level = r#"<map orientation="orthogonal" width="15000" height="15000" tilewidth="8" tileheight="8">
        <objectgroup><object type="Player" x="0" y="0"/><object type="Exit" x="16" y="0"/></objectgroup></map>"#;
    fs::write(folder.path().join("huge.tmx"), level).unwrap();
    let rules =
        "rules = [{ entity = 'Player', kind = 'person' }, { entity = 'Exit', kind = 'exit' }]";
    fs::write(folder.path().join("rules.toml"), rules).unwrap();
    let ran = run_in(
        folder.path(),
        "check huge.tmx --rules rules.toml --json --memory-limit 50M",
        "",
    );
    assert_eq!(
        (ran.code, &ran.json()["stopped"]),
        (3, &"memory-limit".into())
    );
}

#[test]
fn sizes_are_read_in_both_kinds_of_unit() {
    for (size, code) in [
        ("64M", 0),
        ("64MiB", 0),
        ("0.5G", 0),
        ("70MB", 0),
        ("1kB", 3),
        ("lots", 2),
        ("-1M", 2),
    ] {
        let line = format!("evacuate tests/cases/evacuate/slow-door.toml --memory-limit={size}");
        assert_eq!(run(&line, "").code, code, "{size}");
    }
}

#[test]
fn a_result_that_is_unread_has_the_fields_of_any_other() {
    let large = format!("@{}^\n", ".".repeat(3 << 20));
    for command in ["route", "check", "evacuate"] {
        let unread = run(&format!("{command} - --json --memory-limit 1M"), &large).json();
        let whole = run(&format!("{command} - --json"), "@.^").json();
        assert_eq!(unread["unread"], true);
        for field in whole.as_object().unwrap().keys() {
            assert!(unread.get(field).is_some(), "{command} lacks {field}");
        }
    }
}

#[test]
fn a_tiled_map_cannot_multiply_itself() {
    let map = |prolog: &str, object: &str| {
        format!(
            r#"{prolog}<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8"><objectgroup name="a">{object}</objectgroup></map>"#
        )
    };
    let read = |text: String, project: &str| {
        let mut files = exeunt::read::MemoryFiles::new();
        files
            .insert("game.tiled-project", project)
            .insert("map.tmx", text);
        exeunt::read::Reader::new().resolver(files).open("map.tmx")
    };
    assert!(read(map(r#"<!DOCTYPE map SYSTEM "map.dtd">"#, ""), "{}").is_ok());
    let error = read(map(r#"<!DOCTYPE map [<!ENTITY a "b">]>"#, ""), "{}").unwrap_err();
    assert!(error.message().contains("declares an entity"), "{error}");

    let class = |level: usize| {
        let member = |index| serde_json::json!({ "name": format!("m{index}"), "type": "class", "propertyType": format!("c{}", level + 1), "value": {} });
        serde_json::json!({ "name": format!("c{level}"), "type": "class", "members": Vec::from_iter((0..30).map(member)) })
    };
    let project = serde_json::json!({ "propertyTypes": Vec::from_iter((0..7).map(class)) });
    let error = read(
        map("", r#"<object id="1" type="c0" x="0" y="0"/>"#),
        &project.to_string(),
    )
    .unwrap_err();
    assert!(
        error.message().contains("limit of 10,000 fields"),
        "{error}"
    );
}
