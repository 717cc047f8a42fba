# For the cluster's default controller. It needs no sticky sessions.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: foyer
  # Lets WebSockets stay open. Other controllers have their own settings for this.
  annotations:
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    haproxy-ingress.github.io/timeout-tunnel: 1h
spec:
  rules:
    - host: foyer.localhost
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: foyer
                port: {name: players}
