"""The hand-written methods that two generated resources inherit."""
