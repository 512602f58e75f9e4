# Four replicas over two zones can end 3 and 1. The manager has no zone, so it forms a third group,
# whose share is dealt out again when it cannot take it.
services:
  api:
    image: registry.example.com/shop/api:4.2
    deploy:
      replicas: 4
      placement:
        constraints:
          - node.role == worker
        preferences:
          - spread: node.labels.zone
