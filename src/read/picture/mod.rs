//! The picture of a floor as dark and light pixels, from a PNG, JPEG, PDF or SVG file.

mod jpeg;
#[cfg(feature = "cad")]
mod pdf;
pub(super) mod png;
#[cfg(feature = "cad")]
mod svg;

use super::source::Sources;
use crate::base::{Error, Result};
use crate::geometry::Bitmap;

/// A floor of 500 m by 500 m at 5 cm a pixel.
const MAX_PIXELS: u64 = 100_000_000;
/// At these dots an inch an SVG has its own pixels, and a plan at 1:100 has 2.6 cm a pixel.
const DEFAULT_DPI: f64 = 96.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Png,
    Jpeg,
    Pdf,
    Svg,
}

/// What a scenario says about how to read a picture.
#[derive(Clone, Copy)]
pub(super) struct Request {
    /// Pixels that are darker than this when laid on white are dark.
    pub threshold: f64,
    /// Counted from 1.
    pub page: Option<u32>,
    pub dpi: Option<f64>,
}

impl Encoding {
    /// A file that is none of them counts as a PNG, and is refused as one.
    pub(super) fn of(bytes: &[u8]) -> Self {
        let has = |word: &[u8], within: usize| {
            bytes[..bytes.len().min(within)]
                .windows(word.len())
                .any(|own| own == word)
        };
        match bytes {
            [0x89, ..] => Self::Png,
            [0xff, 0xd8, ..] => Self::Jpeg,
            _ if has(b"%PDF-", 1024) => Self::Pdf,
            _ if has(b"svg", 1 << 16) || has(b"s\0v\0g\0", 1 << 16) => Self::Svg,
            _ => Self::Png,
        }
    }
}

impl Request {
    /// The dots an inch of the pixels. What a PNG or JPEG says of its own is mostly a program's default, so it is not used.
    pub(super) fn dpi_of(self, encoding: Encoding) -> Option<f64> {
        self.dpi
            .or(matches!(encoding, Encoding::Pdf | Encoding::Svg).then_some(DEFAULT_DPI))
    }
}

pub(super) fn read(bytes: &[u8], request: Request, sources: &Sources<'_>) -> Result<Bitmap> {
    let encoding = Encoding::of(bytes);
    if request.page.is_some_and(|page| page != 1) && encoding != Encoding::Pdf {
        return Err(Error::new("only a PDF has pages"));
    }
    if request
        .dpi
        .is_some_and(|dpi| !(1.0..=10_000.0).contains(&dpi))
    {
        return Err(Error::new("dpi must be from 1 to 10,000"));
    }
    match encoding {
        Encoding::Png => png::read(bytes, request.threshold, sources),
        Encoding::Jpeg => jpeg::read(bytes, request.threshold, sources),
        #[cfg(feature = "cad")]
        Encoding::Pdf => super::guarded::guarded(bytes, sources, move |bytes, sources| {
            pdf::read(bytes, request, sources)
        }),
        #[cfg(feature = "cad")]
        Encoding::Svg => super::guarded::guarded(bytes, sources, move |bytes, sources| {
            svg::read(bytes, request, sources)
        }),
        #[cfg(not(feature = "cad"))]
        Encoding::Pdf | Encoding::Svg => Err(super::built_without_cad()),
    }
}

/// Counts the memory of a bitmap, if its size is within the limit.
fn reserve(width: u64, height: u64, sources: &Sources<'_>) -> Result<[usize; 2]> {
    if width.saturating_mul(height) > MAX_PIXELS {
        return Err(Error::too_large(format!(
            "an image of {width} × {height} passes the limit of 100,000,000 pixels"
        )));
    }
    if width == 0 || height == 0 {
        return Err(Error::new("the image has no pixels"));
    }
    sources.reserve((width * height) as usize)?;
    Ok([width as usize, height as usize])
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
