"""Drawing that would crowd a lesson's cells and teaches nothing."""
