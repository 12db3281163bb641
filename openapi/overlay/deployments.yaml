summary: The places where people reach an agent.

methods:
  list: List deployments.
  create: Deploy an agent on a channel.
  get: Fetch a deployment with its settings.
  update: Change the given fields of a deployment.
  delete:
    summary: Delete a deployment.
    warning: The API has no way to bring it back.
  duplicate:
    leftOut: Deprecated, and the server has no such route.
  getStatistics: Fetch how much a deployment has been used.
  getEmbedConfig: Fetch the look and wording of a deployment's chat widget.
  updateEmbedConfig: Change the look and wording of a deployment's chat widget.
  listDeploymentTemplates: List the WhatsApp templates that a deployment may send.
  attachDeploymentTemplate: Let a deployment send a WhatsApp template.
  updateDeploymentTemplate: Change how a deployment uses a WhatsApp template.
  detachDeploymentTemplate: Take a WhatsApp template away from a deployment.
  updateDeploymentTemplateSettings: Choose whether the agent may write and send WhatsApp templates of its own.

numbers:
  EmbedConfig.bubbleBorderWidth: number
