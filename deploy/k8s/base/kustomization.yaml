# Needs a Secret named foyer, which is kept out of git: see docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - gateway.yaml
  - matcher.yaml
  - ingress.yaml
  - networkpolicy.yaml

patches:
  - path: pod.yaml
    target: {kind: Deployment}

configMapGenerator:
  - name: foyer
    files: [foyer.yaml]
    # The name stays, so a change reaches the running pods and replaces none.
    options: {disableNameSuffixHash: true}

labels:
  - pairs: {app.kubernetes.io/part-of: foyer}
    includeTemplates: true
