"""Ranks of one job that EFA cannot connect."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from accel_lint import (
    EFA,
    HOSTNAME,
    ZONE,
    ZONE_ID,
    Cluster,
    Finding,
    Fix,
    Level,
    Node,
    Place,
    PodSet,
    Requirement,
    Set,
    Workload,
    listed,
    names_one_zone,
    rule,
)

if TYPE_CHECKING:
    from accel_lint.nodes import NodeGroup

_EFA_DOCS = "https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/efa.html#efa-limits"
_ZONE_KEYS = (ZONE, ZONE_ID, "failure-domain.beta.kubernetes.io/zone")
_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_ISOLATED_FAMILIES = ("p4d", "p4de", "dl1")
_PIN = "Select one zone, or add required pod affinity on topology.kubernetes.io/zone."


def _ranks(workload: Workload, cluster: Cluster) -> list[PodSet]:
    return [pods for pods in workload.pod_sets if EFA in pods.devices and cluster.spans_nodes(pods)]


def _selects_own_pods(pods: PodSet, term: Node) -> bool:
    """Whether a spread or anti-affinity term counts the job's own pods."""
    labels, selector = pods.metadata["labels"], term["labelSelector"]
    given = (pods.workload.name, pods.name.lower())  # controllers label pods with their workload's name and their role

    def has(key: str, values: Sequence[Node]) -> bool:
        return any(value.raw and value.raw in (labels[key].raw, *given) for value in values)

    def meets(expression: Node) -> bool:
        key, operator = expression["key"].raw, expression["operator"].raw
        return (
            labels[key].present if operator == "Exists" else operator == "In" and has(key, expression["values"].items)
        )

    has_labels = all(has(key, [value]) for key, value in selector["matchLabels"].entries.items())
    return selector.present and not selector.open and has_labels and all(map(meets, selector["matchExpressions"].items))


def _pushed_apart(pods: PodSet) -> Iterator[tuple[Node, str, Level]]:
    anti = pods.spec["affinity"]["podAntiAffinity"]
    preferred = [item["podAffinityTerm"] for item in anti["preferredDuringSchedulingIgnoredDuringExecution"].items]
    for terms, what, level in (
        (anti[_REQUIRED].items, "required anti-affinity", Level.ERROR),
        (preferred, "anti-affinity", Level.WARNING),
        (pods.spec["topologySpreadConstraints"].items, "a spread constraint", Level.WARNING),
    ):
        for term in terms:
            if term["topologyKey"].raw in _ZONE_KEYS and _selects_own_pods(pods, term):
                yield term["topologyKey"], what, level


def _spreads_over_hosts(pods: PodSet) -> bool:
    """The API server refuses two spread constraints on one key."""
    return any(term["topologyKey"].raw == HOSTNAME for term in pods.spec["topologySpreadConstraints"].items)


def _zones(requirements: Sequence[Requirement], label: str) -> dict[str, Place] | None:
    """The zones that requirements leave, each with where it is named. None if they do not list any."""
    on_label = [requirement for requirement in requirements if requirement.label == label]
    listing = next((requirement for requirement in on_label if requirement.choices), None)
    if listing is None or any(requirement.operator == "In" and not requirement.choices for requirement in on_label):
        return None
    kept = (zone for zone in listing.choices or () if all(r.matches(zone) is not False for r in on_label))
    return dict.fromkeys(kept, listing.node.place)


def _reachable(pods: PodSet, cluster: Cluster, label: str) -> dict[str, Place]:
    """The zones that the pods are known to reach, by one sort of handle."""
    placement = cluster.placement(pods)
    reached: dict[str, Place] = {}
    for term in placement.terms:
        groups: Sequence[NodeGroup | None] = placement.groups
        if not groups or (len(groups) > 1 and any(r.operator == "In" and not r.choices for r in term)):
            groups = [None]  # a placeholder may pick any one of them
        for group in groups:
            requirements = [*term, *(group.requirements if group else ())]
            zones = _zones(requirements, label) or {}
            # A reservation or placement group holds a pool to one zone, whatever its subnets allow.
            is_held = group is not None and (bool(group.reservations) or group.placement_group is not None)
            if len(zones) == 1 or not (is_held or names_one_zone(requirements)):
                reached |= zones
    barren = _without_the_type(pods, cluster)
    return {zone: place for zone, place in reached.items() if zone not in barren}


def _without_the_type(pods: PodSet, cluster: Cluster) -> set[str | None]:
    """The names and ids of the groups' zones that offer none of the pods' machines."""
    placement = cluster.placement(pods)
    if not cluster.has("Offering") or not placement.machines:
        return set()
    from accel_lint.nodes import lacks_type

    zones = [zone for group in placement.groups for zone in group.zones]
    barren = (z for z in zones if all(lacks_type(cluster, m.name, z, pods.document) for m in placement.machines))
    return {handle for zone in barren for handle in (zone.name, zone.id)}


@rule("efa/job-spans-zones", Level.WARNING, _EFA_DOCS)
def job_spans_zones(workload: Workload, cluster: Cluster) -> Iterator[Finding]:
    """The ranks of one EFA job can land in different zones.

    EFA traffic cannot cross a zone, so the collectives hang, on some runs only. The cause is a spread constraint,
    anti-affinity (an error if required), an affinity that allows several zones, or the pools that can serve the job.

    Silent when no zone is mentioned anywhere, when one zone is selected, when all the pools are in one or only one
    offers the type, when a placeholder picks among the pools, and when pod affinity or a Kueue topology request keeps
    the ranks together.

    ```diff
     apiVersion: kubeflow.org/v1
     kind: PyTorchJob
     spec:
       pytorchReplicaSpecs:
         Worker:
           replicas: 4
           template:
             spec:
               affinity:
                 nodeAffinity:
                   requiredDuringSchedulingIgnoredDuringExecution:
                     nodeSelectorTerms:
                       - matchExpressions:
                           - key: topology.kubernetes.io/zone
                             operator: In
    -                        values: [us-west-2a, us-west-2b]
    +                        values: [us-west-2a]
               containers:
                 - image: trainer
                   resources: {limits: {nvidia.com/gpu: 1, vpc.amazonaws.com/efa: 1}}
    ```
    """
    ranks = _ranks(workload, cluster)
    if not ranks or any(pods.is_kept_together for pods in ranks):
        return
    by_handle = [{z: at for p in ranks for z, at in _reachable(p, cluster, label).items()} for label in (ZONE, ZONE_ID)]
    zones = max(by_handle, key=len)
    is_pinned = len(zones) == 1 or all(names_one_zone(term) for pods in ranks for term in cluster.placement(pods).terms)
    for at, what, level in (cause for pods in ranks for cause in _pushed_apart(pods)):
        if not is_pinned:
            yield Finding(
                f"{workload} has {what} that puts its ranks in different zones, which EFA cannot cross: "
                "the collectives hang.",
                at=at.place,
                help=f"Spread over {HOSTNAME} instead, and keep the job in one zone.",
                fix=None if any(map(_spreads_over_hosts, ranks)) else Fix.unsafe(Set(at, HOSTNAME)),
                level=level,
            )
            return
    groups = {group for pods in ranks for group in cluster.placement(pods).groups}
    is_the_groups_fault = len(groups) == 1 and not any(group.is_provisioned for group in groups)
    if len(zones) > 1 and not is_the_groups_fault:
        places = list(dict.fromkeys(zones.values()))
        yield Finding(
            f"The ranks of {workload} can land in {listed(sorted(zones))}, and EFA cannot cross a zone: "
            "the collectives hang when they do.",
            at=ranks[0].devices[EFA].place if groups else places[0],
            related=[place.labelled("zones allowed here") for place in places],
            help=_PIN,
        )


def _may_keep_to_one_type(pods: PodSet) -> bool:
    """Affinity for a zone does not: a zone has many types."""
    keys = [term["topologyKey"].raw for term in pods.spec["affinity"]["podAffinity"][_REQUIRED].items]
    return pods.is_kept_together and not (keys and all(key in _ZONE_KEYS for key in keys))


@rule("efa/mixed-instance-types", Level.WARNING, _EFA_DOCS)
def mixed_instance_types(workload: Workload, cluster: Cluster) -> Iterator[Finding]:
    """An EFA job's selectors list p4d, p4de or dl1 beside other instance types.

    Those types exchange no EFA traffic with any other, so a job that gets both hangs.

    ```diff
     apiVersion: kubeflow.org/v1
     kind: PyTorchJob
     spec:
       pytorchReplicaSpecs:
         Worker:
           replicas: 4
           template:
             spec:
               affinity:
                 nodeAffinity:
                   requiredDuringSchedulingIgnoredDuringExecution:
                     nodeSelectorTerms:
                       - matchExpressions:
                           - key: node.kubernetes.io/instance-type
                             operator: In
    -                        values: [p4d.24xlarge, g6e.48xlarge]
    +                        values: [p4d.24xlarge]
               containers:
                 - image: trainer
                   resources: {limits: {nvidia.com/gpu: 1, vpc.amazonaws.com/efa: 4}}
    ```
    """
    ranks = _ranks(workload, cluster)
    placements = [cluster.placement(pods) for pods in ranks]
    names = sorted({m.name for placement in placements if placement.level is Level.ERROR for m in placement.machines})
    isolated = [name for name in names if name.partition(".")[0] in _ISOLATED_FAMILIES]
    others = [name for name in names if name not in isolated]
    if isolated and others and not any(map(_may_keep_to_one_type, ranks)):
        at, *related = [place for placement in placements for place in placement.evidence]
        yield Finding(
            f"The ranks of {workload} can land on {listed(isolated)} and on {listed(others)}, "
            "which exchange no EFA traffic: the collectives hang when they do.",
            at=at,
            related=related,
            help="Select one instance type.",
        )
