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
