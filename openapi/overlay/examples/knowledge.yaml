documents.uploadFile: |
  document = client.documents.upload_file(file="handbook.md")
  client.documents.wait(document.id)
documents.createText: |
  document = client.documents.create_text(name="Hours", content="We open at 9.")
  client.documents.wait(document.id)
documents.list: |
  for document in client.documents.list(status="READY"):
      print(document.name)
documents.wait: |
  document = client.documents.wait(document_id, timeout=300)
  print(document.status)
skills.createCollection: |
  collection = client.skills.create_collection(name="policies")
  print(collection.id)
skills.attachDocumentsToCollection: |
  client.skills.attach_documents_to_collection(
      collection_id,
      document_ids=[document_id],
  )
skills.queryCollection: |
  found = client.skills.query_collection(collection_id, query="refund", limit=3)
  for result in found.results:
      print(result.score, result.content)
