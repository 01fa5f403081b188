"""keyproof's circuits on other people's MPC, FHE and cluster engines."""
