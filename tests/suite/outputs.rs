//! Writing a picture or a page loses nothing that was there.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use tempfile::TempDir;

use crate::program::{command, run_in};

fn folder_with(files: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("map.txt"), "@.^").unwrap();
    for file in files {
        fs::copy(
            file,
            folder.path().join(Path::new(file).file_name().unwrap()),
        )
        .unwrap();
    }
    folder
}

#[test]
fn no_file_that_a_map_refers_to_is_replaced() {
    let folder = folder_with(&[
        "examples/library/library.toml",
        "examples/library/ground.png",
        "examples/library/first.png",
        "tests/levels/objects.tmx",
        "tests/levels/things.tsx",
        "tests/levels/key.tx",
        "tests/levels/rules.toml",
    ]);
    symlink("first.png", folder.path().join("link.svg")).unwrap();
    fs::hard_link(
        folder.path().join("first.png"),
        folder.path().join("twin.svg"),
    )
    .unwrap();
    for (line, victim) in [
        ("show library.toml --svg", "ground.png"),
        ("evacuate library.toml --html", "first.png"),
        ("show library.toml --svg", "link.svg"),
        ("show library.toml --svg", "twin.svg"),
        ("check objects.tmx --rules rules.toml --svg", "things.tsx"),
        ("check objects.tmx --rules rules.toml --html", "key.tx"),
        ("check objects.tmx --rules rules.toml --svg", "rules.toml"),
    ] {
        let before = fs::read(folder.path().join(victim)).unwrap();
        let ran = run_in(folder.path(), &format!("{line} {victim}"), "");
        assert!(
            ran.code == 2 && ran.err.contains("in use"),
            "{line} {victim}: {}",
            ran.err
        );
        assert_eq!(fs::read(folder.path().join(victim)).unwrap(), before);
    }
}

#[test]
fn the_file_on_standard_input_is_not_replaced() {
    let folder = folder_with(&[]);
    let map = folder.path().join("map.txt");
    let done = command()
        .args(["route", "-", "--svg"])
        .arg(&map)
        .stdin(File::open(&map).unwrap())
        .output()
        .unwrap();
    assert_eq!(done.status.code(), Some(2));
    assert_eq!(fs::read_to_string(map).unwrap(), "@.^");
}

#[test]
fn a_log_on_standard_output_is_added_to() {
    let folder = folder_with(&[]);
    let log = folder.path().join("log");
    fs::write(&log, "earlier\n").unwrap();
    let done = command()
        .current_dir(folder.path())
        .args(["route", "map.txt", "--quiet", "--svg", "/dev/stdout"])
        .stdout(File::options().append(true).open(&log).unwrap())
        .output()
        .unwrap();
    assert_eq!(done.status.code(), Some(0));
    let text = fs::read_to_string(log).unwrap();
    assert!(
        text.starts_with("earlier\n") && text.contains("</svg>") && text.contains("2\n"),
        "{text}"
    );
}

#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_mode() {
    let folder = folder_with(&[]);
    let path = |name: &str| folder.path().join(name);
    symlink("not-yet.svg", path("dangling.svg")).unwrap();
    fs::write(path("private.html"), "old").unwrap();
    fs::set_permissions(path("private.html"), Permissions::from_mode(0o600)).unwrap();
    let ran = run_in(
        folder.path(),
        "route map.txt --svg dangling.svg --html private.html",
        "",
    );
    assert_eq!(ran.code, 0);
    assert!(path("dangling.svg").is_symlink());
    assert!(
        fs::read_to_string(path("not-yet.svg"))
            .unwrap()
            .contains("</svg>")
    );
    assert!(
        fs::read_to_string(path("private.html"))
            .unwrap()
            .contains("</html>")
    );
    assert_eq!(
        path("private.html")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let folder = folder_with(&[
        "examples/library/library.toml",
        "examples/library/ground.png",
    ]);
    let path = |name: &str| folder.path().join(name);
    fs::write(path("other.txt"), "@..^").unwrap();
    fs::write(path("level.json"), "{}").unwrap();
    fs::copy(path("ground.png"), path("picture.svg")).unwrap();
    symlink("other.txt", path("link.svg")).unwrap();
    for (line, victim) in [
        ("check map.txt --sarif", "other.txt"),
        ("check map.txt --sarif", "level.json"),
        ("check library.toml --sarif", "ground.png"),
        ("show map.txt --svg", "level.json"),
        ("show map.txt --svg", "picture.svg"),
        ("show map.txt --svg", "link.svg"),
        ("route map.txt --html", "library.toml"),
        ("evacuate map.txt --csv", "other.txt"),
    ] {
        let before = fs::read(path(victim)).unwrap();
        let ran = run_in(folder.path(), &format!("{line} {victim}"), "");
        assert!(
            ran.code == 2 && ran.err.contains("its own kind") && ran.out.is_empty(),
            "{line} {victim}: {}",
            ran.err
        );
        assert_eq!(fs::read(path(victim)).unwrap(), before);
    }
    // Under any name, an output takes the place of an empty file or an earlier one.
    for line in [
        "check map.txt --sarif",
        "show map.txt --svg",
        "show map.txt --html",
        "evacuate map.txt --csv",
        "evacuate map.txt --sweep --csv",
    ] {
        fs::write(path("out"), "").unwrap();
        for _ in 0..2 {
            assert_eq!(
                run_in(folder.path(), &format!("{line} out"), "").code,
                0,
                "{line}"
            );
        }
    }
}

#[test]
fn a_file_with_two_names_is_written_whole_or_not_at_all() {
    let folder = folder_with(&[]);
    let path = |name: &str| folder.path().join(name);
    let old = "<!DOCTYPE html>".to_owned() + &"old ".repeat(1000);
    fs::write(path("page.html"), &old).unwrap();
    fs::hard_link(path("page.html"), path("twin.html")).unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" show map.txt --quiet --html page.html"#;
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", script, env!("CARGO_BIN_EXE_exeunt")])
        .current_dir(folder.path());
    assert_eq!(limited.output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read_to_string(path("page.html")).unwrap(), old);

    assert_eq!(
        run_in(folder.path(), "show map.txt --html page.html", "").code,
        0
    );
    assert!(
        fs::read_to_string(path("twin.html"))
            .unwrap()
            .ends_with("</html>\n")
    );
}

#[test]
fn github_obeys_no_file_name() {
    let folder = folder_with(&[]);
    for name in ["::stop-commands::x", "##[error]x"] {
        fs::write(folder.path().join(name), "@#^").unwrap();
        let ran = run_in(
            folder.path(),
            &format!("check --github {name} {name}.missing"),
            "",
        );
        for line in ran.out.lines().chain(ran.err.lines()) {
            let is_ours = line.starts_with("::error file=") || line.starts_with("::warning file=");
            assert!(
                is_ours || !(line.trim_start().starts_with("::") || line.contains("##[")),
                "{line}"
            );
        }
        assert!(ran.out.contains("title=exeunt unbeatable::"));
    }
}

#[test]
fn json_has_nothing_that_a_terminal_obeys() {
    let label = "a\u{9b}b\u{202e}c\u{7f}é";
    let scenario = "[[floors]]\ngrid = '@^'\n[legend]\n'^' = { kind = 'exit', label = \"a\\u009Bb\\u202Ec\\u007Fé\" }";
    for line in ["evacuate", "show"] {
        let ran = run_in(
            Path::new("."),
            &format!("{line} - --format scenario --json"),
            scenario,
        );
        assert!(
            !ran.out.contains(['\u{9b}', '\u{202e}', '\u{7f}']),
            "{}",
            ran.out
        );
        // A legend is for reading, and spells such characters out.
        let expected = if line == "show" { "202e" } else { label };
        assert!(ran.json().to_string().contains(expected), "{}", ran.out);
    }
}
