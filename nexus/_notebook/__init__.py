"""DataFrames, HTML tables and live answers.

Only `frames` imports pandas and only `rows` imports tqdm. Both wait until a table is asked for.
"""
