//! Where a file lies within a project or a repository.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// A path from a folder, however each is written, with `/` between folders. `None` if it lies outside.
pub fn within(path: &Path, folder: &Path) -> Option<String> {
    let whole = in_full(path)?;
    let rest = whole
        .strip_prefix(folder.join(".").canonicalize().ok()?)
        .ok()?;
    Some(with_slashes(rest))
}

/// With its folder's links followed, but not the file's own.
pub fn in_full(path: &Path) -> Option<PathBuf> {
    let folder = path.parent()?.join(".").canonicalize().ok()?;
    Some(folder.join(path.file_name()?))
}

pub fn with_slashes(path: &Path) -> String {
    let text = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    text.trim_start_matches("./").to_owned()
}

/// Each file of a name in a file's folder or above it, the nearest first, as a path from the working folder.
pub fn above(file: &Path, name: &str) -> Vec<PathBuf> {
    let (Some(whole), Ok(here)) = (in_full(file), Path::new(".").canonicalize()) else {
        return Vec::new();
    };
    let candidates = whole.ancestors().skip(1).map(|folder| folder.join(name));
    let from_here = |path: PathBuf| {
        let mut way_up = PathBuf::new();
        for folder in here.ancestors() {
            if let Ok(rest) = path.strip_prefix(folder) {
                return way_up.join(rest);
            }
            way_up.push(Component::ParentDir);
        }
        path
    };
    candidates
        .filter(|path| path.exists())
        .map(from_here)
        .collect()
}

/// A path from the root of the repository that holds it or, outside any, as it is.
pub fn in_repository(path: &Path) -> String {
    let marks = above(path, ".git");
    let from_root = marks.first().and_then(|mark| within(path, mark.parent()?));
    from_root.unwrap_or_else(|| with_slashes(path))
}
