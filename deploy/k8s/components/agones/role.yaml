# Both belong in the game servers' namespace, which is the config's start.agones.namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: foyer-allocator
  namespace: default
rules:
  - apiGroups: [allocation.agones.dev]
    resources: [gameserverallocations]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: foyer-allocator
  namespace: default
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: foyer-allocator}
subjects:
  - {kind: ServiceAccount, name: foyer-gateway}
