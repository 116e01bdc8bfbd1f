"""Questions to an index. Pages, API and command line all ask through here."""
