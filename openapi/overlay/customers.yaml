summary: The people who talk to your agents.

methods:
  list: List customers.
  get: Fetch a customer with their identities and recent sessions.
  getByExternalId: Fetch the customer who has your own user id, or `None`.
  create: Create a customer.
  update: Change the given fields of a customer.
  delete:
    summary: Delete a customer.
    warning: The API has no way to bring it back.
  addNote: Write a note about a customer.
