//! Meshes the body of each element, and no other shape of it, such as the room that a door needs to swing.

use std::sync::Arc;

use ifc_lite_core::{AttributeValue, DecodedEntity, IfcType};
use ifc_lite_geometry::{GeometryRouter, Mesh};
use rustc_hash::FxHashMap;

use super::model::{Model, Role};
use super::records::Records;
use crate::base::{Error, Result};
use crate::geometry::Point;
use crate::geometry::polygon::RotatedRect;
use crate::read::cad::damaged;
use crate::read::cad::solid::{Shell, Solid, Vertex};
use crate::read::source::Sources;

/// The attribute of an element that has its shapes.
const REPRESENTATION: usize = 6;
/// The identifiers of shapes that are no body, and the types of those that have no volume.
const NO_BODY: [&str; 11] = [
    "annotation",
    "axis",
    "box",
    "clearance",
    "cog",
    "footprint",
    "lighting",
    "plan",
    "profile",
    "surveypoints",
    "boundingbox",
];
const FLAT: [&str; 8] = [
    "annotation2d",
    "boundingbox",
    "curve",
    "curve2d",
    "curve3d",
    "geometriccurveset",
    "point",
    "pointcloud",
];
/// A door fills its opening if its stated width is within so many metres of that of the opening.
const FILLS_WITHIN: f64 = 0.05;

pub(super) struct Mesher<'a, 'b> {
    records: &'a mut Records<'b>,
    router: GeometryRouter,
    /// It corrects the unit.
    stretch: f64,
    sources: &'a Sources<'a>,
}

impl<'a, 'b> Mesher<'a, 'b> {
    /// `stated` is the metres a unit that the file gives, and `scale` those that count.
    pub(super) fn new(
        records: &'a mut Records<'b>,
        stated: f64,
        scale: f64,
        sources: &'a Sources<'a>,
    ) -> Self {
        Self {
            records,
            // Without a frame of its own, a mesh that lies far from the origin loses centimetres to rounding.
            router: GeometryRouter::with_scale_and_local_frame(stated, true),
            stretch: scale / stated,
            sources,
        }
    }

    /// Openings are cut later and on pixels, which is far quicker than cutting solids.
    pub(super) fn add_bodies(
        mut self,
        model: &mut Model,
        entities: &[DecodedEntity],
    ) -> Result<()> {
        let mut bodies = Vec::new();
        for entity in entities {
            bodies.push(self.body_of(entity)?);
        }
        let entities = self.with_bodies_alone(entities, &bodies)?;
        // Doors come last, as the leaves and handles of one that fills its opening need no mesh.
        let mut order: Vec<usize> = (0..entities.len()).collect();
        order.sort_by_key(|&index| model.parts[index].role == Role::Door);
        for index in order {
            self.sources.budget.poll()?;
            let needs_none = fills_its_opening(model, index);
            let part = &mut model.parts[index];
            if matches!(part.role, Role::Building | Role::Storey | Role::Door)
                && let Ok(matrix) = self
                    .router
                    .resolve_scaled_placement(&entities[index], &mut self.records.decoder)
            {
                let axis = Point::new(matrix[0], matrix[1]);
                if axis.length() > 0.5 {
                    part.axis = axis * (1.0 / axis.length());
                }
                part.base = matrix[14] * self.stretch;
            }
            let is_bodiless = matches!(part.role, Role::Building | Role::Storey | Role::Immaterial);
            if is_bodiless || needs_none || part.is_ignored || bodies[index].is_empty() {
                continue;
            }
            let meshes = self
                .router
                .process_element_with_submeshes(&entities[index], &mut self.records.decoder);
            let mut shells = Vec::new();
            for item in meshes.iter().flat_map(|meshes| &meshes.sub_meshes) {
                if !item.mesh.indices.is_empty() {
                    shells.push(self.shell(&item.mesh, entities[index].id)?);
                }
            }
            part.is_misread = !self.router.take_unsupported_items().is_empty() || shells.is_empty();
            part.solid = Solid::new(shells);
        }
        Ok(())
    }

    /// The items of the shapes that are an element's body. If none is called that, any that has a volume is.
    fn body_of(&mut self, element: &DecodedEntity) -> Result<Vec<AttributeValue>> {
        let Some(shapes) = element.get_ref(REPRESENTATION) else {
            return Ok(Vec::new());
        };
        let (mut named, mut others) = (Vec::new(), Vec::new());
        for id in self.records.entity(shapes)?.get_refs(2).unwrap_or_default() {
            let shape = self.records.entity(id)?;
            let [identifier, kind] = [1, 2].map(|attribute| {
                shape
                    .get_string(attribute)
                    .unwrap_or_default()
                    .to_ascii_lowercase()
            });
            let items = shape.get_list(3).unwrap_or_default();
            if shape.ifc_type != IfcType::IfcShapeRepresentation || FLAT.contains(&kind.as_str()) {
                continue;
            }
            if identifier == "body" {
                named.extend_from_slice(items);
            } else if !NO_BODY.contains(&identifier.as_str()) {
                others.extend_from_slice(items);
            }
        }
        Ok(if named.is_empty() { others } else { named })
    }

    /// The router would mesh every shape that has a volume, and only in the wrapping that it expects. So each element
    /// is given new records, which hold its body and nothing else.
    fn with_bodies_alone(
        &mut self,
        elements: &[DecodedEntity],
        bodies: &[Vec<AttributeValue>],
    ) -> Result<Vec<DecodedEntity>> {
        let mut added = FxHashMap::default();
        let mut next_id = self.records.unused_id();
        if u64::from(next_id) + 2 * elements.len() as u64 >= u32::MAX.into() {
            return Err(Error::too_large(
                "the numbers of the model's records pass the limit of 4,000,000,000",
            ));
        }
        let mut add = |class: IfcType, attributes: Vec<AttributeValue>| {
            let id = next_id;
            next_id += 1;
            added.insert(id, Arc::new(DecodedEntity::new(id, class, attributes)));
            AttributeValue::EntityRef(id)
        };
        let text = |text: &str| AttributeValue::String(text.to_owned());
        let mut changed = Vec::new();
        for (element, items) in elements.iter().zip(bodies) {
            let mut attributes = element.attributes.to_vec();
            if !items.is_empty() {
                let shape = vec![
                    AttributeValue::Null,
                    text("Body"),
                    text("SolidModel"),
                    AttributeValue::List(items.clone()),
                ];
                let shapes =
                    AttributeValue::List(vec![add(IfcType::IfcShapeRepresentation, shape)]);
                attributes[REPRESENTATION] = add(
                    IfcType::IfcProductDefinitionShape,
                    vec![AttributeValue::Null, AttributeValue::Null, shapes],
                );
            }
            changed.push(DecodedEntity::new(
                element.id,
                element.ifc_type.clone(),
                attributes,
            ));
        }
        self.records.decoder.inject_shared_cache(&added);
        Ok(changed)
    }

    fn shell(&self, mesh: &Mesh, record: u32) -> Result<Shell> {
        let vertex = |own: &[f32; 3]| {
            let [x, y, z] =
                [0, 1, 2].map(|axis| (mesh.origin[axis] + f64::from(own[axis])) * self.stretch);
            Vertex {
                point: Point::new(x, y),
                z,
            }
        };
        let vertices: Vec<Vertex> = mesh.positions.as_chunks().0.iter().map(vertex).collect();
        let is_finite = vertices
            .iter()
            .all(|vertex| (vertex.point.x + vertex.point.y + vertex.z).is_finite());
        if !is_finite
            || mesh
                .indices
                .iter()
                .any(|&index| index as usize >= vertices.len())
        {
            return Err(damaged(format!(
                "the geometry of its record #{record} has a number that is not finite"
            )));
        }
        let shell = Shell::new(vertices, mesh.indices.as_chunks().0.to_vec());
        self.sources.reserve(shell.bytes())?;
        Ok(shell)
    }
}

/// Whether it is a door that has an opening of its own size to itself.
fn fills_its_opening(model: &Model, index: usize) -> bool {
    let door = &model.parts[index];
    let Some(opening) = door
        .host
        .map(|host| &model.parts[host])
        .filter(|_| door.role == Role::Door)
    else {
        return false;
    };
    let fits = |width: f64| {
        let hole = RotatedRect::round(&opening.solid.points());
        [hole.length, hole.breadth]
            .iter()
            .any(|side| (side - width).abs() <= FILLS_WITHIN)
    };
    opening.guests.len() == 1
        && !opening.solid.is_empty()
        && door.properties.overall_width.is_some_and(fits)
}
