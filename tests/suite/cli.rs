//! Flags, files and threads.

use std::fs;

use fastrand::Rng;

use crate::program::{command, run, run_in};
use crate::random;

#[test]
fn a_chain_of_more_than_128_key_names_is_solved() {
    let mut level = exeunt::Map::builder(402, 1, 1);
    level
        .set([0, 0], exeunt::Tile::person())
        .set([401, 0], exeunt::Tile::exit());
    for key in 0..200 {
        level
            .set([2 * key + 1, 0], exeunt::Tile::key(&key.to_string()))
            .set([2 * key + 2, 0], exeunt::Tile::door([key.to_string()]));
    }
    assert_eq!(
        exeunt::route(&level.build().unwrap(), &exeunt::Options::new())
            .unwrap()
            .time,
        Some(401.0)
    );
}

#[test]
fn from_and_to_replace_people_and_exits_and_keep_other_rules() {
    for (flags, time) in [
        ("--from 2,0", "4"),
        ("--to 1,0", "1"),
        ("--from 1,0 --to 1,0", "0"),
        ("--from 5,0 --to 4,0", "-1"),
        ("--from 3,0 --to 4,0", "1"),
        ("--to 3,0 --goal all", "3"),
    ] {
        assert_eq!(
            run(&format!("route - --quiet {flags}"), "@..aA.^")
                .out
                .trim(),
            time,
            "{flags}"
        );
    }
    for flags in [
        "--from 4,0",
        "--from 7,0",
        "--to 0,1",
        "--from 1",
        "--before -1",
        "--case 1",
    ] {
        assert_eq!(
            run(&format!("route - {flags}"), "@..aA.^").code,
            2,
            "{flags}"
        );
    }
}

#[test]
fn a_case_of_a_judge_file_can_be_routed() {
    let route = |flags: &str| {
        run(
            &format!("route tests/cases/judge/hdu1429-edges.in --format hdu1429 --json {flags}"),
            "",
        )
    };
    assert!(route("").err.contains("--case"));
    for (case, status) in [
        (1, "optimal"),
        (2, "late"),
        (5, "impossible"),
        (7, "impossible"),
    ] {
        assert_eq!(route(&format!("--case {case}")).json()["status"], status);
    }
}

#[test]
fn places_close_by_label_or_position() {
    let evacuate = |flags: &str| {
        run(
            &format!("evacuate examples/library/library.toml --json {flags}"),
            "",
        )
    };
    let time = |flags: &str| evacuate(flags).json()["time"].as_u64().unwrap();
    assert_eq!(time("--close west"), time("--close 3,30,1"));
    assert!(time("--close west") > time(""));
    for wrong in ["audience", "wset", "2,2"] {
        let ran = evacuate(&format!("--close {wrong}"));
        assert_eq!((ran.code, ran.out.as_str()), (2, ""), "{wrong}");
        assert!(ran.err.starts_with("error: "), "{}", ran.err);
    }
}

#[test]
fn deny_and_allow_set_what_fails() {
    assert_eq!(run("check examples/crypt.toml", "").code, 1);
    assert_eq!(
        run("check examples/crypt.toml --allow softlock", "").code,
        0
    );
    assert_eq!(
        run(
            "check examples/crypt.toml --allow softlock --deny skippable-door",
            ""
        )
        .code,
        1
    );
    assert_eq!(run("check examples/crypt.toml --deny soft", "").code, 2);
}

#[test]
fn many_maps_are_summed_up_and_a_bad_one_hides_no_other() {
    let ran = run(
        "check tests/cases/check/sound.toml tests/cases/bad/title.txt examples/crypt.toml",
        "",
    );
    assert_eq!(ran.code, 2);
    assert!(
        ran.out
            .ends_with("3 maps checked: 1 passed, 1 failed, 1 not readable.\n")
            && ran.err.contains("title.txt")
    );
}

#[test]
fn threads_do_not_change_the_output() {
    let mut rng = Rng::with_seed(3);
    let mut hall = random::terrain(&mut rng, 1, 420..=420, 0.05);
    hall.legend.insert(
        '$',
        crate::oracle::level::Cell::Exit {
            wait: 0,
            transit: 0,
            rate: Some(500),
            capacity: None,
            crossable: false,
        },
    );
    random::scatter(&mut rng, &mut hall, &("$".repeat(7) + &"@".repeat(2000)));
    let batch = fs::read_to_string("tests/cases/judge/hdu1429-edges.in")
        .unwrap()
        .repeat(100);
    let levels = "check --json ".to_owned()
        + &"examples/crypt.toml tests/cases/check/sound.toml ".repeat(150);
    for (line, input) in [
        ("evacuate - --format scenario --json", hall.to_toml()),
        ("judge hdu1429", batch),
        (&levels, String::new()),
    ] {
        let [one, three] =
            [1, 3].map(|threads| run(&format!("{line} --threads {threads}"), &input).out);
        assert!(one == three && one.len() > 1000, "{line}");
    }
}

#[test]
fn labels_and_file_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let label = r#"</script><img src=x>\u001b[2J\u202e&"#;
    let scenario = format!(
        "[legend]\n'k' = {{ kind = 'key', name = \"{label}\" }}\n'$' = {{ kind = 'exit', rate = 0.1, label = \"{label}\" }}\n[[floors]]\ngrid = '@k$.k'"
    );
    fs::write(folder.path().join("a&b.toml"), scenario).unwrap();
    for command in ["route", "check", "evacuate", "show"] {
        let ran = run_in(
            folder.path(),
            &format!("{command} a&b.toml --svg out.svg --html out.html"),
            "",
        );
        let [svg, html] = ["out.svg", "out.html"]
            .map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
        assert!(
            ran.code == 0 && ran.out.contains("<img src=x>"),
            "{}{}",
            ran.out,
            ran.err
        );
        assert!(
            [&ran.out, &svg, &html]
                .iter()
                .all(|text| !text.contains(['\x1b', '\u{202e}']))
        );
        assert!(
            [&svg, &html]
                .iter()
                .all(|text| !text.contains("<img") && text.contains("a&amp;b.toml"))
        );
        assert_eq!(html.matches("</script>").count(), 2);
        assert!(roxmltree::Document::parse(&svg).is_ok());
    }
}

#[test]
fn an_output_file_is_whole_or_absent_and_never_replaces_an_input() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("map.txt"), "@.^").unwrap();
    fs::write(folder.path().join("bad.txt"), "@?^").unwrap();
    for line in [
        "route map.txt --svg ./map.txt",
        "route map.txt --svg nowhere/out.svg",
        "route bad.txt --svg out.svg",
        "route map.txt --svg x --html x",
    ] {
        assert_eq!(run_in(folder.path(), line, "").code, 2, "{line}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(
        fs::read_to_string(folder.path().join("map.txt")).unwrap(),
        "@.^"
    );
}

#[test]
fn a_closed_pipe_is_quiet() {
    let mut child = command().args(["route", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), b"@.^").unwrap();
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), &done.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn completions_know_the_flags() {
    assert!(["bash", "zsh", "fish"].iter().all(|shell| {
        run(&format!("completions {shell}"), "")
            .out
            .contains("memory-limit")
    }));
}
