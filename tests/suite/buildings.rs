//! Models that are read as solids: what carries, what blocks, what is an exit, and the ledger of it all.

use exeunt::read::{MemoryFiles, Reader};
use exeunt::{Evacuation, Map, WhyEmpty, WhyExit};

use crate::drawing::verified;
use crate::ifc_writer::{Block, Spelling, Writer, round_hole, treads, walls_round};
use crate::program::{rows, run, run_in};

const CASES: &str = "tests/cases/buildings";
const HALL: Block = [[0.0, 10.0], [0.0, 10.0], [0.0, 2.8]];
const MAIN_DOOR: Block = [[-0.2, 0.0], [4.5, 5.5], [0.0, 2.1]];

pub fn assert_ledger_adds_up(map: &Map) {
    assert_eq!(
        map.ledger().len(),
        if map.ledger().is_empty() {
            0
        } else {
            map.floors() as usize
        }
    );
    for account in map.ledger() {
        let without: f64 = account
            .without_people
            .iter()
            .map(|empty| empty.square_metres)
            .sum();
        assert!(
            (account.with_people + without - account.square_metres).abs() < 1e-6,
            "{account:?}"
        );
        for class in &account.classes {
            assert_eq!(
                class.block + class.carry + class.mark + class.left_out,
                class.count,
                "{class:?}"
            );
        }
    }
}

/// A hall of 100 m² with its walls, and no door yet.
fn hall() -> (Writer, [usize; 4]) {
    let mut writer = Writer::new(Spelling::PLAIN);
    writer.storey("Ground", 0.0);
    writer.element("IFCSLAB", "", &[[[-0.2, 10.2], [-0.2, 10.2], [-0.2, 0.0]]]);
    let walls = writer.walls_round(HALL);
    (writer, walls)
}

fn hall_with_a_door() -> (Writer, [usize; 4]) {
    let (mut writer, walls) = hall();
    writer.door("Main", MAIN_DOOR, Some(walls[3]));
    (writer, walls)
}

fn amended(model: impl Into<Vec<u8>>, amendments: &str) -> exeunt::Result<Map> {
    let mut files = MemoryFiles::new();
    files.insert("a.ifc", model).insert(
        "a.toml",
        format!("drawing = 'a.ifc'\ndensity = 1\n{amendments}"),
    );
    let map = Reader::new().resolver(files).open("a.toml")?.map;
    assert_ledger_adds_up(&map);
    Ok(map)
}

fn answer(writer: &Writer, amendments: &str) -> Evacuation {
    verified(&amended(writer.text(), amendments).unwrap())
}

fn case(name: &str, amendments: &str) -> Evacuation {
    verified(
        &amended(
            std::fs::read(format!("{CASES}/{name}.ifc")).unwrap(),
            amendments,
        )
        .unwrap(),
    )
}

#[track_caller]
fn assert_takes(result: &Evacuation, people: u64, seconds: std::ops::RangeInclusive<u32>) {
    let is_right = result.people == people
        && result.left_behind == Some(0)
        && seconds.contains(&result.time.unwrap());
    assert!(
        is_right,
        "{} people, {:?} s: {:?} {:?}",
        result.people, result.time, result.why_trapped, result.ledger
    );
}

fn verdicts(result: &Evacuation) -> Vec<WhyExit> {
    result
        .ledger
        .iter()
        .flat_map(|account| &account.doors)
        .map(|door| door.why)
        .collect()
}

#[test]
fn each_case_has_its_people_and_its_time() {
    for row in rows(format!("{CASES}/expected.tsv")) {
        let reader = if row[1] == "-" {
            Reader::new()
        } else {
            Reader::new().density(1.0)
        };
        let map = reader.open(format!("{CASES}/{}", row[0])).unwrap().map;
        assert_ledger_adds_up(&map);
        let result = verified(&map);
        let [people, least, most] = [2, 3, 4].map(|column| row[column].parse::<f64>().unwrap());
        assert!(
            (result.people as f64 / people - 1.0).abs() <= 0.03,
            "{row:?}: {}",
            result.people
        );
        assert!(
            (least..=most).contains(&result.time.unwrap().into()),
            "{row:?}: {:?}",
            result.time
        );
        assert_eq!(result.left_behind, Some(0), "{row:?}");
        if !map.ledger().is_empty() {
            assert_eq!(
                map.ledger()
                    .iter()
                    .map(|account| account.people)
                    .sum::<u64>(),
                result.people,
                "{row:?}"
            );
        }
    }
}

#[test]
fn the_ledger_has_every_element_and_every_square_metre() {
    let (mut writer, walls) = hall_with_a_door();
    writer.space("Hall", [[0.0, 6.0], HALL[1], HALL[2]]);
    writer.door(
        "Hatch",
        [[10.0, 10.2], [4.0, 5.5], [1.2, 2.0]],
        Some(walls[1]),
    );
    writer.element(
        "IFCSLAB",
        "Terrace",
        &[[[-2.2, -0.2], [0.0, 10.0], [-0.2, 0.0]]],
    );
    writer.element(
        "IFCFURNITURE",
        "Desk",
        &[[[7.0, 9.0], [7.0, 8.0], [0.0, 0.7]]],
    );
    writer.element(
        "IFCFURNITURE",
        "Plant",
        &[[[1.0, 2.0], [1.0, 2.0], [0.0, 1.0]]],
    );
    writer.element("IFCANNOTATION", "", &[HALL]);
    let result = answer(
        &writer,
        "ignore = ['plant']\nrooms = [{ name = 'Hall', count = 0 }]",
    );
    let [account] = &result.ledger[..] else {
        panic!()
    };
    let of = |why| {
        account
            .without_people
            .iter()
            .find(|empty| empty.why == why)
            .unwrap()
            .square_metres
    };
    assert_eq!(
        (
            account.with_people,
            account.people,
            of(WhyEmpty::CountIsZero)
        ),
        (40.0, 40, 60.0)
    );
    assert!(
        (of(WhyEmpty::Outdoors) - 20.0).abs() < 0.5 && of(WhyEmpty::Slivers) < 0.7,
        "{account:?}"
    );
    assert_eq!(verdicts(&result), [WhyExit::OpenGround, WhyExit::Hatch]);
    let fates = |class: &str| {
        account
            .classes
            .iter()
            .find(|own| own.class == class)
            .map(|own| [own.block, own.carry, own.mark, own.left_out])
            .unwrap()
    };
    assert_eq!(
        [
            "IfcWall",
            "IfcSlab",
            "IfcFurniture",
            "IfcDoor",
            "IfcAnnotation"
        ]
        .map(fates),
        [
            [4, 0, 0, 0],
            [0, 2, 0, 0],
            [1, 0, 0, 1],
            [0, 0, 2, 0],
            [0, 0, 0, 1]
        ]
    );
    // With the building, its storey, the space and two openings.
    assert_eq!(
        account.classes.iter().map(|class| class.count).sum::<u64>(),
        16
    );

    let shown = run(&format!("show {CASES}/mezzanine.toml"), "").out;
    assert!(
        shown.contains("stairs Stair, 1 m, 0.7") && shown.contains("IfcWall: 4 block"),
        "{shown}"
    );
    assert_eq!(
        run(&format!("show {CASES}/mezzanine.toml --json"), "").json()["ledger"][1]["stairs"][0]["joins"],
        serde_json::json!([1, 0])
    );
}

#[test]
fn a_class_that_is_not_known_blocks_and_a_scenario_can_ignore_it() {
    let (mut writer, _) = hall_with_a_door();
    writer.element(
        "IFCSOMETHINGNEW",
        "Screen",
        &[[[2.0, 2.1], HALL[1], HALL[2]]],
    );
    let result = answer(&writer, "");
    assert_eq!(result.left_behind, Some(79));
    assert!(
        result.why_trapped[0].starts_with("No door or stair can be reached from Ground at (6."),
        "{:?}",
        result.why_trapped
    );
    assert_takes(&answer(&writer, "ignore = ['Scr*']"), 100, 128..=130);
    assert!(
        amended(writer.text(), "ignore = ['Scren']")
            .unwrap_err()
            .message()
            .contains("matches no element")
    );
    // A class stands for its subclasses.
    assert_takes(
        &case("counter", "ignore = ['IfcFurnishingElement']"),
        100,
        28..=33,
    );
}

#[test]
fn people_keep_less_from_furniture_than_from_walls_and_nothing_from_seats() {
    // 80 people pass a gap of 0.8 m, which leaves 0.5, 0.6 and 0.8 m in use.
    for (class, name, amendments, seconds) in [
        ("IFCWALL", "", "", 123),
        ("IFCFURNITURE", "Counter", "", 103),
        ("IFCFURNITURE", "Row of seats", "", 77),
        ("IFCFURNITURE", "Row of seats", "boundary = 0.3", 123),
    ] {
        let (mut writer, walls) = hall();
        writer.door(
            "Main",
            [[-0.2, 0.0], [3.0, 7.0], [0.0, 2.1]],
            Some(walls[3]),
        );
        writer.space("Back", [[2.5, 10.0], HALL[1], HALL[2]]);
        writer.element(
            class,
            name,
            &[
                [[2.0, 2.5], [0.0, 4.6], [0.0, 0.9]],
                [[2.0, 2.5], [5.4, 10.0], [0.0, 0.9]],
            ],
        );
        let rooms = "rooms = [{ name = 'Back', count = 80 }, { name = '*', count = 0 }]";
        assert_takes(
            &answer(&writer, &format!("{amendments}\n{rooms}")),
            80,
            seconds..=seconds + 4,
        );
    }
}

#[test]
fn a_gap_between_walls_is_an_exit_and_a_missing_wall_is_none() {
    for (gap, is_exit) in [
        ([[4.0, 6.0], [0.0, 2.8]], true),
        ([[3.0, 7.0], [0.0, 2.2]], true),
        ([[1.0, 9.0], [0.0, 2.8]], false),
    ] {
        let mut writer = Writer::new(Spelling::PLAIN);
        writer.element("IFCSLAB", "", &[[[-0.2, 10.2], [-0.2, 10.2], [-0.2, 0.0]]]);
        writer.space("Hall", HALL);
        let [south, others @ ..] = walls_round(HALL);
        writer.element("IFCWALL", "", &others);
        writer.element(
            "IFCWALL",
            "",
            &round_hole(south, [gap[0], south[1], gap[1]]),
        );
        let result = answer(&writer, "");
        if is_exit {
            let seconds = (100.0 / (1.3 * (gap[0][1] - gap[0][0] - 0.3))) as u32;
            assert_takes(&result, 100, seconds..=seconds + 3);
        } else {
            assert_eq!((result.left_behind, verdicts(&result)), (Some(100), vec![]));
        }
    }
}

#[test]
fn a_door_into_a_fenced_yard_is_no_exit_and_the_line_that_is_printed_makes_it_one() {
    let (mut writer, _) = hall_with_a_door();
    writer.element(
        "IFCSLAB",
        "Yard",
        &[[[-3.2, -0.2], [3.0, 7.0], [-0.2, 0.0]]],
    );
    let [south, _, north, west] = walls_round([[-3.0, -0.2], [3.2, 6.8], [0.0, 1.1]]);
    writer.element("IFCRAILING", "", &[south, north, west]);
    let result = answer(&writer, "");
    assert_eq!(
        (result.left_behind, verdicts(&result)),
        (Some(100), vec![WhyExit::FencedIn])
    );
    let (_, line) = result.why_trapped[0]
        .split_once("add to a scenario: ")
        .unwrap();
    assert_takes(&answer(&writer, line), 100, 128..=130);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ifc"), writer.text()).unwrap();
    let out = run_in(folder.path(), "evacuate a.ifc --density 1", "").out;
    assert!(
        out.lines()
            .nth(1)
            .unwrap()
            .starts_with("The way out of Ground is door Main")
            && !out.contains("erase"),
        "{out}"
    );
}

#[test]
fn a_storey_that_no_stair_reaches_is_named_and_its_door_to_the_air_is_no_way_out() {
    let (mut writer, _) = hall_with_a_door();
    writer.storey("Level 2", 3.0);
    writer.element("IFCSLAB", "", &[[[-0.2, 10.2], [-0.2, 10.2], [2.8, 3.0]]]);
    let walls = writer.walls_round([HALL[0], HALL[1], [3.0, 5.8]]);
    writer.door(
        "French window",
        [MAIN_DOOR[0], MAIN_DOOR[1], [3.0, 5.1]],
        Some(walls[3]),
    );
    // The slab has no hole for it.
    writer.element(
        "IFCSTAIR",
        "S",
        &treads(3.0, [9.0, 10.0], 0.0, 16, 3.0 / 17.0, 0.28),
    );
    let result = answer(&writer, "");
    assert_eq!(
        (result.left_behind, verdicts(&result)),
        (Some(100), vec![WhyExit::OpenGround, WhyExit::OffTheGround])
    );
    assert!(
        result.why_trapped[0].starts_with("No stair reaches Level 2"),
        "{:?}",
        result.why_trapped
    );
    assert!(
        result.warnings[0].contains("cannot walk this stair"),
        "{:?}",
        result.warnings
    );
}

#[test]
fn steps_before_a_door_pass_no_more_than_their_own_width() {
    let (mut writer, walls) = hall();
    writer.door(
        "Main",
        [[-0.2, 0.0], [4.0, 6.0], [0.0, 2.1]],
        Some(walls[3]),
    );
    writer.element(
        "IFCSLAB",
        "Landing",
        &[[[-1.7, -0.2], [4.0, 6.0], [-0.2, 0.0]]],
    );
    writer.element(
        "IFCSTAIR",
        "Steps",
        &treads(-1.7 - 4.0 * 0.279, [4.5, 5.5], -0.89, 4, 0.178, 0.279),
    );
    let result = answer(&writer, "");
    assert_eq!(verdicts(&result), [WhyExit::OutsideStair]);
    assert_takes(&result, 100, 141..=148);
}

#[test]
fn a_stair_that_forks_shares_its_one_flight() {
    let (mut writer, walls) = hall();
    writer.door(
        "Main",
        [[-0.2, 0.0], [3.0, 7.0], [0.0, 2.1]],
        Some(walls[3]),
    );
    let mut steps = treads(2.0, [4.5, 5.5], 0.0, 4, 0.178, 0.279);
    steps.push([[3.116, 4.6], [3.0, 7.0], [0.0, 0.89]]);
    for y in [[3.0, 4.0], [6.0, 7.0]] {
        steps.extend(treads(4.6, y, 0.89, 4, 0.178, 0.279));
    }
    writer.element("IFCSTAIR", "Fork", &steps);
    writer.element("IFCSLAB", "Stage", &[[[5.716, 10.0], HALL[1], [0.0, 1.78]]]);
    writer.walls_round([HALL[0], HALL[1], [2.8, 5.0]]);
    writer.space("Stage", [[5.716, 10.0], HALL[1], [1.78, 5.0]]);
    let result = answer(
        &writer,
        "rooms = [{ name = 'Stage', count = 100 }, { name = '*', count = 0 }]",
    );
    assert_takes(&result, 100, 141..=152);
    assert_eq!(
        result
            .ledger
            .iter()
            .map(|account| account.stairs.len())
            .sum::<usize>(),
        3
    );
}

#[test]
fn the_standard_properties_count_and_a_programs_own_do_not() {
    let (mut writer, walls) = hall();
    let door = writer.door("Main", MAIN_DOOR, Some(walls[3]));
    let space = writer.space("Hall", HALL);
    writer.property(door, "Vendor", "ClearWidth", "IFCLENGTHMEASURE(0.5)");
    writer.property(door, "Pset_DoorCommon", "FireExit", "IFCBOOLEAN(.F.)");
    writer.property(
        space,
        "Pset_SpaceOccupancyRequirements",
        "OccupancyNumber",
        "IFCCOUNTMEASURE(39.)",
    );
    // No door of it is called a fire exit, so that says nothing.
    assert_takes(&answer(&writer, ""), 39, 50..=52);
    assert_takes(&answer(&writer, "door_allowance = 0.2"), 39, 60..=62);
    assert_takes(
        &answer(&writer, "rooms = [{ name = 'Hall', density = 0.78 }]"),
        78,
        99..=102,
    );
}

#[test]
fn a_name_only_excuses_a_room_that_nobody_can_enter() {
    for (name, has_door, people, left_behind) in [
        ("Lift shaft", false, 78, 0),
        ("Store", false, 98, 20),
        ("Lift shaft", true, 98, 0),
    ] {
        let (mut writer, _) = hall_with_a_door();
        let wall = writer.element("IFCWALL", "", &[[[7.8, 8.0], HALL[1], HALL[2]]]);
        writer.space(name, [[8.0, 10.0], HALL[1], HALL[2]]);
        if has_door {
            writer.door("", [[7.8, 8.0], [4.0, 5.0], [0.0, 2.1]], Some(wall));
        }
        let result = answer(&writer, "");
        assert_eq!(
            (result.people, result.left_behind),
            (people, Some(left_behind)),
            "{name}"
        );
    }
}

#[test]
fn a_scenario_amends_stairs_and_gives_times_to_doors() {
    let rooms = "rooms = [{ name = 'Lobby', count = 0 }, { name = 'Office', count = 100 }]";
    let with = |amendment: &str| case("mezzanine", &format!("{rooms}\n{amendment}"));
    assert_takes(
        &with("stairs = [{ name = 'Stair', width = 1.7 }]"),
        100,
        70..=85,
    );
    assert_takes(&with("stair_flow = 2.0"), 100, 70..=85);
    assert_takes(
        &with("stairs = [{ name = 'Stair', opens = 100 }]"),
        100,
        240..=255,
    );
    assert_takes(
        &with("doors = [{ name = 'Exit', opens = 200 }]"),
        100,
        220..=225,
    );
    assert!(
        (28..=31).contains(
            &with("stairs = [{ name = '*', closes = 100 }]")
                .left_behind
                .unwrap()
        )
    );
}

#[test]
fn every_name_in_a_report_closes_what_it_names() {
    let map = Reader::new()
        .density(0.4)
        .open("examples/drawings/school.ifc")
        .unwrap()
        .map;
    let result = verified(&map);
    let mut names: Vec<String> = result
        .places
        .iter()
        .map(|place| place.name.clone())
        .collect();
    names.extend(
        map.openings()
            .into_iter()
            .map(|opening| opening.name)
            .take(3),
    );
    for account in map.ledger() {
        names.extend(account.doors.iter().map(|door| door.name.clone()));
        names.extend(account.stairs.iter().map(|stair| stair.name.clone()));
    }
    names.push("0.1 Staff room".to_owned());
    for name in names {
        let mut closed = map.clone();
        closed
            .close_labelled(&name)
            .unwrap_or_else(|error| panic!("{error}"));
        assert_ne!(closed, map, "{name}");
    }

    let mut revolving = Reader::new()
        .density(1.0)
        .open(format!("{CASES}/revolving-door.ifc"))
        .unwrap()
        .map;
    revolving
        .close_labelled("door Revolving door of Hall")
        .unwrap();
    assert_takes(&verified(&revolving), 100, 128..=130);

    // The result carries what was closed, so it verifies against the file alone.
    for (file, name) in [("partition-ok.ifc", "1"), ("corridor.ifc", "corridor")] {
        let map = Reader::new()
            .density(1.0)
            .open(format!("{CASES}/{file}"))
            .unwrap()
            .map;
        let name = map
            .openings()
            .into_iter()
            .map(|opening| opening.name)
            .find(|own| own.contains(name) && name == "corridor")
            .unwrap_or(name.to_owned());
        let mut closed = map.clone();
        closed.close_labelled(&name).unwrap();
        let result = verified(&closed);
        assert!(result.left_behind >= Some(100), "{name}");
        assert!(matches!(
            exeunt::verify::evacuation(&map, &result, &exeunt::Options::new()),
            exeunt::verify::Verdict::Holds(_)
        ));
    }
    let result = case("partition-ok", "rooms = [{ name = '1', closed = true }]");
    assert_eq!((result.people, result.left_behind), (100, Some(100)));
}

#[test]
fn a_result_is_verified_with_the_density_that_it_records() {
    let result = run(
        &format!("evacuate {CASES}/hall-ok.ifc --density 0.5 --json"),
        "",
    )
    .out;
    let verdict = |flags: &str| run(&format!("verify {CASES}/hall-ok.ifc - {flags}"), &result);
    assert!(
        verdict("").code == 0 && verdict("").out.contains("--density 0.5"),
        "{}",
        verdict("").out
    );
    assert_eq!(verdict("--density 1").code, 1);
}

#[test]
fn warnings_of_one_kind_take_one_line_and_those_that_bear_on_the_time_come_first() {
    let (mut writer, walls) = hall_with_a_door();
    writer.door(
        "Hatch",
        [[10.0, 10.2], [4.0, 5.5], [1.2, 2.0]],
        Some(walls[1]),
    );
    for _ in 0..40 {
        writer.element("IFCWALL", "", &[]);
    }
    let out = run("evacuate - --format ifc --density 1", writer.text())
        .out
        .replace('\n', " ");
    let warnings: Vec<&str> = out.split("Warning: ").skip(1).collect();
    assert!(
        warnings.len() == 3
            && warnings[0].starts_with("\"IfcWall 0000")
            && warnings[0].contains("There are 40 of this kind"),
        "{out}"
    );
}

#[test]
fn a_route_takes_the_flights_of_a_model() {
    let mut map = Reader::new()
        .open(format!("{CASES}/narrow-landing.toml"))
        .unwrap()
        .map;
    map.set_start([70, 30, 1]).unwrap();
    let route = exeunt::route(&map, &exeunt::Options::new()).unwrap();
    assert!(matches!(
        exeunt::verify::route(&map, &route, &exeunt::Options::new()),
        exeunt::verify::Verdict::Holds(_)
    ));
    assert!(
        (20.0..35.0).contains(&route.time.unwrap()),
        "{:?}",
        route.time
    );
}
