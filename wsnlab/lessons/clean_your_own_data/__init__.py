"""Lesson 09: clean your own data."""
