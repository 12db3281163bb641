summary: The people who talk to your agents.

methods:
  list: List customers.
  get: Fetch a customer with their identities and recent sessions.
  getByExternalId: Fetch the customer who has your own user id, or `None`.
  create:
    summary: Create a customer.
    warning: If another customer already has the email address or phone number as an identity, you get a 409 and nothing is created.
  update:
    summary: Change the given fields of a customer.
    warning: >-
      `tags` and `custom_fields` replace the whole stored value, so include the entries that you want to keep. A new email address
      or phone number does not update the customer's `identities`.
  delete:
    summary: Delete a customer.
    warning: Their identities, notes, tags and custom fields are lost for good. Their messages are not erased; the conversations stay, linked to nobody.
  addNote:
    summary: Write a note about a customer.
    warning: The API cannot read, edit or delete the note afterwards. It is shown in the dashboard.
