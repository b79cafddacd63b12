"""`wsnlab grade`: run students' notebooks, then judge their functions from outside."""
