"""Transciphering on OpenFHE: from data in counter mode to homomorphic ciphertexts of the same data."""
