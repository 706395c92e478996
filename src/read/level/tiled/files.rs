//! The files that Tiled maps share: tilesets, templates and the project. Each is read once.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::document::{Object, Template, Tileset};
use super::properties::PropertyType;
use super::tiles::Tilesets;
use super::xml;
use crate::base::Result;
use crate::read::resolver::normalised;
use crate::read::source::{Sources, folder_of};

/// The `.tiled-project` and `objecttypes` files of each folder that a reader has looked in. Many maps share a folder, and it may be large.
#[derive(Debug, Default)]
pub(in crate::read) struct KnownFolders(Mutex<FxHashMap<PathBuf, Vec<PathBuf>>>);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Project {
    folders: Vec<PathBuf>,
    object_types_file: Option<PathBuf>,
    /// That file, if it is not there.
    #[serde(skip)]
    pub missing: Option<PathBuf>,
    pub property_types: Vec<PropertyType>,
}

/// A template's object, and the tileset by which it numbers its tile.
#[derive(Default)]
pub(super) struct Base {
    pub object: Object,
    pub tilesets: Tilesets,
}

pub(super) struct Files<'a> {
    pub sources: &'a Sources<'a>,
    folders: &'a KnownFolders,
    /// The project that the rules name.
    named_project: Option<&'a Path>,
    tilesets: FxHashMap<PathBuf, Rc<Tileset>>,
    templates: FxHashMap<PathBuf, Rc<Base>>,
    projects: FxHashMap<PathBuf, Rc<Project>>,
}

/// A map may refer to tilesets and templates in either form, whatever its own.
pub(super) fn parse<T: DeserializeOwned>(
    text: &str,
    tag: &str,
    from_xml: fn(roxmltree::Node<'_, '_>) -> Result<T>,
    sources: &Sources<'_>,
) -> Result<T> {
    if !text.trim_start().starts_with('<') {
        return sources.json(text);
    }
    sources.reserve_tree(text, xml::NODES)?;
    xml::parse(text, tag, from_xml)
}

impl<'a> Files<'a> {
    pub(super) fn new(
        sources: &'a Sources<'a>,
        folders: &'a KnownFolders,
        named_project: Option<&'a Path>,
    ) -> Self {
        Self {
            sources,
            folders,
            named_project,
            tilesets: FxHashMap::default(),
            templates: FxHashMap::default(),
            projects: FxHashMap::default(),
        }
    }

    /// Reads those that have files of their own.
    pub(super) fn tilesets(&mut self, listed: Vec<Tileset>, folder: &Path) -> Result<Tilesets> {
        let sources = self.sources;
        let mut tilesets = Tilesets::default();
        for entry in listed {
            let first_gid = entry.firstgid;
            let Some(file) = &entry.source else {
                tilesets.add(first_gid, Rc::new(with_older_properties(entry)));
                continue;
            };
            let path = folder.join(file);
            let key = normalised(&path);
            if !self.tilesets.contains_key(&key) {
                let read =
                    sources.parse(&path, |text| parse(text, "tileset", xml::tileset, sources))?;
                self.tilesets
                    .insert(key.clone(), Rc::new(with_older_properties(read)));
            }
            tilesets.add(first_gid, Rc::clone(&self.tilesets[&key]));
        }
        Ok(tilesets)
    }

    pub(super) fn template(&mut self, path: &Path) -> Result<Rc<Base>> {
        let key = normalised(path);
        if let Some(known) = self.templates.get(&key) {
            return Ok(Rc::clone(known));
        }
        let sources = self.sources;
        let template: Template =
            sources.parse(path, |text| parse(text, "template", xml::template, sources))?;
        let tilesets = self.tilesets(Vec::from_iter(template.tileset), folder_of(path))?;
        let base = Rc::new(Base {
            object: template.object,
            tilesets,
        });
        self.templates.insert(key, Rc::clone(&base));
        Ok(base)
    }

    /// The projects that a map may belong to: those beside it or, failing that, those of the nearest folder above that
    /// list its folder. With none, the nearest file of object types stands for one.
    pub(super) fn projects_of(&mut self, map: &Path) -> Result<Vec<(PathBuf, Rc<Project>)>> {
        if let Some(path) = self.named_project {
            return Ok(vec![(path.to_owned(), self.project(path)?)]);
        }
        let relative = normalised(folder_of(map));
        let absolute = in_full(&relative);
        // Above the working folder only whole paths lead on.
        let within = relative
            .ancestors()
            .take_while(|folder| *folder == relative || absolute.starts_with(in_full(folder)));
        let within: Vec<&Path> = within.collect();
        let above = absolute.ancestors().skip(within.len());
        let mut lone_types = None;
        for folder in within.iter().copied().chain(above) {
            let mut found = Vec::new();
            for path in self.projects_in(folder) {
                if is_object_types(&path) {
                    lone_types.get_or_insert(path);
                    continue;
                }
                let project = self.project(&path)?;
                let lists_it = project
                    .folders
                    .iter()
                    .any(|listed| absolute.starts_with(in_full(&folder.join(listed))));
                if lists_it || folder == relative {
                    found.push((path, project));
                }
            }
            if !found.is_empty() {
                return Ok(found);
            }
        }
        match lone_types {
            Some(path) => Ok(vec![(path.clone(), self.project(&path)?)]),
            None => Ok(Vec::new()),
        }
    }

    fn projects_in(&self, folder: &Path) -> Vec<PathBuf> {
        let mut known = self
            .folders
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let projects = known.entry(folder.to_owned()).or_insert_with(|| {
            let mut files = self.sources.files_in(folder).unwrap_or_default();
            files.retain(|file| {
                file.extension()
                    .is_some_and(|extension| extension == "tiled-project")
                    || is_object_types(file)
            });
            files
        });
        projects.clone()
    }

    fn project(&mut self, path: &Path) -> Result<Rc<Project>> {
        if !self.projects.contains_key(path) {
            let project = self.read_project(path)?;
            self.projects.insert(path.to_owned(), Rc::new(project));
        }
        Ok(Rc::clone(&self.projects[path]))
    }

    fn read_project(&self, path: &Path) -> Result<Project> {
        let sources = self.sources;
        let types_in = |path: &Path| {
            sources.parse(path, |text| {
                parse(text, "objecttypes", xml::object_types, sources)
            })
        };
        if is_object_types(path) || path.extension().is_some_and(|extension| extension == "xml") {
            return Ok(Project {
                property_types: types_in(path)?,
                ..Project::default()
            });
        }
        let mut project: Project = sources.parse(path, |text| sources.json(text))?;
        let named = project
            .object_types_file
            .take()
            .filter(|file| !file.as_os_str().is_empty());
        match named.map(|file| folder_of(path).join(file)) {
            Some(file) if sources.exists(&file) => project.property_types.extend(types_in(&file)?),
            missing => project.missing = missing,
        }
        Ok(project)
    }
}

fn is_object_types(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.eq_ignore_ascii_case("objecttypes.xml") || name.eq_ignore_ascii_case("objecttypes.json")
}

fn in_full(folder: &Path) -> PathBuf {
    normalised(&std::path::absolute(folder.join(".")).unwrap_or_default())
}

fn with_older_properties(mut tileset: Tileset) -> Tileset {
    for (id, properties) in std::mem::take(&mut tileset.tileproperties) {
        tileset.tiles.0.entry(id).or_default().properties = properties;
    }
    tileset
}
