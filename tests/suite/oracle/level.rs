//! A map as the oracles see it, and the rules of one step.

use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;

pub type At = [i32; 3];

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Wall,
    Floor(u32),
    Person {
        count: u32,
        holds: Vec<char>,
    },
    Key(char),
    Button {
        name: char,
        reach: u32,
    },
    Door {
        needs: Vec<char>,
        spends: bool,
    },
    Oneway([i32; 2]),
    Portal(char),
    Stairs {
        transit: u32,
        rate: Option<u32>,
    },
    Gate(Option<u32>),
    Exit {
        wait: u32,
        transit: u32,
        rate: Option<u32>,
        capacity: Option<u32>,
        crossable: bool,
    },
}

pub const PLAIN_EXIT: Cell = Cell::Exit {
    wait: 0,
    transit: 0,
    rate: None,
    capacity: None,
    crossable: false,
};
pub const SIDES: [[i32; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];

/// What a glyph has beside the fields of its kind.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub delay: u32,
    pub opens: u32,
    pub closes: Option<u32>,
    pub transit_up: Option<u32>,
    pub has_no_flight_down: bool,
}

impl Timing {
    pub fn is_open(self, tick: u32) -> bool {
        self.opens <= tick && self.closes.is_none_or(|closes| tick < closes)
    }

    fn to_toml(self) -> String {
        let mut fields = String::new();
        for (name, value) in [
            ("delay", Some(self.delay).filter(|&delay| delay > 0)),
            ("opens", Some(self.opens).filter(|&opens| opens > 0)),
            ("closes", self.closes),
            ("transit_up", self.transit_up),
        ] {
            if let Some(value) = value {
                fields += &format!(", {name} = {value}");
            }
        }
        if self.has_no_flight_down {
            fields += ", down = false";
        }
        fields
    }
}

#[derive(Clone)]
pub struct Level {
    /// By floor, row and column.
    pub glyphs: Vec<Vec<Vec<char>>>,
    /// Rates are in thousandths.
    pub legend: BTreeMap<char, Cell>,
    pub timings: BTreeMap<char, Timing>,
    pub diagonals: bool,
    pub cell: f64,
    pub speed: f64,
}

impl Level {
    /// A level with the plain glyphs.
    pub fn new(glyphs: Vec<Vec<Vec<char>>>) -> Self {
        let mut legend =
            BTreeMap::from([('#', Cell::Wall), ('.', Cell::Floor(1)), ('^', PLAIN_EXIT)]);
        legend.insert(
            '@',
            Cell::Person {
                count: 1,
                holds: vec![],
            },
        );
        for key in 'a'..='z' {
            legend.insert(key, Cell::Key(key));
            legend.insert(
                key.to_ascii_uppercase(),
                Cell::Door {
                    needs: vec![key],
                    spends: false,
                },
            );
        }
        Self {
            glyphs,
            legend,
            timings: BTreeMap::new(),
            diagonals: false,
            cell: 1.0,
            speed: 1.0,
        }
    }

    pub fn glyph(&self, [x, y, floor]: At) -> char {
        self.glyphs
            .get(floor as usize)
            .and_then(|rows| rows.get(y as usize)?.get(x as usize))
            .copied()
            .unwrap_or('#')
    }

    pub fn at(&self, at: At) -> &Cell {
        &self.legend[&self.glyph(at)]
    }

    pub fn timing(&self, at: At) -> Timing {
        self.timings
            .get(&self.glyph(at))
            .copied()
            .unwrap_or_default()
    }

    /// In reading order.
    pub fn find(&self, wanted: impl Fn(&Cell) -> bool) -> Vec<At> {
        let mut found = vec![];
        for (floor, rows) in (0..).zip(&self.glyphs) {
            for (y, row) in (0..).zip(rows) {
                found.extend(
                    (0..row.len() as i32)
                        .map(|x| [x, y, floor])
                        .filter(|&at| wanted(self.at(at))),
                );
            }
        }
        found
    }

    /// The touching cells of one glyph, for some kinds, in reading order.
    pub fn parts(&self, wanted: impl Fn(&Cell) -> bool) -> Vec<Vec<At>> {
        let mut parts: Vec<Vec<At>> = vec![];
        for first in self.find(wanted) {
            if parts.iter().any(|part| part.contains(&first)) {
                continue;
            }
            let mut part = vec![first];
            while let Some(next) = part
                .iter()
                .flat_map(|&at| beside(at))
                .find(|&at| self.glyph(at) == self.glyph(first) && !part.contains(&at))
            {
                part.push(next);
            }
            parts.push(part);
        }
        parts
    }

    /// Where a walker stands after entering a cell.
    pub fn landing(&self, entered: At) -> At {
        match self.at(entered) {
            Cell::Portal(target) => self
                .find(|_| true)
                .into_iter()
                .find(|&at| self.glyph(at) == *target)
                .unwrap(),
            _ => entered,
        }
    }

    /// The cells that can be entered from one, doors aside, and the seconds that each takes.
    pub fn steps(&self, from: At) -> Vec<(At, f64)> {
        let [x, y, floor] = from;
        let mut steps = vec![];
        for [dx, dy] in SIDES
            .into_iter()
            .chain([[1, 1], [1, -1], [-1, 1], [-1, -1]])
        {
            let (to, is_diagonal) = ([x + dx, y + dy, floor], dx != 0 && dy != 0);
            let is_open = |at| {
                matches!(
                    self.at(at),
                    Cell::Floor(_) | Cell::Person { .. } | Cell::Key(_)
                )
            };
            if is_diagonal
                && !(self.diagonals && is_open([x + dx, y, floor]) && is_open([x, y + dy, floor]))
            {
                continue;
            }
            let bars = |at| matches!(self.at(at), Cell::Oneway(dir) if *dir != [dx, dy]);
            if !matches!(self.at(to), Cell::Wall | Cell::Button { reach: 1, .. })
                && !bars(from)
                && !bars(to)
            {
                let cost = if let Cell::Floor(cost) = self.at(to) {
                    f64::from(*cost)
                } else {
                    1.0
                };
                steps.push((
                    to,
                    cost * if is_diagonal { SQRT_2 } else { 1.0 } * self.cell / self.speed,
                ));
            }
        }
        if matches!(self.at(from), Cell::Stairs { .. }) {
            for (to, upper) in [
                ([x, y, floor + 1], [x, y, floor + 1]),
                ([x, y, floor - 1], from),
            ] {
                if let (Cell::Stairs { .. }, Cell::Stairs { transit, .. }) =
                    (self.at(to), self.at(upper))
                    && !self.timing(upper).has_no_flight_down
                {
                    let up = self.timing(upper).transit_up.filter(|_| to == upper);
                    steps.push((to, f64::from(up.unwrap_or(*transit))));
                }
            }
        }
        steps
    }

    pub fn to_toml(&self) -> String {
        let names = |names: &[char]| {
            format!(
                "{:?}",
                names.iter().map(char::to_string).collect::<Vec<_>>()
            )
        };
        let rate = |rate: &Option<u32>| {
            rate.map(|rate| format!(", rate = {}", f64::from(rate) / 1000.0))
                .unwrap_or_default()
        };
        let mut text = format!(
            "moves = {}\ncell = {:?}\nspeed = {:?}\n[legend]\n",
            if self.diagonals { 8 } else { 4 },
            self.cell,
            self.speed
        );
        let plain = Self::new(vec![]).legend;
        for (glyph, cell) in self.legend.iter().filter(|(glyph, cell)| {
            plain.get(glyph) != Some(cell) || self.timings.contains_key(glyph)
        }) {
            let fields = match cell {
                Cell::Wall => "'wall'".to_owned(),
                Cell::Floor(cost) => format!("'floor', cost = {cost}"),
                Cell::Person { count, holds } => {
                    format!("'person', count = {count}, holds = {}", names(holds))
                }
                Cell::Key(name) => format!("'key', name = '{name}'"),
                Cell::Button { name, reach } => {
                    format!("'button', name = '{name}', reach = {reach}")
                }
                Cell::Door { needs, spends } => {
                    format!("'door', needs = {}, spends = {spends}", names(needs))
                }
                Cell::Oneway(dir) => format!(
                    "'oneway', dir = '{}'",
                    ["north", "east", "south", "west"]
                        [SIDES.iter().position(|side| side == dir).unwrap()]
                ),
                Cell::Portal(to) => format!("'portal', to = '{to}'"),
                Cell::Stairs {
                    transit,
                    rate: limit,
                } => format!("'stairs', transit = {transit}{}", rate(limit)),
                Cell::Gate(limit) => format!("'gate'{}", rate(limit)),
                Cell::Exit {
                    wait,
                    transit,
                    rate: limit,
                    capacity,
                    crossable,
                } => {
                    let capacity = capacity
                        .map(|people| format!(", capacity = {people}"))
                        .unwrap_or_default();
                    format!(
                        "'exit', wait = {wait}, transit = {transit}, crossable = {crossable}{}{capacity}",
                        rate(limit)
                    )
                }
            };
            let timing = self
                .timings
                .get(glyph)
                .copied()
                .unwrap_or_default()
                .to_toml();
            text += &format!("\"{glyph}\" = {{ kind = {fields}{timing} }}\n");
        }
        for rows in &self.glyphs {
            text += &format!(
                "[[floors]]\ngrid = '''\n{}'''\n",
                rows.iter()
                    .map(|row| String::from_iter(row) + "\n")
                    .collect::<String>()
            );
        }
        text
    }
}

pub fn beside([x, y, floor]: At) -> [At; 4] {
    SIDES.map(|[dx, dy]| [x + dx, y + dy, floor])
}
