//! What the command line has opened: its maps, and the document that says how each is read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::{Document, Sort, named_files};
use super::edit::Edit;
use super::state::{Bench, Question};
use crate::ErrorKind;
use crate::base::text::quoted;
use crate::cli::args::{CheckArgs, OpenArgs};
use crate::cli::batch::Entry;
use crate::cli::failure::Failure;
use crate::cli::project::FILE_NAME;
use crate::cli::settings::Settings;
use crate::cli::{paths, selection};
use crate::read::Format;

const PICTURE_DEFAULTS: &str = "\
# Rectangles are [x, y, width, height] in pixels. The lowest floor comes first.
moves = 8
cell = 0.5  # metres
speed = 1.19  # metres a second
";

pub struct Opened {
    pub settings: Settings,
    /// The maps, as `check` would be given them.
    pub args: CheckArgs,
    /// Pictures and drawings that no `--rules` are for, with their names in the scenario that takes their place.
    plans: Vec<(PathBuf, String)>,
    /// It goes into the scenario, since that is all the state.
    density: Option<f64>,
}

fn is_plan(format: Format) -> bool {
    matches!(
        format,
        Format::Picture | Format::Ifc | Format::Dxf | Format::Dwg
    )
}

/// `NAME.toml` beside a plan, unless that is about something else.
fn scenario_for(plan: &Path) -> PathBuf {
    let name = plan.file_name().unwrap_or_default().to_string_lossy();
    let stem = plan.file_stem().unwrap_or_default().to_string_lossy();
    let fits = |path: &PathBuf| match Document::open(path, Sort::Scenario) {
        Some(known) => named_files(known.text())
            .iter()
            .any(|named| named.trim_start_matches("./") == name),
        None => path.symlink_metadata().is_err() && !path.ends_with(FILE_NAME),
    };
    let others = (2..).map(|number| plan.with_file_name(format!("{stem}-{number}.toml")));
    let mut candidates = [plan.with_extension("toml")].into_iter().chain(others);
    candidates.find(fits).expect("there is no end of names")
}

impl Opened {
    pub fn new(settings: &Settings, args: &OpenArgs) -> Result<Self, Failure> {
        let usage = |message: &str| Err(Failure::Usage(message.to_owned()));
        let mut settings = settings.clone();
        let density = settings.flags.density.take();
        settings.reader = settings.reader.without_density().keeping_drawings();
        let mut own = Self {
            args: CheckArgs {
                walker: args.walker,
                before: args.deadline.before,
                each_level: args.each_level,
                ..CheckArgs::default()
            },
            settings,
            plans: Vec::new(),
            density,
        };
        let mut files = args.files.clone();
        if let [only] = &mut files[..]
            && only.is_dir()
        {
            only.push(FILE_NAME);
        }
        for file in &files {
            if file == "-" {
                return usage("open takes files, and not standard input");
            }
            match file.metadata() {
                Ok(known) if known.is_file() => {}
                Ok(_) => return usage(&format!("{} is no file", file.display())),
                Err(cause) => return usage(&format!("cannot read {}: {cause}", file.display())),
            }
        }

        let reader = &own.settings.reader;
        let (plans, others): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|file| is_plan(reader.format_of(file)));
        match (&plans[..], &others[..]) {
            ([], [project]) if project.ends_with(FILE_NAME) => {
                own.args.project = Some(project.clone())
            }
            ([], _) => own.args.maps = others,
            ([_], []) if own.settings.flags.rules.is_some() => own.args.maps = plans,
            ([first, ..], []) if own.settings.flags.rules.is_none() => {
                own.adopt(scenario_for(first), plans)?
            }
            (_, [scenario]) if Format::of(scenario) == Format::Scenario => {
                own.adopt(scenario.clone(), plans)?
            }
            _ => {
                return usage(
                    "give the plans of one building, lowest first, with one scenario at most and no --rules",
                );
            }
        }
        Ok(own)
    }

    fn adopt(&mut self, scenario: PathBuf, plans: Vec<PathBuf>) -> Result<(), Failure> {
        let formats: BTreeSet<&str> = plans
            .iter()
            .map(|plan| self.settings.reader.format_of(plan).name())
            .collect();
        if plans.len() > 1
            && (formats.contains("ifc") || (formats.contains("png") && formats.len() > 1))
        {
            return Err(Failure::Usage(
                "a building is one model, or pictures, or drawings, and no mix of them".to_owned(),
            ));
        }
        let folder = scenario.parent().unwrap_or(Path::new(""));
        for plan in plans {
            let name = match plan.strip_prefix(folder) {
                Ok(name) => paths::with_slashes(name),
                Err(_) => paths::in_full(&plan)
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
            };
            self.plans.push((plan, name));
        }
        self.settings.flags.format = None;
        self.settings.reader = self.settings.reader.clone().format(Format::Scenario);
        self.args.maps = vec![scenario];
        Ok(())
    }

    /// The maps as `check` would find them now. Those that have no rules or no scenario get a document of guesses.
    pub fn entries(&self, settings: &Settings, bench: &Bench) -> Result<Vec<Entry>, Failure> {
        if !self.plans.is_empty() {
            self.start(&self.args.maps[0], Sort::Scenario, bench, || {
                self.starter_scenario(settings)
            })?;
        }
        let mut entries = selection::listed(settings, &self.args)?;
        let lacks_rules = |entry: &Entry| entry.settings.lacks_rules(&entry.path);
        let lacking = selection::lacking_rules(&entries);
        if let Some(first) = lacking.first() {
            let rules = match &self.args.project {
                Some(project) => project.with_file_name("rules.toml"),
                None => first.path.with_extension("rules.toml"),
            };
            self.start(&rules, Sort::Rules, bench, || {
                selection::starter(&lacking, settings)
            })?;
            let reader = settings.reader.clone().rules(&rules);
            for entry in entries.iter_mut().filter(|entry| lacks_rules(entry)) {
                let own = Arc::make_mut(&mut entry.settings);
                own.flags.rules = Some(rules.clone());
                own.reader = match &own.flags.level {
                    Some(level) => reader.clone().level(level),
                    None => reader.clone(),
                };
            }
        }
        selection::expanded(entries, &self.args)
    }

    /// Makes a document for a file that is not there yet.
    fn start(
        &self,
        path: &Path,
        sort: Sort,
        bench: &Bench,
        starter: impl FnOnce() -> Result<String, Failure>,
    ) -> Result<(), Failure> {
        if !path.exists() && !bench.lock().documents.contains_key(path) {
            let document = self.prepared(Document::new(path, sort, starter()?), sort);
            bench.lock().documents.insert(path.to_owned(), document);
        }
        Ok(())
    }

    /// Opens the document of an entry, unless that is done. Returns its path, if it has one.
    pub fn document_of(&self, entry: &Entry, bench: &Bench) -> Option<PathBuf> {
        let (path, sort) = match (
            entry.settings.reader.format_of(&entry.path),
            &entry.settings.flags.rules,
        ) {
            (Format::Scenario, _) => (&entry.path, Sort::Scenario),
            (format, Some(rules)) if is_plan(format) => (rules, Sort::Scenario),
            (format, Some(rules)) if format.is_an_editors() || format == Format::Grid => {
                (rules, Sort::Rules)
            }
            (Format::Grid, None) => (&entry.path, Sort::Grid),
            _ => return None,
        };
        let mut state = bench.lock();
        state.watch(path);
        if !state.documents.contains_key(path) {
            let document = self.prepared(Document::open(path, sort)?, sort);
            state.documents.insert(path.clone(), document);
        }
        Some(path.clone())
    }

    fn prepared(&self, mut document: Document, sort: Sort) -> Document {
        document.allow_files(self.plans.iter().map(|(_, name)| name.clone()));
        if let (Some(density), Sort::Scenario) = (self.density, sort) {
            let (key, value) = (
                "density".to_owned(),
                toml::Value::Float(density).to_string(),
            );
            // A text that takes no edit is no valid scenario either, and the reader says why.
            _ = document.edit(&[Edit::Set {
                path: Vec::new(),
                key,
                value,
            }]);
        }
        document
    }

    fn starter_scenario(&self, settings: &Settings) -> Result<String, Failure> {
        let floors = |key: &str| -> String {
            let names = self.plans.iter().map(|(_, name)| quoted(name));
            names
                .map(|name| format!("\n[[floors]]\n{key} = {name}\n"))
                .collect()
        };
        let (first, name) = &self.plans[0];
        let format = Format::of(first);
        if !matches!(format, Format::Ifc | Format::Dxf | Format::Dwg) {
            return Ok(PICTURE_DEFAULTS.to_owned() + &floors("image"));
        }
        let drawing = format!("drawing = {}\n", quoted(name));
        let reader = settings.reader(settings.limits).format(format);
        let needs_layers = format != Format::Ifc
            && reader
                .open(first)
                .is_err_and(|error| error.kind() == ErrorKind::LayersNeeded);
        let mut starter = drawing.clone();
        if needs_layers {
            starter = reader.starter_rules(&reader.bytes(first)?, first)?;
        }
        if self.plans.len() > 1 {
            let settings = starter
                .split("\n# What no layer has")
                .next()
                .unwrap_or_default();
            starter = settings.replacen(&drawing, "", 1) + &floors("drawing");
        }
        Ok(starter)
    }

    /// What to type for the same answer, once the document is saved.
    pub fn command(&self, entry: &Entry, question: Question) -> String {
        let flags = &entry.settings.flags;
        let name = match question {
            Question::Route => "route",
            Question::Check => "check",
            Question::Evacuate => "evacuate",
            Question::Study => "study",
        };
        let mut words = vec![name.to_owned(), entry.path.display().to_string()];
        let mut add = |flag: &str, value: Option<String>| {
            words.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]))
        };
        let project = Some(&entry.project.path)
            .filter(|path| !path.as_os_str().is_empty() && question == Question::Check);
        add("--project", project.map(|path| path.display().to_string()));
        add(
            "--rules",
            flags.rules.as_ref().map(|path| path.display().to_string()),
        );
        add("--level", flags.level.clone());
        add(
            "--format",
            flags
                .format
                .map(|format| Format::from(format).name().to_owned()),
        );
        add("--case", entry.settings.case().map(|case| case.to_string()));
        add(
            "--before",
            self.args
                .before
                .or(entry.before)
                .map(|before| before.to_string()),
        );
        if matches!(question, Question::Route | Question::Check) {
            for (flag, value) in entry.walker.as_flags() {
                add(flag, value);
            }
        }
        let is_plain = |word: &str| {
            word.chars()
                .all(|letter| letter.is_alphanumeric() || "-_./,:".contains(letter))
        };
        let typed = words.iter().map(|word| {
            if is_plain(word) {
                word.clone()
            } else {
                format!("'{}'", word.replace('\'', r"'\''"))
            }
        });
        format!("exeunt {}", Vec::from_iter(typed).join(" "))
    }
}
