"""`clean`: the course's methods put together for real work, one stage a file."""

from wsnlab.cleaning.pipeline import clean
from wsnlab.cleaning.result import Cleaned

__all__ = ["Cleaned", "clean"]
