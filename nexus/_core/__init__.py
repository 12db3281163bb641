"""The rules that both clients share. Nothing here does network I/O or imports an HTTP library."""
