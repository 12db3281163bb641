summary: Handlebars templates for HTML messages.

methods:
  list:
    summary: List templates without their HTML.
    warning: >-
      It returns 100 templates at most, has no further pages, and does not say whether there are more. Use `deployment_id` or
      `search` to reach the others.
  get: Fetch a template with its HTML.
  create: Create a template that the agent can send in a deployment's chat widget.
  update:
    summary: Change the given fields of a template.
    warning: Give at least one field. When you add a placeholder to `html_content`, add it to `input_schema` too, or the agent leaves it empty.
  delete:
    summary: Delete a template.
    warning: The API has no way to bring it back. The agent loses its tool for this template at once, so update any prompt that mentions the tool.
  render:
    summary: Turn a template and your data into HTML, at no cost.
    warning: A placeholder that has no value in `data` comes out empty, with no error.
    repeatable: true
  fill:
    summary: Turn a template into HTML with data that a model draws from `context`.
    warning: >-
      It calls a model, which costs money. If no entry of `input_schema` has the handler `"prompt"`, no model is called and the
      placeholders come out empty, with no error.

# The manifest allows more here than the official type does.
fields:
  HtmlMessageTemplate:
    description: { required: false }
    inputSchema: { required: false }
    updatedAt: { required: false }
