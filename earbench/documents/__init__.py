"""The JSON that the API takes and gives. Pydantic only, since the client imports it too."""
