//! The files that a run reads, with documents in place of their own, and the watch on them.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::state::Bench;
use crate::cli::output;
use crate::cli::settings::Settings;
use crate::read::{FileSystem, Resolver};
use crate::render::printable;

/// How often the files are looked at. Editors save by renaming as well as by writing, and a look by name sees both.
const INTERVAL: Duration = Duration::from_millis(100);

/// When a file or folder was last written, and its length. `None` if it is not there.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let file = Path::new(".").join(path).metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

#[derive(Clone, Copy)]
pub struct Drafts(pub &'static Bench);

impl Resolver for Drafts {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let mut state = self.0.lock();
        state.watch(path);
        match state.documents.get(path).map(|document| document.bytes()) {
            Some(bytes) => Ok(Box::new(Cursor::new(bytes))),
            None => {
                drop(state);
                FileSystem.open(path)
            }
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        FileSystem.list(folder)
    }
}

/// Starts a run when a file changes, and ends the work on Ctrl-C.
pub fn watch(bench: &Bench, settings: &Settings) {
    let mut has_warned = false;
    loop {
        std::thread::sleep(INTERVAL);
        let known = bench.lock().stamps.clone();
        let changed = known.into_iter().filter(|(path, old)| stamp(path) != *old);
        let changed: Vec<PathBuf> = changed.map(|(path, _)| path).collect();
        if !changed.is_empty() {
            bench.change(|state| state.take_in(&changed));
        }
        if !settings.is_interrupted() {
            continue;
        }
        let unsaved = bench.lock().unsaved();
        match unsaved {
            None => return bench.change(|state| state.end()),
            Some(path) if !has_warned => {
                let name = path.display();
                output::complain(&printable(&format!(
                    "{name} has unsaved changes. Save them in the browser, or press Ctrl-C again to drop them."
                )));
                has_warned = true;
            }
            Some(_) => {}
        }
    }
}
