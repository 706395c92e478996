//! `check --html FOLDER`: a page for each map that fails.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use crate::Options;
use crate::render::View;

use super::batch::Subject;
use super::failure::Failure;
use super::output::Outcome;
use super::save::{Kind, Outputs};
use super::settings::Settings;

pub struct Replays {
    folder: PathBuf,
}

impl Replays {
    /// Takes `--html` out of the settings if it names a folder: one that is there or ends in a slash or, where there
    /// may be several maps, any name that is not a page's.
    pub fn take_from(settings: &mut Settings, may_be_many: bool) -> Option<Self> {
        let folder = settings.flags.html.take_if(|path| {
            let is_a_page = path.is_file()
                || path
                    .extension()
                    .is_some_and(|extension| extension == "html");
            path.is_dir()
                || path.to_string_lossy().ends_with(['/', MAIN_SEPARATOR])
                || (may_be_many && !is_a_page && !path.exists())
        })?;
        settings.outputs = Arc::new(settings.outputs.without(Kind::Html));
        Some(Self { folder })
    }

    pub fn keep(
        &self,
        subject: &Subject<'_>,
        view: &View<'_>,
        options: &Options,
    ) -> Result<Outcome, Failure> {
        std::fs::create_dir_all(&self.folder).map_err(|cause| {
            Failure::Usage(format!(
                "cannot make the folder {}: {cause}",
                self.folder.display()
            ))
        })?;
        let page = Outputs::new(vec![(Kind::Html, self.folder.join(name_for(subject)))])?;
        page.draw(view, options)
    }
}

/// `levels--cave.tmx.html`, `game.ldtk--level-Cellar.html`
fn name_for(subject: &Subject<'_>) -> String {
    let mut parts: Vec<String> = Path::new(subject.file)
        .iter()
        .map(|part| part.to_string_lossy().into_owned())
        .collect();
    parts.retain(|part| part != "." && part != "/");
    parts.extend(
        subject
            .entry
            .settings
            .flags
            .level
            .iter()
            .map(|level| format!("level-{level}")),
    );
    parts.extend(subject.case.map(|case| format!("case-{case}")));
    let is_safe = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    let name = parts
        .join("--")
        .replace("..", "up")
        .replace(|c| !is_safe(c), "_");
    name + ".html"
}
