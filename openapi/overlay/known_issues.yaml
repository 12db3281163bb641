summary: Problems that the vendor has published.

methods:
  forRoute:
    summary: List the known problems of a Nexus CLI command, such as `workflow.node.test`.
    warning: While the result's `polled` is `False`, an empty list proves nothing. The key must have the scope `tickets:read`.
