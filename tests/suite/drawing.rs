//! Plans that are drawn in memory.

use exeunt::read::{MemoryFiles, Reader};
use exeunt::verify::{self, Verdict};
use exeunt::{Evacuation, Map, Options};

/// Whether each pixel is dark, by row.
#[derive(Clone)]
pub struct Drawing(pub Vec<Vec<bool>>);

impl Drawing {
    /// `is_dark` is asked about the centre of each pixel.
    pub fn of(width: usize, height: usize, is_dark: impl Fn(f64, f64) -> bool) -> Self {
        let row = |y: usize| {
            (0..width)
                .map(|x| is_dark(x as f64 + 0.5, y as f64 + 0.5))
                .collect()
        };
        Self((0..height).map(row).collect())
    }

    /// All dark but for these rectangles.
    pub fn carved(width: usize, height: usize, rects: &[[usize; 4]]) -> Self {
        rects
            .iter()
            .fold(Self::of(width, height, |_, _| true), |drawing, &rect| {
                drawing.with(rect, false)
            })
    }

    pub fn with(mut self, [x, y, width, height]: [usize; 4], is_dark: bool) -> Self {
        for row in &mut self.0[y..y + height] {
            row[x..x + width].fill(is_dark);
        }
        self
    }

    pub fn png(&self) -> Vec<u8> {
        let pixels: Vec<u8> = self
            .0
            .iter()
            .flatten()
            .map(|&is_dark| if is_dark { 0 } else { 255 })
            .collect();
        let mut png = Vec::new();
        let mut writer = png::Encoder::new(&mut png, self.0[0].len() as u32, self.0.len() as u32)
            .write_header()
            .unwrap();
        writer.write_image_data(&pixels).unwrap();
        writer.finish().unwrap();
        png
    }

    /// A scenario with these top-level keys, and a floor of this drawing at 5 cm a pixel for each list of areas.
    pub fn try_map(&self, top: &str, floors: &[&str]) -> exeunt::Result<Map> {
        let floors: Vec<_> = floors
            .iter()
            .map(|&areas| (self.clone(), areas.to_owned()))
            .collect();
        map_of_floors(top, &floors)
    }

    pub fn map(&self, top: &str, areas: &str) -> Map {
        self.try_map(top, &[areas]).unwrap()
    }
}

/// As [`Drawing::try_map`], with a drawing for each floor.
pub fn map_of_floors(top: &str, floors: &[(Drawing, String)]) -> exeunt::Result<Map> {
    let mut scenario = format!("moves = 8\nspeed = 1.2\n{top}\n");
    let mut files = MemoryFiles::new();
    for (number, (drawing, areas)) in floors.iter().enumerate() {
        scenario +=
            &format!("[[floors]]\nimage = '{number}.png'\nscale = 0.05\nareas = [{areas}]\n");
        files.insert(format!("{number}.png"), drawing.png());
    }
    files.insert("plan.toml", scenario);
    Ok(Reader::new().resolver(files).open("plan.toml")?.map)
}

/// A room of 10 m by 10 m with a doorway of 1 m at pixels 210, 100 to 120, and a hall beyond it.
pub fn room_and_hall() -> Drawing {
    Drawing::carved(
        395,
        220,
        &[[10, 10, 200, 200], [210, 100, 5, 20], [215, 10, 170, 200]],
    )
}

/// The crowd in that room, and an exit along the hall's far wall.
pub const CROWD_AND_EXIT: &str = "{ rect = [10, 10, 200, 200], kind = 'person', count = 150 }, { rect = [375, 10, 10, 200], kind = 'exit' }";

pub fn verified(map: &Map) -> Evacuation {
    let result = exeunt::evacuate(map, &Options::new()).unwrap();
    let verdict = verify::evacuation(map, &result, &Options::new());
    assert!(
        matches!(verdict, Verdict::Holds(_)),
        "{verdict:?} {:?}",
        result.openings
    );
    result
}
