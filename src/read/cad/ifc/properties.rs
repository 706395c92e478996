//! What a model states of its doors, spaces and storeys: in their own attributes, and in the standard property sets.

use ifc_lite_core::{AttributeValue, DecodedEntity, IfcType};

use super::model::Role;
use super::records::Records;
use crate::base::Result;

/// Lengths are in metres.
#[derive(Clone, Default)]
pub(super) struct Properties {
    /// Its `PredefinedType`.
    pub kind: Option<String>,
    /// The `OperationType` of a door.
    pub operation: Option<String>,
    pub overall_width: Option<f64>,
    pub clear_width: Option<f64>,
    /// The thickness of a door's lining, at each side.
    pub lining: Option<f64>,
    /// The share of a door's width that does not open.
    pub fixed_share: Option<f64>,
    pub is_external: Option<bool>,
    pub is_fire_exit: Option<bool>,
    pub occupancy: Option<u32>,
    /// The `Elevation` of a storey.
    pub elevation: Option<f64>,
}

/// The value of an enumeration, unless it says nothing.
fn word(value: Option<&AttributeValue>) -> Option<String> {
    let word = value?.as_enum()?.to_ascii_uppercase();
    (word != "NOTDEFINED").then_some(word)
}

fn truth(value: Option<&AttributeValue>) -> Option<bool> {
    match word(value)?.as_str() {
        "T" | "TRUE" => Some(true),
        "F" | "FALSE" => Some(false),
        _ => None,
    }
}

/// Exporters write 0 for a figure that nobody has filled in.
fn positive(value: Option<&AttributeValue>) -> Option<f64> {
    value?
        .as_float()
        .filter(|&number| number > 0.0 && number.is_finite())
}

/// The attributes are counted as the schemas have them.
impl Properties {
    /// Those among the attributes of an element. `scale` is metres a unit.
    pub(super) fn of_element(entity: &DecodedEntity, scale: f64) -> Self {
        let mut own = Self::default();
        match Role::of(entity.ifc_type.clone(), "") {
            Role::Storey => own.elevation = entity.get_float(9).map(|length| length * scale),
            Role::Door => {
                own.overall_width = positive(entity.get(9)).map(|length| length * scale);
                own.kind = word(entity.get(10));
                own.operation = word(entity.get(11));
            }
            Role::Space => {
                own.kind = word(entity.get(9));
                own.is_external = (own.kind.as_deref() == Some("EXTERNAL")).then_some(true);
            }
            _ => own.kind = word(entity.get(8)),
        }
        own
    }

    /// Those of a type, with its property sets.
    pub(super) fn of_type(id: u32, records: &mut Records<'_>, scale: f64) -> Result<Self> {
        let entity = records.entity(id)?;
        let mut own = Self::default();
        match records.keyword(id).as_str() {
            "IFCDOORSTYLE" => own.operation = word(entity.get(8)),
            "IFCDOORTYPE" => {
                own.kind = word(entity.get(9));
                own.operation = word(entity.get(10));
            }
            "IFCFURNITURETYPE" => own.kind = word(entity.get(10)),
            _ => own.kind = word(entity.get(9)),
        }
        for set in entity.get_refs(5).unwrap_or_default() {
            own.add_set(set, records, scale)?;
        }
        Ok(own)
    }

    pub(super) fn add_set(&mut self, id: u32, records: &mut Records<'_>, scale: f64) -> Result<()> {
        let set = records.entity(id)?;
        match set.ifc_type {
            IfcType::IfcDoorLiningProperties => {
                self.lining = positive(set.get(5)).map(|length| length * scale)
            }
            IfcType::IfcDoorPanelProperties
                if word(set.get(5)).as_deref() == Some("FIXEDPANEL") =>
            {
                let share = positive(set.get(6)).filter(|&share| share <= 1.0);
                self.fixed_share = Some(self.fixed_share.unwrap_or(0.0) + share.unwrap_or(0.5));
            }
            // A program's own sets use the same words for other things.
            IfcType::IfcPropertySet
                if set
                    .get_string(2)
                    .is_some_and(|name| name.to_ascii_lowercase().starts_with("pset_")) =>
            {
                for property in set.get_refs(4).unwrap_or_default() {
                    self.add_property(&records.entity(property)?, scale);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add_property(&mut self, property: &DecodedEntity, scale: f64) {
        let value = property.get(2);
        match property.get_string(0).unwrap_or_default() {
            "IsExternal" => self.is_external = truth(value).or(self.is_external),
            "FireExit" => self.is_fire_exit = truth(value),
            "ClearWidth" => self.clear_width = positive(value).map(|length| length * scale),
            "OccupancyNumber" => {
                self.occupancy = positive(value).map(|people| people.ceil() as u32)
            }
            _ => {}
        }
    }

    /// Takes from its type what a thing does not say itself.
    pub(super) fn inherit(&mut self, of_type: &Self) {
        let own = std::mem::take(self);
        *self = Self {
            kind: own.kind.or(of_type.kind.clone()),
            operation: own.operation.or(of_type.operation.clone()),
            clear_width: own.clear_width.or(of_type.clear_width),
            lining: own.lining.or(of_type.lining),
            fixed_share: own.fixed_share.or(of_type.fixed_share),
            is_external: own.is_external.or(of_type.is_external),
            is_fire_exit: own.is_fire_exit.or(of_type.is_fire_exit),
            occupancy: own.occupancy.or(of_type.occupancy),
            ..own
        };
    }
}
