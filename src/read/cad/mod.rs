//! Buildings from IFC models and CAD drawings. Each storey is drawn as pixels, with its doors, stairs and rooms as
//! areas, and is then measured like any picture.

mod canvas;
mod dxf;
mod ifc;
mod site;
mod units;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::source::Sources;
use crate::base::syntax::shortened;
use crate::base::{Error, Format, Result};
use crate::geometry::Bounds;

pub(super) use canvas::Frame;
pub(super) use site::{Amendments, Site, Storey};

/// A file's geometry, in metres.
pub(super) struct Drawing {
    pub bounds: Bounds,
    content: Content,
}

enum Content {
    Model(ifc::Model),
    Layers(dxf::Layers),
}

impl Drawing {
    pub(super) fn open(
        bytes: &[u8],
        format: Format,
        amendments: &Amendments<'_>,
        sources: &Sources<'_>,
    ) -> Result<Self> {
        match format {
            Format::Ifc => {
                let (model, bounds) =
                    guarded(|| ifc::Model::read(bytes, amendments.units, sources))?;
                Ok(Self {
                    bounds,
                    content: Content::Model(model),
                })
            }
            Format::Dxf | Format::Dwg => {
                let sketch = guarded(|| dxf::Sketch::read(bytes, format, sources))?;
                let (layers, bounds) = dxf::Layers::new(sketch, amendments)?;
                Ok(Self {
                    bounds,
                    content: Content::Layers(layers),
                })
            }
            _ => Err(
                Error::new("a drawing is an .ifc, .ifczip, .dxf or .dwg file")
                    .with_help("a PNG is the `image` of a floor"),
            ),
        }
    }

    /// Adds its storeys.
    pub(super) fn draw(&self, site: &mut Site<'_>) -> Result<()> {
        match &self.content {
            Content::Model(model) => ifc::draw(model, site),
            Content::Layers(layers) => layers.draw(site),
        }
    }
}

/// A scenario to start from, for a DXF or DWG file.
pub(super) fn starter(
    bytes: &[u8],
    path: &Path,
    format: Format,
    sources: &Sources<'_>,
) -> Result<String> {
    let sketch = guarded(|| dxf::Sketch::read(bytes, format, sources))?;
    Ok(dxf::starter(
        &sketch,
        &path.file_name().unwrap_or_default().to_string_lossy(),
    ))
}

/// The parsers are large and not ours. If a damaged file trips one up, that is an error like any other.
fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(damaged("its geometry cannot be read")))
}

fn damaged(what: impl std::fmt::Display) -> Error {
    let what = shortened(&what.to_string());
    Error::new(format!("the file is damaged: {what}")).with_help("export it again")
}
