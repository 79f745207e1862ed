"""Turn users' inputs into values."""
