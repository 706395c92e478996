//! The file formats, their extensions and their names.

use std::path::Path;
use std::str::FromStr;

use super::{Error, Result};

/// An online judge's problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Judge {
    /// HDU 1429: mazes with ten keys and a deadline.
    Hdu1429,
    /// Baekjoon 1194: a maze with six keys and several exits.
    Boj1194,
    /// SW Expert Academy 2383: a crowd, and stairs that hold three.
    Swea2383,
}

/// A file format that holds a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One character a cell or, with rules, a game's own glyphs or numbers. The default for unknown extensions.
    Grid,
    /// A legend and floors in TOML: `.toml`.
    Scenario,
    /// A Moving AI benchmark map: `.map`.
    MovingAi,
    /// An LDtk project or level: `.ldtk`, `.ldtkl`, or a `.json` that is one. It needs rules.
    Ldtk,
    /// A Tiled map in XML or JSON: `.tmx`, `.tmj`, `.json`, `.xml`. It needs rules.
    Tiled,
    /// A floor plan: `.png`, `.jpg`, `.jpeg`, and with the feature `cad` `.pdf` and `.svg`. Its rules are a scenario whose floor names no image.
    Picture,
    /// The input of an online judge.
    Judge(Judge),
    /// Sokoban levels: `.xsb`, `.sok`.
    Sokoban,
    /// A Tiled world, whose maps lie side by side: `.world`. It needs rules.
    World,
    /// A scene of Godot 3 or 4: `.tscn`. It needs rules.
    Godot,
    /// A building model: `.ifc`, `.ifczip`. It needs the feature `cad`.
    Ifc,
    /// A CAD drawing: `.dxf`. It needs the feature `cad`.
    Dxf,
    /// A CAD drawing: `.dwg`. It needs the feature `cad`.
    Dwg,
}

impl Format {
    const ALL: [Self; 15] = [
        Self::Grid,
        Self::Scenario,
        Self::MovingAi,
        Self::Ldtk,
        Self::Tiled,
        Self::World,
        Self::Godot,
        Self::Ifc,
        Self::Dxf,
        Self::Dwg,
        Self::Picture,
        Self::Sokoban,
        Self::Judge(Judge::Hdu1429),
        Self::Judge(Judge::Boj1194),
        Self::Judge(Judge::Swea2383),
    ];

    /// The format that a file's extension stands for.
    pub fn of(path: impl AsRef<Path>) -> Self {
        let extension = path.as_ref().extension().unwrap_or_default();
        match extension.to_string_lossy().to_lowercase().as_str() {
            "toml" => Self::Scenario,
            "map" => Self::MovingAi,
            "ldtk" | "ldtkl" => Self::Ldtk,
            "tmx" | "tmj" | "json" | "xml" => Self::Tiled,
            "png" | "jpg" | "jpeg" | "pdf" | "svg" => Self::Picture,
            "world" => Self::World,
            "tscn" | "escn" => Self::Godot,
            "ifc" | "ifczip" => Self::Ifc,
            "dxf" => Self::Dxf,
            "dwg" => Self::Dwg,
            "xsb" | "sok" => Self::Sokoban,
            _ => Self::Grid,
        }
    }

    pub(crate) fn is_an_editors(self) -> bool {
        matches!(self, Self::Ldtk | Self::Tiled | Self::World | Self::Godot)
    }

    /// Its name in the manual, such as `scenario` or `hdu1429`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Grid => "grid",
            Self::Scenario => "scenario",
            Self::MovingAi => "movingai",
            Self::Ldtk => "ldtk",
            Self::Tiled => "tiled",
            Self::World => "world",
            Self::Godot => "godot",
            Self::Ifc => "ifc",
            Self::Dxf => "dxf",
            Self::Dwg => "dwg",
            Self::Picture => "png",
            Self::Sokoban => "xsb",
            Self::Judge(Judge::Hdu1429) => "hdu1429",
            Self::Judge(Judge::Boj1194) => "boj1194",
            Self::Judge(Judge::Swea2383) => "swea2383",
        }
    }
}

/// Finds a format by its [`name`](Format::name).
impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        for format in Self::ALL {
            if format.name() == name {
                return Ok(format);
            }
        }
        let names = Self::ALL.map(Self::name).join(", ");
        Err(Error::new(format!("no format is named {name:?}"))
            .with_help(format!("the formats are {names}")))
    }
}
