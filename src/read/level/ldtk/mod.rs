//! LDtk projects (`.ldtk`) and levels in files of their own (`.ldtkl`).

mod builder;
mod document;
mod tiles;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{Level, Lines, Rules};
use crate::base::text::{listed, nearest};
use crate::base::{Error, ErrorKind, Result};
use crate::read::resolver::normalised;
use crate::read::source::{Sources, folder_of};
use builder::Builder;
use document::{Definitions, Layer, Node};

/// The levels that an error names, which is a few lines.
const MOST_LEVELS_NAMED: usize = 20;

/// A file that is parsed, from which any of its levels can be read.
pub(in crate::read) struct Project {
    path: PathBuf,
    defs: Definitions,
    worlds: Vec<Node>,
    /// The index of each level's world, and its own in that.
    by_name: FxHashMap<String, [usize; 2]>,
    lines: LinesById,
}

/// Where each entity and layer is written, by its `iid`. For an IntGrid layer it is where its values are.
type LinesById = FxHashMap<String, Lines>;

/// A level to read, with its layers.
struct Placed<'a> {
    level: &'a Node,
    file: &'a Path,
    lines: &'a LinesById,
    /// In the pixels of its world.
    corner: [f64; 2],
}

/// LDtk can save under the extension `.json`, as Tiled does.
pub(in crate::read) fn is_ldtk(json: &str) -> bool {
    json.contains("\"layerInstances\"") || json.contains("\"jsonVersion\"")
}

impl Project {
    pub(in crate::read) fn parse(text: &str, path: &Path, sources: &Sources<'_>) -> Result<Self> {
        let mut root: Node = sources.json(text)?;
        let mut defs = std::mem::take(&mut root.defs);
        if root.layer_instances.is_some() {
            // Only the project names the values.
            if let Some(project) = project_of(path, sources) {
                defs = sources
                    .parse(&project, |text| sources.json::<Node>(text))?
                    .defs;
            }
            root = Node {
                levels: vec![root],
                ..Node::default()
            };
        }
        let mut worlds = std::mem::take(&mut root.worlds);
        worlds.push(root);
        worlds.retain(|world| !world.levels.is_empty());
        if worlds.is_empty() {
            return Err(Error::new(
                "this is not an LDtk project or level: it has no levels and no layers",
            ));
        }
        let mut by_name = FxHashMap::default();
        for (world, Node { levels, .. }) in worlds.iter().enumerate() {
            for (index, level) in levels.iter().enumerate() {
                by_name
                    .entry(level.identifier.clone())
                    .or_insert([world, index]);
            }
        }
        Ok(Self {
            path: path.to_owned(),
            defs,
            worlds,
            by_name,
            lines: lines_by_id(text),
        })
    }

    pub(in crate::read) fn level_names(&self) -> impl Iterator<Item = &str> {
        self.worlds
            .iter()
            .flat_map(|world| &world.levels)
            .map(|level| level.identifier.as_str())
    }

    /// `wanted` names a level or a world.
    pub(in crate::read) fn read(
        &self,
        wanted: Option<&str>,
        rules: Option<&Rules>,
        sources: &Sources<'_>,
    ) -> Result<Level> {
        let (layout, levels) = self.pick(wanted)?;
        let mut externals = Vec::new();
        for level in levels {
            externals.push(self.external_file_of(level, sources)?);
        }
        let mut placed = Vec::new();
        for ((own, external), corner) in levels.iter().zip(&externals).zip(corners(levels, layout))
        {
            let (level, file, lines) = match external {
                Some((level, file, lines)) => (level, file, lines),
                None => (own, &self.path, &self.lines),
            };
            placed.push(Placed {
                level,
                file,
                lines,
                corner,
            });
        }
        let mut builder = Builder::new(&self.defs, cell_size(&placed, rules)?, sources);
        for level in &placed {
            builder.add(level)?;
        }
        Ok(builder.level)
    }

    /// For a level whose layers are in a file of its own.
    fn external_file_of(
        &self,
        level: &Node,
        sources: &Sources<'_>,
    ) -> Result<Option<(Node, PathBuf, LinesById)>> {
        let (None, Some(file)) = (&level.layer_instances, &level.external_rel_path) else {
            return Ok(None);
        };
        let file = folder_of(&self.path).join(file);
        let (external, lines) = sources.parse(&file, |text| {
            Ok((sources.json::<Node>(text)?, lines_by_id(text)))
        })?;
        let whole = Node {
            identifier: level.identifier.clone(),
            world_depth: level.world_depth,
            px_wid: level.px_wid,
            px_hei: level.px_hei,
            ..external
        };
        Ok(Some((whole, file, lines)))
    }

    /// The layout of the world, and the levels to read.
    fn pick(&self, wanted: Option<&str>) -> Result<(Option<&str>, &[Node])> {
        if self.worlds.len() > 1 && wanted.is_none() {
            return Err(
                Error::of_kind(ErrorKind::LevelNeeded, "the project has several worlds")
                    .with_help("pick a world or a level by its name"),
            );
        }
        let is_wanted = |world: &&Node| wanted.is_none_or(|name| world.identifier == name);
        if let Some(world) = self.worlds.iter().find(is_wanted) {
            return Ok((world.world_layout.as_deref(), &world.levels));
        }
        let name = wanted.unwrap_or_default();
        if let Some(&[world, index]) = self.by_name.get(name) {
            return Ok((None, &self.worlds[world].levels[index..=index]));
        }
        let guess = nearest(name, self.level_names()).unwrap_or_default();
        let all = listed(self.level_names().map(str::to_owned), MOST_LEVELS_NAMED);
        Err(
            Error::new(format!("there is no level `{name}`, perhaps `{guess}`"))
                .with_help(format!("the levels are {all}")),
        )
    }
}

fn lines_by_id(text: &str) -> LinesById {
    let mut lines = LinesById::default();
    let mut parts = text.split("\"iid\":");
    let mut line = 1 + parts.next().unwrap_or_default().matches('\n').count();
    for part in parts {
        let own = match part.split_once("\"intGridCsv\":") {
            Some((head, rest)) => {
                let list = rest.split(']').next().unwrap_or_default();
                Some(Lines::of_list(list, line + head.matches('\n').count()))
                    .filter(|lines| lines.of(0).is_some())
            }
            None => None,
        };
        if let Some(iid) = part.split('"').nth(1) {
            lines.insert(iid.to_owned(), own.unwrap_or(Lines::one(Some(line))));
        }
        line += part.matches('\n').count();
    }
    lines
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

/// Where each level lies, in pixels. Linear layouts store no positions: their levels follow one another.
fn corners(levels: &[Node], layout: Option<&str>) -> Vec<[f64; 2]> {
    let mut corners = Vec::new();
    let mut right = 0.0;
    let mut bottom = 0.0;
    for level in levels {
        corners.push(match layout {
            _ if levels.len() == 1 => [0.0, 0.0],
            Some("LinearHorizontal") => [right, 0.0],
            Some("LinearVertical") => [0.0, bottom],
            _ => [level.world_x.into(), level.world_y.into()],
        });
        right += f64::from(level.px_wid);
        bottom += f64::from(level.px_hei);
    }
    corners
}

/// The side of a cell in pixels: that of the finest IntGrid layer or, with none, of the finest tile layer. If the
/// IntGrid layers do not nest, those that no rule can use have no say.
fn cell_size(levels: &[Placed<'_>], rules: Option<&Rules>) -> Result<f64> {
    let layers = || {
        levels
            .iter()
            .flat_map(|placed| placed.level.layer_instances.iter().flatten())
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
