"""The use cases on stored data, the job queue and the caches. Nothing here knows of HTTP."""
