//! Buildings from IFC, DXF and DWG.

use std::io::{Cursor, Write};
use std::path::Path;

use exeunt::read::{MemoryFiles, Reader};
use exeunt::{Concern, DrawingIssue, Element, ElementKind, ErrorKind, Evacuation, Map, Options};

use crate::drawing::verified;
use crate::mutation::refusals;
use crate::program::{rows, run, run_in};
use crate::third_party::data;

const SCHOOL: &str = include_str!("../../examples/drawings/school.ifc");
const HALL: &str = include_str!("../../examples/drawings/hall.dxf");
const HALL_SCENARIO: &str = include_str!("../../examples/drawings/hall.toml");

fn read(bytes: impl AsRef<[u8]>, name: &str) -> exeunt::Result<Map> {
    Ok(Reader::new().density(0.4).read(bytes.as_ref(), name)?.map)
}

fn with_scenario(scenario: &str, name: &str, bytes: impl Into<Vec<u8>>) -> exeunt::Result<Map> {
    let mut files = MemoryFiles::new();
    files.insert(name, bytes).insert("scenario.toml", scenario);
    Ok(Reader::new().resolver(files).open("scenario.toml")?.map)
}

fn amended_school(amendments: &str) -> exeunt::Result<Map> {
    with_scenario(
        &format!("drawing = 'school.ifc'\n{amendments}"),
        "school.ifc",
        SCHOOL,
    )
}

fn changed(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old}");
    text.replacen(old, new, 1)
}

fn school_with(records: &str) -> String {
    changed(
        SCHOOL,
        "ENDSEC;\nEND-ISO",
        &format!("{records}\nENDSEC;\nEND-ISO"),
    )
}

fn of_kind(map: &Map, kind: ElementKind) -> Vec<&Element> {
    map.elements()
        .iter()
        .filter(|element| element.kind == kind)
        .collect()
}

fn names(map: &Map, kind: ElementKind) -> Vec<&str> {
    of_kind(map, kind)
        .iter()
        .map(|element| element.name.as_str())
        .collect()
}

fn issues(result: &Evacuation) -> Vec<(DrawingIssue, &str)> {
    let mut issues = Vec::new();
    for warning in &result.audit {
        if let Concern::Drawing { issue, name, .. } = &warning.concern {
            issues.push((*issue, name.as_str()));
        }
    }
    issues
}

fn zipped(name: &str, content: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default())
        .unwrap();
    zip.write_all(content).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_model_evacuates_with_a_density_alone() {
    let map = read(SCHOOL, "school.ifc").unwrap();
    assert_eq!((map.moves(), map.cell_size(), map.speed()), (8, 0.25, 1.19));
    assert_eq!(names(&map, ElementKind::Storey), ["Ground", "First"]);
    assert_eq!(names(&map, ElementKind::Exit), ["Main", "Yard"]);
    assert_eq!(of_kind(&map, ElementKind::Door).len(), 6);
    let result = verified(&map);
    let rooms = of_kind(&map, ElementKind::Room);
    assert_eq!(
        result.people,
        rooms.iter().map(|room| room.people.unwrap()).sum::<u64>()
    );
    for room in rooms.iter().filter(|room| room.name.ends_with("Classroom")) {
        assert!(
            (room.people.unwrap() as f64 - 0.4 * room.square_metres.unwrap()).abs() <= 1.0,
            "{room:?}"
        );
    }
    assert_eq!((result.left_behind, issues(&result)), (Some(0), vec![]));
    let main = result
        .places
        .iter()
        .find(|place| place.name.contains("Main"))
        .unwrap();
    assert_eq!(main.global_id.as_deref(), Some("0exeuntExample00000031"));
}

#[test]
fn the_time_does_not_depend_on_where_the_building_stands_or_which_way_it_faces() {
    let plain = verified(&read(SCHOOL, "school.ifc").unwrap());
    for (origin, direction) in [
        ("612345.6,5654321.7,0.", "10.,0.,0."),
        ("100.,200.,0.", "0.,1.,0."),
        ("-7.,3.,0.", "3.,2.,0."),
    ] {
        let moved = changed(
            &changed(SCHOOL, "100.,200.,0.", origin),
            "((10.,0.,0.))",
            &format!("(({direction}))"),
        );
        let result = verified(&read(moved, "school.ifc").unwrap());
        assert!(
            result.people.abs_diff(plain.people) <= 4,
            "{direction}: {}",
            result.people
        );
        assert!(
            result.time.unwrap().abs_diff(plain.time.unwrap()) <= 5,
            "{direction}: {:?}",
            result.time
        );
        assert_eq!((result.left_behind, issues(&result)), (Some(0), vec![]));
    }
}

#[test]
fn a_scenario_amends_rooms_and_doors() {
    let map = amended_school("rooms = [{ name = 'classroom', count = 10, delay = 60 }, { name = '*', count = 0 }]\ndoors = [{ name = 'Yard', exit = false }, { name = 'Main', width = 0.8 }]").unwrap();
    assert_eq!(names(&map, ElementKind::Exit), ["Main"]);
    let result = verified(&map);
    assert_eq!((result.people, result.delay), (50, Some(60)));
    // The main door now passes 1.3 × (0.8 − 0.3) people a second.
    assert!(result.time.unwrap() >= 60 + 76, "{:?}", result.time);

    let misspelt =
        amended_school("density = 0.1\nrooms = [{ name = 'Clasroom', count = 10 }]").unwrap_err();
    assert!(
        misspelt.message().contains("`Clasroom` matches no room"),
        "{misspelt}"
    );
    let partial = verified(&amended_school("rooms = [{ name = '1.?', count = 3 }]").unwrap());
    assert_eq!(partial.people, 12);
    assert!(issues(&partial).contains(&(DrawingIssue::RoomWithoutFigure, "0.1 Staff room")));
}

#[test]
fn a_door_is_closed_by_its_global_id() {
    let time = |flags: &str| {
        run(
            &format!("evacuate examples/drawings/school.ifc --density 0.4 --quiet {flags}"),
            "",
        )
        .out
        .trim()
        .parse::<u32>()
        .unwrap()
    };
    assert!(time("--close 0exeuntExample00000031") > time(""));
}

#[test]
fn what_cannot_be_read_or_is_in_doubt_goes_into_the_audit() {
    let internal = school_with(
        "#900=IFCPROPERTYSINGLEVALUE('IsExternal',$,IFCBOOLEAN(.F.),$);\n#901=IFCPROPERTYSET('0exeuntExample00000901',$,'Pset_DoorCommon',$,(#900));\n#902=IFCRELDEFINESBYPROPERTIES('0exeuntExample00000902',$,$,$,(#194),#901);",
    );
    let external = internal
        .replace(".F.", ".T.")
        .replace("(#194),#901", "(#122),#901");
    for (model, issue, name) in [
        (
            school_with(
                "#900=IFCDOOR('0exeuntExample00000900',$,'Ghost',$,$,$,$,$,2.1,0.9,$,$,$);",
            ),
            DrawingIssue::NoGeometry,
            "Ghost",
        ),
        (internal, DrawingIssue::DoorLeadsOutside, "Yard"),
        (external, DrawingIssue::DoorIsIndoors, "D0.1"),
        (
            changed(SCHOOL, "#180,$,2.1,1.8", "#180,$,2.1,1.1"),
            DrawingIssue::DoorWidthDiffers,
            "Main",
        ),
    ] {
        assert_eq!(
            issues(&verified(&read(model, "school.ifc").unwrap())),
            [(issue, name)]
        );
    }
}

#[test]
fn a_cut_or_damaged_file_is_an_error_and_never_a_smaller_building() {
    for share in [0, 1, 3, 5, 8, 9] {
        assert!(
            read(&SCHOOL[..SCHOOL.len() * share / 10], "school.ifc").is_err(),
            "{share}"
        );
        assert!(
            with_scenario(HALL_SCENARIO, "hall.dxf", &HALL[..HALL.len() * share / 10]).is_err(),
            "{share}"
        );
    }
    let lines: Vec<&str> = SCHOOL.lines().collect();
    let holed = [&lines[..140], &lines[150..]].concat().join("\n");
    assert!(
        read(holed, "school.ifc")
            .unwrap_err()
            .message()
            .contains("damaged")
    );
    let zip = zipped("school.ifc", SCHOOL.as_bytes());
    assert!(read(&zip[..zip.len() - 30], "school.ifczip").is_err());
    assert!(read(zipped("notes.txt", b"hello"), "school.ifczip").is_err());

    let reader = Reader::new().density(0.1);
    assert!(refusals(&reader, Path::new("examples/drawings/school.ifc"), 25) > 0);
    assert!(
        refusals(
            &reader.rules("examples/drawings/hall.toml"),
            Path::new("examples/drawings/hall.dxf"),
            25
        ) > 0
    );
}

#[test]
fn a_zip_holds_the_same_building_and_is_refused_by_its_size_before_it_is_unpacked() {
    let plain = read(SCHOOL, "school.ifc").unwrap();
    let packed = read(zipped("School.IFC", SCHOOL.as_bytes()), "school.ifczip").unwrap();
    assert_eq!(plain.elements(), packed.elements());

    // The size in the zip's directory.
    let mut bomb = zipped("school.ifc", SCHOOL.as_bytes());
    let entry = bomb
        .windows(4)
        .rposition(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    bomb[entry + 24..entry + 28].copy_from_slice(&4_000_000_000_u32.to_le_bytes());
    assert_eq!(
        read(bomb, "school.ifczip").unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn a_drawing_with_layers_of_its_own_prints_a_scenario_that_works() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hall.dxf"), HALL).unwrap();
    let first = run_in(folder.path(), "evacuate hall.dxf", "");
    assert_eq!(first.code, 2);
    let scenario = first.out.lines().map(|line| {
        if line.contains("SEATING") {
            line.replace("\"ignore\"", "\"person\"")
        } else {
            line.to_owned()
        }
    });
    std::fs::write(
        folder.path().join("hall.toml"),
        scenario.collect::<Vec<_>>().join("\n"),
    )
    .unwrap();
    let second = run_in(folder.path(), "evacuate hall.toml --density 1 --json", "");
    assert_eq!(
        (second.code, &second.json()["left_behind"]),
        (0, &serde_json::json!(0)),
        "{}",
        second.err
    );
}

#[test]
fn padded_lines_are_read_and_an_error_does_not_quote_the_whole_file() {
    let hall =
        |line_end: &str| with_scenario(HALL_SCENARIO, "hall.dxf", HALL.replace('\n', line_end));
    assert_eq!(
        verified(&hall("   \r\n").unwrap()),
        verified(&hall("\n").unwrap())
    );
    let error = hall("\r").unwrap_err();
    assert!(
        error.message().contains("line 1") && error.message().len() < 250,
        "{error}"
    );
}

#[test]
fn units_that_make_a_building_absurd_are_questioned() {
    let in_metres = changed(HALL, "$INSUNITS\n 70\n4", "$INSUNITS\n 70\n6");
    let error = with_scenario(HALL_SCENARIO, "hall.dxf", in_metres.clone()).unwrap_err();
    assert!(error.to_string().contains("units"), "{error}");
    let corrected = with_scenario(
        &format!("units = 'mm'\n{HALL_SCENARIO}"),
        "hall.dxf",
        in_metres,
    )
    .unwrap();
    let plain = with_scenario(HALL_SCENARIO, "hall.dxf", HALL).unwrap();
    assert_eq!(verified(&corrected), verified(&plain));
}

#[test]
fn a_dwg_gives_the_answer_of_its_dxf() {
    let document = acadrust::DxfReader::from_file("examples/drawings/hall.dxf")
        .unwrap()
        .read()
        .unwrap();
    let mut dwg = Cursor::new(Vec::new());
    acadrust::DwgWriter::write_to_writer(&mut dwg, &document).unwrap();
    let from_dwg = with_scenario(
        &HALL_SCENARIO.replace(".dxf", ".dwg"),
        "hall.dwg",
        dwg.into_inner(),
    )
    .unwrap();
    let from_dxf = with_scenario(HALL_SCENARIO, "hall.dxf", HALL).unwrap();
    let [from_dwg, from_dxf] =
        [from_dwg, from_dxf].map(|map| exeunt::evacuate(&map, &Options::new()).unwrap());
    assert_eq!(
        (from_dwg.people, from_dwg.time),
        (from_dxf.people, from_dxf.time)
    );
}

#[test]
#[ignore = "needs EXEUNT_DATA"]
fn real_models_have_the_storeys_rooms_doors_and_flights_that_ifcopenshell_finds() {
    for row in rows(data("drawings/facts.tsv")) {
        let map = Reader::new()
            .density(0.1)
            .open(data("drawings").join(&row[0]))
            .unwrap()
            .map;
        let count = |kind| of_kind(&map, kind).len();
        assert_eq!(
            (
                count(ElementKind::Storey).to_string(),
                count(ElementKind::Room).to_string()
            ),
            (row[2].clone(), row[3].clone())
        );
        assert_eq!(
            (count(ElementKind::Door) + count(ElementKind::Exit)).to_string(),
            row[5]
        );
        for (floor, fact) in (0..).zip(row[4].split("; ")) {
            let (name, figures) = fact.split_once('=').unwrap();
            let stated: f64 = figures.split(' ').next().unwrap().parse().unwrap();
            let rooms = of_kind(&map, ElementKind::Room);
            let area: f64 = rooms
                .iter()
                .filter(|room| room.floor == floor)
                .map(|room| room.square_metres.unwrap())
                .sum();
            assert_eq!(map.floor_name(floor), Some(name));
            assert!((area / stated - 1.0).abs() < 0.01, "{fact}: {area}");
        }
        let size = |flight: &&Element| {
            let sizes = [flight.width, flight.length, flight.height]
                .map(|metres| format!("{:.2}", metres.unwrap()));
            sizes.join("x")
        };
        let mut flights: Vec<String> = of_kind(&map, ElementKind::Flight)
            .iter()
            .map(size)
            .collect();
        let mut stated: Vec<&str> = row[10].split(' ').collect();
        flights.sort();
        stated.sort_unstable();
        assert_eq!(flights, stated);
    }
}

#[test]
#[ignore = "needs EXEUNT_DATA"]
fn real_drawings_evacuate_with_a_density_alone() {
    for name in [
        "duplex.ifc",
        "FM_ARC_DigitalHub.ifczip",
        "ISO-Bottleneck.dxf",
        "ISO-Office.dxf",
        "gallery.dxf",
    ] {
        let result = verified(
            &Reader::new()
                .density(0.1)
                .open(data("drawings").join(name))
                .unwrap()
                .map,
        );
        assert!(
            result.people > 10 && result.left_behind == Some(0),
            "{name}"
        );
    }
    let inches = run_in(
        &data("drawings"),
        "evacuate floorplan.dxf --density 0.1",
        "",
    );
    assert!(
        inches.code == 2 && inches.out.contains("units = \"in\""),
        "{}",
        inches.out
    );
}

#[test]
fn blocks_that_multiply_are_refused_before_they_are_written_out() {
    for file in ["nested-blocks", "huge-array"] {
        let error = Reader::new()
            .open(format!("tests/cases/hard/{file}.dxf"))
            .unwrap_err();
        assert!(
            error.message().contains("limit of 5,000,000 entities"),
            "{error}"
        );
    }
}

#[test]
fn a_limit_ends_the_reading_within_one_element() {
    let ran = crate::program::run(
        "show tests/cases/hard/nested-booleans.ifc --time-limit 0.1",
        "",
    );
    assert!(
        ran.code == 3 && ran.err.contains("the time limit"),
        "{}",
        ran.err
    );
}

#[test]
fn a_starter_is_toml_whatever_a_layer_is_named() {
    let drawing = std::fs::read_to_string("examples/drawings/hall.dxf").unwrap();
    let odd = drawing.replace("WALL", "WALL\u{1}\u{9b}\u{202e}'\"\\");
    assert_ne!(odd, drawing);
    let starter = Reader::new()
        .starter_rules(odd.as_bytes(), "hall.dxf")
        .unwrap();
    assert!(
        starter.parse::<toml::Table>().is_ok()
            && !starter.contains(['\u{1}', '\u{9b}', '\u{202e}']),
        "{starter}"
    );
}

#[test]
fn global_ids_that_differ_only_in_case_are_two_things() {
    let model = changed(SCHOOL, "0exeuntExample00000014", "0exeuntExample0000001a");
    let model = changed(&model, "0exeuntExample00000019", "0exeuntExample0000001A");
    let scenario = "drawing = 'school.ifc'\ndensity = 0.4\nrooms = [{ name = '0exeuntExample0000001a', count = 1 }]";
    let map = with_scenario(scenario, "school.ifc", model).unwrap();
    let people_in = |id: &str| {
        map.elements()
            .iter()
            .find(|room| room.global_id == id)
            .unwrap()
            .people
    };
    assert_eq!(people_in("0exeuntExample0000001a"), Some(1));
    assert_eq!(people_in("0exeuntExample0000001A"), Some(22));
}

#[test]
fn a_density_that_fills_no_floor_is_not_asked_for_again() {
    let scenario =
        "drawing = 'hall.dxf'\ndensity = 0.1\nlayers = [{ name = 'A-WALL', kind = 'wall' }]";
    let map = with_scenario(scenario, "hall.dxf", HALL).unwrap();
    let error = exeunt::evacuate(&map, &Options::new()).unwrap_err();
    assert!(error.kind() == ErrorKind::NoStart && error.help().unwrap().contains("mark a crowd"));
}

#[test]
fn an_entry_settles_the_warning_about_a_hatch() {
    let model = std::fs::read("tests/cases/buildings/hatch-exit.ifc").unwrap();
    let warnings_with = |doors: &str| {
        let scenario = format!("drawing = 'm.ifc'\ndensity = 0.5\ndoors = [{doors}]");
        let audit = verified(&with_scenario(&scenario, "m.ifc", model.clone()).unwrap()).audit;
        let names = audit
            .into_iter()
            .filter_map(|warning| match warning.concern {
                Concern::Drawing {
                    issue: DrawingIssue::DoorIsNoExit,
                    global_id,
                    ..
                } => global_id,
                _ => None,
            });
        Vec::from_iter(names)
    };
    let hatch = warnings_with("").remove(0);
    assert!(warnings_with(&format!("{{ name = '{hatch}', exit = false }}")).is_empty());
}
