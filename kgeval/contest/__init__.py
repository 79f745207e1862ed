"""A contest over one suite: runs, keys and standings. Gold stays inside; only redacted reports leave."""
