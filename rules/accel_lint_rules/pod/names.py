"""Resource names that no node offers."""

import re
from collections.abc import Iterator
from functools import cache

from accel_lint import (
    DEVICE_NOUNS,
    EFA,
    GPU,
    MIG_PREFIX,
    NEURON,
    NEURON_CORE,
    TPU,
    Cluster,
    Finding,
    Fix,
    Level,
    PodSet,
    are_within,
    has_placeholder,
    letters,
    rename_resource,
    rule,
)

_BY_LAST_PART = {"gpu": GPU, "tpu": TPU, "efa": EFA, "neuron": NEURON, "neuroncore": NEURON_CORE}
_VENDORS = {GPU: ("nvidia",), TPU: ("google",), EFA: ("aws", "amazon"), NEURON: ("aws", "amazon")}
_LONG_NAME = 6  # below this, one letter more is another device: nvidia.com/vgpu, nvidia.com/pgpu


@cache
def meant_by(name: str) -> str | None:
    """The well-known resource that a name is a slip for. Sites invent their own names, so only slips count."""
    if name in DEVICE_NOUNS or name in ("cpu", "memory", "ephemeral-storage") or name.startswith("hugepages-"):
        return None
    if has_placeholder(name):
        return None
    if "mig" in name.lower() and (mig := re.fullmatch(r"nvidia\.com/mig[-._]?(\d)g[-._]?(\d+)g[bi]?", name.lower())):
        right = f"{MIG_PREFIX}{mig[1]}g.{mig[2]}gb"
        return None if name == right else right
    domain, _, last = name.rpartition("/")
    for right in DEVICE_NOUNS:
        if letters(name).removesuffix("s") == letters(right) or _is_slip(domain, last, right):
            return right
    right = _BY_LAST_PART.get(letters(last).removesuffix("s").removeprefix("nvidia"), "")
    vendors = _VENDORS.get(right.removesuffix("core"), ())
    is_vendors = domain.count(".") <= 2 and any(part.startswith(vendors) for part in domain.lower().split("."))
    return right if right and (not domain or is_vendors) else None


def _is_slip(domain: str, last: str, right: str) -> bool:
    right_domain, _, right_last = right.partition("/")
    if last == right_last:
        is_long = len(right_domain) > len("amd.com")
        return domain == right_domain.rpartition(".")[0] or (is_long and are_within(domain, right_domain, 1))
    if domain == right_domain:
        return sorted(last) == sorted(right_last) or (len(right_last) >= _LONG_NAME and are_within(last, right_last, 1))
    return False


def _offered_names(cluster: Cluster) -> set[str]:
    from accel_lint.nodes import NodeGroup

    names = {name for group in cluster.all(NodeGroup) for name in group.offers}
    if cluster.has("GpuSetting"):
        from accel_lint.nvidia import offered_names

        names |= offered_names(cluster)
    return names


@rule("pod/misspelt-resource", Level.ERROR, "https://kubernetes.io/docs/tasks/manage-gpus/scheduling-gpus/")
def misspelt_resource(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A resource name is a slip for a well-known one.

    No node offers it, so the pod stays Pending. A name with no domain, such as `gpu`, is refused outright.

    Silent on names that are not slips (`nvidia.com/gpu.shared`, `nvidia.com/gpumem`, a site's own), and on any name
    that a node or device plugin in the project offers.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       containers:
         - image: server
           resources:
    -        limits: {nvidia.com/gpus: 1}
    +        limits: {nvidia.com/gpu: 1}
    ```
    """
    for container in pods.containers:
        for name in container.resources:
            right = meant_by(name)
            is_bare = "/" not in name
            if right is None or name in cluster.cached(_offered_names):
                continue
            # A kind that we do not know may have its own, shorter names.
            if pods.workload.is_listed if is_bare else container.holds(name):
                written = container.limits if name in container.limits.entries else container.requests
                effect = (
                    "is no valid resource: the API server refuses the pod"
                    if is_bare
                    else "no node offers: the pod stays Pending"
                )
                edits = rename_resource(container, name, right)
                yield Finding(
                    f"{pods.owner} asks for {name}, which {effect}.",
                    at=written[name].key_place,
                    help=f"Write {right}.",
                    fix=Fix.unsafe(*edits) if is_bare else Fix.safe(*edits),
                )
