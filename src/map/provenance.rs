//! Where the cells of a map were drawn in an editor.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Cell, Doubt, Map, Pos, Suspicions};

/// A spot as its editor shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Location {
    /// The file that holds it.
    pub file: String,
    /// The line of that file, counted from 1, if it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The level of an LDtk project, or the map of a Tiled world.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
    /// The column and row within the level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<[i64; 2]>,
    /// The `iid` of an LDtk entity, or the id of a Tiled object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<String>,
}

/// One level of a project, or one map of a world.
#[derive(Debug)]
pub(crate) struct DrawnLevel {
    pub file: String,
    pub name: Option<String>,
    pub first: Pos,
    pub size: [u32; 2],
    /// What the editor calls the cell `first`.
    pub first_in_editor: [i64; 2],
}

#[derive(Debug)]
pub(crate) struct DrawnEntity {
    pub id: String,
    pub line: Option<usize>,
    /// Its index in [`Drawing::levels`].
    pub level: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Drawing {
    pub levels: Vec<DrawnLevel>,
    pub entities: Vec<DrawnEntity>,
    /// The index of the entity on a cell. Walls and floors have none.
    pub owners: FxHashMap<Cell, usize>,
    /// The line that holds the tile of a cell. Walls and plain floors have none.
    pub tile_lines: FxHashMap<Cell, usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Provenance {
    pub drawing: Option<Arc<Drawing>>,
    pub suspicions: Arc<Suspicions>,
    /// Those of them that a walk can come near.
    pub doubts: Vec<Doubt>,
    /// A doubt fails a check.
    pub is_strict: bool,
}

/// Two maps with the same cells are the same map, whichever files they come from.
impl PartialEq for Provenance {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl DrawnLevel {
    fn contains(&self, at: Pos) -> bool {
        at.floor == self.first.floor
            && (self.first.x..self.first.x + self.size[0]).contains(&at.x)
            && (self.first.y..self.first.y + self.size[1]).contains(&at.y)
    }

    fn in_editor(&self, at: Pos) -> [i64; 2] {
        [
            self.first_in_editor[0] + i64::from(at.x) - i64::from(self.first.x),
            self.first_in_editor[1] + i64::from(at.y) - i64::from(self.first.y),
        ]
    }
}

impl Map {
    /// Where an editor shows a cell. It is `None` for a map that no editor has drawn, and between levels.
    pub fn location(&self, at: impl Into<Pos>) -> Option<Location> {
        let at = at.into();
        let drawing = self.provenance.drawing.as_ref()?;
        let cell = self.cell_at(at)?;
        let owner = drawing.owners.get(&cell);
        let entity = owner.map(|&index| &drawing.entities[index]);
        let level = match entity {
            Some(entity) => &drawing.levels[entity.level],
            None => drawing.levels.iter().find(|level| level.contains(at))?,
        };
        Some(Location {
            file: level.file.clone(),
            line: entity.map_or(drawing.tile_lines.get(&cell).copied(), |entity| entity.line),
            level: level.name.clone(),
            cell: Some(level.in_editor(at)),
            entity: entity
                .map(|entity| entity.id.clone())
                .filter(|id| !id.is_empty()),
        })
    }

    /// `3,0`, or `3,0 in Cellar` on a map that is joined from several levels. On a drawing it is in metres.
    pub(crate) fn spot(&self, at: Pos) -> String {
        if let Some(drawing) = &self.provenance.drawing
            && drawing.levels.len() > 1
            && let Some(Location {
                level: Some(level),
                cell: Some([x, y]),
                ..
            }) = self.location(at)
        {
            return format!("{x},{y} in {level}");
        }
        match self.is_from_drawing() {
            true if self.floors() > 1 => format!(
                "{} on {}",
                self.spot_on_floor(at),
                self.floor_title(at.floor)
            ),
            true => self.spot_on_floor(at),
            false => at.to_string(),
        }
    }

    /// `3,0` or, on a drawing, `(1.5, 20.0)` in metres.
    pub(crate) fn spot_on_floor(&self, at: Pos) -> String {
        let anchor = self.cell_at(at).and_then(|cell| self.anchor(cell));
        match anchor.and_then(|anchor| self.in_metres(at.floor, anchor)) {
            Some([x, y]) => format!("({x:.1}, {y:.1})"),
            None => format!("{},{}", at.x, at.y),
        }
    }
}
