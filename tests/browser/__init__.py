"""A package, so that Playwright's event loop ends here, and later tests can run their own."""
