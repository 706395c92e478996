//! All the integration tests, in one program so that they link once.

mod api;
mod cases;
mod cli;
mod editors;
mod edits;
mod forgeries;
mod limits;
mod mutation;
mod oracle;
#[cfg(unix)]
mod outputs;
mod program;
mod properties;
mod random;
mod readers;
mod released;
mod third_party;
