//! SVG files. Their texts are not drawn, as those stand in nobody's way.
//!
//! A line that is thinner than a pixel would be too pale to count. So the picture is drawn finer, and a pixel with such
//! a line in it is dark too.

use std::sync::atomic::{AtomicBool, Ordering};

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::{DEFAULT_DPI, Request, lightness, reserve};
use crate::base::{Error, Result};
use crate::geometry::Bitmap;
use crate::read::guarded::damaged;
use crate::read::source::Sources;

/// So many times finer, and so many rows of the picture at a time.
const FINER: usize = 4;
const BAND: usize = 256;
/// The parsed file, for each byte of its text.
const BYTES_A_BYTE: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Shade {
    Light,
    /// It is light as a whole, but some of it is dark.
    Touched,
    Dark,
}

pub(super) fn read(bytes: &[u8], request: Request, sources: &Sources<'_>) -> Result<Bitmap> {
    let tree = parse(&sources.decode(bytes)?, sources)?;
    let factor = (request.dpi.unwrap_or(DEFAULT_DPI) / DEFAULT_DPI) as f32;
    let side = |own: f32| (own * factor).round() as u64;
    let [width, height] = reserve(
        side(tree.size().width()),
        side(tree.size().height()),
        sources,
    )?;
    let _memory = sources
        .budget
        .hold(width * (height + 4 * FINER * FINER * BAND))?;
    let too_wide =
        || Error::too_large("the SVG is too wide to draw").with_help("give a lower `dpi`");

    let mut shades = Vec::with_capacity(width * height);
    for top in (0..height).step_by(BAND) {
        sources.budget.poll()?;
        let mut band = Pixmap::new(
            (FINER * width) as u32,
            (FINER * BAND.min(height - top)) as u32,
        )
        .ok_or_else(too_wide)?;
        band.fill(Color::WHITE);
        let finer = factor * FINER as f32;
        resvg::render(
            &tree,
            Transform::from_scale(finer, finer).post_translate(0.0, -((FINER * top) as f32)),
            &mut band.as_mut(),
        );
        for rows in band.data().as_chunks::<4>().0.chunks(FINER * FINER * width) {
            let parts = |x: usize| {
                rows.chunks(FINER * width)
                    .flat_map(move |row| &row[FINER * x..][..FINER])
            };
            shades.extend((0..width).map(|x| shade(parts(x), request.threshold)));
        }
    }
    // Beside a dark pixel, one that is only touched is the edge of a thick wall.
    let is_dark = |index: usize| {
        let beside = [
            index + 1,
            index + width,
            index.wrapping_sub(1),
            index.wrapping_sub(width),
        ];
        let is_an_edge = || {
            beside
                .iter()
                .any(|&other| shades.get(other) == Some(&Shade::Dark))
        };
        shades[index] == Shade::Dark || (shades[index] == Shade::Touched && !is_an_edge())
    };
    Ok(Bitmap {
        width,
        dark: (0..shades.len()).map(is_dark).collect(),
    })
}

fn shade<'a>(parts: impl Iterator<Item = &'a [u8; 4]>, threshold: f64) -> Shade {
    let (mut sum, mut darkest) = (0.0, 1.0_f64);
    for part in parts {
        let own = if *part == [u8::MAX; 4] {
            1.0
        } else {
            lightness(part)
        };
        sum += own;
        darkest = darkest.min(own);
    }
    if sum / ((FINER * FINER) as f64) < threshold {
        Shade::Dark
    } else if darkest < threshold {
        Shade::Touched
    } else {
        Shade::Light
    }
}

fn parse(text: &str, sources: &Sources<'_>) -> Result<Tree> {
    // Illustrator declares entities for its names. Those that refer to others could fill any memory.
    let declarations = text.rfind("<!ENTITY").map_or("", |last| {
        &text[..text[last..].find("]>").map_or(text.len(), |end| last + end)]
    });
    if declarations.contains('&') {
        return Err(Error::new(
            "the SVG declares entities that refer to others, which is not allowed",
        )
        .with_help("save it as plain SVG"));
    }
    let expanded = text
        .len()
        .saturating_add(declarations.len().saturating_mul(text.matches('&').count()));
    sources.reserve(expanded.saturating_mul(BYTES_A_BYTE))?;

    let has_lost_an_image = AtomicBool::new(false);
    let mut resolvers = Resolvers::default();
    resolvers.image_href.resolve_string = Box::new(|_, _, _| {
        has_lost_an_image.store(true, Ordering::Relaxed);
        None
    });
    let tree =
        Tree::from_str(text.trim_start(), &Options::default(), &resolvers).map_err(damaged)?;
    if has_lost_an_image.load(Ordering::Relaxed) {
        return Err(Error::new("part of the SVG is an image in another file")
            .with_help("embed the image, or give that file as the floor's `image`"));
    }
    Ok(tree)
}
