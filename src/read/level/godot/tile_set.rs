//! What a cell of a tile map stands for: a tile with its custom data and collision shapes, or a scene.

use std::rc::Rc;

use super::files::{Document, Files, Resource, stem_of};
use super::syntax::Variant;
use super::transform::Transform;
use super::values_of;
use crate::base::Result;
use crate::geometry::Point;
use crate::read::level::figure::rectangle;
use crate::read::level::{Collision, Fields, Terrain, Turn, Value};

/// Godot's numbers for the types of custom data whose defaults are not empty.
const BOOL: f64 = 1.0;
const INT: f64 = 2.0;
const FLOAT: f64 = 3.0;

/// A tile as a map stores it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TileId {
    /// In Godot 3, the tile's number.
    pub source: i32,
    pub atlas: [i32; 2],
    pub alternative: i32,
    /// In the diagonal, from side to side, and from top to bottom.
    pub flips: [bool; 3],
}

pub(super) struct TileSet {
    pub resource: Resource,
    /// That of a cell, in pixels.
    pub size: Point,
    pub is_isometric: bool,
}

impl TileSet {
    fn source(&self, tile: TileId, files: &mut Files<'_>) -> Result<Option<Resource>> {
        match self.resource.get(&format!("sources/{}", tile.source)) {
            Some(reference) => files.resource(reference, &self.resource.document),
            None => Ok(None),
        }
    }

    /// The file of the scene that a tile places, and the document that names it.
    pub(super) fn scene(
        &self,
        tile: TileId,
        files: &mut Files<'_>,
    ) -> Result<Option<(String, Rc<Document>)>> {
        let Some(source) = self.source(tile, files)? else {
            return Ok(None);
        };
        let scene = source.get(&format!("scenes/{}/scene", tile.alternative));
        let file = scene.and_then(|scene| source.document.file_of(scene));
        Ok(file.map(|file| (file.to_owned(), Rc::clone(&source.document))))
    }

    pub(super) fn describe(
        &self,
        tile: TileId,
        terrain: &mut Terrain,
        files: &mut Files<'_>,
    ) -> Result<()> {
        let [x, y] = tile.atlas;
        terrain.value = Some(tile.source.into());
        terrain.tileset = Some(tile.source.to_string());
        terrain.codes = vec![format!("{x}:{y}"), format!("{x}:{y}/{}", tile.alternative)];
        terrain.traits.turn = Turn::of_flips(tile.flips, self.is_isometric);
        if self.resource.document.is_godot_3 {
            return self.describe_in_godot_3(tile, terrain, files);
        }
        match self.source(tile, files)? {
            Some(source) => self.describe_in_atlas(tile, &source, terrain),
            None => terrain.is_missing = true,
        }
        Ok(())
    }

    fn describe_in_atlas(&self, tile: TileId, source: &Resource, terrain: &mut Terrain) {
        let prefix = format!("{}/", terrain.codes[1]);
        let own = |key: &str| source.get(&format!("{prefix}{key}"));
        terrain.is_missing = source.get(&terrain.codes[1]).is_none();
        let texture = source
            .get("texture")
            .and_then(|texture| source.document.file_of(texture));
        let name = source
            .get("resource_name")
            .and_then(Variant::plain)
            .or(texture.map(stem_of));
        terrain.tileset = name.or(terrain.tileset.take());

        let flips = ["transpose", "flip_h", "flip_v"]
            .map(|key| matches!(own(key), Some(Variant::Bool(true))));
        terrain.traits.turn = Turn::of_flips(flips, self.is_isometric).then(terrain.traits.turn);
        if let (Some(set), Some(index)) = (
            own("terrain_set").and_then(Variant::plain),
            own("terrain").and_then(Variant::plain),
        ) {
            let name = self
                .resource
                .get(&format!("terrain_set_{set}/terrain_{index}/name"));
            terrain.name = name.and_then(Variant::plain).unwrap_or_default();
        }

        let mut data = Fields::new();
        for layer in 0.. {
            let of_layer = |key: &str| {
                self.resource
                    .get(&format!("custom_data_layer_{layer}/{key}"))
            };
            let Some(name) = of_layer("name").and_then(Variant::plain) else {
                break;
            };
            // A value that is its type's default is not saved.
            let values = match (
                own(&format!("custom_data_{layer}")),
                of_layer("type").and_then(Variant::number),
            ) {
                (Some(value), _) => values_of(value, &source.document),
                (None, Some(BOOL)) => vec![Value::Text("false".to_owned())],
                (None, Some(INT | FLOAT)) => vec![Value::Text("0".to_owned())],
                (None, _) => Vec::new(),
            };
            data.insert(name, values);
        }
        terrain.add_properties(data);

        let mut names = Vec::new();
        let mut polygons = Vec::new();
        let properties = source.properties().range(prefix.clone()..);
        for (key, value) in
            properties.map_while(|(key, value)| Some((key.strip_prefix(&prefix)?, value)))
        {
            if key.starts_with("physics_layer_")
                && key.ends_with("/points")
                && !value.items().is_empty()
            {
                names.extend(key.split('/').next().map(str::to_owned));
                polygons.push(
                    value
                        .points()
                        .into_iter()
                        .map(|point| point + self.size * 0.5)
                        .collect(),
                );
            }
        }
        self.set_shapes(names, polygons, terrain);
        let size = source.get(&format!(
            "{}:{}/size_in_atlas",
            tile.atlas[0], tile.atlas[1]
        ));
        // What stops a walker is the shape, if there is one, and not the picture.
        terrain.overhangs |= size.is_some() && terrain.traits.collision.is_none();
    }

    fn describe_in_godot_3(
        &self,
        tile: TileId,
        terrain: &mut Terrain,
        files: &mut Files<'_>,
    ) -> Result<()> {
        let document = &self.resource.document;
        let own = |key: &str| self.resource.get(&format!("{}/{key}", tile.source));
        terrain.name = own("name").and_then(Variant::plain).unwrap_or_default();
        terrain.is_missing = own("name").is_none();
        let texture = own("texture").and_then(|texture| document.file_of(texture));
        terrain.tileset = texture.map(stem_of).or(terrain.tileset.take());
        let has_parts = own("tile_mode")
            .and_then(Variant::number)
            .is_some_and(|mode| mode != 0.0);
        if !has_parts {
            terrain.codes.clear();
        }
        let part = tile.atlas.map(f64::from);
        let mut polygons = Vec::new();
        for entry in own("shapes").map_or(&[][..], Variant::items) {
            if has_parts
                && entry
                    .entry("autotile_coord")
                    .is_some_and(|own| own.numbers() != part)
            {
                continue;
            }
            let Some(shape) = files.resource(entry.entry("shape").unwrap_or(entry), document)?
            else {
                continue;
            };
            let numbers = entry
                .entry("shape_transform")
                .map(Variant::numbers)
                .unwrap_or_default();
            let transform = Transform::of(&numbers).unwrap_or(Transform::IDENTITY);
            let points = match shape.get("extents").and_then(Variant::point) {
                Some(half) => rectangle([2.0 * half.x, 2.0 * half.y])
                    .into_iter()
                    .map(|point| point - half)
                    .collect(),
                None => shape
                    .get("points")
                    .or(shape.get("segments"))
                    .map(Variant::points)
                    .unwrap_or_default(),
            };
            polygons.push(
                points
                    .into_iter()
                    .map(|point: Point| transform.apply(point))
                    .collect(),
            );
        }
        self.set_shapes(Vec::new(), polygons, terrain);
        Ok(())
    }

    /// The polygons are in pixels from the top left of the cell.
    fn set_shapes(&self, names: Vec<String>, mut polygons: Vec<Vec<Point>>, terrain: &mut Terrain) {
        for point in polygons.iter_mut().flatten() {
            let Point { x, y } = Point::new(point.x / self.size.x, point.y / self.size.y);
            *point = if self.is_isometric {
                Point::new(x + y - 0.5, y - x + 0.5)
            } else {
                Point::new(x, y)
            };
            terrain.overhangs |= (point.x - 0.5).abs().max((point.y - 0.5).abs()) > 1.0;
        }
        terrain.traits.collision = (!polygons.is_empty()).then(|| Collision::new(names, &polygons));
    }
}
