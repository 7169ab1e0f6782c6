"""Chips in a pod and pods in a slice."""

from collections.abc import Iterator

from accel_lint import TPU, Cluster, Finding, Fix, Level, PodSet, Set, amount_of, counted, listed, rule
from accel_lint.tpu import WrongChips, WrongPodCount, WrongRayHosts, chips_in, slice_fault
from accel_lint_rules.tpu._evidence import HOW_TO_DOCS, PLAN_DOCS, has_slice_fault, slice_evidence

_MULTISLICE_DOCS = "https://cloud.google.com/kubernetes-engine/docs/how-to/tpu-multislice"
_RAY_WEBHOOK = "https://github.com/ai-on-gke/kuberay-tpu-webhook"


def _whole_host(pods: PodSet, fault: WrongChips, sizes: list[int]) -> Fix | None:
    """Where a topology has two sizes of host, the number of pods picks one."""
    if len(sizes) > 1 and fault.topology is not None:
        sizes = [size for size in sizes if size * pods.gang == chips_in(fault.topology.value)]
    holders = pods.accelerated_containers
    if len(sizes) != 1 or len(holders) != 1:
        return None
    written = (amounts[TPU] for amounts in (holders[0].requests, holders[0].limits))
    return Fix.unsafe(*(Set(node, sizes[0]) for node in written if node.present and node.raw != str(sizes[0])))


@rule("tpu/chips-differ-from-host", Level.ERROR, PLAN_DOCS, HOW_TO_DOCS, when=has_slice_fault)
def chips_differ_from_host(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A pod asks for more or fewer TPU chips than one host of its slice has.

    A pod takes all the chips of one host, and no more. The usual slips are to ask for the whole slice, or to count
    cores, of which a v4, v5p or 7x chip has two.

    The containers of a pod add up. A `2x4` slice of v5e or v6e is one host of 8 or two of 4, and both are right.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       nodeSelector:
         cloud.google.com/gke-tpu-accelerator: tpu-v5p-slice
         cloud.google.com/gke-tpu-topology: 2x2x1
       containers:
         - image: trainer
           resources:
    -        limits: {google.com/tpu: 8}
    +        limits: {google.com/tpu: 4}
    ```
    """
    fault = slice_fault(cluster, pods)
    if not isinstance(fault, WrongChips):
        return
    sizes = sorted({row.chips_per_host for row in fault.hosts})
    types = {row.machine_type for row in fault.hosts}
    host = f"a {types.pop()} host" if len(types) == 1 else f"a {listed((r.generation for r in fault.hosts), 'or')} host"
    in_all = " over all its containers" if len(pods.accelerated_containers) > 1 else ""
    yield Finding(
        f"{pods.owner} asks for {amount_of(TPU, fault.chips.value)}{in_all}, but {host} has {listed(sizes, 'or')} "
        "and a pod must take them all: it never starts.",
        at=fault.chips.labelled("not one whole host"),
        related=slice_evidence(cluster, pods),
        help=f"Ask for {listed(sizes, 'or')}{in_all}, with one pod for each host of the slice.",
        fix=_whole_host(pods, fault, sizes),
        level=fault.level,
    )


@rule("tpu/pods-differ-from-hosts", Level.WARNING, PLAN_DOCS, _MULTISLICE_DOCS, when=has_slice_fault)
def pods_differ_from_hosts(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A workload does not run one pod on each host of its multi-host TPU slice.

    The TPU runtime waits for every host, so with too few pods the job never starts; pods beyond the slice stay Pending.
    This counts a Job's `parallelism` and `completions`, a LeaderWorkerSet's `size` or `subGroupSize`, and the replicas
    of other kinds. A JobSet's `replicas` counts slices.

    Silent when the pods fill whole slices between them and no `exclusive-topology` annotation keeps them to one, with
    a sub-slice annotation, when variables such as `TPU_WORKER_HOSTNAMES` override discovery, and on the image of a
    network tool such as neper or iperf.

    ```diff
     apiVersion: batch/v1
     kind: Job
     spec:
       completionMode: Indexed
       completions: 4
    -  parallelism: 2
    +  parallelism: 4
       template:
         spec:
           nodeSelector:
             cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
             cloud.google.com/gke-tpu-topology: 4x4
           containers:
             - image: trainer
               resources:
                 limits: {google.com/tpu: 4}
    ```
    """
    fault = slice_fault(cluster, pods)
    if not isinstance(fault, WrongPodCount):
        return
    (_, first), *others = fault.fields
    outcome = "the job waits for ever for the rest" if fault.pods < fault.hosts else "the extra ones never join a slice"
    names = listed(name for name, _ in fault.fields)
    yield Finding(
        f"{pods.owner} runs {counted(fault.pods, 'TPU pod')}, but a {fault.topology.value} slice has "
        f"{fault.hosts} hosts: {outcome}.",
        at=first.labelled("not one pod a host" if first.present else f"{names} is 1 by default"),
        related=[*(node.labelled(name) for name, node in others), *slice_evidence(cluster, pods)],
        help=f"Set {names} to {fault.right}." if fault.right else f"Make the TPU pods add up to {fault.hosts}.",
        fix=Fix.unsafe(*(Set(node, fault.right) for _, node in fault.fields)) if fault.right else None,
    )


@rule("tpu/ray-hosts-differ-from-slice", Level.ERROR, _RAY_WEBHOOK, PLAN_DOCS, when=has_slice_fault)
def ray_hosts_differ_from_slice(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A Ray worker group's `numOfHosts` is not the number of hosts in its TPU slice.

    One replica is one slice, and `numOfHosts`, which is 1 by default, gives its pods. It must be the chips of the
    topology divided by those of a pod, or GKE's TPU webhook refuses the cluster.

    Silent on any number of `replicas`, and on `ray.io/v1alpha1`, which has no such field.

    ```diff
     apiVersion: ray.io/v1
     kind: RayCluster
     spec:
       workerGroupSpecs:
         - groupName: tpu
    +      numOfHosts: 4
           template:
             spec:
               nodeSelector:
                 cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
                 cloud.google.com/gke-tpu-topology: 4x4
               containers:
                 - image: rayproject/ray
                   resources:
                     limits: {google.com/tpu: 4}
    ```
    """
    match slice_fault(cluster, pods):
        case WrongRayHosts(topology, hosts, written):
            is_written = written.node.present
            yield Finding(
                f"{pods.owner} has numOfHosts {written.value}{'' if is_written else ' by default'}, but a "
                f"{topology.value} slice has {counted(hosts, 'host')}: the TPU webhook refuses the cluster.",
                at=written.labelled("not the slice's hosts" if is_written else "no numOfHosts"),
                related=[pods.devices[TPU].labelled("chips in a pod"), *slice_evidence(cluster, pods)],
                help=f"Set numOfHosts to {hosts}; replicas counts whole slices.",
                fix=Fix.unsafe(Set(written.node, hosts)),
            )
