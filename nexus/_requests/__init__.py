"""The sync client's I/O. This is the only package that imports requests and urllib3.

It uses four of their private names, each explained where it is used: `Response._content`,
`HTTPResponse._original_response`, `HTTPResponse._pool` and `HTTPConnection._new_conn`.
"""
