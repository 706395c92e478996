//! What a map keeps of the plans that its floors were read from.

use std::collections::BTreeMap;
use std::fmt;

use super::{Account, Cell, Element, Map, Placement, SpecificFlow, Survey, TileId, Warning};
use crate::geometry::{Bitmap, Bounds, Figure, Fittings, Point};

/// It rises with each release that reads some plan differently, so that `verify` knows a result from before.
const READING: u32 = 1;

#[derive(Default, PartialEq)]
pub(crate) struct FloorPlans {
    /// By floor. A floor that is a grid has none.
    pub sheets: BTreeMap<u32, Sheet>,
    pub marks: BTreeMap<TileId, Mark>,
    /// `None` if the plans were not measured.
    pub survey: Option<Survey>,
    /// What the reader had doubts about.
    pub warnings: Vec<Warning>,
    pub elements: Vec<Element>,
    /// By element, the `name` of the scenario's entry that takes it.
    pub entries: BTreeMap<usize, String>,
    /// By floor. Only a drawing has one.
    pub ledger: Vec<Account>,
    /// The floor and the pixels of each room of a model, by its index among the elements.
    pub rooms: BTreeMap<usize, (u32, Figure)>,
    /// The areas of crowds that have a label or a deadline. A study takes each for a room.
    pub named_areas: Vec<NamedArea>,
    /// What was taken for granted in reading a drawing, in words.
    pub assumptions: Vec<String>,
    pub source: Source,
}

#[derive(PartialEq)]
pub(crate) struct NamedArea {
    pub label: Option<String>,
    pub floor: u32,
    pub figure: Figure,
}

/// The plan of one floor.
#[derive(PartialEq)]
pub(crate) struct Sheet {
    pub placement: Placement,
    /// With what is erased and marked wiped out.
    pub bitmap: Bitmap,
    pub fittings: Fittings,
}

/// An area that was marked as a gate, stairs or an exit.
#[derive(PartialEq)]
pub(crate) struct Mark {
    pub floor: u32,
    /// In pixels.
    pub bounds: Bounds,
    /// The index of the door or stairs of a model that it stands for.
    pub element: Option<usize>,
    /// That of a model's stair or ramp, which goes by its slope.
    pub flow: Option<SpecificFlow>,
}

/// The files, for drawing on and for reading again without measuring.
#[derive(Default)]
pub(crate) struct Source {
    /// For the crowds that have no figure of their own.
    pub density: Option<f64>,
    /// Whether the reader was given that, in place of the scenario's own.
    pub is_density_given: bool,
    /// By floor.
    pub pngs: BTreeMap<u32, Vec<u8>>,
    /// Where the PNG was made from another file, or from a part of one, that file.
    pub originals: BTreeMap<u32, Vec<u8>>,
}

/// Maps that mean the same are equal, however their files were written.
impl PartialEq for Source {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for FloorPlans {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("FloorPlans")
            .field("floors", &self.sheets.keys())
            .finish_non_exhaustive()
    }
}

impl FloorPlans {
    pub(super) fn bytes(&self) -> usize {
        let pixels: usize = self
            .sheets
            .values()
            .map(|sheet| sheet.bitmap.dark.len())
            .sum();
        let files: usize = self
            .source
            .pngs
            .values()
            .chain(self.source.originals.values())
            .map(Vec::len)
            .sum();
        let rooms: usize = self.rooms.values().map(|(_, figure)| figure.bytes()).sum();
        pixels + files + rooms + self.survey.as_ref().map_or(0, Survey::bytes)
    }
}

impl Map {
    /// The edition of the rules by which its plans were read, or 0 if it has none.
    pub(crate) fn reading(&self) -> u32 {
        if self.plans.is_some() { READING } else { 0 }
    }

    /// The density that it was read with, if that was not its scenario's own.
    pub(crate) fn given_density(&self) -> Option<f64> {
        let source = &self.plans.as_ref()?.source;
        source.density.filter(|_| source.is_density_given)
    }

    pub(crate) fn sheet(&self, floor: u32) -> Option<&Sheet> {
        self.plans.as_ref()?.sheets.get(&floor)
    }

    pub(crate) fn mark(&self, cell: Cell) -> Option<&Mark> {
        self.plans.as_ref()?.marks.get(&self.cells[cell])
    }

    /// Where some cells of one floor lie on its plan, if it has one: the area that marks them, or else their own
    /// pixels.
    pub(crate) fn rect_of(&self, cells: &[Cell]) -> Option<[u32; 4]> {
        let placement = self.sheet(self.pos(*cells.first()?).floor)?.placement;
        if let Some(mark) = self.mark(cells[0]) {
            return Some(placement.rect(mark.bounds));
        }
        let squares = cells
            .iter()
            .map(|&cell| placement.bounds(self.square(cell)));
        Some(placement.rect(squares.reduce(Bounds::union)?))
    }

    /// The point that a cell of a plan stands for.
    pub(crate) fn anchor(&self, cell: Cell) -> Option<Point> {
        let placement = self.sheet(self.pos(cell).floor)?.placement;
        let moved = self
            .survey()
            .and_then(|survey| survey.anchors.get(&cell).copied());
        Some(moved.unwrap_or(placement.centre(self.square(cell))))
    }

    /// The pixel of that point.
    pub(crate) fn pixel_of(&self, cell: Cell) -> Option<[u32; 2]> {
        self.anchor(cell)
            .map(|anchor| [anchor.x as u32, anchor.y as u32])
    }

    /// A cell of the marked place whose area overlaps this cell.
    pub(super) fn marked_under(&self, cell: Cell) -> Option<Cell> {
        let floor = self.pos(cell).floor;
        let placement = self.sheet(floor)?.placement;
        for (&tile, mark) in &self.plans.as_ref()?.marks {
            if mark.floor == floor
                && placement
                    .squares_under(mark.bounds)
                    .any(|square| square == self.square(cell))
            {
                return self.cells.position(|&other| other == tile);
            }
        }
        None
    }
}
