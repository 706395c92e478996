//! The elements of an IFC model: what each is for a walker, its body, and how they belong together.

use ifc_lite_core::IfcType;

use super::properties::Properties;
use crate::geometry::{Bounds, Point};
use crate::read::cad::solid::Solid;

/// An element within so many metres of the building is part of it. Of a huge one, so many metres round it are read.
const NEAR: f64 = 2.0;
const SURROUNDINGS: f64 = 30.0;
/// Of a thing that is no higher than so many metres, only so many round the rest are read.
const FLAT: f64 = 0.6;
const PAVEMENT: f64 = 2.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Building,
    Storey,
    Space,
    Door,
    Opening,
    /// It only shows where the ground is. Models often have it run through their cellars.
    Terrain,
    /// It is a thought, such as a grid, a zone or a load.
    Immaterial,
    /// All else blocks, whatever its class.
    Matter(Matter),
}

/// The model's word for some matter. It never makes that any less solid.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Matter {
    Wall,
    Stair,
    Ramp,
    Railing,
    Furniture,
    /// A lift or an escalator, which carries nobody in a fire.
    Machine,
    Other,
}

impl Role {
    /// `kind` is its `PredefinedType`.
    pub(super) fn of(class: IfcType, kind: &str) -> Self {
        use IfcType::*;
        let is = |parents: &[IfcType]| {
            parents
                .iter()
                .any(|parent| class.is_subtype_of(parent.clone()))
        };
        let matter = match () {
            () if is(&[IfcBuilding]) => return Self::Building,
            () if is(&[IfcBuildingStorey]) => return Self::Storey,
            () if is(&[IfcSpace]) => return Self::Space,
            () if is(&[IfcDoor]) => return Self::Door,
            () if is(&[IfcFeatureElementSubtraction]) => return Self::Opening,
            () if is(&[IfcSite, IfcEarthworksElement, IfcGeotechnicalElement]) => {
                return Self::Terrain;
            }
            () if is(&[IfcGeographicElement]) && kind != "VEGETATION" => return Self::Terrain,
            () if is(&[IfcVirtualElement]) || kind.starts_with("PROVISIONFOR") => {
                return Self::Immaterial;
            }
            () if is(&[
                IfcSpatialElement,
                IfcAnnotation,
                IfcGrid,
                IfcPositioningElement,
                IfcLinearElement,
                IfcPort,
                IfcStructuralItem,
                IfcStructuralActivity,
            ]) =>
            {
                return Self::Immaterial;
            }
            () if is(&[IfcWall, IfcCurtainWall]) => Matter::Wall,
            () if is(&[IfcStair, IfcStairFlight]) => Matter::Stair,
            () if is(&[IfcRamp, IfcRampFlight]) => Matter::Ramp,
            () if is(&[IfcRailing]) => Matter::Railing,
            () if is(&[IfcFurnishingElement, IfcFlowTerminal]) => Matter::Furniture,
            () if is(&[IfcTransportElement]) => Matter::Machine,
            () => Matter::Other,
        };
        Self::Matter(matter)
    }
}

pub(super) struct Part {
    pub role: Role,
    /// Such as `IfcWall`.
    pub class: String,
    pub global_id: String,
    pub name: String,
    /// For a space, whose `name` is mostly its number.
    pub long_name: String,
    pub properties: Properties,
    /// It is empty for what is ignored, for a whole that is only its parts, and for a door that fills an opening.
    pub solid: Solid,
    /// Whether the scenario ignores it, and whether some of its body could not be read.
    pub is_ignored: bool,
    pub is_misread: bool,
    /// Its own x axis, along which a door is wide, and the height of its own origin.
    pub axis: Point,
    pub base: f64,
    /// What it is a part of, and its own parts.
    pub whole: Option<usize>,
    pub parts: Vec<usize>,
    /// The element that an opening is in, or the opening that a door or window is in.
    pub host: Option<usize>,
    /// The other way round: the openings of an element, or what fills an opening.
    pub guests: Vec<usize>,
}

pub(in crate::read::cad) struct Model {
    pub(super) parts: Vec<Part>,
}

impl Model {
    /// Those of them that have a body.
    pub(super) fn bodies(
        &self,
        is_wanted: impl Fn(Role) -> bool,
    ) -> impl Iterator<Item = (usize, &Part)> {
        let parts = self.parts.iter().enumerate();
        parts.filter(move |(_, part)| is_wanted(part.role) && !part.solid.is_empty())
    }

    pub(super) fn matter(&self) -> impl Iterator<Item = (usize, &Part)> {
        self.bodies(|role| matches!(role, Role::Matter(_)))
    }

    pub(super) fn is(&self, part: usize, matter: Matter) -> bool {
        self.parts[part].role == Role::Matter(matter)
    }

    /// An element, what it is a part of, and so on outwards.
    pub(super) fn lineage(&self, part: usize) -> impl Iterator<Item = usize> {
        /// A damaged model may make a thing a part of itself.
        const DEEPEST: usize = 16;
        std::iter::successors(Some(part), |&part| self.parts[part].whole).take(DEEPEST)
    }

    /// The outermost element that one is a part of, such as the stair of a flight.
    pub(super) fn assembly(&self, part: usize) -> usize {
        let wholes = self
            .lineage(part)
            .take_while(|&whole| matches!(self.parts[whole].role, Role::Matter(_)));
        wholes.last().unwrap_or(part)
    }

    /// Those of the walls, spaces and doorways, with all that is attached to them. A stray thing far off would make
    /// every storey huge.
    pub(super) fn bounds(&self) -> Option<Bounds> {
        let bounds_of = |(_, part): (usize, &Part)| part.solid.bounds;
        let is_core = |role| matches!(role, Role::Space | Role::Matter(Matter::Wall));
        let core = self.bodies(is_core).map(bounds_of).reduce(Bounds::union);
        let Some(mut bounds) = core else {
            return self.matter().map(bounds_of).reduce(Bounds::union);
        };
        let doors = self.bodies(|role| matches!(role, Role::Door | Role::Opening));
        let doorways = doors.filter(|(_, part)| part.role == Role::Door || !part.guests.is_empty());
        bounds = doorways.map(bounds_of).fold(bounds, Bounds::union);
        let furthest = bounds.grown(SURROUNDINGS);
        let is_pavement = |part: &Part| {
            part.role == Role::Matter(Matter::Other)
                && part.solid.heights.end - part.solid.heights.start < FLAT
        };
        let with_pavements = self.with_attached(bounds, furthest, |_| true);
        // A pavement joins an outside stair to the building, but not the trees and the benches.
        let stairs = self
            .bodies(|role| matches!(role, Role::Matter(Matter::Stair | Matter::Ramp)))
            .map(bounds_of);
        let stairs = stairs
            .filter(|own| own.overlaps(with_pavements))
            .map(|own| clipped(own, furthest));
        let standing = self.with_attached(stairs.fold(bounds, Bounds::union), furthest, |part| {
            !is_pavement(part)
        });
        Some(clipped(with_pavements, standing.grown(PAVEMENT)))
    }

    /// Grows some bounds over the matter near them that passes a test, and over what is near that.
    fn with_attached(
        &self,
        mut bounds: Bounds,
        furthest: Bounds,
        is_wanted: impl Fn(&Part) -> bool,
    ) -> Bounds {
        loop {
            let near = self.matter().filter(|(_, part)| {
                is_wanted(part) && part.solid.bounds.overlaps(bounds.grown(NEAR))
            });
            let grown = near
                .map(|(_, part)| clipped(part.solid.bounds, furthest))
                .fold(bounds, Bounds::union);
            if grown == bounds {
                return bounds;
            }
            bounds = grown;
        }
    }
}

fn clipped(bounds: Bounds, most: Bounds) -> Bounds {
    Bounds::round(most.nearest_to(bounds.least), most.nearest_to(bounds.most))
}

impl Part {
    /// A space's number and name together. A thing with no name goes by its class and `GlobalId`.
    pub(super) fn title(&self) -> String {
        if self.name.is_empty() && self.long_name.is_empty() {
            return format!("{} {}", self.class, self.global_id);
        }
        if self.long_name.starts_with(&self.name) {
            return self.long_name.clone();
        }
        format!("{} {}", self.name, self.long_name)
            .trim()
            .to_owned()
    }

    /// Revit names a thing `family:type:number`, of which the number is enough to find it.
    pub(super) fn short_name(&self) -> &str {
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

    /// German joins its words, so a long one counts at the end of another too.
    pub(super) fn has_word(&self, words: &[&str]) -> bool {
        let title = self.title().to_lowercase();
        let is_one = |own: &str| {
            words
                .iter()
                .any(|word| own == *word || (word.len() >= 6 && own.ends_with(word)))
        };
        title.split(|c: char| !c.is_alphabetic()).any(is_one)
    }
}
