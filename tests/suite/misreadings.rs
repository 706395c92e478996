//! What the editors write is read as they mean it, and what is not understood is said.

use std::path::Path;

use exeunt::read::{MemoryFiles, Reader};
use exeunt::{ErrorKind, Map, Options, Pos, Severity, Unclear};
use serde_json::json;

use crate::drawn::*;
use crate::program::{self, run_in};

#[test]
fn every_editors_case_has_its_result() {
    let folder = Path::new("tests/cases/editors");
    for row in program::rows(folder.join("expected.tsv")) {
        let options = if row[2] == "-" { "" } else { &row[2] };
        let report = run_in(
            folder,
            &format!("check {} --rules rules/{} {options} --json", row[0], row[1]),
            "",
        )
        .json();
        let is_doubt = |finding: &&serde_json::Value| {
            finding["rule"] == "not-understood" && finding["detail"]["cause"] != "unused-rule"
        };
        let result = match row[3].as_str() {
            "warns"
                if report["findings"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .any(|finding| is_doubt(&finding)) =>
            {
                "warns".to_owned()
            }
            _ if report["beatable"] == false => "unbeatable".to_owned(),
            _ => report["time"].to_string(),
        };
        assert_eq!(result, row[3], "{row:?}: {report}");
    }
}

/// The neighbours from which the middle of 3 × 3 cells can be entered, as `NESW`.
fn ways_in(map: &Map) -> String {
    let sides = [('N', [1, 0]), ('E', [2, 1]), ('S', [1, 2]), ('W', [0, 1])];
    let enters = |from: [u32; 2]| {
        let mut map = map.clone();
        map.set_start(from).unwrap();
        map.set_exit([1, 1]).unwrap();
        time(&map) == Some(1.0)
    };
    sides
        .into_iter()
        .filter(|&(_, from)| enters(from))
        .map(|(side, _)| side)
        .collect()
}

const CORNER: &str = "{ tile = 0, kind = 'floor', enter = 'up, right' }";

#[test]
fn flips_turn_the_sides_of_a_tile() {
    let [across, down, diagonal] = [1u32 << 31, 1 << 30, 1 << 29];
    let of = |flips: u32, orientation: &str, rule: &str| {
        let inside = tileset("") + &layer("L", [3, 3], &format!("0,0,0,0,{},0,0,0,0", 1 | flips));
        ways_in(&open(
            &[(
                "a.tmx",
                &tmx([3, 3], &inside).replace("orthogonal", orientation),
            )],
            rule,
        ))
    };
    // The editor's quarter turn to the right is the diagonal flip and then that from side to side.
    for (flips, sides) in [
        (0, "NE"),
        (across, "NW"),
        (down, "ES"),
        (across | down, "SW"),
        (diagonal, "SW"),
        (diagonal | across, "ES"),
        (diagonal | down, "NW"),
    ] {
        assert_eq!(of(flips, "orthogonal", CORNER), sides, "{flips:x}");
    }
    assert_eq!(of(across, "isometric", CORNER), "SW");
    assert_eq!(
        of(
            across,
            "orthogonal",
            &CORNER.replace('}', ", turns = false }")
        ),
        "NE"
    );

    let turned = tileset("<tile id='0' type='Gap'/>")
        + "<objectgroup><object gid='1' x='16' y='16' rotation='90'/></objectgroup>";
    assert_eq!(
        ways_in(&open(
            &[("a.tmx", &tmx([3, 3], &turned))],
            &CORNER.replace("tile = 0", "entity = 'Gap'")
        )),
        "ES"
    );
}

#[test]
fn ldtk_tiles_flip_and_stack() {
    let of = |tiles: serde_json::Value, list: &str| {
        let layer = json!({"__identifier": "T", "__type": "Tiles", "__cWid": 3, "__cHei": 3, "__gridSize": 16, "gridTiles": tiles});
        let level = json!({"identifier": "A", "pxWid": 48, "pxHei": 48, "layerInstances": [layer]});
        ways_in(&open(&[("a.ldtk", &ldtk(json!({}), &[level]))], list))
    };
    for (flips, sides) in [(1, "NW"), (2, "ES"), (3, "SW")] {
        assert_eq!(
            of(json!([{"px": [16, 16], "t": 0, "f": flips}]), CORNER),
            sides
        );
    }
    let two_fences = json!([{"px": [16, 16], "t": 0}, {"px": [16, 16], "t": 0, "f": 1}]);
    assert_eq!(
        of(two_fences, "{ tile = 0, kind = 'floor', walls = ['left'] }"),
        "NS"
    );
}

const SOLID: &str = "{ entity = 'Solid', kind = 'wall' }";

fn with_shape(attributes: &str, shape: &str) -> Map {
    let inside = format!(
        "<objectgroup><object id='1' type='Solid' {attributes}>{shape}</object></objectgroup>"
    );
    open(&[("a.tmx", &tmx([5, 5], &inside))], SOLID)
}

#[test]
fn shapes_cover_the_cells_whose_centres_they_hold() {
    let triangle = with_shape("x='0' y='0'", "<polygon points='0,0 70,0 0,70'/>");
    assert_eq!(
        rows(&triangle),
        ["####.", "###..", "##...", "#....", "....."]
    );
    let circle = with_shape("x='0' y='0' width='80' height='80'", "<ellipse/>");
    assert_eq!(rows(&circle), [".###.", "#####", "#####", "#####", ".###."]);
    let capsule = with_shape("x='0' y='16' width='80' height='48'", "<capsule/>");
    assert_eq!(
        rows(&capsule),
        [".....", "#####", "#####", "#####", "....."]
    );
    let diamond = with_shape("x='40' y='16' width='34' height='34' rotation='45'", "");
    assert_eq!(
        rows(&diamond),
        [".....", "..#..", ".###.", "..#..", "....."]
    );
    assert_eq!(
        [doubts(&triangle), doubts(&circle), doubts(&diamond)].concat(),
        []
    );
}

#[test]
fn shapes_that_do_not_fit_the_cells_raise_a_doubt() {
    for (attributes, shape) in [
        ("x='0' y='0'", "<polyline points='0,0 60,45'/>"),
        ("x='0' y='30' width='80' height='4'", ""),
        (
            "x='0' y='0'",
            "<polygon points='0,0 16,0 16,14 80,14 80,16 0,16'/>",
        ),
    ] {
        assert_eq!(
            doubts(&with_shape(attributes, shape)),
            [Unclear::Approximated],
            "{shape}"
        );
    }
    let mut ring = with_shape(
        "x='16' y='16'",
        "<polyline points='0,0 16,0 16,16 0,16 0,0'/>",
    );
    assert_eq!((doubts(&ring), ways_in(&ring)), (vec![], String::new()));
    ring = with_shape("x='16' y='16' width='16' height='0'", "");
    assert_eq!(ways_in(&ring), "ESW");
}

#[test]
fn isometric_maps_are_the_same_grid_and_others_are_refused() {
    let inside = "<tileset firstgid='1' name='set' tilewidth='32' tileheight='48'><tile id='0' type='Solid'/></tileset>
        <objectgroup><object type='Player' x='0' y='16' width='16' height='16'/><object type='Exit' x='56' y='24'/>
        <object gid='1' x='32' y='32'/></objectgroup>
        <objectgroup offsetx='16' offsety='8'><object type='Solid' x='16' y='0' width='16' height='16'/></objectgroup>";
    let text = tmx([4, 3], inside).replace("tilewidth='16'", "tilewidth='32'");
    let map = open(
        &[("a.tmx", &text.replace("orthogonal", "isometric"))],
        SOLID,
    );
    assert_eq!(rows(&map), ["..#.", "@#.^", "...."]);
    for orientation in ["hexagonal", "staggered"] {
        let error = reader(
            &[("a.tmx", &text.replace("orthogonal", orientation))],
            &rules(SOLID),
        )
        .open("a.tmx")
        .unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.message().contains(orientation));
    }
}

#[test]
fn a_tile_of_a_collection_has_its_own_size() {
    let inside =
        tileset("<tile id='0' type='Solid'><image source='a.png' width='48' height='16'/></tile>")
            + "<objectgroup><object gid='1' x='16' y='16'/></objectgroup>";
    assert_eq!(
        rows(&open(&[("a.tmx", &tmx([5, 1], &inside))], SOLID)),
        [".###."]
    );
}

const PROJECT: &str = r#"{"folders": ["maps"], "propertyTypes": [
    {"name": "Colour", "type": "enum", "storageType": "int", "valuesAsFlags": true, "values": ["red", "green", "blue"]},
    {"name": "Lock", "type": "class", "members": [{"name": "keys", "type": "int", "propertyType": "Colour", "value": 1}]},
    {"name": "Door", "type": "class", "members": [{"name": "lock", "type": "class", "propertyType": "Lock", "value": {"keys": 2}}]}]}"#;

#[test]
fn classes_enums_and_lists_read_alike_in_xml_and_json() {
    let list = "{ entity = 'Door', kind = 'door', needs = '{lock.keys}' }";
    let lacks = |file: &str, text: &str| {
        let map = open(&[(file, text), ("game.tiled-project", PROJECT)], list);
        assert_eq!(doubts(&map), []);
        let findings = exeunt::check(&map, &Options::new()).unwrap().findings;
        findings[1]
            .message
            .split(" needs ")
            .nth(1)
            .unwrap()
            .split(", and")
            .next()
            .unwrap()
            .to_owned()
    };
    let class = |inside: &str| {
        format!(
            "<properties><property name='lock' type='class' propertytype='Lock'><properties>{inside}</properties></property></properties>"
        )
    };
    let json_class =
        |value| json!([{"name": "lock", "type": "class", "propertytype": "Lock", "value": value}]);
    for (xml, json, keys) in [
        (String::new(), json!([]), "green"),
        (class(""), json_class(json!({})), "green"),
        (
            class("<property name='keys' type='int' propertytype='Colour' value='5'/>"),
            json_class(json!({"keys": 5})),
            "red and blue",
        ),
        (
            class(
                "<property name='keys' type='list'><item value='a'/><item value='b'/></property>",
            ),
            json_class(
                json!({"keys": [{"type": "string", "value": "a"}, {"type": "string", "value": "b"}]}),
            ),
            "a and b",
        ),
    ] {
        let things = [
            object(1, "Player", [0, 0], ""),
            object(2, "Door", [1, 0], &xml),
            object(3, "Exit", [2, 0], ""),
        ];
        assert_eq!(
            lacks("maps/cave/a.tmx", &tmx([3, 1], &objects(&things))),
            keys
        );
        let things = json!([{"type": "Player", "x": 8, "y": 8}, {"type": "Door", "x": 24, "y": 8, "properties": json}, {"type": "Exit", "x": 40, "y": 8}]);
        let map = json!({"orientation": "orthogonal", "width": 3, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": [{"objects": things}]});
        assert_eq!(lacks("maps/cave/a.tmj", &map.to_string()), keys);
    }
    // This map lies outside the project's folders.
    let door = objects(&[object(
        2,
        "Door",
        [1, 0],
        &class("<property name='keys' value='a'/>"),
    )]);
    let stray = open(
        &[
            ("other/a.tmx", &tmx([3, 1], &door)),
            ("game.tiled-project", PROJECT),
        ],
        list,
    );
    assert_eq!(doubts(&stray), [Unclear::ClassDefaults]);
}

#[test]
fn the_older_json_has_its_classes_and_references() {
    let things = json!([
        {"id": 1, "type": "Player", "x": 24, "y": 8}, {"id": 2, "type": "Exit", "x": 56, "y": 8}, {"id": 3, "gid": 1, "x": 32, "y": 16},
        {"id": 4, "type": "Lever", "x": 8, "y": 8, "properties": {"target": 3}, "propertytypes": {"target": "object"}},
    ]);
    let tileset = json!({"firstgid": 1, "tilewidth": 16, "tileheight": 16, "tiles": {"0": {"type": "Solid"}}});
    let map = json!({"orientation": "orthogonal", "width": 4, "height": 1, "tilewidth": 16, "tileheight": 16, "tilesets": [tileset], "layers": [{"objects": things}]});
    let map = open(
        &[("a.json", &map.to_string())],
        &format!("{SOLID}, {{ entity = 'Lever', kind = 'button', opens = 'target' }}"),
    );
    assert_eq!((time(&map), doubts(&map)), (Some(4.0), vec![]));
}

#[test]
fn tiled_selectors_pick_what_they_name() {
    let tiles = format!(
        "<tile id='1'><objectgroup><object type='rock' x='0' y='0' width='16' height='16'/></objectgroup></tile><tile id='2'>{}</tile><tile id='3'>{}</tile>",
        properties(&[("from", "")]),
        properties(&[("from", "up, left")])
    );
    let inside = tileset(&tiles)
        + &layer("Plain", [6, 1], "0,2,3,4,0,0")
        + &format!(
            "<group name='Up' class='High' visible='0'>{}{}</group>",
            properties(&[("depth", "3")]),
            layer("Roof", [6, 1], "0,0,0,0,1,0")
        );
    for (selector, row) in [
        ("shape = true", ".#...."),
        ("shape = 'ro*'", ".#...."),
        ("shape = false", "..###."),
        ("fields.from = { empty = true }", "..#..."),
        ("fields.from = ''", ".##.#."),
        ("fields.from = 'left'", "...#.."),
        ("fields.'f*' = { regex = '^up' }", "...#.."),
        ("group = 'Up'", "....#."),
        ("layer = 'High'", "....#."),
        ("visible = false", "....#."),
        ("fields.depth = 3", "....#."),
    ] {
        let map = open(
            &[("a.tmx", &tmx([6, 1], &inside))],
            &format!("{{ {selector}, kind = 'wall' }}"),
        );
        assert_eq!(rows(&map), [row], "{selector}");
    }
}

#[test]
fn ldtk_selectors_pick_what_they_name() {
    let defs = json!({
        "layers": [{"identifier": "Walls", "intGridValues": [{"value": 1, "groupUid": 7}, {"value": 2}], "intGridValuesGroups": [{"uid": 7, "identifier": "Hard"}]}],
        "entities": [{"identifier": "Barrel", "width": 16, "height": 16, "pivotX": 0, "pivotY": 0, "tags": ["prop"]}],
        "tilesets": [{"uid": 1, "identifier": "Set", "customData": [{"tileId": 5, "data": "{\"solid\": true}"}]}],
    });
    let mut level = ldtk_level("A", 0, &[1, 2, 0, 0], &[("Barrel", 2, json!({}))]);
    let tiles = json!({"__identifier": "T", "__type": "Tiles", "__cWid": 4, "__cHei": 1, "__gridSize": 16, "__tilesetDefUid": 1, "visible": false, "gridTiles": [{"px": [48, 0], "t": 5}]});
    level["layerInstances"].as_array_mut().unwrap().push(tiles);
    let project = ldtk(defs, &[level]);
    for (selector, row) in [
        ("group = 'Hard'", "#..."),
        ("tag = 'prop'", "..#."),
        ("fields.'data.solid' = true", "...#"),
        ("fields.data = '*solid*'", "...#"),
        ("visible = false", "...#"),
    ] {
        assert_eq!(
            rows(&open(
                &[("a.ldtk", &project)],
                &format!("{{ {selector}, kind = 'wall' }}")
            )),
            [row],
            "{selector}"
        );
    }
}

#[test]
fn links_go_by_any_field_and_through_relays() {
    let of = |entities: &[(&str, u32, serde_json::Value)], list: &str| {
        let ends = [("Player", 1, json!({})), ("Exit", 7, json!({}))];
        let map = open(
            &[(
                "a.ldtk",
                &ldtk(
                    json!({}),
                    &[ldtk_level("A", 0, &[0; 8], &[&ends, entities].concat())],
                ),
            )],
            list,
        );
        (time(&map), doubts(&map))
    };
    let portals =
        "{ entity = 'Pad', kind = 'portal', to = { fields = { portal_id = '{to_portal}' } } }";
    let pad = |x: u32, id: u32, to: u32| ("Pad", x, json!({"portal_id": id, "to_portal": to}));
    assert_eq!(
        of(&[pad(2, 1, 2), pad(6, 2, 1)], portals),
        (Some(2.0), vec![])
    );
    assert_eq!(
        of(&[pad(2, 1, 9), pad(0, 2, 9)], portals),
        (Some(6.0), vec![Unclear::Link; 2])
    );

    let chain = "{ entity = 'Button', kind = 'button', opens = 'targets' }, { entity = 'Repeater', kind = 'relay', opens = 'targets' }, { entity = 'Door', kind = 'floor' }";
    let points = |class: &'static str, x: u32, at: &[u32]| {
        (
            class,
            x,
            json!({"targets": at.iter().map(|x| json!({"entityIid": format!("A-{x}")})).collect::<Vec<_>>()}),
        )
    };
    let wired = [
        points("Button", 0, &[2]),
        points("Repeater", 2, &[3]),
        points("Repeater", 3, &[2, 5]),
        ("Door", 5, json!({})),
    ];
    assert_eq!(of(&wired, chain), (Some(8.0), vec![]));
    let cut = [
        points("Button", 0, &[2]),
        points("Repeater", 2, &[4]),
        ("Door", 5, json!({})),
    ];
    assert_eq!(of(&cut, chain), (Some(6.0), vec![Unclear::Link]));
}

#[test]
fn a_doubt_is_an_error_unless_the_rules_allow_it() {
    let things = [
        object(1, "Player", [0, 0], ""),
        object(7, "Lava", [1, 0], ""),
        object(3, "Exit", [2, 0], ""),
    ];
    let level = tmx([3, 1], &objects(&things));
    for (head, severity) in [
        ("strict = false\n", Severity::Warning),
        ("", Severity::Error),
        ("strict = true\n", Severity::Error),
    ] {
        let map = reader(&[("a.tmx", &level)], &format!("{head}{}", rules("")))
            .open("a.tmx")
            .unwrap()
            .map;
        let report = exeunt::check(&map, &Options::new()).unwrap();
        let location = report.findings[0].location.clone().unwrap();
        assert_eq!(
            (report.findings[0].severity, report.is_sound()),
            (severity, severity == Severity::Warning)
        );
        assert_eq!(
            (
                location.file.as_str(),
                location.line,
                location.cell,
                location.entity.as_deref()
            ),
            ("a.tmx", Some(3), Some([1, 0]), Some("7"))
        );
        let route = exeunt::route(&map, &Options::new()).unwrap();
        let view = exeunt::render::View::new(&map);
        for headline in [
            view.check(&report).headline(),
            view.route(&route).headline(),
        ] {
            assert!(
                headline.contains("1 thing was not understood"),
                "{headline}"
            );
        }
    }
}

#[test]
fn each_sort_of_doubt_is_raised() {
    let of = |inside: &str, list: &str| doubts(&open(&[("a.tmx", &tmx([3, 1], inside))], list));
    let half =
        tileset("<tile id='0'><objectgroup><object width='16' height='4'/></objectgroup></tile>")
            + &layer("L", [3, 1], "1,1,1");
    assert_eq!(of(&half, ""), [Unclear::CollisionShape]);
    assert_eq!(
        of(&half, "{ layer = 'L', kind = 'floor' }"),
        [Unclear::CollisionShape]
    );
    assert_eq!(
        of(&half, "{ shape = true, kind = 'wall' }"),
        [Unclear::Approximated]
    );
    assert_eq!(of(&half, "{ shape = true, kind = 'ignore' }"), []);
    let lava = tileset("<tile id='0' type='Lava'/>") + &layer("L", [3, 1], "0,1,0");
    assert_eq!(
        of(&lava, "{ tile = 'lava', kind = 'wall' }"),
        [Unclear::Terrain, Unclear::UnusedRule]
    );
    assert_eq!(
        of(
            &(lava + &objects(&[object(1, "Exit", [1, 0], "")])),
            "{ tile = 'Lava', kind = 'wall' }"
        ),
        [Unclear::Overlap]
    );
    assert_eq!(
        of(&objects(&[object(1, "Exit", [9, 0], "")]), ""),
        [Unclear::OffTheMap]
    );
    let buried = objects(&[object(1, "Key", [1, 0], ""), object(2, "Solid", [1, 0], "")]);
    let key = "{ entity = 'Key', kind = 'key', name = 'a' }";
    for list in [format!("{key}, {SOLID}"), format!("{SOLID}, {key}")] {
        assert_eq!(of(&buried, &list), [Unclear::Overlap]);
    }
}

#[test]
fn a_finding_names_its_level_and_its_cell_there() {
    let levels = [
        ldtk_level("Hall", -3, &[0; 3], &[("Player", 0, json!({}))]),
        ldtk_level(
            "Vault",
            0,
            &[0; 3],
            &[("Door", 1, json!({})), ("Exit", 2, json!({}))],
        ),
    ];
    let project = ldtk(json!({}), &levels);
    let map = open(
        &[("game.ldtk", &project)],
        "{ entity = 'Door', kind = 'door', needs = 'a' }",
    );
    let finding = &exeunt::check(&map, &Options::new()).unwrap().findings[1];
    let location = finding.location.clone().unwrap();
    assert!(
        finding
            .message
            .starts_with("the door at 1,0 in Vault needs a"),
        "{}",
        finding.message
    );
    assert_eq!(
        (finding.at, location.level.as_deref(), location.cell),
        (Some(Pos::from([4, 0])), Some("Vault"), Some([1, 0]))
    );
    assert!(
        project
            .lines()
            .nth(location.line.unwrap() - 1)
            .unwrap()
            .contains(&location.entity.unwrap())
    );
}

#[test]
fn the_starter_covers_all_files_and_walls_up_no_layer() {
    let tiles = format!(
        "<tile id='0'>{}</tile><tile id='1'>{}</tile>",
        properties(&[("solid", "0")]),
        properties(&[("solid", "1")])
    );
    let ends = [
        object(1, "Player", [0, 0], ""),
        object(2, "Exit", [1, 0], ""),
    ];
    let first = tmx(
        [3, 1],
        &(tileset(&tiles)
            + &layer("Ground", [3, 1], "1,1,2")
            + &layer("Water", [3, 1], "3,3,3")
            + &objects(&ends)),
    );
    let second = tmx(
        [3, 1],
        &objects(
            &[
                &ends[..],
                &[object(3, "Key", [2, 0], ""), object(4, "Torch", [2, 0], "")],
            ]
            .concat(),
        ),
    );
    let files = [
        (first.as_bytes(), Path::new("a.tmx")),
        (second.as_bytes(), Path::new("b.tmx")),
    ];
    let starter = Reader::new()
        .resolver(MemoryFiles::new())
        .starter_rules_for_all(&files)
        .unwrap();
    assert!(
        starter.contains("time_limit") && starter.contains("# { entity = \"Torch\""),
        "{starter}"
    );
    let reader = reader(&[("a.tmx", &first), ("b.tmx", &second)], &starter);
    let [first, second] = ["a.tmx", "b.tmx"].map(|file| reader.open(file).unwrap().map);
    assert_eq!(
        (rows(&first), doubts(&first)),
        (vec!["@^#".to_owned()], vec![Unclear::Layer])
    );
    assert_eq!(
        (rows(&second), doubts(&second)),
        (vec!["@^k".to_owned()], vec![Unclear::Entity])
    );
}

#[test]
fn a_level_file_finds_its_project_through_any_path() {
    let defs = json!({"layers": [{"identifier": "Walls", "intGridValues": [{"value": 1, "identifier": "stone"}]}]});
    let level = ldtk_level("A", 0, &[0, 1], &[]).to_string();
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("game/notes")).unwrap();
    for (path, text) in [
        ("game.json", ldtk(defs, &[])),
        ("game/A.ldtkl", level),
        ("rules.toml", rules("{ value = 'stone', kind = 'wall' }")),
    ] {
        std::fs::write(folder.path().join(path), text).unwrap();
    }
    let shown = run_in(
        &folder.path().join("game/notes"),
        "show ../A.ldtkl --rules ../../rules.toml --json",
        "",
    )
    .json();
    assert_eq!(shown["floors"], json!([[".#"]]));
}

#[test]
fn moving_ai_water_is_walked_within() {
    let lake = Reader::new()
        .read(
            b"type octile\nheight 3\nwidth 4\nmap\n.WW.\n.WW.\n....\n",
            "lake.map",
        )
        .unwrap()
        .map;
    let between = |from: [u32; 2], to: [u32; 2]| {
        let mut map = lake.clone();
        map.set_start(from).unwrap();
        map.set_exit(to).unwrap();
        time(&map)
    };
    assert_eq!(
        (between([0, 0], [3, 0]), between([0, 0], [1, 0])),
        (Some(7.0), None)
    );
    assert!((between([1, 0], [2, 1]).unwrap() - 2f64.sqrt()).abs() < 1e-6);
}
