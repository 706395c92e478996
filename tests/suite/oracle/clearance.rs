//! The widest disc that can be moved from one spot of a picture to another, by trying every half pixel.

use std::collections::BinaryHeap;

/// Its diameter in pixels. `dark` is by row, and all beyond it is dark.
pub fn widest_way(dark: &[Vec<bool>], from: [i32; 2], to: [i32; 2]) -> f64 {
    let (width, height) = (dark[0].len() as i32, dark.len() as i32);
    let is_dark = |x: i32, y: i32| {
        !(0..width).contains(&x) || !(0..height).contains(&y) || dark[y as usize][x as usize]
    };
    let mut rim = vec![];
    for y in -1..=height {
        for x in -1..=width {
            if is_dark(x, y)
                && [[0, 1], [1, 0], [0, -1], [-1, 0]]
                    .iter()
                    .any(|[dx, dy]| !is_dark(x + dx, y + dy))
            {
                rim.push([x, y]);
            }
        }
    }
    // In half pixels, squared.
    let clearance = |[x, y]: [i32; 2]| {
        let gap = |at: i32, pixel: i32| (2 * pixel - at).max(at - 2 * pixel - 2).max(0);
        rim.iter()
            .map(|&[px, py]| gap(x, px).pow(2) + gap(y, py).pow(2))
            .min()
            .unwrap()
    };
    let [from, to] = [from, to].map(|at| at.map(|pixels| 2 * pixels));
    let mut seen = std::collections::HashSet::from([from]);
    let mut open = BinaryHeap::from([(clearance(from), from)]);
    while let Some((least, [x, y])) = open.pop() {
        if [x, y] == to || least == 0 {
            return f64::from(least).sqrt();
        }
        for next in (0..9).map(|way| [x + way % 3 - 1, y + way / 3 - 1]) {
            if seen.insert(next) {
                open.push((least.min(clearance(next)), next));
            }
        }
    }
    0.0
}
