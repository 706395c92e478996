//! Where a reader gets its files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// Opens every file that a [`Reader`](super::Reader) needs: maps, rules, pictures, tilesets, templates and
/// levels. A path is as the caller gave it, or the folder of one file joined to what that file names.
pub trait Resolver: Send + Sync {
    /// The contents of a file.
    ///
    /// # Errors
    /// If it cannot be opened. A file that does not exist gives [`io::ErrorKind::NotFound`].
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// The files of a folder, each joined to it. The empty path is the working folder. A reader looks for a Tiled
    /// project with this, and for the maps that a world names by a pattern. By default it finds none.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        _ = folder;
        Ok(Vec::new())
    }
}

/// The machine's own files, which a reader uses by default.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileSystem;

impl Resolver for FileSystem {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = std::fs::read_dir(folder.join("."))?;
        entries
            .map(|entry| Ok(folder.join(entry?.file_name())))
            .collect()
    }
}

/// Files in memory. A reader that has these touches no disk.
///
/// ```
/// use exeunt::read::{MemoryFiles, Reader};
///
/// let mut files = MemoryFiles::new();
/// files.insert("maps/hall.txt", "@.^");
/// let loaded = Reader::new().resolver(files).open("maps/hall.txt")?;
/// assert_eq!(loaded.map.width(), 3);
/// # Ok::<(), exeunt::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl MemoryFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces one.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> &mut Self {
        self.files.insert(normalised(path.as_ref()), bytes.into());
        self
    }
}

impl Resolver for MemoryFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let bytes = self
            .files
            .get(&normalised(path))
            .ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(&bytes[..]))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let normal = normalised(folder);
        let inside = self
            .files
            .keys()
            .filter(|path| path.parent() == Some(&normal));
        Ok(inside
            .filter_map(|path| Some(folder.join(path.file_name()?)))
            .collect())
    }
}

/// The path with `.` and `..` worked out. There are no links in memory, so the names alone decide.
pub(super) fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => {
                normal.pop();
            }
            other => normal.push(other),
        }
    }
    normal
}
