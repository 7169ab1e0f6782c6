"""Taints that keep a pod, or the device plugin, off its nodes."""

from collections.abc import Iterator

from accel_lint import (
    EFA,
    GPU,
    NEURON,
    Append,
    Cluster,
    Finding,
    Fix,
    Level,
    Placement,
    PodSet,
    Taint,
    Untolerated,
    known,
    rule,
    tolerations_in,
)
from accel_lint_rules.node._screens import has_no_node

_TAINT_DOCS = "https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/"
# By a part of the image's name. The EFA plugin's name holds NVIDIA's, so it comes first.
_PLUGINS = {"efa-k8s-device-plugin": EFA, "neuron-device-plugin": NEURON, "nvidia/k8s-device-plugin": GPU}


def _repelled(
    pods: PodSet, group: object, taint: Taint, consequence: str, placement: Placement | None = None
) -> Finding:
    tolerations = pods.spec["tolerations"]
    key, value, effect = known(taint.key), known(taint.value), known(taint.effect)
    match = {"operator": "Equal", "value": value} if value else {"operator": "Exists"}
    is_likely = placement is None or placement.is_likely
    return Finding(
        f"{pods.owner} does not tolerate the taint {taint} of {group}: {consequence}.",
        at=tolerations.place if tolerations.present else pods.spec.place,
        related=[taint.node.labelled("tainted here"), *(placement.evidence if placement else ())],
        help=f"Add a toleration for {key or taint.key.node.raw}.",
        fix=Fix.unsafe(Append(tolerations, {"key": key, **match, "effect": effect})) if key and is_likely else None,
        level=placement.level if placement else None,
    )


@rule("node/untolerated-taint", Level.ERROR, _TAINT_DOCS, when=has_no_node)
def untolerated_taint(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """Every node group that could hold a pod has a taint that the pod does not tolerate.

    The pod stays Pending. It is an error when the pod names its pool, and otherwise a warning.

    Silent on a `NoSchedule` taint named after a resource that the pod requests, as EKS, GKE and AKS add that
    toleration; and when a Kueue flavor, RuntimeClass or runtime may add one.

    ```diff
     # file: cluster.yaml
     apiVersion: eksctl.io/v1alpha5
     kind: ClusterConfig
     metadata: {name: research, region: us-west-2}
     managedNodeGroups:
       - name: gpu
         instanceType: g5.xlarge
         taints: [{key: team, value: vision, effect: NoSchedule}]
     # file: pod.yaml
     apiVersion: v1
     kind: Pod
     spec:
       nodeSelector: {eks.amazonaws.com/nodegroup: gpu}
    +  tolerations: [{key: team, value: vision}]
       containers:
         - image: server
           resources: {limits: {nvidia.com/gpu: 1}}
    ```
    """
    placement = cluster.placement(pods)
    if isinstance(placement.problem, Untolerated) and pods.workload.kind != "DaemonSet":
        yield _repelled(pods, *placement.problem, "the pod stays Pending", placement)


def _served_device(pods: PodSet) -> str | None:
    if pods.workload.kind != "DaemonSet" or pods.is_partial:
        return None
    images = [c.image for c in pods.containers if c.mounts("/var/lib/kubelet/device-plugins")]
    return next((device for part, device in _PLUGINS.items() for image in images if part in image), None)


def _plugins(cluster: Cluster) -> dict[PodSet, str]:
    return {pods: device for pods in cluster.all(PodSet) if (device := _served_device(pods))}


@rule("node/device-plugin-repelled", Level.WARNING, _TAINT_DOCS, "https://github.com/NVIDIA/k8s-device-plugin")
def device_plugin_repelled(pods: PodSet, cluster: Cluster) -> Iterator[Finding]:
    """A device plugin does not tolerate the taint of nodes that have its device.

    The plugin requests no device, so nothing adds the toleration for it. It never runs there, and the nodes advertise
    no accelerator.

    Silent when another copy of the plugin tolerates the taint, or a live node already advertises the device.

    ```diff
     # file: cluster.yaml
     apiVersion: eksctl.io/v1alpha5
     kind: ClusterConfig
     metadata: {name: research, region: us-west-2}
     managedNodeGroups:
       - name: gpu
         instanceType: g5.xlarge
         taints: [{key: team, value: vision, effect: NoSchedule}]
     # file: plugin.yaml
     apiVersion: apps/v1
     kind: DaemonSet
     metadata: {name: nvidia-device-plugin}
     spec:
       template:
         spec:
    +      tolerations: [{operator: Exists}]
           containers:
             - image: nvcr.io/nvidia/k8s-device-plugin:v0.17.0
               volumeMounts: [{name: plugins, mountPath: /var/lib/kubelet/device-plugins}]
    ```
    """
    device = _served_device(pods) if cluster.has("NodeGroup") else None
    if device is None:
        return
    from accel_lint.nodes import NodeGroup, candidates_in, missed_requirement, repelling_taint

    def taint_against(plugin: PodSet, group: NodeGroup) -> Taint | None:
        return repelling_taint(plugin, group, tolerations_in(plugin.spec["tolerations"]))

    def selects(plugin: PodSet, group: NodeGroup) -> bool:
        return any(missed_requirement(cluster, group, term) is None for term in plugin.node_terms)

    copies = [plugin for plugin, served in cluster.cached(_plugins).items() if served == device]
    for group in cluster.joined(NodeGroup, pods.document):
        machines = [node.machine for node in candidates_in(cluster, group)]
        has_device = all(machine is not None and device in machine.devices for machine in machines)
        stated = known(group.offers.get(device))
        is_settled = bool(stated) if group.lists_all_offers else stated == 0  # advertised already, or not attached
        taint = taint_against(pods, group) if machines and has_device and group.hosts_pods and not is_settled else None
        if taint and selects(pods, group) and all(taint_against(c, group) or not selects(c, group) for c in copies):
            yield _repelled(pods, group, taint, f"its nodes advertise no {device}")
