//! Reads a plan by measuring it: its floor, the places that are marked on it, and the narrowings that are not.

use std::sync::Arc;

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::cells::{self, Enclosures};
use super::fixtures::{Fixture, door_mark, share_openings};
use super::floor::Floor;
use super::{FloorPlan, LooseEnds, spread};
use crate::base::{Budget, Limited, Result};
use crate::geometry::free_space::mesh::{EnclosureId, Mesh};
use crate::geometry::free_space::narrowings::{self, Chain};
use crate::geometry::free_space::{self, lattice, locate::locate};
use crate::geometry::navmesh::NavMesh;
use crate::map::{
    Anchors, Cell, FloorPlans, Ground, Kind, Map, Mark, Marked, Place, SurveyedFloor, TileId,
};

pub(super) fn paint(
    plan: &FloorPlan<'_>,
    map: &mut Map,
    number: u32,
    plans: &mut FloorPlans,
    loose_ends: &mut LooseEnds,
    budget: &Budget,
) -> Result<()> {
    let FloorPlans {
        survey: Some(survey),
        marks,
        warnings,
        elements,
        ledger,
        ..
    } = plans
    else {
        return Ok(());
    };
    let sheet = &plan.sheet;
    let placement = sheet.placement;
    let mesh = free_space::free_space(&sheet.bitmap, placement.scale, survey.min_width, budget)?;
    let _memory = budget.hold(2 * mesh.bytes())?;
    let enclosures = cells::lay(&mesh, placement, number, map, &mut survey.anchors, budget)?;
    let chains = narrowings::find(&mesh, placement.scale, budget)?;
    let fixtures = fixtures(plan, map, &chains, budget)?;

    let mut floor = Floor {
        map,
        sheet,
        anchors: Anchors {
            floor: number,
            placement,
            moved: &survey.anchors,
        },
        warnings,
        elements,
        account: ledger.get_mut(number as usize),
        budget,
    };
    let mut tiles = Vec::new();
    for fixture in &fixtures {
        tiles.push(floor.cover(fixture, survey.min_width)?);
    }
    // Gates and exits go first, as they have gaps to close.
    let mut order: Vec<(&Fixture<'_>, TileId)> = fixtures.iter().zip(tiles).collect();
    order.sort_by_key(|(fixture, _)| fixture.span.is_none());
    let mut marked = Marked::default();
    for (fixture, tile) in order {
        let first = floor.complete(fixture, tile)?;
        let kind = &floor.map.tiles[tile].kind;
        let area = &fixture.patch.area;
        if let (Some(place), Some(first)) = (kind.place(), first) {
            marked.add(first, place, fixture.patch.figure(), fixture.span);
            let mark = Mark {
                floor: number,
                bounds: area.rect.bounds(),
                element: area.element,
                flow: area.flight.map(|flight| flight.flow),
            };
            marks.insert(tile, mark);
            if let (Some(flight), Place::Landing(_)) = (area.flight, place) {
                loose_ends.add(flight, first, floor.map);
            }
        } else if let Some(ground) = ground_of(kind) {
            marked.grounds.push((fixture.patch.figure(), ground));
        }
    }
    let has_way_out = enclosures_with_a_way_out(&floor, &mesh, &enclosures, &marked)?;
    spread::crowds(plan, &mut floor, &mesh, &enclosures, has_way_out)?;

    let surveyed = SurveyedFloor::new(floor.map, number, sheet, mesh, &chains, marked, budget)?;
    add_outdoors(&floor, &surveyed.navmesh, &mut survey.outdoors)?;
    survey.floors.insert(number, Arc::new(surveyed));
    Ok(())
}

/// The areas that are no crowds, each gate and exit with the opening that it spans.
fn fixtures<'a>(
    plan: &'a FloorPlan<'_>,
    map: &mut Map,
    chains: &[Chain],
    budget: &Budget,
) -> Result<Vec<Fixture<'a>>> {
    let sheet = &plan.sheet;
    let chains: Vec<_> = chains
        .iter()
        .map(|chain| (narrowings::bounds(chain), &chain[..]))
        .collect();
    let mut fixtures = Vec::new();
    for patch in &plan.fixtures {
        budget.spend(chains.len())?;
        let kind = map.kind_of(&patch.area.spec.kind)?;
        // An outside stair is an exit that stands in no opening.
        let mark = door_mark(&kind, patch).filter(|_| patch.area.flight.is_none());
        let span = mark.and_then(|mark| match (&patch.area.outline, patch.area.element) {
            (None, _) => mark.span(sheet, &chains),
            (Some(outline), None) => mark.span_along(sheet, outline.rect.middle_line()),
            (Some(outline), Some(_)) => Some(outline.rect.middle_line()),
        });
        fixtures.push(Fixture { patch, kind, span });
    }
    share_openings(&mut fixtures, sheet, budget)?;
    Ok(fixtures)
}

fn ground_of(kind: &Kind) -> Option<Ground> {
    match *kind {
        Kind::Floor { cost } if cost > 1 => Some(Ground::Costly(cost)),
        Kind::Oneway(way) => Some(Ground::OneWay(way)),
        _ => None,
    }
}

/// Adds the cells whose anchors are outdoors.
fn add_outdoors(
    floor: &Floor<'_>,
    navmesh: &NavMesh,
    outdoors: &mut FxHashSet<Cell>,
) -> Limited<()> {
    let Anchors {
        placement, moved, ..
    } = floor.anchors;
    let triangles = navmesh.mesh.triangles.iter().zip(&navmesh.is_outdoors);
    for (triangle, _) in triangles.filter(|(_, is_outdoors)| **is_outdoors) {
        let corners = triangle.corners.map(|corner| placement.to_centres(corner));
        lattice::rows_in(corners, floor.budget, |row, columns| {
            let cells = columns.map(|column| floor.cell([column, row]));
            outdoors.extend(cells.filter(|cell| !moved.contains_key(cell)));
        })?;
    }
    let is_here = |(cell, _): &(&Cell, _)| floor.map.pos(**cell).floor == floor.anchors.floor;
    let (cells, anchors): (Vec<Cell>, Vec<_>) = moved.iter().filter(is_here).unzip();
    for (cell, triangle) in cells
        .into_iter()
        .zip(&locate(&navmesh.mesh, &anchors, floor.budget)?)
    {
        if triangle.is_some_and(|triangle| navmesh.is_outdoors[triangle]) {
            outdoors.insert(cell);
        }
    }
    Ok(())
}

/// Those with an exit or stairs.
fn enclosures_with_a_way_out(
    floor: &Floor<'_>,
    mesh: &Mesh,
    enclosures: &Enclosures,
    marked: &Marked,
) -> Limited<IndexVec<EnclosureId, bool>> {
    let mut has_way_out = mesh.table(false);
    let placement = floor.sheet.placement;
    for fixture in marked
        .fixtures
        .iter()
        .filter(|fixture| fixture.is_destination)
    {
        // A thin mark takes cells beside it.
        let near = fixture.figure.bounds.grown(2.0 * placement.pixels_a_cell());
        for square in placement.squares_under(near) {
            floor.budget.spend(1)?;
            let tile = floor.map.tile(floor.cell(square));
            if (tile.exit.is_some() || tile.kind.stairs().is_some())
                && let Some(enclosure) = enclosures.of(square)
            {
                has_way_out[enclosure] = true;
            }
        }
    }
    Ok(has_way_out)
}
