"""Where the chat routes keep chats.

`records` has what is stored, and `base` loads and saves it with optimistic locking. `sql` runs the
queries with SQLAlchemy, on the tables of `schema` and the connections of `engines`.
`nexus.django._store` runs them with Django's ORM.
"""
