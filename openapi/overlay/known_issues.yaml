summary: Problems that the vendor has published.

methods:
  forRoute:
    summary: List the known problems of a Nexus CLI command, such as `workflow.node.test`.
    warning: While `polled` is false, an empty list proves nothing.
