"""A pod that is larger than its nodes."""

from collections.abc import Iterator

from accel_lint import (
    DEVICE_NOUNS,
    EFA,
    GPU,
    TPU,
    Candidate,
    Cluster,
    Finding,
    Fix,
    Known,
    Level,
    Place,
    PodSet,
    Shortage,
    amount_of,
    counted,
    format_amount,
    is_accelerator,
    listed,
    rule,
    set_amount,
)
from accel_lint_rules.node._screens import has_no_node

_KARPENTER_TYPES = "https://karpenter.sh/docs/reference/instance-types/"
_KARPENTER_MEMORY_SHARE = 0.925  # its default `vmMemoryOverheadPercent` is 0.075


def _whole_gpus(shortage: Shortage) -> int | None:
    """The machine's own count, where MIG or sharing makes the node offer another."""
    machine, group = shortage.largest
    whole = machine.devices.get(GPU) if machine and shortage.resource.startswith("nvidia.com/") else None
    is_stated = group is not None and shortage.resource in group.offers
    return whole if shortage.offered and shortage.offered != whole and not is_stated else None


def _dividers(pods: PodSet, cluster: Cluster, node: Candidate) -> list[Place]:
    """Where the node's GPUs are multiplied."""
    from accel_lint.nvidia import GpuNode, setups

    gpu_node = GpuNode(*node, cluster.placement(pods).terms[0], (node.group or pods).document)
    shares = (share for setup in setups(cluster, gpu_node) for share in setup.shares or ())
    return [share.replicas.labelled("each GPU is shared this many ways") for share in shares]


def _shortage(pods: PodSet, cluster: Cluster, shortage: Shortage, advice: str, *, fix: bool) -> Finding:
    placement = cluster.placement(pods)
    resource, wanted, offered, largest, among = shortage
    asked = (
        amount_of(resource, wanted.value) if isinstance(wanted, Known) else f"{DEVICE_NOUNS.get(resource, resource)}s"
    )
    if whole := _whole_gpus(shortage):
        has = f"{largest} offers {offered} by dividing its {counted(whole, 'GPU')}"
    elif len(among) == 1:
        has = f"{largest} has {format_amount(resource, offered) if offered else 'none'}"
    elif offered:
        has = f"the most that its nodes have is {format_amount(resource, offered)}, on {largest}"
    else:
        has = f"{listed(node.machine.name if node.machine else node for node in among)} have none"
    if isinstance(wanted, Known) and wanted.value == offered:
        has += ", of which the node keeps some for itself"
    is_sure = placement.level is Level.ERROR or largest.group is None
    effect = "the pod stays Pending" if is_sure else "the pod stays Pending unless other nodes are kept elsewhere"
    can_fix = fix and isinstance(wanted, Known) and placement.is_likely
    return Finding(
        f"{pods.owner} asks for {asked}, but {has}: {effect}.",
        at=wanted.labelled("no node can satisfy this"),
        related=[*placement.evidence, *(_dividers(pods, cluster, largest) if whole else ())],
        help=advice,
        fix=Fix.unsafe(*set_amount(pods, resource, int(offered))) if can_fix else None,
        level=placement.level,
    )


@rule(
    "node/too-few-devices",
    Level.ERROR,
    _KARPENTER_TYPES,
    "https://kubernetes.io/docs/tasks/manage-gpus/scheduling-gpus/",
    when=has_no_node,
)
def too_few_devices(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A pod asks for more accelerators than any node that it may use has, or for a kind that they lack.

    The scheduler finds no node, so the pod stays Pending. It is an error when the pod's selectors name the machine or
    the pool, and a warning when the verdict rests on the node groups that the project declares.

    Silent when a machine is not in the catalog, when MIG or sharing may multiply the GPUs, and when no declared group
    has that accelerator at all. The fix is unsafe, because the machine may be the mistake instead.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       nodeSelector: {node.kubernetes.io/instance-type: g5.12xlarge}
       containers:
         - image: trainer
           resources:
    -        limits: {nvidia.com/gpu: 8}
    +        limits: {nvidia.com/gpu: 4}
    ```
    """
    placement = cluster.placement(pods)
    match placement.problem:
        case Shortage(resource=resource, offered=offered) if resource == TPU and offered:
            return  # the TPU rules know how many chips a pod must take
        case Shortage(resource=resource, offered=offered, largest=largest) if "/" in resource and resource != EFA:
            other = next(filter(is_accelerator, largest.machine.devices if largest.machine else ()), None)
            if offered:
                advice = f"Ask for {offered}, or choose a machine with more."
            else:
                advice = f"Ask for {other} instead, or choose another machine." if other else "Choose another machine."
            yield _shortage(pods, cluster, placement.problem, advice, fix=offered > 0)


@rule(
    "efa/exceeds-instance",
    Level.ERROR,
    "https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/efa.html",
    when=has_no_node,
)
def exceeds_instance(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A pod asks for more EFA devices than any node that it may run on has.

    The scheduler finds no node for it, so the pod stays Pending while the rest of its job may hold their GPUs. A node
    has the EFAs that its launch template attaches, at most those of its instance type.

    Silent when the count or any candidate instance type is unknown. The fix is unsafe, because the instance type may
    be the mistake instead.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       nodeSelector: {node.kubernetes.io/instance-type: p5en.48xlarge}
       containers:
         - image: trainer
           resources:
    -        limits: {nvidia.com/gpu: 8, vpc.amazonaws.com/efa: 32}
    +        limits: {nvidia.com/gpu: 8, vpc.amazonaws.com/efa: 16}
    ```
    """
    placement = cluster.placement(pods)
    match placement.problem:
        case Shortage(resource=resource, offered=offered, largest=(machine, group)) if resource == EFA:
            could_attach = group is not None and machine is not None and machine.efa > offered
            other_way = f"attach more to the {group}" if could_attach else "choose an instance type with more"
            advice = f"Ask for {offered}, or {other_way}." if offered else f"Remove the request, or {other_way}."
            yield _shortage(pods, cluster, placement.problem, advice, fix=True)


@rule(
    "node/too-little-compute",
    Level.ERROR,
    "https://kubernetes.io/docs/tasks/administer-cluster/reserve-compute-resources/",
    _KARPENTER_TYPES,
)
def too_little_compute(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A pod requests all the cpu or memory that its machine is sold with, or more.

    A node keeps some of both for itself, so the pod stays Pending. On a Karpenter pool, memory above Karpenter's
    estimate (7.5% below the nominal size) is a warning: it launches no node until it has seen a real one.

    Silent when only the limit is high and a lower request is set.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       nodeSelector: {node.kubernetes.io/instance-type: p5.48xlarge}
       containers:
         - image: trainer
           resources:
    -        limits: {nvidia.com/gpu: 8, memory: 2048Gi}
    +        limits: {nvidia.com/gpu: 8, memory: 1800Gi}
    ```
    """
    placement = cluster.placement(pods)
    match placement.problem:
        case Shortage(resource="cpu" | "memory"):
            advice = "Request less than the machine's size: a node keeps some for itself."
            yield _shortage(pods, cluster, placement.problem, advice, fix=False)
        case None if placement.groups and all(group.tool == "Karpenter" for group in placement.groups):
            wanted = pods.request("memory")
            largest = max(placement.machines, key=lambda machine: machine.memory_mib or 0, default=None)
            if isinstance(wanted, Known) and largest and largest.cloud == "aws" and largest.memory_mib:
                estimate = int(largest.memory_mib * _KARPENTER_MEMORY_SHARE)
                if wanted.value > estimate << 20:
                    yield Finding(
                        f"{pods.owner} asks for {amount_of('memory', wanted.value)}, but Karpenter expects less than "
                        f"{estimate}Mi on {largest.name}: it launches no node.",
                        at=wanted.place,
                        related=placement.evidence,
                        help="Request less memory.",
                        level=Level.WARNING,
                    )
