//! All the integration tests, in one program so that they link once.

mod api;
mod audit;
#[cfg(feature = "cad")]
mod buildings;
#[cfg(feature = "cad")]
mod cad;
mod cases;
mod cli;
mod doubts;
mod drawing;
mod drawn;
mod editors;
mod edits;
mod engines;
mod forgeries;
mod game_grids;
mod godot;
#[cfg(feature = "cad")]
mod ifc_writer;
mod layers;
mod limits;
mod mechanics;
mod misreadings;
mod mutation;
mod open_ground;
mod oracle;
#[cfg(unix)]
mod outputs;
mod plans;
mod program;
mod projects;
mod properties;
mod random;
mod random_games;
mod random_plans;
mod readers;
mod reductions;
mod released;
#[cfg(feature = "cad")]
mod sheets;
mod sokoban;
#[cfg(feature = "cad")]
mod spellings;
mod studies;
mod study_properties;
mod study_references;
mod third_party;
mod timed;
mod topology;
mod what_if;
mod workbench;
mod worlds;
