"""The one answer to "what does this reply put forward?", for a benchmark's questions and a wiki's alike."""
