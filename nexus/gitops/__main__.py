"""`python -m nexus.gitops`, which is the same as the command `nexus-gitops`."""

import sys

from nexus.gitops._cli import main

if __name__ == "__main__":
    sys.exit(main())
