//! Grids, scenarios, pictures and judge inputs, as people really save them.

use std::path::Path;

use exeunt::judge::Judge;
use exeunt::read::{Format, Reader};
use exeunt::{Map, Options};

use crate::mutation::refusals;
use crate::random::seeds;

fn scenario(text: &str) -> exeunt::Result<Map> {
    Reader::new()
        .read(text.as_bytes(), "map.toml")
        .map(|loaded| loaded.map)
}

#[test]
fn a_value_of_the_wrong_type_is_named_briefly_and_in_plain_words() {
    let grid = "é.".repeat(5000);
    let error = scenario(&format!("floors = ['{grid}']")).unwrap_err();
    let message = error.message();
    assert!(message.len() < 250, "{message}");
    assert!(message.ends_with("é.\", expected a table"), "{message}");
    assert_eq!(
        scenario("floors = 3").unwrap_err().message(),
        "invalid type: integer `3`, expected a list"
    );
}

#[test]
fn a_grid_reads_the_same_however_it_is_saved() {
    let clean: Map = "#@a#\n#A^#".parse().unwrap();
    for text in [
        "\u{feff}#@a#\r\n#A^#\r\n",
        "#@a#\r#A^#",
        "\n\n  #@a#  \n  #A^#\t\n \n",
        "\t#@a#\n\t#A^",
        "# @ a #\n# A ^ #",
        "#,@,a,#,\n#,A,^,#,",
        " #;@;a;#\n #;A;^;#",
        "#\t@\ta\t#\n#\tA\t^\t#",
        "*@a*\n*A^*",
    ] {
        assert_eq!(text.parse::<Map>().unwrap(), clean, "{text:?}");
    }
    let utf16: Vec<u8> = "\u{feff}#@a#\r\n#A^#"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(Reader::new().read(&utf16, "map.txt").unwrap().map, clean);
}

#[test]
fn an_ambiguous_grid_is_refused_at_its_place() {
    for (text, cause, line, column) in [
        ("@..\n\n..^", "blank line", 2, 1),
        ("@...\n..\n...^", "2 cells long", 2, 3),
        ("####\r\n#@é#", "unknown glyph `é`", 2, 3),
        ("#,#,#\n#,,^", "unknown glyph `,`", 1, 2),
        ("#####\n#@.^#\n#####\nThe end", "not a row", 4, 1),
        ("", "empty", 1, 1),
    ] {
        let error = text.parse::<Map>().unwrap_err();
        assert!(
            error.message().contains(cause)
                && (error.line(), error.column()) == (Some(line), Some(column)),
            "{error}"
        );
    }
    assert!(
        Reader::new()
            .read(b"@.\xe9^", "map.txt")
            .unwrap_err()
            .message()
            .contains("UTF-8")
    );
}

#[test]
fn floors_lose_only_the_indent_that_they_share() {
    let map = scenario(
        "[legend]\n'=' = { kind = 'stairs' }\n[[floors]]\ngrid = '''\n  @.=\n'''\n[[floors]]\ngrid = '''\n    =^\n'''",
    )
    .unwrap();
    assert_eq!(
        exeunt::route(&map, &Options::new()).unwrap().time,
        Some(4.0)
    );
}

#[test]
fn a_faulty_scenario_is_refused_at_its_line() {
    for (head, cause, line) in [
        ("move = 8", "unknown field `move`, perhaps `moves`", 1),
        ("\nmoves = 6", "4 or 8", 2),
        ("speed = 0", "speed must be", 1),
        (
            "[legend]\nk = { kind = 'kye', name = 'a' }",
            "perhaps `key`",
            2,
        ),
        (
            "[legend.D]\nkind = 'door'\nneeds = 'a'\nspend = true",
            "perhaps `spends`",
            4,
        ),
        ("[legend]\nab = { kind = 'wall' }", "one character", 2),
        (
            "[legend]\n'~' = { kind = 'floor', cost = 1.5 }",
            "whole number",
            2,
        ),
        (
            "[legend]\n'^' = { kind = 'exit', rate = 0.1234 }",
            "three decimals",
            2,
        ),
        (
            "[legend]\n'^' = { kind = 'exit', width = 0.3 }",
            "above 0.30",
            2,
        ),
        (
            "[legend]\n'^' = { kind = 'exit', capacity = 2 }",
            "transit of at least 1",
            2,
        ),
        (
            "[legend]\n'^' = { kind = 'portal', to = '.' }",
            "more than once",
            2,
        ),
        (
            "[legend]\n'^' = { kind = 'portal', to = '@' }",
            "leads to the person",
            2,
        ),
        ("[[floors]]\ngrid = '''\n@..\n.?.\n'''", "unknown glyph", 4),
    ] {
        let error = scenario(&format!("{head}\n[[floors]]\ngrid = '@..^'")).unwrap_err();
        assert!(
            error.message().contains(cause) && error.line() == Some(line),
            "{error}"
        );
    }
}

#[test]
fn widths_become_rates_by_decimal_arithmetic() {
    for (kind, width, rate) in [
        ("exit", 1.0, 0.91),
        ("gate", 0.914, 0.798),
        ("stairs", 1.118, 0.826),
        ("gate", 2.3, 2.6),
    ] {
        let with = |field: String| {
            scenario(&format!(
                "[legend]\n'$' = {{ kind = '{kind}', {field} }}\n[[floors]]\ngrid = '@$'"
            ))
            .unwrap()
        };
        assert_eq!(
            with(format!("width = {width}")),
            with(format!("rate = {rate}"))
        );
    }
}

#[test]
fn a_moving_ai_map_has_diagonals_that_cut_no_corner() {
    let mut map = Reader::new()
        .read(
            b"type octile\r\nheight 3\r\nwidth 3\r\nmap\r\n.T.\r\n...\r\n...\r\n",
            "a.map",
        )
        .unwrap()
        .map;
    map.set_start([0, 0]).unwrap();
    map.set_exit([2, 2]).unwrap();
    assert_eq!(
        exeunt::route(&map, &Options::new()).unwrap().time,
        Some(2.0 + 2f64.sqrt())
    );
}

#[test]
fn white_space_in_judge_inputs_is_free() {
    let answer = |judge, text: &str| {
        exeunt::judge::answer(judge, text.as_bytes(), &Options::new()).map(Result::unwrap)
    };
    assert_eq!(
        answer(Judge::Hdu1429, "2\n2\t9 @. .^ 1 2 9\n@ ^\u{a0}").unwrap(),
        "2\n1\n"
    );
    assert_eq!(
        answer(Judge::Swea2383, "1 2\t1  0\r\n0 02").unwrap(),
        "#1 5\n"
    );
    for (judge, text) in [
        (Judge::Hdu1429, " \n"),
        (Judge::Hdu1429, "1 2 9\n@.^"),
        (Judge::Hdu1429, "1 2 9\n.^"),
        (Judge::Boj1194, "1 2\n01\n1 2\n01"),
        (Judge::Swea2383, "2 1 0"),
        (Judge::Swea2383, "1 2 0 0 1,0 2"),
    ] {
        assert!(answer(judge, text).unwrap_err().line().is_some(), "{text}");
    }
}

/// A white picture with a one-pixel diagonal in mid grey, and a small sealed box.
fn picture(rules: &str) -> exeunt::Result<Map> {
    let is_dark = |x: usize, y: usize| {
        x + y == 99
            || ((10..=30).contains(&x) && (10..=30).contains(&y) && (x % 20 == 10 || y % 20 == 10))
    };
    let pixels: Vec<u8> = (0..100 * 100)
        .map(|index| {
            if is_dark(index % 100, index / 100) {
                150
            } else {
                255
            }
        })
        .collect();
    let folder = tempfile::tempdir().unwrap();
    let file = std::fs::File::create(folder.path().join("plan.png")).unwrap();
    png::Encoder::new(file, 100, 100)
        .write_header()
        .unwrap()
        .write_image_data(&pixels)
        .unwrap();
    std::fs::write(
        folder.path().join("plan.toml"),
        format!("moves = 8\ncell = 0.35\n[[floors]]\nscale = 0.05\n{rules}"),
    )
    .unwrap();
    Reader::new()
        .rules(folder.path().join("plan.toml"))
        .open(folder.path().join("plan.png"))
        .map(|loaded| loaded.map)
}

#[test]
fn a_thin_wall_survives_coarse_cells_until_it_is_erased() {
    let areas = "areas = [{ rect = [0, 0, 40, 40], kind = 'person', count = 70 }, { rect = [90, 90, 10, 10], kind = 'exit' }]";
    let evacuate =
        |rules: &str| exeunt::evacuate(&picture(rules).unwrap(), &Options::new()).unwrap();
    assert_eq!((evacuate(areas).people, evacuate(areas).time), (70, None));
    // Nobody was put inside the box.
    assert_eq!(
        evacuate(&format!("erase = [[40, 40, 20, 20]]\n{areas}")).status,
        exeunt::Status::Optimal
    );
    assert_eq!(
        evacuate("areas = [{ rect = [70, 70, 14, 14], kind = 'person', density = 10 }]").people,
        5
    );
    assert!(picture("offset = [70, 0]").unwrap().is_wall([9, 0]));
    assert!(
        picture("erase = [[90, 90, 20, 5]]")
            .unwrap_err()
            .message()
            .contains("leaves the image")
    );
}

#[test]
fn damaged_files_never_make_a_reader_panic() {
    let judge = |judge| Reader::new().format(Format::Judge(judge)).case(1);
    for (reader, file) in [
        (Reader::new(), "examples/vault.txt"),
        (Reader::new(), "tests/cases/evacuate/mixed-1.toml"),
        (Reader::new(), "tests/cases/route/mixed-2.toml"),
        (Reader::new(), "examples/crypt.tmx"),
        (
            Reader::new().rules("tests/levels/rules.toml"),
            "tests/levels/objects.tmx",
        ),
        (
            Reader::new().rules("tests/levels/rules.toml"),
            "tests/levels/world.ldtk",
        ),
        (judge(Judge::Hdu1429), "tests/cases/judge/hdu1429-edges.in"),
        (
            judge(Judge::Swea2383),
            "tests/cases/judge/swea2383-edges.in",
        ),
    ] {
        assert!(
            refusals(&reader, Path::new(file), seeds(300).end) > 30,
            "{file}"
        );
    }
}
