//! Joins buttons to what they open, through any relays between.

use rustc_hash::FxHashSet;

use super::entities::Thing;
use super::link::{Link, Targets};
use super::painter::Painter;
use super::rules::{Match, Rule};
use crate::base::{Error, Result};
use crate::map::{FLOOR, Sort, Unclear};

impl Painter<'_> {
    pub(super) fn wire_buttons(&mut self, things: &mut [Thing<'_>]) -> Result<()> {
        let mut opened = Vec::new();
        for (index, thing) in things.iter().enumerate() {
            opened.push(self.opened_by(index, thing)?);
        }
        for button in 0..things.len() {
            let Some(rule) = things[button].found.as_ref().map(|found| found.rule) else {
                continue;
            };
            if rule.is_relay() {
                continue;
            }
            let mut pending = opened[button].clone();
            let mut met = FxHashSet::from_iter([button]);
            pending.reverse();
            while let Some(target) = pending.pop() {
                self.budget.step()?;
                if !met.insert(target) {
                    continue;
                }
                match things[target].found.as_ref().map(|found| found.rule) {
                    Some(rule) if rule.ignores() => {}
                    Some(rule) if rule.is_relay() => pending.extend(opened[target].iter().rev()),
                    _ => self.wire(button, rule, target, things)?,
                }
            }
        }
        Ok(())
    }

    pub(super) fn follow(&self, link: &Link, index: usize, found: &Match<'_>) -> Result<Targets> {
        let entity = &self.level.entities[index];
        let targets = link.targets(
            index,
            &found.fields,
            found.rule.within,
            self.level,
            self.budget,
        );
        targets.map_err(|error| self.misfit(found.rule, &self.describe(entity), error))
    }

    /// The entities that a button or a relay points at.
    fn opened_by(&mut self, index: usize, thing: &Thing<'_>) -> Result<Vec<usize>> {
        let Some(
            found @ Match {
                rule: Rule {
                    opens: Some(link), ..
                },
                ..
            },
        ) = &thing.found
        else {
            return Ok(Vec::new());
        };
        let targets = self.follow(link, index, found)?;
        for missing in &targets.missing {
            self.doubt(
                Unclear::Link,
                thing.entity,
                &format!("opens {missing}, which is not there"),
            )?;
        }
        if targets.entities.is_empty() && targets.missing.is_empty() {
            self.doubt(Unclear::Link, thing.entity, "opens nothing")?;
        }
        Ok(targets.entities)
    }

    /// Makes a target a door with a key of its own, which every button that targets it gives.
    fn wire(
        &mut self,
        button: usize,
        rule: &Rule,
        target: usize,
        things: &mut [Thing<'_>],
    ) -> Result<()> {
        let name = self.describe(things[target].entity);
        let key = self
            .map
            .key_names
            .id_as(&format!("the button for {name}"), Sort::Key)?;
        let button_name = self.describe(things[button].entity);
        let piece = things[target]
            .piece
            .get_or_insert_with(|| self.map.tiles[FLOOR].clone());
        let Some(door) = piece.kind.opened_by(key) else {
            let message = format!(
                "{button_name} opens {name}, which is of kind {} and cannot be a door too",
                piece.kind.noun()
            );
            let error = Error::new(message).with_help("let the button target a door in front of it, or give it a rule of kind \"ignore\" or \"relay\"");
            return Err(self.rules.blame(error, rule.offset));
        };
        piece.kind = door;
        piece.refresh();
        if let Some(piece) = &mut things[button].piece {
            piece.kind.also_give(key);
        }
        Ok(())
    }
}
