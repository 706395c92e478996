//! What a change to the building would do: widenings and closures.

pub(crate) mod bottleneck;
pub(crate) mod closures;
pub(crate) mod deadline;
