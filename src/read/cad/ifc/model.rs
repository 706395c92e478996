//! The elements of an IFC model that bear on a walk, with their geometry and how they belong together.

use ifc_lite_core::{AttributeValue, DecodedEntity, EntityDecoder};
use ifc_lite_geometry::GeometryRouter;
use rustc_hash::FxHashMap;

use super::file;
use super::solid::{Solid, Vertex};
use crate::base::{Error, Result};
use crate::geometry::{Bounds, Point};
use crate::read::amendments::Unit;
use crate::read::cad::{damaged, units};
use crate::read::source::Sources;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Storey,
    Space,
    /// All that nobody walks through: walls, columns, windows, the panels and posts of a curtain wall.
    Wall,
    Railing,
    Slab,
    Opening,
    Door,
    Stair,
    Flight,
}

impl Class {
    fn of(keyword: &str) -> Option<Self> {
        let keyword = keyword.to_ascii_uppercase();
        let plain = keyword
            .trim_end_matches("STANDARDCASE")
            .trim_end_matches("ELEMENTEDCASE");
        Some(match plain {
            "IFCBUILDINGSTOREY" => Self::Storey,
            "IFCSPACE" => Self::Space,
            "IFCWALL" | "IFCCOLUMN" | "IFCWINDOW" | "IFCCURTAINWALL" | "IFCPLATE" | "IFCMEMBER"
            | "IFCCHIMNEY" => Self::Wall,
            "IFCRAILING" => Self::Railing,
            "IFCSLAB" | "IFCRAMPFLIGHT" => Self::Slab,
            "IFCOPENING" | "IFCOPENINGELEMENT" => Self::Opening,
            "IFCDOOR" => Self::Door,
            "IFCSTAIR" => Self::Stair,
            "IFCSTAIRFLIGHT" => Self::Flight,
            _ => return None,
        })
    }
}

pub(super) struct Part {
    pub class: Class,
    pub global_id: String,
    pub name: String,
    /// For a space, whose `name` is mostly its number.
    pub long_name: String,
    /// It is empty for a whole that has parts, and for a door that has an opening.
    pub solid: Solid,
    /// Its own x axis, along which a door is wide, and the height of its own origin.
    pub axis: Point,
    pub base: f64,
    /// What the model says of a door or a space.
    pub is_external: Option<bool>,
    /// The `OverallWidth` of a door, or the `Elevation` of a storey, in metres.
    pub stated_length: Option<f64>,
    /// The storey of a space, the stair of a flight, the wall or slab of an opening, the opening of a door or window.
    pub whole: Option<usize>,
    pub has_parts: bool,
}

pub(in crate::read::cad) struct Model {
    pub(super) parts: Vec<Part>,
}

struct Reader<'a> {
    decoder: EntityDecoder<'a>,
    parts: Vec<Part>,
    /// The index of the part that each record is.
    indices: FxHashMap<u32, usize>,
}

impl Model {
    /// Also returns the bounds of its walls and spaces.
    pub(in crate::read::cad) fn read(
        bytes: &[u8],
        unit: Option<Unit>,
        sources: &Sources<'_>,
    ) -> Result<(Self, Bounds)> {
        let text = file::unpack(bytes, sources)?;
        let (records, index) = file::records(&text, sources)?;
        let mut reader = Reader {
            decoder: EntityDecoder::with_index(&*text, index),
            parts: Vec::new(),
            indices: FxHashMap::default(),
        };
        let stated = reader.decoder.length_unit_scale();
        let scale = unit.map_or(stated, Unit::metres);
        // Without a frame of its own, a mesh that lies far from the origin loses centimetres to rounding.
        let router = GeometryRouter::with_scale_and_local_frame(stated, true);
        let mut entities = Vec::new();
        for &(id, keyword) in &records {
            if let Some(class) = Class::of(keyword) {
                entities.push(reader.add_part(id, class, scale)?);
            }
        }
        for &(id, keyword) in &records {
            reader.follow_relation(id, keyword)?;
            sources.budget.step()?;
        }
        // Doors come last, as the leaves and handles of one that has an opening need no mesh.
        let mut order: Vec<usize> = (0..entities.len()).collect();
        order.sort_by_key(|&index| reader.parts[index].class == Class::Door);
        for index in order {
            reader.add_geometry(index, &entities[index], &router, scale / stated, sources)?;
        }

        let model = Self {
            parts: reader.parts,
        };
        let points = model
            .of_class(Class::Wall)
            .chain(model.of_class(Class::Space))
            .flat_map(|(_, part)| part.solid.points());
        let Some(bounds) = Bounds::of(points) else {
            return Err(Error::new("the model has no walls or spaces with geometry")
                .with_help("export the architectural model, with its spaces"));
        };
        units::settle(bounds.size().x.max(bounds.size().y) / scale, stated, unit)?;
        Ok((model, bounds))
    }

    pub(super) fn of_class(&self, class: Class) -> impl Iterator<Item = (usize, &Part)> {
        self.parts
            .iter()
            .enumerate()
            .filter(move |(_, part)| part.class == class)
    }

    pub(super) fn is_in_stair(&self, part: &Part) -> bool {
        part.whole
            .is_some_and(|whole| self.parts[whole].class == Class::Stair)
    }
}

/// The attributes are counted as the schema has them. Those used here are the same in IFC 2x3 and IFC 4.
impl Reader<'_> {
    fn entity(&mut self, id: u32) -> Result<DecodedEntity> {
        self.decoder
            .decode_by_id(id)
            .map_err(|cause| damaged(format!("its record #{id} cannot be read")).caused_by(cause))
    }

    fn add_part(&mut self, id: u32, class: Class, scale: f64) -> Result<DecodedEntity> {
        let entity = self.entity(id)?;
        let text = |attribute: usize| {
            entity
                .get_string(attribute)
                .unwrap_or_default()
                .trim()
                .to_owned()
        };
        let is_space = class == Class::Space;
        let is_outdoors =
            is_space && entity.get(9).and_then(AttributeValue::as_enum) == Some("EXTERNAL");
        self.indices.insert(id, self.parts.len());
        self.parts.push(Part {
            class,
            global_id: text(0),
            name: text(2),
            long_name: if is_space { text(7) } else { String::new() },
            solid: Solid::default(),
            axis: Point::new(1.0, 0.0),
            base: 0.0,
            is_external: is_outdoors.then_some(true),
            stated_length: entity.get_float(9).map(|length| length * scale),
            whole: None,
            has_parts: false,
        });
        Ok(entity)
    }

    fn follow_relation(&mut self, id: u32, keyword: &str) -> Result<()> {
        let is = |name: &str| keyword.eq_ignore_ascii_case(name);
        if is("IFCRELAGGREGATES") || is("IFCRELVOIDSELEMENT") || is("IFCRELFILLSELEMENT") {
            let relation = self.entity(id)?;
            let whole = relation
                .get_ref(4)
                .and_then(|id| self.indices.get(&id))
                .copied();
            for part in self.parts_in(&relation, 5) {
                self.parts[part].whole = whole.or(self.parts[part].whole);
            }
            if let Some(whole) = whole.filter(|_| is("IFCRELAGGREGATES")) {
                self.parts[whole].has_parts = true;
            }
        } else if is("IFCRELDEFINESBYPROPERTIES") {
            let relation = self.entity(id)?;
            let mut parts = self.parts_in(&relation, 4);
            parts.retain(|&part| matches!(self.parts[part].class, Class::Door | Class::Space));
            if let Some(set) = relation.get_ref(5).filter(|_| !parts.is_empty())
                && let Some(is_external) = self.is_external(set)?
            {
                for part in parts {
                    self.parts[part].is_external = Some(is_external);
                }
            }
        }
        Ok(())
    }

    /// The parts that an attribute refers to, one or a list.
    fn parts_in(&self, relation: &DecodedEntity, attribute: usize) -> Vec<usize> {
        let ids = relation
            .get_refs(attribute)
            .into_iter()
            .flatten()
            .chain(relation.get_ref(attribute));
        ids.filter_map(|id| self.indices.get(&id).copied())
            .collect()
    }

    fn is_external(&mut self, property_set: u32) -> Result<Option<bool>> {
        for id in self.entity(property_set)?.get_refs(4).unwrap_or_default() {
            let property = self.entity(id)?;
            if property.get_string(0) == Some("IsExternal") {
                return Ok(match property.get(2).and_then(AttributeValue::as_enum) {
                    Some("T") => Some(true),
                    Some("F") => Some(false),
                    _ => None,
                });
            }
        }
        Ok(None)
    }

    /// Openings are cut later and on the plan, which is far quicker than cutting solids. `stretch` corrects the unit.
    fn add_geometry(
        &mut self,
        index: usize,
        entity: &DecodedEntity,
        router: &GeometryRouter,
        stretch: f64,
        sources: &Sources<'_>,
    ) -> Result<()> {
        sources.budget.poll()?;
        let has_opening = self.parts[index].whole.is_some_and(|whole| {
            self.parts[whole].class == Class::Opening
                && !self.parts[whole].solid.triangles.is_empty()
        });
        let part = &mut self.parts[index];
        if let Ok(matrix) = router.resolve_scaled_placement(entity, &mut self.decoder) {
            let axis = Point::new(matrix[0], matrix[1]);
            if axis.length() > 0.5 {
                part.axis = axis * (1.0 / axis.length());
            }
            part.base = matrix[14] * stretch;
        }
        if part.class == Class::Storey || (part.class == Class::Door && has_opening) {
            return Ok(());
        }
        // An element that cannot be meshed is left empty, and the audit names it.
        for mesh in router
            .process_element_parts(entity, &mut self.decoder)
            .unwrap_or_default()
        {
            sources.reserve(size_of::<Vertex>() * mesh.indices.len())?;
            let vertex = |index: u32| {
                let own = mesh
                    .positions
                    .get(3 * index as usize..)?
                    .first_chunk::<3>()?;
                let [x, y, z] =
                    [0, 1, 2].map(|axis| (mesh.origin[axis] + f64::from(own[axis])) * stretch);
                (x + y + z).is_finite().then_some(Vertex {
                    point: Point::new(x, y),
                    z,
                })
            };
            for &[a, b, c] in mesh.indices.as_chunks::<3>().0 {
                let (Some(a), Some(b), Some(c)) = (vertex(a), vertex(b), vertex(c)) else {
                    return Err(damaged(format!(
                        "the geometry of its record #{} has a number that is not finite",
                        entity.id
                    )));
                };
                part.solid.triangles.push([a, b, c]);
            }
        }
        Ok(())
    }
}
