import pytest

from pytest_soclab.agents.options import agent_options
from pytest_soclab.errors import SoclabError


def options(*given):
    return agent_options(None, None, 60, given)


def test_a_value_is_json_where_it_parses_and_the_last_one_holds():
    given = options("seed=1", "thinking=high", 'extra_body={"a": "b=c"}', "seed=2", "cache=true")

    assert given.model_options == {
        "seed": 2,
        "thinking": "high",
        "extra_body": {"a": "b=c"},
        "cache": True,
    }


@pytest.mark.parametrize("server", ["openai"], indirect=True)
def test_options_reach_the_server(server):
    given = options("temperature=0", "openai_user=me", 'extra_body={"min_p": 0.1}')

    server.works().episode(given)

    assert {"temperature": 0, "user": "me", "min_p": 0.1}.items() <= server.requests[1].items()


def test_the_number_of_retries_is_an_option(server):
    server.sends({}, 503).episode(options("max_retries=1"))

    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("server", "given", "words"),
    [
        ("openai", "max_tokens", "KEY=VALUE"),
        ("openai", "max_token=5", "Did you mean 'max_tokens'"),
        ("openai", "max_tokens=many", "max_tokens cannot be 'many'"),
        ("openai", "temperature=NaN", "temperature cannot be 'NaN'"),
        ("openai", "extra_body={min_p: 1}", "extra_body is not JSON"),
        ("openai", "extra_body=1", "extra_body cannot be 1"),
        ("openai", "anthropic_effort=low", "unknown model option"),
        ("openai", "top_k=5", "ignores the model option 'top_k'"),
        ("anthropic", "anthropic_efort=low", "Did you mean 'anthropic_effort'"),
        ("responses", "openai_reasoning_sumary=auto", "Did you mean 'openai_reasoning_summary'"),
        ("gemini", "google_safety_setting=[]", "Did you mean 'google_safety_settings'"),
        ("bedrock", "bedrock_guardrail={}", "Did you mean 'bedrock_guardrail_config'"),
        ("openrouter", "openrouter_provder={}", "Did you mean 'openrouter_provider'"),
    ],
    indirect=["server"],
)
def test_an_option_that_would_do_nothing_is_a_usage_error(server, given, words):
    with pytest.raises(SoclabError, match=words):
        server.agent(options(given))


@pytest.mark.parametrize(
    "given",
    [
        'extra_headers={"X-Team": "hush"}',
        "extra_headers=hush",
        'extra_body={"fallbacks": [{"api_key": "hush"}]}',
    ],
)
def test_headers_and_keys_are_refused_and_not_shown(given):
    with pytest.raises(SoclabError, match="environment variables") as raised:
        options(given)
    assert "hush" not in str(raised.value)
