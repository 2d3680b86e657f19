"""Installs a release of its own in the cluster that KUBECONFIG names, puts it through restarts, upgrades, rotations,
a kill and overload under a stream of applies with failurePolicy: Fail, prints what happened and removes the release.

The release sees only the objects that the soak makes. The cluster must be able to run IMAGE.
"""
