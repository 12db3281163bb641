summary: Setting up WhatsApp and telephone channels.

methods:
  getSetupStatus:
    summary: List the steps that a type of channel needs, and which are done.
    warning: >-
      Only `WHATSAPP`, `TWILIO_SMS` and `TWILIO_VOICE` are checked; every other type is always `ready`. Checking ends at the first
      missing step, so call this again after you complete it.
  autoProvision:
    summary: Create the messaging connection that a phone channel needs, and list the set-up steps.
    warning: >-
      A failure to create the connection does not raise, so check its step in the result. The connection's region is permanent.
      Buying a number and registering a sender are left to you.
  listConnections: List your messaging connections, of which there is one at most.
  createConnection:
    summary: Create the messaging connection that WhatsApp, SMS and voice use.
    warning: You can have only one, so a second call gives a 409. The API cannot delete it or change its region.
  getConnection: Fetch a messaging connection.
  searchAvailablePhoneNumbers:
    summary: Find numbers for sale, five unless `limit` says otherwise.
    warning: The numbers are not held for you. Ask for `sms` or `voice` if you need it, as no later step checks what a number can do.
  buyPhoneNumber:
    summary: Buy a phone number.
    warning: >-
      Your organization is billed each month until you call `phone_numbers.release`, and there is no refund. If someone else has
      bought the number since your search, you get a 409.
  listPhoneNumbers: List your active phone numbers.
  getPhoneNumber: Fetch one of your active phone numbers; a released one gives a 404.
  listWhatsAppSenders:
    summary: List WhatsApp senders with their current status.
    warning: The list is also empty if you have no messaging connection yet.
  createWhatsAppSender:
    summary: Register one of your numbers as a WhatsApp sender.
    warning: >-
      The sender cannot be used until Meta accepts it, which takes minutes and may not happen. Poll `get_whatsapp_sender` until
      `status` is `ONLINE`. To remove a sender, you must release its number.
  getWhatsAppSender: Fetch a WhatsApp sender.
  listWhatsAppTemplates:
    summary: List WhatsApp templates, approved or not.
    warning: The list is also empty if you have no messaging connection yet.
  createWhatsAppTemplate:
    summary: Create a WhatsApp template.
    warning: Before it can be sent, call `submit_template_approval` and wait for Meta to approve it.
  getWhatsAppTemplate: Fetch a WhatsApp template.
  deleteWhatsAppTemplate:
    summary: Delete a WhatsApp template.
    warning: >-
      This cannot be undone, and a copy needs a new review by Meta. Call `deployments.detach_deployment_template` first, or those
      deployments will fail when they try to send it.
  listTemplateApprovals:
    summary: List where each WhatsApp template's review stands.
    warning: The list is also empty if you have no messaging connection yet.
  submitTemplateApproval:
    summary: Ask Meta to review a WhatsApp template.
    warning: The review happens later, and `list_template_approvals` gives its result. You cannot change `category` afterwards.
  testSendWhatsAppTemplate:
    summary: Try a WhatsApp template on a phone number.
    warning: >-
      A real message is sent and billed, so use a number of your own. It can still fail after this returns; `wait_for_test_send`
      tells you whether it arrived.
  getTestSendStatus: Fetch whether a test message has arrived.

waiters:
  wait_for_test_send:
    polls: getTestSendStatus
    summary: Wait until a test message has been delivered or read.
