//! What the library gives as data: cells, errors, explanations and inputs.

use std::error::Error as _;
use std::path::PathBuf;
use std::{fs, io};

use exeunt::judge::Judge;
use exeunt::read::{Format, MemoryFiles, Reader};
use exeunt::{Action, Cause, CellKind, Concern, Detail, ErrorKind, Goal, Map, Options, Pos, Tile};

use crate::program::run;

#[test]
fn a_reader_takes_every_file_from_memory_and_lists_them() {
    let names = ["key.tx", "objects.tmx", "rules.toml", "things.tsx"];
    let mut files = MemoryFiles::new();
    for name in names {
        files.insert(
            format!("nowhere/{name}"),
            fs::read(format!("tests/levels/{name}")).unwrap(),
        );
    }
    let reader = Reader::new().resolver(files).rules("nowhere/rules.toml");
    let mut loaded = reader.open("nowhere/objects.tmx").unwrap();
    let from_disk = Reader::new()
        .rules("tests/levels/rules.toml")
        .open("tests/levels/objects.tmx");
    assert_eq!(loaded.map, from_disk.unwrap().map);
    loaded.inputs.sort();
    assert_eq!(
        loaded.inputs,
        names.map(|name| PathBuf::from("nowhere").join(name))
    );
    assert_eq!(
        reader.open("examples/vault.txt").unwrap_err().kind(),
        ErrorKind::Io
    );
}

#[test]
fn an_error_has_a_kind_and_a_source() {
    let error = Reader::new().open("no-such-map.txt").unwrap_err();
    let source = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
    assert_eq!(
        (error.kind(), source.kind()),
        (ErrorKind::Io, io::ErrorKind::NotFound)
    );
    assert_eq!("@?^".parse::<Map>().unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn only_the_program_recommends_flags() {
    let cases = "tests/cases/judge/hdu1429-edges.in";
    let route = |grid: &str| exeunt::route(&grid.parse().unwrap(), &Options::new()).unwrap_err();
    let read = |reader: Reader| reader.open(cases).unwrap_err();
    for (error, kind, line, input) in [
        (
            route("..^"),
            ErrorKind::NoStart,
            "route -".to_owned(),
            "..^",
        ),
        (route("@.."), ErrorKind::NoGoal, "route -".to_owned(), "@.."),
        (
            read(Reader::new().format(Format::Judge(Judge::Hdu1429))),
            ErrorKind::CaseNeeded,
            format!("route {cases} --format hdu1429"),
            "",
        ),
    ] {
        assert_eq!(error.kind(), kind);
        assert!(!error.help().unwrap_or_default().contains("--"), "{error}");
        let ran = run(&line, input);
        assert!(
            ran.err
                .lines()
                .any(|line| line.contains("help") && line.contains("--")),
            "{}",
            ran.err
        );
    }
}

#[test]
fn cells_read_back_as_they_were_built() {
    let mut builder = Map::builder(3, 1, 1);
    builder.set([0, 0], Tile::person().count(7));
    builder.set([1, 0], Tile::gate().width(1.0).label("hall"));
    let map = builder.set([2, 0], Tile::exit().wait(2)).build().unwrap();
    let cells: Vec<_> = map.cells().collect();
    assert!(matches!(cells[0].kind(), CellKind::Person { count: 7, .. }) && cells[0].is_start());
    assert!(matches!(
        cells[1].kind(),
        CellKind::Gate {
            rate: Some(0.91),
            ..
        }
    ));
    assert!(matches!(cells[2].kind(), CellKind::Exit { wait: 2, .. }) && cells[2].is_exit());
    assert_eq!(
        (cells[1].label(), cells[1].pos()),
        (Some("hall"), Pos::from([1, 0]))
    );
    assert!(map.get([3, 0]).is_none());
}

#[test]
fn explanations_come_as_data() {
    let options = Options::new().goal(Goal::Exit);
    let route = exeunt::route(&"@A^#a".parse().unwrap(), &options).unwrap();
    let Some(Cause::DoorStaysShut {
        key, out_of_reach, ..
    }) = &route.obstacles[0].cause
    else {
        panic!("{route:?}");
    };
    assert_eq!(
        (key.as_str(), &out_of_reach[..]),
        ("a", &[Pos::from([4, 0])][..])
    );

    let map = Reader::new()
        .open("tests/cases/check/key-wasted-on-closet.toml")
        .unwrap()
        .map;
    let report = exeunt::check(&map, &options).unwrap();
    let Some(Detail::Softlock { events, .. }) = &report.findings[0].detail else {
        panic!("{report:?}");
    };
    let actions: Vec<Action> = events.iter().map(|event| event.action).collect();
    assert_eq!(actions, [Action::Takes, Action::Pays]);

    let mut hall = Map::builder(3, 1, 1);
    hall.set([0, 0], Tile::stairs(5))
        .set([1, 0], Tile::person())
        .set([2, 0], Tile::exit());
    let result = exeunt::evacuate(&hall.build().unwrap(), &options).unwrap();
    assert_eq!(result.audit[0].concern, Concern::StairsLeadNowhere);
    assert_eq!(result.audit[0].message, result.warnings[0]);
}

#[test]
fn a_tiled_object_needs_a_position_that_is_a_number() {
    for x in ["NaN", "inf", "-inf"] {
        let level = format!(
            r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
            <objectgroup><object type="Player" x="{x}" y="0"/></objectgroup></map>"#
        );
        let error = Reader::new()
            .read(level.as_bytes(), "level.tmx")
            .unwrap_err();
        assert_eq!(
            (error.kind(), error.line()),
            (ErrorKind::Invalid, Some(2)),
            "{error}"
        );
    }
}

#[test]
fn a_tile_is_read_from_the_fields_of_a_legend() {
    let tile = |json: &str| serde_json::from_str::<Tile>(json);
    assert_eq!(
        tile(r#"{"kind": "portal", "to": [3, 1]}"#).unwrap(),
        Tile::portal([3, 1])
    );
    assert_eq!(
        tile(r#"{"kind": "block", "on": {"kind": "ice"}}"#).unwrap(),
        Tile::block().on(Tile::ice())
    );
    assert_eq!(
        tile(r#"{"kind": "exit", "wait": 2}"#).unwrap(),
        Tile::exit().wait(2)
    );
    for (json, cause) in [
        (r#"{"kind": "wall", "to": [3, 1]}"#, "`to`"),
        (r#"{"kind": "portal", "to": "x"}"#, "a position"),
    ] {
        let error = tile(json).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_format_is_found_by_its_name() {
    for format in [
        Format::Grid,
        Format::Picture,
        Format::Dwg,
        Format::Judge(Judge::Swea2383),
    ] {
        assert_eq!(format.name().parse::<Format>().unwrap(), format);
    }
    let error = "bmp".parse::<Format>().unwrap_err();
    assert!(error.help().unwrap().contains("scenario"), "{error}");
}

#[test]
fn a_check_that_was_stopped_neither_passes_nor_fails() {
    let passes = |file: &str, options: Options| {
        let map = Reader::new()
            .open(format!("tests/cases/check/{file}.toml"))
            .unwrap()
            .map;
        exeunt::check(&map, &options).unwrap().passes(&[], &[])
    };
    assert_eq!(passes("sound", Options::new()), Some(true));
    assert_eq!(passes("wrong-door-first", Options::new()), Some(false));
    assert_eq!(passes("sound", Options::new().work_limit(0)), None);
}
