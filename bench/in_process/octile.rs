//! Walks with 8 moves, by exeunt and by the `pathfinding` crate's A*. Reading the map is not timed.

use exeunt::{Map, Options, Pos, Router};
use pathfinding::prelude::astar;

/// The crate needs whole costs, so these are a step and a diagonal one in small units.
const STRAIGHT: u64 = 1 << 30;
const DIAGONAL: u64 = 1_518_500_250;

/// The starts and goals of a Moving AI `.scen` file.
pub fn scenarios(text: &str) -> Vec<[Pos; 2]> {
    let mut pairs = Vec::new();
    for line in text.lines().skip(1) {
        let numbers: Vec<u32> = line
            .split('\t')
            .skip(4)
            .take(4)
            .filter_map(|word| word.parse().ok())
            .collect();
        if let [from_x, from_y, to_x, to_y] = numbers[..] {
            pairs.push([[from_x, from_y].into(), [to_x, to_y].into()]);
        }
    }
    pairs
}

/// The map once for each pair, with its start and exit.
pub fn questions(map: &Map, pairs: &[[Pos; 2]]) -> Result<Vec<Map>, exeunt::Error> {
    let mut maps = Vec::new();
    for &[from, to] in pairs {
        let mut map = map.clone();
        map.set_start(from)?;
        map.set_exit(to)?;
        maps.push(map);
    }
    Ok(maps)
}

/// With the time to make the router.
pub fn routed(map: &Map, pairs: &[[Pos; 2]]) -> f64 {
    let options = Options::new();
    let router = Router::new(map.clone(), &options);
    let routes = pairs
        .iter()
        .filter_map(|&[from, to]| router.route(from, to, &options).ok());
    routes.filter_map(|route| route.time).sum()
}

pub fn one_by_one(maps: &[Map]) -> f64 {
    let routes = maps
        .iter()
        .filter_map(|map| exeunt::route(map, &Options::new()).ok());
    routes.filter_map(|route| route.time).sum()
}

pub struct Grid {
    /// With a wall round it.
    is_open: Vec<bool>,
    stride: i32,
}

impl Grid {
    pub fn of(map: &Map) -> Self {
        let mut is_open = Vec::new();
        for y in 0..map.height() + 2 {
            is_open.extend(
                (0..map.width() + 2).map(|x| x > 0 && y > 0 && !map.is_wall([x - 1, y - 1])),
            );
        }
        Self {
            is_open,
            stride: map.width() as i32 + 2,
        }
    }

    pub fn theirs(&self, pairs: &[[Pos; 2]]) -> f64 {
        let is_open = |x: i32, y: i32| self.is_open[(y * self.stride + x) as usize];
        let steps = |&(x, y): &(i32, i32)| {
            let moves = [
                (1, 0),
                (0, 1),
                (-1, 0),
                (0, -1),
                (1, 1),
                (-1, 1),
                (1, -1),
                (-1, -1),
            ];
            let open = moves.into_iter().filter(move |&(dx, dy)| {
                is_open(x + dx, y + dy) && is_open(x + dx, y) && is_open(x, y + dy)
            });
            open.map(move |(dx, dy)| {
                (
                    (x + dx, y + dy),
                    if dx * dy == 0 { STRAIGHT } else { DIAGONAL },
                )
            })
        };
        let mut total = 0;
        for pair in pairs {
            let [from, to] = pair.map(|at| (at.x as i32 + 1, at.y as i32 + 1));
            let octile = |&(x, y): &(i32, i32)| {
                let (across, down) = (u64::from(x.abs_diff(to.0)), u64::from(y.abs_diff(to.1)));
                STRAIGHT * across.abs_diff(down) + DIAGONAL * across.min(down)
            };
            total += astar(&from, steps, octile, |&at| at == to).map_or(0, |(_, cost)| cost);
        }
        total as f64 / STRAIGHT as f64
    }
}
