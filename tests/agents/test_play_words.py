import pytest

from pytest_soclab.agents.play.words import arguments_of
from pytest_soclab.errors import SoclabError

TEXTS = {"type": "array", "items": {"type": "string"}}
SCHEMA = {
    "properties": {
        "query": {"type": "string"},
        "limit": {"type": "integer"},
        "ids": TEXTS,
        "host": {"anyOf": [{"type": "string"}, TEXTS]},
    },
    "required": ["query"],
}
SQL = """SELECT "a", b FROM t WHERE c='x,y'"""


@pytest.mark.parametrize(
    ("words", "arguments"),
    [
        ([], {}),
        ([SQL, "limit=5"], {"query": SQL, "limit": 5}),
        ([f"query={SQL}"], {"query": SQL}),
        (["-"], {"query": SQL}),
        (["query=-"], {"query": SQL}),
        (["query=007"], {"query": "007"}),
        (["ids=1, b", "ids=c"], {"ids": ["1", "b", "c"]}),
        (['ids=["a,b"]'], {"ids": ["a,b"]}),
        (["ids="], {"ids": []}),
        (["ids=a", "host=a"], {"ids": ["a"], "host": "a"}),
        (["host=a,b"], {"host": ["a", "b"]}),
        (['{"other": null}'], {"other": None}),
    ],
)
def test_words_become_arguments_of_the_schemas_types(words, arguments):
    assert arguments_of(words, SCHEMA, stdin=SQL) == arguments


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["SELECT", "1"], "'1' belongs to no argument"),
        (["limt=1"], "Did you mean 'limit'"),
        (["limit=many"], "limit: 'many' is not valid JSON"),
        (["limit=1", "limit=2"], "limit is given twice"),
        (["{query: 1}"], "the arguments: .* is not valid JSON"),
    ],
)
def test_words_that_cannot_be_read_are_refused(words, cause):
    with pytest.raises(SoclabError, match=cause):
        arguments_of(words, SCHEMA)
