"""A file a subcommand, each with `add_arguments(parser)` and `run(options)`.

They import what they need inside `run`, so that `wsnlab --help` answers at once.
"""
