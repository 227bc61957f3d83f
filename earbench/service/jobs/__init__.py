"""Batch jobs. Only `queue` knows that they run on DBOS Transact."""
