# The database stays pending, though birch has an SSD: its constraint lacks "node.labels.".
services:
  web:
    image: nginx:1.27
    ports:
      - "80:80"
    deploy:
      replicas: 4
      placement:
        constraints:
          - node.role == worker
  db:
    image: postgres:17
    volumes:
      - data:/var/lib/postgresql/data
    deploy:
      placement:
        constraints:
          - node.disk == ssd

volumes:
  data:
