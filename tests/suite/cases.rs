//! The worked cases in `tests/cases`, through the program.

use std::collections::BTreeSet;

use crate::program::{rows, run};

#[test]
fn every_case_has_its_answer_and_verifies() {
    for row in rows("tests/cases/expected.tsv") {
        let [file, command, code, found, time] = &row[..] else {
            panic!("{row:?}")
        };
        let ran = run(&format!("{command} tests/cases/{file} --json"), "");
        let result = ran.json();
        assert_eq!(ran.code.to_string(), *code, "{row:?}");
        assert_eq!(
            result["time"]
                .as_f64()
                .map(|time| (time * 1e6).round() / 1e6),
            time.parse().ok(),
            "{row:?}"
        );
        match result["findings"].as_array() {
            Some(findings) => {
                let rules: BTreeSet<&str> = findings
                    .iter()
                    .map(|finding| finding["rule"].as_str().unwrap())
                    .collect();
                assert_eq!(
                    rules,
                    found.split(',').filter(|rule| *rule != "-").collect(),
                    "{row:?}"
                );
            }
            None => {
                assert_eq!(result["status"], **found, "{row:?}");
                let quiet = run(&format!("{command} tests/cases/{file} --quiet"), "");
                assert_eq!(
                    quiet.out.trim(),
                    if code == "0" { time } else { "-1" },
                    "{row:?}"
                );
            }
        }
        let verified = run(&format!("verify tests/cases/{file} -"), &ran.out);
        assert_eq!(
            verified.code, 0,
            "{row:?}: {}{}",
            verified.out, verified.err
        );
        assert_eq!(
            run(&format!("{command} tests/cases/{file}"), "").code,
            ran.code,
            "{row:?}"
        );
    }
}

#[test]
fn judge_output_is_byte_exact() {
    let inputs = std::fs::read_dir("tests/cases/judge")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "in");
    let check = |path: std::path::PathBuf| {
        let judge = path
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .split('-')
            .next()
            .unwrap();
        let ran = run(&format!("judge {judge}"), std::fs::read(&path).unwrap());
        assert_eq!(
            (ran.code, ran.out),
            (
                0,
                std::fs::read_to_string(path.with_extension("out")).unwrap()
            ),
            "{path:?}"
        );
    };
    assert_eq!(inputs.map(check).count(), 6);
}

#[test]
fn bad_input_names_its_cause() {
    let gists = [
        (
            "bad/title.txt",
            "line 1, column 1: this line is not a row of the grid",
        ),
        ("bad/stray-glyph.txt", "line 2, column 3: unknown glyph `?`"),
        ("bad/nobody.txt", "--from"),
        ("bad/judge-file.txt", "try --format boj1194"),
        ("bad/two-people.txt", "exeunt evacuate"),
        ("bad/cut-short.in", "case 1 promises 3 rows and has 2"),
        (
            "bad/huge-header.in",
            "size 2000000000 × 2000000000 passes the limit",
        ),
        (
            "bad/misspelt.toml",
            "line 2, column 24: unknown field `need`, perhaps `needs`",
        ),
        (
            "bad/rate-and-capacity.toml",
            "line 2, column 7: give a rate or a capacity, not both",
        ),
        (
            "bad/zero-rate.toml",
            "line 2, column 7: the rate must be above 0",
        ),
    ];
    for row in rows("tests/cases/bad.tsv") {
        let ran = run(&format!("{} tests/cases/{}", row[1], row[0]), "");
        let gist = gists.iter().find(|(file, _)| *file == row[0]).unwrap().1;
        assert_eq!((ran.code, ran.out.as_str()), (2, ""), "{row:?}");
        assert!(
            ran.err.contains(gist) && ran.err.contains(&row[0]) && ran.err.contains("help:"),
            "{}",
            ran.err
        );
    }
}

/// What a release wrote has to verify in every later one, so these files are never regenerated.
#[test]
fn stored_results_still_verify() {
    let stored = [
        ("tests/cases/route/two-gems.toml", "route"),
        ("tests/cases/route/team.txt", "team"),
        ("tests/cases/check/wrong-door-first.toml", "check"),
        ("tests/cases/evacuate/mixed-2.toml", "evacuate"),
        ("tests/cases/evacuate/two-stairs.toml", "sweep"),
        ("tests/cases/timed/late-starters.toml", "delays"),
        ("tests/cases/timed/left-behind.toml", "left-behind"),
        ("tests/cases/mechanics/mixed-4.toml", "mechanics-route"),
        ("tests/cases/mechanics/mixed-4.toml", "mechanics-check"),
        ("examples/warehouse.xsb --case 1", "sokoban"),
        (
            "examples/crypt.tmx --rules examples/rules/crypt.toml",
            "editor-check",
        ),
        ("tests/cases/mechanics/ledge.toml", "return"),
        ("tests/cases/check/sound.toml", "late"),
        ("tests/cases/mechanics/fewest-moves.toml", "count"),
        ("tests/stored/files/many-locks.toml", "more-softlocks"),
        ("tests/stored/files/closed.toml", "closed"),
        (
            "tests/stored/files/glyphs.txt --rules tests/stored/files/glyphs.rules.toml",
            "glyphs",
        ),
    ];
    for (map, result) in stored {
        let ran = run(
            &format!("verify {map} tests/stored/version-1/{result}.json"),
            "",
        );
        assert_eq!(ran.code, 0, "{result}: {}{}", ran.out, ran.err);
    }
}

/// It moves to the test below in the release that reads the school another way.
#[cfg(feature = "cad")]
#[test]
fn a_stored_result_for_a_model_with_its_ledger_still_verifies() {
    let ran = run(
        "verify examples/drawings/school.toml tests/stored/version-1/ledger.json",
        "",
    );
    assert_eq!(ran.code, 0, "{}{}", ran.out, ran.err);
}

#[test]
fn a_stored_result_for_a_plan_that_is_now_read_better_is_told_to_be_run_again() {
    let mut stored = vec![
        ("examples/library/library.toml", "library"),
        ("tests/cases/plans/two-doors.toml", "measured"),
    ];
    if cfg!(feature = "cad") {
        stored.extend([
            ("examples/drawings/school.ifc --density 0.1", "ifc"),
            ("examples/drawings/hall.toml", "dxf"),
        ]);
    }
    for (map, result) in stored {
        let ran = run(
            &format!("verify {map} tests/stored/version-1/{result}.json"),
            "",
        );
        assert!(
            ran.code == 3 && ran.out.contains("Run it again"),
            "{result}: {}",
            ran.out
        );
    }
}

#[test]
fn the_commands_in_the_docs_print_what_the_docs_say() {
    let cases = trycmd::TestCases::new();
    cases.case("README.md").case("docs/*.md");
    if !cfg!(feature = "cad") {
        cases.skip("docs/egress.md").skip("docs/drawings.md");
    }
}

#[test]
fn the_shipped_schema_is_current() {
    assert_eq!(
        run("schema", "").out,
        std::fs::read_to_string("schema/scenario.json").unwrap()
    );
}
