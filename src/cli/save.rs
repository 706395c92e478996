//! Writes the files that flags name, and loses nothing that is there: no input, file of another kind, link, log
//! or permission.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use same_file::Handle;

use super::failure::{Failure, limit_name};
use super::output::{self, Outcome};
use crate::Options;
use crate::render::{View, printable};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;
/// So much of a file shows what kind it is.
const HEAD_BYTES: u64 = 1024;

/// What an output is.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Svg,
    Html,
    Csv,
    Sarif,
}

impl Kind {
    /// As its flag and its extension have it.
    fn name(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Html => "html",
            Self::Csv => "csv",
            Self::Sarif => "sarif",
        }
    }

    /// Whether a file that begins so is one of this kind, by its content or by its name.
    fn is_of(self, path: &Path, head: &[u8]) -> bool {
        let text = String::from_utf8_lossy(head).trim_start().to_lowercase();
        let has_content = match self {
            Self::Svg => text.starts_with("<svg"),
            Self::Html => text.starts_with("<!doctype html"),
            Self::Csv => [
                r#""name","label","#,
                r#""closed","label","#,
                r#""case","time","#,
            ]
            .iter()
            .any(|headings| text.starts_with(headings)),
            Self::Sarif => text.starts_with('{') && text.contains("sarif-2.1.0"),
        };
        let has_name = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case(self.name()));
        let is_text = !head.contains(&0);
        text.is_empty() || has_content || (has_name && is_text)
    }
}

/// The files that a run is to write.
pub struct Outputs {
    files: Vec<(Kind, PathBuf)>,
    /// One of them has turned out to be an input, so none is written.
    is_refused: AtomicBool,
}

impl Outputs {
    /// Refuses two outputs in one file, and one that would replace a file of another kind.
    pub fn new(files: Vec<(Kind, PathBuf)>) -> Result<Self, Failure> {
        for (index, (kind, path)) in files.iter().enumerate() {
            if files[..index]
                .iter()
                .any(|(_, other)| is_same_file(path, other))
            {
                return Err(in_use(path));
            }
            if !may_replace(*kind, path) {
                let (name, flag) = (path.display(), kind.name());
                return Err(Failure::Usage(format!(
                    "{name} is in use for something else, and --{flag} replaces only a file of its own kind; give the output another name, such as out.{flag}"
                )));
            }
        }
        Ok(Self {
            files,
            is_refused: AtomicBool::new(false),
        })
    }

    pub fn path(&self, kind: Kind) -> Option<&Path> {
        let (_, path) = self.files.iter().find(|(own, _)| *own == kind)?;
        Some(path)
    }

    /// Refuses to write over an input. `-` among them is standard input.
    pub fn protect(&self, inputs: &[&Path]) -> Result<(), Failure> {
        for (_, output) in &self.files {
            let is_input = |&input: &&Path| {
                if input == "-" {
                    is_file_of(output, Handle::stdin().ok())
                } else {
                    is_same_file(output, input)
                }
            };
            if inputs.iter().any(is_input) {
                self.is_refused.store(true, Ordering::Relaxed);
                return Err(in_use(output));
            }
        }
        Ok(())
    }

    pub fn without(&self, kind: Kind) -> Self {
        Self {
            files: self
                .files
                .iter()
                .filter(|(own, _)| *own != kind)
                .cloned()
                .collect(),
            is_refused: AtomicBool::new(false),
        }
    }

    /// Writes the picture and the page, if they are wanted. It is undecided if a limit has kept one from being drawn.
    pub fn draw(&self, view: &View<'_>, options: &Options) -> Result<Outcome, Failure> {
        let mut outcome = Outcome::Yes;
        for kind in [Kind::Svg, Kind::Html] {
            let Some(path) = self.path(kind) else {
                continue;
            };
            let drawing = if kind == Kind::Svg {
                view.svg_within(options)
            } else {
                view.html_within(options)
            };
            match drawing {
                Ok(content) => self.save(kind, &content)?,
                Err(why) => {
                    let (name, limit) = (path.display(), limit_name(why));
                    output::complain(&printable(&format!(
                        "note: {name} is not written: {limit} ended its drawing"
                    )));
                    outcome = Outcome::Undecided;
                }
            }
        }
        Ok(outcome)
    }

    /// Writes the output of a kind, if one is wanted.
    pub fn save(&self, kind: Kind, content: &str) -> Result<(), Failure> {
        match self.path(kind) {
            Some(path) if !self.is_refused.load(Ordering::Relaxed) => {
                write(path, content.as_bytes()).map_err(|cause| {
                    Failure::Usage(format!("cannot write {}: {cause}", path.display()))
                })
            }
            _ => Ok(()),
        }
    }
}

fn in_use(path: &Path) -> Failure {
    let name = path.display();
    Failure::Usage(format!(
        "{name} is in use for something else; give the output another name"
    ))
}

/// Whether writing would lose nothing but an earlier output.
fn may_replace(kind: Kind, path: &Path) -> bool {
    let is_added_to = [Handle::stdout(), Handle::stderr()]
        .into_iter()
        .any(|stream| is_file_of(path, stream.ok()));
    let target = follow_links(path).unwrap_or(path.to_owned());
    if is_added_to || !target.is_file() || is_descriptor(&target) {
        return true;
    }
    let mut head = Vec::new();
    let read = File::open(&target).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    read.is_ok() && kind.is_of(&target, &head)
}

fn is_same_file(path: &Path, other: &Path) -> bool {
    let has_same_name =
        follow_links(path).is_ok_and(|name| follow_links(other).is_ok_and(|other| other == name));
    has_same_name || is_file_of(path, regular_file(other))
}

/// Opening anything else, such as a named pipe, may block.
fn regular_file(path: &Path) -> Option<Handle> {
    if path.is_file() {
        Handle::from_path(path).ok()
    } else {
        None
    }
}

fn is_file_of(path: &Path, other: Option<Handle>) -> bool {
    other.is_some() && regular_file(path) == other
}

pub fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    // What the program has printed there, and what the file held before, stays.
    if is_file_of(path, Handle::stdout().ok()) {
        let mut out = io::stdout();
        out.write_all(content)?;
        return out.flush();
    }
    if is_file_of(path, Handle::stderr().ok()) {
        return io::stderr().write_all(content);
    }
    let target = follow_links(path)?;
    let Ok(known) = target.metadata() else {
        return replace(&target, content, None);
    };
    if !known.is_file() || is_descriptor(&target) {
        return OpenOptions::new()
            .append(true)
            .open(path)?
            .write_all(content);
    }
    // Renaming would get round a file that may not be written.
    OpenOptions::new().write(true).open(&target)?;
    replace(&target, content, Some(&known))
}

/// Writes a file whole or not at all: it gets its name only once it is complete.
fn replace(path: &Path, content: &[u8], old: Option<&fs::Metadata>) -> io::Result<()> {
    // Made as any new file is, it gets the usual permissions and not a temporary file's.
    let mut draft =
        tempfile::Builder::new().make_in(folder_of(path), |name| File::create_new(name))?;
    if let Some(old) = old {
        keep_owner(draft.as_file(), old);
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    if old.is_some_and(has_other_names) {
        // A new name would part it from its hard links. The draft has shown that the content can be written.
        drop(draft);
        return overwrite(path, content);
    }
    draft.persist(path).map_err(|failed| failed.error)?;
    Ok(())
}

/// Writes over a file in place, and puts back what it held if that fails.
fn overwrite(path: &Path, content: &[u8]) -> io::Result<()> {
    let old = fs::read(path)?;
    let set = |bytes: &[u8]| {
        let mut file = OpenOptions::new().write(true).open(path)?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    set(content).inspect_err(|_| _ = set(&old))
}

/// The name that a path ends at, whether or not there is a file of that name yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Some(name) = path.file_name() else {
            return path.canonicalize();
        };
        path = folder_of(&path).canonicalize()?.join(name);
        match path.read_link() {
            Ok(target) if !is_descriptor(&path) => path = folder_of(&path).join(target),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of links"))
}

fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// Whether it names a file that the caller has opened for the program, as `3>>log` does for `/dev/fd/3`.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || (path.starts_with("/proc") && folder_of(path).ends_with("fd"))
}

#[cfg(unix)]
fn has_other_names(file: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &fs::Metadata) -> bool {
    false
}

/// Only root may give a file away, so for anyone else this may do nothing.
#[cfg(unix)]
fn keep_owner(draft: &File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(draft, Some(old.uid()), Some(old.gid()));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}
