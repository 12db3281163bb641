summary: The Nexus product documentation.

methods:
  search:
    summary: Search the Nexus documentation.
    repeatable: true
