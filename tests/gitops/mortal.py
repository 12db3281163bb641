"""A client that dies at a chosen write."""

import threading

import requests

from nexus import NexusClient


class Death(BaseException):
    """Ends a run as a signal would: nothing can catch it, and no later request is sent."""


class Mortal(requests.adapters.HTTPAdapter):
    """Dies once the server has done one write. A death at a read leaves nothing new behind."""

    def __init__(self, fatal):
        super().__init__()
        self.left = fatal
        self.lock = threading.Lock()

    def send(self, request, **options):
        with self.lock:
            if self.left:
                self.left -= request.method != "GET"
                response = super().send(request, **options)
                if self.left:
                    return response
                response.close()
        raise Death


def survives(server, adapter, work):
    """Whether `work` ends, when its client sends through `adapter`."""
    with requests.Session() as session:
        session.mount("http://", adapter)
        try:
            work(NexusClient(server.api_key, server.url, session=session))
        except Death:
            return False
    return True
