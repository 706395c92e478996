//! Every name that the manual of a release shows. A program that follows it must keep working, so add to this after
//! each release, and take nothing away.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use exeunt::judge::{self, Judge};
use exeunt::read::{Format, MemoryFiles, Reader, Resolver};
use exeunt::render::View;
use exeunt::verify::{self, Verdict};
use exeunt::{
    Action, Error, ErrorKind, Evacuation, Goal, Map, Options, Report, Result, Route, Rule, Status,
    Tile,
};

fn level() -> Result<Map> {
    let mut level = Map::builder(7, 1, 1);
    level
        .set([0, 0], Tile::key("gold"))
        .set([2, 0], Tile::person());
    level
        .set([4, 0], Tile::door(["gold"]).spends())
        .set([6, 0], Tile::exit().label("front"));
    level.build()
}

#[test]
fn maps_are_built_looked_at_and_changed() -> Result<()> {
    let mut map = level()?;
    assert!(map.get([0, 0]).is_some() && map.cells().count() == 7);
    assert!(map.openings().is_empty() && map.elements().is_empty());
    assert!(map.doubts().is_empty() && map.location([0, 0]).is_none());

    map.set(
        [4, 0],
        serde_json::from_str::<Tile>(r#"{ "kind": "floor" }"#).unwrap(),
    )?;
    map.close_labelled("front")?;
    map.set_start([1, 0])?;
    map.set_exit([3, 0])?;
    map.close([5, 0])?;
    assert_eq!(exeunt::route(&map, &Options::new())?.time, Some(2.0));
    Ok(())
}

#[test]
fn maps_are_asked_and_answers_are_shown_and_verified() -> Result<()> {
    let map = level()?;
    let options = Options::new()
        .goal(Goal::All)
        .before(60.0)
        .time_limit(Duration::from_secs(600))
        .counting_from(Instant::now())
        .memory_limit(1 << 30)
        .work_limit(1 << 30)
        .stop_on(Arc::new(AtomicBool::new(false)))
        .on_progress(|_| {})
        .allow_softlock();
    let route: Route = exeunt::route(&map, &options)?;
    let report: Report = exeunt::check(&map, &options)?;
    let evacuation: Evacuation = exeunt::evacuate(&map, &options.clone().sweep())?;
    assert_eq!(
        (route.status, route.time, report.time),
        (Status::Optimal, Some(8.0), Some(8.0))
    );
    assert_eq!(
        exeunt::evacuate(&map, &options.clone().time_only())?.time,
        evacuation.time
    );
    assert!(report.is_sound() && report.unsettled.is_empty());
    assert_eq!(report.passes(&[Rule::Unreachable], &[]), Some(true));
    assert_eq!(route.events(&map)[0].action, Action::Takes);
    assert!(evacuation.audit.is_empty() && evacuation.bottleneck.is_none());

    let view = View::new(&map).evacuation(&evacuation);
    let shown = [
        View::new(&map).route(&route).text(),
        View::new(&map).check(&report).html(),
        view.svg(),
        view.svg_within(&options)?,
        view.csv().unwrap(),
    ];
    assert!(shown.iter().all(|text| !text.is_empty()));
    let mut json = Vec::new();
    view.write_json(&mut json).unwrap();
    assert_eq!(
        serde_json::from_slice::<Evacuation>(&json).unwrap(),
        evacuation
    );
    for verdict in [
        verify::route(&map, &route, &options),
        verify::check(&map, &report, &options),
        verify::evacuation(&map, &evacuation, &options),
        verify::json(&map, &json, &options)?,
    ] {
        assert!(matches!(verdict, Verdict::Holds(_)), "{verdict:?}");
    }

    let shut: Map = "@A^".parse()?;
    assert!(
        exeunt::route(&shut, &Options::new())?.obstacles[0]
            .cause
            .is_some()
    );
    assert!(
        exeunt::check(&shut, &Options::new())?
            .findings
            .iter()
            .any(|finding| finding.detail.is_some())
    );
    Ok(())
}

struct OneGrid;

impl Resolver for OneGrid {
    fn open(&self, _: &Path) -> std::io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(&b"@.^"[..]))
    }
}

#[test]
fn files_are_read_and_judged() -> Result<()> {
    let mut files = MemoryFiles::new();
    files.insert("hall", "@..^");
    let reader = Reader::new()
        .format("grid".parse::<Format>()?)
        .limits(&Options::new());
    assert_eq!(reader.clone().resolver(files).open("hall")?.inputs.len(), 1);
    assert_eq!(reader.resolver(OneGrid).open("any")?.map.width(), 3);
    assert_eq!(
        Reader::new().cases(b"5#|#@$.#|5#", "levels.xsb")?.count(),
        1
    );
    let world = Path::new("tests/levels/world.ldtk");
    assert!(
        Reader::new()
            .level_names(&std::fs::read(world).unwrap(), world)?
            .contains(&"East".to_owned())
    );

    let output = judge::answer(Judge::Boj1194, b"1 2\n01", &Options::new())?;
    assert_eq!(output.as_deref(), Ok("1\n"));

    let error: Error = Reader::new().open("no such file").unwrap_err();
    assert!(error.kind() == ErrorKind::Io && std::error::Error::source(&error).is_some());
    Ok(())
}
