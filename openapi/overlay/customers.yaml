summary: The people who talk to your agents.

methods:
  list: List customers.
  get: Fetch a customer with their identities and recent sessions.
  getByExternalId: Fetch the customer who has your own user id, or `None`.
  create: Create a customer.
  update: Change the given fields of a customer.
  delete: Delete a customer.
  addNote: Write a note about a customer.
