"""Checks the options, and turns them into a command line, an environment and a handshake."""
