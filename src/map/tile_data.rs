//! A tile as the engines see it: a kind, with all else that its cells have in common.

use super::{Door, Exit, Features, KeyId, Kind, Place, Sides, TileId};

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
    pub sides: Sides,
    /// The condition of an exit that has one.
    pub exit_lock: Option<Door>,
    /// The names that the walker loses here.
    pub drops: Vec<KeyId>,
    /// What a block or a person stands on, if that is not plain floor.
    pub beneath: Option<Kind>,
}

/// Where a tile comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// A glyph, an entity or the like, which may stand in many spots.
    Drawn,
    /// As drawn, for a door each of whose cells is a door of its own.
    Separate,
    /// An area of a measured plan. All its cells are one place, even where they touch only by their corners.
    Mark,
}

impl TileData {
    pub(crate) fn new(kind: Kind, family: TileId) -> Self {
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
            sides: Sides::default(),
            exit_lock: None,
            drops: Vec::new(),
            beneath: None,
        }
    }

    /// Whether a diagonal step may pass its corner.
    #[inline]
    pub(crate) fn is_open_ground(&self) -> bool {
        self.ground().is_open_ground() && self.exit.is_none() && !self.sides.is_given
    }

    /// Whether a diagonal step may enter or leave it, walls aside.
    #[inline]
    pub(super) fn takes_diagonals(&self) -> bool {
        self.kind.lets_pass(None) && !self.sides.is_given && !self.ground().is_slippery()
    }

    /// Its kind, once a block or a person has left it. One that stands on plain floor passes for that.
    #[inline]
    pub(crate) fn ground(&self) -> &Kind {
        self.beneath.as_ref().unwrap_or(&self.kind)
    }

    /// What a walker must get past to enter: a door, or an exit's condition.
    #[inline]
    pub(crate) fn lock(&self) -> Option<&Door> {
        self.kind.door().or(self.exit_lock.as_ref())
    }

    /// Whether it is floor with no rule of any sort.
    pub(crate) fn is_plain_floor(&self) -> bool {
        self.kind == Kind::PLAIN_FLOOR && self.features.is_empty()
    }

    /// Its kind or its field that makes a state do more than grow, as a scenario writes it.
    pub(crate) fn mechanic_noun(&self) -> &'static str {
        if self.kind.is_block() {
            "block"
        } else if !self.drops.is_empty() {
            "`drops`"
        } else if self.lock().is_some() || self.kind.is_hazard() {
            "`unless`"
        } else if self.kind == Kind::Crumble {
            "crumble"
        } else {
            self.ground().noun()
        }
    }

    /// Works out its features again, after a change.
    pub(crate) fn refresh(&mut self) {
        let is_named_exit = self.features & Features::EXIT_ON_OTHER_KIND;
        self.features = self.kind.features() | self.ground().features() | is_named_exit;
        self.features.set(Features::SIDES, self.sides.is_given);
        if let Some(lock) = &self.exit_lock {
            self.features |= lock.features();
        }
        if !self.drops.is_empty() {
            self.features |= Features::OTHER_MECHANICS | Features::STATE_SHRINKS;
        }
    }

    /// Puts this block or person on some ground, whose sides and drops it then has too.
    pub(crate) fn stand_on(&mut self, ground: &Self) {
        self.beneath = Some(ground.ground().clone()).filter(|kind| *kind != Kind::PLAIN_FLOOR);
        self.sides = self.sides.with(ground.sides);
        self.drops.clone_from(&ground.drops);
        self.refresh();
    }

    /// What is left of a start once its people are taken away.
    pub(crate) fn without_people(&mut self) {
        self.kind = self.beneath.take().unwrap_or(Kind::PLAIN_FLOOR);
        self.label = None;
        self.glyph = None;
        self.refresh();
    }

    /// Whether a walk that is to get out ends here.
    pub(crate) fn ends_walks(&self) -> bool {
        self.exit.is_some_and(|exit| !exit.crossable)
    }
}
