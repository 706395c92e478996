//! The workbench's page and its modules. They are the same for every map, and the script fills them in.

use maud::{DOCTYPE, PreEscaped, html};

use crate::render::page::script::{MODULES as VIEWER, modules};
use crate::render::page::{STYLE, viewer};

/// The modules import each other by their paths in the source tree, and are served under those.
const FOLDER: &str = "cli/workbench/script/";
const VIEWER_FOLDER: &str = "render/page/script/";

const MODULES: [(&str, &str); 17] = modules![
    "bench.js",
    "dom.js",
    "edits.js",
    "frame.js",
    "grid.js",
    "inspector.js",
    "kinds.js",
    "level.js",
    "main.js",
    "marks.js",
    "mends.js",
    "pixels.js",
    "plan.js",
    "plan_settings.js",
    "plan_tools.js",
    "targets.js",
    "tools.js"
];

pub fn module(path: &str) -> Option<&'static str> {
    let (modules, name) = match path.strip_prefix(FOLDER) {
        Some(name) => (&MODULES[..], name),
        None => (&VIEWER[..], path.strip_prefix(VIEWER_FOLDER)?),
    };
    let (_, source) = modules.iter().find(|(own, _)| *own == name)?;
    Some(source)
}

pub fn document() -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { "exeunt" }
                style { (PreEscaped(STYLE)) (PreEscaped(include_str!("workbench.css"))) }
                script type="module" src={ "script/" (FOLDER) "main.js" } {}
            }
            body {
                header {
                    div {
                        p #command {}
                        h1 #headline aria-live="polite" { "Reading" }
                    }
                    div #bar {}
                }
                main {
                    div #tools role="toolbar" aria-label="Tools" {}
                    p #hint aria-live="polite" {}
                    (viewer(html! {}))
                }
                aside {
                    div #alerts aria-live="polite" {}
                    div #maps {}
                    section #inspector aria-label="What is selected" {}
                    div #settings {}
                    div #answer {}
                }
            }
        }
    };
    page.into_string()
}
