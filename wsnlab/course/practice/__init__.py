"""A file a lesson: its `EXERCISES` with their worked solutions, and its open `TASK`."""
