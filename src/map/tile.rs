//! A kind of cell as the engines see it: checked, with key names numbered and widths turned into rates.

use super::pos::Direction;
use super::spec::{KeysSpec, KindSpec, Spec};
use super::{Cell, Map};
use crate::error::{Error, Result};
use crate::text::thousands;

pub(crate) type TileId = u16;
pub(crate) type KeyId = u32;
/// How many of each key, sorted by key, with no zero count.
pub(crate) type Keys = Vec<(KeyId, u32)>;

pub(crate) const WALL: TileId = 0;
pub(crate) const FLOOR: TileId = 1;

/// The largest cost, wait, transit or rate. It keeps every sum of times exact.
const MAX_FIELD: u32 = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Wall,
    Floor { cost: u32 },
    Person { count: u32, holds: Keys },
    Key { name: KeyId },
    Button { names: Vec<KeyId>, in_wall: bool },
    Door { needs: Keys, spends: bool },
    Oneway { dir: Direction },
    Portal { to: Cell },
    Stairs { transit: u32, rate: Option<Rate> },
    Gate { rate: Option<Rate> },
    Exit(Exit),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Exit {
    pub wait: u32,
    pub transit: u32,
    pub limit: Option<ExitLimit>,
    pub crossable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ExitLimit {
    Rate(Rate),
    Capacity(u32),
}

/// People a second, in thousandths, so that the arithmetic is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rate(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tile {
    pub kind: Kind,
    pub label: Option<String>,
    /// The character that the map was drawn with.
    pub glyph: Option<char>,
    /// Touching cells of one family are one door, gate, landing or exit.
    pub family: TileId,
    /// Set on exits, and on a cell that was named as the exit but keeps its kind.
    pub exit: Option<Exit>,
}

impl Tile {
    pub(crate) fn is_solid(&self) -> bool {
        matches!(self.kind, Kind::Wall | Kind::Button { in_wall: true, .. })
    }

    /// Whether a diagonal step may pass its corner.
    pub(crate) fn is_open_ground(&self) -> bool {
        matches!(
            self.kind,
            Kind::Floor { .. } | Kind::Person { .. } | Kind::Key { .. }
        ) && self.exit.is_none()
    }

    /// How many times as long a step into it is.
    pub(crate) fn cost(&self) -> u32 {
        if let Kind::Floor { cost } = self.kind {
            cost
        } else {
            1
        }
    }
}

impl Exit {
    /// Seconds from reaching it to being out, with no queue.
    pub(crate) fn delay(self) -> u32 {
        self.wait + self.transit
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
        let family = TileId::try_from(self.tiles.len())
            .ok()
            .filter(|&id| id < TileId::MAX);
        let family = family.ok_or_else(|| {
            Error::new("the map passes the limit of 65,535 different kinds of cell")
        })?;
        let exit = if let Kind::Exit(exit) = kind {
            Some(exit)
        } else {
            None
        };
        self.tiles.push(Tile {
            kind,
            label,
            glyph,
            family,
            exit,
        });
        Ok(family)
    }

    /// Points a portal at a cell.
    pub(crate) fn link(&mut self, portal: TileId, to: Cell) -> Result<()> {
        if !matches!(self.kind(to), Kind::Floor { .. } | Kind::Portal { .. }) {
            let target = self.describe(to);
            return Err(Error::new(format!("a portal leads to {target}"))
                .with_help("a portal must lead to a floor or a portal"));
        }
        self.tiles[usize::from(portal)].kind = Kind::Portal { to };
        Ok(())
    }

    pub(crate) fn key_id(&mut self, name: &str) -> Result<KeyId> {
        if name.is_empty() {
            return Err(Error::new("a key's name cannot be empty"));
        }
        let known = self.key_names.iter().position(|other| other == name);
        Ok(known.unwrap_or_else(|| {
            self.key_names.push(name.to_owned());
            self.key_names.len() - 1
        }) as KeyId)
    }

    fn keys_of(&mut self, spec: &KeysSpec) -> Result<Keys> {
        let mut keys = std::collections::BTreeMap::<KeyId, u32>::new();
        for (name, count) in spec.counts() {
            *keys.entry(self.key_id(name)?).or_default() += within("count of a key", count, 0)?;
        }
        Ok(keys.into_iter().filter(|&(_, count)| count > 0).collect())
    }

    pub(crate) fn kind_of(&mut self, spec: &KindSpec) -> Result<Kind> {
        Ok(match *spec {
            KindSpec::Wall {} => Kind::Wall,
            KindSpec::Floor { cost } => Kind::Floor {
                cost: within("cost", cost.unwrap_or(1), 1)?,
            },
            KindSpec::Person { count: Some(0), .. } => {
                return Err(Error::new("the count must be at least 1")
                    .with_help("for nobody, use kind = \"floor\""));
            }
            KindSpec::Person { count, ref holds } => Kind::Person {
                count: count.unwrap_or(1),
                holds: holds
                    .as_ref()
                    .map(|keys| self.keys_of(keys))
                    .transpose()?
                    .unwrap_or_default(),
            },
            KindSpec::Key { ref name } => Kind::Key {
                name: self.key_id(name)?,
            },
            KindSpec::Button { reach: 2.., .. } => {
                return Err(Error::new("the reach must be 0 or 1"));
            }
            KindSpec::Button { ref name, reach } => Kind::Button {
                names: vec![self.key_id(name)?],
                in_wall: reach == 1,
            },
            KindSpec::Door { ref needs, spends } => Kind::Door {
                needs: self.keys_of(needs)?,
                spends,
            },
            KindSpec::Oneway { dir } => Kind::Oneway { dir },
            KindSpec::Portal { .. } => Kind::Portal { to: 0 },
            KindSpec::Stairs {
                transit,
                rate,
                width,
            } => Kind::Stairs {
                transit: within("transit", transit.unwrap_or(1), 0)?,
                rate: rate_of(rate, width, STAIR_FLOW)?,
            },
            KindSpec::Gate { rate, width } => Kind::Gate {
                rate: rate_of(rate, width, DOOR_FLOW)?,
            },
            KindSpec::Exit {
                wait,
                transit,
                capacity,
                rate,
                width,
                crossable,
            } => Kind::Exit(Exit {
                wait: within("wait", wait, 0)?,
                transit: within("transit", transit, 0)?,
                limit: exit_limit(rate_of(rate, width, DOOR_FLOW)?, capacity, transit)?,
                crossable,
            }),
        })
    }
}

fn within(field: &str, value: u32, least: u32) -> Result<u32> {
    if (least..=MAX_FIELD).contains(&value) {
        return Ok(value);
    }
    Err(Error::new(format!(
        "the {field} must be from {least} to the limit of {}",
        thousands(MAX_FIELD.into())
    )))
}

fn exit_limit(
    rate: Option<Rate>,
    capacity: Option<u32>,
    transit: u32,
) -> Result<Option<ExitLimit>> {
    match (rate, capacity) {
        (Some(_), Some(_)) => Err(Error::new("give a rate or a capacity, not both").with_help(
            "a rate (or width) is people a second; a capacity is people in transit at once",
        )),
        (None, Some(0)) => {
            Err(Error::new("the capacity must be at least 1")
                .with_help("to shut an exit, use --close"))
        }
        (None, Some(_)) if transit == 0 => {
            Err(Error::new("a capacity needs a transit of at least 1")
                .with_help("add transit = SECONDS: how long each person takes to pass"))
        }
        _ => Ok(rate
            .map(ExitLimit::Rate)
            .or(capacity.map(ExitLimit::Capacity))),
    }
}

/// The SFPE hydraulic model's specific flows, in thousandths of a person a second for each metre.
const DOOR_FLOW: u64 = 1300;
const STAIR_FLOW: u64 = 1010;
/// The width along both edges that people do not use, in nanometres.
const BOUNDARY_LAYER: u64 = 300_000_000;

fn rate_of(rate: Option<f64>, width: Option<f64>, flow: u64) -> Result<Option<Rate>> {
    let thousandths = match (rate, width) {
        (None, None) => return Ok(None),
        (Some(_), Some(_)) => return Err(Error::new("give a rate or a width, not both")),
        (Some(rate), None) if rate.is_nan() || rate <= 0.0 => {
            return Err(Error::new("the rate must be above 0")
                .with_help("for no limit leave it out; to shut a place, use --close"));
        }
        (Some(rate), None) if (rate * 1000.0).round() / 1000.0 != rate => {
            return Err(Error::new("a rate has at most three decimals"));
        }
        (Some(rate), None) => (rate * 1000.0).round() as u64,
        (None, Some(width)) => {
            // Whole nanometres make the arithmetic decimal: 1.0 m gives 0.910, where floats give 0.909.
            let effective = ((width * 1e9).round() as u64).saturating_sub(BOUNDARY_LAYER);
            match effective.saturating_mul(flow) / 1_000_000_000 {
                0 => {
                    return Err(Error::new(
                        "the width must be above 0.30 m, by enough for a rate of 0.001",
                    )
                    .with_help("0.15 m along each edge goes unused"));
                }
                thousandths => thousandths,
            }
        }
    };
    if thousandths > u64::from(MAX_FIELD) * 1000 {
        return Err(
            Error::new("the rate passes the limit of 1,000,000 people a second")
                .with_help("for no limit, leave it out"),
        );
    }
    Ok(Some(Rate(thousandths as u32)))
}
