//! The names that a walker can have: those of keys, buttons, switches and plates.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::base::{Error, Result, index_type};

index_type!(
    /// The name of a key, button, switch or plate.
    pub(crate) KeyId
);

/// How many of each key, sorted by key, with no zero count.
pub(crate) type Keys = Vec<(KeyId, u32)>;

/// How many a walker has of every key on the map.
pub(crate) type Stock = IndexVec<KeyId, i64>;

/// What a name counts. A name is of one sort only.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sort {
    /// Keys and buttons, which are held, taken, spent and dropped.
    Key,
    Switch,
    Plate,
}

impl Sort {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Key => "key",
            Self::Switch => "switch",
            Self::Plate => "plate",
        }
    }
}

/// Numbers names in the order in which they are met.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct KeyNames {
    names: IndexVec<KeyId, String>,
    ids: FxHashMap<String, KeyId>,
    /// `None` for a name that only conditions mention.
    sorts: IndexVec<KeyId, Option<Sort>>,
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
        self.sorts.push(None);
        self.ids.insert(name.to_owned(), key);
        Ok(key)
    }

    /// As [`KeyNames::id`], where the use of the name says what it counts.
    pub(crate) fn id_as(&mut self, name: &str, sort: Sort) -> Result<KeyId> {
        let key = self.id(name)?;
        let known = *self.sorts[key].get_or_insert(sort);
        if known != sort {
            return Err(Error::new(format!(
                "the name `{name}` is used for a {} and for a {}",
                known.noun(),
                sort.noun()
            ))
            .with_help(
                "give each its own name; only keys and buttons can be held, spent or dropped",
            ));
        }
        Ok(key)
    }

    pub(crate) fn sort(&self, key: KeyId) -> Sort {
        self.sorts[key].unwrap_or(Sort::Key)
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
