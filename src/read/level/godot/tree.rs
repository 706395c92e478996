//! The nodes of a scene, with each instanced or inherited scene written out.

use std::collections::BTreeMap;
use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::files::{Document, Files, Property, is_text, stem_of};
use super::syntax::{Section, Variant};
use super::transform::Transform;
use crate::base::text::thousands;
use crate::base::{Error, Result, index_type};
use crate::geometry::Point;

index_type!(pub(super) NodeId);

pub(super) const ROOT: NodeId = NodeId::from_raw_unchecked(0);

/// Scenes that hold each other several times multiply. These are the limits on what they come to.
const MAX_NODES: usize = 1_000_000;
const MAX_DEPTH: usize = 128;
const BYTES_A_NODE: usize = 1024;
const BYTES_A_PROPERTY: usize = 128;

#[derive(Default)]
pub(super) struct Node {
    pub name: String,
    /// Its type, such as `Area2D`.
    pub class: String,
    /// The file of the scene that it is an instance of, and of those that that one inherits from.
    pub scenes: Vec<String>,
    pub groups: Vec<String>,
    pub properties: BTreeMap<String, Property>,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    depth: usize,
    /// The root of the scene that has added it.
    pub owner: Option<NodeId>,
    /// Its line in the level's own file, and those of its properties that hold tiles.
    pub line: Option<usize>,
    pub tile_lines: BTreeMap<String, usize>,
}

#[derive(Default)]
pub(super) struct Tree {
    pub nodes: IndexVec<NodeId, Node>,
    by_name: FxHashMap<(NodeId, String), NodeId>,
    /// The scenes that are instanced and could not be read.
    pub unread: Vec<String>,
}

impl Node {
    pub(super) fn get(&self, key: &str) -> Option<&Variant> {
        self.properties.get(key).map(|property| &*property.value)
    }

    pub(super) fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.number()
    }

    pub(super) fn is_off(&self, key: &str) -> bool {
        matches!(self.get(key), Some(Variant::Bool(false)))
    }

    pub(super) fn is_on(&self, key: &str) -> bool {
        matches!(self.get(key), Some(Variant::Bool(true)))
    }

    pub(super) fn holds_tiles(&self) -> bool {
        self.class == "TileMap" || self.class == "TileMapLayer"
    }

    /// Within its parent.
    pub(super) fn transform(&self) -> Transform {
        let point = |key: &str| self.get(key).and_then(Variant::point);
        Transform::new(
            point("position").unwrap_or(Point::new(0.0, 0.0)),
            self.number("rotation").unwrap_or(0.0),
            point("scale").unwrap_or(Point::new(1.0, 1.0)),
        )
    }
}

impl Tree {
    pub(super) fn of(document: &Rc<Document>, files: &mut Files<'_>) -> Result<Self> {
        let mut tree = Self::default();
        tree.nodes.push(Node::default());
        tree.fill(ROOT, document, files, 0)?;
        Ok(tree)
    }

    pub(super) fn add_child(
        &mut self,
        parent: NodeId,
        name: &str,
        owner: NodeId,
        files: &Files<'_>,
    ) -> Result<NodeId> {
        let depth = self.nodes[parent].depth + 1;
        if self.nodes.len() == MAX_NODES || depth > MAX_DEPTH {
            let limit = thousands(MAX_NODES as u64);
            return Err(Error::too_large(format!(
                "with its instances written out, the scene passes the limit of {limit} nodes, or of {MAX_DEPTH} within each other"
            )));
        }
        files.sources.reserve(BYTES_A_NODE)?;
        let id = self.nodes.push(Node {
            name: name.to_owned(),
            parent: Some(parent),
            depth,
            owner: Some(owner),
            ..Node::default()
        });
        self.nodes[parent].children.push(id);
        self.by_name.insert((parent, name.to_owned()), id);
        Ok(id)
    }

    /// The node that a path such as `../Doors/Gate` leads to.
    pub(super) fn follow(&self, from: NodeId, path: &str) -> Option<NodeId> {
        let mut node = from;
        for name in path.split('/') {
            node = match name {
                "." | "" => node,
                ".." => self.nodes[node].parent?,
                _ => *self.by_name.get(&(node, name.to_owned()))?,
            };
        }
        Some(node)
    }

    /// A node and each above it, up to the root.
    pub(super) fn lineage(&self, node: NodeId) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(&self.nodes[node]), |node| {
            Some(&self.nodes[node.parent?])
        })
    }

    /// The names of the nodes from below the root down to this one.
    pub(super) fn names_down_to(&self, node: NodeId) -> Vec<String> {
        let below_root = self.lineage(node).filter(|node| node.parent.is_some());
        let mut names: Vec<String> = below_root.map(|node| node.name.clone()).collect();
        names.reverse();
        names
    }

    /// A plain `Node` has no place, so what it holds does not move with what holds it.
    pub(super) fn transform(&self, node: NodeId) -> Transform {
        let mut whole = Transform::IDENTITY;
        for node in self.lineage(node).take_while(|node| node.class != "Node") {
            whole = node.transform().holding(whole);
            if node.is_on("top_level") {
                break;
            }
        }
        whole
    }

    /// Makes a node an instance of the scene in a file.
    pub(super) fn instance(
        &mut self,
        node: NodeId,
        file: &str,
        from: &Document,
        files: &mut Files<'_>,
        depth: usize,
    ) -> Result<()> {
        self.nodes[node].scenes.push(file.to_owned());
        if depth == MAX_DEPTH {
            return Err(Error::new(format!(
                "the scene {} holds itself",
                stem_of(file)
            )));
        }
        match files.find(file, from).filter(|path| is_text(path)) {
            Some(path) => self.fill(node, &files.document(&path)?, files, depth + 1),
            None => {
                self.unread.push(file.to_owned());
                Ok(())
            }
        }
    }

    /// Gives a node all that the root of a scene has and holds. `depth` is 0 for the level's own file.
    fn fill(
        &mut self,
        root: NodeId,
        document: &Rc<Document>,
        files: &mut Files<'_>,
        depth: usize,
    ) -> Result<()> {
        for section in document
            .sections
            .iter()
            .filter(|section| section.tag == "node")
        {
            files.sources.budget.steps(16 + section.properties.len())?;
            let name = section.attribute("name").unwrap_or_default();
            let node = match section.attribute("parent") {
                None => root,
                // One that is there already is amended. Godot too drops a node whose parent has gone.
                Some(parent) => match self.follow(root, parent) {
                    Some(parent) => match self.follow(parent, name) {
                        Some(known) => known,
                        None => self.add_child(parent, name, root, files)?,
                    },
                    None => continue,
                },
            };
            let instance = section
                .attributes
                .get("instance")
                .and_then(|scene| document.file_of(scene));
            if let Some(file) = instance.or(section.attribute("instance_placeholder")) {
                self.instance(node, file, document, files, depth)?;
            }
            files
                .sources
                .reserve(BYTES_A_PROPERTY * section.properties.len())?;
            if node == ROOT {
                name.clone_into(&mut self.nodes[ROOT].name);
            }
            self.nodes[node].amend(section, document, depth == 0);
        }
        Ok(())
    }
}

impl Node {
    pub(super) fn move_by(&mut self, by: Point, document: &Rc<Document>) {
        let Point { x, y } = self.transform().origin + by;
        let position = Property {
            value: Rc::new(Variant::List(vec![Variant::Number(x), Variant::Number(y)])),
            document: Rc::clone(document),
        };
        self.properties.insert("position".to_owned(), position);
    }

    fn amend(&mut self, section: &Section, document: &Rc<Document>, is_own_file: bool) {
        if let Some(class) = section.attribute("type") {
            class.clone_into(&mut self.class);
        }
        let groups = section
            .attributes
            .get("groups")
            .into_iter()
            .flat_map(|groups| groups.items());
        self.groups.extend(groups.filter_map(Variant::plain));
        for (key, value) in &section.properties {
            let property = Property {
                value: Rc::clone(value),
                document: Rc::clone(document),
            };
            self.properties.insert(key.clone(), property);
        }
        if is_own_file {
            self.line = Some(section.line);
            self.tile_lines.clone_from(&section.tile_lines);
        }
    }
}
