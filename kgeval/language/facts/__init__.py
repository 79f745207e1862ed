"""Compare two facts as whole statements, wherever each was cut into a triple."""
