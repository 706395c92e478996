//! A map that is edited as by `--from`, `--to` and `--close`, against the oracles on one that is drawn that way.

use exeunt::verify::{self, Verdict};
use exeunt::{Map, Options, Pos, Rule, Tile};
use fastrand::Rng;

use crate::oracle::flow::Building;
use crate::oracle::level::{At, Cell, Level, PLAIN_EXIT};
use crate::properties::{GOALS, game, is_close};
use crate::random::{self, map_of, seeds};

fn pos(at: At) -> Pos {
    at.map(|part| part as u32).into()
}

fn draw(level: &mut Level, [x, y, floor]: At, glyph: char) {
    level.glyphs[floor as usize][y as usize][x as usize] = glyph;
}

fn bare_floor(rng: &mut Rng, level: &Level) -> Option<At> {
    let mut cells = level.find(|_| true);
    cells.retain(|&at| level.glyph(at) == '.');
    rng.choice(cells)
}

/// Makes bare floor of all that is `replaced`, and draws the glyph on one cell.
fn redraw(level: &mut Level, replaced: fn(&Cell) -> bool, at: At, glyph: char) {
    for old in level.find(replaced) {
        draw(level, old, '.');
    }
    draw(level, at, glyph);
}

#[test]
fn routes_and_checks_from_and_to_any_floor_are_exact() {
    let mut solved = 0;
    for seed in seeds(600) {
        let mut rng = Rng::with_seed(seed);
        let mut level = random::level(&mut rng, 1);
        let mut map = map_of(&level);
        if seed % 4 != 0
            && let Some(from) = bare_floor(&mut rng, &level)
        {
            map.set_start(pos(from)).unwrap();
            redraw(
                &mut level,
                |cell| matches!(cell, Cell::Person { .. }),
                from,
                '@',
            );
        }
        if seed % 4 != 1
            && let Some(to) = bare_floor(&mut rng, &level)
        {
            map.set_exit(pos(to)).unwrap();
            level.legend.insert('^', PLAIN_EXIT);
            redraw(
                &mut level,
                |cell| matches!(cell, Cell::Exit { .. }),
                to,
                '^',
            );
        }
        let (goal, ours) = GOALS[seed as usize % 3];
        let (options, game) = (Options::new().goal(ours), game(&level, goal));
        let context = || format!("seed {seed}\n{}", level.to_toml());

        let route = exeunt::route(&map, &options).unwrap();
        assert!(is_close(route.time, game.least_time()), "{}", context());
        let verdict = verify::route(&map, &route, &options);
        assert!(
            matches!(verdict, Verdict::Holds(_)),
            "{verdict:?} {}",
            context()
        );
        solved += usize::from(route.time.is_some());

        let (report, expected) = (exeunt::check(&map, &options).unwrap(), game.check());
        let has_softlock = report
            .findings
            .iter()
            .any(|finding| finding.rule == Rule::Softlock);
        assert_eq!(
            (report.beatable, has_softlock),
            (Some(expected.beatable), expected.softlock.is_some()),
            "{}",
            context()
        );
    }
    assert!(solved > 200);
}

#[test]
fn evacuations_with_a_place_or_cell_closed_are_exact() {
    let mut changed = 0;
    for seed in seeds(300) {
        let mut rng = Rng::with_seed(seed);
        let mut level = random::building(&mut rng);
        let mut map = map_of(&level);
        let open = exeunt::evacuate(&map, &Options::new()).unwrap();
        let mut parts = level.parts(|cell| matches!(cell, Cell::Gate(_) | Cell::Exit { .. }));
        parts.extend(bare_floor(&mut rng, &level).map(|at| vec![at]));
        let closed = rng.choice(parts).unwrap();
        map.close(pos(rng.choice(closed.clone()).unwrap())).unwrap();
        for at in closed {
            draw(&mut level, at, '#');
        }

        let result = exeunt::evacuate(&map, &Options::new()).unwrap();
        let building = Building::new(&level);
        let free = building.free_people();
        let context = || format!("seed {seed}, {result:?}\n{}", level.to_toml());
        assert_eq!(result.time.is_some(), free > 0, "{}", context());
        if let Some(time) = result.time {
            assert_eq!(building.most_out_by(time), free, "{}", context());
            assert!(building.most_out_by(time - 1) < free, "{}", context());
        }
        let verdict = verify::evacuation(&map, &result, &Options::new());
        assert!(
            matches!(verdict, Verdict::Holds(_)),
            "{verdict:?} {}",
            context()
        );
        changed += usize::from(result.time != open.time);
    }
    assert!(changed > 50);
}

#[test]
fn an_exit_on_a_locked_in_key_is_reported_once() {
    let mut map: Map = "@Aa^".parse().unwrap();
    map.set_exit([2, 0]).unwrap();
    let report = exeunt::check(&map, &Options::new()).unwrap();
    let locked_in = report
        .findings
        .iter()
        .filter(|finding| finding.rule == Rule::LockedInKey);
    assert_eq!(locked_in.count(), 1);
}

#[test]
fn a_start_on_the_exit_has_won_even_beside_a_wall_button() {
    let mut level = Level::new(vec![vec!["?.@^".chars().collect()]]);
    level.legend.insert(
        '?',
        Cell::Button {
            name: 'p',
            reach: 1,
        },
    );
    let mut map = map_of(&level);
    map.set_start([1, 0]).unwrap();
    map.set_exit([1, 0]).unwrap();
    let report = exeunt::check(&map, &Options::new()).unwrap();
    assert_eq!((report.beatable, report.time), (Some(true), Some(0.0)));
    assert!(
        report
            .findings
            .iter()
            .all(|finding| finding.at != Some([1, 0].into())),
        "{report:?}"
    );
}

#[test]
fn a_map_with_tiles_set_is_answered_as_if_drawn_so() {
    let tiles = [
        ('#', Cell::Wall, Tile::wall()),
        ('.', Cell::Floor(1), Tile::floor()),
        ('z', Cell::Key('z'), Tile::key("z")),
        (
            'Z',
            Cell::Door {
                needs: vec!['z'],
                spends: false,
            },
            Tile::door(["z"]),
        ),
    ];
    let (mut solved, mut refused) = (0, 0);
    for seed in seeds(400) {
        let mut rng = Rng::with_seed(seed);
        let mut level = random::level(&mut rng, 1);
        let mut map = map_of(&level);
        for _ in 0..6 {
            let may_go = |cell: &Cell| {
                matches!(
                    cell,
                    Cell::Wall | Cell::Floor(_) | Cell::Key(_) | Cell::Door { .. }
                )
            };
            let mut cells = level.find(may_go);
            // A portal names its target by a glyph, which must stay.
            cells.retain(|&at| {
                !level
                    .legend
                    .values()
                    .any(|cell| *cell == Cell::Portal(level.glyph(at)))
            });
            let (Some(at), Some((glyph, cell, tile))) = (rng.choice(cells), rng.choice(&tiles))
            else {
                break;
            };
            map.set(pos(at), tile.clone()).unwrap();
            level.legend.insert(*glyph, cell.clone());
            draw(&mut level, at, *glyph);
        }
        let (goal, ours) = GOALS[seed as usize % 3];
        let (options, context) = (
            Options::new().goal(ours),
            format!("seed {seed}\n{}", level.to_toml()),
        );
        let Ok(route) = exeunt::route(&map, &options) else {
            assert!(
                exeunt::route(&map_of(&level), &options).is_err(),
                "{context}"
            );
            refused += 1;
            continue;
        };
        assert!(
            is_close(route.time, game(&level, goal).least_time()),
            "{context}"
        );
        solved += usize::from(route.time.is_some());
    }
    assert!(
        solved > 50 && refused < solved,
        "{solved} solved, {refused} refused"
    );
}

#[test]
fn a_tile_that_is_refused_leaves_the_map_as_it_was() {
    let mut map: Map = "@...^".parse().unwrap();
    map.set([1, 0], Tile::portal([3, 0])).unwrap();
    let before = map.clone();
    for (at, tile, cause) in [
        ([3, 0], Tile::key("gold"), "a portal leads to"),
        ([2, 0], Tile::portal([4, 0]), "a portal leads to"),
        ([2, 0], Tile::key("gold").spends(), "has no `spends`"),
        ([5, 0], Tile::wall(), "5,0"),
    ] {
        let error = map.set(at, tile).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(map, before);
    }
}

/// Long stretches of these have nothing but wall and floor, which a map notes when it is read.
#[test]
fn what_is_put_on_a_wide_bare_floor_is_found() {
    let mut solved = 0;
    for seed in seeds(30) {
        let rng = &mut Rng::with_seed(seed);
        let mut level = random::terrain(rng, 1, 40..=90, 0.25);
        level.diagonals = seed % 3 > 0;
        let start = bare_floor(rng, &level).unwrap();
        draw(&mut level, start, '@');
        let mut map = map_of(&level);

        let exit = bare_floor(rng, &level).unwrap();
        draw(&mut level, exit, '^');
        if seed % 2 == 0 {
            map.set_exit(pos(exit)).unwrap();
        } else {
            map.set(pos(exit), Tile::exit()).unwrap();
        }
        let key = bare_floor(rng, &level).unwrap();
        draw(&mut level, key, 'a');
        map.set(pos(key), Tile::key("a")).unwrap();

        for (goal, ours) in GOALS {
            let route = exeunt::route(&map, &Options::new().goal(ours)).unwrap();
            let expected = game(&level, goal).least_time();
            assert!(is_close(route.time, expected), "seed {seed}, {goal:?}");
            assert!(matches!(
                verify::route(&map, &route, &Options::new()),
                Verdict::Holds(_)
            ));
            solved += usize::from(expected.is_some());
        }
    }
    assert!(solved > 60);
}
