//! The warnings beside an evacuation.

use exeunt::render::View;
use exeunt::{Concern, Evacuation, Map, Tile};

use crate::drawing::{CROWD_AND_EXIT, Drawing, room_and_hall, verified};
use crate::program::run;

/// The kind of each warning, with a mark if it bears on the time.
fn kinds(result: &Evacuation) -> Vec<String> {
    let kind = |warning: &exeunt::Warning| {
        let name = serde_json::to_value(warning).unwrap()["kind"]
            .as_str()
            .unwrap()
            .to_owned();
        if warning.bears_on_time {
            name + "!"
        } else {
            name
        }
    };
    result.audit.iter().map(kind).collect()
}

#[test]
fn landings_that_line_up_by_accident_are_in_the_headline_until_they_are_parted() {
    let file = "tests/cases/plans/accidental-flight.toml";
    let ran = run(&format!("evacuate {file}"), "");
    assert!(
        ran.out
            .lines()
            .next()
            .unwrap()
            .ends_with("warnings bear on the time.")
    );
    assert!(
        ran.out
            .contains("The stairs at 1,0,2: the flight down has no limit, and 200 people take it")
    );

    let parted = std::fs::read_to_string(file)
        .unwrap()
        .replace("kind = \"stairs\" }", "kind = \"stairs\", down = false }");
    let result = run("evacuate - --format scenario --json", parted).json();
    // 200 people at 0.909 a second, and the way down.
    assert_eq!(result["time"], 231);
    assert!(!result["audit"].to_string().contains("unlimited-flight"));
}

#[test]
fn an_exit_with_no_limit_bears_on_the_time_only_if_a_door_would() {
    let audit = |people: u32, far: u32| {
        let mut hall = Map::builder(40, 1, 1);
        hall.set([0, 0], Tile::exit())
            .set([1, 0], Tile::person().count(people))
            .set([far, 0], Tile::person());
        kinds(&verified(&hall.build().unwrap()))
    };
    assert_eq!(
        [audit(5, 39), audit(50, 39), audit(1, 1)],
        [vec!["unlimited-exit"], vec!["unlimited-exit!"], vec![]]
    );
}

#[test]
fn a_given_width_wins_and_is_questioned_if_it_is_a_fifth_off() {
    let with_width = |width: f64| {
        let gate = format!("{{ rect = [210, 100, 5, 20], kind = 'gate', width = {width} }}");
        verified(&room_and_hall().map("cell = 0.25", &format!("{CROWD_AND_EXIT}, {gate}")))
    };
    assert!(with_width(1.2).audit.is_empty() && with_width(0.8).audit.is_empty());
    let wide = with_width(2.0);
    assert!(wide.time < Some(80));
    assert_eq!(
        wide.warnings,
        [
            "The gate at pixels [210, 100, 5, 20]: its width is given as 2 m, which counts, but it is drawn 1 m wide."
        ]
    );
    assert_eq!(
        (wide.audit[0].rect, wide.audit[0].bears_on_time),
        (Some([210, 100, 5, 20]), true)
    );
}

#[test]
fn a_way_round_the_outside_is_found_and_its_rectangle_walls_it_up() {
    // A building on white ground, with an exit in its right wall and a window left open in its top.
    let drawing = Drawing::of(300, 300, |_, _| false)
        .with([40, 40, 220, 220], true)
        .with([44, 44, 212, 212], false)
        .with([256, 140, 4, 20], false)
        .with([100, 40, 24, 4], false)
        .with([200, 44, 4, 212], true);
    let areas = "{ rect = [50, 50, 140, 200], kind = 'person', count = 30 }, { rect = [256, 140, 4, 20], kind = 'exit' }";
    let map = drawing.map("cell = 0.25", areas);
    let result = verified(&map);
    assert_eq!(kinds(&result), ["way-outdoors!"]);
    assert!(matches!(
        result.audit[0].concern,
        Concern::WayOutdoors { people: 30, .. }
    ));
    assert!(
        View::new(&map)
            .evacuation(&result)
            .headline()
            .ends_with("But a warning bears on the time.")
    );
    let wall = format!(
        "{{ rect = {:?}, kind = 'wall' }}",
        result.audit[0].rect.unwrap()
    );
    assert_eq!(
        verified(&drawing.map("cell = 0.25", &format!("{areas}, {wall}"))).left_behind,
        Some(30)
    );

    // To a meeting point outdoors, that way is meant.
    let meeting = "{ rect = [50, 50, 140, 200], kind = 'person', count = 30 }, { rect = [0, 0, 20, 20], kind = 'exit' }";
    assert_eq!(
        kinds(&verified(&drawing.map("cell = 0.25", meeting))),
        [""; 0]
    );
}

#[test]
fn a_queue_must_fit_the_lobby_before_its_door() {
    // A door of 2 m leads to a lobby of 3 m by 2 m, and one of 0.8 m out of it.
    let drawing = Drawing::carved(
        395,
        220,
        &[
            [10, 10, 200, 200],
            [210, 90, 5, 40],
            [215, 80, 40, 60],
            [255, 100, 5, 16],
            [260, 10, 125, 200],
        ],
    );
    let result = verified(&drawing.map(
        "cell = 0.25",
        &format!("{CROWD_AND_EXIT}, {{ rect = [210, 90, 5, 40], kind = 'gate' }}"),
    ));
    assert_eq!(kinds(&result), ["queue-does-not-fit"]);
    assert!(
        result.warnings[0].starts_with("The opening at pixels [25"),
        "{:?}",
        result.warnings
    );
}

#[test]
fn what_the_reader_could_not_make_sense_of_is_said() {
    let audit = |drawing: Drawing, top: &str, more: &str| {
        kinds(&verified(
            &drawing.map(top, &format!("{CROWD_AND_EXIT}, {more}")),
        ))
    };
    assert_eq!(
        audit(
            room_and_hall(),
            "cell = 0.25",
            "{ rect = [210, 3, 4, 3], kind = 'exit' }"
        ),
        ["area-without-floor!"]
    );
    assert_eq!(
        audit(
            room_and_hall(),
            "cell = 0.25\nmeasure = false",
            "{ rect = [300, 30, 9, 9], kind = 'key', name = 'a' }"
        ),
        ["unlimited-exit!", "not-measured"]
    );
}
