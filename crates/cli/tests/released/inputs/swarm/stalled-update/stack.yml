# Everything runs, but the proxy's next update will hang: start-first needs port 443 twice on one node.
services:
  proxy:
    image: traefik:v3.1
    ports:
      - target: 443
        published: 443
        mode: host
    deploy:
      replicas: 2
      placement:
        constraints:
          - node.labels.edge == true
      update_config:
        order: start-first
  wiki:
    image: mediawiki:1.43
    deploy:
      replicas: ${WIKI_REPLICAS:-3}
