//! A line on the terminal with the best answer and the bound, once a run has passed a second.

use std::io::IsTerminal;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::render::decimal;
use crate::{Options, Progress};
use indicatif::{ProgressBar, ProgressStyle};

/// A shorter run would only flicker.
const QUIET_START: Duration = Duration::from_secs(1);
pub const REFRESH: Duration = Duration::from_millis(200);

pub fn shown<T>(options: &Options, work: impl FnOnce(&Options) -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work(options);
    }
    let latest = Arc::new(Mutex::new(None));
    let heard = Arc::clone(&latest);
    let options = options.clone().on_progress(move |progress| {
        if let Ok(mut latest) = heard.lock() {
            *latest = Some(progress);
        }
    });
    // Nothing is ever sent: the line ends when the sender is dropped.
    let (is_working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || show_until(&ended, &latest));
        let result = work(&options);
        drop(is_working);
        result
    })
}

pub fn in_words(known: Option<Progress>) -> String {
    let best = known
        .and_then(|known| known.best)
        .map_or("none yet".to_owned(), decimal);
    format!(
        "best {best}, bound {}",
        decimal(known.map_or(0.0, |known| known.lower_bound))
    )
}

fn show_until(ended: &Receiver<()>, latest: &Mutex<Option<Progress>>) {
    let style = ProgressStyle::with_template("{elapsed} {msg}").expect("the template is valid");
    let line = ProgressBar::new_spinner().with_style(style);
    let mut pause = QUIET_START;
    while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        let known = latest.lock().ok().and_then(|latest| *latest);
        line.set_message(format!(
            "{} (Ctrl-C stops with the best so far)",
            in_words(known)
        ));
        pause = REFRESH;
    }
    line.finish_and_clear();
}
