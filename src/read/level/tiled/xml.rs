//! The XML form of Tiled's maps, tilesets and templates.

use std::str::FromStr;

use roxmltree::{Node, ParsingOptions};

use super::document::{
    Chunk, Data, Document, Layer, Object, Point, Property, Template, Tile, Tileset,
};
use crate::error::{Error, Result};

/// Groups nest no deeper than this, so that reading them cannot overflow the stack.
const MAX_DEPTH: usize = 64;

/// Parses XML and reads its root, which must have this tag.
pub(super) fn parse<T>(text: &str, tag: &str, read: fn(Node<'_, '_>) -> Result<T>) -> Result<T> {
    // Tiled before 1.0 wrote a DOCTYPE.
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let start = text.trim_start();
    let document = roxmltree::Document::parse_with_options(start, options).map_err(|cause| {
        let line = start
            .split_inclusive('\n')
            .nth(cause.pos().row as usize - 1)
            .unwrap_or(start);
        let offset = line
            .char_indices()
            .nth(cause.pos().col as usize - 1)
            .map_or(line.len(), |(offset, _)| offset);
        Error::new(format!("the XML is malformed: {cause}"))
            .with_help("save the file again from Tiled")
            .at_part(text, &line[offset..])
    })?;
    let root = document.root_element();
    if root.has_tag_name(tag) {
        read(root)
    } else {
        Err(blame(root, format!("expected a Tiled <{tag}>")))
    }
}

fn blame(node: Node<'_, '_>, message: String) -> Error {
    Error::new(message).at(node.document().input_text(), node.range().start)
}

fn optional<T: FromStr>(node: Node<'_, '_>, name: &str) -> Result<Option<T>> {
    let parse = |value: &str| {
        value
            .parse()
            .map_err(|_| blame(node, format!("`{value}` is not a valid {name}")))
    };
    node.attribute(name).map(parse).transpose()
}

fn or_default<T: FromStr + Default>(node: Node<'_, '_>, name: &str) -> Result<T> {
    Ok(optional(node, name)?.unwrap_or_default())
}

fn child<'a, 'input>(node: Node<'a, 'input>, tag: &str) -> Option<Node<'a, 'input>> {
    node.children().find(|child| child.has_tag_name(tag))
}

fn each<T>(
    node: Node<'_, '_>,
    tag: &str,
    read: impl Fn(Node<'_, '_>) -> Result<T>,
) -> Result<Vec<T>> {
    node.children()
        .filter(|child| child.has_tag_name(tag))
        .map(read)
        .collect()
}

pub(super) fn map(node: Node<'_, '_>) -> Result<Document> {
    Ok(Document {
        orientation: or_default(node, "orientation")?,
        width: or_default(node, "width")?,
        height: or_default(node, "height")?,
        tilewidth: or_default(node, "tilewidth")?,
        tileheight: or_default(node, "tileheight")?,
        infinite: node.attribute("infinite") == Some("1"),
        tilesets: each(node, "tileset", tileset)?,
        layers: layers(node, 0)?,
    })
}

pub(super) fn tileset(node: Node<'_, '_>) -> Result<Tileset> {
    let tile = |node: Node<'_, '_>| {
        Ok(Tile {
            id: or_default(node, "id")?,
            class: class(node).unwrap_or_default(),
            properties: properties(node)?,
        })
    };
    Ok(Tileset {
        firstgid: or_default(node, "firstgid")?,
        source: optional(node, "source")?,
        name: or_default(node, "name")?,
        tilewidth: or_default(node, "tilewidth")?,
        tileheight: or_default(node, "tileheight")?,
        objectalignment: or_default(node, "objectalignment")?,
        tiles: each(node, "tile", tile)?,
    })
}

pub(super) fn template(node: Node<'_, '_>) -> Result<Template> {
    let found = child(node, "object")
        .ok_or_else(|| blame(node, "the template has no <object>".to_owned()))?;
    Ok(Template {
        tileset: child(node, "tileset").map(tileset).transpose()?,
        object: object(found)?,
    })
}

fn class(node: Node<'_, '_>) -> Option<String> {
    node.attribute("type")
        .or(node.attribute("class"))
        .map(str::to_owned)
}

fn properties(node: Node<'_, '_>) -> Result<Vec<Property>> {
    let property = |node: Node<'_, '_>| {
        let kind: String = or_default(node, "type")?;
        let text = node
            .attribute("value")
            .or(node.text())
            .filter(|_| kind != "class")
            .unwrap_or_default();
        let members = node
            .children()
            .flat_map(|list| list.children())
            .filter_map(|member| Some((member.attribute("name")?, member.attribute("value")?)));
        let value = if kind == "class" {
            members.collect()
        } else {
            text.into()
        };
        Ok(Property {
            name: or_default(node, "name")?,
            kind,
            value,
        })
    };
    child(node, "properties").map_or(Ok(Vec::new()), |list| each(list, "property", property))
}

fn layers(parent: Node<'_, '_>, depth: usize) -> Result<Vec<Layer>> {
    if depth > MAX_DEPTH {
        return Err(blame(
            parent,
            format!("groups nest deeper than the limit of {MAX_DEPTH}"),
        ));
    }
    let is_layer =
        |node: &Node<'_, '_>| matches!(node.tag_name().name(), "layer" | "objectgroup" | "group");
    parent
        .children()
        .filter(is_layer)
        .map(|node| layer(node, depth))
        .collect()
}

fn layer(node: Node<'_, '_>, depth: usize) -> Result<Layer> {
    let mut layer = Layer {
        name: or_default(node, "name")?,
        offsetx: or_default(node, "offsetx")?,
        offsety: or_default(node, "offsety")?,
        width: or_default(node, "width")?,
        height: or_default(node, "height")?,
        objects: each(node, "object", object)?,
        layers: layers(node, depth + 1)?,
        ..Layer::default()
    };
    if let Some(stored) = child(node, "data") {
        let encoding = stored.attribute("encoding");
        layer.compression = or_default(stored, "compression")?;
        layer.chunks = each(stored, "chunk", |chunk| {
            let (width, height) = (or_default(chunk, "width")?, or_default(chunk, "height")?);
            Ok(Chunk {
                x: or_default(chunk, "x")?,
                y: or_default(chunk, "y")?,
                width,
                height,
                data: data(chunk, encoding)?,
            })
        })?;
        layer.data = Some(data(stored, encoding)?);
    }
    Ok(layer)
}

fn data(node: Node<'_, '_>, encoding: Option<&str>) -> Result<Data> {
    let text = node.text().unwrap_or_default();
    match encoding {
        None => each(node, "tile", |tile| or_default(tile, "gid")).map(Data::Numbers),
        Some("base64") => Ok(Data::Base64(text.to_owned())),
        Some("csv") => {
            let number = |token: &str| {
                token.parse().map_err(|_| {
                    blame(node, format!("`{token}` in this data is not a tile number"))
                })
            };
            text.split(',')
                .map(str::trim)
                .filter(|token| !token.is_empty())
                .map(number)
                .collect::<Result<_>>()
                .map(Data::Numbers)
        }
        Some(other) => Err(blame(
            node,
            format!("unknown encoding `{other}`; save as CSV or base64"),
        )),
    }
}

fn object(node: Node<'_, '_>) -> Result<Object> {
    let points = |tag: &str| {
        let read = |shape: Node<'_, '_>| {
            let point = |pair: &str| {
                pair.split_once(',').and_then(|(x, y)| {
                    Some(Point {
                        x: x.parse().ok()?,
                        y: y.parse().ok()?,
                    })
                })
            };
            let points: Option<_> = shape
                .attribute("points")
                .unwrap_or_default()
                .split_whitespace()
                .map(point)
                .collect();
            points.ok_or_else(|| blame(shape, "these points are not pairs of numbers".to_owned()))
        };
        child(node, tag).map(read).transpose()
    };
    Ok(Object {
        id: or_default(node, "id")?,
        name: optional(node, "name")?,
        class: class(node),
        x: or_default(node, "x")?,
        y: or_default(node, "y")?,
        width: optional(node, "width")?,
        height: optional(node, "height")?,
        rotation: optional(node, "rotation")?,
        gid: optional(node, "gid")?,
        template: optional(node, "template")?,
        ellipse: child(node, "ellipse").is_some(),
        polygon: points("polygon")?,
        polyline: points("polyline")?,
        properties: properties(node)?,
    })
}
