"""What engines/run starts, once it has installed the engine."""

import sys

from keyproof_engines.cli import main

if __name__ == "__main__":
    sys.exit(main())
