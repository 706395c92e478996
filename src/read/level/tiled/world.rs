//! A `.world` file: the maps that it lists or finds, and where each lies.

use std::path::{Path, PathBuf};

use regex_lite::Regex;
use serde::Deserialize;

use crate::base::{Error, ErrorKind, Result};
use crate::read::source::{Sources, folder_of};

#[derive(Deserialize)]
struct WorldFile {
    #[serde(default)]
    maps: Vec<Listed>,
    #[serde(default)]
    patterns: Vec<NamePattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    file_name: PathBuf,
    x: f64,
    y: f64,
}

/// The two groups of the expression find a column and a row in the name of a map's file.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NamePattern {
    regexp: String,
    multiplier_x: Option<f64>,
    multiplier_y: Option<f64>,
    #[serde(default)]
    offset_x: f64,
    #[serde(default)]
    offset_y: f64,
}

pub(super) struct Member {
    pub path: PathBuf,
    pub pixels: [f64; 2],
}

pub(super) fn members(text: &str, path: &Path, sources: &Sources<'_>) -> Result<Vec<Member>> {
    let world: WorldFile = sources.json(text)?;
    let folder = folder_of(path);
    let mut members = Vec::new();
    for Listed { file_name, x, y } in world.maps {
        members.push(Member {
            path: folder.join(file_name),
            pixels: [x, y],
        });
    }
    for pattern in &world.patterns {
        let regex = Regex::new(&pattern.regexp).map_err(|cause| {
            Error::new(format!(
                "the pattern `{}` is not valid: {cause}",
                pattern.regexp
            ))
            .caused_by(cause)
        })?;
        let files = sources.files_in(folder).map_err(|cause| {
            Error::of_kind(
                ErrorKind::Io,
                format!("cannot list the maps beside the world: {cause}"),
            )
            .caused_by(cause)
        })?;
        for file in files {
            sources.budget.step()?;
            let Some(pixels) = pattern.position(&regex, &file) else {
                continue;
            };
            if members.iter().all(|member| member.path != file) {
                members.push(Member { path: file, pixels });
            }
        }
    }
    if members.is_empty() {
        return Err(Error::new("the world has no maps")
            .with_help("it lists none, and no file beside it fits its patterns"));
    }
    Ok(members)
}

impl NamePattern {
    fn position(&self, regex: &Regex, file: &Path) -> Option<[f64; 2]> {
        let groups = regex.captures(file.file_name()?.to_str()?)?;
        let number = |group: usize| {
            groups
                .get(group)?
                .as_str()
                .parse::<i32>()
                .ok()
                .map(f64::from)
        };
        Some([
            number(1)? * self.multiplier_x.unwrap_or(1.0) + self.offset_x,
            number(2)? * self.multiplier_y.unwrap_or(1.0) + self.offset_y,
        ])
    }
}
