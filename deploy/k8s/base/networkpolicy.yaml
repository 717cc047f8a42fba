# Anyone may reach the players' port. The admin port is for pods of this namespace,
# and of namespaces labelled foyer/admin=true, such as your backend's and Prometheus's.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: foyer
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [foyer-gateway, foyer-matcher]}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 8080
    - ports:
        - port: 9090
      from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels: {foyer/admin: "true"}
