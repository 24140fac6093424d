import pytest

from pytest_soclab.gateway.grants import BadGrant, ExpiredGrant, Issuer, Verifier


@pytest.fixture
def issuer():
    return Issuer()


@pytest.fixture
def verifier(issuer):
    return Verifier(issuer.public_key)


def test_a_grant_is_good_once(issuer, verifier):
    grant = issuer.issue("a", expires=5)
    verifier.redeem(grant, "a", now=5)
    with pytest.raises(BadGrant, match="has been used"):
        verifier.redeem(grant, "a", now=5)


def test_a_grant_expires(issuer, verifier):
    with pytest.raises(ExpiredGrant):
        verifier.redeem(issuer.issue("a", expires=5), "a", now=6)


def test_a_grant_shown_for_another_action_is_refused_and_not_spent(issuer, verifier):
    grant = issuer.issue("a", expires=5)
    with pytest.raises(BadGrant, match="another action"):
        verifier.redeem(grant, "b", now=0)
    verifier.redeem(grant, "a", now=0)


def test_a_missing_forged_or_altered_grant_is_refused(issuer, verifier):
    good = issuer.issue("a", expires=5)
    altered = [good[:i] + bytes([good[i] ^ 1]) + good[i + 1 :] for i in range(len(good))]
    for grant in [None, b"", b"x", good[:64], Issuer().issue("a", expires=5), *altered]:
        with pytest.raises(BadGrant, match=r"no grant|did not sign"):
            verifier.redeem(grant, "a", now=0)
