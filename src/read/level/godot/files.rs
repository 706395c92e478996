//! The scenes, resources and scripts that a scene refers to. Each is read once.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use regex_lite::Regex;
use rustc_hash::FxHashMap;

use super::syntax::{self, Properties, Section, Variant};
use crate::base::{Error, ErrorKind, Result};
use crate::read::resolver::normalised;
use crate::read::source::{Sources, folder_of};

/// `@export var name: Type = default`, or as Godot 3 has it, `export(Type) var name = default`.
const EXPORT: &str = r"(?m)^@?export\w*(?:\((?<hint>[^\n]*?)\))?\s+var\s+(?<name>\w+)[ \t]*(?::[ \t]*(?<type>[\w.]*))?[ \t]*(?:=[ \t]*(?<default>.*))?";

pub(super) struct Document {
    pub path: PathBuf,
    pub is_godot_3: bool,
    pub sections: Vec<Section>,
    /// The index of each resource's section, by the word that refers to it and its id.
    resources: FxHashMap<(&'static str, String), usize>,
}

/// A value, with the file whose ids it uses.
#[derive(Clone)]
pub(super) struct Property {
    pub value: Rc<Variant>,
    pub document: Rc<Document>,
}

/// A resource that is written out in some file.
#[derive(Clone)]
pub(super) struct Resource {
    pub document: Rc<Document>,
    pub section: usize,
}

pub(super) struct Files<'a> {
    pub sources: &'a Sources<'a>,
    /// The folders that `res://` may stand for, the nearest first.
    roots: Vec<PathBuf>,
    documents: FxHashMap<PathBuf, Rc<Document>>,
    defaults: FxHashMap<PathBuf, Properties>,
}

impl Section {
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name)?.text()
    }
}

impl Document {
    pub(super) fn parse(text: &str, path: &Path, sources: &Sources<'_>) -> Result<Self> {
        let sections = syntax::parse(text, sources)?;
        let header = sections
            .first()
            .filter(|first| matches!(&*first.tag, "gd_scene" | "gd_resource"));
        let Some(header) = header else {
            return Err(Error::new(
                "this is no Godot scene or resource: it does not begin with [gd_scene] or [gd_resource]",
            ));
        };
        let format = header
            .attributes
            .get("format")
            .and_then(|format| format.number())
            .unwrap_or(1.0);
        if format < 2.0 {
            return Err(Error::of_kind(
                ErrorKind::Unsupported,
                "this file is from Godot 2, and only those of Godot 3 and 4 are read",
            ));
        }
        let mut resources = FxHashMap::default();
        for (index, section) in sections.iter().enumerate() {
            let word = match section.tag.as_str() {
                "ext_resource" => "ExtResource",
                "sub_resource" => "SubResource",
                _ => continue,
            };
            resources.extend(
                section
                    .attributes
                    .get("id")
                    .and_then(|id| id.plain())
                    .map(|id| ((word, id), index)),
            );
        }
        Ok(Self {
            path: path.to_owned(),
            is_godot_3: format < 3.0,
            sections,
            resources,
        })
    }

    fn section_of(&self, word: &'static str, reference: &Variant) -> Option<usize> {
        match reference {
            Variant::Call(name, ids) if name == word => {
                self.resources.get(&(word, ids.first()?.plain()?)).copied()
            }
            _ => None,
        }
    }

    /// The file that a value refers to, as it is written.
    pub(super) fn file_of(&self, reference: &Variant) -> Option<&str> {
        self.sections[self.section_of("ExtResource", reference)?].attribute("path")
    }
}

impl Resource {
    pub(super) fn properties(&self) -> &Properties {
        &self.document.sections[self.section].properties
    }

    pub(super) fn get(&self, key: &str) -> Option<&Variant> {
        self.properties().get(key).map(|value| &**value)
    }

    pub(super) fn class(&self) -> &str {
        let sections = &self.document.sections;
        sections[self.section]
            .attribute("type")
            .or(sections[0].attribute("type"))
            .unwrap_or_default()
    }
}

/// `door` for `res://things/door.tscn`.
pub(super) fn stem_of(file: &str) -> String {
    Path::new(file)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub(super) fn is_text(file: &Path) -> bool {
    file.extension()
        .is_some_and(|extension| extension == "tscn" || extension == "tres" || extension == "escn")
}

impl<'a> Files<'a> {
    pub(super) fn new(scene: &Path, sources: &'a Sources<'a>) -> Self {
        let folder = normalised(folder_of(scene));
        let whole = normalised(&std::path::absolute(folder.join(".")).unwrap_or_default());
        let mut roots: Vec<PathBuf> = folder
            .ancestors()
            .chain(whole.ancestors())
            .map(Path::to_owned)
            .collect();
        // The empty path is the working folder, which is above the scene only if the path leads down from it.
        roots.retain(|root| {
            whole.starts_with(normalised(
                &std::path::absolute(root.join(".")).unwrap_or_default(),
            ))
        });
        if let Some(project) = roots
            .iter()
            .find(|root| sources.exists(&root.join("project.godot")))
        {
            roots = vec![project.clone()];
        }
        Self {
            sources,
            roots,
            documents: FxHashMap::default(),
            defaults: FxHashMap::default(),
        }
    }

    /// Where a file that a document names is, if it is there.
    pub(super) fn find(&self, file: &str, from: &Document) -> Option<PathBuf> {
        let candidates = match file.strip_prefix("res://") {
            Some(within) => self.roots.iter().map(|root| root.join(within)).collect(),
            None => vec![normalised(&folder_of(&from.path).join(file))],
        };
        let is_there = |path: &PathBuf| {
            self.documents.contains_key(path)
                || self.defaults.contains_key(path)
                || self.sources.exists(path)
        };
        candidates.into_iter().find(is_there)
    }

    pub(super) fn document(&mut self, path: &Path) -> Result<Rc<Document>> {
        if !self.documents.contains_key(path) {
            let document = self
                .sources
                .parse(path, |text| Document::parse(text, path, self.sources))?;
            self.documents.insert(path.to_owned(), Rc::new(document));
        }
        Ok(Rc::clone(&self.documents[path]))
    }

    /// What a value refers to, in its own file or another. `None` if it is no reference.
    pub(super) fn resource(
        &mut self,
        reference: &Variant,
        from: &Rc<Document>,
    ) -> Result<Option<Resource>> {
        if let Some(section) = from.section_of("SubResource", reference) {
            return Ok(Some(Resource {
                document: Rc::clone(from),
                section,
            }));
        }
        let Some(file) = from.file_of(reference) else {
            return Ok(None);
        };
        let Some(path) = self.find(file, from) else {
            let error = Error::of_kind(
                ErrorKind::Io,
                format!("the scene needs {file}, which is not there"),
            );
            return Err(
                error.with_help("keep the scene within its project, where project.godot is")
            );
        };
        if !is_text(&path) {
            let message =
                format!("{file} is a binary resource, in a format that exeunt does not read");
            return Err(
                Error::of_kind(ErrorKind::Unsupported, message).with_help("save it as .tres")
            );
        }
        let document = self.document(&path)?;
        let section = document
            .sections
            .iter()
            .position(|section| section.tag == "resource");
        Ok(section.map(|section| Resource { document, section }))
    }

    /// A scene leaves out each exported value that is its script's default. Those that are plain are read here.
    pub(super) fn defaults_of(&mut self, script: &Property) -> Result<Properties> {
        let file = script
            .document
            .file_of(&script.value)
            .filter(|file| file.ends_with(".gd"));
        let Some(path) = file.and_then(|file| self.find(file, &script.document)) else {
            return Ok(Properties::new());
        };
        if !self.defaults.contains_key(&path) {
            let defaults = self
                .sources
                .parse(&path, |text| Ok(exported_defaults(text)))?;
            self.defaults.insert(path.clone(), defaults);
        }
        Ok(self.defaults[&path].clone())
    }
}

fn exported_defaults(script: &str) -> Properties {
    let export = Regex::new(EXPORT).expect("the expression is valid");
    let mut defaults = Properties::new();
    for found in export.captures_iter(script) {
        let group = |name: &str| found.name(name).map(|group| group.as_str());
        let sort = group("type")
            .filter(|sort| !sort.is_empty())
            .or(group("hint"))
            .unwrap_or_default();
        let value = match (group("default").map(syntax::literal), sort) {
            (Some(Some(Variant::Call(name, arguments))), _) if arguments.is_empty() => {
                enum_value(&name, script)
            }
            (Some(value), _) => value,
            (None, "bool") => Some(Variant::Bool(false)),
            (None, "int" | "float") => Some(Variant::Number(0.0)),
            (None, sort) if script.contains(&format!("enum {sort} ")) => Some(Variant::Number(0.0)),
            (None, _) => Some(Variant::Null),
        };
        defaults.extend(value.map(|value| (found["name"].to_owned(), Rc::new(value))));
    }
    defaults
}

/// The number of `Colour.RED`, if the script itself declares that enum and numbers it in order.
fn enum_value(written: &str, script: &str) -> Option<Variant> {
    let (name, member) = written.rsplit_once('.')?;
    let (_, declaration) = script.split_once(&format!("enum {name}"))?;
    let (members, _) = declaration
        .trim_start()
        .strip_prefix('{')?
        .split_once('}')?;
    let index = members.split(',').position(|own| own.trim() == member)?;
    (!members.contains(['=', '#'])).then_some(Variant::Number(index as f64))
}
