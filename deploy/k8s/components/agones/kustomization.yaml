# Lets gateways allocate Agones game servers in their own cluster.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources: [role.yaml]

patches:
  - target: {kind: Deployment, name: foyer-gateway}
    patch: |-
      - {op: replace, path: /spec/template/spec/automountServiceAccountToken, value: true}
