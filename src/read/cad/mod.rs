//! Buildings from IFC models and CAD drawings. Each storey is drawn as pixels, with its doors, stairs and rooms as
//! areas, and is then measured like any picture.

mod canvas;
mod dxf;
mod height_field;
mod ifc;
mod runs;
mod site;
mod solid;
mod units;

use super::MemoryFiles;
use crate::base::ErrorKind;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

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

/// How often the limits are looked at while a parser runs, and the bytes of its thread's stack.
const PATIENCE: Duration = Duration::from_millis(20);
const STACK: usize = 16 << 20;

impl Drawing {
    pub(super) fn open(
        bytes: &[u8],
        format: Format,
        amendments: &Amendments<'_>,
        sources: &Sources<'_>,
    ) -> Result<Self> {
        match format {
            Format::Ifc => {
                let choices = ifc::Choices {
                    scale: amendments.scale,
                    ignore: amendments
                        .ignore
                        .iter()
                        .map(|name| name.get_ref().clone())
                        .collect(),
                };
                let (model, bounds) = guarded(bytes, sources, move |bytes, sources| {
                    ifc::Model::read(bytes, &choices, sources)
                })?;
                Ok(Self {
                    bounds,
                    content: Content::Model(model),
                })
            }
            Format::Dxf | Format::Dwg => {
                let sketch = sketch(bytes, format, sources)?;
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

/// The parsers are large and not ours, and cannot be stopped. So they run on a thread that is left behind if a limit
/// comes first. If a damaged file trips one up, that is an error like any other.
fn guarded<T: Send + 'static>(
    bytes: &[u8],
    sources: &Sources<'_>,
    read: impl FnOnce(&[u8], &Sources<'_>) -> Result<T> + Send + 'static,
) -> Result<T> {
    sources.reserve(bytes.len())?;
    let bytes = bytes.to_vec();
    let budget = sources.budget.fork();
    let (sender, receiver) = mpsc::channel();
    let work = move || {
        let no_files = MemoryFiles::new();
        let own = Sources::new(&no_files, &budget);
        _ = sender.send(read(&bytes, &own).map(|value| (value, own.into_memory())));
    };
    let thread = std::thread::Builder::new().stack_size(STACK).spawn(work);
    thread.map_err(|cause| {
        Error::of_kind(ErrorKind::Io, format!("cannot start a thread: {cause}"))
    })?;
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(read) => {
                let (value, memory) = read?;
                sources.keep(memory);
                return Ok(value);
            }
            Err(RecvTimeoutError::Timeout) => sources.budget.poll()?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(damaged("its geometry cannot be read"));
            }
        }
    }
}

fn damaged(what: impl std::fmt::Display) -> Error {
    let what = shortened(&what.to_string());
    Error::new(format!("the file is damaged: {what}")).with_help("export it again")
}
