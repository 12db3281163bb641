"""Writes the models, parameters, resources, contract and reference from `openapi/nexus.json`."""
