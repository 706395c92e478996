//! Solves each level of a Sokoban file, and prints a list of `[moves, seconds]`. A level that runs out of time has no
//! moves.

use std::error::Error;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use exeunt::read::{Format, Reader};
use exeunt::{Options, Status};
use serde_json::json;
use soukoban::level::Level;
use soukoban::solver::{Algorithm, Solver, Strategy};

const TIME_A_LEVEL: Duration = Duration::from_secs(10);

pub fn ours(bytes: &[u8]) -> Result<(), Box<dyn Error>> {
    let cases = Reader::new()
        .format(Format::Sokoban)
        .cases(bytes, "levels")?;
    let options = Options::new()
        .time_limit(TIME_A_LEVEL)
        .memory_limit(2 << 30);
    let mut results = Vec::new();
    for number in 1..=cases.count() {
        let started = Instant::now();
        let route = exeunt::route(&cases.get(number)?.map, &options)?;
        let moves = route.time.filter(|_| route.status == Status::Optimal);
        results.push((
            moves.map(|moves| moves as usize),
            started.elapsed().as_secs_f64(),
        ));
    }
    println!("{}", json!(results));
    Ok(())
}

pub fn theirs(text: &str) -> Result<(), Box<dyn Error>> {
    let mut results = Vec::new();
    for level in Level::load_from_str(text) {
        let map = level?.map().clone();
        let started = Instant::now();
        let solver = Solver::new(map, Strategy::MoveOptimal);
        // A clone shares the flag that stops it.
        let stopper = solver.clone();
        let (done, wait) = mpsc::channel::<()>();
        std::thread::spawn(move || {
            if wait.recv_timeout(TIME_A_LEVEL) == Err(mpsc::RecvTimeoutError::Timeout) {
                stopper.request_stop();
            }
        });
        let actions = solver.search(Algorithm::AStar);
        results.push((
            actions.ok().map(|actions| actions.moves()),
            started.elapsed().as_secs_f64(),
        ));
        drop(done);
    }
    println!("{}", json!(results));
    Ok(())
}
