//! Reads the records of an IFC file into parts, with their relations and properties.

use ifc_lite_core::{DecodedEntity, EntityDecoder, IfcType, ifc_type_from_keyword};
use rustc_hash::FxHashMap;

use super::bodies::Mesher;
use super::file;
use super::model::{Matter, Model, Part, Role};
use super::properties::Properties;
use crate::base::{Error, Result};
use crate::geometry::{Bounds, Point};
use crate::read::cad::site::NamePattern;
use crate::read::cad::solid::Solid;
use crate::read::cad::{damaged, units};
use crate::read::source::Sources;

/// What a scenario says about how to read a model.
#[derive(Clone, Default, PartialEq)]
pub(in crate::read::cad) struct Choices {
    /// Metres a unit, in place of what the file says.
    pub scale: Option<f64>,
    /// Patterns of the names and classes to ignore.
    pub ignore: Vec<String>,
}

pub(super) struct Records<'a> {
    pub decoder: EntityDecoder<'a>,
    /// Each record's number and keyword, in the order of the numbers.
    listed: Vec<file::Listed<'a>>,
}

impl Records<'_> {
    pub(super) fn entity(&mut self, id: u32) -> Result<DecodedEntity> {
        self.decoder
            .decode_by_id(id)
            .map_err(|cause| damaged(format!("its record #{id} cannot be read")).caused_by(cause))
    }

    /// As the file has it. The decoder knows a class of an older schema by its successor.
    pub(super) fn keyword(&self, id: u32) -> String {
        let index = self.listed.binary_search_by_key(&id, |&(id, _)| id);
        index
            .map(|index| self.listed[index].1.to_ascii_uppercase())
            .unwrap_or_default()
    }

    /// The number after that of the last record.
    pub(super) fn unused_id(&self) -> u32 {
        self.listed
            .last()
            .map_or(1, |&(id, _)| id.saturating_add(1))
    }
}

struct Reader<'a> {
    records: Records<'a>,
    scale: f64,
    parts: Vec<Part>,
    entities: Vec<DecodedEntity>,
    /// The index of the part that each record is.
    indices: FxHashMap<u32, usize>,
}

impl Model {
    /// Also returns the bounds of the building.
    pub(in crate::read::cad) fn read(
        bytes: &[u8],
        choices: &Choices,
        sources: &Sources<'_>,
    ) -> Result<(Self, Bounds)> {
        let text = file::unpack(bytes, sources)?;
        let (mut listed, index) = file::records(&text, sources)?;
        listed.sort_unstable_by_key(|&(id, _)| id);
        let mut decoder = EntityDecoder::with_index(&*text, index);
        let stated = decoder.length_unit_scale();
        let mut reader = Reader {
            records: Records { decoder, listed },
            scale: choices.scale.unwrap_or(stated),
            parts: Vec::new(),
            entities: Vec::new(),
            indices: FxHashMap::default(),
        };
        reader.read_parts(sources)?;
        let Reader {
            mut records,
            scale,
            parts,
            entities,
            ..
        } = reader;
        let mut model = Self { parts };
        model.pass_roles_on();
        model.ignore(&choices.ignore);
        Mesher::new(&mut records, stated, scale, sources).add_bodies(&mut model, &entities)?;

        let Some(bounds) = model.bounds() else {
            return Err(Error::new("the model has no element with a body")
                .with_help("export the architectural model, with its spaces"));
        };
        if choices.scale.is_none() {
            let doors = model
                .parts
                .iter()
                .filter_map(|part| part.properties.overall_width);
            let evidence = units::Evidence {
                length: bounds.size().x.max(bounds.size().y) / scale,
                doors: doors.map(|width| width / scale).collect(),
                ..units::Evidence::default()
            };
            units::question(stated, &evidence)?;
        }
        Ok((model, bounds))
    }

    /// The bars of a railing are railing, the landings of a stair are stair, and the leaves of a door are no obstacle.
    fn pass_roles_on(&mut self) {
        for index in 0..self.parts.len() {
            let mut wholes = self
                .lineage(index)
                .skip(1)
                .map(|whole| self.parts[whole].role);
            let telling = wholes.find(|&role| role != Role::Matter(Matter::Other));
            drop(wholes);
            self.parts[index].role = match (self.parts[index].role, telling) {
                (Role::Matter(_), Some(Role::Door)) => Role::Immaterial,
                (Role::Matter(Matter::Other), Some(Role::Matter(matter))) => Role::Matter(matter),
                (own, _) => own,
            };
        }
    }

    /// The parts of what is ignored go with it.
    fn ignore(&mut self, patterns: &[String]) {
        let patterns: Vec<NamePattern<'_>> = patterns
            .iter()
            .map(|pattern| NamePattern::new(pattern))
            .collect();
        let is_named = |part: &Part| patterns.iter().any(|pattern| part.fits(pattern));
        let is_named: Vec<bool> = self.parts.iter().map(is_named).collect();
        for index in 0..self.parts.len() {
            let is_ignored = is_named[index] || is_named[self.assembly(index)];
            self.parts[index].is_ignored = is_ignored;
        }
    }
}

impl Part {
    /// Whether a pattern of `ignore` is for it. A class stands for its subclasses too.
    pub(super) fn fits(&self, pattern: &NamePattern<'_>) -> bool {
        let names = [&self.name, &self.long_name, &self.global_id];
        let classes =
            std::iter::successors(Some(ifc_type_from_keyword(&self.class)), IfcType::parent);
        !matches!(self.role, Role::Building | Role::Storey)
            && (names
                .iter()
                .any(|name| !name.is_empty() && pattern.fits(name))
                || pattern.fits(self.short_name())
                || pattern.fits(&self.class)
                || (!pattern.has_a_star()
                    && classes.into_iter().any(|class| pattern.fits(class.name()))))
    }
}

/// The attributes are counted as the schemas have them. Those used here are the same in all.
impl Reader<'_> {
    fn read_parts(&mut self, sources: &Sources<'_>) -> Result<()> {
        let mut classes: FxHashMap<&str, (IfcType, bool)> = FxHashMap::default();
        let mut relations = Vec::new();
        for index in 0..self.records.listed.len() {
            sources.budget.spend(8)?;
            let (id, keyword) = self.records.listed[index];
            let (class, is_product) = classes.entry(keyword).or_insert_with(|| {
                let class = ifc_type_from_keyword(keyword);
                let is_product = class.is_subtype_of(IfcType::IfcProduct);
                (class, is_product)
            });
            match class {
                _ if *is_product => self.add_part(id, class.clone(), sources)?,
                // A class of a later schema, or of a program's own, is still in the way.
                IfcType::Unknown(_) if self.has_shapes(id)? => {
                    self.add_part(id, IfcType::IfcBuildingElementProxy, sources)?
                }
                IfcType::IfcRelAggregates
                | IfcType::IfcRelVoidsElement
                | IfcType::IfcRelFillsElement
                | IfcType::IfcRelDefinesByProperties
                | IfcType::IfcRelDefinesByType => {
                    relations.push((*class == IfcType::IfcRelDefinesByType, id))
                }
                _ => {}
            }
        }
        // Types come last, as they only give what a thing does not say itself.
        relations.sort_unstable();
        for (_, id) in relations {
            sources.budget.step()?;
            self.follow_relation(id)?;
        }
        for (part, entity) in self.parts.iter_mut().zip(&self.entities) {
            part.role = Role::of(
                entity.ifc_type.clone(),
                part.properties.kind.as_deref().unwrap_or_default(),
            );
        }
        Ok(())
    }

    fn has_shapes(&mut self, id: u32) -> Result<bool> {
        let shapes = self.records.entity(id)?.get_ref(6);
        Ok(
            shapes
                .is_some_and(|shapes| self.records.keyword(shapes) == "IFCPRODUCTDEFINITIONSHAPE"),
        )
    }

    fn add_part(&mut self, id: u32, class: IfcType, sources: &Sources<'_>) -> Result<()> {
        sources.reserve(2 * size_of::<Part>())?;
        let entity = self.records.entity(id)?;
        let text = |attribute: usize| {
            entity
                .get_string(attribute)
                .unwrap_or_default()
                .trim()
                .to_owned()
        };
        let role = Role::of(class.clone(), "");
        self.indices.insert(id, self.parts.len());
        self.parts.push(Part {
            role,
            class: class.name().to_owned(),
            global_id: text(0),
            name: text(2),
            long_name: if role == Role::Space {
                text(7)
            } else {
                String::new()
            },
            properties: Properties::of_element(&entity, self.scale),
            solid: Solid::default(),
            is_ignored: false,
            is_misread: false,
            axis: Point::new(1.0, 0.0),
            base: 0.0,
            whole: None,
            parts: Vec::new(),
            host: None,
            guests: Vec::new(),
        });
        self.entities.push(DecodedEntity {
            ifc_type: class,
            ..entity
        });
        Ok(())
    }

    fn follow_relation(&mut self, id: u32) -> Result<()> {
        let relation = self.records.entity(id)?;
        let (firsts, seconds) = (self.parts_in(&relation, 4), self.parts_in(&relation, 5));
        match (&relation.ifc_type, firsts.first()) {
            (IfcType::IfcRelAggregates, Some(&whole)) => {
                for part in seconds {
                    self.parts[part].whole = Some(whole);
                    self.parts[whole].parts.push(part);
                }
            }
            (IfcType::IfcRelVoidsElement | IfcType::IfcRelFillsElement, Some(&host)) => {
                for part in seconds {
                    self.parts[part].host = Some(host);
                    self.parts[host].guests.push(part);
                }
            }
            (IfcType::IfcRelDefinesByProperties, _) => {
                for part in firsts {
                    if matches!(self.parts[part].role, Role::Door | Role::Space) {
                        for set in ids_in(&relation, 5) {
                            self.parts[part].properties.add_set(
                                set,
                                &mut self.records,
                                self.scale,
                            )?;
                        }
                    }
                }
            }
            (IfcType::IfcRelDefinesByType, Some(_)) => {
                for id in ids_in(&relation, 5) {
                    let of_type = Properties::of_type(id, &mut self.records, self.scale)?;
                    for &part in &firsts {
                        self.parts[part].properties.inherit(&of_type);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn parts_in(&self, relation: &DecodedEntity, attribute: usize) -> Vec<usize> {
        let ids = ids_in(relation, attribute);
        ids.iter()
            .filter_map(|id| self.indices.get(id).copied())
            .collect()
    }
}

/// The records that an attribute refers to, one or a list.
fn ids_in(entity: &DecodedEntity, attribute: usize) -> Vec<u32> {
    let list = entity.get_refs(attribute).into_iter().flatten();
    list.chain(entity.get_ref(attribute)).collect()
}
