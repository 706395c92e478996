//! The floors of a scenario that come from drawings, with the areas that it adds to them.

use std::path::Path;

use toml::Spanned;

use super::document::{Floor, Scenario};
use super::{Layout, Pictures, ScenarioReader};
use crate::base::text::listed;
use crate::base::{Error, ErrorKind, Format, Result};
use crate::geometry::{Bounds, Point};
use crate::map::Conduct;
use crate::read::amendments::Unit;
use crate::read::cad::{Amendments, Drawing, Frame, Site, Storey};
use crate::read::floor_plan::{FloorPlan, Marks, corners_of};

/// In metres: a frame of 0.03 m a side, and a leaf that stands open in it.
const DOOR_ALLOWANCE: f64 = 0.1;

impl<'a> ScenarioReader<'a> {
    pub(super) fn lay_out_drawings(&mut self, scenario: &'a Scenario) -> Result<Vec<Layout<'a>>> {
        let Some(min_width) = self.plans.survey.as_ref().map(|survey| survey.min_width) else {
            return Err(Error::new("a drawing is always measured")
                .with_help("leave out `measure = false`, and all keys and doors"));
        };
        let amendments = self.amendments(scenario)?;
        let mut drawings = self.open_drawings(scenario, &amendments)?;
        let shifts = self.crop(scenario, &mut drawings)?;
        let shift_of = |floor: usize| shifts.get(floor).copied().unwrap_or_default();
        let mut corners: Vec<Point> = Vec::new();
        for (index, drawing) in drawings.iter().enumerate() {
            corners.extend(
                drawing
                    .bounds
                    .corners()
                    .map(|corner| corner - shift_of(index)),
            );
        }
        for (index, floor) in scenario.floors.iter().enumerate() {
            for area in &floor.get_ref().areas {
                let own = area
                    .get_ref()
                    .corners()
                    .map_err(|error| self.blame(error, area))?;
                corners.extend(own.into_iter().map(|corner| corner - shift_of(index)));
            }
        }
        let frame =
            Frame::round(Bounds::of(corners).ok_or_else(|| Error::new("there is no drawing"))?)?;
        let mut site = Site::new(frame, &amendments, self.sources);
        for (index, drawing) in drawings.iter().enumerate() {
            site.frame = frame.shifted(shift_of(index));
            drawing.draw(&mut site)?;
        }
        site.require_rules_used()?;

        let has_a_drawing_each = !shifts.is_empty()
            || scenario
                .floors
                .iter()
                .any(|floor| floor.get_ref().drawing.is_some());
        let mut conducts = vec![Conduct::default(); site.storeys.len()];
        for (index, floor) in scenario.floors.iter().enumerate() {
            let index = if has_a_drawing_each {
                Ok(index)
            } else {
                storey_named(&site.storeys, floor.get_ref())
            };
            let index = index.map_err(|error| self.blame(error, floor))?;
            self.amend(&mut site.storeys[index], floor)?;
            conducts[index] = self.note_storey(floor, index as u32)?;
        }

        site.settle_covered_doors();
        for storey in &mut site.storeys {
            storey.account_for_floor(self.sources.budget)?;
        }
        self.plans.warnings = site.warnings(self.map.cell_size);
        self.plans.elements = site.elements;
        self.plans.rooms = site.rooms;
        self.plans.entries = site.entries;
        self.brief.room_deadlines = site.deadlines;
        self.plans.assumptions = site.assumptions;
        let mut layouts = Vec::new();
        for (
            number,
            Storey {
                name,
                canvas,
                mut areas,
                account,
                ..
            },
        ) in (0..).zip(site.storeys)
        {
            self.map.floor_names.extend(name.map(|name| (number, name)));
            self.plans.source.pngs.insert(number, canvas.png()?);
            self.plans.ledger.push(account);
            let placement = canvas.frame.placement(self.map.cell_size);
            let fittings = canvas.fittings(amendments.margins(), self.sources.budget)?;
            for area in &mut areas {
                area.fill_in(amendments.density, &conducts[number as usize]);
            }
            self.time_flights(&mut areas, number);
            let marks = Marks {
                areas,
                text: self.text,
            };
            let mut plan = FloorPlan::new(
                canvas.into_bitmap(),
                placement,
                marks,
                self.map.flows,
                Some(min_width),
                self.sources.budget,
            )?;
            plan.furnish(fittings);
            layouts.push(Layout::Planned(plan));
        }
        Ok(layouts)
    }

    fn amendments(&self, scenario: &'a Scenario) -> Result<Amendments<'a>> {
        let mut scale = scenario.units.map(Unit::metres);
        if let Some(given) = &scenario.scale {
            if scale.replace(*given.get_ref()).is_some() {
                return Err(self.blame(Error::new("give `units` or a `scale`, not both"), given));
            }
            if !(1e-9..=1e6).contains(given.get_ref()) {
                let error = Error::new("the scale must be above 0")
                    .with_help("it is the metres for each of the drawing's own units");
                return Err(self.blame(error, given));
            }
        }
        if let Some(given) = scenario
            .door_allowance
            .as_ref()
            .filter(|given| !(0.0..=1.0).contains(given.get_ref()))
        {
            return Err(self.blame(Error::new("door_allowance must be from 0 to 1 m"), given));
        }
        for (width, entry) in scenario
            .stairs
            .iter()
            .filter_map(|entry| Some((entry.get_ref().width?, entry)))
        {
            self.map
                .flows
                .stair
                .rate(None, Some(width))
                .map_err(|error| self.blame(error, entry))?;
        }
        if let Some(entry) = scenario.doors.iter().find(|entry| {
            entry
                .get_ref()
                .width
                .is_some_and(|width| !(0.0..=1000.0).contains(&width))
        }) {
            return Err(self.blame(
                Error::new("the width of a door must be from 0 to 1,000 m"),
                entry,
            ));
        }
        Ok(Amendments {
            scale,
            layers: &scenario.layers,
            rooms: &scenario.rooms,
            doors: &scenario.doors,
            stairs: &scenario.stairs,
            ignore: &scenario.ignore,
            density: self.plans.source.density,
            door_allowance: scenario
                .door_allowance
                .as_ref()
                .map_or(DOOR_ALLOWANCE, |given| *given.get_ref()),
            speed: self.map.speed,
            flows: self.map.flows,
            has_stair_flow: scenario.stair_flow.is_some(),
            has_boundary: scenario.boundary.is_some(),
            text: self.text,
        })
    }

    /// Gives each floor the part of its drawing that it crops. Returns how far the corner of each crop is from that of
    /// the first, since those corners lie over each other. There are none if no floor has a crop.
    fn crop(&self, scenario: &Scenario, drawings: &mut Vec<Drawing>) -> Result<Vec<Point>> {
        if scenario
            .floors
            .iter()
            .all(|floor| floor.get_ref().crop.is_none())
        {
            return Ok(Vec::new());
        }
        let (mut cropped, mut corners) = (Vec::new(), Vec::new());
        for (index, floor) in scenario.floors.iter().enumerate() {
            let is_valid = |rect: &[f64; 4]| {
                rect.iter().all(|metres| metres.is_finite()) && rect[2] > 0.0 && rect[3] > 0.0
            };
            let Some(crop) = floor
                .get_ref()
                .crop
                .filter(is_valid)
                .and_then(|rect| Bounds::of(corners_of(rect)))
            else {
                let error =
                    Error::new("if one floor has a `crop`, each needs one that is not empty");
                return Err(self.blame(error.with_help("write it as [x, y, width, height], in metres of the drawing's own coordinates"), floor));
            };
            let drawing = drawings.get(index).unwrap_or(&drawings[0]);
            cropped.push(
                drawing
                    .cropped(crop)
                    .map_err(|error| self.blame(error, floor))?,
            );
            corners.push(crop.least);
        }
        *drawings = cropped;
        Ok(corners.iter().map(|&corner| corner - corners[0]).collect())
    }

    fn open_drawings(
        &self,
        scenario: &Scenario,
        amendments: &Amendments<'_>,
    ) -> Result<Vec<Drawing>> {
        let open = |bytes: &[u8], path: &Path, format: Format| {
            Drawing::open(bytes, path, format, amendments, self.sources)
                .map_err(|error| error.in_file(&path.to_string_lossy()))
        };
        let folder = match self.pictures {
            Pictures::Drawing(bytes, path, format)
                if !scenario
                    .floors
                    .iter()
                    .any(|floor| floor.get_ref().drawing.is_some()) =>
            {
                return Ok(vec![open(bytes, path, format)?]);
            }
            Pictures::Named(folder) => folder,
            _ => {
                return Err(Error::new("this scenario names drawings of its own")
                    .with_help("give it as the map, not as the rules"));
            }
        };
        let open_named = |name: &str| {
            let path = folder.join(name);
            open(&self.sources.bytes(&path)?, &path, Format::of(&path)).map_err(|error| match error
                .kind()
            {
                ErrorKind::LayersNeeded => {
                    Error::new(format!("the scenario has no `layers` for {name}"))
                        .with_help("open the drawing itself, which prints a scenario to start from")
                }
                _ => error,
            })
        };
        let mut drawings = Vec::new();
        for floor in &scenario.floors {
            let problem = match (&scenario.drawing, &floor.get_ref().drawing) {
                (Some(_), None) => continue,
                (None, Some(name)) if Format::of(name) != Format::Ifc => {
                    drawings.push(open_named(name)?);
                    continue;
                }
                (None, Some(_)) => {
                    "an IFC model has storeys of its own, so it is named at the top of the scenario"
                }
                (Some(_), Some(_)) => "the scenario names a drawing already",
                (None, None) => "this floor needs a drawing, as the others have one",
            };
            return Err(self.blame(Error::new(problem), floor));
        }
        if let Some(name) = &scenario.drawing {
            drawings.push(open_named(name)?);
        }
        Ok(drawings)
    }

    fn amend(&self, storey: &mut Storey, entry: &Spanned<Floor>) -> Result<()> {
        let floor = entry.get_ref();
        if floor.grid.is_some()
            || floor.image.is_some()
            || floor.scale.is_some()
            || floor.page.is_some()
            || floor.dpi.is_some()
            || floor.offset.is_some()
            || floor.threshold.is_some()
        {
            return Err(self.blame(
                Error::new("a floor of a drawing takes no grid, image, scale, page, dpi, offset or threshold"),
                entry,
            ));
        }
        if storey.name.is_none() {
            storey.name.clone_from(&floor.name);
            storey.account.name = floor.name.clone().unwrap_or(storey.account.name.clone());
        }
        let budget = self.sources.budget;
        for rect in &floor.erase {
            storey.canvas.clear(&corners_of(*rect.get_ref()), budget)?;
        }
        for entry in &floor.areas {
            let area = entry.get_ref();
            let marked = storey
                .canvas
                .frame
                .mark(&area.corners()?, area.spec.clone(), budget)?;
            let mut marked = area
                .with_figure(marked)
                .map_err(|error| self.blame(error, entry))?;
            marked.written_at = Some(entry.span().start);
            storey.add_area(marked, &area.corners()?);
        }
        Ok(())
    }
}

fn storey_named(storeys: &[Storey], floor: &Floor) -> Result<usize> {
    if let [only] = storeys
        && (only.name.is_none() || floor.name.is_none())
    {
        return Ok(0);
    }
    storeys
        .iter()
        .position(|storey| storey.name == floor.name)
        .ok_or_else(|| {
            let names: Vec<String> = storeys
                .iter()
                .flat_map(|storey| &storey.name)
                .map(|name| format!("`{name}`"))
                .collect();
            Error::new("this floor needs the `name` of a storey")
                .with_help(format!("the storeys are {}", listed(names, 12)))
        })
}
