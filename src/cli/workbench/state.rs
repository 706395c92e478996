//! What the server, the watcher and the worker share, and what the page may ask of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::document::{Document, Summary};
use super::edit::Edit;
use super::files::{Stamp, stamp};
use crate::cli::batch::Entry;

pub struct Bench {
    state: Mutex<State>,
    /// Wakes the worker.
    has_work: Condvar,
    /// Counts the changes, and wakes the requests that wait for one.
    pub version: watch::Sender<u64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    Route,
    Check,
    Evacuate,
    Study,
}

/// A map of a project.
#[derive(Clone, Serialize)]
pub struct Listed {
    pub title: String,
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Serialize)]
pub struct Verdict {
    /// The exit code of the command.
    pub code: u8,
    pub headline: String,
}

/// What the worker has to tell.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct News {
    pub maps: Vec<Listed>,
    /// The title of the map that is shown.
    pub chosen: Option<String>,
    /// Whether a start or an exit in the rules would count for that map, and for no other.
    pub has_own_ends: bool,
    /// The command that gives the same answer.
    pub command: String,
    /// What it is doing, if anything.
    pub progress: Option<String>,
    /// Why there is no answer.
    pub problem: Option<String>,
    /// Why the last report was not made.
    pub report_problem: Option<String>,
    /// The project's rules that no map uses.
    pub unused_rules: Vec<String>,
    /// These count the views and the reports that there have been.
    pub view: u64,
    pub report: u64,
    /// Whether the view is the answer for the files as they now are.
    pub is_current: bool,
}

#[derive(Default)]
pub struct State {
    pub news: News,
    pub documents: BTreeMap<PathBuf, Document>,
    /// The entry that is shown, and its document.
    pub entry: Option<Entry>,
    pub document: Option<PathBuf>,
    /// `None` for whichever suits the map.
    pub question: Option<Question>,
    /// The last good view, as JSON, and the last report.
    pub view: Option<String>,
    pub report: Option<String>,
    /// The title of the map that the view is of.
    pub viewed: Option<String>,
    pub stamps: BTreeMap<PathBuf, Stamp>,
    /// Counts the changes that an edit must have seen, since it names entries by their places.
    revision: u64,
    /// Counts the runs. What an earlier one finds is dropped.
    pub run: u64,
    /// Stops the latest.
    pub stop: Arc<AtomicBool>,
    pub wants_report: bool,
    /// Whether each map of the list has its verdict for the files as they now are.
    pub has_verdicts: bool,
    has_ended: bool,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Command {
    Edit {
        revision: u64,
        edits: Vec<Edit>,
    },
    Undo,
    Redo,
    Save,
    /// Takes the document's file as it is on disk.
    Reload,
    Choose {
        title: String,
    },
    Ask {
        question: Question,
    },
    Stop,
    Again,
    Report,
}

#[derive(Serialize)]
struct Told<'a> {
    version: u64,
    revision: u64,
    document: Option<Summary<'a>>,
    #[serde(flatten)]
    news: &'a News,
}

impl Bench {
    pub fn new() -> Self {
        let mut state = State::default();
        state.restart();
        Self {
            state: Mutex::new(state),
            has_work: Condvar::new(),
            version: watch::Sender::new(1),
        }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the state, and tells all who wait for that.
    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        let result = change(&mut state);
        self.version.send_modify(|version| *version += 1);
        self.has_work.notify_all();
        result
    }

    /// The number and the stop flag of the latest run after one, or `None` once the work is to end.
    pub fn run_after(&self, done: u64) -> Option<(u64, Arc<AtomicBool>)> {
        let waited = self
            .has_work
            .wait_while(self.lock(), |state| state.run == done && !state.has_ended);
        let state = waited.unwrap_or_else(PoisonError::into_inner);
        (!state.has_ended).then(|| (state.run, Arc::clone(&state.stop)))
    }

    pub fn as_json(&self) -> String {
        let state = self.lock();
        let document = state
            .document
            .as_ref()
            .and_then(|path| state.documents.get(path));
        let told = Told {
            version: *self.version.borrow(),
            revision: state.revision,
            document: document.map(Document::summary),
            news: &state.news,
        };
        serde_json::to_string(&told).expect("its keys are all strings")
    }
}

impl State {
    pub fn obey(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::Edit { revision, .. } if revision != self.revision => Err(
                "the file has changed since this page showed it, so that change was not made"
                    .to_owned(),
            ),
            Command::Edit { edits, .. } => self.revise(|document| document.edit(&edits)),
            Command::Undo => self.revise(|document| {
                document.undo();
                Ok(())
            }),
            Command::Redo => self.revise(|document| {
                document.redo();
                Ok(())
            }),
            Command::Reload => self.revise(Document::reload),
            Command::Save => {
                self.document_mut()?.save()?;
                if let Some(path) = &self.document {
                    self.stamps.insert(path.clone(), stamp(path));
                }
                Ok(())
            }
            Command::Stop => {
                self.stop.store(true, Ordering::Relaxed);
                Ok(())
            }
            Command::Choose { title } => {
                (self.news.chosen, self.question) = (Some(title), None);
                self.revision += 1;
                self.restart();
                Ok(())
            }
            Command::Ask { question } => {
                self.question = Some(question);
                self.restart();
                Ok(())
            }
            Command::Again => {
                self.forget_answers();
                Ok(())
            }
            Command::Report => {
                self.restart();
                self.wants_report = true;
                Ok(())
            }
        }
    }

    fn document_mut(&mut self) -> Result<&mut Document, String> {
        let document = self
            .document
            .as_ref()
            .and_then(|path| self.documents.get_mut(path));
        document.ok_or("this file is shown, and cannot be changed here".to_owned())
    }

    fn revise(
        &mut self,
        change: impl FnOnce(&mut Document) -> Result<(), String>,
    ) -> Result<(), String> {
        change(self.document_mut()?)?;
        self.revision += 1;
        self.forget_answers();
        Ok(())
    }

    fn forget_answers(&mut self) {
        self.has_verdicts = false;
        self.news.unused_rules.clear();
        for map in &mut self.news.maps {
            map.verdict = None;
        }
        self.restart();
    }

    /// Cancels the run in hand.
    fn restart(&mut self) {
        std::mem::take(&mut self.stop).store(true, Ordering::Relaxed);
        self.run += 1;
        self.wants_report = false;
        self.news.is_current = false;
        self.news.report_problem = None;
        self.news.progress = Some("Reading".to_owned());
    }

    pub fn watch(&mut self, path: &Path) {
        self.stamps
            .entry(path.to_owned())
            .or_insert_with(|| stamp(path));
    }

    /// A document follows its file, unless it holds work of its own. Then the page asks.
    pub fn take_in(&mut self, changed: &[PathBuf]) {
        for path in changed {
            self.stamps.insert(path.clone(), stamp(path));
            let Some(document) = self.documents.get_mut(path) else {
                continue;
            };
            if document.look_at_disk() && !document.has_changes() {
                if document.reload().is_err() {
                    self.documents.remove(path);
                }
                self.revision += 1;
            }
        }
        self.forget_answers();
    }

    pub fn unsaved(&self) -> Option<PathBuf> {
        let mut documents = self.documents.iter();
        let (path, _) = documents.find(|(_, document)| document.has_changes())?;
        Some(path.clone())
    }

    pub fn end(&mut self) {
        self.has_ended = true;
        self.stop.store(true, Ordering::Relaxed);
    }
}
