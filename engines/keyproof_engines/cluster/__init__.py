"""One long proof, made by many machines on Dask. Every worker is given the sealed file's key."""
