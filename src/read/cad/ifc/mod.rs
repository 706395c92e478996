//! An IFC model as storeys. Spaces and slabs are floor, walls are cut at the height of a walker, and doors, stairs and
//! rooms become areas.

mod doors;
mod fabric;
mod file;
mod model;
mod outdoors;
mod rooms;
mod solid;
mod stairs;

pub(super) use model::Model;

use super::site::{Note, Site, Storey};
use crate::base::{Error, Result};
use crate::geometry::{Bounds, Point};
use crate::map::{DrawingIssue, Element, ElementKind};
use model::{Class, Part};

/// A thing stands on a storey if its foot is no more than so many metres below the floor.
const BELOW_FLOOR: f64 = 0.6;

/// A storey that people can be on.
struct Level<'a> {
    storey: &'a Part,
    /// The height of its floor.
    z: f64,
    spaces: Vec<&'a Part>,
}

pub(super) fn draw(model: &Model, site: &mut Site<'_>) -> Result<()> {
    note_missing_geometry(model, site);
    let doors = doors::find(model);
    let levels = levels(model, &doors)?;
    let runs = stairs::find(model, &levels, site);
    let mut plans = Vec::new();
    for (floor, level) in levels.iter().enumerate() {
        let own_doors: Vec<&doors::Door<'_>> = doors
            .iter()
            .filter(|door| floor_at(&levels, door.foot) == floor)
            .collect();
        let mut canvas = fabric::draw(
            model,
            level,
            &own_doors,
            &stairs::approaches(&runs, floor),
            site,
        )?;
        let rooms = rooms::Rooms::new(level, site)?;
        let outdoors = outdoors::Outdoors::find(&canvas, &own_doors, &rooms, site.sources.budget)?;
        site.add_element(
            level.storey,
            ElementKind::Storey,
            floor,
            &level
                .spaces
                .iter()
                .flat_map(|space| space.solid.points())
                .collect::<Vec<_>>(),
        );
        let areas = stairs::mark(&runs, floor, &mut canvas, site)?;
        site.storeys.push(Storey {
            name: Some(level.storey.name.clone()),
            canvas,
            areas,
        });
        plans.push((own_doors, rooms, outdoors));
    }

    // The ground storey is the one nearest to the model's zero of those that have a door to the outside.
    let has_door_out = |&floor: &usize| {
        plans[floor]
            .0
            .iter()
            .any(|door| plans[floor].2.is_beyond(door))
    };
    let off_zero = |floor: usize| {
        levels[floor]
            .storey
            .stated_length
            .unwrap_or(levels[floor].z)
            .abs()
    };
    let nearest = |floors: &mut dyn Iterator<Item = usize>| {
        floors.min_by(|&a, &b| off_zero(a).total_cmp(&off_zero(b)))
    };
    let ground = nearest(&mut (0..levels.len()).filter(has_door_out))
        .or(nearest(&mut (0..levels.len())))
        .unwrap_or(0);
    site.assumptions.push(format!(
        "The doors of {} that lead outside are exits. Furniture is no obstacle.",
        levels[ground].storey.name
    ));
    for (floor, (doors, rooms, outdoors)) in plans.into_iter().enumerate() {
        for door in doors {
            door.mark(floor, floor == ground, &rooms, &outdoors, site)?;
        }
        rooms.mark(&levels[floor], floor, &outdoors, site)?;
    }
    Ok(())
}

fn note_missing_geometry(model: &Model, site: &mut Site<'_>) {
    for part in &model.parts {
        let has_opening = part.class == Class::Door
            && part
                .whole
                .is_some_and(|whole| !model.parts[whole].solid.triangles.is_empty());
        let needs_none =
            part.has_parts || has_opening || matches!(part.class, Class::Storey | Class::Opening);
        if part.solid.triangles.is_empty() && !needs_none {
            site.note(
                part,
                DrawingIssue::NoGeometry,
                None,
                part.class != Class::Railing,
            );
        }
    }
}

/// The storeys that have spaces or doors, lowest first.
fn levels<'a>(model: &'a Model, doors: &[doors::Door<'_>]) -> Result<Vec<Level<'a>>> {
    let mut storeys: Vec<(usize, &Part)> = model.of_class(Class::Storey).collect();
    if storeys.is_empty() {
        return Err(Error::new("the model has no storeys")
            .with_help("export it with its levels as IfcBuildingStorey"));
    }
    storeys.sort_by(|a, b| a.1.base.total_cmp(&b.1.base));
    let mut levels: Vec<Level<'a>> = storeys
        .iter()
        .map(|&(_, storey)| Level {
            storey,
            z: storey.base,
            spaces: Vec::new(),
        })
        .collect();
    for (_, space) in model
        .of_class(Class::Space)
        .filter(|(_, space)| !space.solid.triangles.is_empty())
    {
        let stated = storeys
            .iter()
            .position(|&(index, _)| space.whole == Some(index));
        let floor = stated.unwrap_or(floor_at(&levels, space.solid.heights().start));
        levels[floor].spaces.push(space);
    }
    // A storey's own height is often that of its bare slab, and its spaces stand on the finished floor.
    for level in levels.iter_mut().filter(|level| !level.spaces.is_empty()) {
        level.z = median(
            level
                .spaces
                .iter()
                .map(|space| space.solid.heights().start)
                .collect(),
        );
    }
    levels.sort_by(|a, b| a.z.total_cmp(&b.z));
    let with_doors: Vec<usize> = doors
        .iter()
        .map(|door| floor_at(&levels, door.foot))
        .collect();
    let kept = levels
        .into_iter()
        .enumerate()
        .filter(|(floor, level)| !level.spaces.is_empty() || with_doors.contains(floor));
    let kept: Vec<Level<'a>> = kept.map(|(_, level)| level).collect();
    if kept.is_empty() {
        return Err(Error::new("no storey of the model has spaces or doors")
            .with_help("export the architectural model, with its spaces"));
    }
    Ok(kept)
}

fn floor_at(levels: &[Level<'_>], foot: f64) -> usize {
    levels
        .iter()
        .rposition(|level| level.z - BELOW_FLOOR <= foot)
        .unwrap_or(0)
}

/// Of one value or more.
fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn centimetres(metres: f64) -> f64 {
    (100.0 * metres).round() / 100.0 + 0.0
}

impl Part {
    /// A space's number and name together.
    fn title(&self) -> String {
        if self.long_name.starts_with(&self.name) && !self.long_name.is_empty() {
            return self.long_name.clone();
        }
        format!("{} {}", self.name, self.long_name)
            .trim()
            .to_owned()
    }

    /// Revit names a thing `family:type:number`, of which the number is enough to find it.
    fn short_name(&self) -> &str {
        match self.name.rsplit_once(':') {
            Some((_, number))
                if !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                number
            }
            _ if self.name.is_empty() => &self.global_id,
            _ => &self.name,
        }
    }
}

impl Site<'_> {
    /// `spot` is a floor, and the points of the thing on it.
    fn note(
        &mut self,
        part: &Part,
        issue: DrawingIssue,
        spot: Option<(usize, &[Point])>,
        bears_on_time: bool,
    ) {
        let spot =
            spot.and_then(|(floor, points)| Some((floor, Bounds::of(points.iter().copied())?)));
        self.notes.push(Note {
            issue,
            name: part.title(),
            global_id: Some(part.global_id.clone()),
            spot,
            bears_on_time,
        });
    }

    /// Returns its index.
    fn add_element(
        &mut self,
        part: &Part,
        kind: ElementKind,
        floor: usize,
        points: &[Point],
    ) -> usize {
        let middle = Bounds::of(points.iter().copied())
            .map(|bounds| bounds.centre())
            .unwrap_or_default();
        self.elements.push(Element {
            kind,
            name: part.title(),
            global_id: part.global_id.clone(),
            floor: floor as u32,
            point: [middle.x, middle.y].map(centimetres),
            square_metres: None,
            people: None,
            width: None,
            length: None,
            height: None,
        });
        self.elements.len() - 1
    }
}
