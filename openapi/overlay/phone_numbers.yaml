summary: Buying and releasing phone numbers.

methods:
  searchAvailable:
    summary: Find numbers for sale, five unless `limit` says otherwise.
    warning: The numbers are not held for you. Ask for `sms` or `voice` if you need it, as no later step checks what a number can do.
  buy:
    summary: Buy a phone number.
    warning: >-
      Your organization is billed each month until you call `release`, and there is no refund. If someone else has bought the
      number since your search, you get a 409. Buying a number that you already have returns it at no charge.
  list: List your active phone numbers.
  get: Fetch one of your active phone numbers; a released one gives a 404.
  release:
    summary: Give up a phone number.
    warning: >-
      This cannot be undone, and anyone can then buy the number. Its WhatsApp senders are deleted, and its deployments receive
      nothing more but show no error. If the result's `twilio_released` is `False`, billing may continue. The API key must belong
      to a user, or you get a 401.

numbers:
  ReleasePhoneNumberResponse.detachedDeployments: integer
  ReleasePhoneNumberResponse.removedWhatsappSenders: integer
