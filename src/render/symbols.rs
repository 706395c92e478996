//! The letter, glyph and colour of each thing on a map. Colour never carries a meaning alone.

#![deny(clippy::wildcard_enum_match_arm)]

use anstyle::{Ansi256Color, Style};
use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use crate::base::text::is_printable;
use crate::map::{ColourId, Direction, ExitId, KeyId, Kind, Map, Mechanic, TileData};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Colour {
    pub fill: &'static str,
    /// What reads on it.
    pub ink: &'static str,
    /// The nearest of a terminal's 256.
    terminal: u8,
}

/// Okabe and Ito's colours and three of Paul Tol's, which stay apart for colour-blind readers.
const PALETTE: [Colour; 10] = [
    Colour::new("#0072b2", "#fff", 32),
    Colour::new("#e69f00", "#000", 214),
    Colour::new("#009e73", "#fff", 36),
    Colour::new("#cc79a7", "#000", 175),
    Colour::new("#56b4e9", "#000", 74),
    Colour::new("#d55e00", "#fff", 166),
    Colour::new("#f0e442", "#000", 227),
    Colour::new("#332288", "#fff", 62),
    Colour::new("#999933", "#000", 142),
    Colour::new("#882255", "#fff", 125),
];

impl Colour {
    pub(super) const WHITE: Self = Self::new("#fff", "#1f2933", 231);
    pub(super) const DARK: Self = Self::new("#1f2933", "#fff", 235);
    pub(super) const GREY: Self = Self::new("#9aa5b1", "#000", 248);
    pub(super) const SLATE: Self = Self::new("#52606d", "#fff", 60);
    pub(super) const AMBER: Self = Self::new("#9c6500", "#fff", 136);
    pub(super) const RED: Self = Self::new("#c92a2a", "#fff", 160);

    const fn new(fill: &'static str, ink: &'static str, terminal: u8) -> Self {
        Self {
            fill,
            ink,
            terminal,
        }
    }

    pub(super) fn of_key(key: KeyId) -> Self {
        PALETTE[key.index() % PALETTE.len()]
    }

    pub(super) fn of_block(colour: ColourId) -> Self {
        PALETTE[colour.index() % PALETTE.len()]
    }

    pub(super) fn of_exit(exit: ExitId) -> Self {
        PALETTE[exit.index() % PALETTE.len()]
    }

    /// From the far end of the palette, so that a small team has none of the colours of the first keys.
    pub(super) fn of_person(person: usize) -> Self {
        PALETTE[PALETTE.len() - 1 - person % PALETTE.len()]
    }

    pub(super) fn style(self) -> Style {
        Style::new()
            .bold()
            .fg_color(Some(Ansi256Color(self.terminal).into()))
    }
}

pub(super) struct Symbols {
    /// A key and its doors share a letter.
    letters: IndexVec<KeyId, char>,
}

impl Symbols {
    pub(super) fn of(map: &Map) -> Self {
        let names = map.key_names.all();
        let own_letter = |name: &String| {
            name.parse::<char>()
                .ok()
                .filter(|letter| letter.is_alphanumeric())
        };
        let mut taken: FxHashSet<char> = names.iter().filter_map(own_letter).collect();
        let mut drawn_with = map.key_names.table(Vec::new());
        for tile in &map.tiles {
            if let (Kind::Key(key), Some(glyph)) = (&tile.kind, tile.glyph) {
                drawn_with[*key].push(glyph);
            }
        }
        let mut letters = IndexVec::new();
        for (name, glyphs) in names.iter().zip(&drawn_with) {
            let letter = own_letter(name).unwrap_or_else(|| free_letter(name, glyphs, &taken));
            taken.insert(letter);
            letters.push(letter);
        }
        Self { letters }
    }

    pub(super) fn letter(&self, key: KeyId) -> char {
        self.letters[key]
    }

    /// The glyph that a tile was drawn with or, if it has none that can be printed, a usual one.
    pub(super) fn glyph(&self, tile: &TileData) -> char {
        let drawn = tile.glyph.filter(|&glyph| is_printable(glyph));
        if tile.exit.is_some() && (drawn.is_none() || tile.kind.is_bare_floor()) {
            return '^';
        }
        if let Some(glyph) = drawn {
            return glyph;
        }
        let letter = first_key(&tile.kind).map_or('?', |key| self.letter(key));
        match tile.kind {
            Kind::Wall => '#',
            Kind::Floor { cost: 1 } if tile.is_plain_floor() => '.',
            Kind::Floor { cost: 1 } => ':',
            Kind::Floor { .. } => '~',
            Kind::Person(_) => '@',
            Kind::Key(_) | Kind::Button(_) => letter,
            Kind::Door(_) => letter.to_uppercase().next().unwrap_or(letter),
            Kind::Oneway(dir) => arrow(dir),
            Kind::Portal(_) => '%',
            Kind::Stairs(_) => '=',
            Kind::Gate(_) => '-',
            Kind::Exit(_) => '^',
            Kind::Ice(_) => '░',
            Kind::Conveyor(dir, _) => hollow_arrow(dir),
            Kind::Pit(_) => '◌',
            Kind::Hazard(_) => '×',
            Kind::Switch(_) => '!',
            Kind::Plate(_) => '○',
            Kind::Block(_) if tile.ground().plate().is_some() => '▣',
            Kind::Block(_) => '■',
            Kind::Crumble => '▒',
        }
    }
}

/// A letter that no other key has: one that it was drawn with, the initial of its last word (`KeyB`), or else
/// the first of its name or of the alphabet.
fn free_letter(name: &str, glyphs: &[char], taken: &FxHashSet<char>) -> char {
    let initials = name.chars().rev().filter(char::is_ascii_uppercase);
    let choices = glyphs
        .iter()
        .copied()
        .chain(initials)
        .chain(name.chars())
        .chain('a'..='z');
    let mut letters = choices.map(|choice| choice.to_ascii_lowercase());
    letters
        .find(|letter| letter.is_ascii_lowercase() && !taken.contains(letter))
        .unwrap_or('?')
}

/// The first name that a cell gives or asks about, whose letter and colour it takes.
pub(super) fn first_key(kind: &Kind) -> Option<KeyId> {
    if let Some(door) = kind.door() {
        let wanted = door.condition.wants().next().map(|(key, _)| key);
        return wanted.or(door.condition.unless().first().copied());
    }
    match kind.mechanic() {
        Mechanic::Switch(switch) => Some(switch.name),
        Mechanic::Plate(plate) => Some(plate.name),
        Mechanic::None => kind.pickup()?.gives.first().copied(),
        Mechanic::Slippery { .. }
        | Mechanic::Pit { .. }
        | Mechanic::Hazard { .. }
        | Mechanic::Crumble => None,
    }
}

pub(super) fn arrow(dir: Direction) -> char {
    match dir {
        Direction::North => '▲',
        Direction::East => '▶',
        Direction::South => '▼',
        Direction::West => '◀',
    }
}

pub(super) fn hollow_arrow(dir: Direction) -> char {
    match dir {
        Direction::North => '⇧',
        Direction::East => '⇨',
        Direction::South => '⇩',
        Direction::West => '⇦',
    }
}
