"""Holding EFAs and choosing TCP is a slip in a job, and a comparison in a benchmark."""

import pytest

from support import pod


@pytest.mark.parametrize(("program", "level"), [("/opt/tests/all_reduce_perf", "note"), ("/opt/train.py", "warning")])
def test_tcp_beside_efas(workspace, program, level):
    container = f"command: [{program}]\nenv: [{{name: FI_PROVIDER, value: sockets}}]"
    workspace.write({"pod.yaml": pod("vpc.amazonaws.com/efa: 4", container=container)})
    assert workspace.rules() == [f"{level} efa/unused-by-provider"]
