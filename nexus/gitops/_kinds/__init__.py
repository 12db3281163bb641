"""The kinds of thing that a folder manages: documents, settings, tools and the prompt.

Each kind reads its part of the live agent, compares it with the folder, and writes it. The result
of a comparison has `changes` to show, and what is needed to make them. `_plan` sets the order.
"""
