summary: Handlebars templates for HTML messages.

methods:
  list: List templates without their HTML.
  get: Fetch a template with its HTML.
  create: Create a template for a deployment.
  update: Change the given fields of a template.
  delete:
    summary: Delete a template.
    warning: The API has no way to bring it back.
  render: Turn a template and your data into HTML.
  fill:
    summary: Turn a template into HTML with data that a model draws from `context`.
    warning: It calls a model, which costs money.

# The manifest allows more here than the official type does.
fields:
  HtmlMessageTemplate:
    description: { required: false }
    inputSchema: { required: false }
    updatedAt: { required: false }
