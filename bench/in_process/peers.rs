//! The plain searches that exeunt is measured against. Both need a wall round the grid.

use std::collections::VecDeque;

use pathfinding::prelude::bfs;

/// A breadth-first flood with every door open. Returns the distance to the furthest cell.
pub fn flood(is_open: &[bool], width: usize, start: usize) -> u32 {
    spread(is_open, width, start, &mut vec![u32::MAX; is_open.len()])
}

/// As [`flood`], begun again on each open cell that it has not reached.
pub fn flood_all(is_open: &[bool], width: usize) -> u32 {
    let mut distances = vec![u32::MAX; is_open.len()];
    let mut furthest = 0;
    for start in 0..is_open.len() {
        if is_open[start] && distances[start] == u32::MAX {
            furthest = furthest.max(spread(is_open, width, start, &mut distances));
        }
    }
    furthest
}

fn spread(is_open: &[bool], width: usize, start: usize, distances: &mut [u32]) -> u32 {
    let mut queue = VecDeque::from([start]);
    let mut furthest = 0;
    distances[start] = 0;
    while let Some(cell) = queue.pop_front() {
        furthest = distances[cell];
        for next in [cell - width, cell + 1, cell + width, cell - 1] {
            if is_open[next] && distances[next] == u32::MAX {
                distances[next] = furthest + 1;
                queue.push_back(next);
            }
        }
    }
    furthest
}

/// The fewest steps to collect every key, by a search over (cells, keys).
///
/// In a team, a walker who sets off keeps the turn until it gains a key. That loses no route, and without it
/// the states would be every combination of four cells.
pub fn collect_keys(grid: &[u8]) -> Option<usize> {
    const ANYONE: u8 = u8::MAX;
    let stride = grid.iter().position(|&byte| byte == b'\n')? as u16 + 1;
    let all_keys = grid
        .iter()
        .filter(|byte| byte.is_ascii_lowercase())
        .fold(0u32, |keys, key| keys | 1 << (key - b'a'));
    let starts: Vec<u16> = (0..)
        .zip(grid)
        .filter(|&(_, &byte)| byte == b'@')
        .map(|(cell, _)| cell)
        .collect();
    let steps = move |cell: u16, keys: u32| {
        [cell - stride, cell + 1, cell + stride, cell - 1]
            .into_iter()
            .filter_map(move |next| match grid[usize::from(next)] {
                b'#' => None,
                door @ b'A'..=b'Z' if keys >> (door - b'A') & 1 == 0 => None,
                key @ b'a'..=b'z' => Some((next, keys | 1 << (key - b'a'))),
                _ => Some((next, keys)),
            })
    };
    let length = match starts[..] {
        [start] => bfs(
            &(start, 0),
            |&(cell, keys)| steps(cell, keys),
            |&(_, keys)| keys == all_keys,
        )?
        .len(),
        [a, b, c, d] => {
            let moves = |&(cells, keys, turn): &([u16; 4], u32, u8)| {
                (0..4)
                    .filter(move |&walker| turn == ANYONE || turn == walker)
                    .flat_map(move |walker| {
                        steps(cells[usize::from(walker)], keys).map(move |(cell, more)| {
                            let mut cells = cells;
                            cells[usize::from(walker)] = cell;
                            (cells, more, if more == keys { walker } else { ANYONE })
                        })
                    })
            };
            bfs(&([a, b, c, d], 0, ANYONE), moves, |&(_, keys, _)| {
                keys == all_keys
            })?
            .len()
        }
        _ => return None,
    };
    Some(length - 1)
}
