"""Scores the folder's prompt and the live one on the same cases, with the service's judge."""
