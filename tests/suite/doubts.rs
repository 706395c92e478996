//! Whatever a file says about a cell is used by a rule, ignored by a rule, or a finding.

use std::path::Path;

use exeunt::{Map, Options, Report, Rule, Unclear};
use fastrand::Rng;
use serde_json::json;

use crate::drawn::*;
use crate::program::{self, run, run_in};
use crate::random::seeds;

#[test]
fn every_case_has_its_result_and_its_rule_settles_it() {
    for row in program::rows("tests/cases/doubts/expected.tsv") {
        let folder = Path::new("tests/cases/doubts").join(&row[0]);
        let level = if folder.join("l.tmx").exists() {
            "l.tmx"
        } else {
            "l.ldtk"
        };
        let ran = run_in(
            &folder,
            &format!("check {level} --rules rules.toml --json"),
            "",
        );
        let report = ran.json();
        let findings = report["findings"].as_array().unwrap();
        let mut doubts = findings
            .iter()
            .filter(|finding| finding["rule"] == "not-understood");
        let result = match doubts.clone().next() {
            Some(doubt) if doubt["severity"] == "error" && ran.code == 1 => "doubt".to_owned(),
            _ if report["beatable"] == false => "unbeatable".to_owned(),
            _ => report["time"].to_string(),
        };
        assert_eq!(result, row[1], "{row:?}: {report}");

        let pasted: Option<Vec<&str>> = doubts
            .by_ref()
            .map(|doubt| doubt["detail"]["rule"].as_str())
            .collect();
        if let Some(pasted) = pasted.filter(|pasted| !pasted.is_empty()) {
            let read = |file: &str| std::fs::read_to_string(folder.join(file)).unwrap();
            let rules =
                read("rules.toml").replace("rules = [", &format!("rules = [{},", pasted.join(",")));
            let map = reader(&[(level, &read(level))], &rules)
                .shared_rules()
                .open(level)
                .unwrap()
                .map;
            assert_eq!(map.doubts(), [], "{row:?}: {rules}");
        }
    }
}

const WALL: &str = "{ tile = 'Wall', kind = 'wall' }";

/// A row between a start and an exit. Tile 1 is a wall, 2 is bare, and 3 and 4 have a property.
fn corridor(layers: &str, more: &[String]) -> String {
    let tiles = format!(
        "<tile id='0' type='Wall'/><tile id='2'>{}</tile><tile id='3'>{}</tile>",
        properties(&[("solid", "true")]),
        properties(&[("solid", "false")])
    );
    let ends = [
        object(1, "Player", [0, 0], ""),
        object(2, "Exit", [2, 0], ""),
    ];
    tmx(
        [6, 1],
        &(tileset(&tiles) + layers + &objects(&[&ends, more].concat())),
    )
}

fn causes(row: &str, list: &str) -> Vec<Unclear> {
    doubts(&open(
        &[("a.tmx", &corridor(&layer("L", [6, 1], row), &[]))],
        list,
    ))
}

#[test]
fn a_property_is_settled_by_a_rule_that_can_act_on_it() {
    let solid = "{ fields.solid = true, kind = 'wall' }";
    let floor = "{ layer = 'L', kind = 'floor' }";
    assert_eq!(causes("2,4,2,3,0,0", solid), []);
    assert_eq!(causes("2,3,2,2,2,2", floor), [Unclear::Property]);
    assert_eq!(
        causes("2,3,2,2,2,2", &format!("{floor}, {solid}")),
        [Unclear::UnusedRule, Unclear::Property]
    );
    assert_eq!(
        causes("3,4,3,3,3,3", "{ fields.solid = true, kind = 'floor' }"),
        [Unclear::Property]
    );
    assert_eq!(
        causes("2,3,2,2,2,2", "{ layer = 'L', kind = 'ignore' }"),
        []
    );
    assert_eq!(
        causes("2,3,2,2,2,2", "{ fields.solid = '*', kind = 'ignore' }"),
        [Unclear::Layer]
    );
}

#[test]
fn tiles_that_are_told_apart_by_number_all_need_a_rule() {
    assert_eq!(
        causes("2,6,2,7,0,0", "{ tile = 6, kind = 'wall' }"),
        [Unclear::Terrain]
    );
    assert_eq!(causes("2,6,2,1,0,0", WALL), []);
}

#[test]
fn an_empty_cell_is_floor_only_where_no_ground_is_painted() {
    assert_eq!(causes("0,0,0,1,0,0", WALL), []);
    assert_eq!(causes("2,0,2,1,0,0", WALL), [Unclear::Unpainted]);
    let level = corridor(&layer("L", [6, 1], "2,0,2,1,0,0"), &[]);
    for (kind, least) in [("wall", None), ("floor", Some(2.0))] {
        let map = open(
            &[("a.tmx", &level)],
            &format!("{WALL}, {{ empty = true, kind = '{kind}' }}"),
        );
        assert_eq!((time(&map), doubts(&map)), (least, vec![]));
    }
}

#[test]
fn a_hidden_layer_is_in_doubt_only_where_it_changes_a_cell() {
    let of = |hidden: &str, list: &str| {
        let layers = layer("L", [6, 1], "2,2,2,1,0,0")
            + &layer("Draft", [6, 1], hidden).replace("<layer", "<layer visible='0'");
        let map = open(&[("a.tmx", &corridor(&layers, &[]))], list);
        (time(&map), doubts(&map))
    };
    assert_eq!(of("0,0,0,1,0,0", WALL), (Some(2.0), vec![]));
    assert_eq!(of("0,1,0,0,0,0", WALL), (None, vec![Unclear::HiddenLayer]));
    assert_eq!(
        of("0,1,0,0,0,0", &WALL.replace("kind", "visible = true, kind")),
        (Some(2.0), vec![])
    );
    assert_eq!(
        of(
            "0,1,0,0,0,0",
            &WALL.replace("kind", "layer = ['L', 'Draft'], kind")
        ),
        (None, vec![])
    );
}

#[test]
fn what_no_walk_comes_near_is_no_doubt_until_the_start_moves() {
    let level = |x: u32| {
        corridor(
            &layer("L", [6, 1], "2,2,2,1,2,2"),
            &[object(3, "Boulder", [x, 0], "")],
        )
    };
    assert_eq!(
        doubts(&open(&[("a.tmx", &level(3))], WALL)),
        [Unclear::Entity]
    );
    let mut map = open(&[("a.tmx", &level(5))], WALL);
    assert_eq!(doubts(&map), []);
    let mut opened = map.clone();
    opened.set([3, 0], exeunt::Tile::floor()).unwrap();
    map.set_start([4, 0]).unwrap();
    assert_eq!([doubts(&map), doubts(&opened)], [[Unclear::Entity]; 2]);
}

#[test]
fn levels_off_the_grid_are_in_doubt_only_where_they_meet() {
    let of = |pixels: i64| {
        let mut far = ldtk_level("B", 0, &[0, 0], &[]);
        far["worldX"] = pixels.into();
        let near = ldtk_level("A", 0, &[0, 0], &[("Player", 0, json!({}))]);
        doubts(&open(&[("a.ldtk", &ldtk(json!({}), &[near, far]))], ""))
    };
    assert_eq!(
        [of(32), of(38), of(70)],
        [vec![], vec![Unclear::Approximated], vec![]]
    );
}

#[test]
fn entities_and_terrain_under_one_offset_land_on_the_same_cells() {
    for offset in [0, 5, 8, 11, -8] {
        let things = objects(&[
            object(1, "Player", [1, 0], ""),
            object(2, "Exit", [3, 0], ""),
        ]);
        let inside = format!(
            "<group offsetx='{offset}'>{}{things}</group>",
            layer("L", [6, 1], "0,0,1,0,0,0")
        );
        let tiled = open(
            &[(
                "a.tmx",
                &tmx([6, 1], &(tileset("<tile id='0' type='Wall'/>") + &inside)),
            )],
            WALL,
        );
        let mut level = ldtk_level(
            "A",
            0,
            &[0, 0, 1, 0, 0, 0],
            &[("Player", 1, json!({})), ("Exit", 3, json!({}))],
        );
        for layer in level["layerInstances"].as_array_mut().unwrap() {
            layer["__pxTotalOffsetX"] = offset.into();
        }
        let project = open(
            &[("a.ldtk", &ldtk(json!({}), &[level]))],
            "{ value = 1, kind = 'wall' }",
        );
        for map in [tiled, project] {
            assert!(
                rows(&map)[0].contains("@#^") && map.doubts().is_empty(),
                "{offset}: {:?}",
                rows(&map)
            );
        }
    }
}

#[test]
fn a_rule_for_values_is_not_for_the_tiles_that_dress_them() {
    let mut level = ldtk_level("A", 0, &[0, 1, 0], &[]);
    level["layerInstances"][1]["autoLayerTiles"] =
        json!([{"px": [0, 0], "t": 1}, {"px": [32, -16], "t": 1}]);
    let project = ldtk(json!({}), &[level]);
    for (selector, row) in [
        ("layer = 'Walls'", ".#."),
        ("value = 1", ".#."),
        ("tile = 1, tileset = ''", "##."),
    ] {
        assert_eq!(
            rows(&open(
                &[("a.ldtk", &project)],
                &format!("{{ {selector}, kind = 'wall' }}")
            )),
            [row]
        );
    }
}

#[test]
fn rules_go_by_a_level_its_fields_and_their_own_defaults() {
    let things = [
        ("Player", 0, json!({})),
        ("Gem", 1, json!({})),
        ("Gate", 2, json!({})),
        ("Exit", 3, json!({})),
    ];
    let mut levels = ["A", "B", "C"].map(|name| ldtk_level(name, 0, &[0; 4], &things));
    for level in &mut levels[1..] {
        level["fieldInstances"] = json!([{"__identifier": "gems", "__value": 2}]);
    }
    let list = "{ level = 'C', entity = 'Gate', kind = 'gate' }, { entity = 'Gem', kind = 'key', name = 'gem' },
        { entity = 'Gate', kind = 'door', needs = { gem = '{gems}' }, defaults = { gems = 1 }, optional = true }";
    let reader = reader(&[("a.ldtk", &ldtk(json!({}), &levels))], &rules(list));
    for (name, least) in [("A", Some(3.0)), ("B", None), ("C", Some(3.0))] {
        let map = reader.clone().level(name).open("a.ldtk").unwrap().map;
        assert_eq!((time(&map), doubts(&map)), (least, vec![]), "{name}");
    }
}

#[test]
fn a_link_can_keep_to_its_layer_or_group() {
    let pair = |id: u32, from: u32, to: u32| {
        objects(&[
            object(id, "In", [from, 0], ""),
            object(id + 1, "Out", [to, 0], ""),
        ])
    };
    let ends = objects(&[
        object(1, "Player", [0, 0], ""),
        object(2, "Exit", [8, 0], ""),
    ]);
    for (within, first, second) in [
        (
            "layer",
            pair(3, 1, 4).replace("Things", "One"),
            pair(5, 5, 7).replace("Things", "Two"),
        ),
        (
            "group",
            format!("<group name='One'>{}</group>", pair(3, 1, 4)),
            format!("<group name='Two'>{}</group>", pair(5, 5, 7)),
        ),
    ] {
        let list = format!(
            "{{ entity = 'In', kind = 'portal', to = {{ entity = 'Out' }}, within = '{within}' }}, {{ entity = 'Out', kind = 'floor' }}"
        );
        let map = open(
            &[("a.tmx", &tmx([9, 1], &format!("{ends}{first}{second}")))],
            &list,
        );
        assert_eq!((time(&map), doubts(&map)), (Some(3.0), vec![]), "{within}");
    }
}

#[test]
fn a_finding_on_a_tile_points_at_its_line() {
    let list =
        "{ tile = 'Door', kind = 'door', needs = 'a' }, { value = 2, kind = 'door', needs = 'a' }";
    let xml = tmx(
        [1, 3],
        &(tileset("<tile id='0' type='Door'/>") + &layer("L", [1, 3], "\n0,\n0,\n1\n")),
    );
    let map = json!({"orientation": "orthogonal", "width": 1, "height": 3, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "tiles": [{"id": 0, "type": "Door"}]}], "layers": [{"width": 1, "height": 3, "data": [0, 0, 1]}]});
    let mut level = ldtk_level("A", 0, &[0, 0, 2], &[]);
    level["layerInstances"][1]["iid"] = "walls".into();
    for (file, text, at, number) in [
        ("a.tmx", xml, [0, 2], "1"),
        ("a.tmj", format!("{map:#}"), [0, 2], "1"),
        ("a.ldtk", ldtk(json!({}), &[level]), [2, 0], "2"),
    ] {
        let line = open(&[(file, &text)], list)
            .location(at)
            .unwrap()
            .line
            .unwrap();
        assert_eq!(text.lines().nth(line - 1).unwrap().trim(), number, "{file}");
    }
}

#[test]
fn the_starter_guesses_from_a_type_lists_the_rest_and_asks_about_gravity() {
    let starter = run("check tests/cases/doubts/starter/l.tmx", "").out;
    assert!(
        starter.contains(r#"{ fields = { "type" = "wall" }, kind = "wall" }"#)
            && !starter.contains("from the side")
    );
    let level = std::fs::read_to_string("tests/cases/doubts/starter/l.tmx").unwrap();
    let level = level
        .replace("value=\"wall\"", "value=\"ladder\"")
        .replace("</map>", &(layer("Trim", [4, 1], "2,0,0,0") + "</map>"));
    let starter = run("check - --format tiled", level).out;
    for words in [
        r#"# { fields = { "type" = "ladder" }"#,
        r#"# { layer = "Trim""#,
        "seen from the side? It has ladder",
    ] {
        assert!(starter.contains(words), "{starter}");
    }
}

/// Each thing of a game, told in its own way: by a class, a property, a layer, a shape or an entity.
const COMPLETE_RULES: [&str; 11] = [
    "{ entity = 'Key', kind = 'key', name = 'k' }",
    "{ entity = 'Boulder', kind = 'block' }",
    "{ layer = 'Draft', kind = 'ignore' }",
    "{ layer = 'Collision', kind = 'wall' }",
    "{ tile = 'Wall', kind = 'wall' }",
    "{ tile = 'Lock', kind = 'door', needs = 'k', spends = true, separate = true }",
    "{ fields.type = 'water', kind = 'wall' }",
    "{ fields.type = 'ice', kind = 'ice' }",
    "{ shape = true, kind = 'wall' }",
    "{ layer = 'Ground', kind = 'floor' }",
    "{ empty = true, kind = 'wall' }",
];

fn random_level(rng: &mut Rng) -> String {
    let size = [rng.u32(4..8), rng.u32(2..5)];
    let tiles = format!(
        "<tile id='1' type='Wall'/><tile id='2' type='Lock'/><tile id='3'>{}</tile><tile id='4'>{}</tile>
        <tile id='5'><objectgroup><object width='16' height='16'/></objectgroup></tile>",
        properties(&[("type", "water")]),
        properties(&[("type", "ice")])
    );
    let mut cells: Vec<u32> = (0..size[0] * size[1]).collect();
    rng.shuffle(&mut cells);
    let mut sheet = |name: &str, usual: &str, odd: &[&str], share: f64| {
        let mut pick = |cell: u32| match rng.f64() < share && !cells[..4].contains(&cell) {
            true => odd[rng.usize(..odd.len())],
            false => usual,
        };
        layer(
            name,
            size,
            &(0..size[0] * size[1])
                .map(&mut pick)
                .collect::<Vec<_>>()
                .join(","),
        )
    };
    let ground = sheet("Ground", "1", &["0", "2", "3", "4", "5", "6"], 0.4);
    let draft = sheet("Draft", "0", &["2"], 0.1).replace("<layer", "<layer visible='0'");
    let collision = sheet("Collision", "0", &["7"], 0.1);
    let classes = (1..).zip(["Player", "Exit", "Key", "Boulder"]).zip(&cells);
    let things: Vec<String> = classes
        .map(|((id, class), cell)| object(id, class, [cell % size[0], cell / size[0]], ""))
        .collect();
    tmx(
        size,
        &format!(
            "{}{ground}{draft}{collision}{}",
            tileset(&tiles),
            objects(&things)
        ),
    )
}

#[test]
fn with_any_rule_taken_away_the_verdict_stays_or_there_is_a_finding() {
    let has =
        |report: &Report, rule: Rule| report.findings.iter().any(|finding| finding.rule == rule);
    let verdict = |report: &Report| (report.beatable, report.time, has(report, Rule::Softlock));
    let mut changed = 0;
    for seed in seeds(150) {
        let level = random_level(&mut Rng::with_seed(seed));
        let check = |list: &[&str]| {
            let reader = reader(&[("a.tmx", &level)], &rules(&list.join(","))).shared_rules();
            let map: Map = reader.open("a.tmx").unwrap().map;
            exeunt::check(&map, &Options::new()).unwrap()
        };
        let whole = check(&COMPLETE_RULES);
        // A wall of the layer Collision may bury a lock.
        if has(&whole, Rule::NotUnderstood) {
            assert!(
                whole
                    .findings
                    .iter()
                    .any(|finding| finding.message.contains("covers")),
                "{whole:?}\n{level}"
            );
            continue;
        }
        for index in 0..COMPLETE_RULES.len() {
            let mut list = COMPLETE_RULES.to_vec();
            let gone = list.remove(index);
            let report = check(&list);
            let is_same = verdict(&report) == verdict(&whole);
            assert!(
                is_same || has(&report, Rule::NotUnderstood),
                "seed {seed} without {gone}:\n{level}"
            );
            changed += usize::from(!is_same);
        }
    }
    assert!(changed > 50, "{changed}");
}

#[test]
fn ground_that_wins_only_by_the_order_of_rules_is_in_doubt() {
    let list = "{ layer = 'Ground', kind = 'floor' }, { layer = 'Walls', kind = 'wall' }";
    let of = |ground: &str, walls: &str, walls_on_top: bool| {
        let mut layers = [
            layer("Walls", [6, 1], walls),
            layer("Ground", [6, 1], ground),
        ];
        layers.rotate_left(walls_on_top.into());
        doubts(&open(&[("a.tmx", &corridor(&layers.concat(), &[]))], list))
    };
    assert_eq!(of("2,2,2,0,0,0", "0,2,0,2,0,0", true), [Unclear::Overlap]);
    assert_eq!(of("2,2,2,2,2,2", "0,2,0,2,0,0", false), [Unclear::Overlap]);
    let bridge = of("2,2,2,0,0,0", "0,2,0,2,0,0", false);
    assert_eq!(bridge, []);
}

#[test]
fn what_a_layer_or_tileset_says_of_its_tiles_needs_a_rule() {
    let of = |tileset: &str, layer: &[(&str, &str)], list: &str| {
        let over = self::layer("Over", [6, 1], "0,9,0,1,0,0")
            .replace("<data", &(properties(layer) + "<data"));
        let more = format!(
            "<tileset firstgid='9' name='more' tilewidth='16' tileheight='16' {tileset}</tileset>"
        );
        let level = corridor(&(more + &over), &[]);
        let map = open(
            &[("a.tmx", &level)],
            &format!("{WALL}, {{ empty = true, kind = 'floor' }}, {list}"),
        );
        (time(&map), doubts(&map))
    };
    let solid = format!(">{}", properties(&[("solid", "true")]));
    let doubted = |cause: Unclear| (Some(2.0), vec![cause]);
    assert_eq!(
        of(">", &[("depth", "1"), ("collides", "false")], ""),
        (Some(2.0), vec![])
    );
    assert_eq!(
        of(">", &[("collides", "true")], ""),
        doubted(Unclear::Property)
    );
    assert_eq!(of(&solid, &[], ""), doubted(Unclear::Property));
    assert_eq!(
        of(&solid, &[], "{ fields.solid = true, kind = 'wall' }"),
        (None, vec![])
    );
    assert_eq!(of("class='Lava'>", &[], ""), doubted(Unclear::Terrain));
    assert_eq!(of("tilecount='0'>", &[], ""), doubted(Unclear::Terrain));
}

#[test]
fn a_hidden_entity_is_in_doubt_unless_a_rule_asks() {
    let key = object(3, "Key", [1, 0], "").replace(" type=", " visible='0' type=");
    let level = corridor(&layer("L", [6, 1], "0,0,0,1,0,0"), &[key]);
    let of = |selector: &str| {
        let list = format!("{WALL}, {{ entity = 'Key', {selector} kind = 'key', name = 'k' }}");
        doubts(&open(&[("a.tmx", &level)], &list))
    };
    assert_eq!(of(""), [Unclear::HiddenLayer]);
    assert_eq!(of("visible = false,"), []);
}
