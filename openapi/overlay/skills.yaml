summary: AI tasks, knowledge collections, document templates and external tools.

methods:
  listWorkflows:
    summary: List workflows as skills.
    paging: { style: offset, parameter: offset, items: items, total: total }
  getWorkflow: Fetch a workflow as a skill.
  listTasks:
    summary: List AI tasks.
    paging: { style: offset, parameter: offset, items: items, total: total }
  getTask: Fetch an AI task with its prompt, schemas and examples.
  listCollections:
    summary: List knowledge collections.
    paging: { style: offset, parameter: offset, items: items, total: total }
  getCollection: Fetch a collection and how it retrieves.
  listDocumentTemplates:
    summary: List document templates.
    paging: { style: offset, parameter: offset, items: items, total: total }
  getDocumentTemplate: Fetch a document template and the inputs it needs.
  createDocumentTemplate: Create a document template that has no file yet.
  uploadDocumentTemplateFile: Give a document template its file.
  deleteDocumentTemplate:
    summary: Delete a document template that nothing uses.
    warning: This cannot be undone.
  createTask: Create an AI task.
  duplicateTask:
    summary: Copy an AI task, changing the fields given.
    warning: The copy has none of the original's collections.
  updateTask:
    summary: Change the given fields of an AI task.
    warning: "`few_shots` replaces all of its examples."
  deleteTask:
    summary: Delete an AI task that nothing uses.
    warning: This cannot be undone.
  createCollection: Create a knowledge collection.
  listExternalTools:
    summary: List the tools made from your own OpenAPI documents.
    paging: { style: offset, parameter: offset, items: items, total: total }
  getExternalTool: Fetch an external tool.
  createExternalTool: Make a tool out of an OpenAPI document.
  uploadExternalToolIcon: Set an external tool's icon from an image file.
  testExternalTool:
    summary: Run one operation of an external tool.
    warning: The request really goes to the tool's endpoint.
  initiateClientCredentials: Get an external tool a credential by the OAuth client credentials grant.
  updateExternalToolAuth: Change how an external tool authenticates.
  updateExternalTool:
    summary: Change the given fields of an external tool.
    warning: "`force=True` accepts a document that drops actions which agents or workflows still use."
    # `updateExternalToolAuth` comes first but sends only a part of this body.
    main: true
  deleteExternalTool:
    summary: Delete an external tool.
    warning: Its credentials go too, and `force=True` also removes it from the agents that use it.
  attachDocumentsToCollection: Add documents to a collection.
  generateDocumentTemplate:
    summary: Fill in a template and get a link to the document.
    warning: Nexus keeps no record of the link, so save it.
  executeTask:
    summary: Run an AI task and wait for its output.
    warning: It calls a model, which costs money.
  listCollectionDocuments:
    summary: List a collection's documents.
    paging: { style: page, parameter: page, items: data, meta: payload }
  removeCollectionDocument: Take a document out of a collection and keep it in the knowledge base.
  getCollectionStatistics: Fetch how large a collection is and how much of it is indexed.
  searchCollection:
    summary: Find a collection's documents by name.
    warning: It does not look at their content; `query_collection` does.
  queryCollection: Find the passages of a collection that are closest in meaning to a query.
  searchMultipleCollections:
    summary: Find documents by name in more than one collection.
    warning: It does not look at their content.
  updateCollection: Change how a collection is shown and how it retrieves.
  deleteCollection:
    summary: Delete a collection and keep its documents.
    warning: The API has no way to bring it back.
