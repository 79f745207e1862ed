"""The stages that turn knowledge into questions."""
