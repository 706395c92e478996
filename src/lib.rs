//! Finds the provably fastest way out of a grid map.
//!
//! There are three questions, and each takes a [`Map`] and [`Options`] and gives plain data back:
//!
//! | question | answer |
//! | --- | --- |
//! | [`route`](fn@route): the fastest way through keys and doors | [`Route`] |
//! | [`check`](fn@check): can a level be won, and can the player get stuck? | [`Report`] |
//! | [`evacuate`](fn@evacuate): the least time to get a crowd out | [`Evacuation`] |
//!
//! A level generator builds a map in memory and checks it:
//!
//! ```
//! use exeunt::{Map, Options, Rule, Tile};
//!
//! let mut level = Map::builder(7, 1, 1);
//! let door = Tile::door(["small"]).spends();
//! level.set([1, 0], door.clone()).set([5, 0], door).set([2, 0], Tile::key("small"));
//! level.set([3, 0], Tile::person()).set([6, 0], Tile::exit());
//! let report = exeunt::check(&level.build()?, &Options::new())?;
//! assert_eq!(report.findings[0].rule, Rule::Softlock);
//! # Ok::<(), exeunt::Error>(())
//! ```
//!
//! [`read`] opens map files, [`render`] shows answers, [`verify`] gives a second opinion on them, and
//! [`judge`] speaks the formats of three online judges. None of them prints. Work that uses threads runs on
//! the current [rayon](https://docs.rs/rayon) pool, and gives the same answer on any number of them.

#![warn(missing_docs)]

mod answer;
mod ask;
mod bitmap;
mod budget;
mod check;
#[cfg(feature = "cli")]
pub mod cli;
mod engine;
mod error;
mod evacuate;
mod geometry;
mod index;
pub mod judge;
mod map;
mod measure;
mod options;
mod play;
mod polygon;
pub mod read;
pub mod render;
mod route;
mod stencil;
mod story;
mod text;
mod union;
pub mod verify;
mod walk;
mod warning;

pub use answer::{Status, Stopped};
pub use ask::{check, evacuate, route};
pub use check::{Detail, Finding, Report, Rule, Severity};
pub use error::{Error, ErrorKind, Result};
pub use evacuate::{
    Bottleneck, Closure, Evacuation, FloorSummary, LongestWalk, Party, PlaceUse, Proof, Remedy,
    Stop, Widening, Window,
};
pub use map::{
    CellKind, CellView, Direction, Doubt, Edits, Element, ElementKind, Location, Map, MapBuilder,
    Opening, Pos, Sets, Tile, Unclear,
};
pub use options::{Goal, Options, Progress};
pub use route::{Cause, Move, Obstacle, Route};
pub use story::{Action, Event};
pub use warning::{Concern, DrawingIssue, Warning};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
