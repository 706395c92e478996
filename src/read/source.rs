//! Files as bytes and text, within the limits of one reading.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use index_vec::index_vec;
use sha2::{Digest, Sha256};

use super::resolver::Resolver;
use crate::base::{Budget, Error, ErrorKind, Held, Result, decode_within};
use crate::map::{Checksum, Map, Size};

/// A file is read in pieces of this many bytes, with a look at the limits after each.
const PIECE: usize = 1 << 18;

/// All that one reading gets from outside.
pub(super) struct Sources<'a> {
    resolver: &'a dyn Resolver,
    pub budget: &'a Budget,
    /// The files that have been read, in order.
    inputs: RefCell<Vec<PathBuf>>,
    /// Of those files, if they are wanted.
    checksums: Option<RefCell<Vec<Checksum>>>,
    /// What has been read and parsed is counted until the reading ends.
    memory: RefCell<Held>,
    #[cfg(feature = "cad")]
    pub shelf: Option<&'a super::cad::Shelf>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(resolver: &'a dyn Resolver, budget: &'a Budget) -> Self {
        Self {
            resolver,
            budget,
            inputs: RefCell::default(),
            checksums: None,
            memory: RefCell::new(budget.hold_nothing()),
            #[cfg(feature = "cad")]
            shelf: None,
        }
    }

    #[cfg(feature = "cad")]
    pub(super) fn with_shelf(self, shelf: Option<&'a super::cad::Shelf>) -> Self {
        Self { shelf, ..self }
    }

    /// Counts memory that is about to be allocated, until the reading ends.
    pub(super) fn reserve(&self, bytes: usize) -> Result<()> {
        Ok(self.memory.borrow_mut().grow(bytes)?)
    }

    /// Gives a map its width, height and floors, if they are within the limits.
    pub(super) fn shape(&self, map: &mut Map, [width, height, floors]: [usize; 3]) -> Result<()> {
        let size = Size::new(width as u64, height as u64, floors as u64)?;
        self.reserve(size.bytes())?;
        map.reshape(size, self.budget)
    }

    /// Gives a map its table of thin walls, unless it has one.
    pub(super) fn allow_thin_walls(&self, map: &mut Map) -> Result<()> {
        if map.thin_walls.is_empty() {
            self.reserve(map.cells.len())?;
            map.thin_walls = index_vec![0; map.cells.len()];
        }
        Ok(())
    }

    pub(super) fn note_input(&self, path: &Path) {
        let mut inputs = self.inputs.borrow_mut();
        if !inputs.iter().any(|known| known == path) {
            inputs.push(path.to_owned());
        }
    }

    pub(super) fn keep_checksums(&mut self) {
        self.checksums = Some(RefCell::default());
    }

    pub(super) fn note_checksum(&self, path: &Path, bytes: &[u8]) {
        let Some(checksums) = &self.checksums else {
            return;
        };
        let digest = Sha256::digest(bytes);
        let name = path.file_name().unwrap_or_default();
        let checksum = Checksum {
            file: name.to_string_lossy().into_owned(),
            sha256: digest.iter().map(|byte| format!("{byte:02x}")).collect(),
        };
        if !checksums.borrow().contains(&checksum) {
            checksums.borrow_mut().push(checksum);
        }
    }

    pub(super) fn take_checksums(&mut self) -> Vec<Checksum> {
        self.checksums.take().unwrap_or_default().into_inner()
    }

    #[cfg(feature = "cad")]
    pub(super) fn into_memory(self) -> Held {
        self.memory.into_inner()
    }

    /// Counts what another reading holds, until this one ends.
    #[cfg(feature = "cad")]
    pub(super) fn keep(&self, memory: Held) {
        self.memory.borrow_mut().take_over(memory);
    }

    pub(super) fn into_inputs(self) -> Vec<PathBuf> {
        self.inputs.into_inner()
    }

    /// The bytes of a file. Errors name it.
    pub(super) fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.read_pieces(path)
            .map_err(|error| error.in_file(&path.to_string_lossy()))
    }

    fn read_pieces(&self, path: &Path) -> Result<Vec<u8>> {
        let unreadable = |cause: io::Error| {
            Error::of_kind(ErrorKind::Io, format!("cannot read the file: {cause}")).caused_by(cause)
        };
        let mut file = self.resolver.open(path).map_err(unreadable)?;
        self.note_input(path);
        let mut bytes = Vec::new();
        loop {
            let length = file
                .by_ref()
                .take(PIECE as u64)
                .read_to_end(&mut bytes)
                .map_err(unreadable)?;
            self.reserve(length)?;
            if length < PIECE {
                self.note_checksum(path, &bytes);
                return Ok(bytes);
            }
            self.budget.poll()?;
        }
    }

    /// In the order of their names.
    pub(super) fn files_in(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut files = self.resolver.list(folder)?;
        files.sort();
        Ok(files)
    }

    /// For work whose memory is free again when it ends.
    pub(super) fn for_a_moment<T>(&self, work: impl FnOnce(&Self) -> T) -> T {
        work(&Self::new(self.resolver, self.budget))
    }

    pub(super) fn exists(&self, path: &Path) -> bool {
        self.resolver.open(path).is_ok()
    }

    pub(super) fn decode<'b>(&self, bytes: &'b [u8]) -> Result<Cow<'b, str>> {
        decode_within(bytes, &mut self.memory.borrow_mut())
    }

    /// Reads a text file and parses it. Errors name it.
    pub(super) fn parse<T>(&self, path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let bytes = self.bytes(path)?;
        let parsed = self.decode(&bytes).and_then(|text| parse(&text));
        parsed.map_err(|error| error.in_file(&path.to_string_lossy()))
    }
}

/// The folder that a file's relative references start from.
pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
