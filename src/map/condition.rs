//! What a walker must have, or not have, to enter a door or an exit.

use super::{KeyId, Keys, Stock};

/// All its parts must hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Condition {
    needs: Keys,
    /// One of these is needed too, unless there are none.
    any: Vec<Keys>,
    unless: Vec<KeyId>,
}

#[inline]
fn first_lacking(keys: &Keys, count: &impl Fn(KeyId) -> i64) -> Option<KeyId> {
    let lacking = keys
        .iter()
        .find(|&&(key, needed)| count(key) < i64::from(needed));
    lacking.map(|&(key, _)| key)
}

impl Condition {
    pub(super) fn new(needs: Keys, any: Vec<Keys>, unless: Vec<KeyId>) -> Self {
        Self { needs, any, unless }
    }

    /// The test, for a walker who has `count` of each name.
    #[inline]
    pub(crate) fn holds(&self, count: impl Fn(KeyId) -> i64) -> bool {
        self.lacks(&count).is_none() && self.unless.iter().all(|&key| count(key) == 0)
    }

    /// The test without `unless`: a name of which there are too few, or `None` if there are enough.
    #[inline]
    pub(crate) fn lacking(&self, stock: &Stock) -> Option<KeyId> {
        self.lacks(&|key| stock[key])
    }

    /// As [`Condition::lacking`], for a walker who has `count` of each name.
    #[inline]
    pub(crate) fn lacks(&self, count: &impl Fn(KeyId) -> i64) -> Option<KeyId> {
        if let Some(key) = first_lacking(&self.needs, count) {
            return Some(key);
        }
        let mut first = None;
        for alternative in &self.any {
            let key = first_lacking(alternative, count)?;
            first.get_or_insert(key);
        }
        first
    }

    /// The names that it always asks for. A door that spends takes exactly these.
    pub(crate) fn needs(&self) -> &[(KeyId, u32)] {
        &self.needs
    }

    pub(crate) fn any(&self) -> &[Keys] {
        &self.any
    }

    pub(crate) fn unless(&self) -> &[KeyId] {
        &self.unless
    }

    /// Each name and count that helps to open it.
    pub(crate) fn wants(&self) -> impl Iterator<Item = (KeyId, u32)> {
        self.needs.iter().chain(self.any.iter().flatten()).copied()
    }

    /// The names of which more might open it.
    pub(crate) fn short_of(&self, stock: &Stock) -> impl Iterator<Item = KeyId> {
        let short = self
            .wants()
            .filter(|&(key, count)| stock[key] < i64::from(count));
        short.map(|(key, _)| key)
    }

    pub(crate) fn mentions_any(&self, keys: &[KeyId]) -> bool {
        self.wants().any(|(key, _)| keys.contains(&key))
    }

    /// The key, if one of it is all that the condition asks for.
    pub(crate) fn single_key(&self) -> Option<KeyId> {
        match self.needs[..] {
            [(key, 1)] if self.any.is_empty() && self.unless.is_empty() => Some(key),
            _ => None,
        }
    }

    /// Asks for one of this key too.
    pub(super) fn require(&mut self, key: KeyId) {
        self.needs.retain(|&(other, _)| other != key);
        self.needs.push((key, 1));
        self.needs.sort_unstable();
    }
}
