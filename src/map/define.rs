//! Turns a kind of cell as people write it into a tile as the engines see it: checked, with key names numbered
//! and widths turned into rates.

use std::collections::BTreeMap;

use super::{
    Button, Cell, Condition, Delay, DelaySpec, Door, Exit, ExitLimit, Features, Gate, KeyId, Keys,
    KeysSpec, Kind, KindSpec, Map, People, Place, Spec, Stairs, Timetable,
};
use crate::error::{Error, Result};
use crate::text::thousands;

index_vec::define_index_type! {
    /// A tile of a map. Each cell is one of these, so it is kept small.
    pub(crate) struct TileId = u16;
    DISABLE_MAX_INDEX_CHECK = true;
}

pub(crate) const WALL: TileId = TileId::from_raw_unchecked(0);
pub(crate) const FLOOR: TileId = TileId::from_raw_unchecked(1);
/// No tile has this number.
pub(crate) const NO_TILE: TileId = TileId::from_raw_unchecked(u16::MAX);

/// The largest cost, rate or time. It keeps every sum of times exact.
pub(super) const MAX_FIELD: u32 = 1_000_000;

/// What all the cells of one glyph have in common.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TileData {
    pub kind: Kind,
    pub label: Option<String>,
    /// The character that the map was drawn with.
    pub glyph: Option<char>,
    /// Touching cells of one family are one door, gate, landing or exit.
    pub family: TileId,
    /// Set on exits, and on a cell that was named as the exit but keeps its kind.
    pub exit: Option<Exit>,
    pub features: Features,
    pub origin: Origin,
}

/// Where a tile comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// A glyph, an entity or the like, which may stand in many spots.
    Drawn,
    /// An area of a measured plan. All its cells are one place, even where they touch only by their corners.
    Mark,
    /// As a mark, for an opening that was measured.
    Opening,
}

impl TileData {
    pub(super) fn new(kind: Kind, family: TileId) -> Self {
        let exit = match kind.place() {
            Some(Place::Exit(exit)) => Some(exit),
            Some(Place::Gate(_) | Place::Landing(_)) | None => None,
        };
        Self {
            features: kind.features(),
            kind,
            label: None,
            glyph: None,
            family,
            exit,
            origin: Origin::Drawn,
        }
    }

    /// Whether a diagonal step may pass its corner.
    #[inline]
    pub(crate) fn is_open_ground(&self) -> bool {
        self.kind.is_open_ground() && self.exit.is_none()
    }

    /// Whether a walk that is to get out ends here.
    pub(crate) fn ends_walks(&self) -> bool {
        self.exit.is_some_and(|exit| !exit.crossable)
    }
}

impl Map {
    /// Adds a tile that no cell uses yet. A portal leads nowhere until [`Map::link`].
    pub(crate) fn define(&mut self, spec: &Spec, glyph: Option<char>) -> Result<TileId> {
        let kind = self.kind_of(&spec.kind)?;
        self.add_tile(kind, spec.label.clone(), glyph)
    }

    pub(crate) fn add_tile(
        &mut self,
        kind: Kind,
        label: Option<String>,
        glyph: Option<char>,
    ) -> Result<TileId> {
        let id = self.tiles.next_idx();
        if id == NO_TILE {
            return Err(Error::too_large(
                "the map passes the limit of 65,535 different kinds of cell",
            ));
        }
        Ok(self.tiles.push(TileData {
            label,
            glyph,
            ..TileData::new(kind, id)
        }))
    }

    /// A tile of this kind and label: one that the map has, or else a new one.
    pub(crate) fn shared_tile(&mut self, kind: Kind, label: Option<String>) -> Result<TileId> {
        match self
            .tiles
            .position(|tile| tile.kind == kind && tile.label == label)
        {
            Some(known) => Ok(known),
            None => self.add_tile(kind, label, None),
        }
    }

    /// Points a portal at a cell.
    pub(crate) fn link(&mut self, portal: TileId, to: Cell) -> Result<()> {
        let target = self.kind(to);
        if !target.is_bare_floor() && target.jump().is_none() {
            return Err(
                Error::new(format!("a portal leads to {}", self.describe(to)))
                    .with_help("a portal must lead to a floor or a portal"),
            );
        }
        self.tiles[portal].kind = Kind::Portal(to);
        Ok(())
    }

    pub(crate) fn kind_of(&mut self, spec: &KindSpec) -> Result<Kind> {
        let kind = match *spec {
            KindSpec::Wall {} => Kind::Wall,
            KindSpec::Floor { cost } => Kind::Floor {
                cost: within("cost", cost.unwrap_or(1), 1)?,
            },
            KindSpec::Person {
                count,
                ref holds,
                delay,
            } => Kind::Person(self.people_of(count.unwrap_or(1), holds.as_ref(), delay)?),
            KindSpec::Key { ref name } => Kind::Key(self.key_names.id(name)?),
            KindSpec::Button { ref name, reach } => {
                let gives = vec![self.key_names.id(name)?];
                Kind::button(gives, reach)?
            }
            KindSpec::Door { ref needs, spends } => {
                let condition = Condition::all_of(self.keys_of(needs)?);
                Kind::Door(Door { condition, spends })
            }
            KindSpec::Oneway { dir } => Kind::Oneway(dir),
            KindSpec::Portal { .. } => Kind::Portal(Cell::new(0)),
            KindSpec::Stairs {
                transit,
                transit_up,
                down,
                rate,
                width,
                opens,
                closes,
            } => {
                let transit = within("transit", transit.unwrap_or(1), 0)?;
                Kind::Stairs(Stairs {
                    transit,
                    transit_up: within("transit_up", transit_up.unwrap_or(transit), 0)?,
                    rate: self.flows.stair.rate(rate, width)?,
                    timetable: timetable(opens, closes)?,
                    leads_down: down.unwrap_or(true),
                })
            }
            KindSpec::Gate {
                rate,
                width,
                opens,
                closes,
            } => Kind::Gate(Gate {
                rate: self.flows.door.rate(rate, width)?,
                timetable: timetable(opens, closes)?,
            }),
            KindSpec::Exit {
                wait,
                transit,
                capacity,
                rate,
                width,
                crossable,
                opens,
                closes,
            } => Kind::Exit(Exit {
                wait: within("wait", wait, 0)?,
                transit: within("transit", transit, 0)?,
                limit: ExitLimit::new(self.flows.door.rate(rate, width)?, capacity, transit)?,
                crossable,
                timetable: timetable(opens, closes)?,
            }),
        };
        Ok(kind)
    }

    fn people_of(
        &mut self,
        count: u32,
        holds: Option<&KeysSpec>,
        delay: Option<DelaySpec>,
    ) -> Result<People> {
        if count == 0 {
            return Err(Error::new("the count must be at least 1")
                .with_help("for nobody, use kind = \"floor\""));
        }
        let holds = match holds {
            Some(keys) => self.keys_of(keys)?,
            None => Keys::new(),
        };
        Ok(People {
            count,
            holds,
            delay: delay_of(delay)?,
        })
    }

    fn keys_of(&mut self, spec: &KeysSpec) -> Result<Keys> {
        let mut counts = BTreeMap::<KeyId, u32>::new();
        for (name, count) in spec.counts() {
            let key = self.key_names.id(name)?;
            *counts.entry(key).or_default() += within("count of a key", count, 0)?;
        }
        Ok(counts.into_iter().filter(|&(_, count)| count > 0).collect())
    }
}

impl Kind {
    pub(crate) fn button(gives: Vec<KeyId>, reach: u32) -> Result<Self> {
        if reach > 1 {
            return Err(Error::new("the reach must be 0 or 1"));
        }
        Ok(Self::Button(Button {
            gives,
            in_wall: reach == 1,
        }))
    }

    /// Makes a button give this key too.
    pub(crate) fn also_give(&mut self, key: KeyId) {
        if let Self::Button(button) = self {
            button.gives.push(key);
        }
    }
}

fn delay_of(spec: Option<DelaySpec>) -> Result<Delay> {
    let (first, last) = match spec {
        None => (0, 0),
        Some(DelaySpec::Fixed(seconds)) => (seconds, seconds),
        Some(DelaySpec::Span(first, last)) => (first, last),
    };
    if first > last {
        return Err(
            Error::new("the delay ends before it begins").with_help("write it as [first, last]")
        );
    }
    within("delay", last, 0)?;
    Ok(Delay { first, last })
}

fn timetable(opens: u32, closes: Option<u32>) -> Result<Timetable> {
    within("time at which it opens", opens, 0)?;
    if let Some(closes) = closes {
        within("time at which it closes", closes, 0)?;
        if closes <= opens {
            return Err(Error::new(format!("it opens at {opens} s and closes at {closes} s, so it is never open"))
                .with_help("people start through from `opens` up to `closes`; draw a place that is shut as wall"));
        }
    }
    Ok(Timetable { opens, closes })
}

fn within(field: &str, value: u32, least: u32) -> Result<u32> {
    let message = || {
        format!(
            "the {field} must be from {least} to the limit of {}",
            thousands(MAX_FIELD.into())
        )
    };
    if value < least {
        Err(Error::new(message()))
    } else if value > MAX_FIELD {
        Err(Error::too_large(message()))
    } else {
        Ok(value)
    }
}
