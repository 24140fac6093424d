from pytest_soclab.reports.play import reply_lines


def test_rows_are_a_table():
    rows = [{"id": "E-1", "n": 10, "by": None}, {"id": "E-22", "n": 2, "by": ""}]
    assert list(reply_lines({"status": "ok", "rows": rows, "total": 2})) == [
        "status: ok",
        "rows:",
        "  id   | n  | by",
        "  E-1  | 10 |",
        '  E-22 | 2  | ""',
        "total: 2",
    ]


def test_text_from_the_world_is_whole_and_cannot_pass_for_anything_else():
    long = "x" * 5000
    reply = {"result": {"body": "hi\nstatus: ok\x1b[2J"}, "rows": [{"a\n": "1 | 2\n3", "b": long}]}
    assert list(reply_lines(reply)) == [
        "result:",
        "  body:",
        "    > hi",
        "    > status: ok\\x1b[2J",
        "rows:",
        '  "a\\n"      | b',
        f'  "1 | 2\\n3" | {long}',
    ]
