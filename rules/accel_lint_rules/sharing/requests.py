"""Pods that ask for shared GPUs."""

from collections.abc import Callable, Iterator
from functools import partial

from accel_lint import Cluster, Finding, Fix, Known, Level, Place, PodSet, Set, known, rename_resource, rule
from accel_lint.nvidia import (
    PLUGIN_CONFIG,
    SHARED_SUFFIX,
    Setup,
    Share,
    Verdict,
    in_every_setup,
    is_plugin_resource,
    offered_name,
    on_every_node,
    plugin_shares,
)
from accel_lint_rules import FAMILIES

_PLUGIN_DOCS = "https://github.com/NVIDIA/k8s-device-plugin#shared-access-to-gpus"
_GKE_DOCS = "https://cloud.google.com/kubernetes-engine/docs/concepts/timesharing-gpus"
_BOTTLEROCKET_DOCS = "https://bottlerocket.dev/en/os/1.39.x/api/settings/kubelet-device-plugins"

_Found = Verdict[list[tuple[Setup, Share]]]


def _may_be_shared(pods: PodSet, cluster: Cluster) -> bool:
    return cluster.cached(_has_sharing)


def _has_sharing(cluster: Cluster) -> bool:
    """By a plugin's config, or by GKE's label or pool setting, which are the family's words."""
    return bool(plugin_shares(cluster)) or cluster.mentions(*FAMILIES["sharing"].words)


def _shared_so(
    cluster: Cluster, pods: PodSet, resource: str, holds: Callable[[Share], bool], unless_offered: str = ""
) -> _Found | None:
    """Whether every node shares the resource in a way for which `holds` is true."""

    def question(setup: Setup) -> tuple[Setup, Share] | None:
        share = setup.share_of(resource.removesuffix(SHARED_SUFFIX))
        return (setup, share) if share and holds(share) else None

    return on_every_node(cluster, pods, lambda node: in_every_setup(cluster, node, question), resource=unless_offered)


def _evidence(verdict: _Found, setting: Callable[[Share], Place]) -> list[Place]:
    found = [pair for pairs in verdict.faults for pair in pairs]
    labels = (node.label(PLUGIN_CONFIG) for node in verdict.nodes)
    choices = [*(setup.chosen_at for setup, _ in found), *labels]
    chosen = [choice.labelled("config chosen here") for choice in choices if choice is not None]
    return [*(setting(share) for _, share in found), *chosen, *verdict.evidence]


def _limits_to_one(resource: str, share: Share) -> bool:
    return offered_name(share) == resource and known(share.allows_only_one) is True


@rule("sharing/more-than-one", Level.ERROR, _PLUGIN_DOCS, _GKE_DOCS, when=_may_be_shared)
def more_than_one(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A container asks for several shared GPUs where the device plugin allows it one.

    The pod is scheduled, and the node then fails it with UnexpectedAdmissionError. The limit holds with
    `failRequestsGreaterThanOne` (the default for MPS and on Bottlerocket), under GKE's time-sharing, and under GKE's
    MPS on nodes with several GPUs.

    Silent when the config may not apply to the pod's nodes. The fix is unsafe, because the pod may need whole GPUs.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       nodeSelector: {cloud.google.com/gke-gpu-sharing-strategy: time-sharing}
       containers:
         - image: server
           resources:
    -        limits: {nvidia.com/gpu: 2}
    +        limits: {nvidia.com/gpu: 1}
    ```
    """
    for resource in filter(is_plugin_resource, pods.devices):
        for container in pods.containers:
            wanted = container.request(resource)
            if not isinstance(wanted, Known) or wanted.value < 2:
                continue
            if verdict := _shared_so(cluster, pods, resource, partial(_limits_to_one, resource)):
                written = (amounts[resource] for amounts in (container.requests, container.limits))
                yield Finding(
                    f"{pods.owner} asks for {wanted.node.raw} of {resource} in one container, but its nodes share GPUs "
                    f"by {verdict.faults[0][0][1].method} and allow 1: the pod fails with UnexpectedAdmissionError.",
                    at=wanted.labelled("at most 1"),
                    related=_evidence(verdict, lambda share: share.allows_only_one.labelled("sharing set here")),
                    help="Ask for 1, or choose nodes whose GPUs are not shared.",
                    fix=Fix.unsafe(*(Set(amount, 1) for amount in written if amount.present)),
                    level=verdict.level,
                )


def _has_other_name(resource: str, share: Share) -> bool:
    return offered_name(share) not in (None, resource)


@rule("sharing/renamed-resource", Level.ERROR, _PLUGIN_DOCS, _BOTTLEROCKET_DOCS, when=_may_be_shared)
def renamed_resource(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A pod asks for a shared GPU by the name that its nodes do not use.

    With `renameByDefault`, which Bottlerocket turns on unless told otherwise, nodes offer `nvidia.com/gpu.shared` and
    no `nvidia.com/gpu`; without it, the reverse. The pod stays Pending, at times beside a node that was launched for
    it. It is an error when the pod selects the pool or the config, and otherwise a warning.

    Silent when the config may not apply to the pod's nodes, and when a saved node offers the name. No fix is given for
    an autoscaled pool, whose autoscaler may not know the new name.

    ```diff
     # file: config.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata: {name: plugin-configs}
     data:
       sliced: |
         sharing:
           timeSlicing:
             renameByDefault: true
             resources: [{name: nvidia.com/gpu, replicas: 4}]
     # file: pod.yaml
     apiVersion: v1
     kind: Pod
     spec:
       nodeSelector: {nvidia.com/device-plugin.config: sliced}
       containers:
         - image: server
           resources:
    -        limits: {nvidia.com/gpu: 1}
    +        limits: {nvidia.com/gpu.shared: 1}
    ```
    """
    for resource in filter(is_plugin_resource, pods.devices):
        verdict = _shared_so(cluster, pods, resource, partial(_has_other_name, resource), unless_offered=resource)
        if verdict is None:
            continue
        share = verdict.faults[0][0][1]
        right = offered_name(share) or ""
        is_renamed = right.endswith(SHARED_SUFFIX)
        is_autoscaled = is_renamed and any(node.group and node.group.is_provisioned for node in verdict.nodes)
        edits = [edit for container in pods.containers for edit in rename_resource(container, resource, right)]
        advice = f"Ask for {right}{', or turn the renaming off' * is_renamed}."
        yield Finding(
            f"{pods.owner} asks for {resource}, but under {share.method} its nodes offer only {right}: "
            "the pod stays Pending.",
            at=pods.devices[resource].node.key_place.labelled("no node offers this"),
            related=_evidence(verdict, lambda share: share.renames.labelled("name decided here")),
            help="Set rename-by-default (renameByDefault) to false." if is_autoscaled else advice,
            fix=None if is_autoscaled else Fix.unsafe(*edits),
            level=verdict.level
            if verdict.is_tied or pods.selected(PLUGIN_CONFIG)
            else min(verdict.level, Level.WARNING),
        )
