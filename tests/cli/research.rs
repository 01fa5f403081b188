//! Transcripts of `research`.
