"""Selectors that no node satisfies."""

from collections.abc import Iterator

from accel_lint import (
    GKE_TPU,
    GKE_TPU_TOPOLOGY,
    INSTANCE_TYPE,
    Cluster,
    Contradiction,
    Finding,
    Fix,
    Known,
    Level,
    PodSet,
    Requirement,
    Set,
    Unmatched,
    listed,
    rule,
)
from accel_lint_rules.node._screens import has_no_node

_ASSIGN_DOCS = "https://kubernetes.io/docs/concepts/scheduling-eviction/assign-pod-node/"
_HYPERPOD_LABELS = ("node-health-status", "deep-health-check-status", "compute-type", "instance-group-name")
_PLAIN_EKS_LABELS = ("eks.amazonaws.com/nodegroup", "alpha.eksctl.io/nodegroup-name")


@rule("node/contradictory-selectors", Level.ERROR, _ASSIGN_DOCS, when=has_no_node)
def contradictory_selectors(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """No node can satisfy a pod's `nodeSelector` and required affinity together.

    One label has values that exclude each other, or an instance type disagrees with a GPU name, family or
    architecture. The pod stays Pending.

    Silent when any one of `nodeSelectorTerms` works, and on spellings that the catalog does not list.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       nodeSelector:
         node.kubernetes.io/instance-type: g6.2xlarge
    -    karpenter.k8s.aws/instance-gpu-name: a10g
    +    karpenter.k8s.aws/instance-gpu-name: l4
       containers:
         - image: server
    ```
    """
    placement = cluster.placement(pods)
    if isinstance(placement.problem, Contradiction):
        *others, last = placement.problem.requirements
        yield Finding(
            f"{pods.owner} selects {listed([*others, last])}, which no node has together: the pod stays Pending.",
            at=last.node.place,
            related=[*(other.node.labelled("conflicts with this") for other in others), *placement.evidence],
            help="Drop or correct one of them.",
        )


@rule("node/no-matching-group", Level.WARNING, _ASSIGN_DOCS, when=has_no_node)
def no_matching_group(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A pod selects a machine or label that none of its cluster's node groups has.

    The pod stays Pending, unless a group is kept elsewhere. With `--complete`, or when the pod also names its pool,
    this is an error; where some nodes are declared in Terraform or scripts, a note. So is a machine missing from
    CloudFormation stacks, in another folder, that only add nodes to a cluster made elsewhere.

    A label of your own is reported only if a group has its near twin, and a machine only if some group has the pod's
    kind of accelerator. Neither is when the groups are known to lack that accelerator.

    ```diff
     # file: cluster.yaml
     apiVersion: eksctl.io/v1alpha5
     kind: ClusterConfig
     metadata: {name: research, region: us-west-2}
     managedNodeGroups:
       - {name: gpu, instanceType: g5.xlarge, labels: {team: vision}}
     # file: pod.yaml
     apiVersion: v1
     kind: Pod
     spec:
    -  nodeSelector: {team: vison}
    +  nodeSelector: {team: vision}
       containers:
         - image: server
           resources: {limits: {nvidia.com/gpu: 1}}
    ```
    """
    placement = cluster.placement(pods)
    if not isinstance(placement.problem, Unmatched) or pods.workload.kind == "DaemonSet":
        return
    requirement, groups, twin = placement.problem
    if _misspelt_types(pods) or (requirement.key in (GKE_TPU, GKE_TPU_TOPOLOGY) and _is_no_tpu(pods, cluster)):
        return
    nowhere = f"{groups[0]} does not have" if len(groups) == 1 else f"none of {listed(g.name for g in groups)} has"
    is_value_slip = (
        twin is not None and twin.key == requirement.key and len(twin.values) == len(requirement.values) == 1
    )
    can_fix = is_value_slip and placement.is_likely
    unless = "" if placement.is_likely else " unless other nodes are kept elsewhere"
    yield Finding(
        f"{pods.owner} selects {requirement}, which {nowhere}: the pod stays Pending{unless}.",
        at=requirement.node.place,
        related=[twin.node.labelled("the nearest label")] if twin else placement.evidence,
        help=f"Select {twin}." if twin else "Select what the nodes have, or add a node group.",
        fix=Fix.unsafe(Set(requirement.node, twin.values[0].node)) if twin and can_fix else None,
        level=placement.level,
    )


def _is_no_tpu(pods: PodSet, cluster: Cluster) -> bool:
    """Whether the TPU rules report that no such slice exists anywhere."""
    from accel_lint.tpu import NoSuchTopology, WrongLabel, slice_fault

    fault = slice_fault(cluster, pods)
    return isinstance(fault, NoSuchTopology) or (isinstance(fault, WrongLabel) and bool(fault.meant))


def _misspelt_types(pods: PodSet) -> tuple[list[Known[str]], Requirement] | None:
    """The instance types whose `ml.` prefix goes against the sort of node that another label selects."""
    values = [
        value for requirement in pods.selected(INSTANCE_TYPE) if requirement.choices for value in requirement.values
    ]
    types = [value for value in values if isinstance(value, Known) and "." in value.value]
    prefixed = {value.value.startswith("ml.") for value in types}
    if len(prefixed) != 1:
        return None
    labels = _PLAIN_EKS_LABELS if True in prefixed else [f"sagemaker.amazonaws.com/{name}" for name in _HYPERPOD_LABELS]
    marks = [mark for label in labels for mark in pods.selected(label) if mark.operator in ("In", "Exists")]
    return (types, marks[0]) if marks else None


@rule("node/wrong-ml-prefix", Level.ERROR, "https://github.com/aws/sagemaker-hyperpod-cli")
def wrong_ml_prefix(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """An instance type lacks `ml.` beside a HyperPod label, or has it beside an EKS node group's.

    HyperPod nodes are labelled `ml.p5.48xlarge` and EC2 nodes `p5.48xlarge`, so no node matches.

    Silent when both spellings are listed, and without such a label: the kind of the workload is no proof.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       nodeSelector:
         sagemaker.amazonaws.com/node-health-status: Schedulable
    -    node.kubernetes.io/instance-type: p5.48xlarge
    +    node.kubernetes.io/instance-type: ml.p5.48xlarge
       containers:
         - image: trainer
    ```
    """
    if found := _misspelt_types(pods):
        types, mark = found
        right = [t.value.removeprefix("ml.") if t.value.startswith("ml.") else f"ml.{t.value}" for t in types]
        nodes = "HyperPod" if right[0].startswith("ml.") else "EKS"
        yield Finding(
            f"{pods.owner} selects {nodes} nodes and {types[0].value}, but they are labelled {right[0]}: "
            "the pod stays Pending.",
            at=types[0].place,
            related=[mark.node.labelled(f"selects {nodes} nodes")],
            help=f"Write {listed(right)}.",
            fix=Fix.safe(*(Set(wrong.node, name) for wrong, name in zip(types, right, strict=True))),
        )
