summary: The knowledge collections that an agent draws on.

methods:
  list: List an agent's collections.
  attach: Let an agent draw on collections.
  detach: Take collections away from an agent without deleting them.
