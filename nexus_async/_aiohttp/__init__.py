"""The async client's I/O. This is the only part of the clients that imports aiohttp.

It uses six of aiohttp's private names, each explained where it is used: `_body`, `_conns`,
`_middlewares`, `_raw_cookie_headers`, `_read_nowait` and `_retry_connection`.
"""
