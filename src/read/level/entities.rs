//! Paints the entities of a level over its terrain, and joins buttons to doors and portals to their targets.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::painter::Painter;
use super::rules::Rule;
use super::{Block, Entity, Value};
use crate::budget::Held;
use crate::error::{Error, Result};
use crate::map::{Cell, FLOOR, Footprint, Sort, TileData, TileId};
use crate::text::listed;

/// The classes that one note names, which is a few lines.
const MOST_CLASSES_NAMED: usize = 40;
/// An entry of the table of owners, as that grows by doubling.
const BYTES_AN_OWNED_CELL: usize = 64;

/// An entity, and what the rules make of it.
struct Thing<'a> {
    entity: &'a Entity,
    /// The index of the rule that matches.
    rule: Option<usize>,
    /// `None` if no rule matches, or the rule says to ignore it.
    piece: Option<TileData>,
}

/// The entity that stands on each cell, to tell when one covers another.
struct Owners<'a> {
    by_cell: FxHashMap<Cell, &'a Entity>,
    memory: Held,
}

impl<'a> Painter<'a> {
    pub(super) fn paint_entities(&mut self) -> Result<()> {
        let rules = &self.rules.list;
        let mut things = Vec::new();
        for entity in &self.level.entities {
            things.push(self.interpret(entity)?);
        }
        for button in 0..things.len() {
            self.wire(button, &mut things)?;
        }

        // Later rules are painted first, so that earlier ones cover them, and so are lower entities.
        things.reverse();
        things.sort_by_key(|thing| Reverse(thing.rule.unwrap_or(usize::MAX)));
        let mut owners = Owners {
            by_cell: FxHashMap::default(),
            memory: self.budget.hold_nothing(),
        };
        let mut unmatched = BTreeMap::<&str, usize>::new();
        let mut portals = Vec::new();
        for Thing {
            entity,
            rule,
            piece,
        } in things
        {
            let Some(piece) = piece else {
                if rule.is_none() {
                    *unmatched.entry(entity.title()).or_default() += 1;
                }
                continue;
            };
            let is_portal = piece.kind.jump().is_some();
            let tile = self.put(entity, piece, &mut owners)?;
            if is_portal && let Some(rule) = rule {
                portals.push((tile, entity, &rules[rule]));
            }
        }
        for (tile, entity, rule) in portals {
            self.link(tile, entity, rule)
                .map_err(|error| self.misfit(rule, &self.describe(entity), error))?;
        }
        if !unmatched.is_empty() {
            let classes = unmatched
                .into_iter()
                .map(|(class, count)| format!("{class} ({count})"));
            let classes = listed(classes, MOST_CLASSES_NAMED);
            self.notes.push(format!(
                "no rule matches these entities, so they are left out: {classes}"
            ));
        }
        Ok(())
    }

    fn interpret(&mut self, entity: &'a Entity) -> Result<Thing<'a>> {
        self.budget
            .spend(Rule::WORK_TO_MATCH * self.rules.list.len())?;
        let Some(index) = self.rules.for_entity(entity) else {
            return Ok(Thing {
                entity,
                rule: None,
                piece: None,
            });
        };
        let rule = &self.rules.list[index];
        match rule.apply(&entity.fields, &mut self.map) {
            Ok(piece) => Ok(Thing {
                entity,
                rule: Some(index),
                piece,
            }),
            Err(error) => Err(self.misfit(rule, &self.describe(entity), error)),
        }
    }

    fn put(
        &mut self,
        entity: &'a Entity,
        piece: TileData,
        owners: &mut Owners<'a>,
    ) -> Result<TileId> {
        let footprint = piece.kind.footprint();
        let block = match footprint {
            Footprint::Point => entity.anchor_block(),
            Footprint::Terrain | Footprint::Area => entity.block,
        };
        self.budget.spend(self.map.tiles.len())?;
        let tile = match footprint {
            // Each is a door or an exit of its own, even where it touches another.
            Footprint::Area => self.map.add(piece)?,
            Footprint::Terrain | Footprint::Point => self.map.shared_tile(piece)?,
        };
        if self.first_cell(&block).is_none() {
            self.note(format!(
                "{} is off the map, and is left out",
                self.describe(entity)
            ));
        }
        let mut last_hidden: Option<&Entity> = None;
        for covered in self.rows(&block).flatten() {
            self.budget.spend(8)?;
            if let Some(both) = self.stacked(tile, self.map.cells[covered.cell])? {
                self.map.cells[covered.cell] = both;
                continue;
            }
            self.map.cells[covered.cell] = tile;
            let hidden = if footprint == Footprint::Terrain {
                owners.by_cell.remove(&covered.cell)
            } else {
                owners
                    .memory
                    .resize(BYTES_AN_OWNED_CELL * owners.by_cell.len())?;
                owners.by_cell.insert(covered.cell, entity)
            };
            if let Some(hidden) = hidden
                && !last_hidden.is_some_and(|last| std::ptr::eq(last, hidden))
            {
                self.note(format!(
                    "{} covers {}: a cell holds one thing",
                    self.describe(entity),
                    self.describe(hidden)
                ));
                last_hidden = Some(hidden);
            }
        }
        Ok(tile)
    }

    fn note(&mut self, note: String) {
        if self.notes.last() != Some(&note) {
            self.notes.push(note);
        }
    }

    /// The indices of the entities that a field refers to, by reference, by name or by one of their cells.
    fn targets(&self, entity: &Entity, field: &str) -> Result<Vec<usize>> {
        let values = entity
            .fields
            .get(field)
            .ok_or_else(|| Error::new(format!("it has no field `{field}`")))?;
        self.budget
            .spend(values.len() * self.level.entities.len())?;
        let mut targets = Vec::new();
        for (index, other) in self.level.entities.iter().enumerate() {
            let names_it = |value: &Value| match value {
                Value::Reference(id) => *id == other.id,
                Value::Text(name) => *name == other.name,
                Value::Point(cell) => {
                    other.block.floor == entity.block.floor && other.block.contains(*cell)
                }
            };
            if values.iter().any(names_it) {
                targets.push(index);
            }
        }
        Ok(targets)
    }

    /// Makes each target of a button a door with a key of its own, which every button that targets it gives.
    fn wire(&mut self, button: usize, things: &mut [Thing<'a>]) -> Result<()> {
        let entity = things[button].entity;
        let Some(rule) = things[button].rule.map(|index| &self.rules.list[index]) else {
            return Ok(());
        };
        let Some(field) = &rule.opens else {
            return Ok(());
        };
        let targets = self
            .targets(entity, field)
            .map_err(|error| self.misfit(rule, &self.describe(entity), error))?;
        for target in targets {
            let target = &mut things[target];
            let name = self.describe(target.entity);
            let key = self
                .map
                .key_names
                .id_as(&format!("the button for {name}"), Sort::Key)?;
            let is_ignored = target.rule.is_some() && target.piece.is_none();
            if is_ignored {
                continue;
            }
            let piece = target
                .piece
                .get_or_insert_with(|| self.map.tiles[FLOOR].clone());
            let Some(door) = piece.kind.opened_by(key) else {
                let message = format!(
                    "{} opens {name}, which is of kind {} and cannot be a door too",
                    self.describe(entity),
                    piece.kind.noun()
                );
                let error = Error::new(message).with_help("let the button target a door in front of it, or give it a rule of kind \"ignore\"");
                return Err(self.rules.blame(error, rule.offset));
            };
            piece.kind = door;
            piece.refresh();
            if let Some(piece) = &mut things[button].piece {
                piece.kind.also_give(key);
            }
        }
        Ok(())
    }

    fn link(&mut self, portal: TileId, entity: &Entity, rule: &Rule) -> Result<()> {
        let field = rule.to.as_deref().unwrap_or_default();
        let block = match entity.fields.get(field).map(Vec::as_slice) {
            Some(&[Value::Point(corner)]) => Some(Block {
                corner,
                size: [1, 1],
                floor: entity.block.floor,
            }),
            _ => self
                .targets(entity, field)?
                .first()
                .map(|&index| self.level.entities[index].anchor_block()),
        };
        match block.and_then(|block| self.first_cell(&block)) {
            Some(target) => self.map.link(portal, target),
            None => Err(Error::new(format!(
                "its field `{field}` points at nothing on the map"
            ))),
        }
    }
}
