"""How a rule is written once for both clients: flows, their steps, and user callbacks."""
