"""Questions to an index. Every front end asks them through `browser.Browser`."""
