//! The shared flags, turned into settings once.

use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use exeunt::read::{Loaded, Reader};
use exeunt::render::{View, printable};
use exeunt::{Map, Options, Pos};

use crate::args::{Closures, Deadline, Shared, Walker};
use crate::output::{self, Failure};

pub struct Settings {
    pub flags: Shared,
    pub reader: Reader,
    started: Instant,
    stop: OnceLock<Arc<AtomicBool>>,
}

/// How a path is named in reports.
pub fn name_of(path: &Path) -> String {
    if path == "-" {
        "<stdin>".to_owned()
    } else {
        path.to_string_lossy().into_owned()
    }
}

pub fn bytes_of(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let read = if path == "-" {
        std::io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        std::fs::read(path)
    };
    read.map_err(|cause| Failure::Other(format!("cannot read {}: {cause}", name_of(path))))
}

impl Settings {
    pub fn new(flags: Shared) -> Result<Self, Failure> {
        if let Some(threads) = flags.threads {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads.into())
                .use_current_thread()
                .build_global();
            pool.map_err(|cause| {
                Failure::Other(format!("cannot start {threads} threads: {cause}"))
            })?;
        }
        let mut reader = Reader::new();
        if let Some(format) = flags.format {
            reader = reader.format(format.into());
        }
        if let Some(case) = flags.case {
            reader = reader.case(case);
        }
        if let Some(level) = &flags.level {
            reader = reader.level(level);
        }
        if let Some(rules) = &flags.rules {
            reader = reader.rules(rules);
        }
        Ok(Self {
            flags,
            reader,
            started: Instant::now(),
            stop: OnceLock::new(),
        })
    }

    /// The limits for one search. From now on Ctrl-C stops the search; a second one ends the program.
    pub fn limits(&self) -> Options {
        let stop = self.stop.get_or_init(|| {
            let stop = Arc::new(AtomicBool::new(false));
            let flag = Arc::clone(&stop);
            // With no handler, Ctrl-C still ends the program.
            _ = ctrlc::set_handler(move || {
                if flag.swap(true, Ordering::Relaxed) {
                    std::process::exit(output::Outcome::Undecided.code().into());
                }
            });
            stop
        });
        let options = Options::new()
            .memory_limit(self.flags.memory_limit)
            .stop_on(Arc::clone(stop));
        self.flags
            .time_limit
            .into_iter()
            .fold(options, Options::time_limit)
    }

    pub fn is_interrupted(&self) -> bool {
        self.stop
            .get()
            .is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    /// The options for the one question of a run, whose time limit counts the reading too.
    pub fn options(&self, walker: &Walker, deadline: &Deadline) -> Options {
        let left = self
            .flags
            .time_limit
            .map(|limit| limit.saturating_sub(self.started.elapsed()));
        let options = left.into_iter().fold(self.limits(), Options::time_limit);
        let options = walker
            .goal
            .into_iter()
            .map(Into::into)
            .fold(options, Options::goal);
        deadline.before.into_iter().fold(options, Options::before)
    }

    /// Reads a map to answer a question about. An editor's level needs rules: an answer from guesses could
    /// pass a broken level, so with none this prints a file to start from.
    pub fn load(
        &self,
        path: &Path,
        walker: &Walker,
        closures: &Closures,
    ) -> Result<Loaded, Failure> {
        let (bytes, name) = (bytes_of(path)?, name_of(path));
        if self.reader.lacks_rules(path) {
            output::print(&self.reader.starter_rules(&bytes, &name)?)?;
            return Err(Failure::Other(format!(
                "{name} needs rules that say what its layers and entities mean; save the starter printed on standard output, correct it, and pass it with --rules FILE"
            )));
        }
        let mut loaded = self.reader.read(&bytes, &name)?;
        edit(&mut loaded.map, walker, closures).map_err(|error| error.in_file(&name))?;
        Ok(loaded)
    }

    /// As [`Settings::load`] for the only map of a run, and says what the reader passed over.
    pub fn open(&self, path: &Path, walker: &Walker, closures: &Closures) -> Result<Map, Failure> {
        self.protect(path)?;
        let loaded = self.load(path, walker, closures)?;
        self.mention(&name_of(path), &loaded.notes);
        self.mention_unused_rules();
        Ok(loaded.map)
    }

    pub fn mention(&self, name: &str, notes: &[String]) {
        notes
            .iter()
            .for_each(|note| output::complain(&printable(&format!("note: {name}: {note}"))));
    }

    pub fn mention_unused_rules(&self) {
        self.reader
            .unused_rules()
            .iter()
            .for_each(|rule| output::complain(&printable(&format!("warning: {rule}"))));
    }

    /// Refuses to write a picture or page over an input, or over each other.
    pub fn protect(&self, input: &Path) -> Result<(), Failure> {
        let Shared {
            svg, html, rules, ..
        } = &self.flags;
        let is_same = |a: &Path, b: &Path| {
            a == b
                || a.canonicalize()
                    .is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
        };
        let pairs = [
            (svg, Some(input)),
            (html, Some(input)),
            (svg, rules.as_deref()),
            (html, rules.as_deref()),
            (svg, html.as_deref()),
        ];
        match pairs
            .into_iter()
            .filter_map(|(output, other)| output.as_deref().zip(other))
            .find(|(output, other)| is_same(output, other))
        {
            Some((output, _)) => Err(Failure::Other(format!(
                "{} is in use for something else; give the output another name",
                output.display()
            ))),
            None => Ok(()),
        }
    }

    /// Refuses flags that a command would otherwise ignore.
    pub fn refuse_pictures(&self, why: &str) -> Result<(), Failure> {
        if self.flags.svg.is_some() || self.flags.html.is_some() {
            Err(Failure::Other(format!("--svg and --html {why}")))
        } else {
            Ok(())
        }
    }

    pub fn save_pictures(&self, view: &View<'_>) -> Result<(), Failure> {
        self.flags
            .svg
            .iter()
            .try_for_each(|path| output::save(path, &view.svg()))?;
        self.flags
            .html
            .iter()
            .try_for_each(|path| output::save(path, &view.html()))
    }
}

fn edit(map: &mut Map, walker: &Walker, closures: &Closures) -> exeunt::Result<()> {
    walker
        .from
        .into_iter()
        .try_for_each(|at| map.set_start(at))?;
    walker.to.into_iter().try_for_each(|at| map.set_exit(at))?;
    closures
        .close
        .iter()
        .try_for_each(|what| match what.parse::<Pos>() {
            Ok(at) => map.close(at),
            Err(_) => map.close_labelled(what),
        })
}
