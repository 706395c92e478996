//! Who passes which opening follows from a plan's shape, whatever its cells are and however it lies.

use exeunt::render::View;
use exeunt::{Evacuation, Map, Options, Status};
use fastrand::Rng;

use crate::drawing::{CROWD_AND_EXIT, Drawing, map_of_floors, room_and_hall, verified};
use crate::oracle::sight::shortest_line;
use crate::random::seeds;
use crate::random_plans::Building;

fn time(map: &Map) -> u32 {
    let result = exeunt::evacuate(map, &Options::new().time_only()).unwrap();
    assert_eq!(result.status, Status::Optimal);
    result.time.unwrap()
}

fn is_near(time: u32, other: u32) -> bool {
    f64::from(time.abs_diff(other)) <= 0.02 * f64::from(time.max(other)) + 1.0
}

#[test]
fn mirroring_turning_shifting_and_the_cell_move_the_time_by_rounding_alone() {
    for seed in seeds(8) {
        let mut rng = Rng::with_seed(seed);
        let building = Building::random(&mut rng);
        let result = verified(&building.map(0.25));
        assert_eq!(
            result
                .warnings
                .iter()
                .filter(|warning| warning.contains("outdoors"))
                .count(),
            0,
            "seed {seed}"
        );
        let shifted = building.shifted([rng.usize(..10), rng.usize(..10)]);
        for (index, twin) in [building.mirrored(), building.turned(), shifted]
            .iter()
            .enumerate()
        {
            let cell = 0.1 + 0.4 * rng.f64();
            let (ours, theirs) = (result.time.unwrap(), time(&twin.map(cell)));
            assert!(
                is_near(ours, theirs),
                "seed {seed}, twin {index}, cell {cell}: {theirs}, not {ours}"
            );
        }
    }
}

#[test]
fn closing_or_narrowing_never_shortens_the_time() {
    for seed in seeds(8) {
        let mut rng = Rng::with_seed(seed);
        let mut building = Building::random(&mut rng);
        let result = exeunt::evacuate(&building.map(0.5), &Options::new().sweep()).unwrap();
        for row in result.sweep.iter().filter(|row| row.left_behind == Some(0)) {
            assert!(row.time >= result.time, "seed {seed}: {row:?}");
            let mut closed = building.map(0.5);
            closed.close(row.at).unwrap();
            assert_eq!(time(&closed), row.time.unwrap(), "seed {seed}");
        }
        for storey in &mut building.storeys {
            let door = rng.choice(storey.doors.iter_mut()).unwrap();
            *door = [door[0] + 2, door[1], door[2] - 4, door[3]];
        }
        let narrowed = time(&building.map(0.5));
        assert!(
            narrowed >= result.time.unwrap(),
            "seed {seed}: {narrowed}, from {:?}",
            result.time
        );
    }
}

/// `room_and_hall`, with a passage of this size in pixels between the two.
fn with_passage(length: usize, width: f64, top: &str) -> Evacuation {
    let end = 210.0 + length as f64;
    let drawing = Drawing::of(400 + length, 220, |x, y| {
        let half = if (210.0..end).contains(&x) {
            width / 2.0
        } else {
            100.0
        };
        x < 10.0 || x > end + 180.0 || !(110.0 - half..110.0 + half).contains(&y)
    });
    let areas = format!(
        "{{ rect = [10, 10, 200, 200], kind = 'person', count = 150 }}, {{ rect = [{}, 10, 10, 200], kind = 'exit' }}",
        end + 170.0
    );
    verified(&drawing.map(&format!("cell = 0.5\n{top}"), &areas))
}

#[test]
fn a_widening_saves_what_it_says_when_the_plan_is_redrawn() {
    // A quarter more of each is a whole number of pixels.
    for (length, width) in [(5, 22.0), (5, 14.0), (120, 22.0), (120, 30.0)] {
        let result = with_passage(length, width, "");
        let remedy = &result.bottleneck.unwrap().choices[0];
        assert_eq!(remedy.places.len(), 1);
        let wider = width + remedy.places[0].wider_by.unwrap() / 0.05;
        let redrawn = with_passage(length, wider.round(), "").time.unwrap();
        assert!(
            is_near(redrawn, remedy.time),
            "{width}: {redrawn}, {remedy:?}"
        );
    }
}

#[test]
fn a_corridor_loses_more_to_its_walls_than_a_doorway() {
    let rate = |length, width, top| {
        let result = with_passage(length, width, top);
        let window = &result.proof.unwrap().windows[0];
        let seconds = f64::from(window.last + 1 - window.first);
        (
            (20.0 * window.capacity as f64 / seconds / 1.3).round() / 20.0,
            result.openings[0].name.contains("corridor"),
        )
    };
    assert_eq!(rate(36, 20.0, ""), (0.7, false));
    assert_eq!(rate(40, 20.0, ""), (0.6, true));
    assert_eq!(rate(40, 20.0, "boundary = 0.2"), (0.8, true));
    assert_eq!(rate(44, 48.0, ""), (2.1, false));
    assert_eq!(rate(100, 12.0, ""), (0.3, false));
    // It is no corridor, but passes no more than one of 0.8 m.
    assert_eq!(rate(100, 15.0, ""), (0.4, false));
}

#[test]
fn nobody_slips_past_the_door_of_a_stair_core_wherever_its_wall_lies() {
    for wall in 140..150 {
        let rects = [
            [20, 20, wall - 20, 120],
            [wall, 66, 2, 18],
            [wall + 2, 50, 48, 48],
        ];
        let drawing = Drawing::carved(220, 160, &rects);
        let stairs = format!(
            "{{ rect = {:?}, kind = 'stairs', width = 2, transit = 5 }}",
            rects[2]
        );
        let below = Drawing::carved(220, 160, &[[20, 20, 190, 120]]);
        let floors = [
            (
                below,
                format!("{stairs}, {{ rect = [20, 140, 190, 4], kind = 'exit' }}"),
            ),
            (
                drawing,
                format!("{stairs}, {{ rect = [20, 20, 100, 120], kind = 'person', count = 100 }}"),
            ),
        ];
        // 100 people at 0.78 a second, the flight, and 2 m on each floor.
        let time = verified(&map_of_floors("cell = 0.5", &floors).unwrap())
            .time
            .unwrap();
        assert!((135..=138).contains(&time), "wall at {wall}: {time}");
    }
}

#[test]
fn a_corridor_with_many_doors_is_one_place_and_its_walk_is_rounded_once() {
    let mut rects = vec![[4, 40, 2400, 24]];
    for room in 0..40 {
        rects.extend([[8 + 60 * room, 4, 50, 32], [20 + 60 * room, 36, 18, 4]]);
    }
    let drawing = Drawing::carved(2408, 68, &rects);
    let exit = "{ rect = [2404, 40, 4, 24], kind = 'exit', rate = 9 }";
    let alone = verified(&drawing.map(
        "cell = 0.2",
        &format!("{exit}, {{ rect = [4, 50, 4, 4], kind = 'person' }}"),
    ));
    // 119.9 m at 1.2 m a second.
    assert_eq!(alone.time, Some(100));
    assert!(alone.plan[0].stops.len() > 30);

    let crowd = verified(&drawing.map(
        "cell = 0.2",
        &format!("{exit}, {{ rect = [4, 4, 2400, 32], kind = 'person', count = 160 }}"),
    ));
    let places = &crowd.bottleneck.as_ref().unwrap().choices[0].places;
    assert!(
        places.len() == 1 && places[0].name.starts_with("the 1.2 m corridor"),
        "{places:?}"
    );
    assert_eq!(
        (crowd.places[0].name.as_str(), crowd.places[0].count),
        (places[0].name.as_str(), 160)
    );
}

#[test]
fn a_walk_among_pillars_is_no_shorter_than_the_shortest_line_and_little_longer() {
    for seed in seeds(10) {
        let mut rng = Rng::with_seed(seed);
        let mut pillars = Vec::new();
        for slot in 0..8 {
            let [x, y] =
                [50 + 80 * (slot % 4), 20 + 90 * (slot / 4)].map(|least| least + rng.usize(..20));
            pillars.push([x, y, rng.usize(5..35), rng.usize(5..45)]);
        }
        let drawing = pillars.iter().fold(
            Drawing::carved(400, 200, &[[2, 2, 396, 196]]),
            |drawing, &pillar| drawing.with(pillar, true),
        );
        let [from, to] = [20, 380].map(|x| [x, 4 * rng.usize(5..45)]);
        let area = |[x, y]: [usize; 2], fields| format!("{{ rect = [{x}, {y}, 4, 4], {fields} }}");
        let areas = format!(
            "{}, {}",
            area(from, "kind = 'person'"),
            area(to, "kind = 'exit', rate = 9")
        );
        let map = drawing.map("cell = 0.2\ndoor_flow = 50", &areas);
        let middle = |corner: [usize; 2]| corner.map(|pixels| pixels as f64 + 2.0);
        let least = (shortest_line(&pillars, middle(from), middle(to)) - 3.0) * 0.05 / 1.2;
        let time = f64::from(verified(&map).time.unwrap());
        assert!(
            least <= time && time <= 1.1 * least + 1.0,
            "seed {seed}: {time}, for {least}"
        );
    }
}

#[test]
fn costly_floor_and_arrows_count_along_the_line() {
    let with = |area: &str| {
        let areas = format!(
            "{{ rect = [100, 108, 4, 4], kind = 'person' }}, {{ rect = [375, 10, 10, 200], kind = 'exit' }}, {area}"
        );
        room_and_hall().map("cell = 0.2", &areas)
    };
    let strip =
        |fields: &str| verified(&with(&format!("{{ rect = [250, 10, 48, 200], {fields} }}"))).time;
    let plain = verified(&with("")).time.unwrap();
    // The strip is 2 s wide.
    assert_eq!(strip("kind = 'floor', cost = 4"), Some(plain + 6));
    assert_eq!(strip("kind = 'oneway', dir = 'east'"), Some(plain));
    assert_eq!(strip("kind = 'oneway', dir = 'west'"), None);
    let sides = with("{ rect = [250, 10, 48, 200], kind = 'floor', walls = ['east'] }");
    assert!(
        exeunt::evacuate(&sides, &Options::new())
            .unwrap_err()
            .message()
            .contains("`walls`")
    );
}

#[test]
fn a_closed_cell_and_another_exit_change_the_geometry() {
    let map = room_and_hall()
        .with([210, 100, 5, 40], false)
        .map("cell = 0.5", CROWD_AND_EXIT);
    let mut narrowed = map.clone();
    for row in [10, 11] {
        narrowed.close([21, row]).unwrap();
    }
    let result = verified(&narrowed);
    assert_eq!(result.openings[0].width, 1.0);
    assert!(is_near(result.time.unwrap(), 172), "{:?}", result.time);

    let mut elsewhere = map;
    elsewhere.set_exit([23, 12]).unwrap();
    // 150 people at 2.21 a second.
    assert!(is_near(verified(&elsewhere).time.unwrap(), 69));
}

#[test]
fn two_marks_in_one_doorway_are_both_passed() {
    let exit = "{ rect = [216, 100, 4, 20], kind = 'exit', width = 1 }";
    let gate = "{ rect = [208, 100, 5, 20], kind = 'gate', rate = 0.5 }";
    let crowd = "{ rect = [10, 10, 190, 200], kind = 'person', count = 50 }";
    for marks in [[exit, gate], [gate, exit]] {
        let result =
            verified(&room_and_hall().map("cell = 0.1", &format!("{crowd}, {}", marks.join(", "))));
        assert!(is_near(result.time.unwrap(), 101), "{:?}", result.time);
    }
}

#[test]
fn a_flight_with_no_transit_takes_a_storeys_time_and_says_so() {
    let stairs = |fields| format!("{{ rect = [220, 20, 30, 30], kind = 'stairs'{fields} }}");
    let solve = |fields, top| {
        let floors = [
            format!(
                "{}, {{ rect = [375, 10, 10, 200], kind = 'exit' }}",
                stairs("")
            ),
            format!(
                "{}, {{ rect = [300, 30, 9, 9], kind = 'person' }}",
                stairs(fields)
            ),
        ];
        verified(
            &room_and_hall()
                .try_map(top, &[&floors[0], &floors[1]])
                .unwrap(),
        )
    };
    for top in ["cell = 0.25", "cell = 0.25\nmeasure = false"] {
        let (untimed, timed) = (solve("", top), solve(", transit = 10", top));
        assert_eq!(untimed.time, timed.time);
        let says_so = |result: &Evacuation| {
            result
                .assumptions
                .iter()
                .any(|line| line.contains("3.5 m high"))
        };
        assert_eq!((says_so(&untimed), says_so(&timed)), (true, false));
    }
}

#[test]
fn the_people_of_a_sealed_room_are_trapped() {
    // The room has 100 m² and the hall 80.
    let drawing = room_and_hall().with([210, 100, 5, 20], true);
    for (figure, people) in [("count = 90", 90), ("density = 1", 180)] {
        let areas = format!(
            "{{ rect = [10, 10, 365, 200], kind = 'person', {figure} }}, {{ rect = [375, 10, 10, 200], kind = 'exit' }}"
        );
        let result = verified(&drawing.map("cell = 0.25", &areas));
        assert_eq!((result.status, result.people), (Status::Trapped, people));
        assert!(
            result.left_behind.unwrap().abs_diff(people * 5 / 9) <= 4,
            "{:?}",
            result.left_behind
        );
    }
}

#[test]
fn the_headline_gives_the_margin_and_says_if_it_takes_guidance() {
    // All are nearer the narrow exit.
    let areas = "{ rect = [150, 10, 60, 200], kind = 'person', count = 100 }, { rect = [210, 100, 5, 20], kind = 'exit' }, { rect = [5, 10, 5, 200], kind = 'exit' }";
    let map = room_and_hall().map("cell = 0.5", areas);
    let headline = |before: f64| {
        let result = exeunt::evacuate(&map, &Options::new().before(before)).unwrap();
        View::new(&map).evacuation(&result).headline()
    };
    let least = time(&map);
    assert!(headline(500.0).ends_with(&format!(
        "That is {} s under the deadline of 500 s.",
        500 - least
    )));
    let guided = headline(60.0);
    assert!(
        guided.contains("of 60 s, but only with guidance: everyone's own way takes 109 s"),
        "{guided}"
    );
    assert!(headline(5.0).ends_with(&format!("That is {} s over.", least - 5)));
}
