//! Reads a plan by measuring it: its floor, the places that are marked on it, and the narrowings that are not.

use index_vec::IndexVec;

use super::cells::{self, Regions};
use super::fixtures::{Fixture, door_mark, share_openings};
use super::floor::Floor;
use super::{FloorPlan, outdoors, spans, spread};
use crate::base::{Budget, Result};
use crate::geometry::free_space::mesh::{Mesh, RegionId};
use crate::geometry::free_space::{self, narrowings};
use crate::map::{Anchors, FloorPlans, Map, Mark, Survey, TileId};

pub(super) fn paint(
    plan: &FloorPlan<'_>,
    map: &mut Map,
    number: u32,
    plans: &mut FloorPlans,
    budget: &Budget,
) -> Result<()> {
    let FloorPlans {
        survey: Some(survey),
        marks,
        warnings,
        elements,
        ..
    } = plans
    else {
        return Ok(());
    };
    let sheet = &plan.sheet;
    let placement = sheet.placement;
    let mesh = free_space::free_space(&sheet.bitmap, placement.scale, survey.min_width, budget)?;
    let regions = cells::lay(&mesh, placement, number, map, &mut survey.anchors, budget)?;
    let mut found = narrowings::find(&mesh, number, placement.scale, budget)?;

    let mut fixtures = Vec::new();
    for patch in &plan.fixtures {
        budget.spend(found.all.len() + found.notable.len())?;
        let kind = map.kind_of(&patch.area.spec.kind)?;
        let span = door_mark(&kind, patch).and_then(|mark| {
            match (&patch.area.outline, patch.area.element) {
                (None, _) => mark.span(sheet, &found.all),
                (Some(outline), None) => mark.span_along(sheet, outline.rect.middle_line()),
                (Some(outline), Some(_)) => Some(outline.rect.middle_line()),
            }
        });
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
        elements,
        budget,
    };
    let mut first_steps = Vec::new();
    for narrowing in found.notable {
        let steps = floor.anchors.crossings(floor.map, narrowing.span);
        budget.steps(1 + steps.len())?;
        if steps.is_empty() {
            floor.warn_of_lost_gap(&narrowing);
            continue;
        }
        let id = narrowings.push(narrowing);
        first_steps.push((id, steps[0]));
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
            let lacks_transit = fixture.patch.area.spec.kind.lacks_transit();
            let bounds = fixture.patch.area.rect.bounds();
            marks.insert(
                tile,
                Mark {
                    floor: number,
                    bounds,
                    span: fixture.span,
                    lacks_transit,
                    element: fixture.patch.area.element,
                },
            );
        }
    }
    outdoors::find(&floor, narrowings, crossings, outdoors)?;
    let has_way_out = regions_with_a_way_out(&floor, &mesh, &regions);
    // Before any exit is marked, nothing counts as sealed.
    let is_unmarked = !has_way_out.contains(&true);
    for (id, step) in first_steps {
        let is_open = regions
            .of(floor.map.square(step[0]))
            .is_some_and(|region| has_way_out[region]);
        narrowings[id].is_indoors =
            (is_open || is_unmarked) && !step.iter().all(|cell| outdoors.contains(cell));
    }
    spread::crowds(plan, &mut floor, &mesh, &regions, has_way_out)
}

/// Those with an exit or stairs.
fn regions_with_a_way_out(
    floor: &Floor<'_>,
    mesh: &Mesh,
    regions: &Regions,
) -> IndexVec<RegionId, bool> {
    let mut has_way_out = mesh.table(false);
    let map = &*floor.map;
    for cell in map.cells_where(|tile| tile.exit.is_some() || tile.kind.stairs().is_some()) {
        if map.pos(cell).floor == floor.anchors.floor
            && let Some(region) = regions.of(map.square(cell))
        {
            has_way_out[region] = true;
        }
    }
    has_way_out
}
