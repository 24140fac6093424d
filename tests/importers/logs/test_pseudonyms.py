import json
from ipaddress import ip_address

import pytest

from pytest_soclab.importers.logs.pseudonyms import Pseudonyms


def records(user="jsmith", host="FIN-PC7", org="initech"):
    return [
        {
            "EventID": 1,
            "@timestamp": "2024-03-18T12:00:00Z",
            "Message": f"{user.upper()} mailed {user}@{org}.com from {host.lower()} (10.1.2.3).",
            "Hostname": f"{host}.{org}.local",
            "CommandLine": f"copy C:\\Users\\{user}\\a.txt \\\\{host}\\c$",
        },
        {
            "eventTime": "2024-03-18T12:00:01Z",
            "eventName": "GetUser",
            "sourceIPAddress": "10.1.2.3",
            "recipientAccountId": 123456789012,
            "userIdentity": {"userName": user, "arn": f"arn:aws:iam::123456789012:user/{user}"},
        },
    ]


def test_a_name_gets_one_stand_in_wherever_it_occurs(imported):
    done = imported(records(), "--pseudonymise")
    everything = (json.dumps(done.rows) + done.text).lower()
    for real in ("jsmith", "fin-pc7", "initech", "10.1.2.3", "123456789012"):
        assert real not in everything
    [user], [host], [address] = (done.resources[k] for k in ("account", "host", "address"))
    windows, cloud = done.records
    org = windows["Hostname"].split(".")[1]
    assert windows["Message"] == f"{user.upper()} mailed {user}@{org}.com from {host} ({address})."
    assert windows["CommandLine"] == f"copy C:\\Users\\{user}\\a.txt \\\\{host.upper()}\\c$"
    assert cloud["userIdentity"]["arn"] == f"arn:aws:iam::{cloud['recipientAccountId']}:user/{user}"


def test_a_name_is_replaced_after_the_escape_of_a_url(imported):
    done = imported([records()[1] | {"url": "/?u=%22jsmith%22"}], "--pseudonymise")
    assert done.records[0]["url"] == f"/?u=%22{next(iter(done.resources['account']))}%22"


def test_no_guess_at_a_name_can_be_checked(imported):
    one = imported(records(), "--pseudonymise", world="one")
    two = imported(records("mbolton", "HR-PC2", "globex"), "--pseudonymise", world="two")
    assert one.rows == two.rows


def test_addresses_stay_distinct_private_and_together():
    pseudonyms = Pseudonyms()
    real = [f"{net}.{n}" for net in ("192.168.1", "10.0.0", "8.8.8") for n in range(256)]
    real += ["fd00::1", "fd00::2", "2606:4700::1"]
    given = pseudonyms.replace(real)
    assert len(set(given)) == len(real)
    assert [ip_address(a).is_private for a in given] == [ip_address(a).is_private for a in real]
    assert len({address.rpartition(".")[0] for address in given[:768]}) == 3
    assert not set(given) & set(real)


def test_each_spelling_of_an_address_is_replaced_alike():
    pseudonyms = Pseudonyms()
    octets = pseudonyms.replace("10.1.2.3").split(".")
    text = (
        "{0}.{1}.{2}.{3}:80 ::ffff:{0}.{1}.{2}.{3} ip-{0}-{1}-{2}-{3} {3}.{2}.{1}.{0}.in-addr.arpa"
    )
    assert pseudonyms.replace(text.format(10, 1, 2, 3)) == text.format(*octets)
    assert pseudonyms.replace("FD00:0::01") == pseudonyms.replace("fd00::1")


@pytest.mark.parametrize(
    "text", ["127.0.0.1", "169.254.169.254", "12:30:45", "10.0.17763.475", "1.3.6.1.5", "std::bad"]
)
def test_what_names_nobody_is_left_alone(text):
    assert Pseudonyms().replace(text) == text
