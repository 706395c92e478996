//! Scenario files: a legend and floors, in TOML.

mod brief;
mod document;
#[cfg(feature = "cad")]
mod drawings;
mod pictures;
mod schema;
mod settings;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use toml::Spanned;

use super::floor_plan::{self, FloorPlan, LooseEnds, Marked, flights};
use super::source::Sources;
use super::text::glyphs::Glyphs;
use super::text::grid::{Drawing, drop_margins};
use crate::base::{Error, Result};
use crate::map::{
    Brief, Cell, Concern, Edits, Features, FloorPlans, Map, Pos, Source, Spec, Survey, TileId,
    Warning,
};
use document::{Floor, Scenario};

pub use schema::scenario_schema;

/// Where the pictures of a scenario come from.
#[derive(Clone, Copy)]
pub(super) enum Pictures<'a> {
    /// Each floor names a file, from this folder.
    Named(&'a Path),
    /// This picture is the floor that names neither a grid nor an image.
    Given(&'a [u8]),
    /// The bytes and path of the drawing that the scenario amends.
    #[cfg_attr(not(feature = "cad"), allow(dead_code))]
    Drawing(&'a [u8], &'a Path, super::Format),
    /// Those of a map that has been read before.
    Kept(&'a Source),
}

/// A floor whose size is known, and that is still to be painted.
enum Layout<'a> {
    Drawn(Drawing<'a>),
    Planned(FloorPlan<'a>),
}

impl Layout<'_> {
    fn size(&self) -> [usize; 2] {
        match self {
            Self::Drawn(drawing) => [drawing.width(), drawing.height()],
            Self::Planned(plan) => plan.size(),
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
    pictures: Pictures<'a>,
    sources: &'a Sources<'a>,
    map: Map,
    glyphs: Glyphs,
    plans: FloorPlans,
    brief: Brief,
}

/// `density` wins over the scenario's own.
pub(super) fn read(
    text: &str,
    pictures: Pictures<'_>,
    density: Option<f64>,
    sources: &Sources<'_>,
) -> Result<Map> {
    let scenario = parse(text, density, sources)?;
    if scenario.measure == Some(false) {
        return read_as(
            &scenario,
            text,
            pictures,
            Reading::Unmeasured { has_keys: false },
            sources,
        );
    }
    // Each narrowing is a gate, and people with keys of their own cannot be evacuated exactly through gates.
    let reading = if scenario.marks_keys() {
        Reading::Unmeasured { has_keys: true }
    } else {
        Reading::Measured
    };
    let map = read_as(&scenario, text, pictures, reading, sources)?;
    match &map.plans {
        Some(plans) if map.is_measured() && map.uses(Features::DOORS) => read_as(
            &scenario,
            text,
            Pictures::Kept(&plans.source),
            Reading::Unmeasured { has_keys: true },
            sources,
        ),
        _ => Ok(map),
    }
}

fn parse(text: &str, density: Option<f64>, sources: &Sources<'_>) -> Result<Scenario> {
    let mut scenario: Scenario = sources.toml(text)?;
    if let Some(own) = &scenario.density {
        floor_plan::valid_density(*own.get_ref())
            .map_err(|error| error.at(text, own.span().start))?;
    }
    if let Some(density) = density {
        scenario.density = Some(Spanned::new(0..0, floor_plan::valid_density(density)?));
        scenario.is_density_given = true;
    }
    Ok(scenario)
}

#[derive(Clone, Copy)]
enum Reading {
    Measured,
    Unmeasured { has_keys: bool },
}

fn read_as(
    scenario: &Scenario,
    text: &str,
    pictures: Pictures<'_>,
    reading: Reading,
    sources: &Sources<'_>,
) -> Result<Map> {
    let mut reader = ScenarioReader {
        text,
        pictures,
        sources,
        map: Map::empty(),
        glyphs: Glyphs::default(),
        plans: FloorPlans::default(),
        brief: Brief::default(),
    };
    let has_drawing = scenario.names_drawing() || matches!(pictures, Pictures::Drawing(..));
    if has_drawing {
        reader.apply_defaults_of_drawings();
    }
    reader.plans.source.density = scenario.density.as_ref().map(|density| *density.get_ref());
    reader.plans.source.is_density_given = scenario.is_density_given;
    reader.apply_settings(scenario)?;
    reader.apply_flows(scenario)?;
    reader.read_brief(scenario)?;
    let min_width = reader.min_width(scenario)?;
    if let Reading::Measured = reading {
        reader.plans.survey = Some(Survey {
            min_width,
            ..Survey::default()
        });
    }
    let portals = reader.define_legend(&scenario.legend)?;
    let layouts = if has_drawing {
        reader.lay_out_drawings(scenario)?
    } else {
        reader.lay_out_floors(scenario)?
    };
    reader.paint_floors(layouts)?;
    reader.fill_in_conduct_of_grids(scenario)?;
    for portal in portals {
        reader
            .link(&portal)
            .map_err(|error| error.at(text, portal.offset))?;
    }

    let ScenarioReader {
        mut map,
        mut plans,
        brief,
        ..
    } = reader;
    map.brief = (brief != Brief::default()).then(|| Arc::new(brief));
    if let Some(&floor) = plans.sheets.keys().next() {
        if let Reading::Unmeasured { has_keys } = reading {
            // Who turns measuring off has chosen to mark all that limits the flow.
            plans.warnings.push(Warning::new(
                Concern::NotMeasured { has_keys },
                Pos::from([0, 0, floor]),
                None,
                has_keys,
            ));
        }
        map.plans = Some(Arc::new(plans));
    }
    for name in &scenario.close {
        map.close_named(name.get_ref())
            .map_err(|error| error.at(text, name.span().start))?;
    }
    // They are part of how the file is read, not a change to it.
    map.edits = Edits::default();
    Ok(map)
}

impl<'a> ScenarioReader<'a> {
    fn blame<T>(&self, error: Error, entry: &Spanned<T>) -> Error {
        error.at(self.text, entry.span().start)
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
        // A glyph may stand on one that the legend gives later.
        for (name, entry) in legend {
            if let (Ok(glyph), Some(ground)) = (name.parse(), entry.get_ref().kind.stands_on()) {
                self.put_on(glyph, ground)
                    .map_err(|error| self.blame(error, entry))?;
            }
        }
        Ok(portals)
    }

    fn put_on(&mut self, glyph: char, ground: char) -> Result<()> {
        match (
            self.glyphs.known(glyph),
            self.glyphs.tile(ground, &mut self.map)?,
        ) {
            (Some(tile), Some(ground)) => self.map.put_on(tile, ground),
            _ => Err(Error::new(format!(
                "`on` names the glyph `{ground}`, which is not in the legend"
            ))),
        }
    }

    #[cfg(not(feature = "cad"))]
    fn lay_out_drawings(&self, _: &Scenario) -> Result<Vec<Layout<'a>>> {
        Err(super::built_without_cad())
    }

    fn lay_out_floors(&mut self, scenario: &'a Scenario) -> Result<Vec<Layout<'a>>> {
        if scenario.amends_drawing() {
            return Err(Error::new(
                "`units`, `scale`, `layers`, `rooms`, `doors`, `stairs`, `ignore` and `door_allowance` are for a scenario that names a `drawing`",
            ).with_help("the `scale` of a picture goes in its [[floors]]"));
        }
        if scenario.floors.is_empty() {
            return Err(Error::new("the scenario has no `floors`")
                .with_help("add [[floors]] with a grid or an image, or name a `drawing`"));
        }
        let mut layouts = Vec::new();
        for (number, floor) in (0..).zip(&scenario.floors) {
            if let Some(name) = &floor.get_ref().name {
                self.map.floor_names.insert(number, name.clone());
            }
            self.note_storey(floor, number)?;
            layouts.push(
                self.lay_out(floor.get_ref(), number)
                    .map_err(|error| self.blame(error, floor))?,
            );
        }
        Ok(layouts)
    }

    fn paint_floors(&mut self, mut layouts: Vec<Layout<'a>>) -> Result<()> {
        let mut drawings = Vec::new();
        for layout in &mut layouts {
            if let Layout::Drawn(drawing) = layout {
                drawings.push(drawing);
            }
        }
        drop_margins(&mut drawings, |glyph| self.glyphs.known(glyph).is_some());

        let mut extent = [0, 0, layouts.len()];
        for [width, height] in layouts.iter().map(Layout::size) {
            extent[0] = extent[0].max(width);
            extent[1] = extent[1].max(height);
        }
        self.sources.shape(&mut self.map, extent)?;
        let budget = self.sources.budget;
        if self.plans.survey.is_some() && !self.plans.source.pngs.is_empty() {
            self.sources.allow_thin_walls(&mut self.map)?;
        }
        let mut loose_ends = LooseEnds::default();
        let mut survey_memory = budget.hold_nothing();
        for (floor, layout) in (0..).zip(layouts) {
            match layout {
                Layout::Drawn(drawing) => {
                    drawing.paint(&mut self.map, floor as usize, &mut self.glyphs, budget)?
                }
                Layout::Planned(plan) => plan.paint(
                    &mut self.map,
                    floor,
                    &mut self.plans,
                    &mut loose_ends,
                    budget,
                )?,
            }
            survey_memory.resize(self.plans.survey.as_ref().map_or(0, Survey::bytes))?;
        }
        Ok(())
    }

    fn lay_out(&mut self, floor: &'a Floor, number: u32) -> Result<Layout<'a>> {
        if let Some(grid) = &floor.grid {
            if floor.has_picture_fields() {
                return Err(Error::new(
                    "a floor with a grid takes no image, scale, page, dpi, crop, offset, threshold, erase or areas",
                ));
            }
            return self.drawing(grid).map(Layout::Drawn);
        }
        self.picture(floor, number).map(Layout::Planned)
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

    fn time_flights(&mut self, areas: &mut [Marked], floor: u32) {
        if floor > 0
            && let Some(assumption) = flights::time_flights(areas, self.map.speed)
            && !self.plans.assumptions.contains(&assumption)
        {
            self.plans.assumptions.push(assumption);
        }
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
