//! A desk's saved work: finding, deleting and signing checks, and running a sheet of them.

pub mod archive;
pub mod batch;
pub mod overwriting;
pub mod signing;
