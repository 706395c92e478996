//! LDtk and Tiled levels, and rules files.

use std::io::Write;

use base64::Engine;
use exeunt::read::Reader;

use crate::program::{run, run_in};

const RULES: &str = "--rules tests/levels/rules.toml";

fn rows(line: &str) -> Vec<String> {
    serde_json::from_value(run(&format!("show --json {line}"), "").json()["floors"][0].clone())
        .unwrap()
}

#[test]
fn tiled_objects_templates_groups_chunks_and_flips() {
    assert_eq!(
        rows(&format!("tests/levels/objects.tmx {RULES}")),
        ["####g###", "b@~R.G.^", "r#######"]
    );
    let ran = run(&format!("route tests/levels/objects.tmx {RULES}"), "");
    assert!(ran.out.starts_with("Out in 12 s."), "{}", ran.out);
    assert!(
        ran.err.contains("Torch at 2,1 matches no rule")
            && ran
                .err
                .contains("line 8: the rule for entity = \"Dragon\" matches nothing"),
        "{}",
        ran.err
    );
}

#[test]
fn ldtk_worlds_pivots_references_and_sparse_grids() {
    assert_eq!(
        rows(&format!("tests/levels/world.ldtk {RULES}")),
        ["@.R%.#..", ".#R..#..", "r.R#.#.^"]
    );
    assert_eq!(
        run(
            &format!("route tests/levels/world.ldtk {RULES} --quiet"),
            ""
        )
        .out,
        "8\n"
    );
    for east in [
        "tests/levels/world.ldtk --level East",
        "tests/levels/world/East.ldtkl",
    ] {
        assert_eq!(rows(&format!("{east} {RULES}")), [".#..", ".#..", ".#.^"]);
    }
    assert!(
        run(
            &format!("show tests/levels/world.ldtk --level Est {RULES}"),
            ""
        )
        .err
        .contains("perhaps `East`")
    );
}

#[test]
fn a_rule_is_unused_only_if_no_file_uses_it() {
    let ran = run(
        &format!("check tests/levels/world.ldtk tests/levels/objects.tmx {RULES}"),
        "",
    );
    assert_eq!(ran.err.matches("matches nothing").count(), 1, "{}", ran.err);
}

#[test]
fn a_collision_object_with_sides_is_a_ledge_to_tuxemons_rules() {
    let ran = run(
        "route tests/cases/doubts/ledge-object/l.tmx --rules examples/rules/tuxemon.toml --from 0,0 --to 0,2 --quiet",
        "",
    );
    assert_eq!(ran.out, "2\n");
}

#[test]
fn a_first_run_prints_rules_that_work() {
    let (first, folder) = (
        run("check examples/crypt.tmx", ""),
        tempfile::tempdir().unwrap(),
    );
    assert!(
        first.code == 2
            && first.out.contains("entity LockedDoor: 3")
            && first.err.contains("--rules")
    );
    std::fs::write(folder.path().join("rules.toml"), first.out).unwrap();
    let second = run_in(
        folder.path(),
        "check - --format tiled --rules rules.toml --json",
        std::fs::read("examples/crypt.tmx").unwrap(),
    );
    assert_eq!(
        second.json()["findings"][0]["witness"],
        run("check examples/crypt.toml --json", "").json()["findings"][0]["witness"]
    );
}

#[test]
fn faulty_rules_are_refused_at_their_line() {
    let folder = tempfile::tempdir().unwrap();
    for (rule, cause) in [
        ("entitiy = 'Key', kind = 'wall'", "perhaps `entity`"),
        ("entity = 'Key', kind = 'ignor'", "perhaps `ignore`"),
        (
            "entity = 'Key', kind = 'door', needs = ['a', 'key_{colour}']",
            "it has no field `colour`",
        ),
        ("kind = 'wall'", "what it applies to"),
        (
            "entity = 'Key', kind = 'key', name = '{colour}'",
            "Key at 7,3: it has no field `colour`",
        ),
    ] {
        std::fs::write(
            folder.path().join("rules.toml"),
            format!("rules = [\n{{ {rule} }}]"),
        )
        .unwrap();
        let error = Reader::new()
            .rules(folder.path().join("rules.toml"))
            .open("examples/crypt.tmx")
            .unwrap_err();
        assert!(
            error.message().contains(cause)
                && error.line() == Some(2)
                && error.file().unwrap().ends_with("rules.toml"),
            "{error}"
        );
    }
}

fn tiled(orientation: &str, compression: &str, packed: &[u8]) -> exeunt::Result<exeunt::Map> {
    let layer = serde_json::json!({"name": "Walls", "width": 2, "height": 1, "compression": compression, "data": base64::engine::general_purpose::STANDARD.encode(packed)});
    let map = serde_json::json!({"orientation": orientation, "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, "tilesets": [{"firstgid": 1, "name": "t"}], "layers": [layer]});
    Reader::new()
        .read(map.to_string().as_bytes(), "map.tmj")
        .map(|loaded| loaded.map)
}

#[test]
fn compressed_layers_stop_at_their_declared_size() {
    let zlib = |bytes: &[u8]| {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let tiles = [0, 0, 0, 0, 1, 0, 0, 0];
    let map = tiled("orthogonal", "zlib", &zlib(&tiles)).unwrap();
    assert!(
        map == tiled("orthogonal", "", &tiles).unwrap()
            && map.is_wall([1, 0])
            && !map.is_wall([0, 0])
    );
    // The stream is cut short far past the size, where only a reader that went on would find it broken.
    let bomb = zlib(&vec![0; 1 << 22]);
    assert!(
        tiled("orthogonal", "zlib", &bomb[..bomb.len() / 2])
            .unwrap_err()
            .message()
            .contains("holds more")
    );
    assert!(
        tiled("orthogonal", "", &tiles[..4])
            .unwrap_err()
            .message()
            .contains("holds only 1")
    );
    assert!(
        tiled("hexagonal", "", &tiles)
            .unwrap_err()
            .message()
            .contains("hexagonal")
    );
}

#[test]
fn a_field_is_filled_in_wherever_it_stands_and_no_link_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let time = |from: &str, to: &str| {
        let rules = std::fs::read_to_string("tests/levels/rules.toml")
            .unwrap()
            .replace("name = \"{colour}\"", "name = \"{colour} key\"");
        std::fs::write(folder.path().join("rules.toml"), rules.replace(from, to)).unwrap();
        let map = Reader::new()
            .rules(folder.path().join("rules.toml"))
            .open("tests/levels/objects.tmx")?
            .map;
        exeunt::route(&map, &exeunt::Options::new()).map(|route| route.time)
    };
    for needs in [
        "'{colour} key'",
        "['{colour} key']",
        "{ '{colour} key' = 1 }",
    ] {
        assert_eq!(
            time("needs = \"{colour}\"", &format!("needs = {needs}")).unwrap(),
            Some(12.0),
            "{needs}"
        );
    }
    assert_eq!(
        time("needs = \"{colour}\"", "needs = '{colour} card'").unwrap(),
        None
    );
    assert!(
        time("\"Goal\"", "\"Grate\"")
            .unwrap_err()
            .message()
            .contains("cannot be a door too")
    );
}
