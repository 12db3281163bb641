"""The `nexus` logger. No record holds a credential, a query or a request body."""

import logging

logger = logging.getLogger("nexus")
