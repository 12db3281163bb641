shared:
  arguments:
    collectionId: The collection's id, as `skills.list_collections` or `skills.create_collection` returns it.
    documentId: The document's id, as `skills.list_collection_documents` returns it.
    templateId: The template's id, as `skills.list_document_templates` or `skills.create_document_template` returns it.
    externalToolId: The tool's id, as `skills.list_external_tools` or `skills.create_external_tool` returns it.
    taskId: The task's id, as `skills.list_tasks` or `skills.create_task` returns it.
    search: Only items whose name or description matches this text.
    folder: Has no documented effect here, as only workflows and AI tasks can be listed by folder.
    name: The name shown in lists and in the dashboard.
    description: A text that says what it is for.
    modelName: A model id from `models.list`.
    modelProvider: The provider of `model_name`.
    thinkingLevel: >-
      How much an Anthropic model thinks: `"low"`, `"medium"`, `"high"`, `"xhigh"` or `"max"`. Older models use `"fast"`, `"detailed"` or `"extended"`.
    thinkingDisplay: How an Anthropic model with adaptive thinking shows its thinking.
    reasoningEffort: How much an OpenAI model reasons. The allowed values depend on the model.
    geminiThinkingLevel: How much a Google model thinks.
    kimiReasoningEffort: How much a Kimi model reasons. The values are not those of `reasoning_effort`.
    authorization_type: 'How the secret is sent: with HTTP Basic, as a bearer token, or (`"custom"`) in the header named by `custom_header_name`.'
    custom_header_name: The header that carries the secret when `authorization_type` is `"custom"`.
    custom_header_prefix: Text to put before the secret in the custom header.
    grant_type: The OAuth grant, such as `"authorization_code"` or `"client_credentials"`.
    auth: 'How Nexus authenticates to the endpoint. Use `{"type": "none"}` for an open API.'
    openApiSpec: The OpenAPI document as JSON or YAML text, not as a dict. Each operation becomes an action. One without a `requestBody` is sent with no body.
    endpointUrl: The base URL of all the actions. The `servers` in the document are ignored.
  results:
    total: The number of matches on all pages together.
    folder: The skill folder that it is in, or `None`.

methods:
  listWorkflows:
    folder: Only workflows in this skill folder, given by its id or by its name in any letter case.
  listTasks:
    search: Only tasks whose name matches this text. Prompts are not searched.
    folder: Only tasks in this skill folder, given by its id or by its name in any letter case.
  listCollections:
    search: Only collections with this text in their name, display name or description, in any letter case.
  deleteExternalTool:
    force: With `True`, also delete the agent tools that use it. By default the call fails with a 409 if there are any.
  updateExternalTool:
    force: With `True`, accept an `open_api_spec` that drops actions which are in use; you must then repair those uses. By default that fails with a 409.
  initiateClientCredentials:
    toolId: The tool's id, as `skills.list_external_tools` or `skills.create_external_tool` returns it.
    name: A label that tells the new credential from the tool's other ones.

types:
  CreateCollectionBody:
    name: A short unique name that cannot be changed later. Another organization may have taken a common one, so make it specific, such as `"acme-faq"`.
    displayName: The name that the dashboard shows instead of `name`.
    k: How many passages each query retrieves; at least 1, and 10 for a new collection by default. The service sets no upper limit.
    reranker: The name of a model that reorders the passages. Without one, they are in order of similarity. Once set, it cannot be removed.
    preciseResponses: With `True`, retrieval favours fewer and more exact passages. `False` for a new collection by default.
    includeMetadata: Whether retrieved passages come with their document's metadata. `False` for a new collection by default.
  UpdateCollectionBody:
    _like: CreateCollectionBody
  CollectionSummary:
    id: The `collection_id` that other methods take, such as `skills.query_collection`.
    name: The unique name, which never changes.
    displayName: The name that the dashboard shows. `None` means that it shows `name`.
    description: A note on what it holds, which `skills.list_collections(search=...)` also matches. `None` if nobody wrote one.
    documentCount: A stored count, without folders, which can be too high after a document is deleted. `skills.get_collection_statistics` counts afresh.
    isActive: "`False` if the collection is switched off. `skills.update_collection` cannot change this."
  CollectionDetail:
    _like: CollectionSummary
    k: How many passages each query retrieves.
    reranker: The model that reorders the passages, or `None` if they are in order of similarity.
    preciseResponses: Whether retrieval favours fewer and more exact passages.
    includeMetadata: Whether retrieved passages come with their document's metadata.
  CollectionDocument:
    id: The document's own id, for `documents.get` or `skills.remove_collection_document`.
    name: The text that `skills.search_collection` matches.
    type: The kind of content, such as `"PDF"`, `"TEXT"` or `"WEBSITE_PAGE"`.
    status: How far indexing has got. Queries find the document only when this is `READY`.
    sourceType: How the document was added, such as `"FILE"` or `"WEBSITE"`. It can be `None` for an upload.
  CollectionStatistics:
    documentCount: How many documents are directly attached now. Those that are neither embedded nor pending have failed.
    totalSizeBytes: The size of the attached documents together.
    embeddedCount: How many documents are indexed, so that queries can find them.
    pendingCount: How many documents are not indexed yet.
    lastUpdatedAt: When the contents last changed, or `None` if there are no documents.
  QueryCollectionBody:
    query: A question or phrase in ordinary language.
    limit: The most passages to return. The collection's `k` by default.
    includeMetadata: With `True`, fill in each result's `metadata`.
    metadataFilter: >-
      Only documents with these metadata values, such as `{"country": "BE"}`. A list here allows any of its values. A value that the document stores as a list
      never matches.
  CollectionQueryResponse:
    results: The passages, with the best match first.
  CollectionQueryResult:
    content: The text of the passage.
    score: How well the passage matches the query.
    documentId: The document that the passage is from, if the index knows it. `documents.get` gives its name.
    metadata: >-
      What the index stores with the passage, which can differ from the document's metadata. `None` without `include_metadata=True`, or if there is none.
  SearchCollectionBody:
    query: Part of a document's name, in any letter case. Patterns do not work.
    limit: The most documents to return, 10 by default. There are no further pages.
    includeMetadata: With `True`, fill in each result's `metadata`.
  SearchMultipleCollectionsBody:
    _like: SearchCollectionBody
    collectionIds: The collections to search, by the ids that `skills.list_collections` returns.
    limit: The most documents to return. There are no further pages.
  CollectionSearchResult:
    text: The document's name, not its content.
    score: Always 1, as matches by name are not ranked.
    documentId: Pass it to `documents.get` for the details.
    documentName: The text in which the query was found.
    metadata: The document's metadata, if it has any and you passed `include_metadata=True`. Always `None` from `search_multiple_collections`.
  RemoveCollectionDocumentResponse:
    collectionId: Repeats the `collection_id` that you passed.
    documentId: Repeats the `document_id` that you passed. The document itself still exists.
    removed: Always `True`, even if the document was not in the collection.
  CreateDocumentTemplateBody:
    name: The name shown in lists and in the dashboard. Two templates may have the same one.
    type: The kind of Office file that you will upload. Excel templates are accepted, but their variables are not filled in.
  SkillsUploadDocumentTemplateFileBody:
    file: A `.docx`, `.pptx` or `.xlsx` file with placeholders. It must suit the template's `type`, which is checked only when you generate a document.
  DocumentTemplateSummary:
    id: Pass it to `skills.generate_document_template` to fill the template in.
    name: What people call the template. Methods take its `id`.
    description: A note on what the template produces, if anyone wrote one.
    type: The kind of Office file, such as `"WORD_TEMPLATE"`.
    status: '`"DRAFT"` or `"SAVED"`. A template made through the API stays a draft, and works all the same.'
  DocumentTemplateDetail:
    _like: DocumentTemplateSummary
    inputFormat: The JSON Schema of the variables. Only the dashboard fills it in, so it is `None` for a template made through the API.
    slidesInputFormat: Meant for the variables of each slide, but the service leaves it empty.
    fileUrl: The link to the template's file, or `None` if none has been uploaded.
    previewFileUrl: The link to a preview, or `None` if no file has been uploaded.
  GenerateDocumentTemplateBody:
    variables: The value of each placeholder, by the name that it has in the template's file.
  GenerateDocumentTemplateResponse:
    url: A signed link that works for about an hour, for anyone who has it. Nexus keeps no record of the document.
  CreateTaskBody:
    allowDuplicate: With `True`, create the task even if another one has exactly this prompt.
    customModelId: An id from `custom_models.list`, of a model that uses the OpenAI protocol. `model_name` and `model_provider` then name the fallback.
    prompt: The instructions for the model. A task can be saved without them, but cannot run.
    temperature: How much the output varies between runs, from 0 upwards. It is 0.7 for a new task by default.
    inputFormat: The form of the input, `"text"` by default. It decides which fields `generation` needs.
    outputFormat: The form of the output, `"text"` by default; `"template"` fills in a document template. It decides which fields `generation` needs.
    fewShots: Examples that the model sees, in this order, before the real input.
    generation: What goes in and what comes out. For text in and text out, give `expected_input` and `expected_output`.
  CreateTaskBodyGeneration:
    multimodal: Whether the input may include images, PDFs or video.
    expectedInput: The input, described in words. A task with text input needs it.
    jsonInputSchema: A JSON Schema of an object, or a dict from each field's name to its schema. A task with JSON input needs it.
    expectedOutput: The output, described in words. A task with text output needs it.
    jsonOutputSchema: >-
      A JSON Schema of an object, or a dict from each field's name to its schema. It goes with `output_format="json"`. Anthropic models take limits such as
      `maxLength` only as advice.
    documentTemplateId: The template to fill in. A task with `output_format="template"` needs it.
  UpdateTaskBody:
    _like: CreateTaskBody
    inputFormat: The new form of the input. Write it in lower case, although `get_task` returns upper case.
    outputFormat: The new form of the output. Write it in lower case, although `get_task` returns upper case. The old schema stays unless you send a new one.
    fewShots: The complete new list of examples; `[]` removes them all.
    generation: Changes to what goes in and what comes out. `None` for one of its schemas removes that schema.
  UpdateTaskBodyGeneration:
    _like: CreateTaskBodyGeneration
  DuplicateTaskBody:
    name: The copy's name. By default, the original's name followed by " (Copy)".
    description: The copy's description. The original's by default.
    modelName: Another model for the copy, from `models.list`. You must pass `model_provider` with it.
    modelProvider: The provider of `model_name`. Pass both or neither.
    customModelId: A custom model for the copy, from `custom_models.list`.
  TaskFewShotInput:
    input: A sample of what the task receives. It must not be empty.
    output: The right response to that sample. It must not be empty.
  TaskFewShot:
    id: Set by Nexus when it stores the example.
    input: A sample of what the task receives.
    output: The right response to that sample.
  TaskModelTuning:
    temperature: How much the output varies between runs; 0.7 unless it was set. The service may leave it out.
    thinkingLevel: How much an Anthropic model thinks, if that was set.
    thinkingDisplay: How an Anthropic model with adaptive thinking shows its thinking, if that was set.
    reasoningEffort: How much an OpenAI model reasons, if that was set.
    geminiThinkingLevel: How much a Google model thinks, if that was set.
    kimiReasoningEffort: How much a Kimi model reasons, if that was set.
    customModelId: The custom model that runs the task, if any. `model_name` is then only the fallback.
  TaskSummary:
    _like: TaskModelTuning
    id: The `task_id` that other methods take, such as `skills.execute_task` and `evaluations.create_session`.
    name: What people call the task. Methods take its `id`.
    description: A note on the task's purpose, if anyone wrote one.
    category: The kind of task. Tasks made through the API are `"GENERATION"`.
    inputFormat: '`"TEXT"` or `"JSON"`. `update_task` takes it in lower case.'
    outputFormat: '`"TEXT"`, `"JSON"` or `"TEMPLATE"`. `update_task` takes it in lower case.'
    modelProvider: Whose API runs the task's model.
    modelName: Which language model runs the task.
  TaskDetail:
    _like: TaskSummary
    prompt: The instructions for the model. While this is `None`, the task cannot run.
    jsonInputSchema: The shape of the input, as it was saved. `None` for text input.
    jsonOutputSchema: The shape of the output, as it was saved. `None` unless the output is JSON.
    multimodal: Whether the input may include images, PDFs or video.
    documentTemplateId: The template that the task fills in, if `output_format` is `"TEMPLATE"`.
    fewShots: The examples that the model sees, in this order, before the real input.
  UpdateTaskResult:
    _like: TaskDetail
    versionId: >-
      The version that this update saved, even if the values were the same as before. `None` if you passed no field. A version does not hold `few_shots`.
    versionCreatedAt: When that version was saved, or `None` if there is none.
  ExecuteTaskBody:
    input: Text, or a dict, pydantic model or dataclass that fits the task's `json_input_schema`. A task with JSON input accepts text too.
    modelOverride: Another model for this call only. The task's temperature still applies, but not its custom model or its thinking and reasoning settings.
  AiTaskModelOverride:
    customModelId: A custom model for this call, from `custom_models.list`. The task's own custom model is not used.
  ExecuteTaskResponse:
    output: What the task produced, in the form that `output_type` names.
    outputType: The form of `output`, such as `"TEXT"`, `"JSON"` or `"TEMPLATE"`.
  CreateExternalToolBody:
    documentation: Notes on how to use the tool, which are shown with it.
    imageUrl: The address of a logo, ideally a square PNG or SVG.
  UpdateExternalToolBody:
    description: A text that says what the tool is for. `None` removes it.
    documentation: Notes on how to use the tool, which are shown with it. `None` removes them.
  SkillsUploadExternalToolIconBody:
    file: A PNG, JPG or SVG image.
  ExternalToolAuthNone:
    type: Selects no authentication.
  ExternalToolAuthKeys:
    type: Selects authentication with keys. The service accepts this without any key, and calls then fail.
  ExternalToolAuthServiceHttp:
    type: Selects one key for the whole organization, stored with the tool.
    apiKey: The secret to send to the endpoint. For `"basic"`, encode it in Base64 yourself.
  ExternalToolAuthUserHttp:
    type: Selects a separate key for each account, added with `tool_connection.connect`.
  ExternalToolAuthUserOauth:
    type: Selects OAuth with a separate sign-in for each user.
  ExternalToolAuthOauth:
    type: Selects OAuth with one connection for the whole organization.
    client_id: The id of the OAuth application that you registered with the provider.
    client_secret: The secret of that OAuth application.
    client_url: One of the provider's two OAuth endpoints. The vendor does not say which one goes here and which in `authorization_url`.
    authorization_url: The provider's other OAuth endpoint; see `client_url`.
    scope: The OAuth scopes to ask the provider for.
    extra_body_params: More fields to send in the body of the token request.
    tokenExchangeMethod: How the token request is made. The vendor does not list the values.
  ExternalToolDetail:
    id: The `external_tool_id` that other methods take, such as `skills.test_external_tool`.
    name: What people call the tool. Methods take its `id`.
    description: A note on what the tool's API is for, if anyone wrote one.
    imageUrl: The address of the tool's logo.
    documentation: Notes on how to use the tool.
    type: The same for every external tool, `"CUSTOM_MANIFEST"`, which marks a tool that you defined yourself.
    endpointUrl: The base URL of all the actions.
    status: A tool made through the API is `"PUBLISHED"` from the start.
    actionsCount: How many operations Nexus found in the OpenAPI document. It does not show that they work.
    authType: The `type` of the tool's `auth`, such as `"service_http"`.
  TestExternalToolBody:
    operationId: The operation to run, by the id that it has in your OpenAPI document.
    input: The operation's arguments by name, in one flat dict. Pass `{}` if it has none.
    toolCredentialId: The stored credential to use, such as `initiate_client_credentials` returns.
  TestExternalToolResponse:
    _like: TestAgentToolResponse
    output: What the endpoint returned, or `None` if the call failed.
  InitiateClientCredentialsResponse:
    credentialId: The new credential, for `test_external_tool` or `tools.execute`.
  WorkflowSummary:
    id: The `workflow_id` that the methods of `workflows` take.
    name: What people call the workflow. Methods take its `id`.
    description: A note on the workflow's purpose, if anyone wrote one.
    status: '`"DRAFT"`, `"PUBLISHED"` or `"ARCHIVED"`. An agent can run only a published workflow.'
    triggerType: What starts the workflow, such as `"AGENT"`, `"WEBHOOK"` or `"SCHEDULE"`, or else `"UNDETERMINED"`.
    iconUrl: Where to load the image that stands for the workflow. `None` if it has none.
    agentInputSchema: >-
      The arguments that an agent supplies, to pass to `agents.tools.create`. They come from the published graph if there is one. `None` if there are no
      arguments.
  DeleteCollectionResponse:
    id: Repeats the id that you asked to delete.
    deleted: Never `False`, because a deletion that fails raises an error.
  CollectionSearchResponse:
    results: The documents whose names contain the query. They are not ranked.
  ListCollectionDocumentsResponse:
    data: One page only. Iterate the result itself for the later pages too.
    meta: Where this page lies in the list, and whether another follows.
  ListCollectionsResponse:
    items: One page only. Iterate the result itself for the later pages too.
  ListDocumentTemplatesResponse:
    items: One page only. Iterate the result itself for the later pages too.
  ListExternalToolsResponse:
    items: One page only. Iterate the result itself for the later pages too.
  ListTasksResponse:
    items: One page only. Iterate the result itself for the later pages too.
  ListWorkflowsResponse:
    items: One page only. Iterate the result itself for the later pages too.
  ListCollectionDocumentsResponseMeta:
    page: This page's number, counted from 1.
    limit: The page size that was asked for. The page may hold fewer items.
    totalPages: The number of pages at this page size.
    hasMore: "`False` on the last page."
