//! Transcripts of `audit`.
