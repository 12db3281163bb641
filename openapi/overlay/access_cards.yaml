summary: Limits on what may be done with a credential.

methods:
  listByCredential: List a credential's access cards.
  create: Create an access card for a credential.
  get: Fetch an access card.
  update: Change the given fields of an access card.
  delete: Delete an access card.
  availableActions: List the actions that a credential's cards can govern.

numbers:
  CardVariableConstraint.maxLength: integer
