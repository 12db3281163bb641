summary: The places where people reach an agent.

methods:
  list:
    summary: List deployments, without their settings.
    warning: The key of a member who is not an admin lists only that member's own deployments.
  create:
    summary: Deploy an agent on a channel.
    warning: >-
      Some channels need `settings`. WhatsApp, SMS and voice deployments must have a phone number that is in service;
      `channels.get_setup_status` shows what is missing. A WhatsApp number that another deployment has gives a 409.
  get: Fetch a deployment with its settings.
  update:
    summary: Change the given fields of a deployment.
    warning: >-
      Each group in `settings` is merged key by key into the stored group. Send only the keys that you change, so that you do not
      overwrite someone else's edit.
  delete:
    summary: Delete a deployment.
    warning: >-
      The API has no way to bring it back. The agent's prompt loses its tab for this channel. Conversations, analytics and
      connections remain, and a phone number is billed until you call `phone_numbers.release`.
  duplicate:
    leftOut: Deprecated, and the server has no such route.
  getStatistics:
    summary: Fetch how much a deployment has been used.
    warning: >-
      The totals cover only the newest 500 sessions, and nothing says when there are more. Emulator sessions do not count.
      `analytics.get_overview` gives the totals for a period.
  getEmbedConfig:
    summary: Fetch the look and wording of a deployment's chat widget.
    warning: Only an `EMBED` deployment has a widget. Any other gives a 400.
  updateEmbedConfig:
    summary: Change the look and wording of a deployment's chat widget.
    warning: >-
      The live widget changes, and the fields that you leave out keep their values. Only an `EMBED` deployment has a widget; any
      other gives a 400.
  listDeploymentTemplates: List a `WHATSAPP` deployment's templates, approved or not.
  attachDeploymentTemplate:
    summary: Let the agent of a `WHATSAPP` deployment send a template.
    warning: >-
      A template that Meta has not approved is accepted here, and fails only when the agent sends it; check
      `channels.list_template_approvals`. Attaching it twice gives a 409.
  updateDeploymentTemplate:
    summary: Change how a deployment uses a WhatsApp template.
    warning: "`variables` and `template_group` replace the whole stored value."
  detachDeploymentTemplate: Stop a deployment from sending a WhatsApp template, and keep the template.
  updateDeploymentTemplateSettings: Choose whether the agent may write and send WhatsApp templates of its own.

numbers:
  EmbedConfig.bubbleBorderWidth: number

# The official types lack these fields, which the vendor's CLI has in its contract for both routes.
fields:
  CreateDeploymentBody:
    phoneNumberId: &id { schema: { type: string } }
    oauthConnectionId: *id
    apiKeyConnectionId: *id
    whatsappSenderId: *id
  UpdateDeploymentBody:
    phoneNumberId: &nullableId { schema: { anyOf: [{ type: string }, { type: "null" }] } }
    oauthConnectionId: *nullableId
    apiKeyConnectionId: *nullableId
