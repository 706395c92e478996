//! One page of a PDF file. The renderer draws every line a pixel wide at least, so no thin wall is lost.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::object::dict::keys::USER_UNIT;
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};

use super::{DEFAULT_DPI, Request, lightness, reserve};
use crate::base::text::counted;
use crate::base::{Error, Result};
use crate::geometry::Bitmap;
use crate::read::guarded::damaged;
use crate::read::source::Sources;

const POINTS_AN_INCH: f64 = 72.0;
/// The renderer's own limit on a side is a little higher.
const LONGEST_SIDE: f32 = 60_000.0;

pub(super) fn read(bytes: &[u8], request: Request, sources: &Sources<'_>) -> Result<Bitmap> {
    // The parser would mend a file that is cut short, and draw what is left of it.
    if !bytes[bytes.len().saturating_sub(2048)..]
        .windows(5)
        .any(|word| word == b"%%EOF")
    {
        return Err(
            Error::new("the PDF is cut short: it does not end with %%EOF")
                .with_help("export or copy it again"),
        );
    }
    let pdf = Pdf::new(bytes.to_vec()).map_err(|cause| match cause {
        LoadPdfError::Decryption(_) => {
            Error::new("the PDF needs a password").with_help("save it with none")
        }
        LoadPdfError::Invalid => damaged("it is no PDF that can be read"),
    })?;
    let pages = pdf.pages();
    let number = request.page.or((pages.len() == 1).then_some(1));
    let Some(page) = number.and_then(|number| pages.get((number as usize).checked_sub(1)?)) else {
        let count = counted(pages.len() as u64, "page", "pages");
        return Err(Error::new(format!(
            "the PDF has {count}, and this floor must name one of them"
        ))
        .with_help("add page = NUMBER, counted from 1"));
    };
    let points_a_unit = page.raw().get::<f64>(USER_UNIT).unwrap_or(1.0);
    let factor = (points_a_unit * request.dpi.unwrap_or(DEFAULT_DPI) / POINTS_AN_INCH) as f32;
    let sides = <[f32; 2]>::from(page.render_dimensions()).map(|units| units * factor);
    let [width, height] = reserve(sides[0] as u64, sides[1] as u64, sources)?;
    if sides[0].max(sides[1]) > LONGEST_SIDE {
        return Err(
            Error::too_large("a side of the page passes the limit of 60,000 pixels")
                .with_help("give a lower `dpi`"),
        );
    }
    let _memory = sources.budget.hold(8 * width * height)?;

    let has_lost_an_image = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&has_lost_an_image);
    let settings = InterpreterSettings {
        warning_sink: Arc::new(move |warning| {
            _ = flag.fetch_or(
                matches!(warning, InterpreterWarning::ImageDecodeFailure),
                Ordering::Relaxed,
            )
        }),
        ..InterpreterSettings::default()
    };
    let on_white = PixmapSettings {
        x_scale: factor,
        y_scale: factor,
        bg_color: WHITE,
    };
    let pixmap = hayro::render(
        page,
        &RenderCache::new(),
        &settings,
        &RenderSettings::default(),
        &on_white,
    );
    if has_lost_an_image.load(Ordering::Relaxed) {
        return Err(damaged("an image on its page cannot be read"));
    }
    let dark = pixmap
        .data_as_u8_slice()
        .chunks(4)
        .map(|pixel| lightness(pixel) < request.threshold);
    Ok(Bitmap {
        width: pixmap.width().into(),
        dark: dark.collect(),
    })
}
