//! Keys: their names, how many a walker has, and the condition on which a door opens.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::index::index_type;

index_type!(
    /// The name of a key or button.
    pub(crate) KeyId
);

/// How many of each key, sorted by key, with no zero count.
pub(crate) type Keys = Vec<(KeyId, u32)>;

/// How many a walker has of every key on the map.
pub(crate) type Stock = IndexVec<KeyId, i64>;

/// Numbers names in the order in which they are met.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct KeyNames {
    names: IndexVec<KeyId, String>,
    ids: FxHashMap<String, KeyId>,
}

impl KeyNames {
    pub(crate) fn id(&mut self, name: &str) -> Result<KeyId> {
        if name.is_empty() {
            return Err(Error::new("a key's name cannot be empty"));
        }
        if let Some(&known) = self.ids.get(name) {
            return Ok(known);
        }
        let key = self.names.push(name.to_owned());
        self.ids.insert(name.to_owned(), key);
        Ok(key)
    }

    pub(crate) fn name(&self, key: KeyId) -> &str {
        &self.names[key]
    }

    pub(crate) fn all(&self) -> &IndexVec<KeyId, String> {
        &self.names
    }

    /// A table with the same value for every key.
    pub(crate) fn table<T: Clone>(&self, value: T) -> IndexVec<KeyId, T> {
        IndexVec::from_vec(vec![value; self.names.len()])
    }
}

/// What a walker must have to enter a door.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Condition {
    needs: Keys,
}

impl Condition {
    pub(super) fn all_of(needs: Keys) -> Self {
        Self { needs }
    }

    /// The test: the first key of which there are too few, or `None` if the condition holds.
    #[inline]
    pub(crate) fn lacking(&self, stock: &Stock) -> Option<KeyId> {
        for &(key, count) in &self.needs {
            if stock[key] < i64::from(count) {
                return Some(key);
            }
        }
        None
    }

    /// The keys that it asks for. A door that spends takes exactly these.
    pub(crate) fn needs(&self) -> &[(KeyId, u32)] {
        &self.needs
    }

    pub(crate) fn mentions_any(&self, keys: &[KeyId]) -> bool {
        self.needs.iter().any(|(key, _)| keys.contains(key))
    }

    /// The key, if one of it is all that the condition asks for.
    pub(crate) fn single_key(&self) -> Option<KeyId> {
        match self.needs[..] {
            [(key, 1)] => Some(key),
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
