"""A built benchmark, in the forms that other tools run or load."""
