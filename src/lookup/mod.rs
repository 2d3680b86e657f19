//! What answers the rules' look-ups: a cluster, or files.

pub mod cluster;
pub mod files;
