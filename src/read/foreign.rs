//! Names the format of a file that could not be read, if it is one that we know of.

use std::path::Path;

use super::source::Sources;
use super::text::sokoban;
use crate::base::{Error, ErrorKind, Format};

const EXPORT_A_GRID: &str =
    "export the level to Tiled, or as a text or CSV grid with rules for its glyphs";
const EXPORT_A_PLAN: &str = "export it as IFC, DXF, PDF or PNG";
const SAVE_AS_TEXT: &str = "save the scene as .tscn";

/// Extensions, what such a file is, and what to do.
const BY_EXTENSION: [(&[&str], &str, &str); 16] = [
    (&["scn"], "a binary Godot scene", SAVE_AS_TEXT),
    (
        &["tres", "res"],
        "a Godot resource",
        "open the scene that uses it",
    ),
    (
        &["tsx", "tsj", "tx", "tj"],
        "a Tiled tileset or template",
        "open the map that uses it",
    ),
    (&["tiled-project"], "a Tiled project", "open its maps"),
    (
        &["unity", "prefab", "asset"],
        "a Unity scene or asset",
        EXPORT_A_GRID,
    ),
    (&["umap", "uasset"], "an Unreal map or asset", EXPORT_A_GRID),
    (
        &["yy", "yyp", "gmx"],
        "a GameMaker room or project",
        EXPORT_A_GRID,
    ),
    (
        &["ogmo", "oel", "oep"],
        "an Ogmo Editor file",
        EXPORT_A_GRID,
    ),
    (
        &["rvdata2", "rvdata", "rxdata", "lmu"],
        "an RPG Maker map",
        EXPORT_A_GRID,
    ),
    (
        &["p8", "tic"],
        "a PICO-8 or TIC-80 cartridge",
        EXPORT_A_GRID,
    ),
    (
        &["ccl", "c2m"],
        "a Chip's Challenge level set",
        EXPORT_A_GRID,
    ),
    (
        &["slc"],
        "a Sokoban collection in XML",
        "save it as .sok or .xsb",
    ),
    (
        &[
            "lua", "gd", "js", "ts", "py", "rs", "c", "h", "cpp", "cs", "java", "go",
        ],
        "source code",
        "put each level's rows in a text or CSV file, and give rules for its glyphs",
    ),
    (&["xlsx", "xls", "ods"], "a spreadsheet", "save it as CSV"),
    (
        &["rvt", "skp", "pln", "dgn", "3dm", "nwd"],
        "a CAD program's own model",
        EXPORT_A_PLAN,
    ),
    (
        &["bmp", "gif", "tif", "tiff", "webp"],
        "a picture",
        "save it as PNG",
    ),
];

/// Texts that such a file has all of, and what it is.
const BY_CONTENT: [(&[&str], &str); 7] = [
    (&["\"ogmoVersion\""], "an Ogmo Editor level"),
    (&["\"tilesetId\"", "\"events\""], "an RPG Maker map"),
    (&["\"GMRoom\""], "a GameMaker room"),
    (&["%YAML", "unity3d.com"], "a Unity scene or asset"),
    (&["collisionlayers", "winconditions"], "a PuzzleScript game"),
    (&["pico-8 cartridge"], "a PICO-8 cartridge"),
    (&["<SokobanLevels"], "a Sokoban collection in XML"),
];

/// As [`BY_CONTENT`], for formats that are read under another extension.
const READ_OTHERWISE: [(&str, &str, Format); 5] = [
    ("[gd_scene", "a Godot scene", Format::Godot),
    ("\"jsonVersion\"", "an LDtk project", Format::Ldtk),
    ("[[floors]]", "a scenario", Format::Scenario),
    ("ISO-10303-21", "an IFC model", Format::Ifc),
    ("\"tilewidth\"", "a Tiled map", Format::Tiled),
];

/// So much of a file is looked at.
const HEAD_BYTES: usize = 1 << 20;

pub(super) fn named(path: &Path, bytes: &[u8], sources: &Sources<'_>) -> Option<Error> {
    let not_read = |what: &str, help: &str| {
        let message = format!("this is {what}, in a format that exeunt does not read");
        Some(Error::of_kind(ErrorKind::Unsupported, message).with_help(help))
    };
    let extension = path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    if let Some((_, what, help)) = BY_EXTENSION
        .iter()
        .find(|(known, ..)| known.contains(&&*extension))
    {
        return not_read(what, help);
    }
    let text = sources.decode(bytes).ok()?;
    let head = text[..text.floor_char_boundary(HEAD_BYTES)].to_lowercase();
    let has = |mark: &&str| head.contains(&mark.to_lowercase());
    if let Some((_, what)) = BY_CONTENT.iter().find(|(marks, _)| marks.iter().all(has)) {
        return not_read(what, EXPORT_A_GRID);
    }
    if Format::of(path) != Format::Grid {
        return None;
    }
    let (what, format) = match READ_OTHERWISE.iter().find(|(mark, ..)| has(mark)) {
        Some(&(_, what, format)) => (what, format),
        None if is_sokoban(&text, sources) => ("a Sokoban file", Format::Sokoban),
        None => return None,
    };
    Some(other_format(what, format))
}

pub(super) fn other_format(what: &str, format: Format) -> Error {
    let message = format!("this looks like {what}, not a plain grid");
    Error::of_kind(ErrorKind::OtherFormat(format), message)
        .with_help(format!("read it in the format {}", format.name()))
}

fn is_sokoban(text: &str, sources: &Sources<'_>) -> bool {
    let levels = sokoban::find_levels(text, sources).unwrap_or_default();
    let is_sound =
        |level: &std::ops::Range<usize>| sokoban::read(&text[level.clone()], text, sources).is_ok();
    text.contains('$') && levels.iter().take(3).any(is_sound)
}
