services:
  proxy:
    image: traefik:3.5
    deploy:
      mode: global
      placement:
        constraints: [node.role == manager]
  web:
    image: nginx:1.27
    deploy:
      replicas: 4
      placement:
        max_replicas_per_node: 2
        preferences:
          - spread: node.labels.zone
      resources:
        reservations:
          memory: 1G
  search:
    image: getmeili/meilisearch:v1.15
    deploy:
      placement:
        constraints: [node.labels.disk == ssd]
      resources:
        reservations:
          memory: 4G
