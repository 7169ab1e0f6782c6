"""What Ray is told about a group, in every kind that has groups."""

import json
import shlex

import pytest
import yaml

GPU = {"nvidia.com/gpu": 4}
CORES = {"aws.amazon.com/neuroncore": 2}
DEVICES = {"aws.amazon.com/neuron": 1}
COUNT = "warning ray/count-differs-from-limit"
FROM_ZERO = "warning ray/cannot-scale-from-zero"
MISQUOTED = "error ray/misquoted-resources"
INVALID = "error ray/invalid-resource"


def cluster(limits=GPU, params=(), *, machine=None, gpu=None, autoscales=False, command=(), before=(), **group):
    ray = {"name": "worker", "image": "rayproject/ray", "command": list(command), "resources": {"limits": limits}}
    selector = {"node.kubernetes.io/instance-type": machine} if machine else {}
    selector |= {"nebius.com/gpu-name": gpu} if gpu else {}
    template = {"spec": {"nodeSelector": selector, "containers": [*before, ray]}}
    worker = {"groupName": "work", "rayStartParams": dict(params), "template": template, **group}
    return {"enableInTreeAutoscaling": autoscales, "workerGroupSpecs": [worker]}


def custom(**amounts):
    return {"resources": json.dumps(json.dumps(amounts))}


def write(workspace, spec, kind="RayCluster", api="ray.io/v1"):
    document = {"apiVersion": api, "kind": kind, "metadata": {"name": "ml"}, "spec": spec}
    return workspace.write({"ray.yaml": yaml.safe_dump(document)})


def worker_of(workspace):
    return yaml.safe_load(workspace.read("ray.yaml"))["spec"]["workerGroupSpecs"][0]


CASES = {
    "no GPUs on a GPU worker": (cluster(params={"num-gpus": "0"}), [COUNT]),
    "GPUs in the field": (cluster(resources={"GPU": "2"}), [COUNT]),
    "simulated GPUs": (cluster({"cpu": 1}, {"num-gpus": "2"}), []),
    "shared GPUs": (cluster({"nvidia.com/gpu.shared": 1}, {"num-gpus": "2"}), []),
    "placeholder count": (cluster(params={"num-gpus": "${GPUS}"}), []),
    "placeholder limit": (cluster({"nvidia.com/gpu": "${GPUS}"}, {"num-gpus": "1"}), []),
    "own ray start": (cluster(params={"num-gpus": "1", "resources": "{a"}, command=["ray start --block"]), []),
    "devices on an unknown machine": (cluster(DEVICES, custom(neuron_cores=1)), []),
    "logical cores": (cluster(DEVICES, custom(neuron_cores=4), machine="trn2.3xlarge"), []),
    "physical cores": (cluster(DEVICES, custom(neuron_cores=8), machine="trn2.3xlarge"), []),
    "neither sort of core": (cluster(DEVICES, custom(neuron_cores=2), machine="trn2.3xlarge"), [COUNT]),
    "MIG from zero": (cluster({"nvidia.com/mig-1g.10gb": 1}, autoscales=True), [FROM_ZERO]),
    "devices from zero": (cluster(DEVICES, autoscales=True), [FROM_ZERO]),
    "GPUs from zero": (cluster(autoscales=True), []),
    "one worker is kept": (cluster(CORES, autoscales=True, minReplicas=1), []),
    "asked for by another name": (cluster(CORES, custom(inferentia=1), autoscales=True), []),
    "asked for by a label": (cluster(CORES, autoscales=True, labels={"chip": "inf2"}), []),
    "unescaped quotes": (cluster(params={"resources": '"{"a": 1}"'}), [MISQUOTED]),
    "a Python dict": (cluster(params={"resources": "\"{'a': 1}\""}), [MISQUOTED]),
    "the operator requotes": (cluster(CORES, {"resources": '{"a": 1}'}), []),
    "but not for the autoscaler": (cluster(CORES, {"resources": '{"a": 1}'}, autoscales=True), [MISQUOTED]),
    "nor with nothing to add": (cluster(CORES, {"resources": '{"neuron_cores": 2}'}), [MISQUOTED]),
    "placeholder resources": (cluster(params={"resources": "$RESOURCES"}), []),
    "GPU as a custom resource": (cluster(params=custom(GPU=4)), [INVALID]),
    "a fraction": (cluster(params=custom(a=0.5)), []),
    "a fraction under autoscaling": (cluster(params=custom(a=0.5), autoscales=True), [INVALID]),
    "half a GPU": (cluster(params={"num-gpus": "0.5"}), [INVALID]),
    "a boolean": (cluster(params={"block": True}), ["error ray/param-not-a-string"]),
    "a mapping": (cluster(params={"resources": {"a": 1}}), ["error ray/param-not-a-string"]),
    "X-Ray is not Ray": (cluster(before=[{"name": "xray", "image": "xray"}]), ["warning ray/container-not-first"]),
    "a sidecar owns the GPU": (cluster(before=[{"name": "ray-worker", "image": "app"}]), []),
    "negative bound": (cluster(maxReplicas=-1, replicas=1), ["warning ray/impossible-replica-bounds"]),
    "crossed bounds": (cluster(minReplicas=4, maxReplicas=2, replicas=3), ["warning ray/impossible-replica-bounds"]),
    "autoscaled replicas": (cluster(minReplicas=1, replicas=0, autoscales=True), []),
}


@pytest.mark.parametrize(("spec", "expected"), CASES.values(), ids=CASES)
def test_one_cause_gives_one_finding(workspace, spec, expected):
    assert write(workspace, spec).rules() == expected


WRONG = cluster(params={"num-gpus": "1"})
SUBMITTER = {"spec": {"containers": [{"name": "submit", "image": "rayproject/ray"}]}}


@pytest.mark.parametrize(
    ("kind", "api", "spec"),
    [
        ("RayCluster", "ray.io/v1alpha1", WRONG),
        ("RayJob", "ray.io/v1", {"rayClusterSpec": WRONG, "submitterPodTemplate": SUBMITTER}),
        ("RayService", "ray.io/v1alpha1", {"rayClusterConfig": WRONG}),
        ("RayCronJob", "ray.io/v1", {"jobTemplate": {"rayClusterSpec": WRONG}}),
    ],
)
def test_every_kind_is_read(workspace, kind, api, spec):
    assert write(workspace, spec, kind, api).rules() == [COUNT]


@pytest.mark.parametrize("written", ['{"a": 1, "b": 2}', '"{"a": 1, "b": 2}"', "{'a': 1, 'b': 2}", {"a": 1, "b": 2}])
def test_the_fix_writes_one_shell_word_of_json(workspace, written):
    write(workspace, cluster(params={"resources": written}, autoscales=True)).run("fix")
    (word,) = shlex.split(worker_of(workspace)["rayStartParams"]["resources"])
    assert json.loads(word) == {"a": 1, "b": 2}
    assert workspace.rules() == []


def test_a_count_is_mended_inside_its_quotes(workspace):
    write(workspace, cluster(CORES, custom(a=32, neuron_cores=32))).run("fix", "--unsafe")
    assert worker_of(workspace)["rayStartParams"] == custom(a=32, neuron_cores=2)


def test_a_missing_count_joins_the_resources_field(workspace):
    write(workspace, cluster(CORES, autoscales=True, resources={"CPU": "4"})).run("fix", "--unsafe")
    assert worker_of(workspace)["resources"] == {"CPU": "4", "neuron_cores": "2"}


@pytest.mark.parametrize(
    ("wanted", "options", "is_found"),
    [
        ("A100-80G", {"machine": "p4de.24xlarge"}, True),
        ("A100", {"machine": "p4de.24xlarge"}, False),
        ("A100-80G", {"machine": "p4de.24xlarge", "params": custom(**{"accelerator_type:A100-80G": 1})}, False),
        ("A10", {"machine": "g5.12xlarge"}, False),
        ("our-own", {"machine": "g5.12xlarge"}, False),
        ("H100", {}, False),
        ("H100", {"gpu": "H200"}, True),
        ("H100", {"gpu": "H100"}, False),
        ("H100", {"gpu": "X900"}, False),
    ],
)
def test_accelerator_type(workspace, wanted, options, is_found):
    config = yaml.safe_dump({"applications": [{"args": {"llm_configs": [{"accelerator_type": wanted}]}}]})
    write(workspace, {"serveConfigV2": config, "rayClusterConfig": cluster(**options)}, "RayService")
    assert workspace.rules() == ["warning ray/accelerator-type-not-offered"] * is_found
