shared:
  arguments:
    folderId: The folder's id, as `document_template_folders.list` or `document_template_folders.create` returns it.
    name: The name shown in the dashboard.
  results:
    parentId: The folder that contains this one, or `None` at the top level.

types:
  CreateDocumentTemplateFolderBody:
    parentId: The folder to create it in. Leave it out for the top level.
  UpdateDocumentTemplateFolderBody:
    _like: UpdateFolderBody
  AssignTemplateToFolderBody:
    templateId: The template's id, as `skills.list_document_templates` returns it.
    folderId: The folder to move the template to, or `None` for no folder. A template is in one folder at most.
  AssignTemplateToFolderResponse:
    templateId: The document template that the call moved.
    folderId: The template's folder now, or `None` if it has none.
    assigned: Whether the template was put in a folder.
  DocumentTemplateFolderAssignment:
    templateId: The template's id. In old entries it may not be a valid UUID.
    folderId: Matches the `id` of an entry in the same result's `folders`.
  ListDocumentTemplateFoldersResponse:
    _like: ListFoldersResponse
    assignments: One entry for each template that is in a folder.
  DocumentTemplateFolder:
    id: The `folder_id` for `document_template_folders.assign`, `update` and `delete`.
    name: What the dashboard calls the folder.
    iconUrl: Where to load the image that stands for the folder. `None` if it has none.
