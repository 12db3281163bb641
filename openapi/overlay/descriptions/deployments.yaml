shared:
  arguments:
    templateId: The `template_id` of an attached template, as `deployments.list_deployment_templates` returns it.
methods:
  list:
    search: Text to find in the deployment's name.
    type: Only deployments on this channel. All channels by default.
    isActive: "`True` for only the deployments that are switched on, `False` for only the others. Both by default."
types:
  CreateDeploymentBody:
    name: The name to show for the deployment, which `list(search=...)` matches.
    type: The channel. It decides which `settings` are needed. For SMS, use `TWILIO_SMS`.
    agentId: The agent that answers, as `agents.list` returns its id. You can also set it later with `update`.
    description: Any text about the deployment's purpose.
    settings: >-
      The channel's settings, with the API's own key names: at most 50 top-level keys and 50 KB. `EMBED`, `GOOGLE_SHEETS`,
      `OUTLOOK_ADDIN`, `TELEGRAM` and `TWILIO_VOICE` need them, and the 400 names what is missing. `EMBED` takes four groups:
      `embedSettings`, `securitySettings` (with `visibility` as `"public"` or `"private"`), and `assistantSettings` and
      `advancedSettings`, which may both be empty.
    phoneNumberId: The `id` of an active number from `phone_numbers.list`, for a WhatsApp, SMS or voice deployment.
    oauthConnectionId: The id of the OAuth connection that the channel signs in with.
    apiKeyConnectionId: The id of the API key connection that the channel uses, such as your messaging connection.
    whatsappSenderId: A sender's `id` from `channels.list_whatsapp_senders`. It selects the number and the connection for you.
  UpdateDeploymentBody:
    _like: CreateDeploymentBody
    phoneNumberId: The `id` of the active number to use from now on. `None` removes the number.
    oauthConnectionId: The OAuth connection to use from now on. `None` removes it.
    apiKeyConnectionId: The API key connection to use from now on. `None` removes it.
    agentId: The agent that answers from now on. `None` leaves the deployment without one.
    description: Any text about the deployment's purpose. `None` removes it.
    settings: >-
      The settings to change, by group, such as `{"embedSettings": {"displayName": "Help"}}`. Other keys and groups stay as they
      are, but a list is replaced whole. At most 50 top-level keys and 50 KB. A change that makes a valid group invalid gives a
      400.
    isActive: "`False` stops the deployment from answering. To be sure that its WhatsApp number is free for another, delete it instead."
  DeploymentSummary:
    id: The `deployment_id` that other methods take, such as `chat.create_session`.
    name: Empty if the deployment has no name.
    description: Any text about its purpose. `None` if nobody wrote one.
    type: The channel on which people reach the agent.
    agentId: The agent that answers. `None` if the deployment has none.
    agentName: "`None` if there is no agent, or it has no name."
    isActive: Whether the deployment is switched on to answer messages.
  DeploymentDetail:
    _like: DeploymentSummary
    settings: The channel's settings, with the API's own key names. Each `type` has different ones.
    connectionStatus: >-
      The state of the deployment's OAuth connection, or else of its API key connection. `None` is normal for a channel that uses
      neither, such as `EMBED` or `API`.
    inboundWebhook: The subscription that delivers mail to a `GMAIL` or `OUTLOOK` deployment. `None` for other channels, and from older servers.
  InboundWebhookState:
    status: The agent receives mail only while this is `ACTIVE`. `NOT_CONFIGURED` means that the mailbox is connected but has no subscription.
    expiresAt: When the subscription ends. `None` if it has no end.
  DeploymentStats:
    totalSessions: The length of `sessions`, so never more than 500.
    totalMessages: The messages in `sessions`. Those of older sessions do not count.
    sessions: The latest 500 sessions at most, starting with the newest.
  DeploymentStatsSession:
    id: Identifies the session on this deployment. Its conversation has another id, `chat_id`.
    chatId: The session's first conversation, which `conversations.get` accepts. `None` if it has none.
    messageCount: This session's share of the result's `total_messages`.
    updatedAt: When the session was last active, in UTC.
  DeploymentsUpdateDeploymentTemplateSettingsBody:
    allowAgentToCreateAndSendTemplates: >-
      `True` lets the agent send templates that it writes itself and that you have not seen. The current value is in the
      deployment's `settings`.
  EmbedConfig:
    _like: UpdateEmbedConfigBody
    _: The look and wording of a chat widget. A required field that was never set holds the widget's default.
  UpdateEmbedConfigBody:
    displayName: What the widget calls the agent.
    localizedDisplayName: >-
      Translations of `display_name` by language code, such as `{"fr": "Aide"}`.
    welcomeMessages: The greetings that a visitor sees before writing anything.
    localizedWelcomeMessages: Translations of `welcome_messages`, as a list for each language code.
    defaultLanguage: The language code to fall back on if the widget lacks the visitor's language.
    supportedLanguages: The widget's language codes. If unset, they are those for which there are translations.
    suggestedMessages: Ready-made messages that a visitor can pick instead of typing.
    localizedSuggestedMessages: Translations of `suggested_messages`, as a list for each language code.
    showTimestamp: Whether messages are shown with their time.
    bubblePosition: The corner of the page that holds the bubble, which is the button that opens the widget.
    bubbleBorderRadius: How round the bubble's corners are, from `"none"` to `"full"`.
    bubbleBackgroundColor: The color that fills the button that opens the widget.
    bubbleBorderColor: The color of the line around the button that opens the widget.
    bubbleBorderWidth: The thickness of the line around the button that opens the widget.
    bubbleSize: How large the button that opens the widget is.
    uiAppearance: The color theme. `"system"` follows the visitor's device.
    uiRadius: How round the corners inside the widget are.
    uiContainerRadius: How round the corners of the widget's window are.
    uiBgPattern: The pattern of the widget's background. The API does not list the choices; `get_embed_config` shows the current one.
    uiPrimaryColor: The main color of the widget's theme.
    uiAgentMessageColor: The color behind the agent's messages.
    uiAgentMessageTextColor: The color of the letters in the agent's messages.
    uiUserMessageColor: The color behind the visitor's messages.
    uiUserMessageTextColor: The color of the letters in the visitor's messages.
    showHeader: Whether the widget has a header, which holds `header_message`.
    headerMessage: The text at the top of the widget, if `show_header` is on.
    localizedHeaderMessage: Translations of `header_message` by language code.
    showFooter: Whether the widget has a footer, which holds `footer_message` and `footer_links`.
    footerMessage: The text at the bottom of the widget, if `show_footer` is on.
    localizedFooterMessage: Translations of `footer_message` by language code.
    footerLinks: The links at the bottom of the widget, if `show_footer` is on.
    localizedFooterLinks: Translations of `footer_links`, by language code and then by the link's `id`.
    chatInputPlaceholder: The hint in the message box while it is empty.
    localizedChatInputPlaceholder: Translations of `chat_input_placeholder` by language code.
    landingScreenEnabled: Whether the widget opens on a start page, which the other `landing_screen_` fields describe.
    landingScreenWelcomeMessage: The greeting on the start page.
    localizedLandingScreenWelcomeMessage: Translations of `landing_screen_welcome_message` by language code.
    landingScreenNewConversationLabel: The title of the control that starts a conversation.
    localizedLandingScreenNewConversationLabel: Translations of `landing_screen_new_conversation_label` by language code.
    landingScreenNewConversationDescription: The longer text of the control that starts a conversation.
    localizedLandingScreenNewConversationDescription: Translations of `landing_screen_new_conversation_description` by language code.
    landingScreenShowPastConversations: Whether the start page lists the visitor's earlier conversations.
    landingScreenSingleActiveConversation: "`True` keeps a visitor from starting a conversation while they have an active one."
    landingScreenInactiveConversationThresholdHours: >-
      How many idle hours make a conversation inactive, so that the visitor can start another. 3 by default.
    landingScreenHidePastConversationsEnabled: Whether conversations leave the list after `landing_screen_hide_past_conversations_after_days`.
    landingScreenHidePastConversationsAfterDays: How many idle days a conversation stays in the list, if hiding is on. 30 by default.
    landingScreenPastConversationsTitle: The heading of the list of earlier conversations.
    localizedLandingScreenPastConversationsTitle: Translations of `landing_screen_past_conversations_title` by language code.
    landingScreenChannelsTitle: The heading of the buttons that lead to your other channels.
    localizedLandingScreenChannelsTitle: Translations of `landing_screen_channels_title` by language code.
    landingScreenActionButtons: Buttons on the start page that lead to other ways to reach you, such as email.
    localizedLandingScreenActionButtons: Translations of `landing_screen_action_buttons`, by language code and then by the button's `id`.
    landingScreenShowFooter: Whether the start page has a footer.
    landingScreenFooterMessage: The text at the bottom of the start page, if `landing_screen_show_footer` is on.
    localizedLandingScreenFooterMessage: Translations of `landing_screen_footer_message` by language code.
    landingScreenFooterLinks: The links at the bottom of the start page, if `landing_screen_show_footer` is on.
    localizedLandingScreenFooterLinks: Translations of `landing_screen_footer_links`, by language code and then by the link's `id`.
    identityVerificationEnabled: >-
      `True` accepts a visitor's `external_user_id` only with the right `identity_hash`. The secret for that hash is in the
      dashboard; the API cannot read or change it.
  EmbedFooterLink:
    id: The key under which the link's translations are stored, so keep it the same.
    label: The text that the visitor clicks.
    url: The address that a click opens.
  EmbedFooterLinkOverride:
    label: The link's text in this language. If left out, the untranslated text is used.
    url: The address to open in this language. If left out, the link's usual one is used.
  EmbedActionButton:
    id: The key under which the button's translations are stored, so keep it the same.
    label: The button's main text.
    description: Further text that the button shows with its label.
    icon: The button's picture, the same in every language. A plain name such as `"email"` is the older way to give a preset.
    url: The address that a click opens.
  EmbedActionButtonOverride:
    label: The button's main text in this language.
    description: The button's further text in this language.
    url: The address to open in this language.
  EmbedActionButtonIconEmoji:
    type: Selects an emoji as the icon.
    emoji: The character to show on the button.
  EmbedActionButtonIconFavicon:
    type: Selects a website's favicon as the icon.
  EmbedActionButtonIconImage:
    type: Selects a picture of your own as the icon.
    url: The address from which the widget loads the picture.
  EmbedActionButtonIconPreset:
    type: Selects one of the widget's built-in icons.
    name: Which built-in icon to show, such as `"whatsapp"`.
  DeleteDeploymentResponse:
    id: Repeats the id that you asked to delete.
