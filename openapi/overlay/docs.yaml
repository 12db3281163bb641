summary: The Nexus product documentation.

methods:
  search: Search the Nexus documentation.
