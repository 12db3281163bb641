"""Conversion between Python values and JSON."""
