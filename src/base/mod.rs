//! What every other layer needs: errors, limits and the clock, ids, and containers that count their own memory.

mod budget;
mod error;
mod format;
mod index;
mod limits;
mod options;
pub(crate) mod syntax;
pub(crate) mod text;

pub(crate) use budget::{BATCH, Budget, Held, growing_bytes};
pub(crate) use error::stop_or_error;
pub use error::{Error, ErrorKind, Result};
pub use format::{Format, Judge};
pub(crate) use index::index_type;
pub(crate) use limits::{Limited, Limits, Listener};
pub use limits::{Progress, Stopped};
pub use options::{Goal, Options};
pub(crate) use syntax::{decode_within, from_json};
