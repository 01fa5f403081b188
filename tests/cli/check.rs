//! Transcripts of `check`.
