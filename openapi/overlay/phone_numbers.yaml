summary: Buying and releasing phone numbers.

methods:
  searchAvailable: Find numbers for sale, five unless `limit` says otherwise.
  buy:
    summary: Buy a phone number.
    warning: Your organization is billed for it.
  list: List your phone numbers.
  get: Fetch one of your phone numbers.
  release:
    summary: Give up a phone number.
    warning: This cannot be undone, and its deployments and WhatsApp senders lose it. If the result's `twilio_released` is false, the billing may go on.

numbers:
  ReleasePhoneNumberResponse.detachedDeployments: integer
  ReleasePhoneNumberResponse.removedWhatsappSenders: integer
