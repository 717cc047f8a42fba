apiVersion: v1
kind: Namespace
metadata:
  name: foyer
  labels:
    pod-security.kubernetes.io/enforce: restricted
