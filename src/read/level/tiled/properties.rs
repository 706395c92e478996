//! Turns Tiled's properties into fields, with the defaults and enums that a project defines.

use crate::base::text::thousands;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use serde::Deserialize;

use super::document::Property;
use super::xml::MAX_DEPTH;
use crate::base::{Error, Result};
use crate::read::level::{Fields, Traits, Value, plain_values};
use crate::read::source::Sources;

/// Classes whose members are classes multiply. These are the limits on the fields that the properties of one thing
/// come to, and on those of a whole map.
const MAX_FIELDS_A_THING: u64 = 10_000;
const MAX_FIELDS: u64 = 4_000_000;

/// A class or an enum of a project.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PropertyType {
    name: String,
    /// A file of object types has another word for them.
    #[serde(alias = "properties")]
    members: Vec<Property>,
    storage_type: String,
    values: Vec<String>,
    values_as_flags: bool,
}

pub(super) struct FieldMaker<'a> {
    pub types: &'a [PropertyType],
    pub sources: &'a Sources<'a>,
    /// The classes that properties have and the project lacks.
    pub unknown_classes: RefCell<BTreeSet<String>>,
    /// The fields made so far, and those of them that are of earlier things.
    pub made: Cell<u64>,
    pub made_earlier: Cell<u64>,
}

impl FieldMaker<'_> {
    fn type_named(&self, name: &str) -> Option<&PropertyType> {
        self.types
            .iter()
            .find(|known| !name.is_empty() && known.name == name)
    }

    /// The defaults of the class of an object, a tile or a layer.
    pub(super) fn add_defaults(&self, class: &str, fields: &mut Fields) -> Result<()> {
        self.sources.budget.spend(self.types.len())?;
        let members = self
            .type_named(class)
            .map_or(&[][..], |class| &class.members);
        self.add(members, fields)
    }

    /// Later properties override earlier ones. The members of a class become `name.member`.
    pub(super) fn add(&self, properties: &[Property], fields: &mut Fields) -> Result<()> {
        self.made_earlier.set(self.made.get());
        for property in properties {
            self.add_as(&property.name, property, fields, 0)?;
        }
        Ok(())
    }

    /// Counts the memory of fields that are copied from a layer.
    pub(super) fn copy(&self, fields: &Fields) -> Result<Fields> {
        self.made_earlier.set(self.made.get());
        self.count(fields.len())?;
        Ok(fields.clone())
    }

    fn count(&self, fields: usize) -> Result<()> {
        let made = self.made.get() + fields as u64;
        self.made.set(made);
        let passed = |limit: u64, scope: &str| {
            let limit = thousands(limit);
            Err(Error::too_large(format!(
                "the properties of {scope} pass the limit of {limit} fields, with their classes written out"
            )))
        };
        if made - self.made_earlier.get() > MAX_FIELDS_A_THING {
            return passed(MAX_FIELDS_A_THING, "one tile, object or layer");
        }
        if made > MAX_FIELDS {
            return passed(MAX_FIELDS, "the map");
        }
        self.sources.reserve(Traits::BYTES_A_FIELD * fields)?;
        Ok(self.sources.budget.steps(fields + self.types.len())?)
    }

    fn add_as(
        &self,
        name: &str,
        property: &Property,
        fields: &mut Fields,
        depth: usize,
    ) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(Error::too_large(format!(
                "classes nest deeper than the limit of {MAX_DEPTH}"
            )));
        }
        self.count(1)?;
        if property.kind == "class" || property.value.is_object() {
            self.add_members(name, property, fields, depth)
        } else if property.kind == "list" || property.value.is_array() {
            self.add_items(name, property, fields, depth)
        } else {
            fields.insert(name.to_owned(), self.values_of(property));
            Ok(())
        }
    }

    fn add_members(
        &self,
        name: &str,
        property: &Property,
        fields: &mut Fields,
        depth: usize,
    ) -> Result<()> {
        let class = self.type_named(&property.propertytype);
        if class.is_none() && !property.propertytype.is_empty() {
            self.unknown_classes
                .borrow_mut()
                .insert(property.propertytype.clone());
        }
        let defaults = class.map_or(&[][..], |class| &class.members);
        // What is there comes from a tile, a template or an outer class, and goes before this class's own defaults.
        let mut missing = Fields::new();
        for member in defaults {
            self.add_as(
                &format!("{name}.{}", member.name),
                member,
                &mut missing,
                depth + 1,
            )?;
        }
        for (field, values) in missing {
            fields.entry(field).or_insert(values);
        }
        for member in &property.parts {
            self.add_as(
                &format!("{name}.{}", member.name),
                member,
                fields,
                depth + 1,
            )?;
        }
        // JSON gives a member's value alone, and its class has its type.
        for (member, value) in property.value.as_object().into_iter().flatten() {
            let declared = defaults.iter().find(|declared| declared.name == *member);
            let typed = Property {
                value: value.clone(),
                ..declared.cloned().unwrap_or_default()
            };
            self.add_as(&format!("{name}.{member}"), &typed, fields, depth + 1)?;
        }
        Ok(())
    }

    /// The values of all the items go into one field or, for a list of classes, into one for each member.
    fn add_items(
        &self,
        name: &str,
        property: &Property,
        fields: &mut Fields,
        depth: usize,
    ) -> Result<()> {
        let mut items = property.parts.clone();
        for item in property.value.as_array().into_iter().flatten() {
            let typed = item
                .get("value")
                .and_then(|_| Property::deserialize(item).ok());
            items.push(typed.unwrap_or_else(|| Property {
                value: item.clone(),
                ..Property::default()
            }));
        }
        let mut all = Fields::from([(name.to_owned(), Vec::new())]);
        for item in &items {
            let mut one = Fields::new();
            self.add_as(name, item, &mut one, depth + 1)?;
            for (field, values) in one {
                all.entry(field).or_default().extend(values);
            }
        }
        fields.extend(all);
        Ok(())
    }

    fn values_of(&self, property: &Property) -> Vec<Value> {
        let values = plain_values(&property.value);
        let Some(text) = values.first().map(Value::text) else {
            return values;
        };
        if let Some(names) = self
            .type_named(&property.propertytype)
            .and_then(|known| known.names_of(&text))
        {
            return vec![Value::Enum {
                number: text,
                names,
            }];
        }
        match property.kind.as_str() {
            // Object 0 is none.
            "object" if text == "0" => Vec::new(),
            "object" => vec![Value::Reference(text)],
            "" if property.value.is_u64() => vec![Value::Untyped(text)],
            _ => values,
        }
    }
}

impl PropertyType {
    pub(super) fn class(name: String, members: Vec<Property>) -> Self {
        Self {
            name,
            members,
            ..Self::default()
        }
    }

    /// What a number of this enum stands for, with commas between flags.
    fn names_of(&self, number: &str) -> Option<String> {
        let number: usize = number.parse().ok().filter(|_| self.storage_type == "int")?;
        if !self.values_as_flags {
            return self.values.get(number).cloned();
        }
        let flags = self.values.iter().zip(0..usize::BITS);
        let set: Vec<&str> = flags
            .filter(|&(_, bit)| number >> bit & 1 == 1)
            .map(|(name, _)| name.as_str())
            .collect();
        Some(set.join(","))
    }
}
