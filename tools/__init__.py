"""Development tools that are too slow for the tests."""
