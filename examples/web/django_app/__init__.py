"""A Django project with a chat. `python examples/web/serve.py django` starts it."""
