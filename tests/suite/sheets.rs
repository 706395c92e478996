//! Plans on paper and on screen: DXF drawings, and pictures as PDF, SVG and JPEG.

use exeunt::read::{MemoryFiles, Reader};
use exeunt::{Concern, DrawingIssue, Evacuation, Map, WhyExit};

use crate::buildings::assert_ledger_adds_up;
use crate::drawing::verified;
use crate::program::run;

const CASES: &str = "tests/cases/buildings";
const LAYERS: &str = "layers = [{ name = 'WALL', kind = 'wall' }, { name = 'EXIT', kind = 'exit' }, { name = 'ROOM', kind = 'person', density = 1 }]";

fn open(scenario: &str, name: &str, file: impl Into<Vec<u8>>) -> exeunt::Result<Map> {
    let mut files = MemoryFiles::new();
    files.insert(name, file).insert("a.toml", scenario);
    Ok(Reader::new().resolver(files).open("a.toml")?.map)
}

fn dxf(entities: &[String]) -> String {
    format!(
        "0\nSECTION\n2\nHEADER\n9\n$INSUNITS\n70\n6\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n{}0\nENDSEC\n0\nEOF\n",
        entities.concat()
    )
}

fn polyline(layer: &str, points: &[[f64; 2]], is_closed: bool) -> String {
    let corners: String = points
        .iter()
        .map(|[x, y]| format!("10\n{x}\n20\n{y}\n"))
        .collect();
    format!(
        "0\nLWPOLYLINE\n8\n{layer}\n90\n{}\n70\n{}\n{corners}",
        points.len(),
        u8::from(is_closed)
    )
}

/// A room of 10 m by 10 m from `x` eastwards, with a gap of 1 m in its south wall.
fn room(x: f64) -> Vec<String> {
    let corners = [[x, 0.0], [x, 10.0], [x + 10.0, 10.0], [x + 10.0, 0.0]];
    let wall = [&[[x + 4.0, 0.0]], &corners[..], &[[x + 5.0, 0.0]]].concat();
    vec![
        polyline("WALL", &wall, false),
        polyline("ROOM", &corners, true),
    ]
}

fn drawn(entities: &[String], amendments: &str) -> Evacuation {
    let map = open(
        &format!("drawing = 'a.dxf'\n{LAYERS}\n{amendments}"),
        "a.dxf",
        dxf(entities),
    )
    .unwrap();
    assert_ledger_adds_up(&map);
    verified(&map)
}

fn door() -> String {
    polyline("EXIT", &[[4.0, 0.0], [5.0, 0.0]], false)
}

#[test]
fn arrows_signs_and_leaves_on_a_layer_of_exits_are_none_and_nothing_counts_twice() {
    let plain = drawn(&[room(0.0), vec![door()]].concat(), "");
    let clutter = vec![
        door(),
        door(),
        polyline("EXIT", &[[4.0, 0.0], [4.0, 1.0]], false),
        polyline("EXIT", &[[4.0, 4.0], [5.0, 4.0], [4.5, 3.0]], true),
        polyline(
            "EXIT",
            &[[8.0, 9.9], [8.4, 9.9], [8.4, 10.1], [8.0, 10.1]],
            true,
        ),
        polyline("EXIT", &[[7.0, 2.0], [7.0, 1.0], [6.5, 1.5]], false),
    ];
    let cluttered = drawn(&[room(0.0), room(0.0), clutter].concat(), "");
    assert_eq!(
        (cluttered.people, cluttered.time),
        (plain.people, plain.time)
    );
    let exits = cluttered.ledger[0]
        .doors
        .iter()
        .filter(|door| door.why == WhyExit::Layer);
    assert_eq!((exits.count(), cluttered.ledger[0].doors.len()), (1, 5));
}

#[test]
fn a_spline_is_where_its_curve_is_and_not_where_its_control_points_are() {
    // It reaches 4.5 m into the room, and its frame 9 m. Behind it are two thirds of 4.5 m by 8 m.
    let spline = "0\nSPLINE\n8\nWALL\n70\n8\n71\n2\n72\n6\n73\n3\n40\n0\n40\n0\n40\n0\n40\n1\n40\n1\n40\n1\n10\n1\n20\n10\n30\n0\n10\n5\n20\n1\n30\n0\n10\n9\n20\n10\n30\n0\n";
    let result = drawn(&[room(0.0), vec![door(), spline.to_owned()]].concat(), "");
    assert!(
        (23..=25).contains(&result.left_behind.unwrap()),
        "{:?}",
        result.left_behind
    );
    assert!(!result.why_trapped[0].contains("erase"));
}

#[test]
fn storeys_side_by_side_are_cropped_and_laid_over_each_other() {
    let gap_shut = polyline("WALL", &[[24.0, 0.0], [25.0, 0.0]], false);
    let floors = "[[floors]]\ncrop = [-1, -1, 12, 12]\nareas = [{ rect = [8, 8, 0.8, 1.5], kind = 'stairs' }]\n\
                  [[floors]]\nname = 'Upstairs'\ncrop = [19, -1, 12, 12]\nareas = [{ rect = [28, 8, 0.8, 1.5], kind = 'stairs' }]";
    let result = drawn(
        &[room(0.0), room(20.0), vec![door(), gap_shut]].concat(),
        floors,
    );
    assert_eq!((result.floors.len(), result.left_behind), (2, Some(0)));
    assert!(
        (196..=200).contains(&result.people) && (215..=230).contains(&result.time.unwrap()),
        "{:?}",
        result.time
    );
    assert!(result.floors[1].longest_walk.unwrap().point.unwrap()[0] >= 20.0);
}

#[test]
fn what_cannot_be_read_bears_on_the_time() {
    let result = verified(
        &Reader::new()
            .open(format!("{CASES}/object-aec-wall.dxf"))
            .unwrap()
            .map,
    );
    assert!(
        matches!(
            result.audit[0].concern,
            Concern::Drawing {
                issue: DrawingIssue::EntitiesNotRead,
                ..
            }
        ) && result.audit[0].bears_on_time
    );
}

#[test]
fn a_unit_is_told_by_the_doors_and_any_scale_can_be_given() {
    for (file, unit) in [
        ("cm-no-units", "cm"),
        ("metres-no-units", "m"),
        ("metres-says-mm", "m"),
    ] {
        let starter = run(&format!("evacuate {CASES}/dxf-{file}.dxf"), "").out;
        assert!(
            starter.contains(&format!("units = \"{unit}\"")),
            "{starter}"
        );
    }
    let in_cm = std::fs::read(format!("{CASES}/dxf-cm-no-units.dxf")).unwrap();
    let people = |line: &str| {
        verified(
            &open(
                &format!("drawing = 'a.dxf'\n{line}\n{LAYERS}"),
                "a.dxf",
                in_cm.clone(),
            )
            .unwrap(),
        )
        .people
    };
    assert!((99..=100).contains(&people("")) && (63..=64).contains(&people("scale = 0.008")));
}

/// The room above at 1:100, in millimetres from the top left of a sheet of 120 mm, with walls of a hairline.
const WALL: [[f64; 2]; 6] = [
    [50.0, 110.0],
    [10.0, 110.0],
    [10.0, 10.0],
    [110.0, 10.0],
    [110.0, 110.0],
    [60.0, 110.0],
];
/// At 254 dots an inch, a pixel is 0.1 mm on paper.
const MARKS: &str = "areas = [{ rect = [500, 1095, 100, 10], kind = 'exit' }, { rect = [150, 150, 900, 900], kind = 'person', count = 91 }]";

fn on_paper(name: &str, file: impl Into<Vec<u8>>, keys: &str) -> exeunt::Result<Map> {
    open(
        &format!(
            "moves = 8\ncell = 0.25\n[[floors]]\nimage = '{name}'\nscale = '1:100'\n{keys}\n{MARKS}"
        ),
        name,
        file,
    )
}

#[track_caller]
fn assert_is_the_room(map: exeunt::Result<Map>) {
    let result = verified(&map.unwrap());
    // 91 / (1.3 × 0.7), and a walk of half a metre.
    assert!(
        (99..=104).contains(&result.time.unwrap()) && result.audit.is_empty(),
        "{:?} {:?}",
        result.time,
        result.warnings
    );
}

#[test]
fn an_svg_keeps_its_thinnest_wall_and_reads_no_other_file() {
    let svg = |more: &str| {
        let points = WALL.map(|[x, y]| format!("{x},{y}")).join(" ");
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='120mm' height='120mm' viewBox='0 0 120 120'><polyline points='{points}' fill='none' stroke='black' stroke-width='0.02'/>{more}</svg>"
        )
    };
    assert_is_the_room(on_paper(
        "a.svg",
        svg("<text x='45' y='109'>A label across the door</text>"),
        "dpi = 254",
    ));
    let linked = on_paper(
        "a.svg",
        svg("<image href='walls.png' width='9' height='9'/>"),
        "dpi = 254",
    );
    assert!(linked.unwrap_err().message().contains("another file"));
    assert!(on_paper("a.svg", &svg("").as_bytes()[..150], "dpi = 254").is_err());
}

#[test]
fn a_pdf_is_read_by_its_page() {
    let points = |millimetres: f64| millimetres * 72.0 / 25.4;
    let strokes: Vec<String> = (0..)
        .zip(WALL)
        .map(|(index, [x, y])| {
            format!(
                "{} {} {}",
                points(x),
                points(120.0 - y),
                if index == 0 { "m" } else { "l" }
            )
        })
        .collect();
    let content = format!("0 w {} S", strokes.join(" "));
    let page = |more: &str| {
        format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {0} {0}] {more} >>",
            points(120.0)
        )
    };
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        "<< /Type /Pages /Kids [3 0 R 4 0 R] /Count 2 >>".to_owned(),
        page(""),
        page("/Contents 5 0 R"),
        format!(
            "<< /Length {} >>\nstream\n{content}\nendstream",
            content.len()
        ),
    ];
    let (mut pdf, mut table) = (
        "%PDF-1.4\n".to_owned(),
        "xref\n0 6\n0000000000 65535 f \n".to_owned(),
    );
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    pdf += &format!(
        "{table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n",
        pdf.len()
    );

    assert_is_the_room(on_paper("a.pdf", pdf.clone(), "dpi = 254\npage = 2"));
    for page in ["", "page = 0", "page = 3"] {
        assert!(
            on_paper("a.pdf", pdf.clone(), page)
                .unwrap_err()
                .message()
                .contains("2 pages")
        );
    }
    assert!(
        on_paper("a.pdf", &pdf.as_bytes()[..300], "page = 2")
            .unwrap_err()
            .message()
            .contains("cut short")
    );
}

#[test]
fn a_jpeg_is_read_the_way_up_that_it_is_shown() {
    // It is stored on its side, with the Exif tag that turns it back, and has 100 pixels of margin on its left.
    let jpeg = std::fs::read("tests/cases/plans/turned.jpg").unwrap();
    assert_is_the_room(on_paper(
        "a.jpg",
        jpeg.clone(),
        "dpi = 254\ncrop = [100, 0, 1200, 1200]",
    ));
    assert!(
        on_paper("a.jpg", jpeg.clone(), "")
            .unwrap_err()
            .message()
            .contains("`dpi`")
    );
    assert!(
        on_paper("a.jpg", &jpeg[..jpeg.len() / 2], "dpi = 254")
            .unwrap_err()
            .message()
            .contains("JPEG")
    );
}
