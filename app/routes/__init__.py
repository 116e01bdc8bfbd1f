"""HTTP: parameters in, a query, a response out."""
