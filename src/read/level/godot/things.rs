//! Which nodes of a scene are entities, and the cells that each covers.
//!
//! A node that only holds others is no entity, and neither are the sprites and shapes that make one up.

use std::rc::Rc;

use super::files::{Resource, stem_of};
use super::syntax::Variant;
use super::transform::{Transform, rounded};
use super::tree::{Node, NodeId};
use super::{Builder, ROOM, values_of};
use crate::base::Result;
use crate::geometry::Point;
use crate::read::level::figure::{Figure, Placed, rectangle, rounded_rectangle};
use crate::read::level::{Entity, Fields, Terrain, Traits, Turn, Value};

/// What these hold is shown over the level or behind it.
const APART: [&str; 6] = [
    "CanvasLayer",
    "ParallaxBackground",
    "Parallax2D",
    "SubViewport",
    "Viewport",
    "Window",
];
/// Types that have a place and no bearing on the way, by a part of their names.
const SCENERY: [&str; 9] = [
    "Camera",
    "Light",
    "Particles",
    "Audio",
    "Navigation",
    "Visib",
    "Line2D",
    "Path",
    "Collision",
];
/// The types of Godot 3 that have a place, and do not end in `2D`.
const OLDER_TYPES: [&str; 3] = ["Sprite", "AnimatedSprite", "YSort"];
/// Properties of a node that say nothing of the game.
const ENGINES_OWN: [&str; 11] = [
    "tile_map_data",
    "tile_set",
    "format",
    "position",
    "rotation",
    "scale",
    "script",
    "visible",
    "z_index",
    "material",
    "y_sort_enabled",
];

fn is_engines_own(key: &str) -> bool {
    ENGINES_OWN.contains(&key)
        || key.ends_with("tile_data")
        || (key.starts_with("layer_") && key.contains('/'))
}

impl Node {
    fn has_a_place(&self) -> bool {
        let is_unread = self.class.is_empty() && !self.scenes.is_empty();
        self.class.ends_with("2D") || OLDER_TYPES.contains(&&*self.class) || is_unread
    }

    pub(super) fn is_body(&self) -> bool {
        self.class.ends_with("Body2D") || self.class == "Area2D"
    }

    fn is_picture(&self) -> bool {
        self.class.contains("Sprite") || self.class == "Polygon2D"
    }

    pub(super) fn is_apart(&self) -> bool {
        APART.contains(&&*self.class)
    }
}

impl Builder<'_> {
    /// Adds the entities below a node. Within an entity, only the instances that were put there from outside its own
    /// scene are entities of their own.
    pub(super) fn add_things_in(
        &mut self,
        parent: NodeId,
        is_part: &dyn Fn(&Node) -> bool,
    ) -> Result<()> {
        for id in self.tree.nodes[parent].children.clone().into_iter().rev() {
            let node = &self.tree.nodes[id];
            self.files.sources.budget.steps(1 + node.children.len())?;
            if node.is_apart() {
                continue;
            }
            let is_candidate = node.has_a_place() && !is_part(node) && !self.holds_tiles[id];
            let entity = if is_candidate {
                Some(self.entity(id)?)
            } else {
                None
            };
            let rule = entity
                .as_ref()
                .and_then(|entity| self.rules?.for_entity(entity))
                .map(|found| found.rule);
            let is_wanted = rule.is_some_and(|rule| !rule.ignores());
            let Some(entity) = entity.filter(|_| self.is_a_thing(id, is_wanted)) else {
                self.add_things_in(id, is_part)?;
                continue;
            };
            let owner = self.tree.nodes[id].owner;
            self.add_things_in(id, &|part| part.scenes.is_empty() || part.owner != owner)?;
            self.add_shaped(id, entity, rule.is_some_and(|rule| rule.makes_wall()))?;
        }
        Ok(())
    }

    fn is_a_thing(&self, id: NodeId, is_wanted: bool) -> bool {
        let node = &self.tree.nodes[id];
        let mut children = node.children.iter().map(|&child| &self.tree.nodes[child]);
        if SCENERY.iter().any(|part| node.class.contains(part)) {
            return is_wanted && !node.class.contains("Collision");
        }
        if !matches!(&*node.class, "Node2D" | "YSort") {
            return true;
        }
        let holds_things = children
            .any(|child| child.has_a_place() && (!child.scenes.is_empty() || child.is_body()));
        let has_a_role = node.get("script").is_some() || !node.groups.is_empty();
        let is_placed = node.get("position").is_some();
        if !node.scenes.is_empty() {
            let holds_scenes = node
                .children
                .iter()
                .any(|&child| !self.tree.nodes[child].scenes.is_empty());
            return has_a_role || is_wanted || !holds_scenes;
        }
        // With one child at most it marks a spot, and with more it gathers them.
        let marks_a_spot = node.children.len() < 2 && (is_wanted || is_placed);
        if holds_things {
            has_a_role && is_placed
        } else {
            has_a_role || marks_a_spot
        }
    }

    /// An entity on the cell of its position.
    fn entity(&mut self, id: NodeId) -> Result<Entity> {
        let mut fields = self.level_fields.clone();
        fields.extend(self.fields_of(id)?);
        let node = &self.tree.nodes[id];
        let in_cells = self.to_cells.holding(self.tree.transform(id));
        let traits = Traits {
            layer: Rc::new(self.layer_of(node.parent.unwrap_or(id))),
            fields,
            tags: node.groups.clone(),
            turn: turn_of(node.transform()),
            is_hidden: node.is_off("visible"),
            collision: None,
        };
        self.files
            .sources
            .reserve(Terrain::BYTES + traits.bytes())?;
        let class = match node.scenes.first() {
            Some(file) => stem_of(file),
            None if node.is_picture() && node.get("script").is_none() => node.class.clone(),
            None => node
                .name
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .to_owned(),
        };
        let mut aliases = vec![node.class.clone()];
        for file in &node.scenes {
            aliases.extend([
                stem_of(file),
                file.rsplit('/').next().unwrap_or_default().to_owned(),
                file.clone(),
            ]);
        }
        aliases.extend(node.groups.iter().cloned());
        aliases.retain(|alias| !alias.is_empty());
        let Placed {
            anchor,
            block,
            outline,
        } = Placed::of(Figure::Rectangle, &[rounded(in_cells.origin)], true);
        Ok(Entity {
            id: self.tree.names_down_to(id).join("/"),
            room: ROOM,
            line: self.tree.lineage(id).find_map(|node| node.line),
            class,
            name: node.name.clone(),
            aliases,
            traits,
            anchor,
            block,
            outline,
        })
    }

    /// Its exported values and its metadata.
    pub(super) fn fields_of(&mut self, id: NodeId) -> Result<Fields> {
        let node = &self.tree.nodes[id];
        let mut fields = Fields::new();
        if let Some(script) = node.properties.get("script") {
            for (name, value) in self.files.defaults_of(script)? {
                fields.insert(name, values_of(&value, &script.document));
            }
        }
        for (key, property) in node
            .properties
            .iter()
            .filter(|(key, _)| !is_engines_own(key))
        {
            let mut values = values_of(&property.value, &property.document);
            for value in &mut values {
                if let Value::Reference(path) = value
                    && let Some(target) = self.tree.follow(id, path)
                {
                    *path = self.tree.names_down_to(target).join("/");
                }
            }
            match &*property.value {
                Variant::Table(entries) if key == "__meta__" => {
                    let named = entries.iter().filter_map(|(name, value)| {
                        Some((name.plain()?, values_of(value, &property.document)))
                    });
                    fields.extend(named);
                }
                _ => _ = fields.insert(key.trim_start_matches("metadata/").to_owned(), values),
            }
        }
        // The editor keeps its own notes under such names.
        fields.retain(|name, _| !name.starts_with("_edit"));
        Ok(fields)
    }

    /// A wall covers each of its collision shapes, and anything else the first.
    fn add_shaped(&mut self, id: NodeId, entity: Entity, is_wall: bool) -> Result<()> {
        let mut shapes = Vec::new();
        self.find_shapes(id, &mut shapes)?;
        shapes.truncate(if is_wall { usize::MAX } else { 1 });
        if shapes.is_empty() {
            self.level.entities.push(entity);
            return Ok(());
        }
        for Placed {
            anchor,
            block,
            outline,
        } in shapes
        {
            self.files
                .sources
                .reserve(Terrain::BYTES + entity.traits.bytes())?;
            self.level.entities.push(Entity {
                anchor,
                block,
                outline,
                ..entity.clone()
            });
        }
        Ok(())
    }

    /// Those of a body or, if the node is none, of the bodies that it is made of.
    fn find_shapes(&mut self, id: NodeId, shapes: &mut Vec<Placed>) -> Result<()> {
        let is_body = self.tree.nodes[id].is_body();
        for child in self.tree.nodes[id].children.clone() {
            if is_body {
                shapes.extend(self.shape_of(child)?);
            } else if self.tree.nodes[child].scenes.is_empty() {
                self.find_shapes(child, shapes)?;
            }
        }
        Ok(())
    }

    fn shape_of(&mut self, id: NodeId) -> Result<Option<Placed>> {
        let node = &self.tree.nodes[id];
        let (figure, points) = match (node.class.as_str(), node.properties.get("shape")) {
            _ if node.is_on("disabled") => return Ok(None),
            ("CollisionPolygon2D", _) => {
                let mut points = node.get("polygon").map(Variant::points).unwrap_or_default();
                // In this mode only its edges are solid.
                let is_hollow = node.number("build_mode") == Some(1.0);
                points.extend(points.first().copied().filter(|_| is_hollow));
                (
                    if is_hollow {
                        Figure::Line
                    } else {
                        Figure::Polygon
                    },
                    points,
                )
            }
            ("CollisionShape2D", Some(shape)) => {
                match self.files.resource(&shape.value, &shape.document)? {
                    Some(shape) => figure_of(&shape),
                    None => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        let in_cells = self.to_cells.holding(self.tree.transform(id));
        let points: Vec<Point> = points
            .into_iter()
            .map(|point| rounded(in_cells.apply(point)))
            .collect();
        self.files.sources.reserve(size_of_val(&points[..]))?;
        Ok((!points.is_empty()).then(|| Placed::of(figure, &points, in_cells.is_upright())))
    }
}

/// A shape's outline in pixels. What it leaves out has Godot's default.
fn figure_of(shape: &Resource) -> (Figure, Vec<Point>) {
    let number = |key: &str| shape.get(key).and_then(Variant::number);
    let point = |key: &str| shape.get(key).and_then(Variant::point);
    let centred = |points: Vec<Point>, size: Point| {
        points.into_iter().map(|point| point - size * 0.5).collect()
    };
    let radius = number("radius").unwrap_or(10.0);
    let height = match shape.class() {
        "RectangleShape2D" => {
            let size = point("size")
                .or(point("extents").map(|half| half * 2.0))
                .unwrap_or(Point::new(20.0, 20.0));
            return (
                Figure::Rectangle,
                centred(rectangle([size.x, size.y]), size),
            );
        }
        "SegmentShape2D" => {
            let ends = [
                point("a").unwrap_or(Point::new(0.0, 0.0)),
                point("b").unwrap_or(Point::new(0.0, 10.0)),
            ];
            return (Figure::Line, ends.to_vec());
        }
        "CircleShape2D" => 2.0 * radius,
        "CapsuleShape2D" if shape.document.is_godot_3 => {
            number("height").unwrap_or(20.0) + 2.0 * radius
        }
        "CapsuleShape2D" => number("height").unwrap_or(30.0),
        _ => {
            let points = shape.get("points").or(shape.get("segments"));
            return (
                Figure::Polygon,
                points.map(Variant::points).unwrap_or_default(),
            );
        }
    };
    let size = Point::new(2.0 * radius, height);
    (
        Figure::Polygon,
        centred(rounded_rectangle([size.x, size.y], [radius; 2]), size),
    )
}

/// A node's mirroring and its rotation, to the nearest quarter.
fn turn_of(Transform { x, y, .. }: Transform) -> Turn {
    let is_transposed = x.y.abs() > x.x.abs();
    let flips = if is_transposed {
        [true, y.x < 0.0, x.y < 0.0]
    } else {
        [false, x.x < 0.0, y.y < 0.0]
    };
    Turn::of_flips(flips, false)
}
