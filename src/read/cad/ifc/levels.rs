//! Sorts the terraces into levels, each of which becomes a floor of the map. Storeys only give them their names.

use std::collections::BTreeMap;

use super::model::{Model, Part, Role};
use super::terraces::{Sign, Terraces};
use crate::base::text::decimal;
use crate::read::cad::height_field::{Millimetres, metres, millimetres};

/// Terraces share a level if their heights differ by no more than this, and they do not lie over each other.
const ONE_LEVEL: Millimetres = 500;
/// A thing is on a storey or a level if its foot is no more than this below the floor.
const BELOW_FLOOR: Millimetres = 600;

pub(super) struct Level {
    /// That of its main terrace.
    pub height: Millimetres,
    pub storey: Option<usize>,
}

/// Lowest first. There is one at least.
pub(super) struct Levels {
    pub all: Vec<Level>,
    pub of_terraces: Vec<Option<usize>>,
}

impl Levels {
    /// `spaces` are those that stand on a terrace, each with its own. It is `None` if the model has no floor.
    pub(super) fn new(
        model: &Model,
        terraces: &Terraces,
        spaces: &BTreeMap<usize, usize>,
    ) -> Option<Self> {
        let mut storeys: Vec<(Millimetres, usize)> = Vec::new();
        for (index, storey) in model
            .parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.role == Role::Storey)
        {
            storeys.push((millimetres(storey.base), index));
        }
        storeys.sort_by_key(|&(height, index)| (height, std::cmp::Reverse(index)));

        let mut is_wanted: Vec<bool> = Vec::new();
        for terrace in &terraces.all {
            let is_at_a_storey = storeys
                .iter()
                .any(|(height, _)| (height - terrace.height).abs() <= BELOW_FLOOR);
            is_wanted.push(terrace.sign > Sign::Nothing || is_at_a_storey);
        }
        let ends = terraces.flights.iter().flat_map(|flight| &flight.ends);
        for terrace in ends.filter_map(|end| terraces.of_patches[end.patch?]) {
            is_wanted[terrace] = true;
        }

        let mut members: Vec<Vec<usize>> = Vec::new();
        for (index, terrace) in terraces
            .all
            .iter()
            .enumerate()
            .filter(|&(index, _)| is_wanted[index])
        {
            let off = |members: &[usize]| (terraces.all[members[0]].height - terrace.height).abs();
            let fits = |members: &&mut Vec<usize>| {
                off(members) <= ONE_LEVEL
                    && !members.iter().any(|other| terrace.overlaps.contains(other))
            };
            match members
                .iter_mut()
                .filter(fits)
                .min_by_key(|members| off(members))
            {
                Some(members) => members.push(index),
                None => members.push(vec![index]),
            }
        }
        members.sort_by_key(|members| terraces.all[members[0]].height);

        let mut levels = Self {
            all: Vec::new(),
            of_terraces: vec![None; terraces.all.len()],
        };
        for members in members {
            let height = terraces.all[members[0]].height;
            let own_spaces = spaces.iter().filter(|&(_, &terrace)| terrace == members[0]);
            let mut stated = own_spaces.filter_map(|(&space, _)| {
                model
                    .lineage(space)
                    .find(|&whole| model.parts[whole].role == Role::Storey)
            });
            let nearest = storeys
                .iter()
                .rev()
                .filter(|(own, _)| (own - height).abs() <= BELOW_FLOOR)
                .min_by_key(|(own, _)| (own - height).abs());
            let below = storeys
                .iter()
                .rfind(|&&(own, _)| own <= height)
                .or(storeys.first());
            let storey = stated
                .next()
                .or(nearest.or(below).map(|&(_, storey)| storey));
            for terrace in members {
                levels.of_terraces[terrace] = Some(levels.all.len());
            }
            levels.all.push(Level { height, storey });
        }
        (!levels.all.is_empty()).then_some(levels)
    }

    /// The level that a thing stands on, by the height of its foot.
    pub(super) fn at(&self, foot: Millimetres) -> usize {
        let reached = self
            .all
            .partition_point(|level| level.height - BELOW_FLOOR <= foot);
        let nearest = (reached.saturating_sub(3)..reached)
            .filter(|&level| self.all[level].height >= foot - BELOW_FLOOR);
        nearest
            .min_by_key(|&level| (self.all[level].height - foot).abs())
            .unwrap_or(reached.saturating_sub(1))
    }

    /// Those of some of them. Of several with one name, all but that nearest to its storey say how far off they are.
    pub(super) fn names(&self, levels: &[usize], model: &Model) -> Vec<String> {
        let storey = |level: usize| self.all[level].storey.map(|storey| &model.parts[storey]);
        let title = |level: usize| storey(level).map_or("Floor".to_owned(), Part::title);
        let off = |level: usize| {
            metres(self.all[level].height) - storey(level).map_or(0.0, |storey| storey.base)
        };
        let name = |&level: &usize| {
            let namesakes = levels
                .iter()
                .copied()
                .filter(|&other| title(other) == title(level));
            if namesakes.min_by(|&a, &b| off(a).abs().total_cmp(&off(b).abs())) == Some(level) {
                return title(level);
            }
            let sign = if off(level) < 0.0 { "-" } else { "+" };
            format!(
                "{} {sign}{} m",
                title(level),
                decimal(super::centimetres(off(level).abs()))
            )
        };
        levels.iter().map(name).collect()
    }
}
