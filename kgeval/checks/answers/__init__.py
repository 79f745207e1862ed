"""The grading of answers to a benchmark's questions."""
