//! The fields of a scenario file.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use crate::map::{Conduct, Count, DelaySpec, DesignLimits, Fire, Spec, SpeedSpec};
use crate::read::amendments::{DoorRule, LayerRule, RoomRule, StairRule, Unit};
use crate::read::floor_plan::Area;

/// A map for exeunt: a legend, and floors drawn as grids or pictures.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "exeunt scenario")]
pub(super) struct Scenario {
    /// Deadline: be out strictly before this many seconds.
    #[schemars(with = "Option<f64>")]
    pub before: Option<Spanned<f64>>,
    /// 4 (the default) or 8 neighbours.
    #[schemars(with = "Option<u32>", extend("enum" = [4, 8]))]
    pub moves: Option<Spanned<u32>>,
    /// What a time counts: every step (the default), or only the moves that the walker chooses.
    #[serde(default)]
    pub count: Count,
    /// Metres a cell. Default 1.
    #[schemars(with = "Option<f64>")]
    pub cell: Option<Spanned<f64>>,
    /// Metres a second. Default 1.
    #[schemars(with = "Option<f64>")]
    pub speed: Option<Spanned<f64>>,
    /// Whether every narrowing of a picture limits the flow, marked or not. Default true.
    pub measure: Option<bool>,
    /// On a picture, a gap of fewer metres than this is wall. Default 0.4.
    #[schemars(with = "Option<f64>")]
    pub min_width: Option<Spanned<f64>>,
    /// People a second for each metre of a doorway or corridor. Default 1.3.
    #[schemars(with = "Option<f64>")]
    pub door_flow: Option<Spanned<f64>>,
    /// People a second for each metre of a stair. Default 1.01.
    #[schemars(with = "Option<f64>")]
    pub stair_flow: Option<Spanned<f64>>,
    /// The metres of a width, along both edges together, that people do not use. Default 0.3.
    #[schemars(with = "Option<f64>")]
    pub boundary: Option<Spanned<f64>>,
    /// What each glyph means. It adds to the plain glyphs or overrides them.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Spec>")]
    pub legend: BTreeMap<String, Spanned<Spec>>,
    /// People a square metre, for each room and crowd area that has no figure of its own.
    #[schemars(with = "Option<f64>")]
    pub density: Option<Spanned<f64>>,
    /// Whether `density` is the reader's, and not the file's.
    #[serde(skip)]
    pub is_density_given: bool,
    /// An IFC, DXF or DWG file, relative to the scenario.
    pub drawing: Option<String>,
    /// The unit that the drawing is really in, whatever it says.
    pub units: Option<Unit>,
    /// Metres for each of the drawing's own units, in place of `units`.
    #[schemars(with = "Option<f64>")]
    pub scale: Option<Spanned<f64>>,
    /// What the layers of a DXF or DWG drawing mean. The first that matches wins.
    #[serde(default)]
    #[schemars(with = "Vec<LayerRule>")]
    pub layers: Vec<Spanned<LayerRule>>,
    /// The people in the rooms of an IFC model. The first that matches wins.
    #[serde(default)]
    #[schemars(with = "Vec<RoomRule>")]
    pub rooms: Vec<Spanned<RoomRule>>,
    /// Changes to the doors of an IFC model. The first that matches wins.
    #[serde(default)]
    #[schemars(with = "Vec<DoorRule>")]
    pub doors: Vec<Spanned<DoorRule>>,
    /// Changes to the stairs and ramps of an IFC model. The first that matches wins.
    #[serde(default)]
    #[schemars(with = "Vec<StairRule>")]
    pub stairs: Vec<Spanned<StairRule>>,
    /// Names or classes of the elements of an IFC model that are left out, in which `*` and `?` are wildcards.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub ignore: Vec<Spanned<String>>,
    /// The least metres that a model's door loses to its frame and leaf, unless it states a clear width. Default 0.1.
    #[schemars(with = "Option<f64>")]
    pub door_allowance: Option<Spanned<f64>>,
    /// What is out of use, by the names that `--close` takes: exits, gates, stairs, measured openings and rooms.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub close: Vec<Spanned<String>>,
    /// For a study: how often each case is run. Default 100 if a speed varies or a delay has a distribution, else 1.
    #[schemars(with = "Option<u32>")]
    pub runs: Option<Spanned<u32>>,
    /// For a study: the seed of its random draws. Default 1.
    pub seed: Option<u64>,
    /// For a study: nobody enters a space that holds so many people a square metre. Default 1.9.
    #[schemars(with = "Option<f64>")]
    pub max_density: Option<Spanned<f64>>,
    /// For a study: whether each exit and each stair is lost in turn. Default true.
    pub losses: Option<bool>,
    /// For a study: the distances and widths that the building is held against.
    #[schemars(with = "Option<DesignLimits>")]
    pub limits: Option<Spanned<DesignLimits>>,
    /// For a study: cases in which rooms, doors or stairs close.
    #[serde(default)]
    #[schemars(with = "Vec<Fire>")]
    pub fires: Vec<Spanned<Fire>>,
    /// The floors, lowest first. With a `drawing`, they add areas to its storeys, by name.
    #[serde(default)]
    #[schemars(with = "Vec<Floor>")]
    pub floors: Vec<Spanned<Floor>>,
}

/// One floor: a grid, or an image with a scale.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Floor {
    /// A name for reports.
    pub name: Option<String>,
    /// For its crowds that have none: seconds before they set off, `[first, last]`, or a distribution.
    pub delay: Option<DelaySpec>,
    /// For a study, and its crowds that have none: metres a second, `[least, most]`, or a distribution.
    pub speed: Option<SpeedSpec>,
    /// For a study, and its crowds that have none: the name of the exit that they must use.
    pub exit: Option<String>,
    /// For a study: it must be empty before this many seconds.
    pub before: Option<f64>,
    /// One character a cell.
    #[schemars(with = "Option<String>")]
    pub grid: Option<Spanned<String>>,
    /// A PNG, JPEG, PDF or SVG file, relative to the scenario. Dark is wall.
    pub image: Option<String>,
    /// A DXF or DWG file of this floor alone, relative to the scenario.
    pub drawing: Option<String>,
    /// Metres a pixel, or the scale of the drawing on paper, such as "1:100".
    pub scale: Option<Scale>,
    /// The page of a PDF, counted from 1.
    pub page: Option<u32>,
    /// The dots an inch at which a PDF or SVG is drawn (default 96), or at which a PNG or JPEG was scanned.
    pub dpi: Option<f64>,
    /// `[x, y, width, height]` of the part that is this floor: in pixels of an image, or in metres of a drawing.
    pub crop: Option<[f64; 4]>,
    /// Pixels to move the image right and down, to line it up with the other floors.
    pub offset: Option<[f64; 2]>,
    /// Pixels darker than this are wall, from 0 (black) to 1 (white). Default 0.75.
    pub threshold: Option<f64>,
    /// Rectangles to wipe clean, such as labels and door arcs.
    #[serde(default)]
    #[schemars(with = "Vec<[f64; 4]>")]
    pub erase: Vec<Spanned<[f64; 4]>>,
    /// Exits, gates, stairs, crowds and walls, as rectangles or polygons.
    #[serde(default)]
    #[schemars(with = "Vec<Area>")]
    pub areas: Vec<Spanned<Area>>,
}

/// Metres a pixel, or a ratio such as "1:100".
#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "a scale is metres a pixel, or a ratio such as \"1:100\""
)]
pub(super) enum Scale {
    MetresAPixel(f64),
    Ratio(String),
}

impl Floor {
    pub(super) fn conduct(&self) -> Conduct {
        Conduct {
            delay: self.delay,
            speed: self.speed,
            exit: self.exit.clone(),
            step_free: None,
            before: self.before,
        }
    }

    pub(super) fn has_picture_fields(&self) -> bool {
        self.image.is_some()
            || self.scale.is_some()
            || self.page.is_some()
            || self.dpi.is_some()
            || self.crop.is_some()
            || self.offset.is_some()
            || self.threshold.is_some()
            || !self.erase.is_empty()
            || !self.areas.is_empty()
    }
}

impl Scenario {
    pub(super) fn names_drawing(&self) -> bool {
        self.drawing.is_some()
            || self
                .floors
                .iter()
                .any(|floor| floor.get_ref().drawing.is_some())
    }

    /// Whether it has keys that mean nothing without a drawing.
    pub(super) fn amends_drawing(&self) -> bool {
        self.units.is_some()
            || !self.layers.is_empty()
            || !self.rooms.is_empty()
            || !self.doors.is_empty()
            || !self.stairs.is_empty()
            || !self.ignore.is_empty()
            || self.scale.is_some()
            || self.door_allowance.is_some()
    }

    /// Whether an area of a picture is a key, a button or a door.
    pub(super) fn marks_keys(&self) -> bool {
        let mut areas = self.floors.iter().flat_map(|floor| &floor.get_ref().areas);
        areas.any(|area| area.get_ref().spec.kind.is_key_or_lock())
    }
}
