summary: Setting up WhatsApp and telephone channels.

methods:
  getSetupStatus: List the steps that a type of channel needs, and which are done.
  autoProvision: Have Nexus carry out the set-up steps that it can for a type of channel.
  listConnections: List messaging connections.
  createConnection: Create a messaging connection.
  getConnection: Fetch a messaging connection.
  searchAvailablePhoneNumbers: Find numbers for sale, five unless `limit` says otherwise.
  buyPhoneNumber:
    summary: Buy a phone number.
    warning: Your organization is billed for it.
  listPhoneNumbers: List your phone numbers.
  getPhoneNumber: Fetch one of your phone numbers.
  listWhatsAppSenders: List WhatsApp senders.
  createWhatsAppSender: Register one of your numbers as a WhatsApp sender.
  getWhatsAppSender: Fetch a WhatsApp sender.
  listWhatsAppTemplates: List WhatsApp templates.
  createWhatsAppTemplate: Create a WhatsApp template.
  getWhatsAppTemplate: Fetch a WhatsApp template.
  deleteWhatsAppTemplate:
    summary: Delete a WhatsApp template.
    warning: The API has no way to bring it back.
  listTemplateApprovals: List where each WhatsApp template's review stands.
  submitTemplateApproval: Send a WhatsApp template for review.
  testSendWhatsAppTemplate:
    summary: Try a WhatsApp template on a phone number.
    warning: A real message is sent.
  getTestSendStatus: Fetch whether a test message has arrived.

waiters:
  wait_for_test_send:
    polls: getTestSendStatus
    summary: Wait until a test message has been delivered or read.
