"""The routes that keep state, one module for each domain.

A module registers its handlers with `routes.handles`. A handler runs on the server's event loop,
with the lock held, after the request's credential and types have been checked. It returns the
envelope's `data`, a whole response, or an awaitable of either. If it raises `Rejection`, it must
have changed nothing.

The rules here are those that the vendor documents. A test that passes on this server should not
fail on the service, so a handler is never more lenient than its documentation.
"""
