//! Damages files, to show that readers answer with a map or an error, and that engines take any such map.

use std::path::Path;

use exeunt::read::Reader;
use exeunt::verify::{self, Verdict};
use exeunt::{Map, Options};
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

/// Returns how many of the damaged copies were refused. Those that still load go on to the engines.
pub fn refusals(reader: &Reader, path: &Path, rounds: u64) -> usize {
    let bytes = std::fs::read(path).unwrap();
    let mut refused = 0;
    for seed in 0..rounds {
        match reader.read(&damaged(&mut Rng::with_seed(seed), &bytes), path) {
            Ok(loaded) => ask_everything(&loaded.map, &format!("{}, seed {seed}", path.display())),
            Err(error) => {
                assert!(
                    !error.to_string().contains('\u{1b}'),
                    "{error:?} holds a control character"
                );
                refused += 1;
            }
        }
    }
    refused
}

/// Each question gets an error, or an answer that is not false.
fn ask_everything(map: &Map, context: &str) {
    let options = Options::new().work_limit(300_000).memory_limit(64 << 20);
    let verdicts = [
        exeunt::route(map, &options).map(|route| verify::route(map, &route, &options)),
        exeunt::check(map, &options).map(|report| verify::check(map, &report, &options)),
        exeunt::evacuate(map, &options).map(|result| verify::evacuation(map, &result, &options)),
    ];
    for verdict in verdicts.into_iter().flatten() {
        assert!(
            !matches!(verdict, Verdict::Fails(_)),
            "{context}: {verdict:?}"
        );
    }
}
