"""Text matching: names, values, predicates and anchors."""
