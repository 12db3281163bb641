"""The CLI's protocol, shared by both clients. Start reading at `machine.py`."""
