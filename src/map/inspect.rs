//! A map's cells as callers read them.

use super::{Cell, Direction, ExitLimit, KeyId, Kind, Map, Origin, Pos, Rate, Sets};

/// One cell of a map, from [`Map::get`] or [`Map::cells`].
#[derive(Clone, Copy)]
pub struct CellView<'a> {
    map: &'a Map,
    cell: Cell,
}

/// What a cell is, with the fields of a scenario's legend. A width has become its rate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CellKind<'a> {
    /// Never entered.
    Wall,
    /// Open ground.
    #[non_exhaustive]
    Floor {
        /// A step into it is this many times as long.
        cost: u32,
    },
    /// Floor on which people start.
    #[non_exhaustive]
    Person {
        /// How many they are.
        count: u32,
        /// The keys that each of them has, with their counts.
        holds: Vec<(&'a str, u32)>,
        /// Seconds before the first of their crowd sets off, and before the last.
        delay: [u32; 2],
    },
    /// Floor that gives one key the first time it is entered.
    #[non_exhaustive]
    Key {
        /// The name that doors ask for.
        name: &'a str,
    },
    /// A key that no goal asks for.
    #[non_exhaustive]
    Button {
        /// The names that it gives. An editor's button has one for each door that it opens.
        names: Vec<&'a str>,
        /// With 1 it is wall, and works from beside it.
        reach: u32,
    },
    /// Entered only while holding keys.
    #[non_exhaustive]
    Door {
        /// The keys that it takes, with their counts.
        needs: Vec<(&'a str, u32)>,
        /// Whether the first entry uses them up.
        spends: bool,
        /// Whether each cell is a door of its own.
        separate: bool,
    },
    /// After a step onto it, the next is forced, in the same direction.
    #[non_exhaustive]
    Ice {
        /// It is plain floor to a walker who has any of these.
        unless: Vec<&'a str>,
    },
    /// After a step onto it, the next is forced.
    #[non_exhaustive]
    Conveyor {
        /// Where it carries the walker.
        dir: Direction,
        /// It is plain floor to a walker who has any of these.
        unless: Vec<&'a str>,
    },
    /// Not entered until a block is pushed in.
    #[non_exhaustive]
    Pit {
        /// It is plain floor to a walker who has any of these.
        unless: Vec<&'a str>,
    },
    /// A step into it ends the attempt.
    #[non_exhaustive]
    Hazard {
        /// It is plain floor to a walker who has any of these.
        unless: Vec<&'a str>,
    },
    /// Floor that works a switch on each entry.
    #[non_exhaustive]
    Switch {
        /// The name that doors ask for.
        name: &'a str,
        /// What an entry does to it.
        sets: Sets,
    },
    /// Floor that counts while a block is on it.
    #[non_exhaustive]
    Plate {
        /// The name that doors ask for.
        name: &'a str,
        /// Whether the walker weighs it down too.
        walker: bool,
    },
    /// A block starts here.
    Block,
    /// Floor that becomes wall when the walker leaves it.
    Crumble,
    /// Entered and left only by a step in one direction.
    #[non_exhaustive]
    Oneway {
        /// That direction.
        dir: Direction,
    },
    /// Puts the walker on another cell at once.
    #[non_exhaustive]
    Portal {
        /// That cell.
        to: Pos,
    },
    /// A landing.
    #[non_exhaustive]
    Stairs {
        /// Seconds for the flight down from it.
        transit: u32,
        /// People a second on that flight, in each direction.
        rate: Option<f64>,
        /// Seconds to come up it.
        transit_up: u32,
        /// False if there is no such flight, whatever is on the floor below.
        down: bool,
        /// The first second at which people can start through.
        opens: u32,
        /// The second from which nobody can.
        closes: Option<u32>,
    },
    /// A doorway.
    #[non_exhaustive]
    Gate {
        /// People a second, both directions together.
        rate: Option<f64>,
        /// The first second at which people can start through.
        opens: u32,
        /// The second from which nobody can.
        closes: Option<u32>,
    },
    /// A way out.
    #[non_exhaustive]
    Exit {
        /// Seconds between reaching it and being able to start through.
        wait: u32,
        /// Seconds between starting through and being out.
        transit: u32,
        /// The most people in transit at once.
        capacity: Option<u32>,
        /// People a second.
        rate: Option<f64>,
        /// Whether it can be walked across.
        crossable: bool,
        /// The first second at which people can start through.
        opens: u32,
        /// The second from which nobody can.
        closes: Option<u32>,
    },
}

impl Map {
    /// The cell at a position, or `None` off the grid.
    ///
    /// ```
    /// use exeunt::{CellKind, Map};
    ///
    /// let map: Map = "@.a^".parse()?;
    /// let kind = map.get([2, 0]).map(|cell| cell.kind());
    /// assert!(matches!(kind, Some(CellKind::Key { name: "a", .. })));
    /// assert_eq!(map.cells().filter(|cell| cell.is_exit()).count(), 1);
    /// # Ok::<(), exeunt::Error>(())
    /// ```
    pub fn get(&self, at: impl Into<Pos>) -> Option<CellView<'_>> {
        let cell = self.cell_at(at.into())?;
        Some(CellView { map: self, cell })
    }

    /// Every cell, by floor, then row, then column.
    pub fn cells(&self) -> impl Iterator<Item = CellView<'_>> {
        self.grid_cells().map(|cell| CellView { map: self, cell })
    }
}

impl<'a> CellView<'a> {
    /// Where it is.
    pub fn pos(&self) -> Pos {
        self.map.pos(self.cell)
    }

    /// What it is.
    pub fn kind(&self) -> CellKind<'a> {
        self.public(self.map.kind(self.cell))
    }

    /// What a block or a person stands on, if that is not plain floor.
    pub fn beneath(&self) -> Option<CellKind<'a>> {
        self.map
            .tile(self.cell)
            .beneath
            .as_ref()
            .map(|kind| self.public(kind))
    }

    /// The names that a door or an exit always asks for, with their counts.
    pub fn needs(&self) -> Vec<(&'a str, u32)> {
        let lock = self.map.tile(self.cell).lock();
        self.named(lock.map_or(&[], |lock| lock.condition.needs()))
    }

    /// The alternatives of which a door or an exit asks for one.
    pub fn any(&self) -> Vec<Vec<(&'a str, u32)>> {
        let lock = self.map.tile(self.cell).lock();
        lock.iter()
            .flat_map(|lock| lock.condition.any())
            .map(|keys| self.named(keys))
            .collect()
    }

    /// The names that shut a door or an exit.
    pub fn unless(&self) -> Vec<&'a str> {
        let lock = self.map.tile(self.cell).lock();
        self.names(lock.map_or(&[], |lock| lock.condition.unless()))
    }

    /// The names that the walker loses here.
    pub fn drops(&self) -> Vec<&'a str> {
        self.names(&self.map.tile(self.cell).drops)
    }

    /// Whether its own `walls` and `enter` let it be entered across a side.
    pub fn lets_in(&self, side: Direction) -> bool {
        self.map.tile(self.cell).sides.lets_in(side)
    }

    /// Whether its own `walls` and `leave` let it be left across a side.
    pub fn lets_out(&self, side: Direction) -> bool {
        self.map.tile(self.cell).sides.lets_out(side)
    }

    fn names(&self, keys: &[KeyId]) -> Vec<&'a str> {
        keys.iter().map(|&key| self.map.key_name(key)).collect()
    }

    fn public(&self, kind: &Kind) -> CellKind<'a> {
        let map = self.map;
        match kind {
            Kind::Wall => CellKind::Wall,
            Kind::Floor { cost } => CellKind::Floor { cost: *cost },
            Kind::Person(people) => CellKind::Person {
                count: people.count,
                holds: self.named(&people.holds),
                delay: [people.delay.first, people.delay.last],
            },
            Kind::Key(key) => CellKind::Key {
                name: map.key_name(*key),
            },
            Kind::Button(button) => CellKind::Button {
                names: button.gives.iter().map(|&key| map.key_name(key)).collect(),
                reach: button.in_wall.into(),
            },
            Kind::Door(door) => CellKind::Door {
                needs: self.named(door.condition.needs()),
                spends: door.spends,
                separate: map.tile(self.cell).origin == Origin::Separate,
            },
            Kind::Ice(unless) => CellKind::Ice {
                unless: self.names(unless),
            },
            Kind::Conveyor(dir, unless) => CellKind::Conveyor {
                dir: *dir,
                unless: self.names(unless),
            },
            Kind::Pit(unless) => CellKind::Pit {
                unless: self.names(unless),
            },
            Kind::Hazard(unless) => CellKind::Hazard {
                unless: self.names(unless),
            },
            Kind::Switch(switch) => CellKind::Switch {
                name: map.key_name(switch.name),
                sets: switch.sets,
            },
            Kind::Plate(plate) => CellKind::Plate {
                name: map.key_name(plate.name),
                walker: plate.feels_walker,
            },
            Kind::Block(_) => CellKind::Block,
            Kind::Crumble => CellKind::Crumble,
            Kind::Oneway(dir) => CellKind::Oneway { dir: *dir },
            Kind::Portal(target) => CellKind::Portal {
                to: map.pos(*target),
            },
            Kind::Stairs(stairs) => CellKind::Stairs {
                transit: stairs.transit,
                rate: stairs.rate.map(Rate::per_second),
                transit_up: stairs.transit_up,
                down: stairs.leads_down,
                opens: stairs.timetable.opens,
                closes: stairs.timetable.closes,
            },
            Kind::Gate(gate) => CellKind::Gate {
                rate: gate.rate.map(Rate::per_second),
                opens: gate.timetable.opens,
                closes: gate.timetable.closes,
            },
            Kind::Exit(exit) => CellKind::Exit {
                wait: exit.wait,
                transit: exit.transit,
                capacity: exit.capacity(),
                rate: match exit.limit {
                    Some(ExitLimit::Rate(rate)) => Some(rate.per_second()),
                    Some(ExitLimit::Capacity(_)) | None => None,
                },
                crossable: exit.crossable,
                opens: exit.timetable.opens,
                closes: exit.timetable.closes,
            },
        }
    }

    /// The colour of a block or a plate.
    pub fn colour(&self) -> Option<&'a str> {
        let colour = self.map.kind(self.cell).colour()?;
        Some(&self.map.colours[colour])
    }

    /// Its name in reports.
    pub fn label(&self) -> Option<&'a str> {
        self.map.tile(self.cell).label.as_deref()
    }

    /// Whether a wall too thin to fill a cell bars the step to this side. Measured plans have them.
    pub fn has_thin_wall(&self, side: Direction) -> bool {
        self.map.has_thin_wall(self.cell, side)
    }

    /// Whether somebody starts here: it is a person, or was given to [`Map::set_start`].
    pub fn is_start(&self) -> bool {
        self.map.is_start(self.cell)
    }

    /// Whether it is a way out: it is an exit, or was given to [`Map::set_exit`].
    pub fn is_exit(&self) -> bool {
        self.map.tile(self.cell).exit.is_some()
    }

    fn named(&self, keys: &[(KeyId, u32)]) -> Vec<(&'a str, u32)> {
        keys.iter()
            .map(|&(key, count)| (self.map.key_name(key), count))
            .collect()
    }
}

impl std::fmt::Debug for CellView<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("CellView")
            .field("pos", &self.pos())
            .field("kind", &self.kind())
            .field("label", &self.label())
            .finish()
    }
}
