"""The analyses of a study. Each module has a query, a result with its tables, and the function.

The function takes a `View` and the query. A method of `Study` and a route both call it.
"""
