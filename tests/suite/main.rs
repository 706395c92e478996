//! All the integration tests, in one program so that they link once.

mod oracle;
mod properties;
mod random;
