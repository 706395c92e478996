//! The letter and colour of each thing on a map. Colour never carries a meaning alone.

use anstyle::{Ansi256Color, Style};

use crate::map::{Direction, KeyId, Kind, Map, Parts, Pos, TileData};
use crate::text::printable;

/// Okabe and Ito's colours and three of Paul Tol's, which stay apart for colour-blind readers. Each has
/// the ink that reads on it, and its nearest terminal colour.
const PALETTE: [(&str, &str, u8); 10] = [
    ("#0072b2", "#fff", 32),
    ("#e69f00", "#000", 214),
    ("#009e73", "#fff", 36),
    ("#cc79a7", "#000", 175),
    ("#56b4e9", "#000", 74),
    ("#d55e00", "#fff", 166),
    ("#f0e442", "#000", 227),
    ("#332288", "#fff", 62),
    ("#999933", "#000", 142),
    ("#882255", "#fff", 125),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Colour(pub usize);

impl Colour {
    pub(super) fn fill(self) -> &'static str {
        PALETTE[self.0 % PALETTE.len()].0
    }

    pub(super) fn ink(self) -> &'static str {
        PALETTE[self.0 % PALETTE.len()].1
    }

    pub(super) fn style(self) -> Style {
        Style::new()
            .bold()
            .fg_color(Some(Ansi256Color(PALETTE[self.0 % PALETTE.len()].2).into()))
    }
}

pub(super) struct Symbols {
    /// By key. A key and its doors share a letter.
    letters: Vec<char>,
    pub exits: Parts,
}

impl Symbols {
    pub(super) fn of(map: &Map) -> Self {
        let own = |name: &String| {
            name.parse::<char>()
                .ok()
                .filter(|letter| letter.is_alphanumeric())
        };
        let mut taken: Vec<char> = map.key_names.iter().filter_map(own).collect();
        let mut pick = |(key, name): (KeyId, &String)| {
            own(name).unwrap_or_else(|| {
                let drawn = map
                    .tiles
                    .iter()
                    .filter(|tile| tile.kind == Kind::Key { name: key })
                    .filter_map(|tile| tile.glyph);
                let last_word = name
                    .chars()
                    .rev()
                    .filter(char::is_ascii_uppercase)
                    .chain(name.chars());
                let mut choices = drawn
                    .chain(last_word)
                    .map(|letter| letter.to_ascii_lowercase())
                    .chain('a'..='z');
                let letter = choices
                    .find(|letter| letter.is_ascii_lowercase() && !taken.contains(letter))
                    .unwrap_or('?');
                taken.push(letter);
                letter
            })
        };
        Self {
            letters: (0..).zip(&map.key_names).map(&mut pick).collect(),
            exits: Parts::of(map, |tile| tile.exit.is_some()),
        }
    }

    pub(super) fn letter(&self, key: KeyId) -> char {
        self.letters[key as usize]
    }

    /// The keys that a tile gives or needs.
    pub(super) fn keys(tile: &TileData) -> Vec<KeyId> {
        match &tile.kind {
            Kind::Key { name } => vec![*name],
            Kind::Button { names, .. } => names.clone(),
            Kind::Door { needs, .. } => needs.iter().map(|&(key, _)| key).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn colour(tile: &TileData) -> Option<Colour> {
        Self::keys(tile).first().map(|&key| Colour(key as usize))
    }

    /// The number of the exit at a position, counted from 0 in reading order.
    pub(super) fn exit_at(&self, map: &Map, at: Pos) -> Option<usize> {
        self.exits.index_of(map.cell_at(at)?)
    }

    /// The glyph that a tile was drawn with or, if it has none that can be printed, a usual one.
    pub(super) fn glyph(&self, tile: &TileData) -> char {
        let letter = Self::keys(tile)
            .first()
            .map_or('?', |&key| self.letter(key));
        match (
            tile.glyph
                .filter(|glyph| printable(&glyph.to_string()) == glyph.to_string()),
            &tile.kind,
        ) {
            (None, _) | (_, Kind::Floor { .. }) if tile.exit.is_some() => '^',
            (Some(glyph), _) => glyph,
            (_, Kind::Wall) => '#',
            (_, Kind::Floor { cost: 1 }) => '.',
            (_, Kind::Floor { .. }) => '~',
            (_, Kind::Person { .. }) => '@',
            (_, Kind::Key { .. } | Kind::Button { .. }) => letter,
            (_, Kind::Door { .. }) => letter.to_uppercase().next().unwrap_or(letter),
            (_, Kind::Oneway { dir }) => arrow(*dir),
            (_, Kind::Portal { .. }) => '%',
            (_, Kind::Stairs { .. }) => '=',
            (_, Kind::Gate { .. }) => '-',
            (_, Kind::Exit(_)) => '^',
        }
    }
}

pub(super) fn arrow(dir: Direction) -> char {
    ['▲', '▶', '▼', '◀'][dir as usize]
}
