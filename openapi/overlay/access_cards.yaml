summary: Limits on what may be done with a credential.

methods:
  listByCredential: List a credential's access cards, including its master card.
  create:
    summary: Create an access card for a credential.
    warning: The card allows only the actions and parameters that `policies` names. Other parameters are dropped from a call without an error.
  get: Fetch an access card.
  update:
    summary: Change the given fields of an access card.
    warning: "`policies` is not merged, so an action that you leave out of it is no longer allowed. For a master card, `policies` and `variables` are a 400."
  delete:
    summary: Delete an access card other than the master card.
    warning: This cannot be undone. Agents and workflows that still use the card get a 403 when they run.
  availableActions: List the actions that a credential's cards can govern.

numbers:
  CardVariableConstraint.maxLength: integer
