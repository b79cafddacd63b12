"""A file a part of the course, each with its `TITLE` and its list of `STUDIES`."""
