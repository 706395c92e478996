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
use crate::map::Unclear;
use crate::read::level::figure::{Figure, Placed, rectangle, rounded_rectangle};
use crate::read::level::rules::Rule;
use crate::read::level::{Entity, Fields, Remark, Terrain, Traits, Turn, Value};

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
const TERRAIN: [&str; 7] = [
    "wall", "hazard", "ice", "conveyor", "oneway", "pit", "crumble",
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

    fn is_plain(&self) -> bool {
        matches!(&*self.class, "Node" | "Node2D" | "YSort")
    }

    fn is_picture(&self) -> bool {
        self.class.contains("Sprite") || self.class == "Polygon2D"
    }

    pub(super) fn is_apart(&self) -> bool {
        APART.contains(&&*self.class)
    }
}

/// The entity that a node lies within.
#[derive(Clone, Copy)]
pub(super) struct Whole<'a> {
    node: NodeId,
    rule: Option<&'a Rule>,
}

impl<'a> Builder<'a> {
    /// Adds the entities below a node.
    pub(super) fn add_things_in(
        &mut self,
        parent: NodeId,
        within: Option<Whole<'a>>,
    ) -> Result<()> {
        for id in self.tree.nodes[parent].children.clone().into_iter().rev() {
            let node = &self.tree.nodes[id];
            self.files.sources.budget.steps(1 + node.children.len())?;
            if node.is_apart() {
                continue;
            }
            // All of an entity's own scene makes it up.
            let is_added =
                within.is_none_or(|whole| node.owner == self.tree.nodes[whole.node].owner);
            if !is_added || !node.has_a_place() || self.holds_tiles[id] {
                self.add_things_in(id, within)?;
                continue;
            }
            let entity = self.entity(id)?;
            let rule = self
                .rules
                .and_then(|rules| Some(rules.for_entity(&entity)?.rule));
            let own = Whole { node: id, rule };
            let is_wanted = rule.is_some_and(|rule| !rule.ignores());
            if !self.is_a_thing(id, is_wanted)
                || within.is_some_and(|whole| self.is_part(own, whole))
            {
                self.add_things_in(id, within)?;
                continue;
            }
            self.things.insert(id);
            self.add_things_in(id, Some(own))?;
            self.add_shaped(own, entity)?;
        }
        Ok(())
    }

    /// An instance is no part of the entity that it was put into. Nor is a body that stands over a cell away, or that
    /// has a name and a rule of its own.
    fn is_part(&self, own: Whole<'_>, whole: Whole<'_>) -> bool {
        let node = &self.tree.nodes[own.node];
        if !node.is_body() || !node.scenes.is_empty() {
            return node.scenes.is_empty();
        }
        let [here, there] =
            [own.node, whole.node].map(|id| self.to_cells.holding(self.tree.transform(id)).origin);
        let stands_away = (here.x - there.x).abs().max((here.y - there.y).abs()) > 1.0;
        let has_own_rule = own.rule.is_some_and(|rule| {
            !rule.ignores() && whole.rule.is_none_or(|other| !std::ptr::eq(rule, other))
        });
        !stands_away && (!has_own_rule || node.name.starts_with(&node.class))
    }

    /// Whether an instance or a body lies below a node, with only plain nodes between.
    fn holds_things(&self, id: NodeId) -> bool {
        self.tree.nodes[id].children.iter().any(|&id| {
            let child = &self.tree.nodes[id];
            (child.has_a_place() && (!child.scenes.is_empty() || child.is_body()))
                || (child.is_plain() && self.holds_things(id))
        })
    }

    fn is_a_thing(&self, id: NodeId, is_wanted: bool) -> bool {
        let node = &self.tree.nodes[id];
        if SCENERY.iter().any(|part| node.class.contains(part)) {
            return is_wanted && !node.class.contains("Collision");
        }
        if !node.is_plain() {
            return true;
        }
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
        if self.holds_things(id) {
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

    /// Terrain covers each of its collision shapes. Anything else covers the first, since its other bodies mostly
    /// sense who comes near.
    fn add_shaped(&mut self, Whole { node, rule }: Whole<'_>, entity: Entity) -> Result<()> {
        let mut bodies = Vec::new();
        self.find_shapes(node, &mut bodies)?;
        let makes_any = |kinds: &[&str]| rule.is_some_and(|rule| rule.makes_any(kinds));
        if makes_any(&["door", "exit", "portal"])
            && let Some([first, others @ ..]) = bodies.first().map(Vec::as_slice)
            && others
                .iter()
                .any(|other| first.block.union(&other.block) != first.block)
        {
            self.level.remarks.push(Remark {
                cause: Unclear::Approximated,
                room: ROOM,
                message: format!(
                    "{} has collision shapes on several cells, and covers only its first",
                    entity.id
                ),
            });
        }
        let mut shapes: Vec<Placed> = bodies.into_iter().flatten().collect();
        // What no rule matches is in doubt wherever any of it lies.
        if rule.is_some() && !makes_any(&TERRAIN) {
            shapes.truncate(1);
        }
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

    /// Those of a body or, if the node is none, of each body that it is made of.
    fn find_shapes(&mut self, id: NodeId, bodies: &mut Vec<Vec<Placed>>) -> Result<()> {
        let is_body = self.tree.nodes[id].is_body();
        let mut shapes = Vec::new();
        for child in self.tree.nodes[id].children.clone() {
            if is_body {
                shapes.extend(self.shape_of(child)?);
            } else if self.tree.nodes[child].scenes.is_empty() && !self.things.contains(&child) {
                self.find_shapes(child, bodies)?;
            }
        }
        if !shapes.is_empty() {
            bodies.push(shapes);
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
