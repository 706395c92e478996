//! PNG files as bitmaps of dark and light.

use std::io::Cursor;

use super::{lightness, reserve};
use crate::base::{Error, Result};
use crate::geometry::Bitmap;
use crate::read::source::Sources;

/// Which pixels are darker than `threshold` when laid on white.
pub(super) fn read(png: &[u8], threshold: f64, sources: &Sources<'_>) -> Result<Bitmap> {
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (width, height) = reader.info().size();
    let [width, height] = reserve(width.into(), height.into(), sources)?;
    let samples = reader.output_color_type().0.samples();
    let mut dark = Vec::with_capacity(width * height);
    let mut add_row = |row: &[u8]| {
        dark.extend(
            row.chunks(samples)
                .map(|pixel| lightness(pixel) < threshold),
        );
        sources.budget.spend(width)
    };
    if reader.info().interlaced {
        // Its rows come in seven passes, so it has to be unpacked whole.
        let _memory = sources.budget.hold(samples * width * height)?;
        let mut pixels = vec![0; samples * width * height];
        reader.next_frame(&mut pixels).map_err(unreadable)?;
        for row in pixels.chunks(samples * width) {
            add_row(row)?;
        }
    } else {
        while let Some(row) = reader.next_row().map_err(unreadable)? {
            add_row(row.data())?;
        }
    }
    if dark.len() != width * height {
        return Err(Error::new("the image's first frame does not fill it")
            .with_help("export the plan as a still PNG"));
    }
    Ok(Bitmap { width, dark })
}

fn unreadable(cause: png::DecodingError) -> Error {
    Error::new(format!("the image is not a readable PNG: {cause}"))
        .with_help("export the plan as PNG, JPEG, PDF or SVG")
        .caused_by(cause)
}

/// `greys` are row by row.
pub(in crate::read) fn write(width: usize, greys: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (greys.len() / width) as u32);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(greys));
    written.map_err(|cause| Error::new("the floor cannot be drawn").caused_by(cause))?;
    Ok(bytes)
}
