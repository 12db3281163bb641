"""The rules of one HTTP call, from its arguments to its result or error. No I/O happens here."""
