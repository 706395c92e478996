//! Turns a level into a map by a list of rules.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::rules::{NAMELESS, Rule, Rules};
use super::{Block, Entity, Level, Value};
use crate::error::{Error, Result};
use crate::map::{Cell, FLOOR, KeyId, Kind, KindSpec, Map, Pos, Spec, TileId, WALL};
use crate::read::Loaded;
use crate::text::listed;

impl Rules {
    pub(in crate::read) fn apply(&self, level: &Level) -> Result<Loaded> {
        let mut painter = Painter::new(self, level)?;
        painter.paint_terrain()?;
        let unmatched = painter.paint_entities()?;
        let Painter {
            mut map, mut notes, ..
        } = painter;
        map.set_moves(self.moves)?;
        for (written, is_start) in [(&self.start, true), (&self.exit, false)] {
            let Some(written) = written else { continue };
            let at = match written.get_ref()[..] {
                [x, y] => Ok(Pos::from([x, y])),
                [x, y, floor] => Ok(Pos::from([x, y, floor])),
                _ => Err(Error::new("a position is [x, y] or [x, y, floor]")),
            };
            let placed = at.and_then(|at| {
                if is_start {
                    map.set_start(at)
                } else {
                    map.set_exit(at)
                }
            });
            placed.map_err(|error| self.blame(error, written.span().start))?;
        }
        // The rules are part of how the file is read, not a change to it.
        map.edits = Default::default();
        if !unmatched.is_empty() {
            let classes = unmatched
                .into_iter()
                .map(|(class, count)| format!("{class} ({count})"));
            notes.push(format!(
                "no rule matches these entities, so they are left out: {}",
                listed(classes, 40)
            ));
        }
        Ok(Loaded { map, notes })
    }
}

struct Painter<'a> {
    rules: &'a Rules,
    level: &'a Level,
    map: Map,
    /// The cell of the editor's world, and the depth, that become 0,0,0.
    origin: [i64; 3],
    notes: Vec<String>,
}

impl<'a> Painter<'a> {
    fn new(rules: &'a Rules, level: &'a Level) -> Result<Self> {
        let least = |of: &dyn Fn(&Block) -> i64| level.rooms.iter().map(of).min().unwrap_or(0);
        let origin = [
            least(&|room| room.corner[0]),
            least(&|room| room.corner[1]),
            least(&|room| room.floor),
        ];
        let end = [
            -least(&|room| -room.end(0)),
            -least(&|room| -room.end(1)),
            1 - least(&|room| -room.floor),
        ];
        let [width, height, floors] = [0, 1, 2].map(|axis| (end[axis] - origin[axis]) as usize);
        let mut painter = Self {
            rules,
            level,
            map: Map::empty(),
            origin,
            notes: level.notes.clone(),
        };
        painter.map.reshape(width, height, floors)?;
        level
            .rooms
            .iter()
            .for_each(|room| painter.fill(room, FLOOR));
        Ok(painter)
    }

    /// The cells of the map that a block covers, each with its place in the block.
    fn cells(&self, block: &Block) -> impl Iterator<Item = (Cell, [i64; 2])> + use<> {
        let (origin, block, stride) = (self.origin, *block, self.map.stride() as i64);
        let size = [self.map.width(), self.map.height()].map(i64::from);
        let first = i64::from(self.map.cell(0, 0, (block.floor - origin[2]) as usize));
        let span = move |axis: usize| {
            block.corner[axis].max(origin[axis])..block.end(axis).min(origin[axis] + size[axis])
        };
        span(1).flat_map(move |y| {
            span(0).map(move |x| {
                (
                    (first + (y - origin[1]) * stride + x - origin[0]) as Cell,
                    [x - block.corner[0], y - block.corner[1]],
                )
            })
        })
    }

    fn cell(&self, corner: [i64; 2], floor: i64) -> Option<Cell> {
        self.cells(&Block {
            corner,
            size: [1, 1],
            floor,
        })
        .next()
        .map(|(cell, _)| cell)
    }

    fn fill(&mut self, block: &Block, tile: TileId) {
        for (cell, _) in self.cells(block) {
            self.map.cells[cell as usize] = tile;
        }
    }

    /// Equal kinds share a tile, so that a door of several tiles is one door.
    fn shared_tile(&mut self, spec: &Spec) -> Result<TileId> {
        let kind = self.map.kind_of(&spec.kind)?;
        match self
            .map
            .tiles
            .iter()
            .position(|tile| tile.kind == kind && tile.label == spec.label)
        {
            Some(id) => Ok(id as TileId),
            None => self.map.add_tile(kind, spec.label.clone(), None),
        }
    }

    /// Where layers overlap, the earliest rule wins, and among equals the topmost layer.
    fn paint_terrain(&mut self) -> Result<()> {
        let mut meanings = Vec::new();
        for terrain in &self.level.terrains {
            let Some(index) = self.rules.for_terrain(terrain) else {
                meanings.push(None);
                continue;
            };
            let rule = &self.rules.list[index];
            rule.note_use();
            let tile = match (&rule.opens, &rule.to) {
                (None, None) => rule
                    .spec(&terrain.fields)
                    .and_then(|spec| spec.map(|spec| self.shared_tile(&spec)).transpose()),
                _ => Err(Error::new("only an entity can point at another")),
            };
            let what = || {
                format!(
                    "value {} of layer {}",
                    terrain.value.unwrap_or(0),
                    terrain.layer
                )
            };
            meanings.push(
                tile.map_err(|error| self.misfit(rule, &what(), &error))?
                    .map(|tile| ((self.rules.list.len() - index) as u32, tile)),
            );
        }
        // For each cell, how many rules there are from its winner on. Zeros cost no memory until they are used.
        let mut winners = vec![0; self.map.cells.len()];
        for patch in &self.level.patches {
            let columns = patch.block.size[0] / patch.scale;
            for (cell, [x, y]) in self.cells(&patch.block) {
                let (cell, terrain) = (
                    cell as usize,
                    patch.squares[(y / patch.scale * columns + x / patch.scale) as usize],
                );
                let in_a_room = winners[cell] != 0 || self.map.cells[cell] != WALL;
                if let Some((rule, tile)) = meanings[terrain as usize]
                    .filter(|&(rule, _)| in_a_room && rule > winners[cell])
                {
                    (winners[cell], self.map.cells[cell]) = (rule, tile);
                }
            }
        }
        Ok(())
    }

    fn misfit(&self, rule: &Rule, what: &str, cause: &Error) -> Error {
        let error = Error::new(format!(
            "this rule does not fit {what}: {}",
            cause.message()
        ));
        self.rules.blame(
            error.with_help("narrow the rule, for instance with fields = { NAME = \"*\" }"),
            rule.offset,
        )
    }

    fn describe(&self, entity: &Entity) -> String {
        format!(
            "{} at {},{}",
            entity.title(),
            entity.anchor[0] - self.origin[0],
            entity.anchor[1] - self.origin[1]
        )
    }

    /// Returns how many entities of each class no rule matched.
    fn paint_entities(&mut self) -> Result<BTreeMap<&'a str, usize>> {
        let (rules, entities) = (self.rules, &self.level.entities);
        let matched: Vec<Option<usize>> = entities
            .iter()
            .map(|entity| rules.for_entity(entity))
            .collect();
        let mut pieces = Vec::new();
        for (entity, rule) in entities.iter().zip(&matched) {
            let rule = rule.map(|index| &rules.list[index]);
            let piece = rule.map(|rule| {
                self.piece(rule, entity)
                    .map_err(|error| self.misfit(rule, &self.describe(entity), &error))
            });
            pieces.push(piece.transpose()?.flatten());
        }
        self.wire_buttons(&matched, &mut pieces)?;

        // Later rules are painted first, so that earlier ones cover them.
        let mut order: Vec<usize> = (0..entities.len()).collect();
        order
            .sort_by_key(|&index| std::cmp::Reverse((matched[index].unwrap_or(usize::MAX), index)));
        let mut unmatched = BTreeMap::new();
        let mut portals = Vec::new();
        let mut owners = FxHashMap::default();
        for index in order {
            let entity = &entities[index];
            let Some((kind, label)) = pieces[index].take() else {
                if matched[index].is_none() {
                    *unmatched.entry(entity.title()).or_default() += 1;
                }
                continue;
            };
            let is_point = matches!(
                kind,
                Kind::Person { .. } | Kind::Key { .. } | Kind::Button { .. }
            );
            let block = if is_point {
                Block {
                    corner: entity.anchor,
                    size: [1, 1],
                    ..entity.block
                }
            } else {
                entity.block
            };
            let is_scenery = matches!(kind, Kind::Wall | Kind::Floor { .. });
            let is_portal = matches!(kind, Kind::Portal { .. });
            let tile = match self.map.tiles.iter().position(|tile| {
                (is_scenery || is_point) && tile.kind == kind && tile.label == label
            }) {
                Some(id) => id as TileId,
                None => self.map.add_tile(kind, label, None)?,
            };
            self.fill(&block, tile);
            if self.cells(&block).next().is_none() {
                self.notes.push(format!(
                    "{} is off the map, and is left out",
                    self.describe(entity)
                ));
            }
            for (cell, _) in self.cells(&block) {
                let hidden = if is_scenery {
                    owners.remove(&cell)
                } else {
                    owners.insert(cell, entity)
                };
                let note = hidden.map(|hidden| {
                    format!(
                        "{} covers {}: a cell holds one thing",
                        self.describe(entity),
                        self.describe(hidden)
                    )
                });
                self.notes.extend(note);
            }
            portals.extend(
                matched[index]
                    .filter(|_| is_portal)
                    .map(|rule| (tile, entity, &rules.list[rule])),
            );
        }
        self.notes.dedup();
        for (tile, entity, rule) in portals {
            self.link(tile, entity, rule)
                .map_err(|error| self.misfit(rule, &self.describe(entity), &error))?;
        }
        Ok(unmatched)
    }

    fn piece(&mut self, rule: &Rule, entity: &Entity) -> Result<Option<(Kind, Option<String>)>> {
        rule.note_use();
        let Some(Spec { kind, label }) = rule.spec(&entity.fields)? else {
            return Ok(None);
        };
        let kind = match kind {
            KindSpec::Button { name, reach } if name == NAMELESS => Kind::Button {
                names: Vec::new(),
                in_wall: reach == 1,
            },
            other => self.map.kind_of(&other)?,
        };
        Ok(Some((kind, label)))
    }

    /// The entities that a field refers to, by reference or by pointing at one of their cells.
    fn targets(&self, entity: &Entity, field: &str) -> Result<Vec<usize>> {
        let values = entity
            .fields
            .get(field)
            .ok_or_else(|| Error::new(format!("it has no field `{field}`")))?;
        let is_target = |other: &Entity| {
            values.iter().any(|value| match value {
                Value::Reference(id) => *id == other.id,
                Value::Text(name) => *name == other.name,
                Value::Point(cell) => {
                    other.block.floor == entity.block.floor && other.block.contains(*cell)
                }
            })
        };
        Ok((0..)
            .zip(&self.level.entities)
            .filter(|(_, other)| is_target(other))
            .map(|(index, _)| index)
            .collect())
    }

    /// Makes each target of a button a door with a key of its own, which every button that targets it gives.
    fn wire_buttons(
        &mut self,
        matched: &[Option<usize>],
        pieces: &mut [Option<(Kind, Option<String>)>],
    ) -> Result<()> {
        for (index, entity) in self.level.entities.iter().enumerate() {
            let Some(rule) = matched[index].map(|rule| &self.rules.list[rule]) else {
                continue;
            };
            let Some(field) = &rule.opens else { continue };
            let mut switches: Vec<KeyId> = Vec::new();
            for target in self
                .targets(entity, field)
                .map_err(|error| self.misfit(rule, &self.describe(entity), &error))?
            {
                let switch = self.map.key_id(&format!(
                    "the button for {}",
                    self.describe(&self.level.entities[target])
                ))?;
                let is_ignored = matched[target].is_some() && pieces[target].is_none();
                match &mut pieces[target] {
                    Some((Kind::Door { needs, .. }, _)) => {
                        needs.retain(|&(key, _)| key != switch);
                        needs.push((switch, 1));
                        needs.sort_unstable();
                    }
                    piece @ (None | Some((Kind::Wall | Kind::Floor { .. }, _))) if !is_ignored => {
                        let label = piece.take().and_then(|(_, label)| label);
                        *piece = Some((
                            Kind::Door {
                                needs: vec![(switch, 1)],
                                spends: false,
                            },
                            label,
                        ));
                    }
                    Some((kind, _)) => {
                        let (button, target) = (
                            self.describe(entity),
                            self.describe(&self.level.entities[target]),
                        );
                        let error = Error::new(format!(
                            "{button} opens {target}, which is of kind {} and cannot be a door too",
                            kind.noun()
                        ));
                        return Err(self.rules.blame(
                            error.with_help(
                                "let the button target a door in front of it, or give it a rule of kind \"ignore\"",
                            ),
                            rule.offset,
                        ));
                    }
                    None => continue,
                }
                switches.push(switch);
            }
            if let Some((Kind::Button { names, .. }, _)) = &mut pieces[index] {
                names.extend(switches);
            }
        }
        Ok(())
    }

    fn link(&mut self, portal: TileId, entity: &Entity, rule: &Rule) -> Result<()> {
        let field = rule.to.as_deref().unwrap_or_default();
        let target = match entity.fields.get(field).map(Vec::as_slice) {
            Some([Value::Point(cell)]) => self.cell(*cell, entity.block.floor),
            _ => self
                .targets(entity, field)?
                .first()
                .map(|&index| &self.level.entities[index])
                .and_then(|other| self.cell(other.anchor, other.block.floor)),
        };
        self.map.link(
            portal,
            target.ok_or_else(|| {
                Error::new(format!("its field `{field}` points at nothing on the map"))
            })?,
        )
    }
}

impl Entity {
    /// The word for it in reports, and in rules.
    pub(super) fn title(&self) -> &str {
        [&self.class, &self.name]
            .into_iter()
            .find(|word| !word.is_empty())
            .map_or("unnamed object", String::as_str)
    }
}
