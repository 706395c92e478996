//! All that the drawings of one scenario come to: storeys, elements and doubts.

use std::collections::{BTreeMap, BTreeSet};

use toml::Spanned;
use wildmatch::WildMatch;

use super::canvas::{Canvas, Frame};
use crate::base::{Error, Result};
use crate::geometry::polygon::{self, RotatedRect};
use crate::geometry::{Bounds, Figure, Point};
use crate::map::{
    Account, Concern, DrawingIssue, Element, ElementKind, Flows, KindSpec, Pos, Warning, WhyExit,
};
use crate::read::amendments::{DoorRule, LayerRule, RoomRule, StairRule};
use crate::read::floor_plan::Marked;
use crate::read::source::Sources;

/// What a scenario says about its drawings, and the text in which it does.
pub(in crate::read) struct Amendments<'a> {
    /// Metres a unit, in place of what the file says.
    pub scale: Option<f64>,
    pub layers: &'a [Spanned<LayerRule>],
    pub rooms: &'a [Spanned<RoomRule>],
    pub doors: &'a [Spanned<DoorRule>],
    pub stairs: &'a [Spanned<StairRule>],
    pub ignore: &'a [Spanned<String>],
    pub density: Option<f64>,
    /// The least that a door loses of its width, in metres.
    pub door_allowance: f64,
    /// Metres a second on the level.
    pub speed: f64,
    pub flows: Flows,
    /// Whether it has a `stair_flow` and a `boundary` of its own, which then hold everywhere.
    pub has_stair_flow: bool,
    pub has_boundary: bool,
    pub text: &'a str,
}

/// The metres that people keep from the edge of a stair or a ramp, and from the face of each kind of fitting.
#[derive(Clone, Copy)]
pub(in crate::read) struct Margins {
    pub stair: f64,
    pub ramp: f64,
    pub handrail: f64,
    pub furniture: f64,
    pub seats: f64,
}

impl Amendments<'_> {
    /// Those of the SFPE hydraulic model. It has 0.09 m from the middle of a handrail, which is about 0.05 m thick.
    pub(in crate::read) fn margins(&self) -> Margins {
        let stair = self.flows.stair.boundary() / 2.0;
        let [handrail, furniture, seats] = if self.has_boundary {
            [stair; 3]
        } else {
            [0.065, 0.10, 0.0]
        };
        Margins {
            stair,
            ramp: self.flows.corridor().boundary() / 2.0,
            handrail,
            furniture,
            seats,
        }
    }
}

pub(in crate::read) struct Storey {
    pub name: Option<String>,
    pub canvas: Canvas,
    pub areas: Vec<Marked>,
    pub account: Account,
    pub(super) doors: Vec<DoorMark>,
    /// Those of a model, which account for its floor themselves.
    pub(super) has_rooms: bool,
}

/// A door of a model, which an area of the scenario may be drawn over.
pub(super) struct DoorMark {
    /// In metres.
    pub centre: Point,
    pub width: f64,
    pub element: usize,
    /// Its index in the account, if it leads outside.
    pub entry: Option<usize>,
}

impl Storey {
    pub(super) fn new(name: Option<String>, floor: usize, canvas: Canvas) -> Self {
        let account = Account {
            floor: floor as u32,
            name: name.clone().unwrap_or_else(|| format!("floor {floor}")),
            ..Account::default()
        };
        Self {
            name,
            canvas,
            areas: Vec::new(),
            account,
            doors: Vec::new(),
            has_rooms: true,
        }
    }

    /// Adds an area of the scenario. A gate or exit over a door takes its place, and its clear width unless it has a
    /// limit of its own.
    pub(in crate::read) fn add_area(&mut self, mut area: Marked, corners: &[Point]) {
        /// In metres. A mark may be drawn on one face of a thick wall.
        const NEAR: f64 = 0.3;
        let outline = RotatedRect::round(corners).grown(0.0, NEAR).corners();
        let is_exit = matches!(area.spec.kind, KindSpec::Exit { .. });
        let is_door = is_exit || matches!(area.spec.kind, KindSpec::Gate { .. });
        let mut covered = 0.0;
        for door in self
            .doors
            .iter()
            .filter(|door| is_door && polygon::holds(&outline, door.centre))
        {
            self.areas.retain(|own| own.element != Some(door.element));
            covered += door.width;
            if let Some(entry) = door.entry {
                let entry = &mut self.account.doors[entry];
                (entry.is_exit, entry.why) = (is_exit, WhyExit::Scenario);
            }
        }
        if let KindSpec::Exit {
            width: width @ None,
            rate: None,
            capacity: None,
            ..
        }
        | KindSpec::Gate {
            width: width @ None,
            rate: None,
            ..
        } = &mut area.spec.kind
            && covered > 0.0
        {
            *width = Some(covered);
        }
        self.areas.push(area);
    }
}

pub(super) fn decimetres(metres: f64) -> f64 {
    (10.0 * metres).round() / 10.0 + 0.0
}

pub(super) fn centimetres(metres: f64) -> f64 {
    (100.0 * metres).round() / 100.0 + 0.0
}

/// Something for the audit.
#[derive(Clone)]
pub(super) struct Note {
    pub issue: DrawingIssue,
    pub name: String,
    pub global_id: Option<String>,
    /// Its floor, and where it is in metres.
    pub spot: Option<(usize, Bounds)>,
    pub bears_on_time: bool,
}

pub(in crate::read) struct Site<'a> {
    pub frame: Frame,
    pub(super) amendments: &'a Amendments<'a>,
    pub(super) sources: &'a Sources<'a>,
    pub storeys: Vec<Storey>,
    pub elements: Vec<Element>,
    /// The floor and the pixels of each room, by its index among the elements.
    pub rooms: BTreeMap<usize, (u32, Figure)>,
    /// By element, the `name` of the scenario's entry that takes it.
    pub entries: BTreeMap<usize, String>,
    /// By element, the time before which a room must be empty.
    pub deadlines: BTreeMap<usize, f64>,
    pub assumptions: Vec<String>,
    pub(super) notes: Vec<Note>,
    /// Where the scenario has each rule that has matched something.
    pub(super) used_rules: BTreeSet<usize>,
}

/// The first rule whose pattern fits one of a thing's names.
pub(super) fn rule_for<'r, R>(
    rules: &'r [Spanned<R>],
    pattern: impl Fn(&R) -> &str,
    names: &[&str],
) -> Option<&'r Spanned<R>> {
    rules.iter().find(|rule| {
        let pattern = NamePattern::new(pattern(rule.get_ref()));
        names.iter().any(|name| pattern.fits(name))
    })
}

/// How a scenario names things of a drawing: with wildcards and in either case, or by a `GlobalId`.
pub(super) enum NamePattern<'a> {
    Loose(WildMatch),
    /// Those of things that were made one after the other often differ only in the case of a letter.
    GlobalId(&'a str),
}

impl<'a> NamePattern<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        if text.len() == 22 && text.starts_with(['0', '1', '2', '3']) && text.bytes().all(is_digit)
        {
            Self::GlobalId(text)
        } else {
            Self::Loose(WildMatch::new_case_insensitive(text))
        }
    }

    pub(super) fn has_a_star(&self) -> bool {
        matches!(self, Self::Loose(pattern) if pattern.pattern().contains('*'))
    }

    pub(super) fn fits(&self, name: &str) -> bool {
        match self {
            Self::Loose(pattern) => pattern.matches(name),
            Self::GlobalId(id) => *id == name,
        }
    }
}

impl<'a> Site<'a> {
    pub(in crate::read) fn new(
        frame: Frame,
        amendments: &'a Amendments<'a>,
        sources: &'a Sources<'a>,
    ) -> Self {
        Self {
            frame,
            amendments,
            sources,
            storeys: Vec::new(),
            elements: Vec::new(),
            rooms: BTreeMap::new(),
            entries: BTreeMap::new(),
            deadlines: BTreeMap::new(),
            assumptions: Vec::new(),
            notes: Vec::new(),
            used_rules: BTreeSet::new(),
        }
    }

    /// Returns its index. It lies in the middle of `points`.
    pub(super) fn add_element(
        &mut self,
        kind: ElementKind,
        name: String,
        global_id: String,
        floor: usize,
        points: &[Point],
    ) -> usize {
        let middle = Bounds::of(points.iter().copied())
            .unwrap_or_default()
            .centre();
        self.elements.push(Element {
            kind,
            name,
            global_id,
            floor: floor as u32,
            point: [middle.x, middle.y].map(centimetres),
            square_metres: None,
            people: None,
            width: None,
            length: None,
            height: None,
        });
        self.elements.len() - 1
    }

    /// What an area of the scenario has made of a door holds for its element too, and leaves no doubt about it.
    pub(in crate::read) fn settle_covered_doors(&mut self) {
        for storey in &self.storeys {
            for door in &storey.doors {
                let entry = door.entry.map(|entry| &storey.account.doors[entry]);
                let Some(entry) = entry.filter(|entry| entry.why == WhyExit::Scenario) else {
                    continue;
                };
                self.elements[door.element].kind = if entry.is_exit {
                    ElementKind::Exit
                } else {
                    ElementKind::Door
                };
                self.notes
                    .retain(|note| note.global_id.is_none() || note.global_id != entry.global_id);
            }
        }
    }

    /// A misspelt name would leave rooms empty or a door open without a word.
    pub(in crate::read) fn require_rules_used(&self) -> Result<()> {
        let Amendments {
            layers,
            rooms,
            doors,
            stairs,
            ignore,
            text,
            ..
        } = self.amendments;
        let layers = layers
            .iter()
            .map(|rule| ("layer", &rule.get_ref().name, rule.span().start));
        let rooms = rooms
            .iter()
            .map(|rule| ("room", &rule.get_ref().name, rule.span().start));
        let doors = doors
            .iter()
            .map(|rule| ("door", &rule.get_ref().name, rule.span().start));
        let stairs = stairs
            .iter()
            .map(|rule| ("stair or ramp", &rule.get_ref().name, rule.span().start));
        let ignore = ignore
            .iter()
            .map(|name| ("element", name.get_ref(), name.span().start));
        for (noun, name, offset) in layers.chain(rooms).chain(doors).chain(stairs).chain(ignore) {
            if !self.used_rules.contains(&offset) && name != "*" {
                return Err(Error::new(format!(
                    "`{name}` matches no {noun} that an earlier entry has not taken"
                ))
                .with_help("it must fit a whole name, so put * round a part of one")
                .at(text, offset));
            }
        }
        Ok(())
    }

    pub(in crate::read) fn warnings(&self, cell_size: f64) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for Note {
            issue,
            name,
            global_id,
            spot,
            bears_on_time,
        } in self.notes.iter().cloned()
        {
            let mut at = Pos::from([0, 0]);
            let mut rect = None;
            if let Some((floor, bounds)) = spot {
                let frame = self.storeys[floor].canvas.frame;
                let (bounds, placement) = (frame.bounds(bounds), frame.placement(cell_size));
                let [x, y] = placement
                    .squares_under(Bounds::round(bounds.centre(), bounds.centre()))
                    .next()
                    .unwrap_or_default();
                at = Pos::from([x as u32, y as u32, floor as u32]);
                rect = Some(placement.rect(bounds));
            }
            warnings.push(Warning::new(
                Concern::Drawing {
                    issue,
                    name,
                    global_id,
                },
                at,
                rect,
                bears_on_time,
            ));
        }
        warnings
    }
}
