"""Lesson 00: sensor networks and their faults."""

from wsnlab.data.simulator import simulate
