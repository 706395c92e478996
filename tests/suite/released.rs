//! A program written against release 80b1e82, which uses all of its public API. It must compile and pass for
//! good: add to it after each release, and change nothing that is here.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use exeunt::judge::{self, Judge};
use exeunt::read::{Format, Loaded, Reader, scenario_schema};
use exeunt::render::{View, decimal, printable};
use exeunt::verify::{self, Verdict};
use exeunt::{
    Direction, Edits, Error, Evacuation, Finding, Goal, Map, MapBuilder, Move, Obstacle, Options,
    Party, PlaceUse, Pos, Progress, Proof, Report, Result, Route, Rule, Severity, Status, Stop,
    Stopped, Tile, Window,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Compiles only if each type has all the traits.
macro_rules! assert_traits {
    ([$($traits:tt)+] for $($type:ty),+) => {{
        fn has<T: $($traits)+>() {}
        $(has::<$type>();)+
    }};
}

/// Compiles only if a struct has each field, of that type.
macro_rules! assert_fields {
    ($struct:ty { $($field:ident: $type:ty),+ }) => {
        $(let _: fn(&$struct) -> &$type = |value| &value.$field;)+
    };
}

const _: fn() = || {
    assert_traits!([Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe] for
        Direction, Edits, Error, Evacuation, Finding, Format, Goal, Judge, Loaded, Map, MapBuilder, Move, Obstacle,
        Party, PlaceUse, Pos, Progress, Proof, Reader, Report, Route, Rule, Severity, Status, Stop, Stopped, Tile,
        Verdict, View<'static>, Window);
    assert_traits!([Clone + Debug + Default + Send + Sync + Unpin] for Options, Reader, Edits);
    assert_traits!([Copy + Eq] for Direction, Format, Goal, Judge, Pos, Rule, Severity, Status, Stop, Stopped);
    assert_traits!([Copy] for Progress, View<'static>);
    assert_traits!([Eq] for Edits, Error, Finding, Move, Obstacle, Party, PlaceUse, Proof, Verdict, Window);
    assert_traits!([PartialEq] for Evacuation, Map, Progress, Report, Route, Tile);
    assert_traits!([Serialize + DeserializeOwned] for
        Edits, Evacuation, Finding, Goal, Move, Obstacle, Party, PlaceUse, Pos, Proof, Report, Route, Rule,
        Severity, Status, Stop, Stopped, Window);
    assert_traits!([DeserializeOwned + schemars::JsonSchema] for Direction);
    assert_traits!([Ord + Display] for Rule, Severity);
    assert_traits!([FromStr<Err = Error>] for Map, Pos, Rule);
    assert_traits!([Hash + Display + From<[u32; 2]> + From<[u32; 3]> + Into<[u32; 3]>] for Pos);
    assert_traits!([std::error::Error] for Error);

    assert_fields!(Edits { from: Option<Pos>, to: Option<Pos>, closed: Vec<Pos> });
    assert_fields!(Progress { best: Option<f64>, lower_bound: f64 });
    assert_fields!(Loaded { map: Map, notes: Vec<String> });
    assert_fields!(Route {
        status: Status, time: Option<f64>, lower_bound: Option<f64>, goal: Goal, before: Option<f64>,
        path: Option<Vec<Pos>>, moves: Option<Vec<Move>>, obstacles: Vec<Obstacle>, stopped: Option<Stopped>,
        edits: Edits
    });
    assert_fields!(Move { person: usize, path: Vec<Pos> });
    assert_fields!(Obstacle { at: Option<Pos>, message: String });
    assert_fields!(Report {
        beatable: Option<bool>, time: Option<f64>, goal: Option<Goal>, findings: Vec<Finding>,
        stopped: Option<Stopped>, edits: Edits
    });
    assert_fields!(Finding {
        rule: Rule, severity: Severity, at: Option<Pos>, message: String, witness: Option<Vec<Pos>>
    });
    assert_fields!(Evacuation {
        status: Status, time: Option<u32>, lower_bound: Option<u32>, people: u64, trapped: Vec<Pos>,
        nearest_exit_time: Option<u32>, before: Option<f64>, out_in_time: Option<u64>,
        most_out_in_time: Option<u64>, proof: Option<Proof>, places: Vec<PlaceUse>,
        out_over_time: Vec<(u32, u64)>, nearest_out_over_time: Vec<(u32, u64)>, warnings: Vec<String>,
        caveat: String, stopped: Option<Stopped>, edits: Edits, plan: Vec<Party>
    });
    assert_fields!(Party { from: Pos, count: u32, stops: Vec<Stop>, out: u32 });
    assert_fields!(Stop {
        at: Pos,
        arrive: u32,
        tick: u32
    });
    assert_fields!(Proof { summary: String, people: u64, capacity: u64, windows: Vec<Window>, starts: Vec<Pos> });
    assert_fields!(Window { at: Pos, to: Option<Pos>, first: u32, last: u32, capacity: u64 });
    assert_fields!(PlaceUse {
        name: String, at: Pos, to: Option<Pos>, count: u64, busy: u32, longest_queue: u64, bottleneck: bool
    });

    // These could be built and matched whole, so they can gain no field or variant.
    let _ = Pos {
        x: 0,
        y: 0,
        floor: 0,
    };
    let _ = |dir| match dir {
        Direction::North | Direction::East | Direction::South | Direction::West => (),
    };
    let _ = |severity| match severity {
        Severity::Note | Severity::Warning | Severity::Error => (),
    };
    let _ = |verdict| -> String {
        match verdict {
            Verdict::Holds(why) | Verdict::Fails(why) | Verdict::Undecided(why) => why,
        }
    };

    let _ = [
        Status::Optimal,
        Status::Late,
        Status::Impossible,
        Status::Trapped,
        Status::Feasible,
        Status::Unknown,
    ];
    let _ = [
        Stopped::TimeLimit,
        Stopped::MemoryLimit,
        Stopped::Interrupted,
    ];
    let _ = [Goal::Exit, Goal::Keys, Goal::All];
    let _ = [
        Rule::Unbeatable,
        Rule::Softlock,
        Rule::MissingKey,
        Rule::LockedInKey,
        Rule::Unreachable,
        Rule::SkippableDoor,
    ];
    let _ = [
        Format::Grid,
        Format::Scenario,
        Format::MovingAi,
        Format::Ldtk,
        Format::Tiled,
        Format::Picture,
    ];
    let _ = [Judge::Hdu1429, Judge::Boj1194, Judge::Swea2383].map(Format::Judge);
};

#[test]
fn maps_are_built_edited_and_asked() -> Result<()> {
    let mut builder: MapBuilder = Map::builder(9, 2, 1);
    builder.moves(4).cell(1.0).speed(1.0);
    builder
        .set([0, 0], Tile::person().count(1).holds(&["a"]))
        .set([1, 0], Tile::floor().cost(2))
        .set([2, 0], Tile::key("b").label("brass"))
        .set([3, 0], Tile::door(["a", "b"]).spends())
        .set([4, 0], Tile::oneway(Direction::East))
        .set([5, 0], Tile::portal([7, 0]))
        .set(
            [8, 0],
            Tile::exit().wait(1).transit(2).capacity(3).crossable(),
        )
        .set([0, 1], Tile::button("c").reach(1));
    for x in 1..9 {
        builder.set([x, 1], Tile::wall());
    }
    let mut map: Map = builder.build()?;
    let size: [u32; 3] = [map.width(), map.height(), map.floors()];
    assert!(size == [9, 2, 1] && map.is_wall([1, 1]));

    let options: Options = Options::new()
        .goal(Goal::Exit)
        .before(60.0)
        .time_limit(Duration::from_secs(600))
        .memory_limit(1 << 30)
        .stop_on(Arc::new(AtomicBool::new(false)))
        .on_progress(|_: Progress| {});
    let route: Route = exeunt::route(&map, &options)?;
    let report: Report = exeunt::check(&map, &options)?;
    let evacuation: Evacuation = exeunt::evacuate(&map, &options)?;
    assert_eq!(
        (route.time, report.time, evacuation.time),
        (Some(10.0), Some(10.0), Some(10))
    );
    assert!(report.is_sound() && !report.has_errors());
    assert_eq!(
        exeunt::evacuate(&map, &options.clone().time_only())?.time,
        Some(10)
    );

    let view: View<'_> = View::new(&map).name("level").colour(false);
    let mut json = Vec::new();
    view.route(&route).write_json(&mut json).unwrap();
    let shown: [String; 3] = [
        view.check(&report).text(),
        view.evacuation(&evacuation).svg(),
        view.html(),
    ];
    assert!(shown.iter().all(|text| !text.is_empty()));
    for verdict in [
        verify::route(&map, &route, &options),
        verify::check(&map, &report, &options),
        verify::evacuation(&map, &evacuation, &options),
        verify::json(&map, &json, &options)?,
    ] {
        assert!(matches!(verdict, Verdict::Holds(_)), "{verdict:?}");
    }

    map.set_start([1, 0])?;
    map.set_exit([2, 0])?;
    map.close([6, 0])?;
    assert_eq!(exeunt::route(&map, &options)?.time, Some(1.0));

    let mut building = Map::builder(3, 1, 1);
    building
        .set([0, 0], Tile::stairs(3).rate(1.0))
        .set([1, 0], Tile::gate().width(1.0).label("hall"));
    building.build()?.close_labelled("hall")
}

#[test]
fn files_are_read_and_judged() -> Result<()> {
    let reader: Reader = Reader::new().format(Format::Judge(Judge::Boj1194)).case(1);
    assert_eq!(reader.read(b"1 2\n01", "case")?.map.width(), 2);
    let reader = Reader::new().rules(PathBuf::from("tests/levels/rules.toml"));
    assert!(!reader.lacks_rules("tests/levels/world.ldtk") && Format::of("a.ldtk") == Format::Ldtk);
    let loaded: Loaded = reader
        .clone()
        .level("East")
        .open("tests/levels/world.ldtk")?;
    assert_eq!(loaded.map.floors(), 1);
    let _: Vec<String> = reader.unused_rules();
    let starter: String = reader.starter_rules(
        include_bytes!("../../examples/crypt.tmx"),
        "examples/crypt.tmx",
    )?;
    assert!(starter.contains("kind") && scenario_schema().contains("legend"));

    let output: Result<String, Stopped> =
        judge::answer(Judge::Boj1194, b"1 2\n01", &Options::default())?;
    assert_eq!(output.as_deref(), Ok("1\n"));
    assert_eq!(
        (decimal(1.5).as_str(), printable("a").as_str()),
        ("1.5", "a")
    );

    let error: Error = "@?".parse::<Map>().unwrap_err().in_file("map");
    let place: (Option<usize>, Option<usize>) = (error.line(), error.column());
    let words: (&str, Option<&str>) = (error.message(), error.help());
    assert!(place == (Some(1), Some(2)) && error.file().is_some() && words.0.contains('?'));
    Ok(())
}
