"""Whole jobs in one call: a task, a workflow, or many questions."""
