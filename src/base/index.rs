//! A type for each sort of index, so that a node cannot be taken for a door or a cell.

/// Defines a 32-bit index for [`index_vec::IndexVec`]. The limits on a map keep every count in range.
macro_rules! index_type {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        index_vec::define_index_type! {
            $(#[$doc])*
            $visibility struct $name = u32;
            DISABLE_MAX_INDEX_CHECK = true;
        }
    };
}

pub(crate) use index_type;
