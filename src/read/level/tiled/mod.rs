//! Tiled maps, in XML or JSON, and the worlds that a `.world` file or warps make of several.

mod data;
mod document;
mod files;
mod grid;
mod lists;
mod map;
mod object;
mod properties;
mod tiles;
mod world;
mod xml;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::rules::Rules;
use super::shape::whole;
use super::{Level, RoomId};
use crate::base::text::nearest;
use crate::base::{Error, ErrorKind, Result};
use crate::read::resolver::normalised;
use crate::read::source::Sources;
use files::Files;

pub(in crate::read) use files::KnownFolders;

/// One reading of a map or a world.
pub(in crate::read) struct Request<'a> {
    pub path: &'a Path,
    pub is_world: bool,
    /// The one map to read, by the name of its file.
    pub only: Option<&'a str>,
    /// They say which objects are warps to other files.
    pub rules: Option<&'a Rules>,
    pub folders: &'a KnownFolders,
}

pub(in crate::read) fn read(
    text: &str,
    request: &Request<'_>,
    sources: &Sources<'_>,
) -> Result<Level> {
    let project = request.rules.and_then(|rules| rules.project.as_deref());
    let mut files = Files::new(sources, request.folders, project);
    let mut level = if request.is_world {
        read_world(text, request, &mut files)?
    } else {
        pick(&[request.path], request.only)?;
        map::read(text, request.path, &mut files)?.0
    };
    if let (Some(rules), None) = (request.rules, request.only) {
        follow_warps(&mut level, rules, &mut files)?;
    }
    if request.is_world && request.only.is_none() || level.floor_names.len() > 1 {
        level
            .floor_names
            .resize(level.floor_names.len().max(1), String::new());
        level.floor_names[0] = name_of(request.path);
    }
    Ok(level)
}

/// The files of the maps of a world.
pub(in crate::read) fn maps_of_world(
    text: &str,
    path: &Path,
    sources: &Sources<'_>,
) -> Result<Vec<PathBuf>> {
    let members = world::members(text, path, sources)?;
    Ok(members.into_iter().map(|member| member.path).collect())
}

pub(in crate::read) fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The index of the map that has a name, with or without its extension.
pub(in crate::read) fn pick(paths: &[&Path], wanted: Option<&str>) -> Result<Option<usize>> {
    let Some(name) = wanted else {
        return Ok(None);
    };
    let is_named =
        |path: &&Path| name_of(path) == name || path.file_stem().is_some_and(|stem| stem == name);
    if let Some(index) = paths.iter().position(is_named) {
        return Ok(Some(index));
    }
    let names: Vec<String> = paths.iter().map(|path| name_of(path)).collect();
    let guess = nearest(name, names.iter().map(String::as_str)).unwrap_or_default();
    let kind = if paths.len() == 1 {
        ErrorKind::NoLevels
    } else {
        ErrorKind::Invalid
    };
    Err(Error::of_kind(
        kind,
        format!("there is no map `{name}`, perhaps `{guess}`"),
    ))
}

/// The maps of a world lie side by side on one floor.
fn read_world(text: &str, request: &Request<'_>, files: &mut Files<'_>) -> Result<Level> {
    let sources = files.sources;
    let members = world::members(text, request.path, sources)?;
    let paths: Vec<&Path> = members.iter().map(|member| member.path.as_path()).collect();
    if let Some(index) = pick(&paths, request.only)? {
        return Ok(sources
            .parse(paths[index], |text| map::read(text, paths[index], files))?
            .0);
    }
    let mut level = Level {
        is_tiled: true,
        ..Level::default()
    };
    let mut first_grid = None;
    for member in &members {
        let (mut part, grid) =
            sources.parse(&member.path, |text| map::read(text, &member.path, files))?;
        let name = name_of(&member.path);
        if grid.is_isometric || *first_grid.get_or_insert(grid) != grid {
            return Err(Error::of_kind(ErrorKind::Unsupported, format!("the cells of {name} do not line up with those of the world"))
                .with_help("the maps of a world must be orthogonal, with tiles of one size; pick one map by its name"));
        }
        let cells = [
            member.pixels[0] / grid.width,
            member.pixels[1] / grid.height,
        ];
        part.rooms[RoomId::new(0)].shift = cells.map(|cells| cells - whole(cells + 0.5) as f64);
        level.append(part, cells.map(|cells| whole(cells + 0.5)), 0);
    }
    Ok(level)
}

/// Reads each map that a warp names onto a floor of its own, and then those that its warps name.
fn follow_warps(level: &mut Level, rules: &Rules, files: &mut Files<'_>) -> Result<()> {
    if rules.list.iter().all(|rule| rule.to.is_none()) {
        return Ok(());
    }
    let sources = files.sources;
    let mut known: FxHashSet<PathBuf> = level
        .rooms
        .iter()
        .map(|room| normalised(&room.file))
        .collect();
    let first = level.rooms[RoomId::new(0)].bounds();
    let corner = level
        .rooms
        .iter()
        .fold(first, |all, room| all.union(&room.bounds()))
        .corner;
    level.floor_names.push(String::new());
    let mut next = 0;
    while let Some(entity) = level.entities.get(next) {
        next += 1;
        sources.budget.steps(rules.list.len())?;
        // A link that does not fit its entity, or names no file that is there, is reported when the portal is painted.
        let found = rules.for_entity(entity);
        let named = found.and_then(|found| {
            found
                .rule
                .to
                .as_ref()?
                .file(entity, &found.fields, level)
                .ok()?
        });
        let Some(path) = named.filter(|path| known.insert(path.clone()) && sources.exists(path))
        else {
            continue;
        };
        let (part, _) = sources.parse(&path, |text| map::read(text, &path, files))?;
        let own = part.rooms[RoomId::new(0)].bounds().corner;
        level.append(
            part,
            [corner[0] - own[0], corner[1] - own[1]],
            level.floor_names.len() as i64,
        );
        level.floor_names.push(name_of(&path));
    }
    if level.floor_names.len() == 1 {
        level.floor_names.clear();
    }
    Ok(())
}
