"""The stream that a browser reads: its chunks, what it hides, and its broadcast."""
