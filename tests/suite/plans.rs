//! Measured plans: what is wall, how wide the openings are, and who stands where.

use exeunt::render::View;
use exeunt::verify::{self, Verdict};
use exeunt::{CellKind, Map, Options, Status};
use fastrand::Rng;
use serde_json::json;

use crate::drawing::{CROWD_AND_EXIT, Drawing, room_and_hall, verified};
use crate::oracle::clearance::widest_way;
use crate::program::{rows, run};
use crate::random::seeds;

fn is_within(time: Option<u32>, other: Option<u32>, share: f64) -> bool {
    f64::from(time.unwrap().abs_diff(other.unwrap())) <= share * f64::from(other.unwrap())
}

#[test]
fn the_plans_have_their_times_by_hand_and_verify() {
    for row in rows("tests/cases/plans/expected.tsv") {
        let file = format!("tests/cases/plans/{}", row[0]);
        let ran = run(&format!("evacuate {file} --json"), "");
        let result = ran.json();
        let time = result["time"].as_u64().unwrap();
        assert!(
            (row[2].parse().unwrap()..=row[3].parse().unwrap()).contains(&time),
            "{file}: {time}"
        );
        assert_eq!(
            (&result["measured"], &result["warnings"]),
            (&json!(true), &json!([])),
            "{file}"
        );
        assert_eq!(run(&format!("verify {file} -"), &ran.out).code, 0, "{file}");
        assert_eq!(
            run(&format!("evacuate {file} --quiet"), "").out,
            format!("{time}\n")
        );
    }
}

/// Two rooms of 7 m by 7 m, joined by a passage, and turned about its middle. Sizes are in pixels.
struct TwoRooms {
    width: f64,
    length: f64,
    angle: f64,
    middle: [f64; 2],
}

impl TwoRooms {
    fn drawing(&self) -> Drawing {
        let (sin, cos) = self.angle.sin_cos();
        Drawing::of(440, 440, |x, y| {
            let [right, down] = [x - self.middle[0], y - self.middle[1]];
            let along = (right * cos + down * sin).abs() - self.length / 2.0;
            let across = (down * cos - right * sin).abs();
            along > 140.0 || across > if along < 0.0 { self.width / 2.0 } else { 70.0 }
        })
    }

    /// A square in the middle of the first room, with `side` -1, or of the second.
    fn square(&self, side: f64, size: f64) -> String {
        let (sin, cos) = self.angle.sin_cos();
        let along = side * (self.length / 2.0 + 70.0);
        let [x, y] = [self.middle[0] + along * cos, self.middle[1] + along * sin]
            .map(|at| (at - size / 2.0).round());
        format!("rect = [{x}, {y}, {size}, {size}]")
    }

    fn areas(&self, crowd: &str) -> String {
        format!(
            "{{ {}, kind = 'person', {crowd} }}, {{ {}, kind = 'exit', rate = 50 }}",
            self.square(-1.0, 90.0),
            self.square(1.0, 20.0)
        )
    }
}

fn two_rooms(rng: &mut Rng, width: f64) -> TwoRooms {
    TwoRooms {
        width,
        length: rng.choice([2.0, 5.0, 30.0, 100.0]).unwrap(),
        angle: rng.f64() * std::f64::consts::PI,
        middle: [210.0 + 10.0 * rng.f64(), 210.0 + 10.0 * rng.f64()],
    }
}

#[test]
fn an_unmarked_plan_at_any_angle_agrees_with_one_that_is_marked() {
    for seed in seeds(24) {
        let mut rng = Rng::with_seed(seed);
        let width = f64::from(2 * rng.u32(10..25));
        let turned = two_rooms(&mut rng, width);
        let crowd = format!("count = {}", rng.u32(80..400));
        let measured = verified(
            &turned
                .drawing()
                .map("cell = 0.25\nboundary = 0.3", &turned.areas(&crowd)),
        );

        let level = TwoRooms {
            angle: 0.0,
            middle: [220.0; 2],
            ..turned
        };
        let gate = format!(
            "{{ rect = [219, {}, 2, {width}], kind = 'gate', width = {} }}",
            220.0 - width / 2.0,
            width * 0.05
        );
        let marked = verified(&level.drawing().map(
            "cell = 0.25\nmeasure = false",
            &format!("{}, {gate}", level.areas(&crowd)),
        ));
        assert!(
            is_within(measured.time, marked.time, 0.06),
            "seed {seed}: {:?} against {:?}, {width} pixels, {:?}",
            measured.time,
            marked.time,
            measured.openings
        );
    }
}

#[test]
fn the_cell_moves_the_time_little_and_the_headcount_not_at_all() {
    for seed in seeds(5) {
        let mut rng = Rng::with_seed(seed);
        let rooms = two_rooms(&mut rng, 14.0 + 6.0 * seed as f64 % 30.0);
        let drawing = rooms.drawing();
        let results = [0.1, 0.17, 0.25, 0.4, 0.5].map(|cell| {
            verified(&drawing.map(&format!("cell = {cell}"), &rooms.areas("density = 8")))
        });
        for result in &results {
            // 90 pixels are 4.5 m.
            assert_eq!(result.people, 162);
            assert!(
                is_within(result.time, results[0].time, 0.06),
                "seed {seed}: {:?} against {:?}",
                result.time,
                results[0].time
            );
        }
    }
}

#[test]
fn a_gap_just_over_the_least_width_is_passed_at_every_cell_and_one_under_it_never() {
    for seed in seeds(120) {
        let mut rng = Rng::with_seed(seed);
        // Drawing in whole pixels makes a gap up to a pixel narrower or wider.
        for (width, status) in [(9.3, Status::Optimal), (6.7, Status::Impossible)] {
            let rooms = two_rooms(&mut rng, width);
            let cell = rng.choice([0.1, 0.25, 0.3, 0.4, 0.5, 0.5]).unwrap();
            let map = rooms
                .drawing()
                .map(&format!("cell = {cell}"), &rooms.areas("count = 1"));
            let route = exeunt::route(&map, &Options::new()).unwrap();
            assert_eq!(
                route.status,
                status,
                "seed {seed}, {} long\n{}",
                rooms.length,
                View::new(&map).text()
            );
            assert!(matches!(
                verify::route(&map, &route, &Options::new()),
                Verdict::Holds(_)
            ));
        }
    }
}

#[test]
fn clutter_is_passed_just_where_a_disc_of_the_least_width_gets_through() {
    let mut tight = 0;
    for seed in seeds(40) {
        let mut rng = Rng::with_seed(seed);
        let things: Vec<[f64; 5]> = (0..rng.usize(5..14))
            .map(|_| {
                [
                    36.0 + 48.0 * rng.f64(),
                    70.0 * rng.f64(),
                    1.0 + 12.0 * rng.f64(),
                    0.8 + 5.0 * rng.f64(),
                    3.2 * rng.f64(),
                ]
            })
            .collect();
        let drawing = Drawing::of(120, 70, |x, y| {
            things.iter().any(|&[cx, cy, long, short, angle]| {
                let (sin, cos) = angle.sin_cos();
                ((x - cx) * cos + (y - cy) * sin).abs() < long
                    && ((y - cy) * cos - (x - cx) * sin).abs() < short
            })
        });
        let pixels = widest_way(&drawing.0, [12, 35], [108, 35]);
        let status = |pixels: f64| {
            let top = format!("cell = 0.2\nboundary = 0\nmin_width = {}", 0.05 * pixels);
            let areas = "{ rect = [10, 33, 4, 4], kind = 'person' }, { rect = [106, 33, 4, 4], kind = 'exit', rate = 1 }";
            exeunt::route(&drawing.map(&top, areas), &Options::new())
                .unwrap()
                .status
        };
        // Past that, it is the room at the two ends that limits the disc.
        if (5.0..21.0).contains(&pixels) {
            assert_eq!(
                (status(pixels - 0.5), status(pixels + 2.0)),
                (Status::Optimal, Status::Impossible),
                "seed {seed}, {pixels} pixels"
            );
            tight += 1;
        }
    }
    assert!(tight > 15, "{tight}");
}

fn rates(map: &Map) -> Vec<f64> {
    let mut rates: Vec<f64> = map
        .cells()
        .filter_map(|cell| match cell.kind() {
            CellKind::Gate { rate, .. } | CellKind::Stairs { rate, .. } => rate,
            _ => None,
        })
        .collect();
    rates.sort_by(f64::total_cmp);
    rates.dedup();
    rates
}

#[test]
fn a_gate_spans_its_doorway_however_it_is_drawn() {
    let unmarked = verified(&room_and_hall().map("cell = 0.25", CROWD_AND_EXIT));
    assert_eq!(
        unmarked.openings[0].name,
        "the 1 m opening at pixel 213,110"
    );
    for rect in [
        "210, 100, 5, 20",
        "210, 108, 5, 3",
        "208, 80, 9, 60",
        "204, 100, 2, 20",
        "195, 105, 40, 10",
        "212, 110, 1, 1",
    ] {
        for cell in [0.1, 0.5] {
            let map = room_and_hall().map(
                &format!("cell = {cell}"),
                &format!("{CROWD_AND_EXIT}, {{ rect = [{rect}], kind = 'gate', label = 'door' }}"),
            );
            let result = verified(&map);
            assert_eq!(
                (
                    rates(&map),
                    result.places[0].name.as_str(),
                    result.places[0].count
                ),
                (vec![0.91], "the door", 150),
                "{rect}"
            );
            assert!(is_within(result.time, unmarked.time, 0.02), "{rect}");
            let mut closed = map;
            closed.close_labelled("door").unwrap();
            assert_eq!(verified(&closed).left_behind, Some(150), "{rect}");
        }
    }
}

#[test]
fn gates_side_by_side_share_their_opening() {
    let gates =
        "{ rect = [210, 100, 5, 20], kind = 'gate' }, { rect = [210, 120, 5, 40], kind = 'gate' }";
    let map = room_and_hall()
        .with([210, 100, 5, 60], false)
        .map("cell = 0.25", &format!("{CROWD_AND_EXIT}, {gates}"));
    assert_eq!(rates(&map), [0.91, 2.21]);
}

#[test]
fn a_doorway_holds_up_nobody_who_only_walks_past_it() {
    // A corridor of 0.7 m is one cell across, and a door of 0.45 m opens on it.
    for shift in 0..10 {
        let drawing = Drawing::carved(
            400,
            200,
            &[
                [10, 10, 100, 180],
                [110, 100 + shift, 280, 14],
                [200, 10, 100, 88 + shift],
                [240, 98 + shift, 9, 2],
            ],
        );
        let areas = format!(
            "{{ rect = [10, 10, 100, 180], kind = 'person', count = 100 }}, {{ rect = [200, 10, 100, 80], kind = 'person', count = 20 }}, {{ rect = [380, {}, 10, 14], kind = 'exit' }}",
            100 + shift
        );
        let result = verified(&drawing.map("cell = 0.5", &areas));
        // 120 people at 0.52 a second, after a walk of 7 s.
        assert!(
            is_within(result.time, Some(238), 0.03),
            "shift {shift}: {:?}",
            result.time
        );
    }
}

#[test]
fn stairs_take_their_shorter_side_and_the_constants_can_be_set() {
    let drawing = Drawing::carved(100, 100, &[[5, 5, 90, 90]]);
    let stairs = "{ rect = [10, 10, 26, 50], kind = 'stairs', transit = 9 }";
    let rate = |top: &str| {
        rates(
            &drawing
                .try_map(&format!("cell = 0.25\n{top}"), &[stairs, stairs])
                .unwrap(),
        )
    };
    assert_eq!(
        (rate(""), rate("stair_flow = 2\nboundary = 0.1")),
        (vec![1.01], vec![2.4])
    );

    let time = |top: &str| {
        verified(&room_and_hall().map(&format!("cell = 0.25\n{top}"), CROWD_AND_EXIT)).time
    };
    assert!(is_within(time("door_flow = 2.6"), Some(89), 0.03));
    assert_eq!(
        (time("min_width = 1.1"), time("boundary = 1")),
        (None, None)
    );
    assert!(time("measure = false") < Some(25));
    for top in [
        "door_flow = 0",
        "stair_flow = nan",
        "boundary = -1",
        "min_width = inf",
    ] {
        assert!(
            drawing
                .try_map(top, &[""])
                .unwrap_err()
                .message()
                .contains("must be from"),
            "{top}"
        );
    }
}

#[test]
fn a_crowd_stands_on_free_floor_and_one_person_in_the_middle() {
    // A room of 10 m by 10 m, with the outline of a table of 1.5 m by 2 m.
    let drawing = Drawing::carved(220, 220, &[[10, 10, 200, 200]])
        .with([20, 20, 30, 40], true)
        .with([21, 21, 28, 38], false);
    let crowd = |fields: &str| {
        verified(&drawing.map(
            "cell = 0.3",
            &format!(
                "{{ kind = 'person', {fields} }}, {{ rect = [205, 100, 5, 20], kind = 'exit' }}"
            ),
        ))
    };
    let room = crowd("rect = [0, 0, 220, 220], density = 3");
    assert_eq!((room.people, room.left_behind), (291, Some(0)));
    assert_eq!(
        crowd("rect = [22, 22, 26, 36], count = 2").left_behind,
        Some(2)
    );
    assert_eq!(
        crowd("rect = [66, 66, 90, 54]").plan[0].from,
        [18, 15].into()
    );

    let starts = crowd("rect = [60, 60, 120, 120], count = 64").plan;
    let in_a_quarter = starts
        .iter()
        .filter(|party| party.from.x < 20 && party.from.y < 20);
    assert_eq!(in_a_quarter.map(|party| party.count).sum::<u32>(), 16);
}

#[test]
fn a_result_cannot_make_up_an_opening_or_slip_past_one() {
    let map = room_and_hall().map("cell = 0.25", CROWD_AND_EXIT);
    let honest = verified(&map);
    let reason = |forge: fn(&mut exeunt::Evacuation)| {
        let mut forged = honest.clone();
        forge(&mut forged);
        match verify::evacuation(&map, &forged, &Options::new()) {
            Verdict::Fails(why) => why,
            other => panic!("{other:?}"),
        }
    };
    let forgeries: [fn(&mut exeunt::Evacuation); 3] = [
        |result| result.openings[0].width = 0.9,
        |result| result.openings[0].ends = [[212.0, 50.0], [212.0, 70.0]],
        |result| result.openings[0].at.floor = 7,
    ];
    for forge in forgeries {
        assert!(reason(forge).contains("is not as the plan has it"));
    }
    assert!(reason(|result| _ = result.plan[0].stops.remove(0)).contains("no leg"));
    assert!(reason(|result| result.plan[0].stops[0].crossing = None).contains("no gate"));
    assert!(
        reason(|result| result.proof.as_mut().unwrap().windows[0].crossing = None)
            .contains("no gate")
    );
    let unmeasured = room_and_hall().map("cell = 0.25\nmeasure = false", CROWD_AND_EXIT);
    assert!(matches!(
        verify::evacuation(&unmeasured, &honest, &Options::new()),
        Verdict::Fails(_)
    ));
}

#[test]
fn a_stopped_search_gives_no_plan_that_overloads_an_opening() {
    let map = room_and_hall().map("cell = 0.25", CROWD_AND_EXIT);
    let least = verified(&map).time;
    for units in (10..24).map(|power| 1 << power) {
        let result = exeunt::evacuate(&map, &Options::new().work_limit(units)).unwrap();
        assert!(result.time.is_none() || result.time == least, "{units}");
        assert!(result.lower_bound <= least, "{units}");
    }
}

#[test]
fn pictures_show_the_plan_its_openings_and_a_scale() {
    let map = room_and_hall().map("cell = 0.25", CROWD_AND_EXIT);
    assert!(
        View::new(&map)
            .text()
            .contains("the 1 m opening at pixel 213,110")
    );
    let result = verified(&map);
    for view in [View::new(&map), View::new(&map).evacuation(&result)] {
        for drawing in [view.svg(), view.html()] {
            for part in [
                "href=\"data:image/png;base64,",
                "<title>the 1 m opening at pixel 213,110",
                "class=\"scale\"",
            ] {
                assert!(drawing.contains(part), "{part}");
            }
        }
    }
    let view = View::new(&map).evacuation(&result);
    for drawing in [view.svg(), view.html()] {
        assert!(
            drawing.contains("class=\"heat\"")
                && drawing.contains("Everyone walks at 1.2 m a second")
        );
    }
}

fn time_with(drawing: &Drawing, marks: &str) -> Option<u32> {
    verified(&drawing.map("cell = 0.5", &format!("{CROWD_AND_EXIT}, {marks}"))).time
}

#[test]
fn a_mark_of_any_shape_takes_the_width_of_its_doorway() {
    let plain = room_and_hall();
    // A door's leaf and its arc.
    let mut with_arc = plain.clone().with([215, 99, 20, 1], true);
    for step in 0..=60 {
        let (sin, cos) = (f64::from(step) * 1.5).to_radians().sin_cos();
        with_arc.0[100 + (19.5 * sin) as usize][215 + (19.5 * cos) as usize] = true;
    }
    for kind in ["gate", "exit"] {
        let mark = |rect: [u32; 4]| format!("{{ rect = {rect:?}, kind = '{kind}' }}");
        let exact = time_with(&plain, &mark([210, 100, 5, 20]));
        let square = [197, 95, 30, 30];
        let deep = [192, 97, 40, 26];
        let on_one_jamb = [197, 92, 30, 26];
        let just_inside = [200, 90, 10, 40];
        for rect in [square, deep, on_one_jamb, just_inside] {
            let time = time_with(&plain, &mark(rect));
            assert!(
                is_within(time, exact, 0.03),
                "{kind} {rect:?}: {time:?}, not {exact:?}"
            );
        }
        let time = time_with(&with_arc, &mark([208, 96, 30, 28]));
        assert!(
            is_within(time, exact, 0.03),
            "{kind} over an arc: {time:?}, not {exact:?}"
        );
    }
}

#[test]
fn one_mark_over_two_doors_leaves_out_their_pier() {
    let drawing = room_and_hall().with([205, 130, 20, 20], false);
    for kind in ["gate", "exit"] {
        let mark = |top: u32, height: u32| {
            format!("{{ rect = [210, {top}, 5, {height}], kind = '{kind}' }}")
        };
        let each = format!("{}, {}", mark(100, 20), mark(130, 20));
        assert_eq!(
            time_with(&drawing, &mark(96, 58)),
            time_with(&drawing, &each)
        );
    }
}

#[test]
fn a_polygon_holds_people_by_its_own_area_and_the_readers_density_fills_a_crowd_with_no_figure() {
    // Half of the room, which is 50 m².
    let areas = "{ polygon = [[10, 10], [210, 10], [10, 210]], kind = 'person' }, { rect = [375, 10, 10, 200], kind = 'exit' }";
    let result = verified(&room_and_hall().map("cell = 0.25\ndensity = 2", areas));
    assert!(result.people.abs_diff(100) <= 1, "{}", result.people);
    assert!(
        result
            .plan
            .iter()
            .all(|party| party.from.x + party.from.y <= 44)
    );
    let line = room_and_hall().try_map(
        "",
        &["{ polygon = [[10, 10], [210, 10]], kind = 'person' }"],
    );
    assert!(line.unwrap_err().message().contains("polygon"));
}

#[test]
#[cfg(not(feature = "cad"))]
fn a_build_without_the_cad_feature_says_how_to_get_it() {
    for file in ["school.ifc --density 0.1", "hall.dxf", "school.toml"] {
        let ran = run(&format!("evacuate examples/drawings/{file}"), "");
        assert!(
            ran.code == 2 && ran.err.contains("--features cad"),
            "{}",
            ran.err
        );
    }
}
