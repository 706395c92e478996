//! Unpacks the tiles of a layer or chunk.

use std::io::Read;

use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::document::{Data, Layer};
use crate::base::{Error, Result};
use crate::map::Size;
use crate::read::source::Sources;

/// A tile is stored in four bytes. It is held once as bytes, in a list that grows by doubling, and once as a number.
const BYTES_A_TILE: usize = 4;
const COPIES: usize = 3;
/// A few bytes can unpack to gigabytes, so they are unpacked in pieces of this size, with the limits in view.
const PIECE: u64 = 1 << 14;

/// The global tile ids of a rectangle, row by row, with their flip flags.
pub(super) fn tiles(
    layer: &Layer,
    data: &Data,
    [width, height]: [u32; 2],
    sources: &Sources<'_>,
) -> Result<Vec<u32>> {
    Size::new(width.into(), height.into(), 1)?;
    let count = width as usize * height as usize;
    let broken = |problem: String| {
        Error::new(format!("layer `{}` {problem}", layer.name))
            .with_help("save the map again from Tiled")
    };
    let tiles = match data {
        Data::Numbers(tiles) => tiles.clone(),
        Data::Base64(text) => {
            let unpackable =
                |cause: Box<dyn std::error::Error>| broken(format!("cannot be unpacked: {cause}"));
            let packed = base64::engine::general_purpose::STANDARD
                .decode(text.split_whitespace().collect::<String>());
            let packed = packed.map_err(|cause| unpackable(cause.into()))?;
            // This stops one tile past the declared size, however much the data would give.
            let mut stream = decompress(&packed, &layer.compression)
                .map_err(unpackable)?
                .take((BYTES_A_TILE * (count + 1)) as u64);
            let mut memory = sources.budget.hold_nothing();
            let mut bytes = Vec::new();
            while stream
                .by_ref()
                .take(PIECE)
                .read_to_end(&mut bytes)
                .map_err(|cause| unpackable(cause.into()))?
                > 0
            {
                memory.resize(COPIES * bytes.len())?;
                sources.budget.spend(PIECE as usize)?;
            }
            let (words, _) = bytes.as_chunks();
            words.iter().map(|&word| u32::from_le_bytes(word)).collect()
        }
    };
    if tiles.len() < count {
        return Err(broken(format!(
            "declares {width} × {height} tiles and holds only {}",
            tiles.len()
        )));
    }
    if tiles.len() > count {
        return Err(broken(format!(
            "declares {width} × {height} tiles and holds more"
        )));
    }
    sources.reserve(BYTES_A_TILE * count)?;
    Ok(tiles)
}

fn decompress<'a>(
    packed: &'a [u8],
    compression: &str,
) -> Result<Box<dyn Read + 'a>, Box<dyn std::error::Error>> {
    Ok(match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed)?),
        other => return Err(format!("unknown compression `{other}`").into()),
    })
}
