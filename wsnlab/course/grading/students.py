"""Tell whose each file is, from the way that the download is laid out and from the typed ids."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from wsnlab.course.grading.notebooks import NOTEBOOK_NAME, Notebook, read_notebook
from wsnlab.course.grading.unpacking import File
from wsnlab.course.tasks import normalised_id
from wsnlab.lessons import SUBJECTS

# From Moodle's mod/assign/classes/downloader.php and Canvas's lib/content_zipper.rb.
PREFIXES = [
    re.compile(r"(?P<name>.+)_(?P<number>\d+)_assignsubmission_[a-z]+_?"),
    re.compile(r"(?:LATE_)?(?P<name>anon)_(?P<number>[^\W_]+)_(\d+_|(?=(text|link)\.html))"),
    re.compile(r"(?P<name>[^\W\d]\w*?)(_LATE)?_(?P<number>\d+)_(\d+_|(?=(text|link)\.html))"),
]
LESSON_FILE = re.compile(rf"(\d\d_\w*)?({'|'.join(SUBJECTS.values())})")


@dataclass
class Student:
    """What one student handed in. Paths start at the student's own folder."""

    sender: str  # the folder's name, or the name that Canvas or Moodle gave
    files: list[File] = field(default_factory=list)
    notebooks: list[Notebook] = field(default_factory=list)
    from_a_system: bool = False
    name: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def ids(self) -> list[str]:
        """The ids typed in the notebooks, commonest first, each in its first spelling."""
        typed = [notebook.student for notebook in self.notebooks if notebook.student]
        spelling = {normalised_id(text): text for text in reversed(typed)}
        return [spelling[key] for key, _ in Counter(map(normalised_id, typed)).most_common()]


def find_students(files: list[File]) -> tuple[list[Student], list[File]]:
    """The students, each under a name of their own; and the files that are nobody's."""
    read = {f.source: read_notebook(f) for f in files if NOTEBOOK_NAME.search(f.parts[-1])}
    if not read:
        others = "; ".join(f"{'/'.join(f.parts)} {f.problem}".strip() for f in files[:5])
        raise ValueError(f"found no notebooks{', only: ' * bool(others)}{others}")
    students = _senders(files, read)
    owned = {file.source for student in students for file in student.files}
    unpacked = {file.parts[:end] for file in files for end in range(len(file.parts))}
    _name(students)
    return students, [f for f in files if f.source not in owned and f.parts not in unpacked]


def _senders(files: list[File], read: dict) -> list[Student]:
    """Split one folder's files among those who sent them."""
    entries = defaultdict(list)
    for file in files:
        entries[file.parts[0]].append(file)
    with_work = {name for name in entries if any(f.source in read for f in entries[name])}
    loose = {f.parts[0]: read[f.source] for f in files if len(f.parts) == 1 and f.source in read}
    students: dict[str, Student] = {}

    def give(sender: str, owned: list[File], from_a_system: bool = False) -> None:
        student = students.setdefault(sender, Student(sender, from_a_system=from_a_system))
        student.files += owned
        student.notebooks += [read[f.source]._replace(file=f) for f in owned if f.source in read]

    if with_work and with_work == set(loose) and _one_persons(list(loose.values())):
        give("", files)
        return list(students.values())
    for name, held in entries.items():
        inside = [file._replace(parts=file.parts[1:]) for file in held if len(file.parts) > 1]
        if prefix := next(filter(None, (pattern.match(name) for pattern in PREFIXES)), None):
            rest = tuple(filter(None, [name[prefix.end() :]]))  # the file's own name, if it is one
            renamed = [file._replace(parts=rest + file.parts[1:] or (name,)) for file in held]
            give(f"{prefix['name']} {prefix['number']}", renamed, from_a_system=True)
        elif name in loose:
            give(normalised_id(loose[name].student) or NOTEBOOK_NAME.sub("", name), held)
        elif _is_a_class(name, inner := _senders(inside, read), alone=with_work == {name}):
            for student in inner:
                give(student.sender, student.files, student.from_a_system)
        elif inside or name.lower().endswith(".zip"):
            give(re.sub(r"(?i)\.zip$", "", name), inside or held)
    return list(students.values())


def _one_persons(notebooks: list[Notebook]) -> bool:
    """Whether these are a learner's own lessons, as `wsnlab lab` laid them out."""
    names = [notebook.file.parts[-1] for notebook in notebooks]
    ids = {normalised_id(notebook.student) for notebook in notebooks} - {""}
    from_a_system = any(pattern.match(name) for pattern in PREFIXES for name in names)
    work = [(name, n) for name, n in zip(names, notebooks, strict=True) if n.lessons]
    renamed = [notebook for name, notebook in work if not LESSON_FILE.match(name)]
    numbers = [number for _, notebook in work for number in notebook.lessons]
    whole_course = not renamed and len(set(numbers)) == len(numbers) > len(SUBJECTS) / 2
    if whole_course:  # whatever ids the learner tried out
        return not from_a_system
    return len(ids) <= 1 and not from_a_system and all(notebook.student for notebook in renamed)


def _is_a_class(folder: str, inner: list[Student], alone: bool) -> bool:
    """Whether a folder wraps several students. Beside other folders, that takes more evidence."""
    ids = {normalised_id(student.ids[0]) for student in inner if student.ids}
    people = max(len(ids), sum(student.from_a_system for student in inner))
    if normalised_id(folder) in ids:
        return False
    if not alone:
        return people >= 3
    others = [s for s in inner if not re.match(r"\d\d(?!\d)", s.sender)]  # than copies of a lesson
    lessons = Counter(n for s in others for n in {n for book in s.notebooks for n in book.lessons})
    return max(people, *lessons.values(), 0) >= 2


def _name(students: list[Student]) -> None:
    """Name each student by the typed id; or by the sender, where that id is missing or shared."""
    users = defaultdict(list)
    for student in students:
        for typed in student.ids:
            users[normalised_id(typed)].append(student.sender)
    senders = {normalised_id(student.sender) for student in students}
    for student in students:
        ids, student.name = student.ids, student.sender or "you"
        for typed in ids:
            if len(users[normalised_id(typed)]) > 1:
                student.notes.append(f'The id "{typed}" is shared with another hand-in.')
        if len(ids) > 1:
            student.notes.append(f"The notebooks hold different ids: {', '.join(ids)}.")
        if not ids and student.notebooks:
            student.notes.append("No id was typed as STUDENT.")
        if ids and len(users[normalised_id(ids[0])]) == 1 and normalised_id(ids[0]) not in senders:
            student.name = ids[0]
