"""Settings of libfabric and NCCL that work against a pod's EFAs."""

from collections.abc import Iterator

from accel_lint import EFA, Cluster, Edit, Finding, Fix, Known, Level, PodSet, Remove, Set, known, listed, rule

_VARIABLE_DOCS = "https://github.com/aws/aws-ofi-nccl/blob/master/doc/efa-env-var.md"
_STOCK_HUGE_PAGES = 10256 << 20  # 5,128 pages of 2 MiB
_BENCHMARKS = (
    "all_reduce_perf",
    "all_gather_perf",
    "reduce_scatter_perf",
    "alltoall_perf",
    "sendrecv_perf",
    "nccom-test",
    "osu_",
    "fi_pingpong",
)


def sockets_chosen(pods: PodSet) -> tuple[str, Known[str]] | None:
    """The variable that sends collectives over TCP on purpose."""
    for name, values in (("FI_PROVIDER", ("tcp", "sockets", "^efa")), ("NCCL_NET", ("socket",))):
        value = pods.setting(name)
        if isinstance(value, Known) and value.value.lower().partition(";")[0] in values:
            return name, value
    return None


def _measures_network(pods: PodSet) -> bool:
    return any(c.command.mentions(*_BENCHMARKS) for each in pods.workload.pod_sets for c in each.containers)


def _unset(pods: PodSet, name: str, value: Known[str]) -> list[Edit]:
    """Take a variable out of `env`, if that is where it is set."""
    entries = (container.command.env.get(name) for container in pods.containers)
    return [Remove(entry) for entry in entries if entry is not None and entry["value"] is value.node]


@rule("efa/unused-by-provider", Level.WARNING, _VARIABLE_DOCS)
def unused_by_provider(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A pod holds EFAs, but `FI_PROVIDER` or `NCCL_NET` sends its traffic over TCP.

    The EFAs are idle, and no other pod can have them. The variable is looked for in `env`, in `export` lines and in an
    MPI launcher's `-x` flags. `NCCL_IB_DISABLE` and `NCCL_SOCKET_IFNAME` are harmless. A network benchmark, such as
    `all_reduce_perf`, is run over TCP for comparison, so there it is a note.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       containers:
         - image: trainer
    -      env: [{name: FI_PROVIDER, value: tcp}]
    +      env: [{name: FI_PROVIDER, value: efa}]
           resources: {limits: {vpc.amazonaws.com/efa: 4}}
    ```
    """
    if EFA in pods.devices and (chosen := sockets_chosen(pods)):
        name, value = chosen
        yield Finding(
            f"{pods.owner} holds EFA devices, but {name}={value.value} sends its traffic over TCP: the EFAs are idle.",
            at=value.place,
            related=[pods.devices[EFA].labelled("EFAs held")],
            help="Set it to efa." if name == "FI_PROVIDER" else "Remove it.",
            fix=Fix.unsafe(*([Set(value.node, "efa")] if name == "FI_PROVIDER" else _unset(pods, name, value))),
            level=Level.NOTE if _measures_network(pods) else None,
        )


@rule(
    "efa/device-rdma-unsupported",
    Level.ERROR,
    _VARIABLE_DOCS,
    "https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/efa.html",
)
def device_rdma_unsupported(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """`FI_EFA_USE_DEVICE_RDMA=1` demands RDMA read of an EFA that has none, as on g4dn, g5 and p3dn.

    libfabric aborts every rank at start. Where the EFA has RDMA read, the variable is merely redundant.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       nodeSelector: {node.kubernetes.io/instance-type: g5.48xlarge}
       containers:
         - image: trainer
    -      env: [{name: FI_EFA_USE_DEVICE_RDMA, value: "1"}]
           resources: {limits: {vpc.amazonaws.com/efa: 1}}
    ```
    """
    placement = cluster.placement(pods)
    if EFA in pods.devices and placement.machines and all(m.rdma_read is False for m in placement.machines):
        name = "FI_EFA_USE_DEVICE_RDMA"
        value = pods.setting(name)
        if isinstance(value, Known) and value.value.lower() in ("1", "on", "true", "yes") and not sockets_chosen(pods):
            is_confirmed = all(machine.confirms("rdma_read") for machine in placement.machines)
            yield Finding(
                f"{pods.owner} sets {name}={value.value}, but the EFA of {listed(m.name for m in placement.machines)} "
                "has no RDMA read: libfabric aborts at start.",
                at=value.place,
                related=placement.evidence,
                help="Remove it: libfabric uses RDMA wherever the device has it.",
                fix=Fix.safe(*_unset(pods, name, value) or [Set(value.node, "0")]),
                level=min(placement.level, Level.ERROR if is_confirmed else Level.WARNING),
            )


@rule("efa/rdmav-fork-safe", Level.NOTE, _VARIABLE_DOCS)
def rdmav_fork_safe(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A pod with EFAs sets `RDMAV_FORK_SAFE=1`.

    It can break on new kernels, and the NCCL plugin sets what is needed by itself.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       containers:
         - image: trainer
    -      env: [{name: RDMAV_FORK_SAFE, value: "1"}]
           resources: {limits: {vpc.amazonaws.com/efa: 4}}
    ```
    """
    value = pods.setting("RDMAV_FORK_SAFE") if EFA in pods.devices else None
    if isinstance(value, Known) and value.value == "1":
        yield Finding(
            f"{pods.owner} sets RDMAV_FORK_SAFE=1, which can break EFA on new kernels.",
            at=value.place,
            help="Remove it.",
            fix=Fix.unsafe(*_unset(pods, "RDMAV_FORK_SAFE", value)),
        )


@rule("efa/settings-without-device", Level.NOTE, _VARIABLE_DOCS)
def settings_without_device(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """An accelerator pod has `FI_EFA_*` settings and asks for no EFA.

    The settings do nothing. Either they are left over, or the request is missing.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       containers:
         - image: trainer
           env: [{name: FI_EFA_FORK_SAFE, value: "1"}]
    -      resources: {limits: {nvidia.com/gpu: 8}}
    +      resources: {limits: {nvidia.com/gpu: 8, vpc.amazonaws.com/efa: 4}}
    ```
    """
    if EFA in pods.devices or pods.may_reach_host_devices:
        return
    entries = (entry for container in pods.accelerated_containers for entry in container.node["env"].items)
    first = next((entry["name"] for entry in entries if entry["name"].raw.startswith("FI_EFA_")), None)
    is_reported = first is not None and cluster.spans_nodes(pods) and known(pods.setting("FI_PROVIDER")) == "efa"
    if first is not None and pods.lacks(EFA) and not is_reported:
        yield Finding(
            f"{pods.owner} sets {first.raw} but asks for no EFA device, so the setting does nothing.",
            at=first.place,
            help=f"Ask for {EFA}, or remove the FI_EFA_ settings.",
        )


@rule("efa/hugepages-above-stock-image", Level.NOTE, "https://docs.aws.amazon.com/eks/latest/userguide/node-efa.html")
def hugepages_above_stock_image(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A pod with EFAs asks for more huge pages than the stock EKS image reserves.

    The image has 5,128 pages of 2 MiB. Unless user data reserves more, the pod stays Pending.

    ```diff
     apiVersion: v1
     kind: Pod
     spec:
       containers:
         - image: trainer
           resources:
    -        limits: {vpc.amazonaws.com/efa: 4, memory: 64Gi, hugepages-2Mi: 20Gi}
    +        limits: {vpc.amazonaws.com/efa: 4, memory: 64Gi, hugepages-2Mi: 5120Mi}
    ```
    """
    pages = pods.request("hugepages-2Mi") if EFA in pods.devices else None
    if isinstance(pages, Known) and pages.value > _STOCK_HUGE_PAGES:
        yield Finding(
            f"{pods.owner} asks for {pages.node.raw} of huge pages, but the stock EKS image reserves 10256Mi.",
            at=pages.place,
            help="Ask for 5120Mi, or reserve more in the nodes' user data.",
        )
