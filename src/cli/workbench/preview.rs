//! Shows the plans of a scenario that cannot be read yet, so that it can be mended on them. No answer comes of this.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::files::Drafts;
use super::state::Bench;
use crate::Map;
use crate::cli::batch::Entry;
use crate::cli::settings::Limits;
use crate::read::Resolver;

/// Metres a pixel, for a picture that has no scale yet.
const STAND_IN_SCALE: f64 = 0.05;
/// What says where a plan is and how it lies. All else is left out, as it may be the fault.
const KEPT: [&str; 7] = [
    "cell", "drawing", "floors", "layers", "legend", "scale", "units",
];
const KEPT_OF_A_FLOOR: [&str; 10] = [
    "crop",
    "dpi",
    "drawing",
    "grid",
    "image",
    "name",
    "offset",
    "page",
    "scale",
    "threshold",
];

/// The drafts, with another text for one of them.
struct StandIn {
    drafts: Drafts,
    path: PathBuf,
    text: String,
}

impl Resolver for StandIn {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        if path == self.path {
            return Ok(Box::new(Cursor::new(&self.text)));
        }
        self.drafts.open(path)
    }
}

/// A view that is there already stays, unless a picture still needs its scale.
pub fn of(
    entry: &Entry,
    bench: &'static Bench,
    is_first_view: bool,
    limits: Limits,
) -> Option<Map> {
    let (path, mut scenario) = {
        let state = bench.lock();
        let path = state.document.clone()?;
        let scenario: Table = state.documents.get(&path)?.text().parse().ok()?;
        (path, scenario)
    };
    scenario.retain(|key, _| KEPT.contains(&key));
    let has_drawing = scenario.contains_key("drawing");
    let floors = scenario.get_mut("floors").and_then(Value::as_array_mut);
    let (mut has_picture, mut lacks_scale) = (false, false);
    for floor in floors.into_iter().flatten().filter_map(Value::as_table_mut) {
        floor.retain(|key, _| KEPT_OF_A_FLOOR.contains(&key));
        if has_drawing || floor.contains_key("drawing") || floor.contains_key("grid") {
            continue;
        }
        has_picture = true;
        lacks_scale |= !floor.contains_key("scale");
        floor.entry("scale").or_insert(STAND_IN_SCALE.into());
        floor.entry("page").or_insert(1.into());
    }
    if !is_first_view && !lacks_scale {
        return None;
    }
    if has_picture {
        scenario.insert("measure".to_owned(), false.into());
    }
    let stand_in = StandIn {
        drafts: Drafts(bench),
        path,
        text: scenario.to_string(),
    };
    let loaded = entry
        .settings
        .reader(limits)
        .resolver(stand_in)
        .open(&entry.path);
    Some(loaded.ok()?.map).filter(|map| map.plans.is_some())
}
