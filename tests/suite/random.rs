//! Seeded levels and buildings.

use std::ops::{Range, RangeInclusive};

use exeunt::Map;
use exeunt::read::Reader;
use fastrand::Rng;

use crate::oracle::level::{Cell, Level, SIDES, Timing};

/// The seeds of a property test. `EXEUNT_ROUNDS=50` runs fifty times as many.
pub fn seeds(count: u64) -> Range<u64> {
    0..count * std::env::var("EXEUNT_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

pub fn map_of(level: &Level) -> Map {
    Reader::new()
        .read(level.to_toml().as_bytes(), "random.toml")
        .unwrap()
        .map
}

pub fn terrain(rng: &mut Rng, floors: usize, side: RangeInclusive<usize>, walls: f64) -> Level {
    let (width, height) = (rng.usize(side.clone()), rng.usize(side));
    let mut row = || {
        (0..width)
            .map(|_| if rng.f64() < walls { '#' } else { '.' })
            .collect::<Vec<_>>()
    };
    Level::new(
        (0..floors)
            .map(|_| (0..height).map(|_| row()).collect())
            .collect(),
    )
}

/// Puts each glyph on a wall or bare floor, if it soon finds one, and says whether all were placed.
pub fn scatter(rng: &mut Rng, level: &mut Level, glyphs: &str) -> bool {
    let (floors, height, width) = (
        level.glyphs.len(),
        level.glyphs[0].len(),
        level.glyphs[0][0].len(),
    );
    glyphs.chars().all(|glyph| {
        let spot = (0..200)
            .map(|_| (rng.usize(..floors), rng.usize(..height), rng.usize(..width)))
            .find(|&(floor, y, x)| ".#".contains(level.glyphs[floor][y][x]));
        spot.map(|(floor, y, x)| level.glyphs[floor][y][x] = glyph)
            .is_some()
    })
}

/// Up to `most` of these glyphs, or often none, so that each mix of rules comes up.
fn some(rng: &mut Rng, level: &mut Level, glyphs: &str, most: usize) {
    let count = if rng.bool() { rng.usize(1..=most) } else { 0 };
    let picked: String = (0..count)
        .map(|_| rng.choice(glyphs.chars().collect::<Vec<_>>()).unwrap())
        .collect();
    scatter(rng, level, &picked);
}

fn add_stairs(rng: &mut Rng, level: &mut Level, rate: fn(&mut Rng) -> Option<u32>) {
    for glyph in ['=', '+'] {
        level.legend.insert(
            glyph,
            Cell::Stairs {
                transit: rng.u32(0..5),
                rate: rate(rng),
            },
        );
        let timing = Timing {
            transit_up: rng.bool().then(|| rng.u32(..9)),
            has_no_flight_down: rng.u8(..12) == 0,
            ..Timing::default()
        };
        level.timings.insert(glyph, timing);
    }
    for _ in 0..if level.glyphs.len() > 1 {
        rng.usize(1..4)
    } else {
        0
    } {
        let (y, x) = (
            rng.usize(..level.glyphs[0].len()),
            rng.usize(..level.glyphs[0][0].len()),
        );
        level
            .glyphs
            .iter_mut()
            .for_each(|rows| rows[y][x] = if rng.u8(..4) == 0 { '+' } else { '=' });
    }
}

fn add_terrain_rules(rng: &mut Rng, level: &mut Level) {
    level.diagonals = rng.u8(..4) == 0;
    (level.cell, level.speed) = if rng.u8(..4) == 0 {
        (0.5, 1.2)
    } else {
        (1.0, 1.0)
    };
    level.legend.insert('~', Cell::Floor(rng.u32(2..5)));
    level.legend.extend(
        ['1', '2', '3', '4']
            .into_iter()
            .zip(SIDES.map(Cell::Oneway)),
    );
    some(rng, level, "~", 4);
    some(rng, level, "1234", 4);
    if rng.u8(..3) == 0 && scatter(rng, level, "8") {
        level.legend.insert('8', Cell::Floor(1));
        level.legend.insert('7', Cell::Portal('8'));
        if scatter(rng, level, "7") && rng.bool() {
            level.legend.insert('8', Cell::Portal('7'));
        }
    }
}

fn add_locks(rng: &mut Rng, level: &mut Level) {
    let door = |needs: &str, spends| Cell::Door {
        needs: needs.chars().collect(),
        spends,
    };
    level.legend.extend([
        ('S', door("s", true)),
        ('T', door("ss", true)),
        ('U', door("s", false)),
        ('V', door("as", true)),
        ('G', door("gg", false)),
        ('W', door("ab", false)),
    ]);
    level.legend.extend([
        (
            '!',
            Cell::Button {
                name: 'p',
                reach: 0,
            },
        ),
        (
            '?',
            Cell::Button {
                name: 'p',
                reach: 1,
            },
        ),
        (
            '/',
            Cell::Button {
                name: 's',
                reach: 1,
            },
        ),
    ]);
    for (keys, doors) in [("ab", "ABW"), ("s", "SSSTUV"), ("g", "G"), ("!??/", "P")] {
        if rng.u8(..3) > 0 {
            some(rng, level, keys, 2);
            some(rng, level, keys, 1);
            some(rng, level, doors, 3);
            some(rng, level, doors, 2);
        }
    }
}

/// A small level that mixes all the rules, with an exit and this many walkers.
pub fn level(rng: &mut Rng, walkers: usize) -> Level {
    let (floors, walls) = (if rng.u8(..4) == 0 { 2 } else { 1 }, rng.f64() * 0.35);
    let mut level = terrain(rng, floors, 3..=7 - floors - walkers / 2, walls);
    add_stairs(rng, &mut level, |_| None);
    level.legend.insert(
        '&',
        Cell::Person {
            count: 1,
            holds: vec![rng.choice(['a', 's', 'g']).unwrap()],
        },
    );
    level.legend.insert(
        '$',
        Cell::Exit {
            wait: rng.u32(..3),
            transit: rng.u32(..6),
            rate: None,
            capacity: None,
            crossable: rng.bool(),
        },
    );
    let people: String = (0..walkers)
        .map(|_| if rng.u8(..5) == 0 { '&' } else { '@' })
        .collect();
    let exits = rng.choice(["^", "^", "$", "^$", "^^"]).unwrap();
    scatter(rng, &mut level, &(people + exits));
    add_locks(rng, &mut level);
    add_terrain_rules(rng, &mut level);
    level
}

/// A building: with gates and stairs, or with doors.
pub fn building(rng: &mut Rng) -> Level {
    let rate = |rng: &mut Rng| {
        rng.choice([
            None,
            Some(350),
            Some(500),
            Some(750),
            Some(1000),
            Some(1300),
            Some(2500),
        ])
        .unwrap()
    };
    let has_doors = rng.u8(..4) == 0;
    let (floors, walls) = (if has_doors { 1 } else { rng.usize(1..4) }, rng.f64() * 0.3);
    let mut level = terrain(rng, floors, 4..=if has_doors { 6 } else { 8 }, walls);
    add_stairs(rng, &mut level, rate);
    level.legend.insert('-', Cell::Gate(rate(rng)));
    for rows in level.glyphs.iter_mut().filter(|_| !has_doors) {
        let x = rng.usize(..2 * rows[0].len());
        rows.iter_mut()
            .filter_map(|row| row.get_mut(x))
            .for_each(|glyph| *glyph = if rng.u8(..3) == 0 { '-' } else { '#' });
    }
    level.legend.insert(
        '^',
        Cell::Exit {
            wait: rng.u32(..2),
            transit: rng.u32(..3),
            rate: rate(rng),
            capacity: None,
            crossable: rng.u8(..4) == 0,
        },
    );
    level.legend.insert(
        '$',
        Cell::Exit {
            wait: rng.u32(..2),
            transit: rng.u32(1..7),
            rate: None,
            capacity: Some(rng.u32(1..4)),
            crossable: rng.bool(),
        },
    );
    level.legend.insert(
        '&',
        Cell::Person {
            count: rng.u32(2..9),
            holds: vec![],
        },
    );
    level.legend.insert(
        '%',
        Cell::Person {
            count: rng.u32(1..4),
            holds: vec!['a', 's'],
        },
    );
    let exits = rng.choice(["@^$", "@^^", "@$$", "@^$$^", "@^"]).unwrap();
    scatter(rng, &mut level, exits);
    some(rng, &mut level, "@", 24);
    some(rng, &mut level, "&%", 6);
    if has_doors {
        add_locks(rng, &mut level);
    }
    add_terrain_rules(rng, &mut level);
    level
}

/// A building in which some people set off late, and some places open late or close.
pub fn timed_building(rng: &mut Rng) -> Level {
    let mut level = building(rng);
    for glyph in ['&', '%'] {
        level.timings.entry(glyph).or_default().delay = rng.u32(..2) * rng.u32(..25);
    }
    for glyph in ['^', '$', '-', '=', '+'] {
        let timing = level.timings.entry(glyph).or_default();
        timing.opens = rng.u32(..2) * rng.u32(..15);
        timing.closes = rng.bool().then(|| timing.opens + rng.u32(1..25));
    }
    level
}

/// Rooms in a lattice, with a gap or a door in most walls. It is large enough for bounds and beams to matter.
pub fn rooms(rng: &mut Rng, across: usize, pitch: usize, keys: &str) -> Level {
    let side = across * pitch + 1;
    let mut rows: Vec<Vec<char>> = (0..side)
        .map(|y| {
            (0..side)
                .map(|x| {
                    if x % pitch == 0 || y % pitch == 0 {
                        '#'
                    } else {
                        '.'
                    }
                })
                .collect()
        })
        .collect();
    let doors: Vec<char> = keys.to_uppercase().chars().collect();
    for (wall, room, is_upright) in (1..across).flat_map(|wall| {
        (0..across).flat_map(move |room| [(wall, room, true), (wall, room, false)])
    }) {
        let (a, b) = (wall * pitch, room * pitch + rng.usize(1..pitch));
        *if is_upright {
            &mut rows[b][a]
        } else {
            &mut rows[a][b]
        } = match rng.u8(..5) {
            0 | 1 => '.',
            2 => '#',
            _ => doors[rng.usize(..doors.len())],
        };
    }
    for glyph in keys.chars().chain(['@', '^']) {
        let (y, x) = std::iter::repeat_with(|| (rng.usize(..side), rng.usize(..side)))
            .find(|&(y, x)| rows[y][x] == '.')
            .unwrap();
        rows[y][x] = glyph;
    }
    Level::new(vec![rows])
}
