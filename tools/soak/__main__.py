"""Run each check on both clients, and fail if any does."""

import sys

from tools.soak import burst, turns, upload

if __name__ == "__main__":
    results = [
        check.passes(client) for check in (burst, upload, turns) for client in ("sync", "async")
    ]
    sys.exit(0 if all(results) else "The soak failed.")
