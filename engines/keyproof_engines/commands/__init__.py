"""One module for each command of engines/run, with `add_arguments(parser)` and `run(arguments)`."""
