//! The shortest line among rectangles, by trying every pair of their corners.

type Point = [f64; 2];

fn is_in_sight(rects: &[[usize; 4]], from: Point, to: Point) -> bool {
    (1..400).all(|step| {
        let [x, y] =
            [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(step) / 400.0);
        rects.iter().all(|rect| {
            let [left, top, width, height] = rect.map(|pixels| pixels as f64);
            x < left + 0.01 || x > left + width - 0.01 || y < top + 0.01 || y > top + height - 0.01
        })
    })
}

pub fn shortest_line(rects: &[[usize; 4]], from: Point, to: Point) -> f64 {
    let mut points = vec![from, to];
    for &[x, y, width, height] in rects {
        for corner in [
            [x, y],
            [x + width, y],
            [x, y + height],
            [x + width, y + height],
        ] {
            points.push(corner.map(|pixels| pixels as f64));
        }
    }
    let mut lines = Vec::new();
    for (a, &one) in points.iter().enumerate() {
        for (b, &other) in points.iter().enumerate() {
            if is_in_sight(rects, one, other) {
                lines.push((a, b, (one[0] - other[0]).hypot(one[1] - other[1])));
            }
        }
    }
    let mut lengths = vec![f64::INFINITY; points.len()];
    lengths[0] = 0.0;
    for _ in &points {
        for &(a, b, length) in &lines {
            lengths[b] = lengths[b].min(lengths[a] + length);
        }
    }
    lengths[1]
}
