//! Buildings from IFC models and CAD drawings. Each storey is drawn as pixels, with its doors, stairs and rooms as
//! areas, and is then measured like any picture.

mod canvas;
mod coverage;
mod dxf;
mod height_field;
mod ifc;
mod outdoors;
mod runs;
mod shelf;
mod site;
mod solid;
mod units;

use std::path::Path;
use std::sync::Arc;

use super::guarded::{damaged, guarded};
use super::source::Sources;
use crate::base::{Error, Format, Result};
use crate::geometry::Bounds;
use shelf::Parsed;

pub(super) use canvas::Frame;
pub(super) use shelf::Shelf;
pub(super) use site::{Amendments, Site, Storey};

/// A file's geometry, in metres.
pub(super) struct Drawing {
    pub bounds: Bounds,
    content: Content,
}

enum Content {
    Model(Arc<ifc::Model>),
    Layers(dxf::Layers),
}

impl Drawing {
    pub(super) fn open(
        bytes: &[u8],
        path: &Path,
        format: Format,
        amendments: &Amendments<'_>,
        sources: &Sources<'_>,
    ) -> Result<Self> {
        let mut choices = ifc::Choices::default();
        if format == Format::Ifc {
            choices.scale = amendments.scale;
            choices
                .ignore
                .extend(amendments.ignore.iter().map(|name| name.get_ref().clone()));
        }
        let parse = || parse(bytes, format, choices.clone(), sources);
        let parsed = match sources.shelf {
            Some(shelf) => shelf.get_or_parse(path, bytes, &choices, parse)?,
            None => parse()?,
        };
        Ok(match parsed {
            Parsed::Model(model, bounds) => Self {
                bounds,
                content: Content::Model(model),
            },
            Parsed::Sketch(sketch) => {
                let layers = dxf::Layers::new(Arc::unwrap_or_clone(sketch), amendments)?;
                Self {
                    bounds: layers.bounds()?,
                    content: Content::Layers(layers),
                }
            }
        })
    }

    /// What a rectangle in metres shows of it.
    pub(super) fn cropped(&self, crop: Bounds) -> Result<Self> {
        let Content::Layers(layers) = &self.content else {
            return Err(Error::new(
                "an IFC model has storeys of its own, and takes no `crop`",
            ));
        };
        let layers = layers.cropped(crop);
        let help = "write it as [x, y, width, height], in metres of the drawing's own coordinates";
        let bounds = layers
            .bounds()
            .map_err(|_| Error::new("nothing that is read lies in this `crop`").with_help(help))?;
        Ok(Self {
            bounds,
            content: Content::Layers(layers),
        })
    }

    /// Adds its storeys.
    pub(super) fn draw(&self, site: &mut Site<'_>) -> Result<()> {
        match &self.content {
            Content::Model(model) => ifc::draw(model, site),
            Content::Layers(layers) => layers.draw(site),
        }
    }
}

fn parse(
    bytes: &[u8],
    format: Format,
    choices: ifc::Choices,
    sources: &Sources<'_>,
) -> Result<Parsed> {
    match format {
        Format::Ifc => {
            let (model, bounds) = guarded(bytes, sources, move |bytes, sources| {
                ifc::Model::read(bytes, &choices, sources)
            })?;
            Ok(Parsed::Model(Arc::new(model), bounds))
        }
        Format::Dxf | Format::Dwg => Ok(Parsed::Sketch(Arc::new(sketch(bytes, format, sources)?))),
        _ => Err(
            Error::new("a drawing is an .ifc, .ifczip, .dxf or .dwg file")
                .with_help("a PNG is the `image` of a floor"),
        ),
    }
}

/// A scenario to start from, for a DXF or DWG file.
pub(super) fn starter(
    bytes: &[u8],
    path: &Path,
    format: Format,
    sources: &Sources<'_>,
) -> Result<String> {
    let sketch = sketch(bytes, format, sources)?;
    Ok(dxf::starter(
        &sketch,
        &path.file_name().unwrap_or_default().to_string_lossy(),
    ))
}

fn sketch(bytes: &[u8], format: Format, sources: &Sources<'_>) -> Result<dxf::Sketch> {
    guarded(bytes, sources, move |bytes, sources| {
        dxf::Sketch::read(bytes, format, sources)
    })
}
