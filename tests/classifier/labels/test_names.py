import pytest

from classifier.labels.names import kind_of, role_of

ROLES = {
    "workflow": "Stale|triaged|triage review|priority: P1|P0|won't fix|duplicate|good first issue|help wanted"
    "|stat:awaiting response|needs reproduction|Under Investigation|status/close|重复",
    "kind": "bug|type:bug|kind/feature|Feature Request|enhancement :sparkles:|C-bug|type/question 提问|usage",
    "area": "module: cuda|oncall: jit|comp:lite|Windows x64|T2S|performance|module: state_dict|new-model",
}


@pytest.mark.parametrize("role", ROLES)
def test_a_name_tells_its_role(role):
    assert [name for name in ROLES[role].split("|") if role_of(name) != role] == []


def test_kinds_go_by_many_names():
    assert list(map(kind_of, ["Type: Bug 🐛", "enhancement", "type:support"])) == [
        "bug",
        "feature",
        "question",
    ]
