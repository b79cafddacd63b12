"""A file a subcommand, each with `add_arguments(parser)` and `run(options)`.

They import what is slow to load inside `run`, so that no command waits for another's torch.
"""
