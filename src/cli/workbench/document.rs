//! A scenario, rules file or plain grid while it is worked on. It is all the state that an answer depends on.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::edit::{self, Edit};
use crate::cli::save;

/// A larger file is shown, but not changed.
pub const MOST_BYTES: usize = 2 << 20;
/// Steps are forgotten, the oldest first, once their texts take more.
const MOST_UNDO_BYTES: usize = 64 << 20;
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Scenario,
    Rules,
    Grid,
}

pub struct Document {
    path: PathBuf,
    sort: Sort,
    /// The file as it was last read or written, if there is one.
    on_disk: Option<Vec<u8>>,
    /// Its text, or the starter. All texts here end their lines with `\n`.
    base: String,
    text: String,
    undo: Vec<String>,
    redo: Vec<String>,
    /// Whether the last step was typing, which the next keys go on with.
    is_being_typed: bool,
    has_changed_on_disk: bool,
    /// The files that a change may name: those that were opened, and those that the file named when it was read.
    known_files: BTreeSet<String>,
}

/// What the page is told of a document.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary<'a> {
    name: String,
    sort: Sort,
    text: &'a str,
    /// `None` unless it is valid TOML.
    content: Option<toml::Table>,
    known_files: &'a BTreeSet<String>,
    is_new: bool,
    is_unsaved: bool,
    has_changed_on_disk: bool,
    can_undo: bool,
    can_redo: bool,
}

fn on_disk(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// `None` for bytes that are no text. The reader says why.
fn decoded(bytes: &[u8]) -> Option<String> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    (!has_errors).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The names by which a text makes the reader open other files. A warp stays in the level's folder, or goes where the
/// level sends it, unless its rule has a path of its own.
pub fn named_files(text: &str) -> BTreeSet<String> {
    let Ok(content) = text
        .trim_start_matches(BYTE_ORDER_MARK)
        .parse::<toml::Table>()
    else {
        return BTreeSet::new();
    };
    let listed = |key: &str| {
        let entries = content.get(key).and_then(toml::Value::as_array);
        entries
            .into_iter()
            .flatten()
            .filter_map(toml::Value::as_table)
    };
    let mut names = BTreeSet::new();
    for table in listed("floors").chain([&content]) {
        let values = ["image", "drawing", "project"].map(|key| table.get(key)?.as_str());
        names.extend(values.into_iter().flatten().map(str::to_owned));
    }
    for rule in listed("rules") {
        if let Some(map) = rule.get("to").and_then(|to| to.get("map")) {
            let written = [map]
                .into_iter()
                .chain(rule.get("defaults"))
                .map(toml::Value::to_string);
            names.extend(written.filter(|text| text.contains(['/', '\\', ':'])));
        }
    }
    names
}

impl Document {
    /// One that has no file yet.
    pub fn new(path: &Path, sort: Sort, starter: String) -> Self {
        Self {
            path: path.to_owned(),
            sort,
            on_disk: None,
            known_files: named_files(&starter),
            base: starter.clone(),
            text: starter,
            undo: Vec::new(),
            redo: Vec::new(),
            is_being_typed: false,
            has_changed_on_disk: false,
        }
    }

    /// `None` if the file is missing, too large or no text.
    pub fn open(path: &Path, sort: Sort) -> Option<Self> {
        let file = path.metadata().ok()?;
        if !file.is_file() || file.len() > MOST_BYTES as u64 {
            return None;
        }
        let bytes = on_disk(path).ok()??;
        let unread = Self::new(path, sort, decoded(&bytes)?);
        Some(Self {
            on_disk: Some(bytes),
            ..unread
        })
    }

    pub fn allow_files(&mut self, names: impl IntoIterator<Item = String>) {
        self.known_files.extend(names);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it holds work that its file does not.
    pub fn has_changes(&self) -> bool {
        self.text != self.base
    }

    /// What saving would write. It keeps the file's line ends, and its byte-order mark as that of UTF-8.
    pub fn bytes(&self) -> Vec<u8> {
        let Some(old) = &self.on_disk else {
            return self.text.clone().into_bytes();
        };
        if !self.has_changes() {
            return old.clone();
        }
        let mark = encoding_rs::Encoding::for_bom(old).map_or("", |_| BYTE_ORDER_MARK);
        let line_end = if old.contains(&b'\r') { "\r\n" } else { "\n" };
        format!("{mark}{}", self.text.replace('\n', line_end)).into_bytes()
    }

    /// All of them or none, as one step to undo.
    pub fn edit(&mut self, edits: &[Edit]) -> Result<(), String> {
        let mut text = self.text.clone();
        for edit in edits {
            text = edit::applied(&text, self.sort, edit)?;
        }
        if text.len() > MOST_BYTES {
            return Err("the workbench changes files of up to 2 MiB".to_owned());
        }
        if let Some(name) = named_files(&text).difference(&self.known_files).next() {
            return Err(format!(
                "{name} is not among the files that were opened; give it to `exeunt open` too, or name it in the file with an editor"
            ));
        }
        let is_typed = matches!(edits, [Edit::Retype { .. }]);
        if is_typed && self.is_being_typed {
            self.text = text;
        } else if text != self.text {
            self.replace(text);
            self.is_being_typed = is_typed;
        }
        Ok(())
    }

    fn replace(&mut self, text: String) {
        self.is_being_typed = false;
        if text == self.text {
            return;
        }
        self.undo.push(std::mem::replace(&mut self.text, text));
        self.redo.clear();
        while self.undo.iter().map(String::len).sum::<usize>() > MOST_UNDO_BYTES {
            self.undo.remove(0);
        }
    }

    pub fn undo(&mut self) {
        self.is_being_typed = false;
        if let Some(text) = self.undo.pop() {
            self.redo.push(std::mem::replace(&mut self.text, text));
        }
    }

    pub fn redo(&mut self) {
        if let Some(text) = self.redo.pop() {
            self.undo.push(std::mem::replace(&mut self.text, text));
        }
    }

    /// Notes whether another program has written the file, and returns that. To have deleted it loses nothing.
    pub fn look_at_disk(&mut self) -> bool {
        match on_disk(&self.path) {
            Ok(None) => (self.on_disk, self.has_changed_on_disk) = (None, false),
            Ok(bytes) => self.has_changed_on_disk = bytes != self.on_disk,
            Err(_) => self.has_changed_on_disk = true,
        }
        self.has_changed_on_disk
    }

    /// Takes the file as it now is. What was here is one step to undo.
    pub fn reload(&mut self) -> Result<(), String> {
        let name = self.path.display();
        let new =
            Self::open(&self.path, self.sort).ok_or(format!("{name} cannot be read as text"))?;
        self.replace(new.text);
        self.known_files.extend(new.known_files);
        (self.on_disk, self.base, self.has_changed_on_disk) = (new.on_disk, new.base, false);
        Ok(())
    }

    pub fn save(&mut self) -> Result<(), String> {
        let name = self.path.display().to_string();
        if self.look_at_disk() {
            return Err(format!(
                "{name} has changed on disk, and is not written over"
            ));
        }
        self.is_being_typed = false;
        let bytes = self.bytes();
        save::write(&self.path, &bytes).map_err(|cause| format!("cannot write {name}: {cause}"))?;
        (self.on_disk, self.base) = (Some(bytes), self.text.clone());
        Ok(())
    }

    pub fn summary(&self) -> Summary<'_> {
        Summary {
            name: self.path.display().to_string(),
            sort: self.sort,
            text: &self.text,
            content: self.text.parse().ok().filter(|_| self.sort != Sort::Grid),
            known_files: &self.known_files,
            is_new: self.on_disk.is_none(),
            is_unsaved: self.has_changes() || self.on_disk.is_none(),
            has_changed_on_disk: self.has_changed_on_disk,
            can_undo: !self.undo.is_empty(),
            can_redo: !self.redo.is_empty(),
        }
    }
}
