"""Amounts of extended resources and huge pages that the API server refuses."""

from collections.abc import Iterator

from accel_lint import (
    Cluster,
    Finding,
    Fix,
    Known,
    Level,
    PodSet,
    Set,
    quantity,
    rule,
)
from accel_lint.pods import refused_amounts
from accel_lint_rules.pod._screens import has_refused_amounts
from accel_lint_rules.pod.names import meant_by

_RESOURCE_DOCS = "https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/#extended-resources"
_GPU_DOCS = "https://kubernetes.io/docs/tasks/manage-gpus/scheduling-gpus/"
_AUTOPILOT_DOCS = "https://cloud.google.com/kubernetes-engine/docs/concepts/autopilot-resource-requests"


@rule("pod/request-differs-from-limit", Level.ERROR, _RESOURCE_DOCS, _GPU_DOCS, when=has_refused_amounts)
def request_differs_from_limit(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """The request for a GPU, EFA, other extended resource or huge pages differs from its limit.

    These cannot be overcommitted, so the API server refuses the pod. A custom resource is accepted and then makes no
    pods, which is easier to miss.

    Silent when either side is a placeholder. The fix sets the request to the limit; it is unsafe, because the limit
    may be the mistake instead.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       containers:
         - image: trainer
           resources:
    -        requests: {nvidia.com/gpu: 1}
    +        requests: {nvidia.com/gpu: 2}
             limits: {nvidia.com/gpu: 2}
    ```
    """
    for refused in refused_amounts(cluster, pods, "unequal"):
        request, limit = refused.node, refused.container.limits[refused.resource]
        at, other = request.labelled("request"), limit.labelled("limit")
        if other.source is not at.source is pods.document.source:  # a patch or values file set the limit
            at, other = other, at
        yield Finding(
            f"{pods.owner} {refused.problem}: the API server refuses the pod.",
            at=at,
            related=[other],
            help="Make them equal, or leave the request out.",
            fix=Fix.unsafe(Set(request, limit)),
        )


@rule("pod/request-without-limit", Level.ERROR, _GPU_DOCS, _RESOURCE_DOCS, _AUTOPILOT_DOCS, when=has_refused_amounts)
def request_without_limit(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A GPU, EFA, other extended resource or huge pages have a request and no limit.

    Kubernetes fills in a request from a limit but never the reverse, and refuses the pod.

    Silent when a runtime, patch or LimitRange may give the limit, and on a request of 0. GKE Autopilot gives it too, so
    this is a note on a pod that selects a GKE accelerator, unless a node pool, privilege or `hostNetwork` shows that
    the cluster is a Standard one.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       containers:
         - image: trainer
           resources:
             requests: {nvidia.com/gpu: 1}
    +        limits: {nvidia.com/gpu: 1}
    ```
    """
    for refused in refused_amounts(cluster, pods, "no limit"):
        name, request, limits = refused.resource, refused.node, refused.container.limits
        if not meant_by(name) and not any(meant_by(other) == name for other in limits.entries):
            unless = " anywhere but on GKE Autopilot" if refused.may_be_mended else ""
            yield Finding(
                f"{pods.owner} {refused.problem}: the API server refuses the pod{unless}.",
                at=request.key_place.labelled("needs an equal limit"),
                help=f"Add `{name}: {request.site.raw}` under limits.",
                fix=(Fix.unsafe if refused.may_be_mended else Fix.safe)(Set(limits[name], request)),
                level=Level.NOTE if refused.may_be_mended else None,
            )


@rule("pod/fractional-device", Level.ERROR, _RESOURCE_DOCS, when=has_refused_amounts)
def fractional_device(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A pod asks for a fraction of a GPU or other extended resource.

    Extended resources are whole numbers, so the API server refuses the pod. GPUs are shared by MIG or time-slicing,
    under which a pod still asks for 1.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       containers:
         - image: server
           resources:
    -        limits: {nvidia.com/gpu: 0.5}
    +        limits: {nvidia.com/gpu: 1}
    ```
    """
    for refused in refused_amounts(cluster, pods, "fraction"):
        container, name = refused.container, refused.resource
        amounts = map(quantity, (container.limits[name], container.requests[name]))
        fractions = [amount for amount in amounts if isinstance(amount, Known) and amount.value.denominator != 1]
        yield Finding(
            f"{pods.owner} {refused.problem}: the API server refuses the pod.",
            at=refused.node.labelled("not a whole number"),
            help="Ask for a whole number. To share a GPU, use MIG or time-slicing.",
            fix=Fix.unsafe(*(Set(amount.node, -(-amount.value // 1)) for amount in fractions)),
        )
