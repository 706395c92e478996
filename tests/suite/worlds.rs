//! Several maps as one, and the goal of a world with no end.

use exeunt::verify::Verdict;
use exeunt::{Goal, Map, Options, Rule, Unclear};
use serde_json::json;

use crate::drawn::*;

const WARPS: &str = r"{ entity = 'Warp', fields.act = { regex = '^go (?<file>\S+) (?<x>\d+),(?<y>\d+)' }, kind = 'portal', to = { map = '{file}', x = '{x}', y = '{y}' } }";

fn warp(id: u32, at: [u32; 2], act: &str) -> String {
    object(id, "Warp", at, &properties(&[("act", act)]))
}

fn returns(map: &Map) -> exeunt::Report {
    let report = exeunt::check(map, &Options::new().goal(Goal::Return)).unwrap();
    assert!(matches!(
        exeunt::verify::check(map, &report, &Options::new()),
        Verdict::Holds(_)
    ));
    report
}

#[test]
fn warps_join_maps_as_named_floors() {
    let town = tmx(
        [3, 1],
        &objects(&[
            object(1, "Player", [0, 0], ""),
            warp(2, [2, 0], "go in/house.tmx 0,1"),
        ]),
    );
    let house = |more: &[String]| {
        tmx(
            [4, 2],
            &objects(&[&[object(1, "Player", [0, 1], "")], more].concat()),
        )
    };

    let with_a_door = house(&[warp(2, [3, 1], "go ../town.tmx 0,0")]);
    let world = open(
        &[("town.tmx", &town), ("in/house.tmx", &with_a_door)],
        WARPS,
    );
    assert_eq!(
        (world.floor_name(0), world.floor_name(1), doubts(&world)),
        (Some("town.tmx"), Some("house.tmx"), vec![])
    );
    assert_eq!(returns(&world).findings, []);

    let mut to_the_door = world.clone();
    to_the_door.set_exit([2, 0]).unwrap();
    assert_eq!(time(&to_the_door), Some(2.0));

    let trap = open(&[("town.tmx", &town), ("in/house.tmx", &house(&[]))], WARPS);
    let finding = &returns(&trap).findings[0];
    assert_eq!(
        (
            finding.rule,
            finding.location.as_ref().unwrap().file.as_str()
        ),
        (Rule::Softlock, "in/house.tmx")
    );
    assert!(
        finding
            .message
            .ends_with("the portal at 2,0 in town.tmx; the start is now out of reach"),
        "{}",
        finding.message
    );

    assert_eq!(
        doubts(&open(&[("town.tmx", &town)], WARPS)),
        [Unclear::Link]
    );
    let files = [("town.tmx", town.as_str()), ("in/house.tmx", &with_a_door)];
    let alone = reader(&files, &rules(WARPS))
        .level("town")
        .open("town.tmx")
        .unwrap()
        .map;
    assert_eq!(
        (rows(&alone), alone.floors(), doubts(&alone)),
        (vec!["@..".to_owned()], 1, vec![Unclear::Link])
    );
}

#[test]
fn a_world_file_lays_its_maps_side_by_side() {
    let west = tmx([2, 1], &objects(&[object(1, "Player", [0, 0], "")]));
    let east = tmx([2, 1], &objects(&[object(1, "Exit", [1, 0], "")]));
    let listed = json!({"maps": [{"fileName": "m_0_0.tmx", "x": -32, "y": 0}, {"fileName": "m_1_0.tmx", "x": 0, "y": 0}]});
    let found = json!({"patterns": [{"regexp": r"m_(\d+)_(\d+)\.tmx", "multiplierX": 32, "multiplierY": 16}]});
    for world in [listed, found] {
        let map = open(
            &[
                ("w/all.world", &world.to_string()),
                ("w/m_0_0.tmx", &west),
                ("w/m_1_0.tmx", &east),
            ],
            "",
        );
        let location = map.location([3, 0]).unwrap();
        assert_eq!(
            (time(&map), map.floor_name(0)),
            (Some(3.0), Some("all.world"))
        );
        assert_eq!(
            (location.file.as_str(), location.cell),
            ("w/m_1_0.tmx", Some([1, 0]))
        );
    }
}

#[test]
fn a_way_back_is_lost_only_where_it_truly_is() {
    for (grid, is_stuck) in [
        ("@.a.A.^", false),
        ("@.>.^", true),
        ("@>.\n.<.", false),
        ("^.@.>", true),
        ("@a>.\n.A..", false),
        ("a@>.\n.A..", true),
        ("#@>.\n.A..", true),
    ] {
        let legend = "[legend]\n'>' = { kind = 'oneway', dir = 'east' }\n'<' = { kind = 'oneway', dir = 'west' }";
        let scenario = format!("[[floors]]\ngrid = '''\n{grid}'''\n{legend}");
        let report = returns(
            &exeunt::read::Reader::new()
                .read(scenario.as_bytes(), "a.toml")
                .unwrap()
                .map,
        );
        assert_eq!(
            (report.has_errors(), report.time, report.goal),
            (is_stuck, None, Some(Goal::Return)),
            "{grid}"
        );
    }
    assert!(exeunt::route(&"@.^".parse().unwrap(), &Options::new().goal(Goal::Return)).is_err());
}
