"""Waiting for a job: the polling loop, and each job's end condition."""
