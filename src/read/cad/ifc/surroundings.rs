//! The outdoors of each level, and how high the ground is round each building.

use super::archways;
use super::building::{Building, Space};
use super::doorways::Doorway;
use super::flights::End;
use super::model::{Matter, Role};
use crate::algo::union_find::UnionFind;
use crate::base::{Budget, Limited};
use crate::geometry::Point;
use crate::read::cad::height_field::{Millimetres, millimetres};
use crate::read::cad::outdoors::{Outdoors, Square};
use crate::read::cad::runs::{Run, count};

/// Above a level: where a wall is, where a lintel is, and where a fence is.
const HEAD: Millimetres = 1601;
const OVERHEAD: [Millimetres; 2] = [2300, 2700];
const WAIST: [Millimetres; 2] = [600, 1200];
/// A door is at the ground if it is within this of it.
pub(super) const AT_GROUND: Millimetres = 1000;
/// The way in may be half a storey off the ground floor.
const HALF_A_STOREY: Millimetres = 1800;
/// A zero that is further than this from every floor is that of the sea, and says nothing of the ground.
const FAR_OFF: Millimetres = 10_000;
/// Words for a space in the open air, in English, German, French, Dutch and Spanish.
const OPEN_AIR: [&str; 16] = [
    "terrace", "balcony", "porch", "patio", "roof", "garden", "yard", "terrasse", "balkon", "dach",
    "garten", "balcon", "toiture", "dak", "terraza", "cubierta",
];

pub(super) struct Surroundings {
    /// By level.
    pub outdoors: Vec<Outdoors>,
    /// By space: whether both the geometry and the model's words put it outdoors.
    pub is_open_air: Vec<bool>,
}

impl Surroundings {
    /// Adds the archways that it finds to `doorways`.
    pub(super) fn find(
        building: &Building<'_>,
        doorways: &mut Vec<Doorway>,
        budget: &Budget,
    ) -> Limited<Self> {
        let mut outdoors = Vec::new();
        for _ in &building.levels.all {
            outdoors.push(Outdoors::new(building.frame, budget)?);
        }
        add_matter(building, &mut outdoors, budget)?;
        for doorway in &*doorways {
            shut(building, doorway, &mut outdoors, budget)?;
        }
        let mut is_open_air = vec![false; building.spaces.len()];
        for (index, (level, outdoors)) in building.levels.all.iter().zip(&mut outdoors).enumerate()
        {
            let finder = archways::Finder {
                field: &building.field,
                frame: building.frame,
                height: level.height,
                budget,
            };
            doorways.extend(finder.shut_gaps(outdoors)?);
            let air = outdoors.air(budget)?;
            for (space, is_open_air) in building.spaces.iter().zip(&mut is_open_air) {
                if building.level_of_space(space) != index {
                    continue;
                }
                *is_open_air = is_in_the_open(building, space, outdoors, &air);
                if !*is_open_air {
                    space
                        .footprint
                        .iter()
                        .for_each(|run| outdoors.add(run, Square::SPACE));
                }
            }
            outdoors.flood(budget)?;
        }
        Ok(Self {
            outdoors,
            is_open_air,
        })
    }
}

fn add_matter(building: &Building<'_>, outdoors: &mut [Outdoors], budget: &Budget) -> Limited<()> {
    let levels = &building.levels.all;
    for row in &building.fabric.rows {
        budget.spend(8 * row.len())?;
        for run in row {
            let Role::Matter(matter) = building.model.parts[run.value.part as usize].role else {
                continue;
            };
            let first = levels.partition_point(|level| level.height + OVERHEAD[1] < run.value.low);
            for (level, outdoors) in levels.iter().zip(&mut *outdoors).skip(first) {
                let (low, high) = (run.value.low - level.height, run.value.high - level.height);
                if high < WAIST[0] {
                    break;
                }
                let mut what = Square::empty();
                what.set(
                    Square::WALL,
                    low <= HEAD && HEAD < high && matches!(matter, Matter::Wall | Matter::Other),
                );
                what.set(
                    Square::LINTEL,
                    high >= OVERHEAD[0] && matter == Matter::Wall,
                );
                what.set(
                    Square::FENCE,
                    low <= WAIST[1] && !matches!(matter, Matter::Stair | Matter::Ramp),
                );
                outdoors.add(run, what);
            }
        }
    }
    for (index, span) in building.field.spans.iter().enumerate() {
        if let Some(level) = building.level_of(index) {
            outdoors[level].add(span, Square::FLOOR);
        }
    }
    Ok(())
}

/// It shuts a doorway on its own level, and on any other whose air it would let in.
fn shut(
    building: &Building<'_>,
    doorway: &Doorway,
    outdoors: &mut [Outdoors],
    budget: &Budget,
) -> Limited<()> {
    let runs = doorway.pixels(building.frame, budget)?;
    let heights = millimetres(doorway.heights.start)
        ..millimetres(doorway.heights.end).max(millimetres(doorway.heights.start + 2.0));
    for (level, outdoors) in building.levels.all.iter().zip(outdoors) {
        if heights.contains(&(level.height + HEAD)) {
            runs.iter().for_each(|run| outdoors.add(run, Square::WALL));
        }
    }
    Ok(())
}

/// A space whose walls leak is still a room, so the geometry alone does not put it outdoors. Nor does its name.
fn is_in_the_open(
    building: &Building<'_>,
    space: &Space,
    outdoors: &Outdoors,
    air: &[bool],
) -> bool {
    let part = &building.model.parts[space.part];
    let is_aired = |run: &&Run<_>| air[outdoors.index(run.middle())];
    let aired: usize = space
        .footprint
        .iter()
        .filter(is_aired)
        .map(Run::pixels)
        .sum();
    let is_called_so = part.properties.is_external == Some(true) || part.has_word(&OPEN_AIR);
    is_called_so && 2 * aired > count(&space.footprint)
}

/// The height of the ground by each terrace.
pub(super) struct Ground {
    heights: Vec<Millimetres>,
    /// Whether each has floor indoors.
    pub is_indoors: Vec<bool>,
}

impl Ground {
    /// A model seldom has its ground. It is taken to be at the door to the open air that is nearest to the zero of its
    /// building, if that is a door of the ground floor. `doors` are those, each as its terrace and its sill.
    pub(super) fn find(
        building: &Building<'_>,
        surroundings: &Surroundings,
        doors: &[(usize, Millimetres)],
        budget: &Budget,
    ) -> Limited<Self> {
        let terraces = &building.terraces.all;
        let mut is_indoors = vec![false; terraces.len()];
        for (index, span) in building.field.spans.iter().enumerate() {
            if let (Some(terrace), Some(level)) =
                (building.terrace_of(index), building.level_of(index))
            {
                let outdoors = &surroundings.outdoors[level];
                is_indoors[terrace] |= !outdoors.squares[outdoors.index(span.middle())]
                    .intersects(Square::OUTDOORS | Square::WALL);
            }
        }
        let indoors: Vec<usize> = (0..terraces.len())
            .filter(|&terrace| is_indoors[terrace])
            .collect();
        let mut houses = UnionFind::new(terraces.len(), budget)?;
        for &one in &indoors {
            budget.spend(indoors.len())?;
            for &other in indoors.iter().filter(|&&other| {
                terraces[one]
                    .bounds
                    .grown(2.0)
                    .overlaps(terraces[other].bounds)
            }) {
                houses.join(one, other);
            }
        }
        for flight in &building.terraces.flights {
            if let [Some(one), Some(other)] = flight
                .ends
                .each_ref()
                .map(|end| building.terraces.of_patches[end.patch?])
            {
                let leads_in = is_indoors[one] && is_indoors[other];
                houses.join(one, if leads_in { other } else { one });
            }
        }
        let house_of: Vec<usize> = (0..terraces.len())
            .map(|terrace| houses.find(terrace))
            .collect();

        let mut heights = vec![None; terraces.len()];
        for &house in indoors
            .iter()
            .filter(|&&terrace| house_of[terrace] == terrace)
        {
            let zero = zero_of(building, house);
            let floors = indoors
                .iter()
                .filter(|&&terrace| house_of[terrace] == house)
                .map(|&terrace| terraces[terrace].height);
            let ground_floor = floors
                .min_by_key(|height| (height - zero).abs())
                .unwrap_or(zero);
            let sills = doors
                .iter()
                .filter(|&&(terrace, _)| house_of[terrace] == house)
                .map(|&(_, sill)| sill);
            let is_zero_telling = (ground_floor - zero).abs() <= FAR_OFF;
            let sills = sills
                .filter(|sill| (sill - ground_floor).abs() <= HALF_A_STOREY || !is_zero_telling);
            let with_no_door = if (ground_floor - zero).abs() <= HALF_A_STOREY || !is_zero_telling {
                ground_floor
            } else {
                zero
            };
            heights[house] = Some(
                sills
                    .min_by_key(|sill| (sill - ground_floor).abs())
                    .unwrap_or(with_no_door),
            );
        }
        // What is all outdoors goes by the nearest building.
        let of_terrace = |terrace: usize| {
            let middle = terraces[terrace].bounds.centre();
            let distance = |&&other: &&usize| {
                terraces[other]
                    .bounds
                    .nearest_to(middle)
                    .distance(middle)
                    .to_bits()
            };
            let nearest = indoors
                .iter()
                .min_by_key(distance)
                .filter(|_| !is_indoors[terrace])
                .unwrap_or(&terrace);
            heights[house_of[*nearest]].unwrap_or(0)
        };
        let heights = (0..terraces.len()).map(of_terrace).collect();
        Ok(Self {
            heights,
            is_indoors,
        })
    }

    /// How far a point in metres and its height are above the ground by a terrace. Terrain that is there counts too.
    pub(super) fn height_above(
        &self,
        building: &Building<'_>,
        terrace: usize,
        point: Point,
        z: Millimetres,
    ) -> Millimetres {
        let terrain = building.model.bodies(|role| role == Role::Terrain);
        let surface = terrain
            .flat_map(|(_, part)| part.solid.heights_at(point))
            .reduce(f64::max);
        let over_terrain = surface.map(|surface| z - millimetres(surface));
        over_terrain
            .filter(|height| height.abs() <= AT_GROUND)
            .unwrap_or(z - self.heights[terrace])
    }

    /// Whether an end of a flight is on the open ground. `terrace` is that of either end.
    pub(super) fn is_reached(
        &self,
        building: &Building<'_>,
        surroundings: &Surroundings,
        end: &End,
        terrace: usize,
    ) -> bool {
        /// Steps may lead down from a raised ground floor.
        const LOWEST: Millimetres = -2000;
        let outdoors = &surroundings.outdoors[building.level_of_end(end)];
        let height = self.height_above(building, terrace, building.frame.point(end.point), end.z);
        (LOWEST..=AT_GROUND).contains(&height)
            && outdoors.is_near_the_open(outdoors.index_of(end.point))
    }
}

/// The height from which the storeys of a terrace's building are counted.
fn zero_of(building: &Building<'_>, terrace: usize) -> Millimetres {
    let model = building.model;
    let Some(storey) =
        building.levels.of_terraces[terrace].and_then(|level| building.levels.all[level].storey)
    else {
        return 0;
    };
    let house = model
        .lineage(storey)
        .map(|whole| &model.parts[whole])
        .find(|whole| whole.role == Role::Building);
    let storey = &model.parts[storey];
    millimetres(match storey.properties.elevation {
        Some(elevation) => storey.base - elevation,
        None => house.map_or(0.0, |house| house.base),
    })
}
