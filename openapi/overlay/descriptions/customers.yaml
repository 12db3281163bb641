shared:
  arguments:
    id: The customer's id, as `customers.list` or `customers.create` returns it.
methods:
  list:
    search: Text to find in the customer's name, email address or phone number.
    sortBy: The value to sort by, `"lastSeenAt"` by default.
    sortOrder: The direction of the sort, `"desc"` (largest or latest first) by default.
    channel: Only customers who have an identity there, even if they never wrote on that channel.
    tag: Only customers with this one tag. The whole tag must match, including its case.
  getByExternalId:
    externalUserId: The customer's id in your own system. Case matters, spaces around it do not, and a blank id gives a 400.
types:
  CreateCustomerBody:
    displayName: The name to show for the customer, which `list(search=...)` matches.
    externalUserId: The customer's id in your own system, for `get_by_external_id`. No two customers can have the same one.
    primaryEmail: The main email address. It also becomes a `GMAIL` identity, whoever hosts the mailbox.
    primaryPhone: The main phone number. It also becomes a `WHATSAPP` identity, even if they do not use WhatsApp.
    tags: Labels that `list(tag=...)` can filter by.
    customFields: Any JSON data of your own to keep with the customer.
  UpdateCustomerBody:
    _like: CreateCustomerBody
    externalUserId: The customer's id in your own system, which no other customer may have. `None` removes it.
    primaryEmail: The main email address, or `None` to remove it. The `GMAIL` identity keeps the old one.
    primaryPhone: The main phone number, or `None` to remove it. The `WHATSAPP` identity keeps the old one.
    avatarUrl: The address of the customer's picture. `None` removes it.
    tags: All the tags that the customer should have. Any others are removed.
    customFields: All of your own data for the customer. Keys that you leave out are deleted.
  AddCustomerNoteBody:
    content: The note, 1 to 5,000 characters without the spaces around it. It is added to the earlier notes.
  CustomerSummary:
    externalUserId: The customer's id in your own system. `None` if you gave none.
    customFields: Your own data, as `create` or `update` stored it.
  CustomerDetail:
    _like: CustomerSummary
    identities: The customer's address on each channel. These link the customer to their conversations.
    recentSessions: The last 20 sessions at most.
  CustomerIdentity:
    identifier: The address, such as an email address or a phone number.
    service: The channel that the address is for, such as `GMAIL` or `WHATSAPP`.
    verifiedAt: "`None` if the address is unverified, as it is after `customers.create`."
  CustomerSession:
    chatNanoId: The short id of the session's conversation, which `conversations.get` accepts.
  CustomerNote:
    id: Identifies the note itself, not its customer.
    content: The text that was written, for example with `customers.add_note`.
    userId: The user to whom the API key belongs, or `"api"` if it belongs to none.
    userName: Always `None`, as the API does not look up the name.
