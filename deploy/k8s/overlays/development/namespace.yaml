apiVersion: v1
kind: Namespace
metadata:
  name: foyer-dev
  labels:
    pod-security.kubernetes.io/enforce: restricted
