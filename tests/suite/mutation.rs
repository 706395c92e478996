//! Damages files, to show that readers answer with a map or an error.

use std::path::Path;

use exeunt::read::Reader;
use fastrand::Rng;

fn damaged(rng: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    const PIECES: [&str; 14] = [
        "0",
        "-1",
        "999",
        "4294967295",
        "1e308",
        "nan",
        "\"",
        "\n",
        "é",
        "null",
        "{}",
        "<a>",
        "\u{1b}",
        " ",
    ];
    let mut bytes = bytes.to_vec();
    // Numbers are where sizes and offsets are, so most damage goes to them.
    let at = (0..8)
        .map(|_| rng.usize(..bytes.len()))
        .find(|&at| bytes[at].is_ascii_digit())
        .unwrap_or(rng.usize(..bytes.len()));
    match rng.u8(..6) {
        0 => bytes.truncate(at),
        1 => bytes[at] = rng.u8(..),
        2 => drop(bytes.drain(at..bytes.len().min(at + rng.usize(..40)))),
        _ => drop(bytes.splice(at..=at, rng.choice(PIECES).unwrap().bytes())),
    }
    bytes
}

/// Returns how many of the damaged copies were refused.
pub fn refusals(reader: &Reader, path: &Path, rounds: u64) -> usize {
    let bytes = std::fs::read(path).unwrap();
    let is_refused = |seed: &u64| match reader
        .read(&damaged(&mut Rng::with_seed(*seed), &bytes), path)
    {
        Ok(loaded) => loaded.map.width() == 0,
        Err(error) => {
            !error.to_string().contains('\u{1b}') || panic!("{error:?} holds a control character")
        }
    };
    (0..rounds).filter(is_refused).count()
}
