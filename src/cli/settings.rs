//! The shared flags, turned into settings once.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::read::{Levels, Loaded, Reader};
use crate::render::{View, printable};
use crate::{Count, ErrorKind, Map, Options, Pos, Unclear};

use super::args::{Case, Closures, Deadline, Shared, Walker};
use super::failure::Failure;
use super::input::{bytes_of, name_of};
use super::output::{self, Outcome};
use super::save::{Kind, Outputs};

#[derive(Clone)]
pub struct Settings {
    pub flags: Shared,
    /// Those of the whole run.
    pub limits: Limits,
    /// With no limits yet.
    pub reader: Reader,
    /// Whether its rules serve other maps of this run too.
    pub shares_rules: bool,
    /// Whether its reader has the file parsed already.
    knows_levels: bool,
    pub outputs: Arc<Outputs>,
    stop: Arc<AtomicBool>,
}

/// What one map may take, from its first byte read to its last byte drawn.
#[derive(Clone, Copy)]
pub struct Limits {
    /// When the time limit began to run.
    pub started: Instant,
    pub memory: usize,
}

/// The changes to a map that flags ask for.
#[derive(Clone, Copy, Default)]
pub struct Changes<'a> {
    from: Option<Pos>,
    to: Option<Pos>,
    count: Option<Count>,
    close: &'a [String],
}

impl<'a> Changes<'a> {
    pub fn by(walker: &Walker) -> Self {
        Self {
            from: walker.from,
            to: walker.to,
            count: walker.count.map(Count::from),
            close: &[],
        }
    }

    pub fn closing(self, closures: &'a Closures) -> Self {
        Self {
            close: &closures.close,
            ..self
        }
    }

    pub fn apply(self, map: &mut Map) -> crate::Result<()> {
        if let Some(at) = self.from {
            map.set_start(at)?;
        }
        if let Some(at) = self.to {
            map.set_exit(at)?;
        }
        if let Some(count) = self.count {
            map.set_count(count);
        }
        for what in self.close {
            map.close_named(what)?;
        }
        Ok(())
    }
}

impl Settings {
    /// From now on Ctrl-C stops the work in hand, and a second one ends the program.
    pub fn new(flags: Shared, sarif: Option<PathBuf>) -> Result<Self, Failure> {
        let named = [
            (Kind::Svg, flags.svg.clone()),
            (Kind::Html, flags.html.clone()),
            (Kind::Csv, flags.csv.clone()),
            (Kind::Sarif, sarif),
        ];
        let files = named
            .into_iter()
            .filter_map(|(kind, path)| Some((kind, path?)));
        let outputs = Arc::new(Outputs::new(files.collect())?);
        let limits = Limits {
            started: Instant::now(),
            memory: flags.memory_limit,
        };
        if let Some(threads) = flags.threads {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads.into())
                .use_current_thread();
            pool.build_global().map_err(|cause| {
                Failure::Usage(format!("cannot start {threads} threads: {cause}"))
            })?;
        }
        let stop = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&stop);
        // With no handler, Ctrl-C still ends the program.
        _ = ctrlc::set_handler(move || {
            let is_second = flag.swap(true, Ordering::Relaxed);
            if is_second {
                std::process::exit(Outcome::Undecided.code().into());
            }
        });

        let mut reader = Reader::new();
        if let Some(format) = flags.format {
            reader = reader.format(format.into());
        }
        if let Some(Case::Number(case)) = flags.case {
            reader = reader.case(case);
        }
        if let Some(level) = &flags.level {
            reader = reader.level(level);
        }
        if let Some(density) = flags.density {
            reader = reader.density(density);
        }
        if let Some(rules) = &flags.rules {
            reader = reader.rules(rules);
        }
        Ok(Self {
            flags,
            limits,
            reader,
            shares_rules: false,
            knows_levels: false,
            outputs,
            stop,
        })
    }

    pub fn for_level(&self, name: String, levels: Option<&Levels>) -> Self {
        let mut own = self.clone();
        own.reader = own.reader.level(&name);
        if let Some(levels) = levels {
            own.reader = own.reader.knowing(levels);
            own.knows_levels = true;
        }
        own.flags.level = Some(name);
        own
    }

    pub fn share_rules(&mut self) {
        self.reader = self.reader.clone().shared_rules();
        self.shares_rules = true;
    }

    pub fn levels(&self, path: &Path) -> Result<Levels, Failure> {
        if path == "-" {
            return Err(Failure::Usage(
                "standard input cannot be checked level by level".to_owned(),
            ));
        }
        let reader = self.reader(self.limits);
        Ok(reader.levels(&reader.bytes(path)?, path)?)
    }

    /// They read maps with this density, unless a flag gives another.
    pub fn falling_back_on(&self, density: Option<f64>) -> Self {
        let mut own = self.clone();
        if let Some(density) = self.flags.density.or(density) {
            own.reader = own.reader.density(density);
        }
        own
    }

    /// The same, with a reader that keeps the checksums of its files.
    pub fn with_checksums(&self) -> Self {
        Self {
            reader: self.reader.clone().checksums(),
            ..self.clone()
        }
    }

    /// The same, but that this flag stops its work in place of Ctrl-C.
    pub fn stopped_by(&self, stop: Arc<AtomicBool>) -> Self {
        Self {
            stop,
            ..self.clone()
        }
    }

    pub fn case(&self) -> Option<usize> {
        match self.flags.case {
            Some(Case::Number(number)) => Some(number),
            Some(Case::All) | None => None,
        }
    }

    pub fn wants_all_cases(&self) -> bool {
        self.flags.case == Some(Case::All)
    }

    pub fn is_interrupted(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    pub fn options(&self, limits: Limits) -> Options {
        let options = Options::new()
            .memory_limit(limits.memory)
            .counting_from(limits.started)
            .stop_on(Arc::clone(&self.stop));
        match self.flags.time_limit {
            Some(limit) => options.time_limit(limit),
            None => options,
        }
    }

    pub fn question(&self, walker: &Walker, deadline: &Deadline, limits: Limits) -> Options {
        let mut options = self.options(limits);
        if let Some(goal) = walker.goal {
            options = options.goal(goal.into());
        }
        if let Some(before) = deadline.before {
            options = options.before(before);
        }
        options
    }

    pub fn reader(&self, limits: Limits) -> Reader {
        self.reader.clone().limits(&self.options(limits))
    }

    pub fn lacks_rules(&self, path: &Path) -> bool {
        self.reader.lacks_rules(path)
    }

    /// Reads a map, and makes sure that no output would replace a file that it is made from.
    pub fn read(&self, bytes: &[u8], path: &Path, limits: Limits) -> Result<Loaded, Failure> {
        let reader = self.reader(limits);
        let loaded = match reader.read(bytes, name_of(path)) {
            Err(error) if error.kind() == ErrorKind::LayersNeeded => {
                output::print(&reader.starter_rules(bytes, name_of(path))?)?;
                return Err(error.into());
            }
            other => other?,
        };
        self.protect(&loaded, path)?;
        Ok(loaded)
    }

    fn protect(&self, loaded: &Loaded, path: &Path) -> Result<(), Failure> {
        let mut inputs: Vec<&Path> = loaded
            .inputs
            .iter()
            .chain(&self.flags.rules)
            .map(PathBuf::as_path)
            .collect();
        inputs.push(path);
        self.outputs.protect(&inputs)
    }

    /// Reads a map to answer a question about. An editor's level needs rules: an answer from guesses could
    /// pass a broken level, so with none this prints a file to start from.
    pub fn load(
        &self,
        path: &Path,
        changes: Changes<'_>,
        limits: Limits,
    ) -> Result<Loaded, Failure> {
        let name = name_of(path);
        if self.lacks_rules(path) {
            let bytes = bytes_of(path, self, limits)?;
            output::print(&self.reader(limits).starter_rules(&bytes, &name)?)?;
            return Err(needs_rules(&name));
        }
        let mut loaded = if self.knows_levels {
            let loaded = self.reader(limits).open(path)?;
            self.protect(&loaded, path)?;
            loaded
        } else {
            self.read(&bytes_of(path, self, limits)?, path, limits)?
        };
        changes
            .apply(&mut loaded.map)
            .map_err(|error| error.in_file(&name))?;
        // Another start has other doubts near it.
        if let Some(start) = changes.from
            && loaded.map.location(start).is_some()
        {
            let doubts = loaded
                .map
                .doubts()
                .iter()
                .filter(|doubt| doubt.cause != Unclear::UnusedRule);
            loaded.notes = doubts.map(|doubt| doubt.message.clone()).collect();
        }
        Ok(loaded)
    }

    /// As [`Settings::load`] for the only map of a run, and says what the reader passed over.
    pub fn open(&self, path: &Path, changes: Changes<'_>) -> Result<Map, Failure> {
        let loaded = self.load(path, changes, self.limits)?;
        mention(&name_of(path), &loaded.notes);
        self.mention_unused_rules();
        Ok(loaded.map)
    }

    pub fn mention_unused_rules(&self) {
        for rule in self.reader.unused_rules() {
            output::complain(&printable(&format!("warning: {rule}")));
        }
    }

    pub fn wants_files(&self) -> bool {
        self.flags.svg.is_some() || self.flags.html.is_some() || self.flags.csv.is_some()
    }

    /// Refuses flags that a command would otherwise ignore.
    pub fn refuse_pictures(&self, why: &str) -> Result<(), Failure> {
        if self.wants_files() {
            Err(Failure::Usage(format!("--svg and --html {why}")))
        } else {
            Ok(())
        }
    }

    /// The outcome is undecided if a limit has kept one from being drawn.
    pub fn save_files(&self, view: &View<'_>, options: &Options) -> Result<Outcome, Failure> {
        let outcome = self.outputs.draw(view, options)?;
        if self.flags.csv.is_some()
            && let Some(table) = view.csv()
        {
            self.outputs.save(Kind::Csv, &table)?;
        }
        Ok(outcome)
    }
}

pub fn needs_rules(name: &str) -> Failure {
    Failure::Usage(format!(
        "{name} needs rules that say what its layers and entities mean; save the starter printed on standard output, correct it, and pass it with --rules FILE"
    ))
}

/// Says what a reader passed over.
pub fn mention(name: &str, notes: &[String]) {
    for note in notes {
        output::complain(&printable(&format!("note: {name}: {note}")));
    }
}
