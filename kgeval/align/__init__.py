"""Find the claims, facts and answers that may state each gold item."""
