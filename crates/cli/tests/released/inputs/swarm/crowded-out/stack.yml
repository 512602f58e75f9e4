# There is memory enough for all, but a worker lands on the one node that the database can use,
# and Swarm moves nothing to make room. Deployed in the other order, the stack fits.
services:
  worker:
    image: registry.example.com/shop/worker:4.2
    deploy:
      replicas: 3
      placement:
        constraints:
          - node.role == worker
      resources:
        reservations:
          cpus: "1"
          memory: 3G
  db:
    image: postgres:17
    deploy:
      placement:
        constraints:
          - node.labels.disk == ssd
      resources:
        reservations:
          cpus: "2"
          memory: 6G
