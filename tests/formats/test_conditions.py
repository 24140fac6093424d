import pytest

from pytest_soclab.formats.conditions import holds

FIELDS = {"on": True, "n": 3, "name": "Web-1", "tags": ["a", "b"], "owner": {"id": 7}}


@pytest.mark.parametrize(
    ("condition", "met"),
    [
        ({"on": True, "owner.id": 7, "tags.1": "b"}, True),
        ({"on": 1}, False),
        ({"n": {"gte": 3, "lt": 4}}, True),
        ({"n": {"gt": 3}}, False),
        ({"n": {"lt": "9"}}, False),
        ({"gone": {"ne": 1}}, False),
        ({"gone": {"exists": False}}, True),
        ({"name": {"contains": "web"}}, True),
        ({"tags": {"subset_of": ["a"]}}, False),
        ({"any": [{"n": 1}, {"not": {"n": {"in": [1, 2]}}}]}, True),
        ({"all": [{"n": 3}, {"n": {"not_in": [3]}}]}, False),
    ],
)
def test_a_condition_holds_only_on_present_fields_of_the_same_type(condition, met):
    assert holds(condition, FIELDS) is met
