//! Sokoban files, and `--case all`.

use exeunt::read::Reader;
use exeunt::render::View;

use crate::mutation::refusals;
use crate::program::run;

const LEVEL: &str = "  ####\n###  #\n#@$ .#\n# *  #\n######\n";

fn shown(text: &str) -> String {
    let loaded = Reader::new().read(text.as_bytes(), "level.sok");
    View::new(&loaded.unwrap_or_else(|error| panic!("{error}")).map).text()
}

#[test]
fn a_level_reads_the_same_however_it_is_kept() {
    let variants = [
        format!("; A title\n\n{LEVEL}\n; The end"),
        format!("#12\n{LEVEL}Title: Twelve\nAuthor: Nobody\n"),
        format!("##########\n\n{LEVEL}Comment:\n#####\n#@$.#\n#####\nComment-End:\n"),
        format!("\u{feff}{}", LEVEL.replace('\n', " \r\n")),
        format!("{LEVEL}Solution\nRR\n--------\n"),
        LEVEL.replace(' ', "-"),
        LEVEL.replace(' ', "_"),
        LEVEL.replace(' ', "\u{a0}"),
        LEVEL.replace('@', "p").replace('$', "b").replace('*', "B"),
        LEVEL
            .lines()
            .map(|row| format!("\t{row} ; a note\n"))
            .collect::<Vec<_>>()
            .concat(),
        "2-4#|3#2-#|#@$-.#|#-*2-#|3(2#)".to_owned(),
        "2-4#|3#2-#|\n#@$-.#|#-*2-#|6#|".to_owned(),
    ];
    for variant in variants {
        assert_eq!(shown(&variant), shown(LEVEL), "{variant}");
    }
}

#[test]
fn a_damaged_level_names_its_fault() {
    let faults = [
        (LEVEL.replace("$ ", "$x"), "unknown glyph `x`"),
        (LEVEL.replace("$ ", "$\t"), "a tab"),
        (LEVEL.replace('@', " "), "0 players"),
        (LEVEL.repeat(2), "2 players"),
        (LEVEL.replace("######\n", ""), "open at"),
        (LEVEL.replace("######", "2(3#"), "not closed"),
        (LEVEL.replace("######", "99999999999999999999999#"), "limit"),
        ("Only words.".to_owned(), "no Sokoban level"),
    ];
    for (text, fault) in faults {
        let error = Reader::new()
            .read(text.as_bytes(), "level.xsb")
            .unwrap_err();
        assert!(error.message().contains(fault), "{error}");
    }
    assert!(
        refusals(
            &Reader::new().case(2),
            "examples/warehouse.xsb".as_ref(),
            500
        ) > 0
    );
}

#[test]
fn every_case_is_answered_in_order_on_any_number_of_threads() {
    let levels = format!("{LEVEL}\n#####\n#@$.#\n#####\n\n#####\n#@.$#\n#####\n");
    for threads in [1, 3] {
        let ran = run(
            &format!("route - --format xsb --case all --quiet --threads {threads}"),
            &levels,
        );
        assert_eq!((ran.code, &*ran.out), (1, "2\n1\n-1\n"));
    }
    let lines = run("route - --format xsb --case all --json", &levels).out;
    let second: serde_json::Value = serde_json::from_str(lines.lines().nth(1).unwrap()).unwrap();
    assert_eq!(
        (second["case"].as_u64(), second["lurd"].as_str()),
        (Some(2), Some("R"))
    );
    let checked = run("check - --format xsb --case all --allow softlock", &levels);
    assert!(
        checked.out.contains("case 3: Cannot be won")
            && checked
                .out
                .ends_with("3 maps checked: 2 passed, 1 failed.\n"),
        "{}",
        checked.out
    );
}

#[test]
fn a_row_may_be_closed_by_boxes_or_be_empty() {
    for (name, first) in [
        ("box-row", "2\n"),
        ("box-sides", "2\n"),
        ("empty-row-numbering", "-1\n"),
    ] {
        assert_eq!(
            run(
                &format!("route tests/cases/mechanics/sok-{name}.sok --case all --quiet"),
                ""
            )
            .out,
            first
        );
    }
}

#[test]
fn a_bad_case_loses_no_other() {
    let ran = run(
        "route - --format xsb --case all --quiet",
        format!("#####\n# $.#\n#####\n\n{LEVEL}"),
    );
    assert_eq!((ran.code, &*ran.out), (2, "?\n2\n"));
    assert!(ran.err.contains("0 players"));
}

#[test]
fn every_case_of_a_judge_is_answered() {
    let mazes = "1 3 9\n@.^\n\n1 3 9\n@*^\n";
    assert_eq!(
        run("route - --format hdu1429 --case all --quiet", mazes).out,
        "2\n-1\n"
    );
    assert_eq!(
        run("evacuate - --format hdu1429 --case all --quiet", mazes).out,
        "2\n-1\n"
    );
}
