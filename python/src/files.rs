//! The files that a map was read from, kept so that another process can read the same map.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use exeunt::read::{FileSystem, Resolver};
use pyo3::prelude::*;

/// The bytes of each file, and the files of each folder that was listed.
#[derive(Clone, Default, PartialEq, FromPyObject, IntoPyObject)]
pub struct Files(
    pub BTreeMap<PathBuf, Vec<u8>>,
    BTreeMap<PathBuf, Vec<PathBuf>>,
);

impl Resolver for Files {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let bytes = self.0.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(&bytes[..]))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Ok(self.1.get(folder).ok_or(io::ErrorKind::NotFound)?.clone())
    }
}

/// Reads the machine's files, and keeps what it has read.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<Files>>);

struct Recording<'a> {
    file: Box<dyn Read>,
    path: PathBuf,
    bytes: Vec<u8>,
    recorder: &'a Recorder,
}

impl Recorder {
    pub fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Resolver for Recorder {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(Recording {
            file: FileSystem.open(path)?,
            path: path.to_owned(),
            bytes: Vec::new(),
            recorder: self,
        }))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let listed = FileSystem.list(folder)?;
        self.files().1.insert(folder.to_owned(), listed.clone());
        Ok(listed)
    }
}

impl Read for Recording<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.bytes.extend_from_slice(&buffer[..length]);
        Ok(length)
    }
}

impl Drop for Recording<'_> {
    /// A file may also be opened only to see that it is there.
    fn drop(&mut self) {
        let mut files = self.recorder.files();
        let kept = files.0.entry(std::mem::take(&mut self.path)).or_default();
        if kept.len() < self.bytes.len() {
            *kept = std::mem::take(&mut self.bytes);
        }
    }
}
