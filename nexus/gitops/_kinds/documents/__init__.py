"""The files below `kb/`, as documents in a collection of the agent's own."""
