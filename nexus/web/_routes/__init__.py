"""The routes: who may use them, what is taken from a request, and what each responds."""
