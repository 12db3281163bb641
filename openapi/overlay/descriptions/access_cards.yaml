shared:
  arguments:
    credentialId: The credential's id, as `credentials.list` returns it. The ids from `tools.credentials` look alike but give a 404.
    accessCardId: The card's id, as `credentials.cards.list_by_credential` or `credentials.cards.create` returns it.

types:
  CreateAccessCardBody:
    name: A label to tell this card from the credential's others.
    description: A note on what the card is for.
    policies: >-
      The allowed actions, each under its `action_id` from `credentials.cards.available_actions`. All others are
      refused, so `{}` allows nothing. A misspelled id is saved without an error.
    variables: The values that a user of the card supplies, with the limits on each.
    color: The card's colour in the dashboard, such as `blue` or `green`; `slate` by default. Nexus does not check the value.
  UpdateAccessCardBody:
    _like: CreateAccessCardBody
    description: A new note on what the card is for, or `None` for no note.
    policies: Every action to allow from now on, each under its `action_id`. It replaces the whole dictionary. Leave it out to keep the current one.
    color: The card's colour in the dashboard, such as `blue` or `green`. Nexus does not check the value.
  ActionPolicy:
    _: The rules for one action that a card allows.
    parameters: A rule for each parameter, by name. Nexus silently drops from a call any parameter that has no rule, and so all of them if this is left out.
  ParameterPolicy:
    enabled: "`True` lets the caller choose the value. With `False`, Nexus sends `value`, or drops the parameter if there is none."
    value: What to send while `enabled` is `False`. It silently replaces the caller's value.
    constraint: Limits on the value that a caller may choose.
  CardVariable:
    name: The identifier by which the variable is referred to.
    title: The variable's label for people to read.
    type: The JSON type of its value.
    description: An explanation for whoever supplies the value.
    required: Whether a user of the card has to supply it.
    constraint: Limits on the value that may be supplied.
  CardVariableConstraint:
    pattern: Only values that fit this regular expression are accepted.
    enum: Only these values are accepted.
    maxLength: Longer values are refused.
    format: Only values in this format are accepted. `e164` is an international phone number.
  AccessCard:
    isMaster: "`True` for the card that Nexus makes with each credential. That card allows everything, although its `policies` is empty."
    policies: The allowed actions, by `action_id`. Unless `is_master` is `True`, all others are refused.
    variables: The values that a user of the card supplies, with the limits on each.
    color: The card's colour in the dashboard. It can be any text.
  ActionDefinition:
    actionId: The key for this action in a card's `policies`.
    parameters: What the action accepts. Their names are the keys for a policy's `parameters`.
  AvailableActionsResponse:
    actions: The complete list. Some credentials have just one entry, for use in deployments, and none for single operations.
