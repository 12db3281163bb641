"""`python -m codegen`: bring every generated file up to date with `openapi/nexus.json`."""

import json
import sys

from codegen.api import GenerationError
from codegen.render import ROOT, render, tidy
from codegen.write import write


def main() -> None:
    """Generate all files, or change none and say why."""
    document = json.loads((ROOT / "openapi" / "nexus.json").read_text(encoding="utf-8"))
    try:
        files = tidy(render(document))
    except GenerationError as error:
        sys.exit(f"Nothing was generated. {error}")
    changed = write(ROOT, files)
    print(f"{len(files)} generated files, {len(changed)} changed")


if __name__ == "__main__":
    main()
