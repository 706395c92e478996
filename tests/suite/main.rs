//! All the integration tests, in one program so that they link once.

mod cases;
mod cli;
mod editors;
mod forgeries;
mod mutation;
mod oracle;
mod program;
mod properties;
mod random;
mod readers;
mod third_party;
