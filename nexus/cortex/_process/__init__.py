"""Finds the CLI, asks for its version, and starts and ends its process."""
