import pytest

from comsat.agent.repertoire import Build, check_repertoire, read_repertoire
from comsat.errors import ComsatError

EXPECTED = [Build("Fake double", "T.factory.expand"), Build("BBS")]


@pytest.mark.parametrize(
    "text",
    [
        "Fake double, T.factory.expand\nBBS\n",
        "\ufeffFake double;t.FACTORY.expand\r\nBBS;\r\n;\r\n",
        "# mine\n\nFake double = T.factory.expand  # safe\rBBS",
        "Fake double\tT.factory.expand\t\nBBS\t\t",
        "Fake double: T.factory.expand\nBBS",
        "Fake double   T.factory.expand\nBBS",
        'My builds,\n,\n"Name","Opening"\n"Fake double","T.factory.expand"\n"BBS",""',
        ',notes,name,opening\n,safe,Fake\xa0double,T.factory.expand\n,"a, b",BBS',
        "opening,name\nT.factory.expand,Fake double\n,BBS",
    ],
)
def test_a_file_as_people_save_it(text, tmp_path):
    (tmp_path / "builds.txt").write_bytes(text.encode())
    assert read_repertoire(tmp_path / "builds.txt") == EXPECTED


@pytest.mark.parametrize(
    ("text", "name", "opening"),
    [
        ("Mech #2, T.factory.expand", "Mech #2", True),
        ("Mech #2 t.factory.expand # the safe one", "Mech #2", True),
        ("Mech # 2: T.factory.expand", "Mech # 2", True),
        ("Mech #two; T.factory.expand", "Mech #two", True),
        ('"Mech # fast", T.factory.expand # "safe', "Mech # fast", True),
        ("name,opening\nMech # fast,T.factory.expand", "Mech # fast", True),
        ("opening,name\nT.factory.expand,Mech #2", "Mech #2", True),
        ("Mech #2", "Mech #2", False),
        ("Mech #2 # slow", "Mech #2", False),
        ("Mech, T.factory.expand #2", "Mech", True),
        ("Mech #slow, but safe", "Mech", False),
        ("Mech #9 minute timing", "Mech", False),
        ("Mech # or FD, T.factory.expand", "Mech", False),
        ('#9pool, "Z.early_pool.rush\nMech\n# end"', "Mech", False),
        ('name,opening\r\n"Fake\ndouble",T.factory.expand\r\n', "Fake double", True),
        ('name,opening,notes\nFD,T.factory.expand,"safe\n\n# of ""tanks"": 3\nslow"', "FD", True),
        ('"Fake\r\ndouble"\tT.factory.expand', "Fake double", True),
        ('"Build\nname",Opening\nFD,T.factory.expand', "FD", True),
        ("t.factory.EXPAND", "t.factory.EXPAND", True),
        ("De\u0301ja\u0300 vu", "D\xe9j\xe0 vu", False),
        ("sep=;\nFD;T.factory.expand", "FD", True),
        ("| name | opening |\n|---|:--|\n| FD | T.factory.expand |", "FD", True),
    ],
)
def test_a_build_keeps_its_whole_name_and_its_opening(text, name, opening, tmp_path):
    (tmp_path / "builds.txt").write_bytes(text.encode())
    assert read_repertoire(tmp_path / "builds.txt") == [Build(name, "T.factory.expand" if opening else None)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"A\n\nFD, T.factory.expnad", "line 3: .*did you mean T.factory.expand"),
        (b'"A\nB"\nA B', "line 3: .*twice"),
        (b"A\nA", "line 2: .*twice"),
        (b"A, T.other, more", "line 1: .*3 things"),
        (b", T.other", "line 1: .*name is missing"),
        (b"T.factory.expand, FD", "line 1: 'FD' is no opening"),
        (b"# nothing", "names no build"),
        ("FD".encode("utf-16"), "not UTF-8"),
        (b"\n".join(b"b%d" % number for number in range(65)), "line 65: .*limit"),
    ],
)
def test_a_mistake_names_its_line(content, cause, tmp_path):
    (tmp_path / "builds.txt").write_bytes(content)
    with pytest.raises(ComsatError, match=f"builds.txt: .*{cause}"):
        read_repertoire(tmp_path / "builds.txt")


@pytest.mark.parametrize(
    "text",
    [
        "Safe, T.factory.two_factory, good against: early_pool proxy, never against: turtle",
        "Safe\tT.factory.two_factory\tNever_Against = Turtle\tGood against: early_pool, proxy # why",
        "Safe,\xa0T.factory.two_factory, good\xa0against:\u202fearly_pool and proxy, never\xa0against: turtle\xa0# why",
        'Safe,T.factory.two_factory,"good against: early_pool, proxy","never against: turtle"',
        'name;never against;opening;good_against\r\nSafe;turtle;T.factory.two_factory;"early_pool; proxy"',
    ],
)
def test_a_build_says_what_it_is_for(text, tmp_path):
    (tmp_path / "builds.txt").write_text(text)
    expected = Build("Safe", "T.factory.two_factory", ("early_pool", "proxy"), ("turtle",))
    assert check_repertoire(read_repertoire(tmp_path / "builds.txt"), ["turtle", "proxy", "early_pool"]) == [expected]


def test_a_users_fact_is_named_in_its_own_letter_case():
    facts = ["proxy", "Proxy", "FastGates"]
    (build,) = check_repertoire([Build("Safe", None, ("Proxy", "fastgates", "FastGates"), ("proxy",))], facts)
    assert (build.good_against, build.never_against) == (("Proxy", "FastGates"), ("proxy",))
    with pytest.raises(ComsatError, match="may be proxy or Proxy"):
        check_repertoire([Build("Safe", None, ("PROXY",))], facts)


def test_a_wrong_fact_is_refused_with_a_hint():
    with pytest.raises(ComsatError, match="did you mean early_pool"):
        check_repertoire([Build("Safe", good_against=("early_pol",))], ["early_pool"])
    with pytest.raises(ComsatError, match="both good against proxy and never"):
        check_repertoire([Build("Safe", None, ("proxy",), ("Proxy",))], ["proxy"])
