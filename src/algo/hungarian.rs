//! The assignment problem, by the Hungarian method.

/// Its tables then fit on the stack.
pub(crate) const MOST_ROWS: usize = 32;

/// The least total over all ways to give each row of a square matrix a column of its own.
pub(crate) fn least_total(rows: &[&[u16]]) -> i32 {
    let count = rows.len();
    debug_assert!(rows.iter().all(|row| row.len() == count));
    // The potentials of the rows and columns, and the row that each column has.
    let mut of_row = [0; MOST_ROWS];
    let mut of_column = [0; MOST_ROWS];
    let mut owner: [Option<usize>; MOST_ROWS] = [None; MOST_ROWS];
    for first in 0..count {
        let mut slack = [i32::MAX; MOST_ROWS];
        let mut came_from: [Option<usize>; MOST_ROWS] = [None; MOST_ROWS];
        let mut is_seen = [false; MOST_ROWS];
        let mut row = first;
        let mut via = None;
        let mut column = loop {
            let mut nearest = 0;
            let mut least = i32::MAX;
            for column in (0..count).filter(|&column| !is_seen[column]) {
                let reduced = i32::from(rows[row][column]) - of_row[row] - of_column[column];
                if reduced < slack[column] {
                    slack[column] = reduced;
                    came_from[column] = via;
                }
                if slack[column] < least {
                    least = slack[column];
                    nearest = column;
                }
            }
            of_row[first] += least;
            for column in 0..count {
                match owner[column] {
                    Some(owner) if is_seen[column] => {
                        of_row[owner] += least;
                        of_column[column] -= least;
                    }
                    _ => slack[column] -= least,
                }
            }
            let Some(next) = owner[nearest] else {
                break nearest;
            };
            is_seen[nearest] = true;
            row = next;
            via = Some(nearest);
        };
        while let Some(previous) = came_from[column] {
            owner[column] = owner[previous];
            column = previous;
        }
        owner[column] = Some(first);
    }
    of_row[..count].iter().chain(&of_column[..count]).sum()
}

#[cfg(test)]
mod tests {

    use fastrand::Rng;

    use super::*;

    fn by_trying_all(rows: &[&[u16]], taken: u32) -> i32 {
        let Some((row, rest)) = rows.split_first() else {
            return 0;
        };
        let free = (0..row.len()).filter(|column| taken >> column & 1 == 0);
        free.map(|column| i32::from(row[column]) + by_trying_all(rest, taken | 1 << column))
            .min()
            .unwrap()
    }

    #[test]
    fn it_finds_the_least_of_all_assignments() {
        for seed in 0..200 {
            let mut rng = Rng::with_seed(seed);
            let size = rng.usize(1..7);
            let matrix: Vec<u16> = (0..size * size).map(|_| rng.u16(..20)).collect();
            let rows: Vec<&[u16]> = matrix.chunks(size).collect();
            assert_eq!(least_total(&rows), by_trying_all(&rows, 0), "seed {seed}");
        }
    }
}
