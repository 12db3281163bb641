summary: Limits on what may be done with a credential.

methods:
  listByCredential: List a credential's access cards.
  create: Create an access card for a credential.
  get: Fetch an access card.
  update: Change the given fields of an access card.
  delete:
    summary: Delete an access card.
    warning: The API has no way to bring it back.
  availableActions: List the actions that a credential's cards can govern.

numbers:
  CardVariableConstraint.maxLength: integer
