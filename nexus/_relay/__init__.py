"""The rules of the `useChat` routes, free of any web framework."""
