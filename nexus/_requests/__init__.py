"""The sync client's I/O. This is the only package that imports requests and urllib3.

It uses three of their private names, each explained where it is used: `Response._content`,
`HTTPResponse._original_response` and `HTTPConnection._new_conn`.
"""
