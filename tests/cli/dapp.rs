//! Transcripts of `dapp`.
