//! Text and CSV grids with a game's own glyphs, and files in formats that are not read.

use exeunt::read::{Format, Reader};
use exeunt::{ErrorKind, Unclear};

use crate::drawn::*;

const NUMBERS: &str = "{ value = [0, -1], kind = 'floor' }, { value = 1, kind = 'wall' }, { value = 2, kind = 'person' }, { value = 13, kind = 'exit' }";
const GLYPHS: &str = "{ tile = ' ', kind = 'floor' }, { tile = '*', kind = 'wall' }, { tile = 'P', kind = 'person' }, { tile = [',', '?'], kind = 'exit' }";

#[test]
fn numbers_read_the_same_however_they_are_parted() {
    let clean = "2,1,13\n0,-1,0\n";
    for text in [
        clean.to_owned(),
        clean.replace(',', ";"),
        clean.replace(',', "\t"),
        clean.replace(',', "  "),
        clean.replace(',', ".0,"),
        clean.replace(',', ", "),
        clean.replace('\n', ",\r\n"),
        format!("\u{feff}\n{clean}\n\n"),
        "\"2\",\"1\",\"13\"\n\"0\",\"-1\",\"0\"".to_owned(),
    ] {
        let map = open(&[("a.csv", &text)], NUMBERS);
        assert_eq!(
            (rows(&map), doubts(&map)),
            (vec!["@#^".to_owned(), "...".to_owned()], vec![]),
            "{text:?}"
        );
    }
}

#[test]
fn a_glyph_means_only_what_a_rule_says() {
    let map = open(&[("a.txt", "P ,*\n ,**\n")], GLYPHS);
    assert_eq!(
        (rows(&map), doubts(&map)),
        (vec!["@.^#".to_owned(), ".^##".to_owned()], vec![])
    );
    let map = open(&[("a.txt", "***\nPe?\n")], GLYPHS);
    let doubt = &map.doubts()[0];
    assert_eq!(
        (doubt.cause, doubt.location.line),
        (Unclear::Terrain, Some(2))
    );
    assert_eq!(
        doubt.rule.as_deref(),
        Some(r#"{ tile = "e", kind = "ignore" }"#)
    );
}

#[test]
fn a_plain_grid_stays_plain_beside_the_rules_for_other_levels() {
    assert_eq!(
        time(&open(
            &[("a.txt", "a.@A^")],
            "{ tile = 'Wall', kind = 'wall' }"
        )),
        Some(6.0)
    );
}

#[test]
fn another_format_is_told_by_its_name() {
    let refusal = |file: &str, text: &str| Reader::new().read(text.as_bytes(), file).unwrap_err();
    for (file, text, name) in [
        ("a.unity", "%YAML 1.1\n\n--- !u!29 &1", "Unity"),
        ("a.scn", "RSRC\0\0", "binary Godot scene"),
        ("levels.lua", "return {\n\n}", "source code"),
        ("a.json", r#"{"ogmoVersion": "3.4.0"}"#, "Ogmo"),
        (
            "a.txt",
            "title Crates\n\nCOLLISIONLAYERS\n\nWINCONDITIONS\n",
            "PuzzleScript",
        ),
    ] {
        let error = refusal(file, text);
        assert!(
            error.kind() == ErrorKind::Unsupported && error.message().contains(name),
            "{error}"
        );
    }
    for (text, format) in [
        ("Level 1\n\n#####\n#@$.#\n#####\n", Format::Sokoban),
        ("1\n\n#####\n#@$.#\n#####\n", Format::Sokoban),
        ("[gd_scene format=3]\n\n[node]", Format::Godot),
    ] {
        assert_eq!(
            refusal("set.txt", text).kind(),
            ErrorKind::OtherFormat(format)
        );
    }
}
