//! The maps that a `check` is for, each with its project and its rules.

use std::collections::btree_map::Entry as Slot;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::CheckArgs;
use super::batch::Entry;
use super::failure::Failure;
use super::input::{bytes_of, name_of};
use super::project::{FILE_NAME, Listing, Project};
use super::settings::{Settings, needs_rules};
use super::{output, paths};

pub fn entries(settings: &Settings, args: &CheckArgs) -> Result<Vec<Entry>, Failure> {
    let entries = listed(settings, args)?;
    print_starter_if_needed(&entries)?;
    expanded(entries, args)
}

/// As the command line or the project names them.
pub fn listed(settings: &Settings, args: &CheckArgs) -> Result<Vec<Entry>, Failure> {
    if !args.maps.is_empty() {
        return named_maps(settings, args);
    }
    let project = Project::read(args.project.as_deref(), settings)?;
    Ok(project
        .list(settings, None)?
        .all_entries(settings, args.walker))
}

/// With an entry for each level if that is asked for, and with what each needs to know of the others.
pub fn expanded(mut entries: Vec<Entry>, args: &CheckArgs) -> Result<Vec<Entry>, Failure> {
    if args.each_level {
        entries = each_level(entries)?;
    }
    // Rules that serve several maps need not all match in each. A project's may serve maps that are not checked now.
    let mut maps_of_rules = BTreeMap::<Option<PathBuf>, usize>::new();
    for entry in &entries {
        *maps_of_rules
            .entry(entry.settings.flags.rules.clone())
            .or_default() += 1;
    }
    for entry in &mut entries {
        let rules = &entry.settings.flags.rules;
        if rules.is_some() && (maps_of_rules[rules] > 1 || entry.is_part_of_a_project(args)) {
            Arc::make_mut(&mut entry.settings).share_rules();
        }
    }
    Ok(entries)
}

impl Entry {
    /// Whether it is checked without the other maps of its project.
    pub fn is_part_of_a_project(&self, args: &CheckArgs) -> bool {
        !args.maps.is_empty() && !self.project.path.as_os_str().is_empty()
    }
}

/// Each is read as the nearest project that lists it says, if one does. Who gives rules has said how to read it.
fn named_maps(settings: &Settings, args: &CheckArgs) -> Result<Vec<Entry>, Failure> {
    let wanted: HashSet<PathBuf> = args
        .maps
        .iter()
        .filter_map(|path| paths::in_full(path))
        .collect();
    let alone = Entry::new(Path::new(""), &Arc::new(settings.clone()), args.walker);
    let mut listings = BTreeMap::<PathBuf, Listing>::new();
    let mut entries = Vec::new();
    for path in &args.maps {
        let whole = paths::in_full(path).unwrap_or_default();
        let candidates = match &args.project {
            Some(named) => vec![named.clone()],
            None if path == "-" || settings.flags.rules.is_some() => Vec::new(),
            None => [
                paths::above(path, FILE_NAME),
                paths::above(Path::new(FILE_NAME), FILE_NAME),
            ]
            .concat(),
        };
        let mut listed = None;
        for candidate in candidates {
            let listing = match listings.entry(candidate) {
                Slot::Occupied(known) => known.into_mut(),
                Slot::Vacant(new) => {
                    let project = Project::read(Some(new.key()), settings)?;
                    new.insert(project.list(settings, Some(&wanted))?)
                }
            };
            listed = listing.entries(&whole, path, settings, args.walker);
            if listed.is_some() {
                break;
            }
        }
        match (listed, &args.project) {
            (Some(listed), _) => entries.extend(listed),
            (None, Some(project)) => {
                return Err(Failure::Usage(format!(
                    "{} does not list {}",
                    project.display(),
                    name_of(path)
                )));
            }
            (None, None) => entries.push(Entry {
                path: path.clone(),
                ..alone.clone()
            }),
        }
    }
    Ok(entries)
}

/// Prints one starter for all the levels that have no rules, and then fails.
fn print_starter_if_needed(entries: &[Entry]) -> Result<(), Failure> {
    let lacking = lacking_rules(entries);
    let Some(first) = lacking.first() else {
        return Ok(());
    };
    output::print(&starter(&lacking, &first.settings)?)?;
    Err(needs_rules(&name_of(&first.path)))
}

/// An entry for each level that needs rules and has none.
pub fn lacking_rules(entries: &[Entry]) -> Vec<&Entry> {
    let mut lacking: Vec<&Entry> = entries
        .iter()
        .filter(|entry| entry.settings.lacks_rules(&entry.path))
        .collect();
    lacking.dedup_by_key(|entry| &entry.path);
    lacking
}

/// Rules to start from, for all these levels.
pub fn starter(levels: &[&Entry], settings: &Settings) -> Result<String, Failure> {
    let mut files = Vec::new();
    for Entry { path, .. } in levels {
        files.push((bytes_of(path, settings, settings.limits)?, name_of(path)));
    }
    let files: Vec<(&[u8], &Path)> = files
        .iter()
        .map(|(bytes, name)| (&bytes[..], Path::new(name)))
        .collect();
    Ok(settings
        .reader(settings.limits)
        .starter_rules_for_all(&files)?)
}

fn each_level(files: Vec<Entry>) -> Result<Vec<Entry>, Failure> {
    let mut levels = Vec::new();
    for file in files {
        if file.settings.flags.level.is_some() {
            levels.push(file);
            continue;
        }
        let parsed = file.settings.levels(&file.path)?;
        for name in parsed.names() {
            levels.push(Entry {
                settings: Arc::new(file.settings.for_level(name.clone(), Some(&parsed))),
                ..file.clone()
            });
        }
    }
    Ok(levels)
}
