//! The viewer's script: modules that the workbench serves as they are, and that a replay page holds as one.

/// The name and the source of each module in the folder `script` beside the caller.
macro_rules! modules {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("script/", $name)))),*]
    };
}
#[cfg(feature = "cli")]
pub(crate) use modules;

/// Each comes after those that it imports.
pub(crate) const MODULES: [(&str, &str); 10] = modules![
    "data.js",
    "common.js",
    "view.js",
    "pointer.js",
    "overlay.js",
    "titles.js",
    "walk.js",
    "crowd.js",
    "player.js",
    "viewer.js"
];

/// A page is one file, so its modules share a scope, and need no imports. No two of them may declare the same name.
pub(super) fn joined() -> String {
    let sources = MODULES.map(|(_, source)| source);
    let mut script = String::from("\"use strict\";\n");
    for source in sources.into_iter().chain([include_str!("script/page.js")]) {
        let mut is_in_import = false;
        for line in source.lines() {
            if is_in_import || line.starts_with("import ") {
                is_in_import = !line.ends_with(';');
                continue;
            }
            script += line.strip_prefix("export ").unwrap_or(line);
            script.push('\n');
        }
    }
    script
}
