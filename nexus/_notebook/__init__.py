"""DataFrames, HTML tables and live answers.

Only `frames` imports pandas and only `progress` imports tqdm. Both wait until they are needed.
"""
