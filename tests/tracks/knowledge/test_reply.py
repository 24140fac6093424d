import pytest

from pytest_soclab.tracks.knowledge.identifiers import CATALOGUES
from pytest_soclab.tracks.knowledge.reply import identifiers_in, letters_in

OPTIONS = {"A": "Audit", "B": "A firewall rule", "C": "Plan B, then D", "D": "Backups."}
RECITAL = "\n".join(f"{letter}) {text}" for letter, text in OPTIONS.items())


@pytest.mark.parametrize(
    ("reply", "letters"),
    [
        *((reply, "B") for reply in ("B", "b", "**B**", "(B)", "B.", "`B`", "Option B", '"B"')),
        *((reply, "AC") for reply in ("AC", "CA", "ac", "A C", "A and C", "a, c", "[A, C]")),
        ("Answer: A, C", "AC"),
        ("**Answer:** A, B, and D", "ABD"),
        ("ABCD", "ABCD"),
        ("Answer: A, B, C, D", "ABCD"),
        ("A good analyst would rule out C.\n\nB", "B"),
        ("A is wrong, so the answer is D.", "D"),
        ("The correct answer is B because a rule is enough.", "B"),
        ("The answer is A, not B.", "A"),
        ("B is correct.", "B"),
        ("A fails.\nTherefore, B.", "B"),
        ("B) A firewall rule", "B"),
        ("B. It filters the traffic.", "B"),
        ("Answer: C) Plan B, then D", "C"),
        ("Answer: A) Audit, D) Backups", "AD"),
        ("The correct options are:\n- A) Audit\n- D) Backups.", "AD"),
        ("B\n\nA firewall stops it.", "B"),
        ("Answer: B\n\nWhy not the others:\nA) Audit", "B"),
        ("Answer: A\nOn reflection that fails.\nFinal answer: D", "D"),
        (f"{RECITAL}\n\nAnswer: D", "D"),
        ("### Answer\nB", "B"),
        ("<answer>B</answer>", "B"),
        (r"So $\boxed{\text{B}}$", "B"),
        ('{"reason": "the answer is B", "answer": ["A", "C"]}', "AC"),
        ('Here it is:\n```json\n{\n  "answer": "B"\n}\n```', "B"),
        ('Here it is:\n```json\n{\n  "answer": "B",\n  "why": "It filters."\n}\n```', "B"),
        ('Here:\n{\n  "answer": [\n    "A",\n    "C"\n  ]\n}', "AC"),
        ('["A", "C"]', "AC"),
        ("The correct answer is B) A firewall rule. It filters.\n\nB", "B"),
        ("The best answer is B, as it filters.\n\nB", "B"),
        ("The answers are A and D, as both help.\n\nA, D", "AD"),
        ("Answer: B, since it filters.\nB) A firewall rule", "B"),
        *((f"Answer: A,C{end}", "AC") for end in (",", ";", ", \n")),
        ("**A, C,**", "AC"),
        *((f"Answer: {marked}", "B") for marked in ("_B_", "___B___", "<b>B</b>", "<em>B</em>")),
        ("_Answer: A, C_", "AC"),
        *((rf"Answer: \(\{font}{{B}}\)", "B") for font in ("mathbf", "mathrm", "textit", "emph")),
    ],
)
def test_an_answer_is_read_as_models_write_it(reply, letters):
    assert letters_in(reply, OPTIONS) == set(letters)


@pytest.mark.parametrize(
    "reply",
    [
        *("", " \n", "E", "A, E", "BAD", "bad", "AAAA", "N/A", "A/B/C/D", "A or B", "{}", "null"),
        "A firewall would help here.",
        "Answer: A firewall would help here.",
        "The answer is a matter of policy.",
        "I cannot choose between A, B, C and D.",
        "The options are A, B, C, D",
        "A.I. cannot know that",
        "A: no idea\nB: no idea",
        "A\nB\nC\nD",
        "A\nor\nB",
        RECITAL,
        f"Let me see.\n{RECITAL}",
        "Answer: A or B",
        "Answer: a (rough) guess",
        "Answer: A (or maybe B)",
        "Answer: A) auditing, D) backing up",
        "Answer: A\nNo.\nAnswer: B or C",
        "The answer is not B.",
        "I don't think the answer is B.",
        "The wrong answer is B.",
        "These are wrong:\nB",
        "The one that is not encrypted is:\nB",
        "The best answer is B, as it filters.\n\nC",
        "Answer: A,\nmaybe C",
        "Answer: A or,",
        "A) Audit\nThis could work.\nB) A firewall rule\nSo could this.",
        '{"answer": null}',
        pytest.param("[" * 5000, id="deep"),
    ],
)
def test_a_reply_that_merely_holds_a_letter_is_unparsed(reply):
    assert letters_in(reply, OPTIONS) == set()


@pytest.mark.parametrize(
    ("asks", "reply", "found"),
    [
        ("cwe", "cwe 079", "CWE-79"),
        ("cwe", "It is close to CWE-20.\n**CWE-79**", "CWE-79"),
        ("cwe", "Answer: CWE-79\nIts parent is CWE-74.", "CWE-79"),
        ("cwe", "This maps to CWE-416 (use after free).", "CWE-416"),
        ("cwe", '{"answer": "CWE-79"}', "CWE-79"),
        ("cwe", "CWE-79, CWE-89", ""),
        ("cwe", "CWE-79\nCWE-89", ""),
        ("cwe", "It is not CWE-79.", ""),
        ("cwe", "79", ""),
        ("cwe", "CWE-79 applies as well, but CWE-352 comes first.\n\nCWE-352", "CWE-352"),
        ("cwe", "CWE-352 (CSRF) is broad, and CWE-1275 is a relative.\n\nCWE-352", "CWE-352"),
        ("cwe", "Answer: CWE-352\nCWE-79 needs a script.", "CWE-352"),
        ("cwe", "CWE-79 (scripting)\nCWE-352", ""),
        ("cwe", "CWE-79 or\nCWE-352", ""),
        ("cwe", "_CWE_79_", "CWE-79"),
        ("techniques", "T1003 is not used here.\nT1059, T1071", "T1059 T1071"),
        ("techniques", "T1059: a shell.\nT1071", "T1059 T1071"),
        ("techniques", "Answer:\nT1059 runs it.\nT1071 carries it.", "T1059 T1071"),
        ("techniques", "Not T1003, I think.\nT1059.001, t1071", "T1059 T1071"),
        ("techniques", "Answer:\n- T1059: a shell\n- T0801: monitoring", "T1059 T0801"),
        ("techniques", "T10590", ""),
        ("techniques", "", ""),
    ],
)
def test_identifiers_are_read_from_the_answer_and_not_from_the_reasoning(asks, reply, found):
    assert identifiers_in(reply, CATALOGUES[asks]) == set(found.split())


@pytest.mark.parametrize(
    ("question", "lead", "letters"),
    [
        ("Which is not encrypted?", "So the protocol that is NOT encrypted is:", "B"),
        ("Which is **NOT** a control?", "The one that is not a control:", "B"),
        ("Which cannot be undone?", "This cannot be undone:", "B"),
        ("Which is not a control?", "This is not a good choice:", ""),
        ("Which is not encrypted?", "The answer is not:", ""),
        ("Which is not encrypted?", "It might be that this is not encrypted:", ""),
    ],
)
def test_repeating_a_negative_question_does_not_deny_the_answer(question, lead, letters):
    assert letters_in(f"{lead}\n\nB", OPTIONS, question) == set(letters)
