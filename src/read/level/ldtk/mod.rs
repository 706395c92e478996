//! LDtk projects (`.ldtk`) and levels in files of their own (`.ldtkl`).

mod builder;
mod document;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{Level, Rules};
use crate::base::text::{listed, nearest};
use crate::base::{Error, ErrorKind, Result};
use crate::read::resolver::normalised;
use crate::read::source::{Sources, folder_of};
use builder::Builder;
use document::{Layer, Node};

/// The levels that an error names, which is a few lines.
const MOST_LEVELS_NAMED: usize = 20;

/// LDtk can save under the extension `.json`, as Tiled does.
pub(in crate::read) fn is_ldtk(json: &str) -> bool {
    json.contains("\"layerInstances\"") || json.contains("\"jsonVersion\"")
}

pub(in crate::read) fn read(
    text: &str,
    path: &Path,
    wanted: Option<&str>,
    rules: Option<&Rules>,
    sources: &Sources<'_>,
) -> Result<Level> {
    let mut root: Node = sources.json(text)?;
    let mut defs = std::mem::take(&mut root.defs);
    let is_one_level = root.layer_instances.is_some();
    // Only the project names the values.
    if is_one_level && let Some(project) = project_of(path, sources) {
        defs = sources
            .parse(&project, |text| sources.json::<Node>(text))?
            .defs;
    }
    let (layout, mut levels) = if is_one_level {
        (None, pick(vec![root], wanted)?)
    } else {
        levels_of(root, wanted)?
    };
    let mut lines = FxHashMap::default();
    note_lines(text, &mut lines);
    for level in &mut levels {
        if let (None, Some(file)) = (&level.layer_instances, &level.external_rel_path) {
            let file = folder_of(path).join(file);
            let external: Node = sources.parse(&file, |text| {
                note_lines(text, &mut lines);
                sources.json(text)
            })?;
            level.layer_instances = external.layer_instances;
            level.file = Some(file);
        }
    }
    arrange(&mut levels, layout.as_deref());

    let mut builder = Builder::new(&defs, cell_size(&levels, rules)?, &lines, sources);
    for level in &levels {
        builder.add(level, level.file.as_deref().unwrap_or(path))?;
    }
    Ok(builder.level)
}

pub(in crate::read) fn level_names(text: &str, sources: &Sources<'_>) -> Result<Vec<String>> {
    let root: Node = sources.json(text)?;
    if root.layer_instances.is_some() {
        return Ok(vec![root.identifier]);
    }
    let levels = root
        .worlds
        .into_iter()
        .flat_map(|world| world.levels)
        .chain(root.levels);
    Ok(levels.map(|level| level.identifier).collect())
}

/// Notes the line on which each `iid` is given.
fn note_lines(text: &str, lines: &mut FxHashMap<String, usize>) {
    for (number, line) in (1..).zip(text.lines()) {
        for after_key in line.split("\"iid\":").skip(1) {
            if let Some(iid) = after_key.split('"').nth(1) {
                lines.insert(iid.to_owned(), number);
            }
        }
    }
}

/// LDtk saves `Game.ldtk` or `Game.json` beside the folder `Game` of its levels.
fn project_of(level: &Path, sources: &Sources<'_>) -> Option<PathBuf> {
    let mut folder = normalised(folder_of(level));
    if folder.file_name().is_none() {
        folder = normalised(&std::path::absolute(folder.join(".")).unwrap_or_default());
    }
    let candidates = ["ldtk", "json"].map(|extension| folder.with_added_extension(extension));
    candidates
        .into_iter()
        .find(|project| sources.exists(project))
}

/// The layout of the world, and the levels to read.
fn levels_of(mut project: Node, wanted: Option<&str>) -> Result<(Option<String>, Vec<Node>)> {
    let mut worlds = std::mem::take(&mut project.worlds);
    worlds.push(project);
    worlds.retain(|world| !world.levels.is_empty());
    if worlds.len() > 1 && wanted.is_none() {
        return Err(
            Error::of_kind(ErrorKind::LevelNeeded, "the project has several worlds")
                .with_help("pick a world or a level by its name"),
        );
    }
    match worlds
        .iter()
        .position(|world| wanted.is_none_or(|name| world.identifier == name))
    {
        Some(index) => {
            let world = worlds.swap_remove(index);
            Ok((world.world_layout, world.levels))
        }
        None if worlds.is_empty() => Err(Error::new(
            "this is not an LDtk project or level: it has no levels and no layers",
        )),
        None => Ok((
            None,
            pick(
                worlds.into_iter().flat_map(|world| world.levels).collect(),
                wanted,
            )?,
        )),
    }
}

fn pick(mut levels: Vec<Node>, wanted: Option<&str>) -> Result<Vec<Node>> {
    let Some(name) = wanted else {
        return Ok(levels);
    };
    if let Some(index) = levels.iter().position(|level| level.identifier == name) {
        return Ok(vec![levels.swap_remove(index)]);
    }
    let names = || levels.iter().map(|level| level.identifier.as_str());
    Err(Error::new(format!(
        "there is no level `{name}`, perhaps `{}`",
        nearest(name, names()).unwrap_or_default()
    ))
    .with_help(format!(
        "the levels are {}",
        listed(names().map(str::to_owned), MOST_LEVELS_NAMED)
    )))
}

/// Linear layouts store no positions: their levels follow one another.
fn arrange(levels: &mut [Node], layout: Option<&str>) {
    let is_alone = levels.len() == 1;
    let mut right = 0i32;
    let mut bottom = 0i32;
    for level in levels {
        let corner = match layout {
            _ if is_alone => [0, 0],
            Some("LinearHorizontal") => [right, 0],
            Some("LinearVertical") => [0, bottom],
            _ => continue,
        };
        level.world_x = corner[0];
        level.world_y = corner[1];
        right = right.saturating_add_unsigned(level.px_wid);
        bottom = bottom.saturating_add_unsigned(level.px_hei);
    }
}

/// The side of a cell in pixels: that of the finest IntGrid layer or, with none, of the finest tile layer. If the
/// IntGrid layers do not nest, those that no rule can use have no say.
fn cell_size(levels: &[Node], rules: Option<&Rules>) -> Result<f64> {
    let layers = || {
        levels
            .iter()
            .flat_map(|level| level.layer_instances.iter().flatten())
    };
    let rank = |layer: &&Layer| {
        (
            layer.kind != "IntGrid",
            layer.kind != "Tiles",
            layer.grid_size,
        )
    };
    let finest = layers()
        .min_by_key(rank)
        .filter(|_| layers().all(|layer| layer.grid_size > 0));
    let Some(mut finest) = finest else {
        return Err(Error::new(
            "the level has no layers, or one with a grid size of 0",
        ));
    };
    let nest = layers()
        .all(|layer| layer.kind != "IntGrid" || layer.grid_size.is_multiple_of(finest.grid_size));
    if let (false, Some(rules)) = (nest, rules) {
        finest = layers()
            .filter(|layer| rules.may_use_layer(&layer.name))
            .min_by_key(rank)
            .unwrap_or(finest);
    }
    Ok(finest.grid_size.into())
}
