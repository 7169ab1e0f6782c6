"""A record behaves as a dataclass, whichever use comes first."""

from dataclasses import dataclass, field, fields, replace

from accel_lint.source.records import record


def new_record():
    @record
    class Group:
        name: str
        zones: list[str] = field(default_factory=list)

    return Group


def test_it_is_made_and_replaced():
    group = new_record()("a")
    assert (vars(replace(group, name="b")), group == replace(group)) == ({"name": "b", "zones": []}, False)


def test_its_fields_are_listed_before_any_is_made():
    assert [each.name for each in fields(new_record())] == ["name", "zones"]


def test_a_plugin_extends_it_with_a_plain_dataclass_or_class():
    @dataclass
    class Sized(new_record()):
        size: int = 1

    class Plain(new_record()):
        pass

    assert (vars(Sized("a", size=2)), Plain("b").name) == ({"name": "a", "zones": [], "size": 2}, "b")
