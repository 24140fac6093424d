"""Reads a scenario of the exam. Its code is imported only when there is one."""

from pytest_soclab.files.yamlfile import Document
from pytest_soclab.formats.exam import ExamFile
from pytest_soclab.formats.model import validate
from pytest_soclab.world.case import Case
from pytest_soclab.world.world import World


def is_exam(document: Document) -> bool:
    return isinstance(document.data, dict) and "suite" in document.data


def read_exam(document: Document, world: World, worlds: tuple[Document, ...]) -> Case:
    from pytest_soclab.exam.case import ExamCase
    from pytest_soclab.exam.checks import check_moves

    file = validate(ExamFile, document)
    check_moves(file, document)
    return ExamCase.of(file, world, (document, *worlds))
