//! Routes over open ground with 8 moves: one at a time, by a router, and from a Moving AI scenario.

use std::f64::consts::SQRT_2;

use exeunt::engines::{RouteEngine, route_by};
use exeunt::read::{MemoryFiles, Reader};
use exeunt::verify::{self, Verdict};
use exeunt::{ErrorKind, Map, Options, Router, Status, Stopped};
use fastrand::Rng;

use crate::program;
use crate::properties::is_close;
use crate::random::seeds;

type Floor = Vec<Vec<bool>>;

/// Scattered cells and rectangles of wall. Some sides end at, or just past, a word of bits.
fn random_floor(rng: &mut Rng) -> Floor {
    let mut size = [rng.usize(1..24), rng.usize(1..24)];
    if rng.u8(..3) == 0 {
        size[rng.usize(..2)] = rng.choice([61, 62, 63, 64, 65, 126, 127, 200]).unwrap();
    }
    let [width, height] = size;
    let share = rng.choice([0.0, 0.01, 0.1, 0.3]).unwrap();
    let mut floor: Floor = (0..height)
        .map(|_| (0..width).map(|_| rng.f64() >= share).collect())
        .collect();
    for _ in 0..rng.usize(..8) {
        let (left, top, across) = (rng.usize(..width), rng.usize(..height), rng.usize(1..9));
        for row in floor.iter_mut().skip(top).take(rng.usize(1..9)) {
            row[left..width.min(left + across)].fill(false);
        }
    }
    floor
}

fn map_text(floor: &Floor) -> String {
    let mut text = format!(
        "type octile\nheight {}\nwidth {}\nmap\n",
        floor.len(),
        floor[0].len()
    );
    for row in floor {
        text.extend(row.iter().map(|&is_open| if is_open { '.' } else { '@' }));
        text.push('\n');
    }
    text
}

fn map_of(floor: &Floor) -> Map {
    Reader::new()
        .read(map_text(floor).as_bytes(), "a.map")
        .unwrap()
        .map
}

/// Tries every step again until none helps.
fn oracle(floor: &Floor, [x, y]: [u32; 2]) -> Vec<Vec<f64>> {
    let is_open = |x: usize, y: usize| floor.get(y).and_then(|row| row.get(x)) == Some(&true);
    let mut times = vec![vec![f64::INFINITY; floor[0].len()]; floor.len()];
    times[y as usize][x as usize] = 0.0;
    let mut pending = std::collections::VecDeque::from([(x as usize, y as usize)]);
    while let Some((x, y)) = pending.pop_front() {
        for (across, down) in (0..9).map(|step| (step % 3 - 1, step / 3 - 1)) {
            let (next_x, next_y) = (x.wrapping_add_signed(across), y.wrapping_add_signed(down));
            let time = times[y][x] + if across * down == 0 { 1.0 } else { SQRT_2 };
            if is_open(next_x, next_y)
                && is_open(next_x, y)
                && is_open(x, next_y)
                && time < times[next_y][next_x] - 1e-9
            {
                times[next_y][next_x] = time;
                pending.push_back((next_x, next_y));
            }
        }
    }
    times
}

#[test]
fn every_way_to_ask_gives_the_time_of_the_oracle() {
    let options = Options::new();
    let mut cut_off = 0;
    for seed in seeds(250) {
        let mut rng = Rng::with_seed(seed);
        let floor = random_floor(&mut rng);
        let map = map_of(&floor);
        let cells = (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| [x, y]));
        let open: Vec<[u32; 2]> = cells.filter(|&at| !map.is_wall(at)).collect();
        let router = Router::new(map, &options);
        for &from in rng.choose_multiple(&open, 3) {
            let times = oracle(&floor, from);
            for &to in rng.choose_multiple(&open, 10) {
                let least =
                    Some(times[to[1] as usize][to[0] as usize]).filter(|time| time.is_finite());
                let own = router.map_for(from, to).unwrap();
                let alone = route_by(&[RouteEngine::Corners], &own, &options).unwrap();
                let mut routed = router.route(from, to, &options).unwrap();
                assert!(
                    is_close(alone.time, least),
                    "seed {seed}, {from:?} to {to:?}"
                );
                for route in [&alone, &routed] {
                    let verdict = verify::route(&own, route, &options);
                    assert!(
                        matches!(verdict, Verdict::Holds(_)),
                        "seed {seed}: {verdict:?}"
                    );
                }
                routed.path.clone_from(&alone.path);
                assert_eq!(routed, alone, "seed {seed}");
                cut_off += usize::from(least.is_none());
            }
        }
    }
    assert!(cut_off > 10);
}

#[test]
fn a_router_puts_its_ends_in_place_of_the_maps_own() {
    let options = Options::new();
    let scenario = "moves = 8\nspeed = 2\n[[floors]]\ngrid = '''\n.^.#\n...@\n'''";
    let map = Reader::new()
        .read(scenario.as_bytes(), "a.toml")
        .unwrap()
        .map;
    let router = Router::new(map, &options);
    let route = router.route([0, 0], [1, 1], &options).unwrap();
    assert!(is_close(route.time, Some(SQRT_2 / 2.0)));
    let late = router
        .route([0, 0], [3, 1], &Options::new().before(1.0))
        .unwrap();
    assert_eq!(late.status, Status::Late);
    for to in [[3, 0], [4, 0]] {
        let error = router.route([0, 0], to, &options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadPosition);
    }

    let with_a_door = Router::new("a..A.".parse::<Map>().unwrap(), &options);
    assert_eq!(
        with_a_door.route([2, 0], [4, 0], &options).unwrap().time,
        Some(6.0)
    );
}

#[test]
fn limits_leave_a_router_its_times_and_a_stopped_search_its_bound() {
    let mut rng = Rng::with_seed(1);
    let mut floor: Floor = (0..300)
        .map(|_| (0..300).map(|_| rng.f64() > 0.2).collect())
        .collect();
    for row in [0, 299] {
        floor[row][..299].fill(true);
    }
    let (from, to) = ([0, 0], [290, 299]);
    let least = oracle(&floor, from)[299][290];
    for work in [0, 1 << 16, 1 << 18, u64::MAX] {
        let router = Router::new(map_of(&floor), &Options::new().work_limit(work));
        assert!(is_close(
            router.route(from, to, &Options::new()).unwrap().time,
            Some(least)
        ));
        let stopped = router
            .route(from, to, &Options::new().work_limit(2000))
            .unwrap();
        assert_eq!(
            (stopped.status, stopped.stopped),
            (Status::Unknown, Some(Stopped::WorkLimit))
        );
        assert!(stopped.lower_bound.unwrap() <= least);
    }
}

#[test]
fn a_scenario_is_a_file_of_cases_on_the_map_beside_it() {
    let scenario = "examples/yard.map.scen";
    let run = |line: &str| program::run(line, "");
    let all = run(&format!("route {scenario} --case all -q"));
    assert_eq!((all.code, all.out.as_str()), (1, "7.242641\n2\n-1\n"));
    assert_eq!(
        run(&format!("route {scenario} --case 1 -q")).out,
        "7.242641\n"
    );
    assert_eq!(
        run(&format!("route {scenario} --case all --to 0,0 -q")).out,
        "0\n2\n2\n"
    );
    assert!(run(&format!("route {scenario}")).err.contains("3 cases"));

    let results = run(&format!("route {scenario} --case all --json")).out;
    for (index, result) in results.lines().enumerate() {
        let words = format!("verify {scenario} - --case {}", index + 1);
        assert_eq!(program::run(&words, result).code, 0, "{result}");
    }
}

#[test]
fn a_scenario_is_read_as_people_have_it_and_only_on_its_own_map() {
    let read = |text: &str| {
        let mut files = MemoryFiles::new();
        files.insert("maps/my yard.map", map_text(&vec![vec![true; 3]; 2]));
        let cases = Reader::new()
            .resolver(files)
            .cases(text.as_bytes(), "maps/a.scen")?;
        Ok::<_, exeunt::Error>(cases.questions().unwrap().1.to_vec())
    };
    let clean = "version 1\n0\tmy yard.map\t3\t2\t0\t0\t2\t1\t2.41\n";
    for text in [
        clean.to_owned(),
        clean
            .replace('\t', "  ")
            .replace("version 1", "\u{feff}version 1.0"),
        clean.replace('\n', "\t\r\n\r\n"),
        clean.replace("my", "C:\\maps\\dao/my"),
    ] {
        assert_eq!(
            read(&text).unwrap(),
            [[[0, 0].into(), [2, 1].into()]],
            "{text:?}"
        );
    }
    for (text, cause) in [
        (clean.replace("\t3\t", "\t4\t"), "for a map of 4 × 2"),
        (clean.replace("my", "our"), "cannot read maps/our yard.map"),
        (clean.replace("\t2.41", ""), "not a question"),
        (format!("{clean}0 b.map 3 2 0 0 1 1 1"), "about b.map"),
        ("version 1\n".to_owned(), "no questions"),
    ] {
        let error = read(&text).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn on_a_large_map_a_short_way_and_a_long_one_are_both_fastest() {
    let mut floor = vec![vec![true; 1100]; 1000];
    for row in &mut floor[1..] {
        row[500] = false;
    }
    let router = Router::new(map_of(&floor), &Options::new());
    for y in [5, 900] {
        let map = router.map_for([499, y], [501, y]).unwrap();
        let time = exeunt::route(&map, &Options::new()).unwrap().time;
        assert_eq!(time, Some(f64::from(2 * y + 2)));
    }
}
