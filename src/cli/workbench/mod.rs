//! The command `open`: a workbench in the browser, on the same files as the other commands.
//!
//! The server changes [`Document`](document::Document)s and the watcher notices the disk. Either starts a new run, in
//! which the worker reads the map as any command would, but with the documents in place of their files.

mod document;
mod edit;
mod files;
mod opened;
mod outline;
mod page;
mod preview;
mod rows;
mod server;
mod state;
mod worker;

use std::net::{Ipv4Addr, TcpListener};

use super::args::OpenArgs;
use super::failure::Failure;
use super::output::{self, Outcome};
use super::settings::Settings;
use opened::Opened;
use state::Bench;

pub fn run(settings: &Settings, args: &OpenArgs) -> Result<Outcome, Failure> {
    settings.refuse_pictures("are not for open, whose page shows the answer")?;
    let opened = Opened::new(settings, args)?;
    let cannot_serve = |cause: &dyn std::fmt::Display| {
        Failure::Usage(format!("cannot serve the workbench: {cause}"))
    };
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(|cause| cannot_serve(&cause))?;
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(|cause| cannot_serve(&cause))?;
    let token = format!("{:032x}", u128::from_le_bytes(secret));

    // The threads that share it run until the program ends.
    let bench: &'static Bench = Box::leak(Box::new(Bench::new()));
    let address = server::start(listener, token, bench).map_err(|cause| cannot_serve(&cause))?;
    output::print(&format!("{address}\n"))?;
    output::complain(&"The workbench is at that address until Ctrl-C.");
    if !args.no_browser && open::that_detached(&address).is_err() {
        output::complain(&"note: no browser could be started, so paste the address into one");
    }
    let watched = settings.clone();
    std::thread::spawn(move || files::watch(bench, &watched));
    // With --threads this thread is one of the pool, so the work must be done on it.
    worker::work(bench, &opened);
    Ok(Outcome::Yes)
}
