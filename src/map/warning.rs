//! The audit of an evacuation: where the model may not fit the building.

use serde::{Deserialize, Serialize};

use super::Pos;

/// Crossing a place is free, which is a fair model up to this many metres.
pub(crate) const POINT_LIKE: f64 = 3.0;

/// People a square metre in a packed queue.
pub(crate) const QUEUE_DENSITY: f64 = 4.0;

/// A spot at which the model fits the map badly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Warning {
    /// What is wrong.
    #[serde(flatten)]
    pub concern: Concern,
    /// A cell of the place.
    pub at: Pos,
    /// On a plan, the spot as `[x, y, width, height]` in its own pixels, as `erase` and `areas` take it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rect: Option<[u32; 4]>,
    /// On a drawing, that spot in the drawing's own coordinates: its least x and y, its width and its height, in metres.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rect_in_metres: Option<[f64; 4]>,
    /// Whether the time may be wrong because of it.
    #[serde(default)]
    pub bears_on_time: bool,
    /// The warning in words.
    #[serde(default)]
    pub message: String,
}

impl Warning {
    pub(crate) fn new(
        concern: Concern,
        at: Pos,
        rect: Option<[u32; 4]>,
        bears_on_time: bool,
    ) -> Self {
        Self {
            concern,
            at,
            rect,
            rect_in_metres: None,
            bears_on_time,
            message: String::new(),
        }
    }
}

/// What a [`Warning`] is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Concern {
    /// A gate or landing is too large to count as a point that is crossed for free.
    #[non_exhaustive]
    LongPlace {
        /// Its length or depth, whichever is more.
        metres: f64,
    },
    /// Stairs have none on the same cells of the floor above or below.
    StairsLeadNowhere,
    /// People use an exit that has no rate, width or capacity.
    #[non_exhaustive]
    UnlimitedExit {
        /// How many they are.
        people: u64,
    },
    /// People use a flight that has no rate or width. The warning is at its upper landing.
    #[non_exhaustive]
    UnlimitedFlight {
        /// How many they are.
        people: u64,
    },
    /// In stored results alone: a flight on a plan gave no `transit`, and took 1 s.
    #[non_exhaustive]
    UntimedFlight {
        /// How many they are.
        people: u64,
    },
    /// People leave by a gap that is no exit, and walk to an exit through the outdoors.
    #[non_exhaustive]
    WayOutdoors {
        /// How many they are.
        people: u64,
    },
    /// The width of a gate or exit is more than a fifth off the drawing.
    #[non_exhaustive]
    WidthDiffers {
        /// In metres. This one counts.
        given: f64,
        /// In metres.
        drawn: f64,
    },
    /// The longest queue at a place cannot stand in the room before it.
    #[non_exhaustive]
    QueueDoesNotFit {
        /// The people in it.
        people: u64,
        /// The floor that it has.
        square_metres: f64,
    },
    /// In stored results alone: floor the size of a room was sealed off, and got nobody.
    #[non_exhaustive]
    SealedFloor {
        /// The part of it that lies in the area.
        square_metres: f64,
    },
    /// In stored results alone: the cells were too coarse to lead through a gap.
    #[non_exhaustive]
    LostGap {
        /// Its width.
        metres: f64,
    },
    /// An area has no floor on which anybody could stand, and is left out.
    AreaWithoutFloor,
    /// A picture is not measured, so only what is marked on it limits the flow.
    #[non_exhaustive]
    NotMeasured {
        /// The cause is keys, buttons or doors on the map, and not `measure = false`.
        has_keys: bool,
    },
    /// Something in an IFC model or a CAD drawing was assumed, or could not be read.
    #[non_exhaustive]
    Drawing {
        /// What sort of thing.
        issue: DrawingIssue,
        /// The name of the element, or of the layer.
        name: String,
        /// The element's `GlobalId`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        global_id: Option<String>,
    },
}

/// What a [`Concern::Drawing`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DrawingIssue {
    /// An element has no geometry that could be read, and is left out.
    NoGeometry,
    /// A stair or ramp cannot be walked from one floor to another.
    StairJoinsNothing,
    /// No door or opening leads from a room to a way out. Its people are trapped.
    RoomWithoutDoor,
    /// A room is outdoors, or is a shaft or roof that nobody can enter, and got nobody.
    RoomLeftEmpty,
    /// A room lies over a gap in the slab, and got nobody.
    RoomWithoutFloor,
    /// A room has no count or density, and got nobody.
    RoomWithoutFigure,
    /// Floor indoors lies in no space, and counts as a room of its own.
    StoreyWithoutRooms,
    /// The model calls a door external, but it has rooms on both sides.
    DoorIsIndoors,
    /// The model calls a door internal, but it leads outside at ground level, and is an exit.
    DoorLeadsOutside,
    /// A door leads outside above or below ground level, and is no exit.
    DoorOffTheGround,
    /// A door's stated width is more than a fifth off its geometry. The lesser counts.
    DoorWidthDiffers,
    /// A layer has entities that cannot be read.
    EntitiesNotRead,
    /// A layer of areas has an outline that is not closed.
    OpenOutline,
    /// A layer that has geometry matches no entry of `layers`, and is left out.
    LayerNotUsed,
    /// The drawing states no unit, and one is guessed. The `name` is that unit.
    UnitsAssumed,
    /// A door to the outside is no exit, because of what it is or what lies beyond it.
    DoorIsNoExit,
    /// A space has no slab under it, and nothing else either, so it is its own floor.
    FloorAssumed,
    /// Floor under a roof is open to the air, and got nobody.
    OpenToTheAir,
    /// Two floors meet, but also lie over each other, and are not joined.
    FloorsNotJoined,
    /// A layer that has a meaning is frozen or off, and is left out.
    LayerHidden,
    /// A shape on a layer of exits lies in no opening, and is no exit.
    ExitInNoOpening,
}
