//! Scenario files: a legend and floors, in TOML.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::glyphs::Glyphs;
use super::grid::{Drawing, drop_margins};
use super::plan::{Area, Marks, Placement, Plan, Rect};
use super::png;
use super::source::Sources;
use crate::error::{Error, Result};
use crate::map::{Cell, Map, Spec, TileId, valid_deadline, valid_measure};

/// Light enough to keep a thin line that anti-aliasing has spread over two pixels.
const DEFAULT_THRESHOLD: f64 = 0.75;
/// An offset of this many pixels is past any map.
const MAX_OFFSET: f64 = 1e9;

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
struct Floor {
    /// One character a cell.
    #[schemars(with = "Option<String>")]
    grid: Option<Spanned<String>>,
    /// A PNG file, relative to the scenario. Dark is wall.
    image: Option<String>,
    /// Metres a pixel.
    scale: Option<f64>,
    /// Pixels to move the image right and down, to line it up with the other floors.
    offset: Option<[f64; 2]>,
    /// Pixels darker than this are wall, from 0 (black) to 1 (white). Default 0.75.
    threshold: Option<f64>,
    /// Rectangles to wipe clean, such as labels and door arcs.
    #[serde(default)]
    #[schemars(with = "Vec<Rect>")]
    erase: Vec<Spanned<Rect>>,
    /// Exits, gates, stairs, crowds and walls, as rectangles on the image.
    #[serde(default)]
    #[schemars(with = "Vec<Area>")]
    areas: Vec<Spanned<Area>>,
}

/// The JSON Schema of scenario files, for editors that complete and check TOML.
pub fn scenario_schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!(
        "{:#}\n",
        generator.into_root_schema_for::<Scenario>().as_value()
    )
}

/// A floor whose size is known, and that is still to be painted.
enum Layout<'a> {
    Drawn(Drawing<'a>),
    Planned(Plan<'a>),
}

impl Layout<'_> {
    fn size(&self) -> (usize, usize) {
        match self {
            Self::Drawn(drawing) => (drawing.width(), drawing.height()),
            Self::Planned(plan) => (plan.width(), plan.height()),
        }
    }
}

/// A portal that waits for its target to be drawn.
struct Portal {
    tile: TileId,
    to: char,
    offset: usize,
}

struct ScenarioReader<'a> {
    text: &'a str,
    folder: &'a Path,
    /// The PNG of a floor that names neither a grid nor an image.
    picture: Option<&'a [u8]>,
    sources: &'a Sources<'a>,
    map: Map,
    glyphs: Glyphs,
}

pub(super) fn read(
    text: &str,
    folder: &Path,
    picture: Option<&[u8]>,
    sources: &Sources<'_>,
) -> Result<Map> {
    let scenario: Scenario = sources.toml(text)?;
    let mut reader = ScenarioReader {
        text,
        folder,
        picture,
        sources,
        map: Map::empty(),
        glyphs: Glyphs::default(),
    };
    reader.apply_settings(&scenario)?;
    let portals = reader.define_legend(&scenario.legend)?;
    reader.paint_floors(&scenario.floors)?;
    for portal in portals {
        reader
            .link(&portal)
            .map_err(|error| error.at(text, portal.offset))?;
    }
    Ok(reader.map)
}

impl<'a> ScenarioReader<'a> {
    fn blame<T>(&self, error: Error, entry: &Spanned<T>) -> Error {
        error.at(self.text, entry.span().start)
    }

    fn apply_settings(&mut self, scenario: &Scenario) -> Result<()> {
        if let Some(moves) = &scenario.moves {
            self.map
                .set_moves(*moves.get_ref())
                .map_err(|error| self.blame(error, moves))?;
        }
        if let Some(before) = &scenario.before {
            let seconds =
                valid_deadline(*before.get_ref()).map_err(|error| self.blame(error, before))?;
            self.map.before = Some(seconds);
        }
        if let Some(cell) = &scenario.cell {
            self.map.cell_size =
                valid_measure("cell", *cell.get_ref()).map_err(|error| self.blame(error, cell))?;
        }
        if let Some(speed) = &scenario.speed {
            self.map.speed = valid_measure("speed", *speed.get_ref())
                .map_err(|error| self.blame(error, speed))?;
        }
        Ok(())
    }

    fn define_legend(&mut self, legend: &BTreeMap<String, Spanned<Spec>>) -> Result<Vec<Portal>> {
        let mut portals = Vec::new();
        for (name, entry) in legend {
            let Ok(glyph) = name.parse::<char>() else {
                let error = Error::new(format!("a glyph is one character, and `{name}` is not"))
                    .with_help("put a longer name in `label`");
                return Err(self.blame(error, entry));
            };
            let spec = entry.get_ref();
            let tile = self
                .map
                .define(spec, Some(glyph))
                .map_err(|error| self.blame(error, entry))?;
            self.glyphs.define(glyph, tile);
            if let Some(to) = spec.kind.portal_target() {
                portals.push(Portal {
                    tile,
                    to,
                    offset: entry.span().start,
                });
            }
        }
        Ok(portals)
    }

    fn paint_floors(&mut self, floors: &'a [Spanned<Floor>]) -> Result<()> {
        let mut layouts = Vec::new();
        for floor in floors {
            layouts.push(
                self.lay_out(floor.get_ref())
                    .map_err(|error| self.blame(error, floor))?,
            );
        }
        let mut drawings = Vec::new();
        for layout in &mut layouts {
            if let Layout::Drawn(drawing) = layout {
                drawings.push(drawing);
            }
        }
        drop_margins(&mut drawings, &self.glyphs);

        let mut extent = [0, 0, layouts.len()];
        for (width, height) in layouts.iter().map(Layout::size) {
            extent[0] = extent[0].max(width);
            extent[1] = extent[1].max(height);
        }
        self.sources.shape(&mut self.map, extent)?;
        let budget = self.sources.budget;
        for (floor, layout) in layouts.iter().enumerate() {
            match layout {
                Layout::Drawn(drawing) => {
                    drawing.paint(&mut self.map, floor, &mut self.glyphs, budget)?
                }
                Layout::Planned(plan) => plan.paint(&mut self.map, floor, budget)?,
            }
        }
        Ok(())
    }

    fn lay_out(&self, floor: &'a Floor) -> Result<Layout<'a>> {
        if let Some(grid) = &floor.grid {
            if floor.has_picture_fields() {
                return Err(Error::new(
                    "a floor with a grid takes no image, scale, offset, threshold, erase or areas",
                ));
            }
            return self.drawing(grid).map(Layout::Drawn);
        }
        let plan = match (&floor.image, self.picture) {
            (Some(image), None) => {
                self.plan(&self.sources.bytes(&self.folder.join(image))?, floor)?
            }
            (None, Some(png)) => self.plan(png, floor)?,
            (Some(_), Some(_)) => {
                return Err(Error::new("this floor names an image of its own")
                    .with_help("give this scenario as the map, not as the rules"));
            }
            (None, None) => return Err(Error::new("a floor needs a grid or an image")),
        };
        Ok(Layout::Planned(plan))
    }

    /// Where the rows stand in the file as they are, errors can point at their cells.
    fn drawing(&self, grid: &'a Spanned<String>) -> Result<Drawing<'a>> {
        let written = &self.text[grid.span()];
        let rows = grid.get_ref().as_str();
        match written.find(rows) {
            Some(start) => Drawing::new(
                &written[start..][..rows.len()],
                self.text,
                None,
                self.sources,
            ),
            None => Drawing::new(rows, self.text, Some(grid.span().start), self.sources),
        }
    }

    fn plan(&self, png: &[u8], floor: &'a Floor) -> Result<Plan<'a>> {
        let Some(scale) = floor
            .scale
            .filter(|scale| scale.is_finite() && *scale > 0.0)
        else {
            return Err(Error::new("an image needs a scale above 0").with_help(
                "add scale = METRES A PIXEL: a known length over its length in pixels",
            ));
        };
        let offset = floor.offset.unwrap_or_default();
        if !offset
            .iter()
            .all(|pixels| (0.0..MAX_OFFSET).contains(pixels))
        {
            return Err(Error::new("an offset must be 0 or more")
                .with_help("move the other floors right or down instead"));
        }
        let threshold = floor.threshold.unwrap_or(DEFAULT_THRESHOLD);
        if !(0.0..=1.0).contains(&threshold) {
            return Err(Error::new(
                "the threshold must be from 0 (black) to 1 (white)",
            ));
        }
        let bitmap = png::read(png, threshold, self.sources)?;
        let placement = Placement {
            cells_a_pixel: scale / self.map.cell_size,
            offset,
        };
        let marks = Marks {
            erase: &floor.erase,
            areas: &floor.areas,
            text: self.text,
        };
        Plan::new(bitmap, placement, marks, self.sources.budget)
    }

    fn link(&mut self, portal: &Portal) -> Result<()> {
        self.sources.budget.spend(self.map.cells.len())?;
        if !self.map.cells.contains(&portal.tile) {
            return Ok(());
        }
        let target = self.sole_cell(portal.to)?;
        self.map.link(portal.tile, target)
    }

    fn sole_cell(&self, glyph: char) -> Result<Cell> {
        let tile = self.glyphs.known(glyph);
        let mut cells = self
            .map
            .cells
            .indices()
            .filter(|&cell| Some(self.map.cells[cell]) == tile);
        let problem = match (cells.next(), cells.next()) {
            (Some(cell), None) => return Ok(cell),
            (None, _) => "is not on the map",
            (Some(_), Some(_)) => "stands more than once on the map",
        };
        Err(
            Error::new(format!("this portal leads to `{glyph}`, which {problem}"))
                .with_help("give the target a glyph of its own, and draw it once"),
        )
    }
}

impl Floor {
    fn has_picture_fields(&self) -> bool {
        self.image.is_some()
            || self.scale.is_some()
            || self.offset.is_some()
            || self.threshold.is_some()
            || !self.erase.is_empty()
            || !self.areas.is_empty()
    }
}
