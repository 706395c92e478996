//! Random buildings of one to three floors, as rectangles that can be turned, moved and redrawn.

use exeunt::Map;
use fastrand::Rng;

use crate::drawing::{Drawing, map_of_floors};

/// `[x, y, width, height]`, in pixels of 5 cm.
pub type Rect = [usize; 4];

const WALL: usize = 4;
const ROOM: usize = 76;

#[derive(Clone, Default)]
pub struct Storey {
    pub rooms: Vec<Rect>,
    /// Each is wider along x than its wall is thick, until the building is turned.
    pub doors: Vec<Rect>,
    pub pillars: Vec<Rect>,
    /// With their fields.
    pub areas: Vec<(Rect, String)>,
}

#[derive(Clone)]
pub struct Building {
    pub size: [usize; 2],
    pub storeys: Vec<Storey>,
}

impl Building {
    /// Rooms on both sides of a corridor that ends in a stair, and some exits.
    pub fn random(rng: &mut Rng) -> Self {
        let columns = rng.usize(2..5);
        let corridor = rng.usize(18..44);
        let hall = [
            WALL,
            2 * WALL + ROOM,
            columns * (ROOM + WALL) - WALL,
            corridor,
        ];
        let size = [hall[2] + 2 * WALL, 2 * ROOM + corridor + 4 * WALL];
        let stair_width = 1.0 + f64::from(rng.u8(..8)) / 10.0;
        let mut storeys = Vec::new();
        for number in 0..rng.usize(1..4) {
            let mut storey = Storey::default();
            storey.rooms.push(hall);
            let stairs = format!("kind = 'stairs', width = {stair_width}, transit = 9");
            storey.areas.push(([WALL, hall[1], 16, corridor], stairs));
            for column in 0..columns {
                let left = WALL + column * (ROOM + WALL);
                let below = hall[1] + corridor;
                for (top, inner, outer) in [
                    (WALL, hall[1] - WALL, 0),
                    (below + WALL, below, size[1] - WALL),
                ] {
                    storey.add_room(rng, [left, top, ROOM, ROOM], inner);
                    if number == 0 && (storey.areas.len() == 2 || rng.u8(..5) == 0) {
                        let exit = [left + rng.usize(4..40), outer, rng.usize(16..30), WALL];
                        storey.areas.push((exit, "kind = 'exit'".to_owned()));
                    }
                }
            }
            storeys.push(storey);
        }
        Self { size, storeys }
    }

    fn changed(&self, size: [usize; 2], change: impl Fn(Rect) -> Rect) -> Self {
        let mut storeys = self.storeys.clone();
        for storey in &mut storeys {
            let marks = storey.areas.iter_mut().map(|(rect, _)| rect);
            for rect in marks
                .chain(&mut storey.rooms)
                .chain(&mut storey.doors)
                .chain(&mut storey.pillars)
            {
                *rect = change(*rect);
            }
        }
        Self { size, storeys }
    }

    pub fn mirrored(&self) -> Self {
        self.changed(self.size, |[x, y, width, height]| {
            [self.size[0] - x - width, y, width, height]
        })
    }

    /// By a right angle.
    pub fn turned(&self) -> Self {
        let [across, down] = self.size;
        self.changed([down, across], |[x, y, width, height]| {
            [down - y - height, x, height, width]
        })
    }

    pub fn shifted(&self, [right, down]: [usize; 2]) -> Self {
        let size = [self.size[0] + right, self.size[1] + down];
        self.changed(size, |[x, y, width, height]| {
            [x + right, y + down, width, height]
        })
    }

    pub fn map(&self, cell: f64) -> Map {
        let mut floors = Vec::new();
        for storey in &self.storeys {
            let light = [&storey.rooms[..], &storey.doors].concat();
            let empty = Drawing::carved(self.size[0], self.size[1], &light);
            let drawing = storey
                .pillars
                .iter()
                .fold(empty, |drawing, &pillar| drawing.with(pillar, true));
            let areas = storey
                .areas
                .iter()
                .map(|(rect, fields)| format!("{{ rect = {rect:?}, {fields} }},"));
            floors.push((drawing, areas.collect()));
        }
        map_of_floors(&format!("cell = {cell}"), &floors).unwrap()
    }
}

impl Storey {
    /// `wall` is the top of the wall that has its door.
    fn add_room(&mut self, rng: &mut Rng, room: Rect, wall: usize) {
        self.rooms.push(room);
        self.doors
            .push([room[0] + rng.usize(22..44), wall, rng.usize(14..25), WALL]);
        if rng.u8(..3) == 0 {
            self.pillars.push([
                room[0] + rng.usize(16..50),
                room[1] + rng.usize(20..44),
                10,
                10,
            ]);
        }
        self.areas
            .push((room, format!("kind = 'person', count = {}", rng.u32(2..30))));
    }
}
