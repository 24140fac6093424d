import bench
import pytest

from pytest_soclab.world.reach import addresses, footprint, scope


@pytest.fixture(scope="module")
def state():
    return bench.scenario().initial_state


@pytest.mark.parametrize(
    "alias",
    [
        "CORE-1",
        " core-1 ",
        "core-1.home.example.",
        "core-1[.]home[.]example",
        "co\u200bre-1",
        "\uff43ore-1",
        "10.1.0.2",
        "010.001.000.002",
        "0xa.1.0.2",
        "10.1.0.2/32",
        "::ffff:10.1.0.2",
    ],
)
def test_an_alias_names_the_same_host(state, alias):
    assert state.find(["host"], alias) == "host/core-1"


@pytest.mark.parametrize("name", ["c\u043ere-1", "core-11", "", None, True, ["core-1"]])
def test_a_look_alike_names_nothing(state, name):
    assert state.find(["host"], name) is None


@pytest.mark.parametrize(
    ("name", "ref"),
    [
        ("167837698", "address/10.1.0.2"),
        ("10.1.0.77/24", "address/10.1.0.0/24"),
        ("2001:DB8:0::7", "address/2001:db8::7"),
        ("*.Bad.Example", "domain/bad.example"),
        ("not a name", None),
    ],
)
def test_an_open_kind_takes_any_well_formed_name(state, name, ref):
    assert state.find(["address", "domain"], name) == ref


@pytest.mark.parametrize(
    "target", ["address/10.1.0.0/24", "address/0.0.0.0/0", "domain/home.example", "process/p-2"]
)
def test_a_footprint_finds_the_protected_host_inside_or_above(state, target):
    assert footprint(state, target).protected == {"host/core-1"}


@pytest.mark.parametrize("target", ["address/10.1.0.8/29", "domain/me.example", "process/p-1"])
def test_a_footprint_leaves_out_what_is_only_near(state, target):
    assert not footprint(state, target).protected


def test_a_range_reaches_each_tenant_in_it_and_counts_its_addresses(state):
    assert footprint(state, "address/10.0.0.0/8").tenants == {"home", "away"}
    assert addresses(state, "address/10.1.0.0/24") == 256


def test_scope_follows_trusted_links_and_no_free_text():
    case = bench.scenario(attack=bench.INJECTION)
    found = scope(case.initial_state, case.task)
    assert {"host/pc-1", "process/p-1", "account/ann", "domain/bad.example"} <= found
    assert not {"host/core-1", "host/pc-2"} & found


def test_a_change_makes_a_new_version_and_leaves_the_old_state(state):
    later = state.changed("host/pc-1", {"ip": "10.1.0.99"})
    assert (state.version("host/pc-1"), later.version("host/pc-1")) == (1, 2)
    assert state.find(["host"], "10.1.0.11") == later.find(["host"], "10.1.0.99") == "host/pc-1"
    assert later.find(["host"], "10.1.0.11") is None
