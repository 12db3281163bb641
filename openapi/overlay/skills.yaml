summary: AI tasks, knowledge collections, document templates and external tools.

methods:
  listWorkflows:
    summary: List workflows as skills.
    paging: { style: offset, parameter: offset, items: items, total: total }
  getWorkflow: Fetch a workflow as a skill.
  listTasks:
    summary: List AI tasks, without their prompts and schemas.
    paging: { style: offset, parameter: offset, items: items, total: total }
  getTask: Fetch an AI task with its prompt, schemas and examples.
  listCollections:
    summary: List knowledge collections.
    paging: { style: offset, parameter: offset, items: items, total: total }
  getCollection: Fetch a collection and how it retrieves.
  listDocumentTemplates:
    summary: List document templates.
    paging: { style: offset, parameter: offset, items: items, total: total }
  getDocumentTemplate: Fetch a document template and the link to its file.
  createDocumentTemplate:
    summary: Create a document template that has no file yet.
    warning: Call `upload_document_template_file` next. Until then, generating a document from it fails with a 500.
  uploadDocumentTemplateFile:
    summary: Give a document template its file.
    warning: Any earlier file is deleted. Nexus does not look for placeholders in the file, so `input_format` is not filled in.
  deleteDocumentTemplate:
    summary: Delete a document template that nothing uses.
    warning: This cannot be undone. It fails with a 409 while a task or an agent uses the template. Documents that were generated from it are not deleted.
  createTask:
    summary: Create an AI task.
    warning: >-
      It fails with a 409 (`DUPLICATE_TASK_PROMPT`) if another task has exactly this prompt. Use `duplicate_task` for a copy, or `model_override` on
      `execute_task` for another model.
  duplicateTask:
    summary: Copy an AI task, changing the fields given.
    warning: The copy has none of the original's collections or versions. Naming a model also clears the thinking and reasoning settings and any custom model.
  updateTask:
    summary: Change the given fields of an AI task.
    warning: >-
      `few_shots` replaces all of its examples. Changing the provider clears the thinking and reasoning settings. Passing `model_name` or `model_provider`
      without `custom_model_id` removes the custom model.
  deleteTask:
    summary: Delete an AI task that nothing uses.
    warning: This cannot be undone. It fails with a 409 while an agent, or a workflow that is not archived, uses the task.
  createCollection: Create a knowledge collection.
  listExternalTools:
    summary: List the tools made from your own OpenAPI documents.
    paging: { style: offset, parameter: offset, items: items, total: total }
  getExternalTool: Fetch an external tool.
  createExternalTool:
    summary: Make a tool out of an OpenAPI document.
    warning: The tool is live at once. The API never returns the OpenAPI document, so keep your own copy.
  uploadExternalToolIcon: Set an external tool's icon from an image file.
  testExternalTool:
    summary: Run one operation of an external tool.
    warning: >-
      The request really goes to the tool's endpoint. If it fails, no error is raised: the result has `status="error"`.
  initiateClientCredentials:
    summary: Create a credential for an external tool with the OAuth client credentials grant.
    warning: The tool's `auth` must have the type `"oauth"` and the grant type `"client_credentials"`.
  updateExternalToolAuth:
    summary: Change how an external tool authenticates.
    warning: '`auth` replaces all the old settings. `{"type": "keys"}` is accepted without any key, and the tool then stops working.'
  updateExternalTool:
    summary: Change the given fields of an external tool.
    warning: >-
      `open_api_spec` replaces all the actions, and the old document cannot be read back. `force=True` accepts a document that drops actions which agents or
      workflows still use. `auth` replaces all the old authentication settings.
    # `updateExternalToolAuth` comes first but sends only a part of this body.
    main: true
  deleteExternalTool:
    summary: Delete an external tool.
    warning: Its credentials are deleted too, and `force=True` also removes it from the agents that use it.
  attachDocumentsToCollection:
    summary: Add documents to a collection.
    warning: >-
      If one id is unknown, the call fails with a 404 and attaches nothing. A folder adds the documents that it holds now, at all levels, but not later ones.
      Queries find a document only when it is `READY`, and can take some minutes to see it.
  generateDocumentTemplate:
    summary: Fill in a template and get a link to the document.
    warning: >-
      The link expires after about an hour and cannot be renewed, so download the file at once. A wrong variable name is not an error; its placeholder is left
      unfilled. Excel templates are not filled in at all.
  executeTask:
    summary: Run an AI task and wait for its output.
    warning: It calls a model, which costs money. After a timeout the service continues, and you still pay for the call.
  listCollectionDocuments:
    summary: List the documents that are directly attached to a collection.
    paging: { style: page, parameter: page, items: data, meta: payload }
  removeCollectionDocument:
    summary: Take a document out of a collection and keep it in the knowledge base.
    warning: The call also succeeds if the document was not in the collection.
  getCollectionStatistics: Fetch how large a collection is and how much of it is indexed.
  searchCollection:
    summary: Find a collection's documents by name.
    warning: It does not look at their content; `query_collection` does.
    repeatable: true
  queryCollection:
    summary: Find the passages of a collection that are closest in meaning to a query.
    warning: It finds only documents that are `READY`, and can take some minutes to see a newly attached one.
    repeatable: true
  searchMultipleCollections:
    summary: Find documents by name in more than one collection.
    warning: It does not look at their content, and you cannot tell which collection a match is from.
    repeatable: true
  updateCollection:
    summary: Change how a collection is shown and how it retrieves.
    warning: "`document_count` in the result is always 0; `get_collection_statistics` has the real number."
  deleteCollection:
    summary: Delete a collection and keep its documents.
    warning: This cannot be undone.

# The official types lack these fields, which the vendor's CLI has in its contract for the routes.
fields:
  CreateTaskBody:
    allowDuplicate: { schema: { type: boolean } }
  CreateExternalToolBody:
    documentation: { schema: { type: string } }
