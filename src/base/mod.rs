//! What every other layer needs: errors, limits and the clock, ids, and containers that count their own memory.

mod budget;
mod error;
mod format;
mod index;
mod limits;
mod list;
mod options;
pub(crate) mod syntax;
mod table;
pub(crate) mod text;

pub(crate) use budget::{Budget, Held};
pub(crate) use error::stop_or_error;
pub use error::{Error, ErrorKind, Result};
pub use format::{Format, Judge};
pub(crate) use index::index_type;
pub(crate) use limits::{Limited, Limits, Listener};
pub use limits::{Progress, Stopped};
pub(crate) use list::List;
pub use options::{Goal, Options};
pub(crate) use syntax::{decode_within, from_json};
pub(crate) use table::{Dictionary, Lists, Table};
