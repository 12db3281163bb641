shared:
  arguments:
    phoneNumberId: The `id` from `phone_numbers.list`, not the number itself or its `sid`.
methods:
  list:
    search: Text to find in the number or its `friendly_name`.
  searchAvailable:
    country: The country to search in, as a two-letter ISO code such as `"US"`.
    areaCode: Only numbers with this area code, given as digits. It has an effect only in the US and Canada.
    type: The kind of number, `"local"` by default.
    limit: The most numbers to return, 5 by default and 50 at most. There are no further pages.
    sms: "`True` for only numbers that can carry text messages, as SMS and WhatsApp deployments need."
    mms: "`True` for only numbers that can carry picture messages."
    voice: "`True` for only numbers that can carry calls, as voice deployments need."
types:
  BuyPhoneNumberBody:
    phoneNumber: The `phone_number` of a search result, such as `+15551234567`.
    country: The two-letter ISO code of the country that you searched in.
    price: The `price` string of that search result, unchanged. You may be charged whatever amount you give here, even a wrong one.
    connectionId: A connection to your own Twilio subaccount, which is then billed for the number. By default you buy through Nexus.
  AvailablePhoneNumber:
    phoneNumber: In E.164 form, such as `+15551234567`.
    friendlyName: How Twilio displays the number.
    price: The cost per month in `currency`, as a decimal string to pass to `buy` unchanged. `None` means that there is no quote, not that it is free.
    currency: The unit of `price`. It can be `None` if there is no quote.
  PhoneNumber:
    id: What other methods take as `phone_number_id`.
    number: In E.164 form, such as `+15551234567`.
    friendlyName: The number's name in the dashboard. `None` if it has none.
    countryCode: An ISO code such as `US`, not a dialing prefix.
    price: The cost per month recorded at purchase, as a decimal string. `None` if your own Twilio subaccount pays for it.
    sid: The number's id at Twilio.
    region: The Twilio region in which it was bought, such as `us1` or `ie1`.
  ReleasePhoneNumberResponse:
    id: Repeats the id that you passed, which is not the number that people dial.
    number: In E.164 form, such as `+15551234567`.
    status: The state in which the release left the number.
    releasedAt: "`None` until the release is complete."
    releasedBy: The id of the user whose key made the request, if known.
    detachedDeployments: How many deployments lost the number.
    removedWhatsappSenders: How many WhatsApp senders were deleted with it.
    twilioReleased: "`False` if Twilio did not take the number back. Nexus no longer has it and has alerted its operators, but charges can continue."
