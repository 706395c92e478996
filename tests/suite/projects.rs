//! `exeunt.toml`, annotations, and reports that come as maps finish.

use std::io::{BufRead, BufReader};
use std::path::Path;

use serde_json::{Value, json};

use crate::drawn::*;
use crate::program::{command, run_in};

fn write(folder: &Path, files: &[(&str, &str)]) {
    for (path, text) in files {
        let path = folder.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
}

fn lines(out: &str) -> Vec<Value> {
    out.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_bare_check_reads_the_project() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert!(run_in(folder, "check", "").err.contains("no exeunt.toml"));
    let project = "deny = ['unreachable']\ntime_limit = 60\nlevels = [
        { files = 'levels/**/*.txt', exclude = 'levels/draft*' },
        { files = 'levels/b.txt', start = [1, 0], exit = [3, 0] },\n]\n";
    write(
        folder,
        &[
            ("exeunt.toml", project),
            ("levels/a.txt", "@.^#a"),
            ("levels/b.txt", "...."),
            ("levels/deep/c.txt", "@^"),
            ("levels/draft.txt", "@#^"),
        ],
    );
    let ran = run_in(folder, "check --json", "");
    let summary: Vec<String> = lines(&ran.out)
        .iter()
        .map(|line| format!("{} {}", line["file"].as_str().unwrap(), line["time"]))
        .collect();
    assert_eq!(
        (ran.code, summary),
        (
            1,
            ["levels/a.txt 2", "levels/b.txt 2", "levels/deep/c.txt 1"]
                .map(String::from)
                .to_vec()
        )
    );
    assert_eq!(run_in(folder, "check --allow unreachable", "").code, 0);

    for (entry, code, words) in [
        (
            "file = 'levels/a.*', cell = [4, 0], reason = 'a teaser'",
            0,
            "accepted: a teaser",
        ),
        ("cell = [3, 0], reason = 'a teaser'", 1, "that is not there"),
        ("cell = [4, 0]", 2, "reason"),
        ("cel = [4, 0], reason = 'a teaser'", 2, "perhaps `cell`"),
    ] {
        write(
            folder,
            &[(
                "exeunt.toml",
                &format!("{project}accept = [{{ rule = 'unreachable', {entry} }}]"),
            )],
        );
        let ran = run_in(&folder.join("levels"), "check --project ../exeunt.toml", "");
        assert!(
            ran.code == code && (ran.out.clone() + &ran.err).contains(words),
            "{entry}: {}{}",
            ran.out,
            ran.err
        );
    }
    write(
        folder,
        &[("exeunt.toml", "levels = [{ files = 'level/*.txt' }]")],
    );
    assert!(
        run_in(folder, "check", "")
            .err
            .contains("no file fits `level/*.txt`")
    );
}

fn two_levels() -> String {
    let ends = [("Player", 0, json!({})), ("Exit", 2, json!({}))];
    ldtk(
        json!({}),
        &[
            ldtk_level("Open", 0, &[0, 0, 0], &ends),
            ldtk_level("Shut", 9, &[0, 1, 0], &ends),
        ],
    )
}

#[test]
fn the_levels_of_a_project_are_checked_one_by_one() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let project = "rules = 'rules.toml'\nlevels = [{ files = '*.ldtk', each_level = true }, { files = 'game.ldtk', level = 'Shut', start = [2, 0] }]";
    write(
        folder,
        &[
            ("game.ldtk", &two_levels()),
            ("rules.toml", &rules("{ value = 1, kind = 'wall' }")),
            ("exeunt.toml", project),
        ],
    );
    let verdicts = |line: &str| -> Vec<String> {
        lines(&run_in(folder, line, "").out)
            .iter()
            .map(|line| format!("{} {}", line["level"], line["time"]))
            .collect()
    };
    assert_eq!(
        verdicts("check game.ldtk --rules rules.toml --each-level --json"),
        ["\"Open\" 2", "\"Shut\" null"]
    );
    assert_eq!(verdicts("check --json"), ["\"Open\" 2", "\"Shut\" 0"]);

    // A rule that only one level uses is fine. One that none uses fails the run.
    for (extra, code) in [("", 0), (", { value = 2, kind = 'wall' }", 1)] {
        write(
            folder,
            &[(
                "rules.toml",
                &rules(&format!("{{ value = 1, kind = 'wall' }}{extra}")),
            )],
        );
        let ran = run_in(folder, "check", "");
        assert_eq!(
            (ran.code, ran.out.contains("may have been misread")),
            (code, code == 1),
            "{}{}",
            ran.out,
            ran.err
        );
    }
}

#[test]
fn findings_come_as_annotations_and_as_sarif() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write(
        folder,
        &[
            ("a,b%.ldtk", &two_levels()),
            ("rules.toml", &rules("{ value = 1, kind = 'wall' }")),
            ("cut.tmx", "<map\n<"),
        ],
    );
    let ran = run_in(
        folder,
        "check a,b%.ldtk cut.tmx --rules rules.toml --each-level --github --sarif out.sarif --quiet",
        "",
    );
    let annotations: Vec<&str> = ran
        .out
        .lines()
        .filter(|line| line.starts_with("::"))
        .collect();
    assert!(
        annotations[0].starts_with("::error file=a%2Cb%25.ldtk,line=")
            && annotations[0].ends_with("(level Shut, cell 0,0, id Shut-0)"),
        "{annotations:?}"
    );
    assert!(
        annotations[2].starts_with("::error file=cut.tmx,line=2,title=exeunt unreadable::"),
        "{annotations:?}"
    );
    let log: Value =
        serde_json::from_slice(&std::fs::read(folder.join("out.sarif")).unwrap()).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!(
        results
            .iter()
            .map(|result| result["ruleId"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["unbeatable", "unreachable", "unreadable"]
    );
    assert_eq!(
        results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%2Cb%25.ldtk"
    );
    assert_eq!(
        run_in(
            folder,
            "check a,b%.ldtk --rules rules.toml --sarif rules.toml",
            ""
        )
        .code,
        2
    );
    assert!(
        std::fs::read_to_string(folder.join("rules.toml"))
            .unwrap()
            .starts_with("rules")
    );
}

/// Standard input stays open until the first report is read, so the second map cannot have finished.
#[test]
fn a_report_does_not_wait_for_a_later_map() {
    let mut child = command()
        .args(["check", "examples/vault.txt", "-", "--json"])
        .spawn()
        .unwrap();
    let mut first = String::new();
    let mut out = BufReader::new(child.stdout.take().unwrap());
    out.read_line(&mut first).unwrap();
    assert!(first.contains("vault.txt"));
    drop(child.stdin.take());
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn an_accepted_softlock_hides_no_other() {
    let ran = run_in(
        Path::new("tests/cases/doubts/second-softlock"),
        "check --json",
        "",
    );
    let found: Vec<String> = ran.json()["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| format!("{} {}", finding["severity"], finding["at"]))
        .collect();
    assert_eq!(
        (ran.code, found.join(" ")),
        (1, r#""error" [6,2,0] "note" [1,2,0]"#.to_owned())
    );
}

/// There are too many orders of the keys to try, so the search must know that nothing else can go wrong.
#[test]
fn a_level_of_many_keys_passes_once_its_softlocks_are_accepted() {
    let level = "[legend]
'v' = { kind = 'oneway', dir = 'south' }
'1' = { kind = 'key', name = 'small' }
'2' = { kind = 'door', needs = 'small', spends = true }
[[floors]]
grid = '''
abcdefghijklm#######
.............2ABCDEF
nopqrstuvwxyz######G
.2@1.........######H
##vvv########^ONMLJI
##...###############
'''";
    let folder = tempfile::tempdir().unwrap();
    let accept = |cells: &[&str]| {
        let entries: Vec<String> = cells
            .iter()
            .map(|cell| format!("{{ rule = 'softlock', cell = [{cell}], reason = 'known' }}"))
            .collect();
        let project = format!(
            "levels = [{{ files = 'a.toml' }}]\naccept = [{}]",
            entries.join(", ")
        );
        write(
            folder.path(),
            &[("a.toml", level), ("exeunt.toml", &project)],
        );
        run_in(folder.path(), "check --time-limit 100", "").code
    };
    assert_eq!(
        [
            accept(&["2, 4"]),
            accept(&["1, 3"]),
            accept(&["2, 4", "1, 3"])
        ],
        [1, 1, 0]
    );
}

/// A repository with a game in a folder of its own, whose project accepts one of its two failures.
fn repository() -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    let project = "rules = 'rules.toml'
        levels = [{ files = 'levels/*.ldtk', each_level = true }, { files = 'levels/*.txt', before = 4 }]
        accept = [{ rule = 'unbeatable', file = 'levels/known.txt', reason = 'a teaser' }]";
    write(
        root.path(),
        &[
            (".git/HEAD", ""),
            ("game/exeunt.toml", project),
            ("game/rules.toml", &rules("{ value = 1, kind = 'wall' }")),
            ("game/levels/a.ldtk", &two_levels()),
            ("game/levels/known.txt", "@#^"),
            ("game/levels/doors.txt", "a@..^\n.AAB."),
            ("game/levels/long.txt", "@...^"),
        ],
    );
    root
}

#[test]
fn one_map_is_checked_as_its_project_says() {
    let root = repository();
    for (folder, map) in [
        ("", "game/levels/"),
        ("game", "./levels/"),
        ("game/levels", ""),
    ] {
        let check =
            |rest: &str| run_in(&root.path().join(folder), &format!("check {map}{rest}"), "");
        let codes = [
            "known.txt",
            "long.txt",
            "long.txt --before 5",
            "a.ldtk",
            "a.ldtk --level Open",
        ]
        .map(|rest| check(rest).code);
        assert_eq!(codes, [0, 1, 0, 1, 0], "{folder}");
        assert_eq!(check("doors.txt").err, "");
        assert_eq!(check("doors.txt").out.matches("skippable-door").count(), 1);
    }
}

#[test]
fn each_failure_gets_a_replay_and_only_alerts_go_into_sarif() {
    let root = repository();
    let game = root.path().join("game");
    assert_eq!(
        run_in(&game, "check --html replays --sarif out.sarif", "").code,
        1
    );
    let mut pages: Vec<_> = std::fs::read_dir(game.join("replays"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    pages.sort();
    assert_eq!(
        pages,
        ["levels--a.ldtk--level-Shut.html", "levels--long.txt.html"]
    );

    let text = std::fs::read_to_string(game.join("out.sarif")).unwrap();
    assert!(!text.contains("skippable-door") && !text.contains("suppressions"));
    let log: Value = serde_json::from_str(&text).unwrap();
    let mut errors = Vec::new();
    for result in log["runs"][0]["results"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|result| result["level"] == "error")
    {
        errors.push(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].clone());
    }
    assert_eq!(errors, ["game/levels/a.ldtk", "game/levels/long.txt"]);
    for rule in log["runs"][0]["tool"]["driver"]["rules"]
        .as_array()
        .unwrap()
    {
        assert!(rule["fullDescription"]["text"].is_string() && rule["help"]["text"].is_string());
    }
}
