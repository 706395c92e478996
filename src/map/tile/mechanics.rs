//! The tiles and fields of games: ice, conveyors, switches, plates, blocks, conditions and sides.

use super::{Tile, keys};
use crate::map::{Direction, KindSpec, NamesSpec, Sets};

impl Tile {
    /// After a step onto it, the next is forced, in the same direction.
    pub fn ice() -> Self {
        Self::of(KindSpec::Ice { unless: None })
    }

    /// After a step onto it, the next is forced, in this direction.
    pub fn conveyor(dir: Direction) -> Self {
        Self::of(KindSpec::Conveyor { dir, unless: None })
    }

    /// Floor that works the switch of this name on each entry.
    pub fn switch(name: &str, sets: Sets) -> Self {
        Self::of(KindSpec::Switch {
            name: name.to_owned(),
            sets,
        })
    }

    /// Floor that counts for one of this name while a block or the walker is on it.
    pub fn plate(name: &str) -> Self {
        Self::of(KindSpec::Plate {
            name: name.to_owned(),
            walker: None,
            colour: None,
        })
    }

    /// A block that can be pushed.
    pub fn block() -> Self {
        Self::of(KindSpec::Block {
            on: None,
            colour: None,
        })
    }

    /// Not entered until a block is pushed in.
    pub fn pit() -> Self {
        Self::of(KindSpec::Pit { unless: None })
    }

    /// A step into it, forced or chosen, ends the attempt.
    pub fn hazard() -> Self {
        Self::of(KindSpec::Hazard { unless: None })
    }

    /// Floor that becomes wall when the walker leaves it.
    pub fn crumble() -> Self {
        Self::of(KindSpec::Crumble {})
    }

    /// Block or person: what lies beneath, which is floor, a plate, ice or a conveyor.
    pub fn on(mut self, ground: Tile) -> Self {
        match self.spec.kind {
            KindSpec::Person { .. } | KindSpec::Block { .. } => {
                self.beneath = Some(Box::new(ground))
            }
            _ => self.misplaced = Some("on"),
        }
        self
    }

    /// Block or plate: its colour. Only a block of a plate's colour weighs that plate down.
    pub fn colour(mut self, name: &str) -> Self {
        match &mut self.spec.kind {
            KindSpec::Block { colour, .. } | KindSpec::Plate { colour, .. } => {
                *colour = Some(name.to_owned())
            }
            _ => self.misplaced = Some("colour"),
        }
        self
    }

    /// Plate: whether the walker weighs it down too, as by default it does one with no colour.
    pub fn walker(mut self, weighs: bool) -> Self {
        match &mut self.spec.kind {
            KindSpec::Plate { walker, .. } => *walker = Some(weighs),
            _ => self.misplaced = Some("walker"),
        }
        self
    }

    /// Door or exit: the names that the walker must have. Repeat one to ask for several of it.
    pub fn needs(mut self, names: &[&str]) -> Self {
        match &mut self.spec.kind {
            KindSpec::Door { needs, .. } | KindSpec::Exit { needs, .. } => {
                *needs = Some(keys(names.iter().copied()))
            }
            _ => self.misplaced = Some("needs"),
        }
        self
    }

    /// Door or exit: the walker must have all the names of one of these lists.
    pub fn any(mut self, alternatives: &[&[&str]]) -> Self {
        match &mut self.spec.kind {
            KindSpec::Door { any, .. } | KindSpec::Exit { any, .. } => {
                *any = Some(
                    alternatives
                        .iter()
                        .map(|names| keys(names.iter().copied()))
                        .collect(),
                );
            }
            _ => self.misplaced = Some("any"),
        }
        self
    }

    /// Door or exit: the walker must have none of these names. Ice, conveyor, pit or hazard: it is plain floor to
    /// who has any.
    pub fn unless(mut self, names: &[&str]) -> Self {
        match &mut self.spec.kind {
            KindSpec::Door { unless, .. }
            | KindSpec::Exit { unless, .. }
            | KindSpec::Ice { unless }
            | KindSpec::Conveyor { unless, .. }
            | KindSpec::Hazard { unless }
            | KindSpec::Pit { unless } => *unless = Some(list(names)),
            _ => self.misplaced = Some("unless"),
        }
        self
    }

    /// Door: each cell is a door of its own.
    pub fn separate(mut self) -> Self {
        match &mut self.spec.kind {
            KindSpec::Door { separate, .. } => *separate = true,
            _ => self.misplaced = Some("separate"),
        }
        self
    }

    /// Floor or key: the walker loses all that it has of these names.
    pub fn drops(mut self, names: &[&str]) -> Self {
        match &mut self.spec.kind {
            KindSpec::Floor { drops, .. } | KindSpec::Key { drops, .. } => {
                *drops = Some(list(names))
            }
            _ => self.misplaced = Some("drops"),
        }
        self
    }

    /// The sides that cannot be crossed either way.
    pub fn walls(mut self, sides: &[Direction]) -> Self {
        self.spec.walls = sides.to_vec();
        self
    }

    /// The only sides across which it is entered.
    pub fn enter(mut self, sides: &[Direction]) -> Self {
        self.spec.enter = Some(sides.to_vec());
        self
    }

    /// The only sides across which it is left.
    pub fn leave(mut self, sides: &[Direction]) -> Self {
        self.spec.leave = Some(sides.to_vec());
        self
    }
}

fn list(names: &[&str]) -> NamesSpec {
    NamesSpec::Each(names.iter().map(|&name| name.to_owned()).collect())
}
