//! Parses TOML and JSON within the limits of a reading.

use serde::Deserialize;

use super::source::Sources;
use crate::base::syntax::explain;
use crate::base::{Result, from_json};

/// A parser cannot be stopped, so the memory of its tree is reckoned beforehand from the characters that begin a
/// node. Each figure is the most that one such node takes, in lists that grow by doubling.
pub(super) type NodeBytes = &'static [(char, usize)];
const TOML_NODES: NodeBytes = &[('\n', 64), ('=', 512), ('[', 512), ('{', 1024), (',', 256)];
const JSON_NODES: NodeBytes = &[('{', 256), (',', 40)];

impl Sources<'_> {
    /// Counts the memory that parsing a text takes: its nodes, and a copy of its strings.
    pub(super) fn reserve_tree(&self, text: &str, nodes: NodeBytes) -> Result<()> {
        let mut bytes = text.len();
        for &(opener, bytes_a_node) in nodes {
            bytes += bytes_a_node
                * text
                    .bytes()
                    .filter(|&byte| char::from(byte) == opener)
                    .count();
        }
        self.reserve(bytes)?;
        Ok(self.budget.spend(text.len())?)
    }

    pub(super) fn toml<'a, T: Deserialize<'a>>(&self, text: &'a str) -> Result<T> {
        self.reserve_tree(text, TOML_NODES)?;
        toml::from_str(text).map_err(|cause| {
            let offset = cause.span().map_or(0, |span| span.start);
            explain(cause.message(), text, offset).caused_by(cause)
        })
    }

    pub(super) fn json<'a, T: Deserialize<'a>>(&self, text: &'a str) -> Result<T> {
        self.reserve_tree(text, JSON_NODES)?;
        from_json(text)
    }
}
