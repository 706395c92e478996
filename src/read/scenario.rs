//! Scenario files: a legend and floors, in TOML.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::grid::{Drawing, Glyphs, drop_margins};
use super::picture::{Area, Picture, Rect};
use super::source::bytes_of;
use super::syntax::from_toml;
use crate::error::{Error, Result};
use crate::map::{Cell, KindSpec, Map, Spec, TileId, valid_deadline, valid_measure};

/// A map for exeunt: a legend, and floors drawn as grids or pictures.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "exeunt scenario")]
struct Scenario {
    /// Deadline: be out strictly before this many seconds.
    #[schemars(with = "Option<f64>")]
    before: Option<Spanned<f64>>,
    /// 4 (the default) or 8 neighbours.
    #[schemars(with = "Option<u32>", extend("enum" = [4, 8]))]
    moves: Option<Spanned<u32>>,
    /// Metres a cell. Default 1.
    #[schemars(with = "Option<f64>")]
    cell: Option<Spanned<f64>>,
    /// Metres a second. Default 1.
    #[schemars(with = "Option<f64>")]
    speed: Option<Spanned<f64>>,
    /// What each glyph means. It adds to the plain glyphs or overrides them.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Spec>")]
    legend: BTreeMap<String, Spanned<Spec>>,
    /// The floors, lowest first.
    #[schemars(with = "Vec<Floor>")]
    floors: Vec<Spanned<Floor>>,
}

/// One floor: a grid, or an image with a scale.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Floor {
    /// One character a cell.
    #[schemars(with = "Option<String>")]
    grid: Option<Spanned<String>>,
    /// A PNG file, relative to the scenario. Dark is wall.
    image: Option<String>,
    /// Metres a pixel.
    pub scale: Option<f64>,
    /// Pixels to move the image right and down, to line it up with the other floors.
    pub offset: Option<[f64; 2]>,
    /// Pixels darker than this are wall, from 0 (black) to 1 (white). Default 0.75.
    pub threshold: Option<f64>,
    /// Rectangles to wipe clean, such as labels and door arcs.
    #[serde(default)]
    #[schemars(with = "Vec<Rect>")]
    pub erase: Vec<Spanned<Rect>>,
    /// Exits, gates, stairs, crowds and walls, as rectangles on the image.
    #[serde(default)]
    #[schemars(with = "Vec<Area>")]
    pub areas: Vec<Spanned<Area>>,
}

/// The JSON Schema of scenario files, for editors that complete and check TOML.
pub fn scenario_schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!(
        "{:#}\n",
        generator.into_root_schema_for::<Scenario>().as_value()
    )
}

enum Layout<'a> {
    Drawn(Drawing<'a>),
    Pictured(Picture<'a>),
}

/// Reads a scenario. `picture` is the PNG of a floor that names neither a grid nor an image.
pub(crate) fn read(text: &str, folder: &Path, picture: Option<&[u8]>) -> Result<Map> {
    let scenario: Scenario = from_toml(text)?;
    let mut map = Map::empty();
    apply_settings(&scenario, text, &mut map)?;
    let (mut glyphs, portals) = define_legend(&scenario, text, &mut map)?;

    let mut layouts = Vec::new();
    for floor in &scenario.floors {
        let layout = lay_out(floor.get_ref(), text, folder, picture, map.cell_size);
        layouts.push(layout.map_err(|error| error.at(text, floor.span().start))?);
    }
    let mut drawings: Vec<_> = layouts
        .iter_mut()
        .filter_map(|layout| {
            if let Layout::Drawn(drawing) = layout {
                Some(drawing)
            } else {
                None
            }
        })
        .collect();
    drop_margins(&mut drawings, &glyphs);
    let (width, height) = layouts
        .iter()
        .fold((0, 0), |(width, height), layout| match layout {
            Layout::Drawn(drawing) => (drawing.width().max(width), drawing.height().max(height)),
            Layout::Pictured(picture) => (picture.width().max(width), picture.height().max(height)),
        });
    map.reshape(width, height, layouts.len())?;
    for (floor, layout) in layouts.iter().enumerate() {
        match layout {
            Layout::Drawn(drawing) => drawing.paint(&mut map, floor, &mut glyphs)?,
            Layout::Pictured(picture) => picture.paint(&mut map, floor)?,
        }
    }
    for Portal { tile, to, offset } in portals {
        if map.cells.contains(&tile) {
            sole_cell(&map, to, &glyphs)
                .and_then(|cell| map.link(tile, cell))
                .map_err(|error| error.at(text, offset))?;
        }
    }
    Ok(map)
}

fn apply_settings(scenario: &Scenario, text: &str, map: &mut Map) -> Result<()> {
    fn checked<T: Copy, U>(
        field: &Option<Spanned<T>>,
        text: &str,
        check: impl FnOnce(T) -> Result<U>,
    ) -> Result<Option<U>> {
        field
            .as_ref()
            .map(|field| {
                check(*field.get_ref()).map_err(|error| error.at(text, field.span().start))
            })
            .transpose()
    }
    checked(&scenario.moves, text, |moves| map.set_moves(moves))?;
    map.before = checked(&scenario.before, text, valid_deadline)?;
    map.cell_size =
        checked(&scenario.cell, text, |metres| valid_measure("cell", metres))?.unwrap_or(1.0);
    map.speed = checked(&scenario.speed, text, |metres| {
        valid_measure("speed", metres)
    })?
    .unwrap_or(1.0);
    Ok(())
}

/// A portal that waits for its target to be drawn.
struct Portal {
    tile: TileId,
    to: char,
    offset: usize,
}

fn define_legend(scenario: &Scenario, text: &str, map: &mut Map) -> Result<(Glyphs, Vec<Portal>)> {
    let mut glyphs = Glyphs::default();
    let mut portals = Vec::new();
    for (name, entry) in &scenario.legend {
        let (spec, offset) = (entry.get_ref(), entry.span().start);
        let glyph: char = name.parse().map_err(|_| {
            Error::new(format!("a glyph is one character, and `{name}` is not"))
                .with_help("put a longer name in `label`")
                .at(text, offset)
        })?;
        let tile = map
            .define(spec, Some(glyph))
            .map_err(|error| error.at(text, offset))?;
        glyphs.define(glyph, tile);
        if let KindSpec::Portal { to } = spec.kind {
            portals.push(Portal { tile, to, offset });
        }
    }
    Ok((glyphs, portals))
}

fn lay_out<'a>(
    floor: &'a Floor,
    text: &'a str,
    folder: &Path,
    picture: Option<&[u8]>,
    cell: f64,
) -> Result<Layout<'a>> {
    let for_pictures = floor.image.is_some()
        || floor.scale.is_some()
        || floor.offset.is_some()
        || floor.threshold.is_some();
    match (&floor.grid, &floor.image, picture) {
        (Some(_), ..) if for_pictures || !floor.erase.is_empty() || !floor.areas.is_empty() => {
            Err(Error::new(
                "a floor with a grid takes no image, scale, offset, threshold, erase or areas",
            ))
        }
        (Some(grid), ..) => {
            let (written, rows) = (&text[grid.span()], grid.get_ref().as_str());
            let drawing = match written.find(rows) {
                Some(start) => Drawing::new(&written[start..][..rows.len()], text, None),
                None => Drawing::new(rows, text, Some(grid.span().start)),
            };
            drawing.map(Layout::Drawn)
        }
        (None, Some(image), None) => {
            Picture::new(&bytes_of(&folder.join(image))?, floor, text, cell).map(Layout::Pictured)
        }
        (None, None, Some(png)) => Picture::new(png, floor, text, cell).map(Layout::Pictured),
        (None, Some(_), Some(_)) => Err(Error::new("this floor names an image of its own")
            .with_help("give this scenario as the map, not as --rules")),
        (None, None, None) => Err(Error::new("a floor needs a grid or an image")),
    }
}

fn sole_cell(map: &Map, glyph: char, glyphs: &Glyphs) -> Result<Cell> {
    let tile = glyphs.known(glyph);
    let mut cells = (0..)
        .zip(&map.cells)
        .filter(|&(_, &id)| Some(id) == tile)
        .map(|(cell, _)| cell);
    let problem = match (cells.next(), cells.next()) {
        (Some(cell), None) => return Ok(cell),
        (None, _) => "is not on the map",
        _ => "stands more than once on the map",
    };
    Err(
        Error::new(format!("this portal leads to `{glyph}`, which {problem}"))
            .with_help("give the target a glyph of its own, and draw it once"),
    )
}
