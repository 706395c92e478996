//! All that the drawings of one scenario come to: storeys, elements and doubts.

use std::collections::BTreeSet;

use toml::Spanned;
use wildmatch::WildMatch;

use super::canvas::{Canvas, Frame};
use crate::base::{Error, Result};
use crate::geometry::Bounds;
use crate::map::{Concern, DrawingIssue, Element, Placement, Pos, Warning};
use crate::read::amendments::{DoorRule, LayerRule, RoomRule, Unit};
use crate::read::floor_plan::Marked;
use crate::read::source::Sources;

/// What a scenario says about its drawings, and the text in which it does.
pub(in crate::read) struct Amendments<'a> {
    pub units: Option<Unit>,
    pub layers: &'a [Spanned<LayerRule>],
    pub rooms: &'a [Spanned<RoomRule>],
    pub doors: &'a [Spanned<DoorRule>],
    pub density: Option<f64>,
    /// Metres a second on the level.
    pub speed: f64,
    pub text: &'a str,
}

pub(in crate::read) struct Storey {
    pub name: Option<String>,
    pub canvas: Canvas,
    pub areas: Vec<Marked>,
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
        let pattern = WildMatch::new_case_insensitive(pattern(rule.get_ref()));
        names.iter().any(|name| pattern.matches(name))
    })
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
            assumptions: Vec::new(),
            notes: Vec::new(),
            used_rules: BTreeSet::new(),
        }
    }

    /// A misspelt name would leave rooms empty or a door open without a word.
    pub(in crate::read) fn require_rules_used(&self) -> Result<()> {
        let Amendments {
            layers,
            rooms,
            doors,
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
        for (noun, name, offset) in layers.chain(rooms).chain(doors) {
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

    pub(in crate::read) fn warnings(&self, placement: Placement) -> Vec<Warning> {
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
                let bounds = self.frame.bounds(bounds);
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
