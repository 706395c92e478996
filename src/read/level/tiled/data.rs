//! Unpacks the tiles of a layer or chunk.

use std::io::Read;

use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::document::{Data, Layer};
use crate::error::{Error, Result};
use crate::map::Map;

/// The global tile ids of a rectangle, row by row, with their flip flags.
pub(super) fn tiles(layer: &Layer, data: &Data, width: u32, height: u32) -> Result<Vec<u32>> {
    Map::check_size(width.into(), height.into(), 1)?;
    let count = width as usize * height as usize;
    let broken = |problem: String| {
        Error::new(format!("layer `{}` {problem}", layer.name))
            .with_help("save the map again from Tiled")
    };
    let tiles = match data {
        Data::Numbers(tiles) => tiles.clone(),
        Data::Base64(text) => {
            let bytes = unpack(text, &layer.compression, 4 * count as u64)
                .map_err(|cause| broken(format!("cannot be unpacked: {cause}")))?;
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&tile| u32::from_le_bytes(tile))
                .collect()
        }
    };
    match tiles.len() {
        found if found < count => Err(broken(format!(
            "declares {width} × {height} tiles and holds only {found}"
        ))),
        found if found > count => Err(broken(format!(
            "declares {width} × {height} tiles and holds more"
        ))),
        _ => Ok(tiles),
    }
}

/// Stops one tile past the declared size, however much the data would give.
fn unpack(text: &str, compression: &str, size: u64) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let packed = base64::engine::general_purpose::STANDARD
        .decode(text.split_whitespace().collect::<String>())?;
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zstd" => Box::new(StreamingDecoder::new(&packed[..])?),
        other => return Err(format!("unknown compression `{other}`").into()),
    };
    let mut bytes = Vec::new();
    stream.take(size + 4).read_to_end(&mut bytes)?;
    Ok(bytes)
}
