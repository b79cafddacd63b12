"""Rerun studies over five seeds, store their scores, and rewrite docs/results.md."""

import argparse
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import pandas as pd
from studies import Study

from wsnlab.course.scores import LESSONS, mean_scores, score_summary
from wsnlab.lessons import SUBJECTS
from wsnlab.progress import track

SEEDS = range(5)
PAGE = Path(__file__).parents[1] / "docs" / "results.md"
INTRODUCTION = """\
# Results

`make results` reruns every study below with seeds 0 to 4 and rewrites this page; `make results
ONLY=name` reruns one. A cell is the mean ± the standard deviation over the seeds. Scores are
fractions, counted per reading, with no point adjustment. Times were taken on one core of the
machine described in [Performance](performance.md).
"""


def parts() -> dict[str, ModuleType]:
    """The file of studies of each lesson that has one, by its subject and in the lessons' order."""
    subjects = [subject for subject in SUBJECTS.values() if find_spec(f"studies.{subject}")]
    return {subject: import_module(f"studies.{subject}") for subject in subjects}


def rerun(subject: str, study: Study) -> None:
    """Run `study` with each seed and store its scores in the lesson's folder."""
    tables = {seed: study.run(seed) for seed in track(SEEDS, study.name)}
    scores = pd.concat(tables, names=["seed", tables[0].index.name or "method"])
    path = LESSONS / subject / "scores" / f"{study.name}.csv"
    path.parent.mkdir(exist_ok=True)
    scores.to_csv(path, float_format="%.5g", lineterminator="\n")


def page() -> str:
    """The text of docs/results.md, from the stored scores."""
    blocks = [INTRODUCTION]
    for part in parts().values():
        blocks.append(f"## {part.TITLE}\n")
        blocks += [_section(study) for study in part.STUDIES]
    return "\n".join(blocks)


def markdown(table: pd.DataFrame) -> str:
    """A table as Markdown, with its index as the first column."""
    table = table.reset_index()
    rows = [list(table.columns), ["---"] * table.shape[1], *table.to_numpy().tolist()]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def _section(study: Study) -> str:
    return (
        f"### {study.title}\n\n{study.method} Stored as `{study.name}`.\n\n"
        f"**Claim.** {study.claim}\n\n{markdown(score_summary(study.name))}\n\n"
        f"**Verdict.** {study.verdict(mean_scores(study.name))}\n"
    )


def main() -> None:
    """Rerun the named studies, or all of them."""
    known = {study.name: (name, study) for name, part in parts().items() for study in part.STUDIES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"default: all of {', '.join(known)}")
    names = parser.parse_args().names or known
    if unknown := set(names) - set(known):
        parser.error(f"no study is named {', '.join(unknown)}")
    for name in names:
        rerun(*known[name])
        print(score_summary(name).to_string(), end="\n\n", flush=True)
    PAGE.write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main()
