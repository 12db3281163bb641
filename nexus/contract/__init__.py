"""Contract reports: find out when the server's responses differ from this client's types.

The contract itself is large: only `from nexus.contract.v1 import V1_RESPONSE_CONTRACT` loads it.
"""

from nexus.contract._report import (
    ContractIssue,
    ContractLog,
    ContractReport,
    format_contract_report,
)
from nexus.contract._shapes import ResponseContract

__all__ = [
    "ContractIssue",
    "ContractLog",
    "ContractReport",
    "ResponseContract",
    "format_contract_report",
]
