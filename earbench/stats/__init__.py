"""Statistics of listening tests and of measures, as plain functions on arrays."""
