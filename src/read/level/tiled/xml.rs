//! The XML form of Tiled's maps, tilesets and templates.

use std::str::FromStr;

use roxmltree::{Node, ParsingOptions};

use super::document::{
    Chunk, Data, Document, Layer, Object, Point, Properties, Property, Template, Tile, Tiles,
    Tileset,
};
use super::properties::PropertyType;
use crate::base::{Error, Result};
use crate::read::syntax::NodeBytes;

/// Groups and classes nest no deeper than this, so that reading them cannot overflow the stack.
pub(super) const MAX_DEPTH: usize = 64;

/// An element or attribute, in the tree and as what is read from it, and a number of a CSV layer.
pub(super) const NODES: NodeBytes = &[('<', 384), ('=', 96), (',', 12)];

/// Parses XML and reads its root, which must have this tag.
pub(super) fn parse<T>(text: &str, tag: &str, read: fn(Node<'_, '_>) -> Result<T>) -> Result<T> {
    // Tiled before 1.0 wrote a DOCTYPE. It never declared entities, with which a small file can fill any memory.
    if let Some(doctype) = text.find("<!DOCTYPE")
        && let Some(entity) = text[doctype..].find("<!ENTITY")
    {
        return Err(
            Error::new("the XML declares an entity, which is not allowed")
                .with_help("save the file again from Tiled")
                .at(text, doctype + entity),
        );
    }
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
            .caused_by(cause)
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

/// A length or an angle. Rust would also read `NaN` and `inf`, which no editor writes.
struct Finite(f64);

impl FromStr for Finite {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match text.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Self(number)),
            _ => Err(()),
        }
    }
}

fn optional_number(node: Node<'_, '_>, name: &str) -> Result<Option<f64>> {
    Ok(optional(node, name)?.map(|Finite(number)| number))
}

fn number(node: Node<'_, '_>, name: &str) -> Result<f64> {
    Ok(optional_number(node, name)?.unwrap_or(0.0))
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
        class: or_default(node, "class")?,
        properties: properties(node, 0)?,
    })
}

pub(super) fn tileset(node: Node<'_, '_>) -> Result<Tileset> {
    let tiles = each(node, "tile", tile)?;
    let tileoffset = match child(node, "tileoffset") {
        Some(offset) => Point {
            x: number(offset, "x")?,
            y: number(offset, "y")?,
        },
        None => Point::default(),
    };
    Ok(Tileset {
        firstgid: or_default(node, "firstgid")?,
        source: optional(node, "source")?,
        name: or_default(node, "name")?,
        class: or_default(node, "class")?,
        properties: properties(node, 0)?,
        tilecount: optional(node, "tilecount")?,
        tilewidth: number(node, "tilewidth")?,
        tileheight: number(node, "tileheight")?,
        tileoffset,
        tilerendersize: or_default(node, "tilerendersize")?,
        objectalignment: or_default(node, "objectalignment")?,
        tiles: Tiles(tiles.into_iter().map(|tile| (tile.id, tile)).collect()),
        ..Tileset::default()
    })
}

fn tile(node: Node<'_, '_>) -> Result<Tile> {
    let of_image =
        |name: &str| child(node, "image").map_or(Ok(None), |image| optional_number(image, name));
    Ok(Tile {
        id: or_default(node, "id")?,
        class: class(node).unwrap_or_default(),
        properties: properties(node, 0)?,
        imagewidth: of_image("width")?,
        imageheight: of_image("height")?,
        width: optional_number(node, "width")?,
        height: optional_number(node, "height")?,
        objectgroup: child(node, "objectgroup")
            .map(|shapes| layer(shapes, 0))
            .transpose()?,
    })
}

fn visible(node: Node<'_, '_>) -> Option<bool> {
    node.attribute("visible").map(|visible| visible != "0")
}

pub(super) fn template(node: Node<'_, '_>) -> Result<Template> {
    let found = child(node, "object")
        .ok_or_else(|| blame(node, "the template has no <object>".to_owned()))?;
    Ok(Template {
        tileset: child(node, "tileset").map(tileset).transpose()?,
        object: object(found)?,
    })
}

/// The classes of `objecttypes.xml`, which Tiled kept apart before 1.9.
pub(super) fn object_types(node: Node<'_, '_>) -> Result<Vec<PropertyType>> {
    each(node, "objecttype", |class| {
        let members = each(class, "property", |member| property(member, 0))?;
        Ok(PropertyType::class(or_default(class, "name")?, members))
    })
}

fn class(node: Node<'_, '_>) -> Option<String> {
    node.attribute("type")
        .or(node.attribute("class"))
        .map(str::to_owned)
}

fn properties(node: Node<'_, '_>, depth: usize) -> Result<Properties> {
    match child(node, "properties") {
        Some(list) => each(list, "property", |node| property(node, depth)).map(Properties),
        None => Ok(Properties::default()),
    }
}

/// Also reads an item of a list, which has no name.
fn property(node: Node<'_, '_>, depth: usize) -> Result<Property> {
    if depth > MAX_DEPTH {
        return Err(blame(
            node,
            format!("properties nest deeper than the limit of {MAX_DEPTH}"),
        ));
    }
    let mut property = Property {
        name: or_default(node, "name")?,
        kind: node.attribute("type").unwrap_or("string").to_owned(),
        propertytype: or_default(node, "propertytype")?,
        ..Property::default()
    };
    match property.kind.as_str() {
        "class" => property.parts = properties(node, depth + 1)?.0,
        "list" => property.parts = each(node, "item", |item| self::property(item, depth + 1))?,
        // A text of several lines is the element's own.
        _ => {
            property.value = node
                .attribute("value")
                .or(node.attribute("default"))
                .or(node.text())
                .unwrap_or_default()
                .into()
        }
    }
    Ok(property)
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
        class: or_default(node, "class")?,
        visible: visible(node),
        properties: properties(node, 0)?,
        offsetx: number(node, "offsetx")?,
        offsety: number(node, "offsety")?,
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
    Ok(Object {
        id: or_default(node, "id")?,
        name: optional(node, "name")?,
        class: class(node),
        x: number(node, "x")?,
        y: number(node, "y")?,
        width: optional_number(node, "width")?,
        height: optional_number(node, "height")?,
        rotation: optional_number(node, "rotation")?,
        gid: optional(node, "gid")?,
        template: optional(node, "template")?,
        visible: visible(node),
        point: child(node, "point").is_some(),
        ellipse: child(node, "ellipse").is_some(),
        capsule: child(node, "capsule").is_some(),
        text: child(node, "text").map(|_| serde::de::IgnoredAny),
        polygon: points(node, "polygon")?,
        polyline: points(node, "polyline")?,
        properties: properties(node, 0)?,
        bytes_to_end: Some(node.document().input_text().len() - node.range().start),
        ..Object::default()
    })
}

/// The corners of an object's polygon or polyline.
fn points(object: Node<'_, '_>, tag: &str) -> Result<Option<Vec<Point>>> {
    let Some(shape) = child(object, tag) else {
        return Ok(None);
    };
    let mut points = Vec::new();
    for pair in shape
        .attribute("points")
        .unwrap_or_default()
        .split_whitespace()
    {
        let (x, y) = pair.split_once(',').unwrap_or_default();
        let (Ok(Finite(x)), Ok(Finite(y))) = (x.parse(), y.parse()) else {
            return Err(blame(
                shape,
                "these points are not pairs of numbers".to_owned(),
            ));
        };
        points.push(Point { x, y });
    }
    Ok(Some(points))
}
