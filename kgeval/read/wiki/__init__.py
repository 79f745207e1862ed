"""Read a wiki's pages, facts and links."""
