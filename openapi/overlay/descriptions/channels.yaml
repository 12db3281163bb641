shared:
  arguments:
    connectionId: The messaging connection's id, as `channels.list_connections` returns it.
    templateId: The template's id at Twilio, which starts with `HX`, as `channels.list_whatsapp_templates` returns it.
    phoneNumberId: The `id` from `phone_numbers.list`, not the number itself.
    type: A deployment type, such as `"WHATSAPP"`, `"TWILIO_SMS"` or `"TWILIO_VOICE"`.
    region: Where the connection and all its numbers are hosted, `"us1"` by default. `"ie1"` keeps the data in Europe. It can never be changed.
    language: A language code such as `en` or `en_US`. Each language needs a template of its own.
    baseName: The name that the templates of this group share.
    defaultLanguage: The code of the group's language to use by default.
  results:
    messageSid: The message's id at Twilio, which `channels.wait_for_test_send` accepts.
methods:
  listPhoneNumbers:
    search: Text to find in the number or its `friendly_name`.
  searchAvailablePhoneNumbers:
    country: The country to search in, as a two-letter ISO code such as `"US"`.
    areaCode: Only numbers with this area code, given as digits. It has an effect only in the US and Canada.
    type: The kind of number, `"local"` by default.
    limit: The most numbers to return, 5 by default and 50 at most. There are no further pages.
    sms: "`True` for only numbers that can carry text messages, as SMS and WhatsApp deployments need."
    mms: "`True` for only numbers that can carry picture messages."
    voice: "`True` for only numbers that can carry calls, as voice deployments need."
  getWhatsAppSender:
    senderId: The sender's `id`, as `channels.list_whatsapp_senders` returns it.
  listWhatsAppTemplates:
    connectionId: Only this messaging connection's templates. You rarely need it, as an organization has one connection.
  listTemplateApprovals:
    connectionId: Only this messaging connection's templates. You rarely need it, as an organization has one connection.
  getTestSendStatus:
    messageSid: The `message_sid` that `channels.test_send_whatsapp_template` returned.
    connectionId: The messaging connection through which you sent the message.
types:
  AutoProvisionBody:
    region: Where to host a new connection, `"us1"` by default or `"ie1"` for Europe. It is ignored if you already have one.
  ChannelSetupResponse:
    ready: Whether you can now create the deployment. It is always `True` for a type that has no checks.
    steps: The steps in order. The last, creating the deployment, never shows as completed.
  ChannelSetupStep:
    status: "`action_needed` marks the step to do next. The steps after it are `pending`, even if they are done."
    action: The request that carries out this step.
  Connection:
    _: The Twilio account through which your WhatsApp, SMS and voice channels run.
    accountSid: The account's id at Twilio.
    status: The state of the Twilio account. It does not show whether WhatsApp is set up.
  CreateWhatsAppSenderBody:
    connectionId: A messaging connection that you have linked to a WhatsApp Business Account in the dashboard.
    phoneNumberId: The `id` of an active number that was bought on that connection.
    senderName: The name that your customers see. Meta reviews it, and can refuse one that misleads.
    wabaId: The id of the WhatsApp Business Account to use, if you have several. By default it is the connection's.
  WhatsAppSender:
    wabaId: The id of its WhatsApp Business Account.
    status: Only an `ONLINE` sender works. `OFFLINE` can mean that Meta has not decided yet or that it refused.
  CreateWhatsAppTemplateBody:
    friendlyName: Your name for the template, such as `order_confirmation`.
    types: >-
      The content in Twilio's format, keyed by kind, such as `{"twilio/text": {"body": "Hello {{1}}"}}`. Meta refuses a text that
      is mostly placeholders.
    variables: >-
      A default value for each numbered placeholder, such as `{"1": "Ada"}`.
  WhatsAppTemplate:
    id: The template's id at Twilio, which starts with `HX`.
    types: The content in Twilio's format, with placeholders such as `{{1}}`.
    variables: The template's placeholders, by number.
  SubmitTemplateApprovalBody:
    name: The name under which Meta records the template.
    category: The purpose of the message, which sets its price and the rules of the review. A wrong one gets the template rejected.
  SubmitTemplateApprovalResponse:
    status: The state just after submitting. `channels.list_template_approvals` gives the current one.
  TemplateApprovalApprovalRequests:
    status: The template can be sent only if this is `approved`. Other values are `pending`, `rejected`, and `unsubmitted` or an empty string.
    rejection_reason: What Meta objected to, in its own words.
  TestSendWhatsAppTemplateBody:
    to: The number to write to, in E.164 form with no spaces, such as `+15551234567`.
    variables: >-
      The text for each numbered placeholder, such as `{"1": "Ada"}` for `{{1}}`. If one is missing, the bare placeholder is sent.
  TestSendWhatsAppTemplateResponse:
    status: The state when Twilio took the message, such as `queued`. It does not show delivery.
  GetTestSendStatusResponse:
    status: Twilio's delivery state. `queued` is not final; `failed` and `undelivered` mean that the message did not arrive.
  AttachWhatsAppTemplateBody:
    name: The name to show for the template in this deployment.
    description: Tells the agent when to send this template.
    variables: What the agent should put in each placeholder, by number, such as `"1"` for `{{1}}`.
    type: The template's layout. The carousel and single card options give a 400 unless this is `"carousel"`.
    enableMultiLanguage: Whether to choose a template by language. For a plain template, also give `template_group`, or sending fails.
    templateGroup: The template to use for each language. It cannot be combined with `carousel_template_group`.
    enableDynamicSize: Whether the number of cards in a carousel may vary.
    carouselTemplateGroup: The carousel to use for each language and number of cards. It cannot be combined with `template_group`.
    singleItemCardTemplateId: The card template to send in place of a carousel that has only one item.
    singleItemCardTemplateGroup: For each language, the card template to send in place of a carousel that has only one item.
  UpdateDeploymentTemplateBody:
    _like: AttachWhatsAppTemplateBody
    variables: What the agent should put in each placeholder, by number. It replaces all the stored entries.
    templateGroup: The template to use for each language. It replaces the stored group, and cannot be combined with `carousel_template_group`.
  WhatsAppTemplateMessage:
    _like: AttachWhatsAppTemplateBody
    _: A WhatsApp template as one deployment uses it.
    templateId: The template's id at Twilio, which starts with `HX`.
    type: The template's layout.
  DeploymentTemplateVariable:
    description: Tells the agent which value belongs in this placeholder.
    displayName: A name to show for the placeholder.
    isBodyVariable: Whether the placeholder is in the message's main text.
    cardIndex: In a carousel, the card that has this placeholder.
  DeploymentTemplateGroup:
    availableLanguages: One entry for each language, with the template written in it.
  DeploymentCarouselTemplateGroup:
    availableTemplates: One entry for each pair of language and number of cards.
    minCarouselSize: The fewest cards that a carousel may have.
    maxCarouselSize: The most cards that a carousel may have.
  DeploymentCarouselTemplateGroupAvailableTemplate:
    carouselSize: The number of cards in this template.
  DeploymentSingleItemCardTemplateGroup:
    availableTemplates: One entry for each language, with the card template written in it.
