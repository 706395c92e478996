//! The tile of each glyph of a drawing.

use std::collections::BTreeMap;

use crate::base::Result;
use crate::map::{FLOOR, KeysSpec, KindSpec, Map, NO_TILE, TileId, WALL};

pub(crate) const PLAIN_GLYPHS: &str = "# * wall, . floor, @ person, ^ exit, a-z keys, A-Z doors";

/// Plain glyphs get their tiles when they are first met.
pub(crate) struct Glyphs {
    ascii: [TileId; 128],
    others: BTreeMap<char, TileId>,
}

impl Default for Glyphs {
    fn default() -> Self {
        Self {
            ascii: [NO_TILE; 128],
            others: BTreeMap::new(),
        }
    }
}

impl Glyphs {
    pub(in crate::read) fn define(&mut self, glyph: char, tile: TileId) {
        if glyph.is_ascii() {
            self.ascii[glyph as usize] = tile;
        } else {
            self.others.insert(glyph, tile);
        }
    }

    #[inline]
    pub(in crate::read) fn known(&self, glyph: char) -> Option<TileId> {
        let tile = if glyph.is_ascii() {
            self.ascii[glyph as usize]
        } else {
            *self.others.get(&glyph)?
        };
        if tile == NO_TILE { None } else { Some(tile) }
    }

    /// Looks a whole row of ASCII up at once, and returns whether every glyph was known.
    pub(in crate::read) fn translate(&self, row: &[u8], cells: &mut [TileId]) -> bool {
        for (cell, &byte) in cells.iter_mut().zip(row) {
            // The mask spares a bounds check.
            *cell = self.ascii[usize::from(byte & 127)];
        }
        let mut is_unknown = false;
        for &cell in &cells[..row.len()] {
            is_unknown |= cell == NO_TILE;
        }
        !is_unknown
    }

    /// The tile of a glyph, or `None` if it means nothing.
    #[inline]
    pub(in crate::read) fn tile(&mut self, glyph: char, map: &mut Map) -> Result<Option<TileId>> {
        match self.known(glyph) {
            Some(tile) => Ok(Some(tile)),
            None => self.define_plain(glyph, map),
        }
    }

    #[cold]
    fn define_plain(&mut self, glyph: char, map: &mut Map) -> Result<Option<TileId>> {
        let name = glyph.to_ascii_lowercase().to_string();
        let mut define = |kind: KindSpec| map.define(&kind.into(), Some(glyph));
        let tile = match glyph {
            '#' | '*' => WALL,
            '.' | ' ' => FLOOR,
            '@' => define(KindSpec::plain_person())?,
            '^' | '↑' => define(KindSpec::plain_exit())?,
            'a'..='z' => define(KindSpec::Key { name, drops: None })?,
            'A'..='Z' => define(KindSpec::plain_door(KeysSpec::One(name)))?,
            _ => return Ok(None),
        };
        self.define(glyph, tile);
        Ok(Some(tile))
    }
}
