shared:
  arguments:
    templateId: The template's id, as `html_message_templates.list` returns it.
  results:
    html: The finished HTML. Tags and attributes that Nexus does not allow are removed without notice.
methods:
  list:
    search: Text to find in the template's name.
    limit: The most templates to return. 100 is the default and also the maximum.
    deploymentId: Only this `EMBED` deployment's templates. All of the organization's by default.
types:
  CreateHtmlMessageTemplateBody:
    name: The agent gets a tool called `send_html_template_<name>`. A name that the deployment already uses gives a 409.
    description: Tells the agent when to send this template. The model also reads it in `fill`.
    htmlContent: HTML with Handlebars placeholders, such as `<p>Hello {{name}}</p>`.
    inputSchema: >-
      The placeholders by name, such as `{"name": {"handler": "prompt", "type": "string"}}`. The agent fills only those whose
      handler is `"prompt"`, not `"manual"` or `"variable"`. Objects nest with `properties` and arrays with `items`, but a JSON
      Schema is refused.
    deploymentId: The `EMBED` deployment that gets the template, which you cannot change later. Another type of deployment gives a 404.
  UpdateHtmlMessageTemplateBody:
    _like: CreateHtmlMessageTemplateBody
    description: Tells the agent when to send this template. `None` removes it.
    inputSchema: The placeholders by name, in the form that `create` takes. `None` removes them all, so the agent can fill none.
  RenderHtmlMessageTemplateBody:
    data: The placeholders' values. Nest them to match the dots, so `{{order.id}}` reads `data["order"]["id"]`.
  FillHtmlMessageTemplateBody:
    context: Text with every fact that the template needs. The model sees no conversation or customer data.
    model: The model to use in place of the default one.
  FillHtmlMessageTemplateResponse:
    data: The values that the model chose for the placeholders.
  HtmlMessageTemplateSummary:
    description: Tells the agent when to send this template.
    inputSchema: The placeholders by name. The agent fills those whose handler is `"prompt"`.
    deploymentId: The `EMBED` deployment whose agent can send it.
  HtmlMessageTemplate:
    _like: HtmlMessageTemplateSummary
    htmlContent: The Handlebars source, with its placeholders unfilled.
  ListHtmlMessageTemplatesResponse:
    items: At most 100 templates, even if more match.
