//! Writes the files that flags name, and loses nothing that is there: no input, link, log or permission.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use same_file::Handle;

use super::failure::Failure;

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// Refuses to write over an input, or over another output. `-` among the inputs is standard input.
pub fn protect(outputs: &[&Path], inputs: &[&Path]) -> Result<(), Failure> {
    for (index, &output) in outputs.iter().enumerate() {
        let target = follow_links(output).ok();
        let is_same = |other: &Path| {
            follow_links(other).ok() == target || is_file_of(output, regular_file(other))
        };
        let is_input = |&input: &&Path| {
            if input == "-" {
                is_file_of(output, Handle::stdin().ok())
            } else {
                is_same(input)
            }
        };
        if inputs.iter().any(is_input) || outputs[..index].iter().any(|&other| is_same(other)) {
            let name = output.display();
            return Err(Failure::Usage(format!(
                "{name} is in use for something else; give the output another name"
            )));
        }
    }
    Ok(())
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

pub fn save(path: &Path, content: &str) -> Result<(), Failure> {
    write(path, content.as_bytes())
        .map_err(|cause| Failure::Usage(format!("cannot write {}: {cause}", path.display())))
}

fn write(path: &Path, content: &[u8]) -> io::Result<()> {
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
    if has_other_names(&known) {
        return fs::write(&target, content);
    }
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
    draft.persist(path).map_err(|failed| failed.error)?;
    Ok(())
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

/// A file that is written once many maps have been read, unless it has turned out to be one that they are made from.
pub struct Promised {
    path: PathBuf,
    is_an_input: AtomicBool,
}

impl Promised {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            is_an_input: AtomicBool::new(false),
        }
    }

    pub fn protect(&self, inputs: &[&Path]) -> Result<(), Failure> {
        protect(&[&self.path], inputs)
            .inspect_err(|_| self.is_an_input.store(true, Ordering::Relaxed))
    }

    pub fn save(&self, content: &str) -> Result<(), Failure> {
        if self.is_an_input.load(Ordering::Relaxed) {
            return Ok(());
        }
        save(&self.path, content)
    }
}
