//! The software ciphers and modes behind keyproof.
