//! Finds text in a stream of bytes, however it is spelled there. It knows nothing of sealed files.
//!
//! A stream is cut into [`blocks`], each a piece of UTF-8 whose every byte remembers where it came
//! from. [`escapes`] and [`mail`] undo the ways of writing one character as several, and keep those
//! places. A [`skeleton`] is what is left of a text without its case, accents and spacing, and is
//! what gets searched. [`doubts`] recognises what none of this can see into.

mod blocks;
mod characters;
mod doubts;
mod escapes;
mod hide;
mod layers;
mod mail;
mod quote;
mod skeleton;
#[cfg(test)]
mod tests;

pub use blocks::Encoding;
pub(super) use doubts::Doubt;
pub(super) use hide::{Findings, Hidden, Scanner};
pub(super) use quote::{Occurrences, QuoteFinder};
