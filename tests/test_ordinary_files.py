"""However a project's files are saved and named, they give the same findings, and fixes keep their form."""

import json

import pytest

from compose.compose_samples import GPU, deployment, pod_spec
from support import FORMS

NOTE = "# Größe 😀\n"
ASKING = deployment(f'containers:\n  - image: "é😀"\n    resources:\n      requests:\n        {GPU}: 1\n')
RESERVED = {"CapacityReservationId": "cr-0a1b2c3d", "Tags": [{"Value": "é😀"}], "AvailabilityZone": "us-west-2b"}
PROJECTS = {
    "manifest": {"a.yaml": NOTE + ASKING},
    "JSON": {
        "a.json": json.dumps(
            {
                "apiVersion": "v1",
                "kind": "Pod",
                "spec": {"containers": [{"image": "a", "resources": {"requests": {GPU: 1}}}]},
            },
            indent=2,
        )
    },
    "template": {"a.yaml.tpl": f"{NOTE}{{{{- if .On }}}}\n{ASKING}{{{{- end }}}}\n"},
    "CloudFormation": {
        "a.yaml": f"""{NOTE}Resources:
  Template:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData:
        InstanceType: p4d.24xlarge
        NetworkInterfaces:
          - {{NetworkCardIndex: 0, DeviceIndex: 0, InterfaceType: efa}}
"""
    },
    "facts": {
        "cluster.yaml": """apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
managedNodeGroups:
  - name: gpu
    availabilityZones: [us-west-2a]
    capacityReservation:
      capacityReservationTarget: {capacityReservationID: cr-0a1b2c3d}
""",
        "reservations.json": json.dumps({"CapacityReservations": [RESERVED]}, indent=4, ensure_ascii=False),
    },
    "settings": {
        "accel-lint.toml": f'{NOTE}[variables]\nTYPE = "g5.xlarge"\n',
        "a.yaml": deployment(pod_spec("$TYPE", 2)),
    },
    "dotenv": {".env": f"TYPE=g5.xlarge\n{NOTE}", "a.yaml": deployment(pod_spec("$TYPE", 2))},
    "chart": {
        "Chart.yaml": "name: a\n",
        "values.yaml": f"{NOTE}gpus: 2\n",
        "templates/a.yaml": deployment(pod_spec(gpus="{{ .Values.gpus }}")),
    },
    "overlay": {
        "kustomization.yaml": "resources:\n  - a.yaml\npatches:\n  - patch: |\n      "
        + deployment(pod_spec(gpus=2)).rstrip().replace("\n", "\n      "),
        "a.yaml": deployment(pod_spec()),
    },
}


def found(workspace):
    return [(finding["rule"], finding["message"], finding["location"]) for finding in workspace.findings()]


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_the_way_of_saving_changes_nothing_and_is_kept(workspace, files, form):
    expected = found(workspace.write(files))
    workspace.run("fix", "--unsafe")
    fixed = {name: workspace.read(name) for name in files}
    assert fixed != files

    assert found(workspace.write({name: form(text) for name, text in files.items()})) == expected
    workspace.run("fix", "--unsafe")
    for name, text in fixed.items():
        assert (workspace.root / name).read_bytes() == form(text)


@pytest.mark.parametrize("name", ["a b.yaml", "größe 😀.yaml", "-a.yaml", "a[1]*.yaml", "$(a).yaml", "A.YAML"])
def test_odd_names_are_checked_and_fixed(workspace, name):
    workspace.write({name: ASKING})
    assert [finding["location"]["path"] for finding in workspace.findings(name)] == [name]
    assert workspace.run("fix", name).exit_code == 0
    assert "limits" in workspace.read(name)
