"""Mark students' notebooks.

This runs the students' code with your rights: use a container or a throw-away machine.
"""

import secrets
from argparse import ArgumentParser, Namespace
from pathlib import Path

from wsnlab.files import as_text, staged


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("submissions", type=Path, help="a folder that holds a folder for each student id")
    add("--out", type=Path, required=True, help="the CSV file to write")
    add("--timeout", type=float, default=600, help="seconds for each notebook (default: 600)")
    add("--jobs", type=int, default=1, help="notebooks to run at once (default: 1)")
    add("--seed", type=int, help="repeat an earlier run's inputs (default: fresh ones)")
    add("--force", action="store_true", help="replace the file if it exists")


def run(options: Namespace) -> None:
    from wsnlab.course.grading.marks import grade

    out = options.out
    if out.is_dir():
        raise IsADirectoryError(f"{out} is a folder; --out names a file")
    if out.exists() and not options.force:
        raise FileExistsError(f"{out} exists; add --force to replace it")
    seed = secrets.randbits(63) if options.seed is None else options.seed
    if not options.timeout > 0 or options.jobs < 1 or seed < 0:
        raise ValueError("--timeout and --jobs must be positive, and --seed not negative")

    with staged(out.parent) as scratch:
        marks = grade(options.submissions, seed, options.timeout, options.jobs)
        for column in ("student", "feedback"):
            marks[column] = marks[column].map(as_text)
        marks.to_csv(scratch / out.name, index=False, errors="replace")
    print(f"Wrote {len(marks)} marks to {out}. To repeat them, add --seed {seed}")
