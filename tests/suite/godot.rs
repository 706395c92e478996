//! Scenes of Godot 3 and 4.

use base64::Engine;
use exeunt::read::Reader;
use exeunt::{ErrorKind, Map, Unclear};

use crate::drawn::*;
use crate::mutation::refusals;

const LEVEL: &str = "tests/levels/godot/level.tscn";
const ARROWS: &str = "{ shape = true, kind = 'wall' }, { fields.arrow = '*', kind = 'oneway', dir = '{arrow}' }, { empty = true, kind = 'floor' }";

fn file(name: &str) -> String {
    std::fs::read_to_string(format!("tests/levels/godot/{name}")).unwrap()
}

fn try_scene(nodes: &str, list: &str) -> exeunt::Result<Map> {
    let scene = format!(
        "[gd_scene format=3]\n[ext_resource type=\"TileSet\" path=\"res://tiles.tres\" id=\"1\"]\n[node name=\"Level\" type=\"Node2D\"]\n{nodes}"
    );
    let [tiles, key, script] = ["tiles.tres", "things/key.tscn", "things/key.gd"].map(file);
    let files = [
        ("game/a.tscn", &*scene),
        ("game/tiles.tres", &tiles),
        ("game/things/key.tscn", &key),
        ("game/things/key.gd", &script),
    ];
    Ok(reader(&files, &rules(list))
        .shared_rules()
        .open("game/a.tscn")?
        .map)
}

/// Cells as x, y, source, the column and row in the atlas, and the alternative.
fn words(cells: &[[i16; 6]]) -> Vec<u8> {
    cells
        .iter()
        .flatten()
        .flat_map(|word| word.to_le_bytes())
        .collect()
}

fn tile_map_layer(name: &str, cells: &[[i16; 6]], more: &str) -> String {
    let data =
        base64::engine::general_purpose::STANDARD.encode([vec![0, 0], words(cells)].concat());
    format!(
        "[node name=\"{name}\" type=\"TileMapLayer\" parent=\".\"]\ntile_set = ExtResource(\"1\")\ntile_map_data = PackedByteArray(\"{data}\")\n{more}\n"
    )
}

fn numbers(cells: &[[i16; 6]]) -> String {
    let numbers: Vec<String> = words(cells)
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| i32::from_le_bytes(bytes).to_string())
        .collect();
    numbers.join(", ")
}

#[test]
fn an_inherited_scene_has_its_instances_their_values_and_their_shapes() {
    let reader = Reader::new().rules("tests/levels/godot/rules.toml");
    let map = reader.open(LEVEL).unwrap().map;
    assert_eq!(rows(&map), ["br@BB..^", "########"]);
    assert_eq!((time(&map), doubts(&map)), (Some(9.0), vec![]));
    let gate = map.location([4, 0]).unwrap();
    assert_eq!(gate.entity.as_deref(), Some("Things/Gate"));
    assert!(
        file("level.tscn")
            .lines()
            .nth(gate.line.unwrap() - 1)
            .unwrap()
            .contains("\"Gate\"")
    );
    assert!(refusals(&reader, LEVEL.as_ref(), 400) > 0);
}

#[test]
fn each_way_to_store_tiles_gives_one_map() {
    let cells = [
        [-2, -1, 0, 1, 0, 0],
        [-1, -1, 0, 2, 0, 0],
        [0, -1, 0, 2, 0, 1],
        [1, -1, 0, 2, 0, 1 << 12],
        [2, -1, 0, 2, 0, 1 << 14],
        [3, 0, 0, 0, 0, 0],
    ];
    let bytes: Vec<String> = [vec![0, 0], words(&cells)]
        .concat()
        .iter()
        .map(u8::to_string)
        .collect();
    for nodes in [
        tile_map_layer(
            "L",
            &cells,
            "position = Vector2(3, 25)\nscale = Vector2(2, 2)",
        ),
        tile_map_layer(
            "L",
            &[],
            &format!("tile_map_data = PackedByteArray({})", bytes.join(", ")),
        ),
        format!(
            "[node name=\"L\" type=\"TileMap\" parent=\".\"]\ntile_set = ExtResource(\"1\")\nformat = 2\nlayer_0/tile_data = PackedInt32Array({})",
            numbers(&cells)
        ),
    ] {
        let map = try_scene(&nodes, ARROWS).unwrap();
        assert_eq!(
            (rows(&map), doubts(&map)),
            (vec!["#▶◀◀▼.".to_owned(), "......".to_owned()], vec![]),
            "{nodes}"
        );
        assert_eq!(map.location([0, 0]).unwrap().cell, Some([-2, -1]));
    }
}

#[test]
fn a_scene_of_godot_3_has_its_names_shapes_and_flips() {
    let cells = [
        [0, 0, 0, 0, 0, 0],
        [1, 0, 0, 0, 1, 0],
        [2, 0, 1, 0, 0, 0],
        [3, 0, 1, 1 << 13, 0, 0],
    ];
    let scene = format!(
        r#"[gd_scene load_steps=3 format=2]
[sub_resource type="ConvexPolygonShape2D" id=1]
points = PoolVector2Array( 0, 0, 64, 0, 64, 64, 0, 64 )
[sub_resource type="TileSet" id=2]
0/name = "cliffs"
0/tile_mode = 1
0/shapes = [ {{
"autotile_coord": Vector2( 1, 0 ),
"shape": SubResource( 1 ),
"shape_transform": Transform2D( 1, 0, 0, 1, 0, 0 )
}} ]
1/name = "arrow"
[node name="Map" type="TileMap"]
tile_set = SubResource( 2 )
format = 1
tile_data = PoolIntArray( {} )
[node name="Hero" type="KinematicBody2D" parent="." groups=[
"Player",
]]
position = Vector2( 32, 32 )
"#,
        numbers(&cells)
    );
    let list = "{ shape = true, kind = 'wall' }, { tile = 'arrow', kind = 'oneway', dir = 'east' }, { tile = 'cliffs', kind = 'floor' }";
    let map = open(&[("a.tscn", &scene)], list);
    assert_eq!(
        (rows(&map), doubts(&map)),
        (vec!["@#▶◀".to_owned()], vec![])
    );
    let error = reader(
        &[("a.tscn", &scene.replace("format=2", "format=1"))],
        &rules(list),
    )
    .open("a.tscn")
    .unwrap_err();
    assert!(error.kind() == ErrorKind::Unsupported && error.message().contains("Godot 2"));
}

#[test]
fn a_tile_may_be_a_scene_and_a_path_may_lead_to_a_node() {
    let floor: Vec<[i16; 6]> = (0..6).map(|x| [x, 0, 0, 0, 0, 0]).collect();
    let marker = |name: &str, x: u32, more: &str| {
        format!(
            "[node name=\"{name}\" type=\"Marker2D\" parent=\".\"]\nposition = Vector2({}, 8)\n{more}\n",
            16 * x + 8
        )
    };
    let nodes = [
        tile_map_layer("Ground", &floor, ""),
        tile_map_layer("Loot", &[[5, 0, 1, 0, 0, 1]], ""),
        marker("Player", 0, ""),
        marker("Warp", 1, "target = NodePath(\"../Landing\")"),
        marker("Landing", 4, ""),
    ];
    let list = "{ group = 'pickups', kind = 'key', name = '{colour}' }, { entity = 'Warp', kind = 'portal', to = 'target' },
        { entity = 'Landing', kind = 'floor' }, { layer = 'Ground', kind = 'floor' }";
    let map = try_scene(&nodes.concat(), list).unwrap();
    assert_eq!(
        (rows(&map), time(&map), doubts(&map)),
        (vec!["@%...r".to_owned()], Some(2.0), vec![])
    );
}

#[test]
fn what_a_scene_leaves_open_is_a_doubt_or_an_error() {
    let walls = tile_map_layer("L", &[[0, 0, 0, 1, 0, 0], [2, 0, 0, 1, 0, 0]], "");
    let of = |nodes: &str, list: &str| doubts(&try_scene(&(walls.clone() + nodes), list).unwrap());
    assert_eq!(
        of("", "{ shape = true, kind = 'wall' }"),
        [Unclear::Unpainted]
    );
    assert_eq!(
        of(
            "[node name=\"Rock\" type=\"Node2D\" parent=\".\"]\nposition = Vector2(24, 8)",
            ARROWS
        ),
        [Unclear::Entity]
    );
    assert_eq!(
        of(
            &tile_map_layer(
                "Turned",
                &[[0, 0, 0, 1, 0, 0]],
                "rotation = 0.3\nscale = Vector2(2, 2)"
            ),
            ARROWS
        ),
        [Unclear::Approximated]
    );
    let instance = |path: &str| {
        format!(
            "[ext_resource path=\"res://{path}\" id=\"2\"]\n[node name=\"Room\" parent=\".\" instance=ExtResource(\"2\")]"
        )
    };
    assert_eq!(
        of(&instance("gone.tscn"), ARROWS),
        [Unclear::Entity, Unclear::ClassDefaults]
    );
    assert!(try_scene(&(walls.clone() + &instance("a.tscn")), ARROWS).is_err());
    assert!(
        try_scene("", ARROWS)
            .unwrap_err()
            .message()
            .contains("no TileMap")
    );
}

#[test]
fn no_body_or_shape_is_lost_under_another_node() {
    let node = |path: &str, class: &str, x: i32| {
        let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
        format!(
            "[node name=\"{name}\" type=\"{class}\" parent=\"{parent}\"]\nposition = Vector2({x}, 0)\n"
        )
    };
    let shape = |path: &str, x: i32| {
        node(path, "CollisionPolygon2D", x)
            + "polygon = PackedVector2Array(0, 0, 16, 0, 16, 16, 0, 16)\n"
    };
    let floor: Vec<[i16; 6]> = (0..6).map(|x| [x, 0, 0, 0, 0, 0]).collect();
    let of = |nodes: &[String]| {
        let list = "{ layer = 'Ground', kind = 'floor' }, { empty = true, kind = 'wall' }, { entity = 'Rock', kind = 'wall' },
            { entity = 'Deco', kind = 'ignore' }, { entity = 'Spikes', kind = 'hazard' }";
        let map = try_scene(
            &(tile_map_layer("Ground", &floor, "") + &nodes.concat()),
            list,
        )
        .unwrap();
        let barred = (0..6).filter(|&x| rows(&map)[0].chars().nth(x) != Some('.'));
        (barred.collect::<Vec<_>>(), doubts(&map))
    };
    let under = |parent: &str, name: &str, x: i32| {
        node(&format!("{parent}/{name}"), "StaticBody2D", x)
            + &shape(&format!("{parent}/{name}/Shape"), 0)
    };
    assert_eq!(
        of(&[node("Deco", "Sprite2D", 16), under("Deco", "Rock", 0)]),
        (vec![1], vec![])
    );
    assert_eq!(
        of(&[node("Exit", "Marker2D", 80), under("Exit", "Boulder", -48)]),
        (vec![5], vec![Unclear::Entity])
    );
    assert_eq!(
        of(&[
            node("Held", "Node2D", 16),
            node("Held/Inner", "Node2D", 0),
            under("Held/Inner", "Rock", 16)
        ]),
        (vec![2], vec![])
    );
    assert_eq!(
        of(&[
            node("Spikes", "Area2D", 0),
            shape("Spikes/A", 16),
            shape("Spikes/B", 64)
        ]),
        (vec![1, 4], vec![])
    );
    assert_eq!(
        of(&[
            node("Exit", "Area2D", 0),
            shape("Exit/A", 16),
            shape("Exit/B", 64)
        ]),
        (vec![1], vec![Unclear::Approximated])
    );
}

#[test]
fn a_tile_that_its_set_lacks_is_in_doubt() {
    for lost in [[1, 0, 7, 0, 0, 0], [1, 0, 0, 9, 9, 0]] {
        let layer = tile_map_layer("L", &[[0, 0, 0, 1, 0, 0], lost], "");
        assert_eq!(
            doubts(&try_scene(&layer, ARROWS).unwrap()),
            [Unclear::Terrain]
        );
    }
}
