"""Read claims in kgeval's own format, and pair them with their documents."""
