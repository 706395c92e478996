//! Reads a plan by measuring it: its floor, the places that are marked on it, and the narrowings that are not.

use super::spans::{self, DoorMark};
use super::{Patch, Plan, outdoors, spread};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Bounds, Segment};
use crate::map::{
    Anchors, Cell, ExitLimit, Flows, Kind, Map, Mark, Narrowing, Origin, Place, Plans, Pos, Shape,
    Sheet, Square, Survey, TileId,
};
use crate::measure::{self, cells, narrowings};
use crate::warning::{Concern, Warning};

/// A given width may be off the drawing by this share of it.
const WIDTH_TOLERANCE: f64 = 0.2;
const WORK_A_SQUARE: usize = 32;

/// One floor while it is read.
pub(super) struct Floor<'a> {
    pub map: &'a mut Map,
    pub sheet: &'a Sheet,
    pub anchors: Anchors<'a>,
    pub warnings: &'a mut Vec<Warning>,
    pub budget: &'a Budget,
}

/// An area that is no crowd.
struct Fixture<'a> {
    patch: Patch<'a>,
    kind: Kind,
    span: Option<Segment>,
}

pub(super) fn paint(
    plan: &Plan<'_>,
    map: &mut Map,
    number: u32,
    plans: &mut Plans,
    budget: &Budget,
) -> Result<()> {
    let Plans {
        survey: Some(survey),
        marks,
        warnings,
        ..
    } = plans
    else {
        return Ok(());
    };
    let sheet = &plan.sheet;
    let placement = sheet.placement;
    let mesh = measure::free_space(&sheet.bitmap, placement.scale, survey.min_width, budget)?;
    let regions = cells::lay(&mesh, placement, number, map, &mut survey.anchors, budget)?;
    let mut found = narrowings::find(&mesh, number, placement.scale, budget)?;

    let mut fixtures = Vec::new();
    for &patch in &plan.fixtures {
        budget.spend(found.all.len() + found.notable.len())?;
        let kind = map.kind_of(&patch.area.get_ref().spec.kind)?;
        let span = door_mark(&kind, patch).and_then(|mark| mark.span(sheet, &found.all));
        if let Some(span) = span {
            found
                .notable
                .retain(|other| !spans::is_same_opening(span, other.span, sheet));
        }
        fixtures.push(Fixture { patch, kind, span });
    }
    share_openings(&mut fixtures, sheet, budget)?;

    let Survey {
        min_width,
        anchors: moved,
        narrowings,
        crossings,
        outdoors,
    } = survey;
    let mut floor = Floor {
        map,
        sheet,
        anchors: Anchors {
            floor: number,
            placement,
            moved,
        },
        warnings,
        budget,
    };
    for narrowing in found.notable {
        let steps = floor.anchors.crossings(floor.map, narrowing.span);
        budget.spend(WORK_A_SQUARE * (8 + 4 * steps.len()))?;
        if steps.is_empty() {
            floor.warn_of_lost_gap(&narrowing);
            continue;
        }
        let id = narrowings.push(narrowing);
        for [left, right] in steps {
            crossings
                .entry([left.min(right), left.max(right)])
                .or_default()
                .push(id);
        }
    }

    let mut tiles = Vec::new();
    for fixture in &fixtures {
        tiles.push(floor.cover(fixture, *min_width)?);
    }
    // Gates and exits go first, as they have gaps to close.
    let mut order: Vec<(&Fixture<'_>, TileId)> = fixtures.iter().zip(tiles).collect();
    order.sort_by_key(|(fixture, _)| fixture.span.is_none());
    for (fixture, tile) in order {
        floor.complete(fixture, tile)?;
        if fixture.kind.place().is_some() {
            let lacks_transit = fixture.patch.area.get_ref().spec.kind.lacks_transit();
            let bounds = fixture.patch.area.get_ref().rect.bounds();
            marks.insert(
                tile,
                Mark {
                    floor: number,
                    bounds,
                    span: fixture.span,
                    lacks_transit,
                },
            );
        }
    }
    outdoors::find(&floor, narrowings, crossings, outdoors)?;
    spread::crowds(plan, &mut floor, &mesh, &regions)
}

fn door_mark(kind: &Kind, patch: Patch<'_>) -> Option<DoorMark> {
    let is_exit = match kind.place()? {
        Place::Exit(_) => true,
        Place::Gate(_) => false,
        Place::Landing(_) => return None,
    };
    Some(DoorMark {
        bounds: patch.rect.bounds(),
        is_exit,
    })
}

/// Gives each of the marks that stand side by side in one opening its own part of it.
fn share_openings(fixtures: &mut [Fixture<'_>], sheet: &Sheet, budget: &Budget) -> Result<()> {
    let whole: Vec<(Segment, Bounds)> = fixtures
        .iter()
        .filter_map(|fixture| Some((fixture.span?, fixture.patch.rect.bounds())))
        .collect();
    for fixture in fixtures {
        if let Some(span) = fixture.span {
            budget.spend(4 * whole.len())?;
            let sharers = whole
                .iter()
                .filter(|&&(other, _)| spans::is_same_opening(span, other, sheet));
            fixture.span = Some(spans::own_part(
                span,
                fixture.patch.rect.bounds(),
                sharers.map(|&(_, bounds)| bounds),
            ));
        }
    }
    Ok(())
}

impl Fixture<'_> {
    /// In metres, to the centimetre.
    fn drawn_width(&self, scale: f64) -> f64 {
        let size = self.patch.rect.bounds().size();
        let pixels = match self.span {
            Some(span) => span.length(),
            None if self.kind.stairs().is_some() => size.x.min(size.y),
            None => size.x.max(size.y),
        };
        (100.0 * pixels * scale).round() / 100.0
    }
}

/// A place that has no limit of its own takes that of a width.
fn limited(kind: &Kind, width: f64, flows: Flows) -> Kind {
    match kind.place() {
        Some(Place::Gate(mut gate)) => {
            gate.rate.get_or_insert(flows.door.rate_of_measured(width));
            Kind::Gate(gate)
        }
        Some(Place::Landing(mut stairs)) => {
            stairs
                .rate
                .get_or_insert(flows.stair.rate_of_measured(width));
            Kind::Stairs(stairs)
        }
        Some(Place::Exit(mut exit)) => {
            exit.limit
                .get_or_insert(ExitLimit::Rate(flows.door.rate_of_measured(width)));
            Kind::Exit(exit)
        }
        None => kind.clone(),
    }
}

impl Floor<'_> {
    pub(super) fn cell(&self, square: Square) -> Cell {
        self.anchors.cell(self.map, square)
    }

    /// The floor cells whose anchors are in a rectangle.
    pub(super) fn squares_in(&self, bounds: Bounds) -> Result<Vec<Square>> {
        let mut squares = Vec::new();
        for square in self.sheet.placement.squares_under(bounds) {
            self.budget.spend(8)?;
            if !self.map.kind(self.cell(square)).is_solid()
                && bounds.contains(self.anchors.of(self.map, square))
            {
                squares.push(square);
            }
        }
        Ok(squares)
    }

    /// The floor cells within so many cells of a rectangle whose anchors have no wall between them and it.
    pub(super) fn squares_in_sight(&self, bounds: Bounds, cells: f64) -> Result<Vec<Square>> {
        let placement = self.sheet.placement;
        let mut squares = Vec::new();
        for square in placement.squares_under(bounds.grown(cells * placement.pixels_a_cell())) {
            self.budget.spend(WORK_A_SQUARE)?;
            let anchor = self.anchors.of(self.map, square);
            if !self.map.kind(self.cell(square)).is_solid()
                && self
                    .sheet
                    .bitmap
                    .is_clear(Segment::new(anchor, bounds.nearest_to(anchor)))
            {
                squares.push(square);
            }
        }
        Ok(squares)
    }

    /// The cells for an area too thin to hold an anchor.
    pub(super) fn squares_at(&self, bounds: Bounds) -> Result<Vec<Square>> {
        let touched = self.squares_in_sight(bounds, 0.0)?;
        if touched.is_empty() {
            self.squares_in_sight(bounds, 1.0)
        } else {
            Ok(touched)
        }
    }

    pub(super) fn warn(&mut self, concern: Concern, bounds: Bounds, bears_on_time: bool) {
        let placement = self.sheet.placement;
        let middle = placement.to_cells(bounds.centre());
        let at = Pos::from([middle.x as u32, middle.y as u32, self.anchors.floor]);
        self.warnings.push(Warning::new(
            concern,
            at,
            Some(placement.rect(bounds)),
            bears_on_time,
        ));
    }

    /// Any other narrowing that no step crosses leads into a nook with no cell.
    fn warn_of_lost_gap(&mut self, narrowing: &Narrowing) {
        if narrowing.shape == Shape::Doorway {
            let bounds = Bounds::round(narrowing.span.from, narrowing.span.to);
            self.warn(
                Concern::LostGap {
                    metres: narrowing.width,
                },
                bounds,
                true,
            );
        }
    }

    /// Puts a fixture on the cells whose anchors it holds.
    fn cover(&mut self, fixture: &Fixture<'_>, min_width: f64) -> Result<TileId> {
        let width = fixture
            .drawn_width(self.sheet.placement.scale)
            .max(min_width);
        let kind = limited(&fixture.kind, width, self.map.flows);
        let tile =
            self.map
                .add_tile(kind, fixture.patch.area.get_ref().spec.label.clone(), None)?;
        self.map.tiles[tile].origin = Origin::Mark;
        for square in self.squares_in(fixture.patch.rect.bounds())? {
            let cell = self.cell(square);
            self.map.cells[cell] = tile;
        }
        Ok(tile)
    }

    /// Spreads a fixture over the free cells that it needs besides: a gate or exit across its whole opening, and
    /// stairs over all that they touch, so that landings line up from floor to floor.
    fn complete(&mut self, fixture: &Fixture<'_>, tile: TileId) -> Result<()> {
        let bounds = fixture.patch.rect.bounds();
        let mut own: Vec<Cell> = self
            .squares_in(bounds)?
            .into_iter()
            .map(|square| self.cell(square))
            .collect();
        own.retain(|&cell| self.map.cells[cell] == tile);
        if let Some(span) = fixture.span {
            // A wall that has been smoothed may lie half a pixel behind the end of the span.
            let crossings = self.anchors.crossings(self.map, span.extended(0.5));
            self.budget.spend(16 * WORK_A_SQUARE * crossings.len())?;
            own.extend(
                self.map
                    .cells_to_bar(&crossings, |cell| self.map.cells[cell] == tile),
            );
        }
        if own.is_empty() || fixture.kind.stairs().is_some() {
            let touched = self
                .squares_at(bounds)?
                .into_iter()
                .map(|square| self.cell(square));
            own.extend(touched.filter(|&cell| self.map.can_be_marked(cell)));
        }
        for &cell in &own {
            self.map.cells[cell] = tile;
        }

        let Some(&first) = own.iter().min() else {
            if fixture.kind.place().is_some() {
                self.warn(Concern::AreaWithoutFloor, bounds, true);
            }
            return Ok(());
        };
        let drawn = fixture.drawn_width(self.sheet.placement.scale);
        if let (Some(given), Some(_)) = (
            fixture.patch.area.get_ref().spec.kind.door_width(),
            fixture.span,
        ) && (given - drawn).abs() > WIDTH_TOLERANCE * drawn + 1e-9
        {
            let rect = self
                .sheet
                .placement
                .rect(fixture.patch.area.get_ref().rect.bounds());
            self.warnings.push(Warning::new(
                Concern::WidthDiffers { given, drawn },
                self.map.pos(first),
                Some(rect),
                true,
            ));
        }
        Ok(())
    }
}
