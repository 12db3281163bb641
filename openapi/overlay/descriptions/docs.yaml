types:
  SearchDocsParams:
    query: A question or phrase in ordinary words. Pages are matched by meaning.
    limit: The most results to return, from 1 to 20.
    section: Search only this part of the documentation, such as `agents`, `deployments` or `knowledge`.
  SearchDocsResult:
    snippet: An extract from the page.
    section: The part of the documentation that the page is in.
