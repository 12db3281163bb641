"""Contract reports: learn when the server has moved on from the installed client.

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
