"""HTTP: routes, middleware, problem documents and the server."""
