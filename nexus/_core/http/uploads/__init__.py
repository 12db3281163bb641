"""Requests that carry files: finding a file's name and content, and streaming the form."""
