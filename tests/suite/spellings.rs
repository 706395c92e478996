//! One building, many spellings: all must give one answer, and that must be the one worked by hand.

use exeunt::read::Reader;
use fastrand::Rng;

use crate::buildings::assert_ledger_adds_up;
use crate::drawing::verified;
use crate::ifc_writer::{Block, Solids, Spelling, Writer, round_hole, treads, walls_round};
use crate::random::seeds;

/// The SFPE Handbook's risers, goings, and people a second and metre.
const STAIRS: [(f64, f64, f64); 4] = [
    (0.190, 0.254, 0.94),
    (0.178, 0.279, 1.01),
    (0.165, 0.305, 1.09),
    (0.165, 0.330, 1.16),
];
const RISERS: u32 = 18;
const FOYER: f64 = 3.0;

/// An office over a hall, with a stair between them. An inner door leads from the hall to a foyer, which has the exit.
#[derive(Debug)]
struct Building {
    length: f64,
    depth: f64,
    stair: (f64, f64, f64),
    stair_width: f64,
    inner_door: f64,
    exit: f64,
}

#[derive(Clone, Copy, Debug)]
enum Walls {
    Plain,
    Proxies,
    Parts,
    Overlapping,
    /// They have their holes already, and no openings.
    Cut,
}

#[derive(Debug)]
struct Manner {
    spelling: Spelling,
    walls: Walls,
    stair_class: &'static str,
    has_spaces: bool,
    has_extras: bool,
}

impl Building {
    fn random(rng: &mut Rng, bottleneck: u64) -> Self {
        let mut tenths = |range| f64::from(rng.u32(range)) / 10.0;
        let (length, depth) = (tenths(130..170), tenths(70..90));
        let mut widths = [tenths(20..24), tenths(24..30), tenths(24..30)];
        widths[bottleneck as usize % 3] = tenths(10..13);
        let [stair_width, inner_door, exit] = widths;
        Self {
            length,
            depth,
            stair: STAIRS[rng.usize(0..4)],
            stair_width,
            inner_door,
            exit,
        }
    }

    /// The people at one a square metre, and the least time that its narrowest place takes for those behind it.
    fn by_hand(&self) -> (f64, f64) {
        let upstairs = self.length * self.depth;
        let in_hall = (self.length - FOYER - 0.2) * self.depth;
        let all = upstairs + in_hall + FOYER * self.depth;
        let door = |width: f64| 1.3 * (width - 0.1 - 0.3);
        let on_stair = upstairs / (self.stair.2 * (self.stair_width - 0.3));
        (
            all,
            on_stair
                .max((upstairs + in_hall) / door(self.inner_door))
                .max(all / door(self.exit)),
        )
    }

    fn written(&self, manner: &Manner) -> String {
        let Self {
            length,
            depth,
            stair: (riser, going, _),
            ..
        } = *self;
        let height = f64::from(RISERS) * riser;
        let mut writer = Writer::new(manner.spelling);
        writer.storey("Ground", 0.0);
        writer.storey("First", height);
        let (x, y) = ([0.0, length], [0.0, depth]);
        let [below, above] = [[0.0, height - 0.2], [height, height + 2.8]];
        let doorway = |x: [f64; 2], width: f64| [x, [1.0, 1.0 + width], [0.0, 2.1]];
        let [south, east, north, west] = walls_round([x, y, below]);
        for block in [south, east, north]
            .into_iter()
            .chain(walls_round([x, y, above]))
        {
            wall(&mut writer, manner.walls, block, None);
        }
        wall(
            &mut writer,
            manner.walls,
            west,
            Some(doorway(west[0], self.exit)),
        );
        let partition = [FOYER, FOYER + 0.2];
        wall(
            &mut writer,
            manner.walls,
            [partition, y, below],
            Some(doorway(partition, self.inner_door)),
        );

        let beside_wall = [depth - self.stair_width, depth];
        let steps = treads(6.0, beside_wall, 0.0, RISERS - 1, riser, going);
        let well = [
            [6.0, 6.0 + f64::from(RISERS - 1) * going],
            beside_wall,
            [height - 0.2, height],
        ];
        let slab = |z: f64| [[-0.2, length + 0.2], [-0.2, depth + 0.2], [z - 0.2, z]];
        writer.element("IFCSLAB", "", &[slab(0.0)]);
        if let Walls::Cut = manner.walls {
            writer.element("IFCSLAB", "", &round_hole(slab(height), well));
        } else {
            let upper = writer.element("IFCSLAB", "", &[slab(height)]);
            writer.opening(upper, well);
        }
        if manner.stair_class == "IFCSLAB" {
            steps
                .iter()
                .for_each(|&step| _ = writer.element("IFCSLAB", "", &[step]));
        } else {
            writer.element(manner.stair_class, "S", &steps);
        }
        if manner.has_spaces {
            writer.space("Foyer", [[0.0, FOYER], y, below]);
            writer.space("Hall", [[FOYER + 0.2, length], y, below]);
            writer.space("Office", [x, y, above]);
        }
        if manner.has_extras {
            writer.storey("Top of plinth", 0.3);
            writer.space(
                "Gross area",
                [[-0.2, length + 0.2], [-0.2, depth + 0.2], below],
            );
            writer.element("IFCSTAIR", "S again", &steps);
            writer.element("IFCROOF", "", &[slab(height + 3.0)]);
            writer.element(
                "IFCCOVERING",
                "Carpet",
                &[[x, [0.0, 2.0], [height, height + 0.01]]],
            );
            writer.element(
                "IFCBUILDINGELEMENTPROXY",
                "Survey point",
                &[[[5000.0, 5001.0], [0.0, 1.0], [0.0, 1.0]]],
            );
        }
        writer.text()
    }
}

fn wall(writer: &mut Writer, walls: Walls, block: Block, door: Option<Block>) {
    let halves = |overlap: f64| {
        let middle = block[2][0].midpoint(block[2][1]);
        [
            [block[2][0], middle + overlap],
            [middle - overlap, block[2][1]],
        ]
        .map(|z| [block[0], block[1], z])
    };
    let host = match walls {
        Walls::Plain => writer.element("IFCWALLSTANDARDCASE", "", &[block]),
        Walls::Proxies => writer.element("IFCBUILDINGELEMENTPROXY", "", &[block]),
        Walls::Overlapping => writer.element("IFCWALL", "", &halves(0.8)),
        Walls::Cut => writer.element(
            "IFCWALL",
            "",
            &door.map_or(vec![block], |door| round_hole(block, door)),
        ),
        Walls::Parts => {
            let whole = writer.element("IFCWALL", "", &[]);
            let parts =
                halves(0.0).map(|half| writer.element("IFCBUILDINGELEMENTPART", "", &[half]));
            writer.aggregate(whole, &parts);
            whole
        }
    };
    if let Some(door) = door {
        writer.door("D", door, (!matches!(walls, Walls::Cut)).then_some(host));
    }
}

fn manner(rng: &mut Rng, number: usize) -> Manner {
    let schema = ["IFC2X3", "IFC4", "IFC4X3_ADD2"][rng.usize(0..3)];
    let solids = [
        Solids::Extruded,
        Solids::Faceted,
        Solids::Mapped,
        Solids::Triangulated,
    ][rng.usize(0..3 + usize::from(schema != "IFC2X3"))];
    let spelling = Spelling {
        schema,
        unit: [("$", 1.0), (".MILLI.", 1000.0), (".CENTI.", 100.0)][rng.usize(0..3)],
        solids,
        origin: [
            [0.0; 3],
            [rng.f64(), rng.f64(), 30.0],
            [612_345.6, 5_654_321.7, 412.3],
        ][rng.usize(0..3)],
        degrees: [0.0, 90.0, 360.0 * rng.f64(), 360.0 * rng.f64()][rng.usize(0..4)],
    };
    Manner {
        spelling,
        walls: [
            Walls::Plain,
            Walls::Proxies,
            Walls::Parts,
            Walls::Overlapping,
            Walls::Cut,
        ][number % 5],
        stair_class: [
            "IFCSTAIR",
            "IFCSTAIRFLIGHT",
            "IFCBUILDINGELEMENTPROXY",
            "IFCSLAB",
        ][rng.usize(0..4)],
        has_spaces: rng.bool(),
        has_extras: rng.bool(),
    }
}

#[test]
fn every_spelling_of_a_building_gives_the_time_that_is_worked_by_hand() {
    for seed in seeds(3) {
        let mut rng = Rng::with_seed(seed);
        let building = Building::random(&mut rng, seed);
        let (people, queueing) = building.by_hand();
        let answer = |manner: &Manner| {
            let map = Reader::new()
                .density(1.0)
                .read(building.written(manner).as_bytes(), "a.ifc")
                .unwrap()
                .map;
            assert_ledger_adds_up(&map);
            let result = verified(&map);
            let context = format!(
                "seed {seed}: {:?} {} {:?} {building:?} {manner:?}",
                result.time, result.people, result.warnings
            );
            assert_eq!(result.left_behind, Some(0), "{context}");
            assert!(
                result.audit.iter().all(|warning| !warning.bears_on_time),
                "{context}"
            );
            assert!(
                (result.people as f64 / people - 1.0).abs() <= 0.02,
                "{people} people, {context}"
            );
            (f64::from(result.time.unwrap()), context)
        };
        let plain = Manner {
            spelling: Spelling::PLAIN,
            walls: Walls::Plain,
            stair_class: "IFCSTAIR",
            has_spaces: true,
            has_extras: false,
        };
        let (plain, context) = answer(&plain);
        // The last one down has the stair and the hall still to walk.
        assert!(
            (0.98 * queueing..=1.02 * queueing + 16.0).contains(&plain),
            "{queueing} s by hand, {context}"
        );
        for number in 0..5 {
            let (time, context) = answer(&manner(&mut rng, number));
            // A pixel is 3% of the width in use on the narrowest stair.
            assert!(
                (time / plain - 1.0).abs() <= 0.04,
                "{plain} s when plain, {context}"
            );
        }
    }
}
