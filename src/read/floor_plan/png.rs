//! PNG files as bitmaps of dark and light.

use std::io::Cursor;

use crate::base::{Error, Result};
use crate::geometry::Bitmap;
use crate::read::source::Sources;

/// A floor of 500 m by 500 m at 5 cm a pixel.
const MAX_PIXELS: u64 = 100_000_000;

/// Which pixels are darker than `threshold` when laid on white.
pub(crate) fn read(png: &[u8], threshold: f64, sources: &Sources<'_>) -> Result<Bitmap> {
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (width, height) = reader.info().size();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(Error::too_large(format!(
            "an image of {width} × {height} passes the limit of 100,000,000 pixels"
        )));
    }
    let width = width as usize;
    let height = height as usize;
    let samples = reader.output_color_type().0.samples();
    sources.reserve(width * height)?;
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
        .with_help("export the plan as PNG")
        .caused_by(cause)
}

/// From 0 (black) to 1 (white), for a pixel of grey or of red, green and blue, with or without an alpha.
#[inline]
fn lightness(pixel: &[u8]) -> f64 {
    let level = |channel: usize| f64::from(pixel[channel]) / 255.0;
    // These are the weights of ITU-R BT.601.
    let light = if pixel.len() < 3 {
        level(0)
    } else {
        0.299 * level(0) + 0.587 * level(1) + 0.114 * level(2)
    };
    let has_alpha = pixel.len().is_multiple_of(2);
    let opacity = if has_alpha {
        level(pixel.len() - 1)
    } else {
        1.0
    };
    1.0 - opacity * (1.0 - light)
}
