"""The sync client's I/O. This is the only package that imports requests or urllib3."""
