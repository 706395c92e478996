//! JPEG files, the way up that a viewer shows them.

use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{lightness, reserve};
use crate::base::syntax::shortened;
use crate::base::{Error, Result};
use crate::geometry::Bitmap;
use crate::read::source::Sources;

/// The colours, and the coefficients that a progressive file keeps until its last pass.
const BYTES_A_PIXEL: usize = 9;

pub(super) fn read(jpeg: &[u8], threshold: f64, sources: &Sources<'_>) -> Result<Bitmap> {
    // Otherwise what is missing of a file that is cut short would be grey.
    let strict = DecoderOptions::default()
        .set_strict_mode(true)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let most = u16::MAX.into();
    let mut decoder = JpegDecoder::new_with_options(
        ZCursor::new(jpeg),
        strict.set_max_width(most).set_max_height(most),
    );
    decoder.decode_headers().map_err(unreadable)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let [width, height] = reserve(width as u64, height as u64, sources)?;
    let _memory = sources.budget.hold(BYTES_A_PIXEL * width * height)?;
    let colours = decoder.decode().map_err(unreadable)?;
    let samples = colours.len() / (width * height);

    // Exif counts the eight ways in which a camera can have stored it.
    let exif = exif::Reader::new()
        .read_from_container(&mut Cursor::new(jpeg))
        .ok();
    let field = exif
        .as_ref()
        .and_then(|exif| exif.get_field(exif::Tag::Orientation, exif::In::PRIMARY));
    let orientation = field.and_then(|field| field.value.get_uint(0)).unwrap_or(1);
    let is_on_its_side = (5..=8).contains(&orientation);
    let [shown_width, shown_height] = if is_on_its_side {
        [height, width]
    } else {
        [width, height]
    };
    let mut dark = Vec::with_capacity(width * height);
    for row in 0..shown_height {
        sources.budget.spend(shown_width)?;
        for column in 0..shown_width {
            let (x, y) = if is_on_its_side {
                (row, column)
            } else {
                (column, row)
            };
            let x = if matches!(orientation, 2 | 3 | 7 | 8) {
                width - 1 - x
            } else {
                x
            };
            let y = if matches!(orientation, 3 | 4 | 6 | 7) {
                height - 1 - y
            } else {
                y
            };
            dark.push(lightness(&colours[samples * (y * width + x)..][..samples]) < threshold);
        }
    }
    Ok(Bitmap {
        width: shown_width,
        dark,
    })
}

fn unreadable(cause: DecodeErrors) -> Error {
    Error::new(format!(
        "the image is not a readable JPEG: {}",
        shortened(cause.to_string().trim())
    ))
    .with_help("export the plan again")
}
