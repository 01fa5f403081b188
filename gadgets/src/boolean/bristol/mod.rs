//! Bristol Fashion, and the older Bristol format.

mod read;
mod write;
