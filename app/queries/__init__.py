"""Questions to an index. Every front end asks them through `browser.Browser`.

They know no HTTP, no HTML and no SQL. Only `joins` and `timelines` know a particular language.
"""
