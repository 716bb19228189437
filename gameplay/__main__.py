"""`python -m gameplay` is the `playable` command."""

import sys

from gameplay.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
